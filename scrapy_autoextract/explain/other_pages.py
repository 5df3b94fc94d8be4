"""The pages that a served view knows, and the others that it downloads to try hints on."""

from __future__ import annotations

import threading
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from ..extraction.page_result import ExtractionRequest, read
from .siblings import folder_above, page_above, siblings_on

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence

    from ..extraction.document.layout import Box
    from ..extraction.document.tree import Tree
    from ..extraction.hints import Hints
    from ..extraction.page_result import PageResult, Role
    from ..options.settings import RunOptions

    Download = Callable[[list[str], Role], dict[str, "Page"]]

_LATER_PAGES = 2
_DETAIL_PAGES = 6
_KEPT_RESULTS = 100


@dataclass(frozen=True)
class Page:
    name: str
    tree: Tree
    boxes: Sequence[Box]
    role: Role


class Pages:
    """Pages are known by number, so the browser can never name an address to download."""

    def __init__(self, first: Page, config: RunOptions, download: Download | None) -> None:
        self.all, self._config, self.download = [first], config, download
        self._numbers: dict[str, int | None] = {first.tree.url or "": 0}
        """Each URL that was asked for, and its page unless the download failed."""
        self.reading, self._downloading = threading.RLock(), threading.Lock()
        self._result = lru_cache(_KEPT_RESULTS)(self._read)

    def read_as(self, number: int, role: Role) -> None:
        self.all[number] = replace(self.all[number], role=role)

    def request(self, number: int, hints: Hints) -> ExtractionRequest:
        page = self.all[number]
        hint = hints.for_page(page.tree.url)
        return ExtractionRequest(page.role, self._config.wanted, hint=hint, schema=self._config.schema)

    def result(self, number: int, hints: Hints) -> PageResult:
        return self._result(number, self.request(number, hints))

    def like(self, number: int, hints: Hints) -> dict[str, int | None]:
        """Return a list's next pages and first entries, or a detail page's siblings. Do not hold `reading`."""
        with self._downloading:
            result = self.result(number, hints)
            if not result.is_list:
                return self._fetched(self._siblings(self.all[number].tree), "detail")
            entries = [entry["url"] for entry in result.entries if self._is_on_site(entry["url"])]
            return self._later_pages(result, hints) | self._fetched(entries[:_DETAIL_PAGES], "detail")

    def _read(self, number: int, request: ExtractionRequest) -> PageResult:
        with self.reading:
            return read(self.all[number].tree, request, self.all[number].boxes)

    def _later_pages(self, result: PageResult, hints: Hints) -> dict[str, int | None]:
        pages: dict[str, int | None] = {}
        while (url := result.next_page) and url not in pages and len(pages) < _LATER_PAGES:
            pages |= self._fetched([url], "list")
            if (number := pages.get(url)) is None:
                break
            result = self.result(number, hints)
        return pages

    def _siblings(self, tree: Tree) -> list[str]:
        url = tree.url or ""
        found = siblings_on(tree, url)
        if len(found) < _DETAIL_PAGES:
            # The page may not link to the folder that lists its siblings.
            self._fetched(dict.fromkeys([page_above(tree, url), folder_above(url)]), "list")
            found += [
                link for page in self.all if page.role != "detail" for link in siblings_on(page.tree, url)
            ]
        return list(dict.fromkeys(found))[:_DETAIL_PAGES]

    def _fetched(self, urls: Iterable[str], role: Role) -> dict[str, int | None]:
        wanted = list(filter(self._is_on_site, urls))
        if self.download and (new := [url for url in wanted if url not in self._numbers]):
            pages = self.download(new, role)
            for url in new:
                self._numbers[url] = None
                if url in pages and not pages[url].tree.refusal:
                    self._numbers[url] = len(self.all)
                    self.all.append(pages[url])
        return {url: self._numbers.get(url) for url in wanted}

    def _is_on_site(self, url: str) -> bool:
        # These URLs are downloaded as start URLs, which are trusted, so a page must not choose their host.
        return urlsplit(url).netloc == urlsplit(self.all[0].tree.url or "").netloc
