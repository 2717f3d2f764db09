"""Runs an agent's commands inside a sandbox, within its whitelist and its limits."""
