"""Measurements; docs/benchmarks.md says how to run them. Not installed."""
