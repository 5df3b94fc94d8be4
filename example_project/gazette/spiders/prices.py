from scrapy_autoextract import AutoSpider


class PricesSpider(AutoSpider):
    """The demo shop's products. Each run records in the database what has changed since the last."""

    name = "prices"
    start_urls = ["http://127.0.0.1:8000/shop/"]
    custom_settings = {
        "AUTOEXTRACT_STATE": "prices-state.db",
        "AUTOEXTRACT_RECHECK": "all",
        "FEEDS": {"prices.db": {}},
    }
