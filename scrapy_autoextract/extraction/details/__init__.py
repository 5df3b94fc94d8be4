"""Reads a detail page or a file: its body, fields, posts, product and status."""
