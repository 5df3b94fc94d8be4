from scrapy_autoextract import AutoSpider


class NoticesSpider(AutoSpider):
    """The demo site's table of notices, with typed fields that are found by their names."""

    name = "notices"
    start_urls = ["http://127.0.0.1:8000/notices/"]
    custom_settings = {
        "AUTOEXTRACT_SCHEMA": "reference,ward,value:decimal,closes:date",
        "AUTOEXTRACT_COLUMNS": ["title", "datetime", "extra", "url"],
    }
