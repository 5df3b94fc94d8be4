"""Says whether a body can be trusted, and if not, why."""
