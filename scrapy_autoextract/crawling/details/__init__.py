"""Turning a detail page into records."""
