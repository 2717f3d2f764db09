"""What runs beside the control plane: customers, object-state metrics, network policies and chaos."""
