from collections.abc import Iterator
from dataclasses import dataclass

from scrapy import Request, Spider
from scrapy.http import Response


@dataclass
class Headline:
    section: str
    headline: str | None = None
    published: str | None = None


class HeadlinesSpider(Spider):
    """An ordinary spider that chooses its own links, and leaves its items' fields to the pipeline."""

    name = "headlines"
    custom_settings = {
        "ITEM_PIPELINES": {"scrapy_autoextract.AutoExtractPipeline": 300},
        "AUTOEXTRACT_FIELD_MAP": {"title": "headline", "datetime": "published"},
    }

    def __init__(self, url: str = "http://127.0.0.1:8000/news/") -> None:
        super().__init__(start_urls=[url])

    def parse(self, response: Response) -> Iterator[Request]:
        yield from response.follow_all(css="main h2 a", callback=self.parse_story)

    def parse_story(self, response: Response) -> Iterator[Headline]:
        yield Headline(section="news")
