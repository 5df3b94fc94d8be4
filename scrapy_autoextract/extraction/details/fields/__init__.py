"""Chooses a detail page's title, dates, authors and smaller fields."""
