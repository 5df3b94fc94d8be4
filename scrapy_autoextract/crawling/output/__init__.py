"""Where records and the report go."""
