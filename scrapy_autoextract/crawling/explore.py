"""Follows a site's links in `site` and `pages` mode, and decides which of its pages are content."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import replace
from typing import TYPE_CHECKING
from urllib.parse import urljoin, urlsplit

from ..extraction.types.results import USABLE_STATUSES
from .model import Page, RequestSpec, page_key, record_id
from .url_groups import Derivation, UrlGroup, Versions, facet_group, pattern_group, shorter_urls
from .urls import looks_like_calendar, looks_like_index, namespace_of, url_key, worth_exploring

if TYPE_CHECKING:
    from collections.abc import Mapping

    from ..extraction.page_result import PageResult
    from ..extraction.types.entries import Row
    from .memory import SiteMemory
    from .model import FoundVia, Kind, Task
    from .ports import Store
    from .sources import Source

# Calendars, search filters and session links are endless but give nothing new. So the crawl follows only a
# few links beyond the last useful page, and gives up on a URL pattern after many useless pages.
_MOST_HOPS = 3
_MOST_BARREN = 30
# A page that turns out to be an action or a copy counts as this many useless pages, so three of them are
# enough.
_WEIGHT_OF_NO_CONTENT = 10
# A pattern is also given up sooner if it has given nothing in this run and its pages are not lists.
_WEIGHT_OF_NO_LIST = 3
_MOST_DEAD = 100
_MOST_SECTIONS = 200
_MOST_SHAPES = 20_000
_DOCUMENT = re.compile(r"(?i)\.(?:pdf|docx?|xlsx?|pptx|od[ts]|rtf)$")
# A pattern such as "/anything" covers too many kinds of page to be judged by a few of them.
_ANY_PAGE = re.compile(r"[^/? ]*(?:/\*(?:\.\w+)?)?")
_SHORTEST_DAY = 200  # bytes; a calendar page with less text says only "No events today"
_SHORTEST_BODY = 60
_NAMES_ONE_PAGE = re.compile(r"\d[^.]*$")


class Explorer:
    """What one source has learned in this run of the kinds of address that are worth fetching."""

    def __init__(self, source: Source, store: Store, memory: SiteMemory) -> None:
        self._source, self._store, self._memory = source, store, memory
        self._mode, self._scope = source.options.mode, source.scope
        self._versions = Versions(self._is_known)
        self._barren: Counter[UrlGroup] = Counter()
        self._dead: Counter[UrlGroup] = Counter()
        self._fruitful: set[UrlGroup] = set()
        self._gave_articles: set[UrlGroup] = set()
        self._recent: set[str] = set()
        self._sections = 0
        self._ignores_noindex = False
        """The start URL is marked ``noindex`` itself."""

    # Which pages to fetch

    def guessed_sitemaps(self, task: Task, url: str) -> list[Page]:
        guesses = [urljoin(url, path) for path in ("/robots.txt", "sitemap.xml", "/sitemap.xml")]
        return self.pages(task, dict.fromkeys(guesses), "feed", "guess")

    def followed(
        self, task: Task, url: str, result: PageResult, *, is_fruitful: bool, reason: str | None
    ) -> list[Page]:
        """Learn from what a page gave, and return those of its links to follow. *reason* is why it is no content."""
        self.note(task, result, is_fruitful=is_fruitful, reason=reason)
        hops = 0 if is_fruitful or task.found_via == "user" else task.hops + 1
        if reason or hops >= _MOST_HOPS:
            return []
        self._versions.note(url, result.links)
        # A list's further pages and an article's further parts are fetched in order elsewhere.
        own = () if self._mode == "pages" else (result.next_page, result.next_part)
        pager = {_pager_shape(link) for link in own if link}
        fresh = filter(self._is_worth_it, filter(self._is_fresh, result.links))
        origin = replace(task, parent=url, hops=hops)
        pages = self.pages(
            origin, {link: None for link in fresh if _pager_shape(link) not in pager}, "auto", "link"
        )
        if (result.is_list or task.found_via == "user") and self._mode == "site":
            # The feeds of other pages are left out, because an article's feed lists its comments.
            pages += self.pages(origin, dict.fromkeys(result.feeds), "feed", "guess")
        return pages

    def pages(
        self, origin: Task, urls: Mapping[str, str | None], kind: Kind, found_via: FoundVia
    ) -> list[Page]:
        """Return the pages to queue of *urls*, which come with the time of their last change where that is known."""
        pages = []
        for url, changed in urls.items():
            task = replace(self._new_root(origin, url, kind, found_via), date=changed)
            is_inside = (
                kind == "feed" or self._mode != "pages" or self._scope.is_in_folder(url, origin.landing)
            )
            if is_inside and not (
                self._scope.skip_reason(url, origin.landing, article=False) or self._is_listed(task)
            ):
                pages.append(Page(task))
        return pages

    def deferred(self, task: Task, plainer_url: str) -> list[Page]:
        """Read *plainer_url* first, and the page again once all the links have been followed."""
        again = self._new_root(task, task.url, "auto", "deferred")
        return [*self.pages(task, {plainer_url: None}, "auto", "link"), Page(again)]

    def as_section(self, entry: Task) -> list[Page]:
        """Queue an entry again as a list, because a front page's entries may be sections and not articles."""
        self._sections += 1
        return [Page(self._new_root(entry, entry.url, "list", entry.found_via))] * (
            self._sections <= _MOST_SECTIONS
        )

    def without_tools(self, rows: list[Row], reason: str | None) -> list[Row]:
        """Leave out the doubtful entries of a list. A few of each kind are tried as links."""

        def is_doubtful(url: str) -> bool:
            if not (reason or "?" in url) or (group := self._group(url)) in self._gave_articles:
                return False
            # A list that is not content, such as one of tools or revisions, seldom leads to articles.
            is_unlikely = self._gave_articles or group.kind != "pattern" or "&" in url
            return group.kind == "query" or bool(reason and is_unlikely)

        return [row for row in rows if not (row["url"] and is_doubtful(row["url"]))]

    def skip_reason(self, page: Page) -> str | None:
        """Return why a queued page is not worth fetching, judged by those like it."""
        task, url = page.task, page.task.url
        if self._is_listed(task):
            return "duplicate"
        if self._mode == "list" or page.is_stored or self._scope.names_article(url):
            return None
        if self._versions.is_other(url):
            return "other_version"
        if (
            self._dead
            and self._dead[pattern_group(url)] >= _MOST_DEAD
            and not self._memory.gave_articles(url)
        ):
            return "dead_links"
        # A URL from a list or a sitemap is fetched, unless all pages like it have been actions or copies.
        is_vouched = task.kind == "detail" or (task.found_via == "sitemap" and not looks_like_index(url))
        group = self._group(url)
        if is_vouched and (group.kind == "pattern" or group in self._fruitful):
            return None
        return (
            "trap"
            if max(self._barren[group], self._barren[facet_group(url)] * ("&" in url)) >= _MOST_BARREN
            else None
        )

    def note(self, task: Task, result: PageResult, *, is_fruitful: bool, reason: str | None) -> None:
        if len(self._barren) > _MOST_SHAPES:
            for learned in self._barren, self._fruitful, self._gave_articles:
                learned.clear()
        group, facets = self._group(task.url), facet_group(task.url)
        self._dead.pop(pattern_group(task.url), None)
        self._barren[facets] = 0 if is_fruitful else self._barren[facets] + 1
        is_wide = group.kind == "pattern" and _ANY_PAGE.fullmatch(group.name)
        if is_fruitful:
            self._barren[group] = 0
            self._fruitful.add(group)
            self._gave_articles.update([] if result.is_list else [group])
        elif group in self._gave_articles or (group in self._fruitful and not reason) or is_wide:
            self._barren[group] += 1
        elif reason or group.kind in ("query", "suffix"):
            self._barren[group] += _WEIGHT_OF_NO_CONTENT
        else:
            self._barren[group] += 1 if result.is_list else _WEIGHT_OF_NO_LIST

    def note_missing(self, task: Task) -> None:
        if len(self._dead) > _MOST_SHAPES:
            self._dead.clear()
        self._dead[pattern_group(task.url)] += 1

    def _new_root(self, origin: Task, url: str, kind: Kind, found_via: FoundVia) -> Task:
        key = page_key(url_key(url), None if self._source.explores else self._source.id)
        return origin.leading_to(key, RequestSpec(url), kind, found_via=found_via, root=url, number=1)

    def _is_worth_it(self, url: str) -> bool:
        if self._mode == "pages":  # a manual may well have a page called "search" or "login"
            return bool(_DOCUMENT.search(urlsplit(url).path)) or worth_exploring(url, by_name=False)
        return self._scope.names_article(url) or worth_exploring(url)

    def _is_fresh(self, link: str) -> bool:
        """Return whether a link was not seen recently. Menus repeat on every page, so this saves most store lookups."""
        if len(self._recent) > _MOST_SHAPES:
            self._recent.clear()
        is_fresh = link not in self._recent
        self._recent.add(link)
        return is_fresh

    def _is_listed(self, task: Task) -> bool:
        """In `pages` mode a known page is read again in each run, as any of them may link to a new one."""
        return task.kind == "auto" and self._mode != "pages" and self._article_at(task.spec.key) is not None

    def _article_at(self, address: str) -> Page | None:
        key = self._source.item_key(address)
        return self._store.page(self._store.look_up("address", key) or key)

    def _is_known(self, address: str) -> bool:
        return bool(self._store.page(page_key(address, None)) or self._article_at(address))

    def _derivation(self, url: str) -> Derivation | None:
        """Return how *url* is made from the address of an article that the crawl knows."""
        for base, addition in shorter_urls(url):
            if (known := self._article_at(url_key(base))) and (known.state != "done" or known.is_stored):
                key, entry = known.task.key, known.task.entry
                record = None if entry and entry["title"] else self._store.record(key, record_id(key))
                title = (entry and entry["title"]) or (record and record.values["title"])
                return Derivation(addition, base, title or self._store.look_up("title", record_id(key)))
        return None

    def _group(self, url: str) -> UrlGroup:
        if (derivation := self._derivation(url)) is None:
            return pattern_group(url)
        return UrlGroup(
            "query" if derivation.is_by_query else "suffix", f"{derivation.addition} {urlsplit(url).netloc}"
        )

    # Which pages are content

    def has_article_shape(self, task: Task, url: str) -> bool:
        """Return whether a page that looks like a list should be read as an article all the same."""
        if task.found_via != "user" and self._scope.names_article(url):
            return True
        return task.found_via == "sitemap" and not looks_like_index(url) and self._memory.gave_articles(url)

    def is_article(self, url: str, result: PageResult) -> bool:
        detail = result.detail
        if self._mode == "pages":
            return self._scope.allows_article(url) and detail["status"] != "not_html"
        if self._scope.names_article(url):
            return True
        size = len((detail["content"] or "").encode())
        if (
            looks_like_index(url)
            or not self._scope.allows_article(url)
            or (looks_like_calendar(url) and size < _SHORTEST_DAY)
        ):
            return False
        if self._memory.gave_articles(url):
            return detail["status"] != "not_html"
        # About, contact and terms pages have a body too, but no date. A home page is never an article.
        is_home = url.count("/") <= 3 and url.endswith("/")
        has_body = size >= _SHORTEST_BODY or detail["images"] or detail["videos"] or detail["embeds"]
        return (
            detail["status"] in USABLE_STATUSES
            and not is_home
            and bool((detail["datetime"] and has_body) or result.product)
        )

    def non_content_reason(self, page: Page, url: str, result: PageResult) -> str | None:
        """Return why a page is not content, if the page itself shows that."""
        if page.task.found_via == "user":
            self._ignores_noindex |= result.is_noindex
            return None
        if self._scope.names_article(url) or page.is_stored:
            return None
        if self._versions.is_other(url, result.links):
            return "other_version"
        if self._is_further_address(url, result):
            return "further_address"
        if not (result.is_form or (result.is_noindex and not self._ignores_noindex)):
            return None
        # Some sites keep old or syndicated articles from search engines.
        is_vouched = page.task.found_via in ("list", "sitemap") and (
            result.detail["datetime"] or result.product
        )
        is_view = any(self._is_known(url_key(base)) for base, _ in shorter_urls(url) if "?" in base)
        return None if is_vouched and not (namespace_of(url) or is_view) else "utility_page"

    def _is_further_address(self, url: str, result: PageResult) -> bool:
        derivation = None if result.is_list else self._derivation(url)
        if derivation is None:
            return False
        if url_key(result.detail["canonical_url"] or "") == url_key(derivation.base_url):
            return derivation.is_by_query or self._mode != "pages"
        if result.is_thread and derivation.is_by_query:
            return True
        title, base = _letters(result.detail["title"]), _letters(derivation.base_title)
        if self._mode == "pages" and not derivation.is_by_query:
            return title == base  # "Install" may well have a page "Install on Windows" below it
        return bool(base) and (base in title or (derivation.is_by_query and title in base) or not title)

    def plainer_address(self, page: Page, url: str, result: PageResult) -> str | None:
        """Return a simpler URL that probably leads to the same page, and that the item should have."""
        derivation, found_via = self._derivation(url), page.task.found_via
        if found_via in ("user", "deferred") or page.is_stored or (derivation and derivation.is_by_query):
            return None
        canonical = url_key(result.detail["canonical_url"] or url)
        for base, addition in shorter_urls(url):
            is_post = result.is_thread and "?" not in base and _NAMES_ONE_PAGE.search(urlsplit(base).path)
            if addition.startswith("?") and (url_key(base) == canonical or is_post):
                return base
        is_elsewhere = result.is_thread and canonical != url_key(url) and found_via == "link"
        return result.detail["canonical_url"] if is_elsewhere else None


def _letters(title: str | None) -> str:
    return "".join(filter(str.isalnum, (title or "").casefold()))


def _pager_shape(url: str) -> str:
    """Return *url* without its last number."""
    key = url_key(url)
    end = max((i + 1 for i, character in enumerate(key) if character.isdigit()), default=0)
    return f"{key[:end].rstrip('0123456789')} {key[end:]}"
