"""Telling what has changed since a record was stored."""
