"""Reads values from text and markup: dates, prices, digits, pictures and URL patterns."""
