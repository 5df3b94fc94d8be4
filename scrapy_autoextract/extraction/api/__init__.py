"""The public functions, which turn findings into plain data."""
