"""Reads a list page: its entries, rows and next page, and whether it is a list at all."""
