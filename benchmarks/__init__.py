"""Timings beside the baseline. Run `python -m benchmarks --help`."""
