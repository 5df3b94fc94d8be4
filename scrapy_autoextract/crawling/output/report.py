"""What a crawl got and what it missed, for each site: in the stats, the log and the closing table."""

from __future__ import annotations

import json
import logging
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from collections.abc import Mapping

    from scrapy.statscollectors import StatsCollector

    from ..state.sqlite import Store

logger = logging.getLogger(__name__)

REPORT_VERSION = 1
_URLS_KEPT = 1000
_URLS_SHOWN = 3
_WATCHED_FIELDS = ("title", "datetime", "content", "authors", "product")


@dataclass
class SiteReport:
    totals: Counter[str] = field(default_factory=Counter)
    filled: Counter[str] = field(default_factory=Counter)
    failures: Counter[str] = field(default_factory=Counter)
    failed_urls: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    skipped: Counter[str] = field(default_factory=Counter)
    paging_stopped: Counter[str] = field(default_factory=Counter)
    warnings: list[str] = field(default_factory=list)

    def to_dict(self) -> dict[str, Any]:
        return {
            **{name: self.totals[name] for name in ("lists", "links", "items", "rendered")},
            "failures": {
                why: {"count": n, "urls": self.failed_urls[why]} for why, n in self.failures.items()
            },
            "skipped": dict(self.skipped),
            "paging_stopped": dict(self.paging_stopped),
            "warnings": self.warnings,
        }


class Report:
    def __init__(self, stats: StatsCollector) -> None:
        self._stats = stats
        self.sites: defaultdict[str, SiteReport] = defaultdict(SiteReport)

    def count(self, site: str, name: str, more: int = 1) -> None:
        self.sites[site].totals[name] += more
        self._stats.inc_value(f"autoextract/{name}", more)

    def page(self, site: str, url: str, status: str) -> None:
        self._stats.inc_value(f"autoextract/status/{status}")
        if status != "ok":
            self._remember(site, url, status)
            logger.log(
                logging.INFO if status == "not_html" else logging.WARNING, "%s: status %s", url, status
            )

    def item(self, site: str, found: Mapping[str, Any]) -> None:
        self.count(site, "items")
        self.sites[site].filled.update(name for name in _WATCHED_FIELDS if found[name])

    def failed(self, site: str, url: str, reason: str, cause: str, *, start: bool = False) -> None:
        self._stats.inc_value(f"autoextract/failed/{reason}")
        self._remember(site, url, reason)
        logger.log(logging.ERROR if start else logging.WARNING, "%s%s: %s", "Start URL " * start, url, cause)

    def skipped(self, site: str, url: str, reason: str) -> None:
        self._stats.inc_value(f"autoextract/skipped/{reason}")
        self.sites[site].skipped[reason] += 1
        if reason == "offsite" and self.sites[site].skipped[reason] == 1:
            logger.warning(
                "Links that leave %s are not followed, such as %s; see AUTOEXTRACT_DOMAINS", site, url
            )
        else:
            level = logging.INFO if reason in ("low_confidence", "index_page") else logging.DEBUG
            logger.log(level, "%s: left out (%s)", url, reason)

    def paging_stopped(self, site: str, reason: str) -> None:
        self._stats.inc_value(f"autoextract/paging_stopped/{reason}")
        self.sites[site].paging_stopped[reason] += 1

    def warn(self, site: str, message: str) -> None:
        if message not in self.sites[site].warnings:
            self._stats.inc_value("autoextract/warnings")
            self.sites[site].warnings.append(message)
            logger.warning("%s: %s", site, message)

    def _remember(self, site: str, url: str, reason: str) -> None:
        self.sites[site].failures[reason] += 1
        if len(urls := self.sites[site].failed_urls[reason]) < _URLS_KEPT:
            urls.append(url)

    def compare_with_earlier_runs(self, store: Store) -> None:
        """Warn of sites that have broken. The last healthy figures stay stored, so the warning repeats."""
        for site, account in self.sites.items():
            before = json.loads(store.get(f"health {site}") or "{}")
            links, items = account.totals["links"], account.totals["items"]
            # A notice in place of a list gives an item but no links. Sitemaps alone give no links either.
            sizes = {"links": links, "pages": links + items + account.skipped["duplicate"]}
            shares = {name: account.filled[name] / items for name in _WATCHED_FIELDS if items}
            if any(before.get(name) and not size for name, size in sizes.items()):
                self.warn(site, "used to yield, but no entries were found in this run")
            elif before.get("content") and account.totals["new_links"] and account.failures and not items:
                self.warn(site, "used to yield, but none of its new entries gave an item")
            else:
                for name, share in shares.items():
                    if not share and before.get(name, 0) >= 0.8:
                        self.warn(site, f"{name} used to be filled, but is empty in every item of this run")
                    elif share and (items >= 3 or name not in before):
                        before[name] = share
            before |= {name: size for name, size in sizes.items() if size}
            store.put(f"health {site}", json.dumps(before))

    def to_dict(self) -> dict[str, Any]:
        return {"version": REPORT_VERSION, "sites": {site: got.to_dict() for site, got in self.sites.items()}}

    def table(self) -> str:
        width = max(map(len, ["site", *self.sites]))
        row = "{:<{width}}  {:>5}  {:>6}  {:>6}  {:>6}  {:>8}  {}"
        lines = [
            row.format("site", "lists", "links", "items", "failed", "rendered", "paging stopped", width=width)
        ]
        for site, account in self.sites.items():
            lists, links, items, rendered = (
                account.totals[name] for name in ("lists", "links", "items", "rendered")
            )
            failed, stops = account.failures.total(), _tally(account.paging_stopped)
            lines.append(row.format(site, lists, links, items, failed, rendered, stops, width=width).rstrip())
            for reason, count in account.failures.most_common():
                shown = account.failed_urls[reason][:_URLS_SHOWN] + ["..."] * (count > _URLS_SHOWN)
                lines.append(f"  {reason} ({count}): {' '.join(shown)}")
            if account.skipped:
                lines.append(f"  left out: {_tally(account.skipped)}")
            lines += (f"  warning: {warning}" for warning in account.warnings)
        return "\n".join(lines)


def _tally(counts: Counter[str]) -> str:
    return ", ".join(f"{name} ({count})" for name, count in counts.most_common())
