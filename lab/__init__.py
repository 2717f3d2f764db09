"""The lab: a real cluster, a shop that runs on it, and the recorder of its incidents."""
