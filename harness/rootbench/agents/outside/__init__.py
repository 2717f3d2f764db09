"""The user's own agents: a program that speaks MCP, or an object in this process."""
