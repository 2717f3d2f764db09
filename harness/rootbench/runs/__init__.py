"""Plan a run, schedule its episodes, and store and resume them."""
