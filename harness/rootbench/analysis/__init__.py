"""What stored runs support: statistics, comparisons, the swap verdict and the report."""

TOLERANCE = 0.05
"""The score that a swap may lose by default. Here `--help` can show it without importing the statistics."""
