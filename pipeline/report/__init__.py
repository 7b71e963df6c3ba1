"""Rows to a report, and a report from disk."""
