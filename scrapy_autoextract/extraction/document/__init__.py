"""The parsed page: its tree, measurements, markup and layout."""
