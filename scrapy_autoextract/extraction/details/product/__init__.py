"""Reads what a shop page sells."""

from __future__ import annotations

from .finder import find_product

__all__ = ["find_product"]
