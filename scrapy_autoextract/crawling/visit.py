"""Takes one fetched page to its `Outcome`. Start reading the crawl here."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ..extraction.types.results import USABLE_STATUSES
from . import levels
from .classify import DetailPage, ListPage, Sitemap, classify, extraction_request
from .details import DetailVisit
from .lists import ListVisit
from .model import Failure, Outcome, Page, Task, page_key, record_id, without_defaults
from .records import matches, review
from .scope import folder_of
from .urls import url_key

if TYPE_CHECKING:
    from ..extraction.page_result import PageResult, Role
    from .lists import Wanted
    from .model import RequestSpec
    from .ports import Download
    from .queue import Queue
    from .sources import Source


async def adopt(
    queue: Queue, source: Source, spec: RequestSpec, role: Role, download: Download, *, is_start: bool
) -> Page | None:
    """Return the page of a request that the user made, or ``None`` if the run has had it already."""
    crawl, landing = queue.crawl, download.url if is_start else source.url
    if source.options.mode == "pages" and is_start:
        asked = extraction_request(source, None, role, download, has_state=bool(crawl.options.state))
        landing = folder_of(download.url, (await crawl.web.read(download, asked)).links)
    queue.open(source, landing)
    key = page_key(spec.key, None if source.explores else source.id)
    task = Task(key, spec, role, source.id, landing, spec.address, is_start=is_start)
    if role == "detail":
        task = replace(task, key=crawl.key_at(source, spec.key))
    elif is_start and source.options.form:
        # The list is read again by sending a fresh form.
        task = replace(task, root=source.url, list_name=source.url)
    elif not spec.is_plain:
        task = replace(task, root_request=without_defaults(spec))
    elif is_start and not source.explores:
        task = replace(task, list_name=source.url)
    page = queue.take(task)
    if page is None and role == "detail":
        crawl.report.skipped(source.name, task.url, "duplicate")
    elif source.explores and is_start:
        # Another start URL of the site may have linked here first, but this one has its own landing and report.
        page = page or queue.take(replace(task, key=page_key(spec.key, source.id)))
        if page:
            queue.commit(Outcome(page, added=crawl.explorer(source).guessed_sitemaps(task, download.url)))
    return page


def start_failed(queue: Queue, source: Source, url: str, failure: Failure, *, is_start: bool) -> None:
    """Report a request of the user's that failed, unless it is for a known article, which the recheck will judge."""
    crawl = queue.crawl
    known = failure.is_gone and crawl.store.page(crawl.key_at(source, url_key(url)))
    if known and crawl.is_due_for_recheck(known, source):
        queue.open(source, known.task.landing)
    else:
        crawl.report.failed(source.name, url, failure.reason, failure.message, is_start=is_start)


async def visit(queue: Queue, page: Page, download: Download, wanted: Wanted) -> Outcome:
    """*wanted* is the spider's `filter_link`."""
    crawl, task = queue.crawl, page.task
    source = crawl.source(task)
    fetched = None if task.kind == "review" else await classify(crawl, page, download)
    if fetched is None:
        outcome = review(crawl, page)
    elif isinstance(fetched, Failure):
        outcome = visit_failed(queue, page, fetched)
    elif isinstance(fetched, Sitemap):
        explorer, parent = crawl.explorer(source), replace(task, parent=download.url)
        outcome = crawl.done(page)
        outcome.added += explorer.pages(parent, fetched.sitemaps, "feed", "sitemap")
        outcome.added += explorer.pages(parent, fetched.pages, "auto", "sitemap")
    elif source.explores and fetched.result:
        outcome = await _explore(queue, page, fetched, fetched.result, wanted)
    elif isinstance(fetched, ListPage):
        is_wanted = source.options.mode != "pages" or not fetched.is_feed
        outcome = ListVisit(crawl, page).read(fetched, wanted) if is_wanted else crawl.done(page)
    elif listed := await levels.sublist(crawl, page, fetched):
        outcome = _go_down(queue, page, listed, wanted)
    elif task.is_probe:
        outcome = crawl.left(page.with_task(is_probe=False), "pattern")
    elif fetched.result.frames and _is_left_to_browser(task, source, fetched):
        again = replace(task, key=page_key(task.spec.key, source.id, "browser"), purpose="browser")
        outcome = replace(crawl.done(page), added=[Page(again)])
    else:
        article = _as_article(queue, page, fetched)
        outcome = await DetailVisit(crawl, article).read(fetched) if isinstance(article, Page) else article
    return _finished(outcome, crawl.source(outcome.page.task), queue, download.fetched_at)


def visit_failed(queue: Queue, page: Page, failure: Failure) -> Outcome:
    crawl, task = queue.crawl, page.task
    source = crawl.source(task)
    if failure.reason == "interrupted":
        return Outcome(replace(page, state="pending"))
    if source.explores and failure.is_gone:
        crawl.explorer(source).note_missing(task)
    if task.is_probe and failure.lasting:
        return crawl.left(page.with_task(is_probe=False), "pattern")
    if task.kind == "detail":
        return _finished(DetailVisit(crawl, page).failed(failure), source, queue, crawl.clock())
    if failure.reason == "offsite" and task.kind != "list":
        return crawl.skipped(page, "offsite")
    return ListVisit(crawl, page).failed(failure)


def _finished(outcome: Outcome, source: Source, queue: Queue, fetched_at: float) -> Outcome:
    """Add what every item has, and leave out those that the user does not want. Their records are still stored."""
    items: list[dict[str, Any]] = []
    for item in outcome.items:
        if matches(item, source.options.match):
            items.append(source.item_fields(fetched_at, outcome.page.task) | item)
        else:
            queue.crawl.report.skipped(source.name, item["url"] or source.url, "match")
    return replace(outcome, items=items)


def _go_down(queue: Queue, page: Page, listed: ListPage, wanted: Wanted) -> Outcome:
    """Read an entry's page as the first page of a list."""
    crawl, entry = queue.crawl, queue.crawl.done(page.with_task(is_probe=False), levels.SUBLIST)
    task = levels.first_page_of(page.task, crawl.source(page.task))
    result = listed.result
    if result and not listed.following and (result.control or result.endless):
        return replace(entry, added=[Page(task)])  # only a request for a list is paged in the browser
    first = queue.take(task)
    if first is None:
        return entry
    queue.commit(entry)
    return ListVisit(crawl, first).read(listed, wanted)


def _is_left_to_browser(task: Task, source: Source, fetched: DetailPage) -> bool:
    """A page with frames is rendered only once they have given nothing."""
    is_first_look = task.found_via == "user" and task.kind != "detail" and task.purpose == "read"
    may_gain = fetched.result.scripted and not (
        fetched.result.is_plainly_article or fetched.download.is_rendered
    )
    return is_first_look and may_gain and source.options.render == "auto"


def _as_article(queue: Queue, page: Page, fetched: DetailPage) -> Page | Outcome:
    """Return the page as a detail page, or how it ends if it is no article or a known one."""
    crawl, task, result, url = queue.crawl, page.task, fetched.result, fetched.download.url
    source = crawl.source(task)
    if task.kind == "detail":
        return page
    if task.kind == "list" or not _is_article(queue, task, fetched):
        return ListVisit(crawl, page).no_list(fetched)
    if result.looks_like_list and task.found_via == "user" and not source.explores:
        crawl.report.warn(source.name, f"{url} looks like a list, but no entry was found on it")
    article = queue.take(
        replace(task, key=crawl.key_at(source, task.spec.key), kind="detail", purpose="read")
    )
    if article is None:
        return crawl.skipped(page, "duplicate")
    queue.commit(crawl.done(page))
    return article


def _is_article(queue: Queue, task: Task, fetched: DetailPage) -> bool:
    """Judge a page that no list linked to."""
    crawl, status = queue.crawl, fetched.result.detail["status"]
    source = crawl.source(task)
    if task.is_start and fetched.result.gate == "login" and status == "blocked":
        return False
    if task.found_via == "user" and source.options.mode != "pages":
        if not task.is_start:
            return status != "list"
        if not source.explores:
            was_list = (crawl.store.health(source.id) or {}).get("usual", {}).get("links")
            is_search = source.options.form or (fetched.result.gate and not fetched.result.is_plainly_article)
            return status in USABLE_STATUSES and not (was_list or is_search or crawl.collection(task).head)
    return crawl.explorer(source).is_article(fetched.download.url, fetched.result)


async def _explore(
    queue: Queue, page: Page, fetched: ListPage | DetailPage, result: PageResult, wanted: Wanted
) -> Outcome:
    """In `site` and `pages` mode, also follow the page's links and learn which kinds of address are worth that."""
    crawl, task, url = queue.crawl, page.task, fetched.download.url
    source = crawl.source(task)
    explorer = crawl.explorer(source)
    reason = explorer.non_content_reason(page, url, result)
    # A list that is kept from search engines, such as a tag's, may still lead to articles.
    if reason and not (result.is_list and reason == "utility_page"):
        explorer.note(task, result, is_fruitful=False, reason=reason)
        return crawl.skipped(page, reason)
    if isinstance(fetched, ListPage):
        visit = ListVisit(crawl, page)
        outcome = visit.read(replace(fetched, rows=explorer.without_tools(fetched.rows, reason)), wanted)
        outcome.added += explorer.followed(task, url, result, is_fruitful=visit.has_news, reason=reason)
        return outcome
    if plainer := explorer.plainer_address(page, url, result):
        return Outcome(page, is_forgotten=True, added=explorer.deferred(task, plainer))
    article = _as_article(queue, page, fetched)
    if task.kind == "detail":
        is_fruitful = result.detail["status"] == "ok"
    else:
        is_known = source.options.mode == "pages" and _is_article(queue, task, fetched)
        is_fruitful = isinstance(article, Page) or is_known
    links = explorer.followed(task, url, result, is_fruitful=is_fruitful, reason=None)
    if not isinstance(article, Page):
        return replace(article, added=[*article.added, *links])
    if result.detail["status"] == "list" and task.found_via == "list":
        links += explorer.as_section(task)
    # The links go out now, because this page may wait for the site's next ones.
    found = Outcome(article, added=links)
    if not task.entry and result.detail["title"]:
        found.entries["title", record_id(article.task.key)] = result.detail["title"]
    queue.commit(found)
    return await DetailVisit(crawl, article).read(fetched)
