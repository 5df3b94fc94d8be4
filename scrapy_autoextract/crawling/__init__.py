"""Which URL next, and what to remember."""
