"""Decides when a list's entries are lists themselves, and which of those a later run reads again."""

from __future__ import annotations

from typing import TYPE_CHECKING
from urllib.parse import unquote, urlsplit

from .classify import ListPage, extraction_request, html_list
from .context import members_of
from .model import RequestSpec, page_key
from .paging import RUNS_BETWEEN_WHOLE_READINGS, must_read_whole
from .urls import url_key

if TYPE_CHECKING:
    from ..extraction.page_result import Role
    from .classify import DetailPage
    from .context import Crawl
    from .model import Collection, Page, Task
    from .sources import Source

SUBLIST = "sublist"
"""The outcome of an entry that turned out to be a list."""
FEW_SUBLISTS = 12
"""If a start URL has no more sub-lists than this, every run reads the first page of each."""

_ENOUGH_SIBLINGS = 3
_KINDS = ("sublists", "articles")


async def sublist(crawl: Crawl, page: Page, fetched: DetailPage) -> ListPage | None:
    """Return an entry's page as a list, if the crawl should go down into it."""
    task, source, download, result = page.task, crawl.source(page.task), fetched.download, fetched.result
    if source.explores or task.found_via != "list" or page.is_stored:
        return None
    is_folder, listed = is_subfolder(task), None
    is_candidate = result.detail["status"] == "list" or (
        result.detail["status"] in ("ok", "empty") and not (result.is_plainly_article or result.product)
    )
    is_candidate &= not (result.is_thread or _is_among_articles(crawl, task))
    if (is_folder or is_candidate) and download.encoding and not _is_up(task, download.url):
        role: Role = "list" if is_folder or result.detail["status"] == "list" else "auto"
        asked = extraction_request(source, None, role, download, has_state=bool(crawl.options.state))
        as_list = await crawl.web.read(download, asked)
        if is_folder or any(
            _is_new_ground(crawl, task, entry["url"]) for entry in as_list.entries if as_list.is_list
        ):
            listed = html_list(download, as_list)
    crawl.store.count(f"{_KINDS[listed is None]} {_owner(task)}", 1)
    if listed and not is_folder:
        # One tag page among articles is no level, so its siblings decide.
        await crawl.web.wait(task, download, lambda: max(_siblings(crawl, task)) >= _ENOUGH_SIBLINGS)
        lists, articles = _siblings(crawl, task)
        listed = listed if lists > articles else None
    if listed and len(task.trail) >= source.options.depth:
        if source.options.depth:
            advice = f"AUTOEXTRACT_DEPTH (--depth) is {source.options.depth}"
            crawl.report.warn(source.name, f"{task.root} holds further lists, which are not read; {advice}")
        return None
    return listed


def first_page_of(entry: Task, source: Source) -> Task:
    """Return the first page of the list that *entry* leads to."""
    trail = (*entry.trail, (entry.entry and entry.entry["title"]) or "")
    key = page_key(url_key(entry.url), source.id)
    return entry.leading_to(key, RequestSpec(entry.url), "list", root=entry.url, number=1, trail=trail)


def is_worth_probing(crawl: Crawl, task: Task) -> bool:
    """Return whether to fetch an entry that the user's patterns leave out, since it may be a list."""
    lists, articles = _siblings(crawl, task)
    return is_subfolder(task) or lists >= articles


def is_subfolder(task: Task) -> bool:
    """Return whether an entry is named after the folder that it leads to, as in a server's index of files."""
    folder, _, name = unquote(urlsplit(task.url).path).removesuffix("/").rpartition("/")
    title = ((task.entry and task.entry["title"]) or "").rstrip("/.>…")
    is_below = unquote(urlsplit(task.parent or "").path) == f"{folder}/" and task.url.endswith("/")
    return is_below and bool(title) and name.startswith(title) and len(title) >= min(len(name), 15)


def is_due(sub: Collection, source: Source, run: int) -> bool:
    """Return whether a sub-list must be read although its entry looks as it did."""
    has_old_part = run - oldest_reading(sub) >= RUNS_BETWEEN_WHOLE_READINGS
    is_lively = bool(sub.news_run) and run - sub.news_run < RUNS_BETWEEN_WHOLE_READINGS
    return (
        has_old_part or is_lively or must_read_whole(sub, source, run) or source.options.recheck is not None
    )


def oldest_reading(sub: Collection) -> int:
    return min(sub.whole_run, sub.sublists_run or sub.whole_run)


def _owner(task: Task) -> str:
    return members_of(task.source, task.collection)


def _siblings(crawl: Crawl, task: Task) -> tuple[int, int]:
    """Return how many entries of *task*'s list have been lists, and how many articles, in any run."""
    lists, articles = (crawl.store.count(f"{kind} {_owner(task)}") for kind in _KINDS)
    for key in crawl.collection(task).earlier_head[: 2 * _ENOUGH_SIBLINGS]:
        if (page := crawl.store.page(key)) and 0 < page.history.last_run < crawl.store.run:
            lists, articles = lists + (page.history.outcome == SUBLIST), articles + page.is_stored
    return lists, articles


def _is_among_articles(crawl: Crawl, task: Task) -> bool:
    lists, articles = (crawl.store.count(f"{kind} {_owner(task)}") for kind in _KINDS)
    return articles >= lists + 2 * _ENOUGH_SIBLINGS


def _is_up(task: Task, url: str) -> bool:
    return task.is_list_or_home(url) or url_key(task.root).startswith(f"{url_key(url)}/")


def _is_new_ground(crawl: Crawl, task: Task, url: str) -> bool:
    """An article's "latest" box shows its own list's entries, and its menu the lists above."""
    source = crawl.source(task)
    is_sibling = crawl.store.member(_owner(task), crawl.key_at(source, url_key(url))) is not None
    return not (is_sibling or _is_up(task, url))
