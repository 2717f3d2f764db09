"""Sandboxes that are pods in a Kubernetes cluster."""
