"""Where items, the report and notifications go."""
