"""Fixtures: making them by shrinking, storing them, and running them as a suite."""
