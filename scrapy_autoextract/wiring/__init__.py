"""Builds each part of a crawl once, hands it what it needs, and connects it to Scrapy's signals."""

from __future__ import annotations

from .components import Wiring
from .switches import has_component

__all__ = ["Wiring", "has_component"]
