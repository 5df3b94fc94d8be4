"""Fuzzing harnesses: each module has a ``check(data)`` that raises on a fault."""
