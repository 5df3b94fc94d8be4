"""The shapes of data that every layer shares."""
