"""Checks that a suite is fair and hard."""
