"""The explain view: one HTML file that shows what was taken from a page and why, and offers hints."""

from .view import View, explain

__all__ = ["View", "explain"]
