"""Decides which of a page's links are the entries of its list."""
