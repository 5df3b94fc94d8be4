"""Finding the pages to fetch: start URLs, lists, feeds and links."""
