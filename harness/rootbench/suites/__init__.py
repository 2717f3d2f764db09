"""Scenario sources and their keys."""
