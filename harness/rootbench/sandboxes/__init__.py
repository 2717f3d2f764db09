"""Where commands run: the back ends, and the whitelists that they enforce."""
