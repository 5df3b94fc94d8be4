"""Reads each row of a list: its title, date, price and other values."""
