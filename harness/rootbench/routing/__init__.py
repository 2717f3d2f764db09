"""Whether a model picks the right tool out of many."""
