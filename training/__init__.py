"""Rebuilds the weights from a labelled corpus. Not installed."""
