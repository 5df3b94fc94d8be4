"""What a crawl got and what it missed: in the stats, the log, the closing table and the JSON report."""

from __future__ import annotations

import logging
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ..options.secrets import redacted
from .urls import site_of

if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence

logger = logging.getLogger(__name__)

REPORT_VERSION = 1
WATCHED_FIELDS = ("title", "datetime", "content", "authors", "product")
_URLS_KEPT = 1000
_URLS_SHOWN = 3
CHANGES_KEPT = 10
_LINES_KEPT, _CHARACTERS_KEPT = 6, 300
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
    explained: list[str] = field(default_factory=list)
    """The files of its explain views."""

    def add(self, other: Tally, label: str = "") -> None:
        for name in "totals", "filled", "failures", "skipped", "paging_stopped":
            getattr(self, name).update(getattr(other, name))
        for reason, urls in other.failed_urls.items():
            self.failed_urls[reason] += urls[: _URLS_KEPT - len(self.failed_urls[reason])]
        self.warnings += (label + warning for warning in other.warnings)
        self.changes += other.changes
        self.explained += other.explained

    def stored(self, most_urls: int) -> dict[str, Any]:
        return vars(self) | {"failed_urls": {why: urls[:most_urls] for why, urls in self.failed_urls.items()}}

    def to_dict(self) -> dict[str, Any]:
        return {
            **{name: self.totals[name] for name in _TOTALS},
            "changes": {kind: self.totals[f"change/{kind}"] for kind in ("new", "edited", "removed")},
            "failures": {
                why: {"count": n, "urls": self.failed_urls[why]} for why, n in self.failures.items()
            },
            "skipped": dict(self.skipped),
            "paging_stopped": dict(self.paging_stopped),
            "warnings": self.warnings,
        }


class Report:
    """Each method's *start* is the name of the source that led to the page."""

    def __init__(self, add_to_stat: Callable[[str, int], None] = lambda name, more: None) -> None:
        self._add_to_stat = add_to_stat
        self.starts: defaultdict[str, Tally] = defaultdict(Tally)
        self.whole_run: defaultdict[str, Tally] = self.starts
        """With several workers, the last one to end has all of their figures here. In the others it is empty."""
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
        if status != "ok":
            self._remember(start, url, status)
            logger.log(
                logging.INFO if status == "not_html" else logging.WARNING, "%s: status %s", url, status
            )

    def coverage(self, start: str, found: Mapping[str, Any]) -> None:
        self.starts[start].filled.update(["records", *(name for name in WATCHED_FIELDS if found[name])])

    def stored(self, start: str, changed: Sequence[Mapping[str, Any]], items: int) -> None:
        """Count what the outputs have confirmed: the fields of *changed*, which a hook made into *items* items."""
        if items:
            self.count(start, "items", items)
        for found in (found for found in changed if found["change"]):
            self.count(start, f"change/{found['change']}")
            recent = self.starts[start].changes
            recent.append({name: _shortened(found[name]) for name in ("change", "url", "title", "changes")})
            if len(recent) > CHANGES_KEPT:  # keep edits and removals in preference to new entries
                recent.remove(next((one for one in recent if one["change"] == "new"), recent[0]))

    def failed(self, start: str, url: str, reason: str, cause: str, *, is_start: bool = False) -> None:
        self._add_to_stat(f"autoextract/failed/{reason}", 1)
        self._remember(start, url, reason)
        level = logging.ERROR if is_start else logging.WARNING
        logger.log(level, "%s%s: %s", "Start URL " * is_start, url, cause)

    def skipped(self, start: str, url: str, reason: str) -> None:
        self._add_to_stat(f"autoextract/skipped/{reason}", 1)
        self.starts[start].skipped[reason] += 1
        if reason == "offsite" and self.starts[start].skipped[reason] == 1:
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
        return {
            "version": REPORT_VERSION,
            "finished": self.finished,
            "close_reason": self.close_reason,
            "errors": self.errors,
            "warnings": self.warnings,
            "sites": {site: tally.to_dict() for site, tally in self.sites().items()},
            "start_urls": {start: tally.to_dict() for start, tally in self.starts.items()},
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


def _shortened(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _shortened(member) for key, member in value.items()}
    if isinstance(value, list):
        return [_shortened(member) for member in value[:_LINES_KEPT]] + ["…"] * (len(value) > _LINES_KEPT)
    return (
        value[:_CHARACTERS_KEPT] + "…" if isinstance(value, str) and len(value) > _CHARACTERS_KEPT else value
    )


def _counted(counts: Counter[str]) -> str:
    return ", ".join(f"{name} ({count})" for name, count in counts.most_common())
