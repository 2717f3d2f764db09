"""A benchmark for agents that diagnose Kubernetes incidents."""
