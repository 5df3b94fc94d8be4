"""Measurements; docs/development/benchmarks.md says how to run them. Not installed."""
