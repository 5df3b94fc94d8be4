"""What a crawl remembers, within a run and between runs."""
