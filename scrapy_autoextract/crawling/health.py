"""Keeps each start URL's recent runs, and warns on every run until a broken one has recovered."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any

from .report import CHANGES_KEPT, WATCHED_FIELDS, Tally
from .urls import url_key

if TYPE_CHECKING:
    from .context import Crawl
    from .ports import Store
    from .report import Report

RUNS_KEPT = 30
_URLS_KEPT = 10
_WARNINGS_KEPT = 20
# A field that fewer items had may be missing from one day's few items by chance.
_USUALLY_FILLED = 0.8
_FEWEST_FOR_A_SHARE = 3
# How many items in a row must lack a field before it counts as lost. Any site has some unsigned articles.
_FEWEST_MISSES = {"authors": 3}
_FEWEST_DEAD_LINKS = 3  # in a row, before the site counts as broken


@dataclass
class Health:
    """The recent history of one start URL. It is stored in crawl state, so a new field needs a default."""

    name: str = ""
    """The start URL, as the report names it."""
    usual: dict[str, float] = field(default_factory=dict)
    """The last healthy figures: links, pages, and the share of items that had each field."""
    misses: dict[str, int] = field(default_factory=dict)
    """The number of items in a row that lacked each field; under ``items``, of new entries that gave none."""
    problems: dict[str, str] = field(default_factory=dict)
    """The warnings that still apply, by their subject."""
    runs: list[dict[str, int]] = field(default_factory=list)
    """The time, items and failures of each recent run, and whether the start URL was broken in it."""
    last_success: int | None = None
    coverage: dict[str, float] = field(default_factory=dict)
    """The share of items that had each field, in the last run that gave any."""
    changes: list[dict[str, Any]] = field(default_factory=list)
    # Of the last run:
    failures: dict[str, dict[str, Any]] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    explained: list[str] = field(default_factory=list)

    def add_run(self, tally: Tally, errors: list[str], now: int, *, finished: bool) -> None:
        problems = errors + problems_of(tally)
        run = {
            "time": now,
            "items": tally.totals["items"],
            "failures": tally.failures.total(),
            "broken": int(bool(problems)),
        }
        self.runs = [*self.runs, run][-RUNS_KEPT:]
        self.last_success = now if finished and not problems else self.last_success
        if records := tally.filled["records"]:
            self.coverage = {name: tally.filled[name] / records for name in WATCHED_FIELDS}
        changes = [*self.changes, *(change | {"time": now} for change in tally.changes)]
        while len(changes) > CHANGES_KEPT:  # keep edits and removals in preference to new entries
            changes.remove(next((one for one in changes if one["change"] == "new"), changes[0]))
        self.changes, self.explained = changes, tally.explained
        self.failures = {
            why: {"count": n, "urls": tally.failed_urls[why][:_URLS_KEPT]}
            for why, n in tally.failures.items()
        }
        self.warnings = (problems + ["the crawl did not finish"] * (not finished))[:_WARNINGS_KEPT]


def problems_of(tally: Tally) -> list[str]:
    """Return why a start URL counts as broken. A few dead links do not make it so."""
    has_read = (
        any(tally.totals[name] for name in ("links", "rechecked", "empty_feeds")) or tally.filled["records"]
    )
    if tally.failures and not (has_read or tally.skipped["duplicate"]):
        return [f"could not be read ({', '.join(tally.failures)})", *tally.warnings]
    return list(tally.warnings)


def share_figures(store: Store, report: Report) -> None:
    """Store this worker's figures, for the worker that ends last to add up."""
    report.whole_run = defaultdict(Tally)
    store.share_tallies({start: tally.stored(_URLS_KEPT) for start, tally in report.starts.items()})


def end_run(crawl: Crawl, *, is_whole_run: bool) -> None:
    """Compare this run with the usual figures. An interrupted run only repeats the earlier warnings."""
    store, report = crawl.store, crawl.report
    ids = {source.name: source.id for source in reversed(list(crawl.sources))}
    for tallies in store.tallies():
        for start, stored in tallies.items():
            report.whole_run[start].add(Tally(**stored))
    for start, tally in report.whole_run.items():
        source_id = ids.get(start) or url_key(start)
        health = Health(**store.health(source_id) or {})
        health.name = start
        if is_whole_run:
            _update(health, tally)
        # While there are no entries or no items, warnings about their fields would only add noise.
        gravest = health.problems.get("list") or health.problems.get("items")
        for problem in [gravest] if gravest else health.problems.values():
            report.warn(start, problem)
            tally.warnings.append(problem)
        health.add_run(tally, report.errors, int(crawl.clock()), finished=report.finished)
        store.put_health(source_id, asdict(health))


def _update(health: Health, tally: Tally) -> None:
    usual, problems, run = health.usual, health.problems, Counter(tally.totals + tally.filled)
    # An error message in place of a list may give an item but no links. A crawl of sitemaps alone has no
    # links either.
    sizes = {
        "links": run["links"],
        "pages": run["links"] + run["items"] + tally.skipped["duplicate"] + run["rechecked"],
    }
    if not run["empty_feeds"] and any(usual.get(name) and not size for name, size in sizes.items()):
        problems["list"] = "used to yield, but no entries were found in this run"
        return
    problems.pop("list", None)
    usual |= {name: size for name, size in sizes.items() if size}
    if run["records"]:
        problems.pop("items", None)
        health.misses["items"] = 0
    elif usual.get("content") and run["new_links"] and tally.failures:
        health.misses["items"] = health.misses.get("items", 0) + run["new_links"]
        if health.misses["items"] >= _FEWEST_DEAD_LINKS or set(tally.failures) - {"http_404", "http_410"}:
            problems["items"] = "used to yield, but none of its new entries gave an item"
    for name in WATCHED_FIELDS if run["records"] else ():
        health.misses[name] = 0 if run[name] else health.misses.get(name, 0) + run["records"]
        if share := run[name] / run["records"]:
            problems.pop(name, None)
            if run["records"] >= _FEWEST_FOR_A_SHARE or name not in usual:
                usual[name] = share
        elif usual.get(name, 0) >= _USUALLY_FILLED and health.misses[name] >= _FEWEST_MISSES.get(name, 1):
            problems[name] = f"{name} used to be filled, but is empty in every item of this run"
