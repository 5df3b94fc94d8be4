"""Reads dates as pages write them, in any language."""

from __future__ import annotations

from .moment import Moment
from .reading import date_span, find_date, find_moments, machine_moment, url_day, url_month

__all__ = ["Moment", "date_span", "find_date", "find_moments", "machine_moment", "url_day", "url_month"]
