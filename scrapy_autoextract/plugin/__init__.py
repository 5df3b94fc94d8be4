"""Scrapy's side of a crawl. It fetches pages and delivers items, and decides nothing about either."""
