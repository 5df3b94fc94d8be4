"""Reads a thread's posts, or the comments under an article."""

from __future__ import annotations

from .discussion import Discussion

__all__ = ["Discussion"]
