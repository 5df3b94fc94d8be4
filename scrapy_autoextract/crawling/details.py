"""The visit to a detail page: a first fetch gives its records, and a recheck compares them with the stored ones."""

from __future__ import annotations

import json
from dataclasses import replace
from email.utils import parsedate
from typing import TYPE_CHECKING, Any, cast

from ..extraction.page_result import PageResult
from ..extraction.types.results import USABLE_STATUSES, blank_detail
from . import removals
from .assemble import Assembler
from .compare import Comparison, Difference, is_most, is_remembered_noise, packed_lines, snapshot
from .context import SECOND_LOOKS, members_of
from .duplicates import is_copy, moved_page
from .identity import is_other_entry, reused_key, text_marks
from .messages import Messages, is_short, is_unconfirmed
from .model import Failure, Outcome, Page, record_id
from .noise import is_explained, share_within
from .records import Posts, add_compared, add_new, add_removed, hinted_gaps
from .unchanged import fingerprint
from .urls import digest, looks_like_index, url_key

if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from ..extraction.types.results import Detail
    from ..options.settings import RunOptions
    from .assemble import Article
    from .classify import DetailPage
    from .compare import Damage
    from .context import Crawl
    from .model import Record, Task
    from .ports import Download
    from .report import Report

# A page with one of these gave no good record, and may give one on another day.
_TEMPORARY = ("blocked", "needs_rendering", "error", "empty", "not_found", "list", "garbled", "broken")
_FEWEST_TO_SKIP_CONFIRMING, _MOST_KINDS = 8, 40
_DAMAGE = {
    "other_page": Failure("notice", "shows another page in place of the stored one"),
    "teaser": Failure("teaser", "shows only the start of the stored text, as a paywall does"),
    "shrunk": Failure("teaser", "has lost most of the stored text"),
}


class DetailVisit:
    def __init__(self, crawl: Crawl, page: Page) -> None:
        self._crawl, self._page, self._task, self._store = crawl, page, page.task, crawl.store
        self._source = crawl.source(page.task)
        self._memory, self._assembler = crawl.memory(self._source), Assembler(crawl, page)
        self._is_confirming = page.task.purpose == "confirm"
        self._noise: dict[str, list[int]] = {}

    async def read(self, fetched: DetailPage) -> Outcome:
        self._crawl.pages_read[self._source.site] += 1
        read = self._recheck if self._page.is_stored else self._first_fetch
        outcome = await read(fetched.download, fetched.result)
        outcome.entries |= {
            ("noise", f"{self._source.site} {kind}"): json.dumps(runs) for kind, runs in self._noise.items()
        }
        return outcome

    def failed(self, failure: Failure) -> Outcome:
        crawl, page = self._crawl, self._page
        if page.is_stored and failure.is_gone:
            return self._missing()
        if page.is_stored and failure.is_not_modified:
            crawl.report.count(self._source.name, "not_modified")
            self._store.count(f"compared {self._source.site}", 1)
            return crawl.done(page.with_history(doubts=0, missing_since=None))
        if failure.reason == "offsite":
            # A site may send every visitor to a status page on another host for a night.
            return self._odd(failure) if page.is_stored else crawl.skipped(page, "offsite", retry=True)
        if failure.reason == "too_large" and not page.is_stored:
            found = self._fields(None, PageResult(detail=blank_detail("too_large")))
            return self._left_out(found, None) or self._new(found, crawl.done(page, "stored"), [])
        return crawl.failed(page, failure)

    # A page that has given no item yet

    async def _first_fetch(self, download: Download, result: PageResult) -> Outcome:
        crawl, page, task, detail = self._crawl, self._page, self._task, result.detail
        if detail["datetime"] and task.found_via == "list":
            crawl.article_dates[task.source, task.collection].append(
                (task.number, task.position, detail["datetime"])
            )
        is_usable, is_doubted = detail["status"] in USABLE_STATUSES, False
        if is_usable and (known := await moved_page(crawl, task, download, self._fields(download, result))):
            # The list has another entry at this address, so a cache may still hold the former one.
            is_stale = (
                known.task.url == task.url and task.entry and is_other_entry(known.task.entry, task.entry)
            )
            if is_stale and page.history.failures + 1 < SECOND_LOOKS:
                return crawl.skipped(page, "older_copy", retry=True)
            return self._moved(known)
        if self._leads_to_other_page(download):
            return crawl.skipped(page, "duplicate", retry=task.is_list_or_home(download.url))
        if is_usable:
            if is_unconfirmed(task, detail) and not result.product:
                messages = Messages(crawl, task, self._assembler)
                if (verdict := await messages.judge(download)) == "message":
                    failure = Failure("notice", "shows the same text as other addresses")
                    return replace(crawl.failed(page, failure), updated=messages.mistaken_pages())
                is_doubted = verdict == "doubtful" and page.history.failures < SECOND_LOOKS
            if is_copy(crawl, task, download.url, detail):
                return crawl.skipped(page, "duplicate", retry=is_doubted)
            self._learn(download, detail)
        if self._source.page_period.excludes(detail["datetime"]):
            return crawl.left(page.with_task(date=detail["datetime"]), "date")
        article = await self._assembler.whole(download, result)
        if self._is_index(download, article.detail):
            is_redirected = url_key(download.url) != url_key(task.url)
            if is_redirected and task.is_list_or_home(download.url):
                return crawl.failed(page, Failure("notice", "redirects to the list"))
            return crawl.skipped(page, "index_page", retry=is_redirected)
        is_retried = crawl.options.state and is_usable and page.history.failures < SECOND_LOOKS
        if is_retried and download.encoding and not download.is_replayed and self._memory.is_cut(download):
            article = article.as_partial()
        found = self._article_fields(download, result, article)
        if outcome := self._left_out(found, download):
            return outcome
        if not article.is_whole or is_temporary_failure(article.detail):
            return self._failed_item(found)
        crawl.report.coverage(self._source.name, found)
        is_doubted |= article.files.may_come_later and page.history.failures < SECOND_LOOKS
        if article.may_be_cut and page.history.failures < SECOND_LOOKS:
            is_doubted = True
            if self._source.options.each == "post":
                crawl.report.warn(
                    self._source.name, f"a later page of {task.url} leads back, so posts may be missing"
                )
        outcome = crawl.retried(page, "unconfirmed") if is_doubted else self._stored(download, article)
        outcome.added += article.part_pages
        return self._new(found, outcome, self._lines(article), article.unfiltered)

    def _new(
        self, found: dict[str, Any], outcome: Outcome, lines: list[str], unfiltered: str | None = None
    ) -> Outcome:
        if self._source.options.each == "post":
            return self._with_posts(Posts(self._crawl, self._page, found, ""), outcome)
        record = self._record(found, lines, unfiltered)
        earlier = record and self._store.record(self._task.key, record.id)
        # What came out on an earlier try may have been a message, or may be this same text.
        if not (
            record
            and earlier
            and not earlier.is_removed
            and not Comparison(earlier, record, lines).differences
        ):
            add_new(outcome, found, record)
        return self._marked(outcome)

    def _failed_item(self, found: dict[str, Any]) -> Outcome:
        """Output the item that says why the page gave no good record, unless it has come out before."""
        page, status = self._page, found["status"]
        outcome = self._crawl.retried(page.with_history(emitted_status=status), status)
        if page.history.emitted_status != status and self._source.options.each != "post":
            outcome.items.append(found | {"change": "new" if self._crawl.options.state else None})
        return outcome

    def _moved(self, known: Page) -> Outcome:
        """The article is a stored one at a new address, so that page takes the address over."""
        task, run = self._task, self._store.run
        outcome = Outcome(self._page, is_forgotten=True)
        outcome.entries["address", self._source.item_key(self._crawl.address_of(task))] = known.task.key
        if known.state == "done":
            history = replace(
                known.without_validators().history, last_run=min(known.history.last_run, run - 1)
            )
            outcome.updated.append(Page(replace(task, key=known.task.key), "done", history))
        if member := self._crawl.member(task):
            earlier = self._crawl.member(replace(task, key=known.task.key))
            kept = removals.seen(earlier, member.run, member.place, member.page)
            outcome.members[members_of(task.source, task.collection)] = {task.key: None, known.task.key: kept}
        self._crawl.report.skipped(self._source.name, task.url, "moved")
        self._store.count(f"moved {task.source}", task.is_start)  # a thread is then read for its new posts
        return outcome

    # A page that has

    async def _recheck(self, download: Download, result: PageResult) -> Outcome:
        crawl, page, status = self._crawl, self._page, result.detail["status"]
        if status == "not_found":
            return self._missing()
        is_redirected = url_key(download.url) != url_key(self._task.url)
        if is_redirected and (
            self._leads_to_other_page(download) or self._task.is_list_or_home(download.url)
        ):
            return self._odd(Failure("notice", "redirects to the list or to another page"))
        article = await self._assembler.whole(download, result)
        if self._is_index(download, article.detail) or (is_redirected and article.detail["status"] == "list"):
            return self._odd(Failure("notice", "redirects to a list"))
        if page.history.is_closed and not download.is_closed and page.history.doubts < SECOND_LOOKS:
            page, article = page.with_history(doubts=page.history.doubts + 1), article.as_partial()
        if not article.is_whole or is_temporary_failure(article.detail):
            if article.detail["status"] in ("empty", "list") and self._is_unlisted():
                return self._odd(Failure(article.detail["status"], "has no text any more"))
            crawl.report.page(self._source.name, self._task.url, article.detail["status"])
            crawl.report.count(self._source.name, "failed_rechecks")
            return crawl.done(page)
        found = self._article_fields(download, result, article)
        if self._source.options.each == "post":
            return self._recheck_posts(download, article, found)
        lines, stored = self._lines(article), self._store.record(self._task.key, found["id"])
        record = cast("Record", self._record(found, lines, article.unfiltered))
        if stored is None or page.history.was_unread:
            return self._marked(replace(self._stored(download, article), records=[record]))
        if is_other_entry(stored.values, found) and self._is_stored_elsewhere(found):
            return self._odd(_DAMAGE["other_page"])
        numbering = crawl.collection(self._task).numbering if found["attributes"] else ()
        comparison = Comparison(stored, record, lines, page.history.first_look, numbering)
        is_partial = found["status"] in ("partial", "paywalled")
        damage = comparison.damage(is_redirected=is_redirected, is_partial=is_partial)
        if damage and (outcome := self._unless_believed(*damage, stored, found, download)):
            return outcome
        self._learn(download, result.detail)
        if stored.is_removed:
            return self._left_out(found, download) or self._new(found, self._stored(download, article), lines)
        differences = [one for one in comparison.differences if comparison.is_in_items(one)]
        if not damage and self._needs_confirming(comparison.differences, differences):
            return self._confirm_later(lines)
        edits = [one for one in differences if damage or not self._is_noise(one)]
        if self._is_older_copy(comparison, edits, download):
            crawl.report.skipped(self._source.name, self._task.url, "older_copy")
            return crawl.done(page.with_history(doubts=page.history.doubts + 1).without_validators())
        hint = self._source.options.hint_for(download.url)
        for name in hinted_gaps(stored, hint) if hint else ():
            if found[name] and all(edit.field != name for edit in edits):
                edits.append(
                    Difference(
                        name, None, stored.values[name] or ("" if name == "content" else None), found[name]
                    )
                )
                crawl.report.coverage(self._source.name, found)
        if outcome := self._left_out(found, download):
            return outcome
        outcome = self._stored(download, article)
        add_compared(outcome, found, stored, comparison, edits)
        if not comparison.is_settled:
            outcome.page = outcome.page.without_validators()
        if is_redirected and not self._store.page(address := self._source.item_key(url_key(download.url))):
            outcome.entries["address", address] = self._task.key
        return self._marked(outcome) if outcome.items else outcome

    def _recheck_posts(self, download: Download, article: Article, found: dict[str, Any]) -> Outcome:
        posts = Posts(self._crawl, self._page, found, self._page.history.first_look)
        if posts.is_another_thread:
            return self._odd(_DAMAGE["other_page"])
        differences = [one for comparison in posts.comparisons.values() for one in comparison.differences]
        if posts.is_recheck and self._needs_confirming(differences, differences):
            return self._confirm_later(posts.lines)
        if outcome := self._left_out(found, download):
            return outcome
        outcome = self._with_posts(posts, self._stored(download, article))
        return replace(outcome, items=[]) if self._page.history.was_unread else outcome

    def _needs_confirming(self, differences: Sequence[Difference], in_items: Sequence[Difference]) -> bool:
        """Count what differs, and return whether an edit must wait for the site's other pages and a second fetch."""
        if self._is_confirming:
            return False
        site = self._source.site
        self._store.count(f"compared {site}", 1)
        for kind in list(dict.fromkeys(kind for one in differences for kind in one.kinds))[:_MOST_KINDS]:
            self._store.count(f"changed {site} {kind}", 1)
        doubtful = (one for one in in_items if one.field != "product" or one.kinds)
        return not all(self._is_noise(one, _FEWEST_TO_SKIP_CONFIRMING) for one in doubtful)

    def _is_noise(self, difference: Difference, least: int = 0) -> bool:
        """Return whether most of the site's pages have changed in the same way in this run."""
        site, store = self._source.site, self._store

        def is_common(kind: str) -> bool:
            runs = json.loads(store.look_up("noise", f"{site} {kind}") or "[]")
            count = store.count(f"changed {site} {kind}")
            if store.run not in runs and count >= least and is_most(count, store.count(f"compared {site}")):
                runs = self._noise[kind] = [*runs[-1:], store.run]
            return is_remembered_noise(kind, runs, store.run)

        return is_explained(difference.kinds + difference.akin, is_common)

    def _confirm_later(self, lines: Sequence[str]) -> Outcome:
        page = self._page.with_task(purpose="confirm").with_history(
            first_look=packed_lines(lines), missing_since=None
        )
        return Outcome(replace(page, state="pending"))

    def _is_older_copy(self, comparison: Comparison, edits: Sequence[Difference], download: Download) -> bool:
        history = self._page.history
        stamps = [
            parsedate(text or "") for text in (download.headers.get("last-modified"), history.last_modified)
        ]
        is_older = bool(
            edits and stamps[0] and stamps[1] and stamps[0] < stamps[1]
        ) or comparison.is_older_copy(edits)
        # Prices and stock do go back and forth, so they wait one run less.
        return is_older and history.doubts + 1 < SECOND_LOOKS - all(edit.field == "product" for edit in edits)

    def _unless_believed(
        self, damage: Damage, text: str, stored: Record, found: dict[str, Any], download: Download
    ) -> Outcome | None:
        """Return how the visit ends, or ``None`` if the page really has been rewritten."""
        task, site, is_redirected = (
            self._task,
            self._source.site,
            url_key(download.url) != url_key(self._task.url),
        )
        listed = task.entry and task.entry["title"]
        is_relisted = listed and share_within(listed, stored.values["title"] or "") < 0.6 <= share_within(
            listed, found["title"] or ""
        )
        if damage == "other_page" and is_relisted and not self._is_unlisted():
            return None
        is_lone_message = damage == "other_page" and (
            is_redirected or bool(task.entry) or is_short(found["content"])
        )
        if damage == "other_page" and not is_lone_message and is_other_entry(stored.values, found):
            address, outcome = self._crawl.address_of(task), self._crawl.done(self._page)
            key = outcome.entries["address", self._source.item_key(address)] = reused_key(
                self._source, address, found
            )
            return replace(outcome, added=[Page(replace(task, key=key, purpose="read"))])
        damaged, alike = (
            self._store.count(name, not self._is_confirming)
            for name in (f"damaged {site}", f"damaged {site} {digest(text)}")
        )
        is_shared = (text and alike > 1) or is_most(damaged, self._store.count(f"rechecked {site}"))
        is_lasting = self._page.history.doubts + 1 >= SECOND_LOOKS
        if is_lasting and not (
            damage == "teaser" or is_lone_message or is_shared or (text and self._is_unlisted())
        ):
            return None if self._is_confirming else self._confirm_later([])
        return self._odd(
            _DAMAGE[damage], may_be_gone=damage == "other_page" or (damage == "shrunk" and bool(text))
        )

    def _odd(self, failure: Failure, *, may_be_gone: bool = True) -> Outcome:
        """The address answers with something else. The page is gone only if its list has also lost it."""
        crawl, page = self._crawl, self._page
        if not any(not record.is_removed for record in self._store.records(self._task.key)):
            return crawl.done(page)
        member, doubts = crawl.member(self._task), page.history.doubts
        if (
            may_be_gone
            and removals.is_unlisted(member)
            and doubts >= (SECOND_LOOKS if member and member.pushed_off_at else 1)
        ):
            return self._missing()
        outcome = crawl.failed(page.with_history(doubts=doubts + 1).without_validators(), failure)
        if may_be_gone and member and doubts < SECOND_LOOKS:
            outcome.collection = replace(crawl.collection(self._task), is_owed=True)
        return outcome

    def _missing(self) -> Outcome:
        """The first answer only queues a second request for the end of the run, when all the missing are counted."""
        # With its validators, a page that comes back unchanged would be "not modified" and stay removed.
        page = self._page.without_validators()
        records = [record for record in self._store.records(self._task.key) if not record.is_removed]
        if not records or (self._is_confirming and page.history.missing_since):
            outcome = self._crawl.done(page)
            add_removed(outcome, records)
            return outcome
        # A thread that is itself the start URL is a whole list, so its posts count as entries.
        self._store.count(f"missing {self._source.site}", len(records) if self._task.is_start else 1)
        page = page.with_history(missing_since=page.history.missing_since or int(self._crawl.clock()))
        return Outcome(replace(page.with_task(purpose="confirm"), state="pending"))

    def _is_unlisted(self) -> bool:
        member = self._crawl.member(self._task)
        return member is not None and member.absences > 0

    # Both

    def _leads_to_other_page(self, download: Download) -> bool:
        """Return whether the request was redirected to a page that has given its own item."""
        if url_key(download.url) == url_key(self._task.url):
            return False
        other = self._store.page(self._crawl.key_at(self._source, url_key(download.url)))
        # A page that had this very address was replaced by this one.
        is_other = other and other.task.key != self._task.key and other.task.url != self._task.url
        return bool(other and is_other and other.is_stored)

    def _is_stored_elsewhere(self, found: dict[str, Any]) -> bool:
        """Return whether another page has given an item with this title and day."""
        mark = text_marks(self._source.audience, found)[-1]
        return self._store.look_up("mark", mark) not in (None, self._task.key)

    def _learn(self, download: Download, detail: Detail) -> None:
        self._memory.learn_text(detail["title"], detail["content"] or "")
        if download.encoding and not download.is_replayed:
            self._memory.learn_ending(is_closed=download.is_closed)
        if self._task.found_via == "list":
            self._memory.learn_shape(download.url)

    def _is_index(self, download: Download, detail: Detail) -> bool:
        """Settle the status of a page that looks like a list or a shell. Return whether it is no article."""
        task, url, mode = self._task, download.url, self._source.options.mode
        if detail["status"] == "needs_rendering" and download.is_rendered:
            detail["status"] = "empty"
        if detail["status"] != "list":
            return False
        if mode == "pages":
            detail["status"] = "ok" if detail["content"] else "empty"
            return False
        if looks_like_index(url) or task.is_list_or_home(url):
            return task.found_via != "user"
        if self._memory.gave_articles(url) and detail["content"]:
            detail["status"] = "ok"  # an article made mostly of links
        return mode == "site" and not self._memory.gave_articles(url)

    def _fields(self, download: Download | None, result: PageResult) -> dict[str, Any]:
        task = self._task
        found = page_fields(task, download, result, self._source.wanted)
        if entry := task.entry:
            found |= {name: found[name] or entry.get(name) for name in ("title", "datetime", "modified")}
            found["attributes"] = {**entry.get("attributes", {}), **found["attributes"]}
        if download and (result.stale_hints or result.drops):
            self._crawl.hints.see(self._source.name, download.url, result)
        return found

    def _article_fields(self, download: Download, result: PageResult, article: Article) -> dict[str, Any]:
        from_files = {
            name: value for name, value in article.files.extra.items() if result.extra.get(name) in (None, [])
        }
        whole = replace(result, detail=article.detail, extra=result.extra | from_files)
        return self._fields(download, whole) | {"files": article.files.found}

    def _left_out(self, found: dict[str, Any], download: Download | None) -> Outcome | None:
        """Return how the visit ends if a limit or a setting leaves the item out."""
        crawl, page, source = self._crawl, self._page, self._source
        if source.page_period.excludes(found["datetime"]):
            return crawl.left(page.with_task(date=found["datetime"]), "date")
        if crawl.items_left(source) <= 0:
            return crawl.left(page, "max_items")
        if download:
            crawl.web.judged(download, "detail", found["status"], found["confidence"])
        reason = unwanted_reason(crawl.options, crawl.report, source.name, self._task.url, found)
        return crawl.retried(page, reason) if reason else None

    def _stored(self, download: Download, article: Article) -> Outcome:
        # The validators of a first part, of a script's shell or of a page with files say nothing of the whole content.
        is_whole = article.is_one_page and not (
            download.is_rendered or download.is_replayed or article.files.found
        )
        etag, modified = (
            download.headers.get(name) if is_whole else None for name in ("etag", "last-modified")
        )
        facts: dict[str, Any] = {"parts": article.pages, "is_closed": download.is_closed, "was_unread": False}
        facts["files"] = article.files.versions or None
        page = self._page.with_history(etag=etag, last_modified=modified, fingerprint=None, **facts)
        if is_whole and self._crawl.options.state:
            page = page.with_history(
                fingerprint=fingerprint(
                    self._source, download.url, download.body, uses_scripts=article.uses_scripts
                )
            )
        return self._crawl.done(page, "stored")

    def _lines(self, article: Article) -> list[str]:
        return [
            *article.lines,
            *(self._task.entry.get("attributes", {}).values() if self._task.entry else ()),
        ]

    def _record(self, found: dict[str, Any], lines: list[str], unfiltered: str | None) -> Record | None:
        if not self._crawl.options.state:
            return None
        record = snapshot(self._task.key, found, lines, self._source.wanted, self._crawl.clock())
        is_filtered = unfiltered and record.values.get("content", unfiltered) != unfiltered
        return replace(record, seen={"content": unfiltered}) if is_filtered else record

    def _marked(self, outcome: Outcome) -> Outcome:
        for record in outcome.records[:3]:
            outcome.entries |= {
                ("mark", mark): self._task.key for mark in text_marks(self._source.audience, record.values)
            }
        return outcome

    def _with_posts(self, posts: Posts, outcome: Outcome) -> Outcome:
        if not posts.posts:
            self._crawl.report.skipped(self._source.name, self._task.url, "no_posts")
        if posts.add_to(outcome, self._is_noise):
            outcome.page = outcome.page.without_validators()
        room = max(1, self._crawl.items_left(self._source))
        if left_out := {item["id"] for item in outcome.items[room:]}:
            records = [record for record in outcome.records if record.id not in left_out]
            outcome = replace(
                outcome, page=self._crawl.later(self._page).page, items=outcome.items[:room], records=records
            )
        return self._marked(outcome)


def page_fields(
    task: Task | None, download: Download | None, result: PageResult, wanted: frozenset[str]
) -> dict[str, Any]:
    """Return every item field that a page gives, under our own names."""
    url = download.url if download else cast("Task", task).url
    return {
        "url": url,
        **result.detail,
        "list_url": task.parent if task and task.found_via == "list" else None,
        "rendered": bool(download and download.is_rendered),
        "product": result.product,
        "extra": result.extra,
        "html": download.text if download and "html" in wanted else None,
        "id": record_id(task.key if task else f"item {url_key(url)}"),
        "change": None,
        "changes": None,
    }


def unwanted_reason(
    options: RunOptions, report: Report, name: str, url: str, found: Mapping[str, Any]
) -> str | None:
    """Count and log a page's status. Return why its item is not kept, if it is not."""
    report.page(name, url, found["status"])
    if found["status"] != "ok" and not options.keep_failed:
        reason = "failed_item"
    elif found["confidence"] < options.min_confidence:
        reason = "low_confidence"
    else:
        return None
    report.skipped(name, found["url"], reason)
    return reason


def is_temporary_failure(detail: Detail) -> bool:
    has_media = any(
        cast("dict[str, Any]", detail)[name] for name in ("images", "videos", "embeds", "attachments")
    )
    is_cut = detail["status"] == "partial" and not detail["confidence"]
    return is_cut or (detail["status"] in _TEMPORARY and not (detail["status"] == "empty" and has_media))
