"""Reads a table's shape: its cells, its header, and whether its records are rows or columns."""
