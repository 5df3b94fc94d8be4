"""Tells list pages from detail pages, and from pages whose list is missing."""
