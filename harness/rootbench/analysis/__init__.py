"""What stored runs support: statistics, comparisons, the swap verdict and the report."""
