"""Downloads single pages as a crawl would: with robots.txt, the guards and rendering."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from scrapy import Request

from ..explain.siblings import MOST_SIBLINGS, page_above, siblings_on
from ..extraction.details.files import file_kind
from ..extraction.lists.feeds import is_feed
from ..plugin.component import built_by_addon
from ..plugin.reader import PageReader
from .fetcher import PageFetcher
from .running import base_settings, run_spider

if TYPE_CHECKING:
    from collections.abc import Mapping

    from scrapy.http import Response

    from ..extraction.document.layout import Box
    from ..extraction.document.tree import Tree
    from ..extraction.page_result import Role

    Fetched = dict[str, tuple[Tree, list[Box], bytes]]


class _Fetcher(PageFetcher):
    fetched: Fetched

    def parse_auto(self, response: Response, **kwargs: Any) -> Any:
        reader = built_by_addon(self.crawler, PageReader)
        rendering = reader.rendering_of(response)
        file = response.body if file_kind(response.body) or is_feed(response.body) else b""
        self.fetched[kwargs["asked"]] = reader.tree(response), rendering.boxes if rendering else [], file


class _FamilyFetcher(_Fetcher):
    """Also fetches each page's siblings, from its own links or else from the page above it."""

    def parse_detail(self, response: Response, **kwargs: Any) -> Any:
        super().parse_detail(response, **kwargs)
        if kwargs["asked"] in self.start_urls:
            tree = self.fetched[kwargs["asked"]][0]
            found = siblings_on(tree, response.url)
            if len(found) >= MOST_SIBLINGS:
                yield from self._requests(found)
            else:
                family = {"url": response.url, "found": found}
                above = page_above(tree, response.url)
                yield Request(
                    above, self.parse_list, errback=self._unlisted, cb_kwargs=family, dont_filter=True
                )

    def parse_list(self, response: Response, **kwargs: Any) -> Any:
        listed = siblings_on(built_by_addon(self.crawler, PageReader).tree(response), kwargs["url"])
        return self._requests([*kwargs["found"], *listed])

    def _unlisted(self, failure: Any) -> list[Request]:
        return self._requests(failure.request.cb_kwargs["found"])

    def _requests(self, urls: list[str]) -> list[Request]:
        chosen = list(dict.fromkeys(urls))[:MOST_SIBLINGS]
        return [Request(url, self.parse_detail, cb_kwargs={"asked": url}) for url in chosen]


def fetch(
    urls: list[str], role: Role, settings: Mapping[str, Any], verbosity: int, *, siblings: bool = False
) -> Fetched:
    fetched: Fetched = {}
    one_page = {"AUTOEXTRACT_START_URLS": urls, "AUTOEXTRACT_MAX_PAGES": 1, "AUTOTHROTTLE_START_DELAY": 0}
    spider = _FamilyFetcher if siblings else _Fetcher
    run_spider(spider, base_settings({**one_page, **settings}), verbosity, role=role, fetched=fetched)
    return fetched
