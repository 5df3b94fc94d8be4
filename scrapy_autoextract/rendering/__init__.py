"""When to open a page in a browser, and what to do with it there."""
