"""Lists and detail pages that a site delivers as JSON."""
