"""Matching and precision, as pure functions."""
