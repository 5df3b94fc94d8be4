from scrapy_autoextract import AutoSpider


class NewsSpider(AutoSpider):
    """Every article of the demo site's English and Chinese lists."""

    name = "news"
    start_urls = ["http://127.0.0.1:8000/news/", "http://127.0.0.1:8000/zh/"]
