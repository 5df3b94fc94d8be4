"""Decides what to fetch and what each page means, with no Scrapy, no browser and no wall clock.

`visit.visit` takes a fetched page to an `Outcome`, and `queue.Queue.commit` writes it.
"""
