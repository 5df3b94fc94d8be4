"""HTML in, plain data out: no network, no Scrapy, no global state."""
