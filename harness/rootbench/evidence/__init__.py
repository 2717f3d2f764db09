"""The snapshot format: read, write, stage and capture."""
