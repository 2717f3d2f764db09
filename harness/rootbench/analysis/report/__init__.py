"""A comparison as one HTML file that needs no network."""

from rootbench.analysis.report.page import write_report

__all__ = ["write_report"]
