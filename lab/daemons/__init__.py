"""What runs beside the control plane: customers, object-state metrics, a registry, network policies and chaos."""
