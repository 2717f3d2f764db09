"""What investigates an incident. Nothing here can reach a key."""
