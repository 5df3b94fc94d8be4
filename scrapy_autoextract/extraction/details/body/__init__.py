"""Finds the lines of a page that are its body."""

from __future__ import annotations

from .choice import Body, body_in_region, find_body

__all__ = ["Body", "body_in_region", "find_body"]
