"""What a crawl got and what it missed: in the stats, the log, the closing table and the JSON report."""

from __future__ import annotations

import logging
import time
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ..options.secrets import redacted
from .excerpts import excerpt
from .urls import site_of

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping, Sequence


logger = logging.getLogger(__name__)

REPORT_VERSION = 1
WATCHED_FIELDS = ("title", "datetime", "content", "authors", "product")
_URLS_KEPT = 1000
_URLS_SHOWN = 3
_CHANGES_KEPT, _NEWS_KEPT = 10, 50
_LONGEST_TEXT = 300
_TOTALS = ("lists", "links", "items", "rendered")


@dataclass
class Tally:
    """The figures of one start URL, or of one site."""

    totals: Counter[str] = field(default_factory=Counter)
    filled: Counter[str] = field(default_factory=Counter)
    failures: Counter[str] = field(default_factory=Counter)
    failed_urls: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    skipped: Counter[str] = field(default_factory=Counter)
    paging_stopped: Counter[str] = field(default_factory=Counter)
    warnings: list[str] = field(default_factory=list)
    changes: list[dict[str, Any]] = field(default_factory=list)
    news: list[tuple[str | None, str | None, str | None]] = field(default_factory=list)
    """The change, title and URL of its first stored items."""
    good_pages: int = 0
    """Those with the status ``ok``, whether new or rechecked."""
    messages: dict[str, str] = field(default_factory=dict)
    """For each reason of a failure, what its first one said."""
    examples: dict[str, str] = field(default_factory=dict)
    """For each watched field, a page that lacks it; under ``offsite``, a link that leaves the site."""
    explained: list[str] = field(default_factory=list)
    """The files of its explain views."""

    @property
    def change_counts(self) -> dict[str, int]:
        return {kind: self.totals[f"change/{kind}"] for kind in ("new", "edited", "removed")}

    def add(self, other: Tally, label: str = "") -> None:
        for name in "totals", "filled", "failures", "skipped", "paging_stopped":
            getattr(self, name).update(getattr(other, name))
        for reason, urls in other.failed_urls.items():
            self.failed_urls[reason] += urls[: _URLS_KEPT - len(self.failed_urls[reason])]
        self.warnings += (label + warning for warning in other.warnings)
        self.changes += other.changes
        self.news += other.news
        self.explained += other.explained
        self.good_pages += other.good_pages
        self.messages, self.examples = other.messages | self.messages, other.examples | self.examples

    def stored(self, most_urls: int) -> dict[str, Any]:
        return vars(self) | {"failed_urls": {why: urls[:most_urls] for why, urls in self.failed_urls.items()}}

    def to_dict(self) -> dict[str, Any]:
        return {
            **{name: self.totals[name] for name in _TOTALS},
            "changes": self.change_counts,
            "failures": {
                why: {"count": n, "urls": self.failed_urls[why]} for why, n in self.failures.items()
            },
            "messages": self.messages,
            "skipped": dict(self.skipped),
            "paging_stopped": dict(self.paging_stopped),
            "warnings": self.warnings,
        }


def added_up(shares: Iterable[Mapping[str, Any]]) -> defaultdict[str, Tally]:
    """Return each start URL's figures from what the workers have stored."""
    tallies: defaultdict[str, Tally] = defaultdict(Tally)
    for share in shares:
        for start, stored in share.items():
            tallies[start].add(Tally(**stored))
    return tallies


def latest_changes(changes: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Return the few that are kept: edits and removals in preference to new entries."""
    places = sorted(range(len(changes)), key=lambda place: changes[place]["change"] != "new")
    return [changes[place] for place in sorted(places[-_CHANGES_KEPT:])]


class Report:
    """Each method's *start* is the name of the source that led to the page."""

    def __init__(self, add_to_stat: Callable[[str, int], None] = lambda name, more: None) -> None:
        self._add_to_stat = add_to_stat
        self.starts: defaultdict[str, Tally] = defaultdict(Tally)
        self.whole_run: defaultdict[str, Tally] = self.starts
        """With several workers, the last one to end has all of their figures here. In the others it is empty."""
        self.healths: dict[str, Any] | None = None
        """How the whole run has left its start URLs, once it has been judged against the state."""
        self.started = time.time()
        self.errors: list[str] = []
        """Why an output, the state or the report was not stored."""
        self.warnings: list[str] = []
        """Of the whole run."""
        self.close_reason: str | None = None

    @property
    def finished(self) -> bool:
        return self.close_reason == "finished" and not self.errors

    @property
    def has_trouble(self) -> bool:
        troubled = any(tally.failures or tally.warnings for tally in self.starts.values())
        return bool(troubled or self.warnings or not self.finished)

    def count(self, start: str, name: str, more: int = 1) -> None:
        self.starts[start].totals[name] += more
        self._add_to_stat(f"autoextract/{name}", more)

    def page(self, start: str, url: str, status: str) -> None:
        self._add_to_stat(f"autoextract/status/{status}", 1)
        self.starts[start].good_pages += status == "ok"
        if status != "ok":
            self._remember(start, url, status)
            logger.log(
                logging.INFO if status == "not_html" else logging.WARNING, "%s: status %s", url, status
            )

    def coverage(self, start: str, found: Mapping[str, Any]) -> None:
        self.starts[start].filled.update(["records", *(name for name in WATCHED_FIELDS if found[name])])
        for name in WATCHED_FIELDS:
            if not found[name]:
                self.starts[start].examples.setdefault(name, found["url"] or start)

    def stored(self, start: str, changed: Sequence[Mapping[str, Any]], items: int) -> None:
        """Count what the outputs have confirmed: the fields of *changed*, which a hook made into *items* items."""
        if items:
            self.count(start, "items", items)
        tally = self.starts[start]
        for found in changed:
            change, url, title = found["change"], found["url"], found["title"] and _shortened(found["title"])
            if len(tally.news) < _NEWS_KEPT:
                tally.news.append((change, title, url or found.get("list_url")))
            if change:
                self.count(start, f"change/{change}")
            if change and sum(one["change"] != "new" for one in tally.changes) < _CHANGES_KEPT:
                shown = {"change": change, "url": url, "title": title, **excerpt(found["changes"])}
                tally.changes = latest_changes([*tally.changes, shown])

    def failed(self, start: str, url: str, reason: str, cause: str, *, is_start: bool = False) -> None:
        self._add_to_stat(f"autoextract/failed/{reason}", 1)
        self._remember(start, url, reason)
        self.starts[start].messages.setdefault(reason, _shortened(redacted(cause)))
        level = logging.ERROR if is_start else logging.WARNING
        logger.log(level, "%s%s: %s", "Start URL " * is_start, url, cause)

    def skipped(self, start: str, url: str, reason: str) -> None:
        self._add_to_stat(f"autoextract/skipped/{reason}", 1)
        self.starts[start].skipped[reason] += 1
        if reason == "offsite" and self.starts[start].skipped[reason] == 1:
            self.starts[start].examples[reason] = url
            message = "Links that leave %s are not followed, such as %s; see AUTOEXTRACT_DOMAINS"
            logger.warning(message, site_of(start), url)
        else:
            level = logging.INFO if reason in ("low_confidence", "index_page") else logging.DEBUG
            logger.log(level, "%s: left out (%s)", url, reason)

    def paging_stopped(self, start: str, reason: str) -> None:
        self._add_to_stat(f"autoextract/paging_stopped/{reason}", 1)
        self.starts[start].paging_stopped[reason] += 1

    def warn(self, start: str, message: str) -> None:
        self._warn(self.starts[start].warnings, message, f"{start}: ")

    def warn_of_run(self, message: str) -> None:
        self._warn(self.warnings, redacted(message), "")

    def _warn(self, warnings: list[str], message: str, label: str) -> None:
        if len(warnings) < _URLS_KEPT and message not in warnings:
            self._add_to_stat("autoextract/warnings", 1)
            warnings.append(message)
            logger.warning("%s%s", label, message)

    def error(self, message: str) -> None:
        if (message := redacted(message)) not in self.errors:
            self._add_to_stat("autoextract/errors", 1)
            self.errors.append(message)
            logger.error("%s", message)

    def _remember(self, start: str, url: str, reason: str) -> None:
        self.starts[start].failures[reason] += 1
        if len(urls := self.starts[start].failed_urls[reason]) < _URLS_KEPT:
            urls.append(url)

    def sites(self) -> dict[str, Tally]:
        starts_on = Counter(map(site_of, self.starts))
        sites: defaultdict[str, Tally] = defaultdict(Tally)
        for start, tally in self.starts.items():
            sites[site_of(start)].add(tally, f"{start}: " if starts_on[site_of(start)] > 1 else "")
        return sites

    def to_dict(self) -> dict[str, Any]:
        conditions = {start: {"condition": one.condition} for start, one in (self.healths or {}).items()}
        return {
            "version": REPORT_VERSION,
            "finished": self.finished,
            "close_reason": self.close_reason,
            "errors": self.errors,
            "warnings": self.warnings,
            "sites": {site: tally.to_dict() for site, tally in self.sites().items()},
            "start_urls": {
                start: tally.to_dict() | conditions.get(start, {}) for start, tally in self.starts.items()
            },
        }

    def table(self) -> str:
        sites = self.sites()
        width = max(map(len, ["site", *sites]))
        row = "{:<{width}}  {:>5}  {:>6}  {:>6}  {:>6}  {:>8}  {}"
        lines = [
            row.format("site", "lists", "links", "items", "failed", "rendered", "paging stopped", width=width)
        ]
        for site, tally in sites.items():
            lists, links, items, rendered = (tally.totals[name] for name in _TOTALS)
            failed, stops = tally.failures.total(), _counted(tally.paging_stopped)
            lines.append(row.format(site, lists, links, items, failed, rendered, stops, width=width).rstrip())
            for reason, count in tally.failures.most_common():
                shown = tally.failed_urls[reason][:_URLS_SHOWN] + ["..."] * (count > _URLS_SHOWN)
                lines.append(f"  {reason} ({count}): {' '.join(shown)}")
            if tally.skipped:
                lines.append(f"  left out: {_counted(tally.skipped)}")
            lines += (f"  warning: {warning}" for warning in tally.warnings)
        lines += (f"warning: {warning}" for warning in self.warnings)
        if self.close_reason != "finished":
            lines.append(f"The crawl did not finish ({self.close_reason or 'it was stopped'}).")
        return "\n".join(lines)


def _shortened(text: str) -> str:
    return text[:_LONGEST_TEXT] + "…" * (len(text) > _LONGEST_TEXT)


def _counted(counts: Counter[str]) -> str:
    return ", ".join(f"{name} ({count})" for name, count in counts.most_common())
