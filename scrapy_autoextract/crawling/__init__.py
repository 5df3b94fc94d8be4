"""Decides which URL to fetch next, stores the items, and remembers both between runs."""
