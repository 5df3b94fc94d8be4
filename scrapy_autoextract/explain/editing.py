"""The state of a served view: its pages, the clicks so far, and the hints file that they are saved to."""

from __future__ import annotations

import threading
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from ..extraction.hints import HintError
from ..extraction.page_result import ExtractionRequest, read
from .items import like_page
from .siblings import page_above, siblings_on
from .view import as_html, explain

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence

    from ..extraction.document.layout import Box
    from ..extraction.document.tree import Tree
    from ..extraction.page_result import PageResult, Role
    from ..options.settings import RunOptions
    from .hints_file import HintsFile
    from .view import View

    Download = Callable[[list[str], Role], dict[str, "Page"]]

_LATER_PAGES = 2
_DETAIL_PAGES = 3


@dataclass(frozen=True)
class Page:
    name: str
    tree: Tree
    boxes: Sequence[Box]
    role: Role


class Editor:
    """Pages are known by number, so the browser can never name an address to download."""

    def __init__(self, first: Page, config: RunOptions, file: HintsFile, download: Download | None) -> None:
        self._config, self._file, self._download = config, file, download
        self._pages = [first]
        self._numbers: dict[str, int | None] = {first.tree.url or "": 0}
        """Each URL that was asked for, and its page unless the download failed."""
        self._draft: Any = None
        """The script's record of its clicks, kept for when the view is loaded again."""
        self._revision = 0
        self._reading, self._downloading = threading.Lock(), threading.Lock()

    def html(self) -> str:
        with self._reading:
            notice = self._follow_file()
            return as_html(self._view(0).parts, self._state(notice))

    def show(self, number: int, role: Role | None) -> dict[str, Any]:
        with self._reading:
            if role:
                self._pages[number] = replace(self._pages[number], role=role)
            return self._answer(number, self._follow_file())

    def save(self, number: int, revision: int, tables: str, draft: Any) -> dict[str, Any]:
        """Save the hint that the clicks add up to, and return the page as the saved file now reads it."""
        with self._reading:
            if notice := self._follow_file():
                return self._answer(number, f"{notice} Your last click was not saved.")
            if revision != self._revision:
                return self._answer(number, "Another tab changed the hint, so your last click was not saved.")
            try:
                self._file.save(tables)
            except HintError as error:
                return self._answer(number, f"Not saved: {error}")
            self._draft, self._revision = draft, revision + 1
            return self._answer(number)

    def like_pages(self, number: int) -> str:
        """Return, as HTML, the results on a list's next pages and entries, or on a detail page's siblings."""
        if not self._download:
            return '<p class="none">Give the command a URL to see the result on other pages.</p>'
        with self._downloading:
            result = self._read(number)
            if result.is_list:
                entries = [entry["url"] for entry in result.entries if self._is_on_site(entry["url"])]
                pages = self._later_pages(result) | self._fetched(entries[:_DETAIL_PAGES], "detail")
            else:
                pages = self._fetched(self._siblings(self._pages[number].tree), "detail")
        shown = [
            like_page(url, found, None if found is None else self._read(found))
            for url, found in pages.items()
        ]
        return "".join(shown) or '<p class="none">None were found on this site.</p>'

    def has_page(self, number: object) -> bool:
        return type(number) is int and 0 <= number < len(self._pages)

    def _later_pages(self, result: PageResult) -> dict[str, int | None]:
        pages: dict[str, int | None] = {}
        while (url := result.next_page) and url not in pages and len(pages) < _LATER_PAGES:
            pages |= self._fetched([url], "list")
            if (number := pages.get(url)) is None:
                break
            result = self._read(number)
        return pages

    def _siblings(self, tree: Tree) -> list[str]:
        url = tree.url or ""
        found = siblings_on(tree, url)
        if len(found) < _DETAIL_PAGES:
            for number in self._fetched([page_above(tree, url)], "list").values():
                found += [] if number is None else siblings_on(self._pages[number].tree, url)
        return list(dict.fromkeys(found))[:_DETAIL_PAGES]

    def _fetched(self, urls: Iterable[str], role: Role) -> dict[str, int | None]:
        wanted = list(filter(self._is_on_site, urls))
        if self._download and (new := [url for url in wanted if url not in self._numbers]):
            pages = self._download(new, role)
            for url in new:
                self._numbers[url] = None
                if url in pages and not pages[url].tree.refusal:
                    self._numbers[url] = len(self._pages)
                    self._pages.append(pages[url])
        return {url: self._numbers.get(url) for url in wanted}

    def _is_on_site(self, url: str) -> bool:
        # These URLs are downloaded as start URLs, which are trusted, so a page must not choose their host.
        return urlsplit(url).netloc == urlsplit(self._pages[0].tree.url or "").netloc

    def _follow_file(self) -> str:
        """Take in another program's changes to the file. Return what to tell the user, if there were any."""
        try:
            if not self._file.was_edited:
                return ""
            self._file.start_again()
        except HintError as error:
            return f"The hints file cannot be used: {error}."
        self._draft, self._revision = None, self._revision + 1
        return (
            f"{self._file.path} was edited, and has been read again. Earlier clicks can no longer be undone."
        )

    def _request(self, page: Page) -> ExtractionRequest:
        hint = self._file.hints.for_page(page.tree.url)
        return ExtractionRequest(page.role, self._config.wanted, hint=hint, schema=self._config.schema)

    def _read(self, number: int) -> PageResult:
        with self._reading:
            page = self._pages[number]
            return read(page.tree, self._request(page), page.boxes)

    def _view(self, number: int) -> View:
        page = self._pages[number]
        return explain(page.tree, self._request(page), page.boxes, page.name)

    def _state(self, notice: str) -> dict[str, Any]:
        return {
            "file": str(self._file.path),
            "revision": self._revision,
            "draft": self._draft,
            "notice": notice,
        }

    def _answer(self, number: int, notice: str = "") -> dict[str, Any]:
        return {"parts": self._view(number).parts, "state": self._state(notice)}
