"""Judges whether each start URL delivers, and warns on every run until a broken one has recovered."""

from __future__ import annotations

from collections import Counter
from dataclasses import asdict, dataclass, field
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Literal

from .report import WATCHED_FIELDS, Tally, latest_changes
from .urls import url_key

if TYPE_CHECKING:
    from .context import Crawl
    from .report import Report

Condition = Literal["broken", "failures", "unknown", "ok"]

RUNS_KEPT = 30
URLS_KEPT = 10
UNREADABLE = "could not be read"

_WARNINGS_KEPT = 20
# A field that fewer items had may be missing from one day's few items by chance.
_USUALLY_FILLED = 0.8
_FEWEST_FOR_A_SHARE = 3
# How many items in a row must lack a field before it counts as lost. Any site has some unsigned articles.
_FEWEST_MISSES = {"authors": 3}
_FEWEST_DEAD_LINKS = 3  # in a row, before the site counts as broken
_DEAD_LINKS = {"http_404", "http_410", "not_found"}
# These fail a page without counting as one of its tries.
_OF_THE_RUN = {"error", "dropped", "retry_after", "robots_unreachable"}


@dataclass
class Health:
    """The recent history of one start URL. It is stored in crawl state, so a new field needs a default."""

    name: str = ""
    """The start URL, as the report names it."""
    labels: dict[str, str] = field(default_factory=dict)
    usual: dict[str, float] = field(default_factory=dict)
    """The last healthy figures: links, pages, and the share of items that had each field."""
    misses: dict[str, int] = field(default_factory=dict)
    """The number of items in a row that lacked each field; under ``items``, of new entries that gave none."""
    problems: dict[str, str] = field(default_factory=dict)
    """The warnings that still apply, by their subject, such as ``list``, ``items`` or a field's name."""
    examples: dict[str, str] = field(default_factory=dict)
    """For a subject, a page that shows its problem."""
    runs: list[dict[str, int]] = field(default_factory=list)
    """The number, time, items, failures and changes of each recent run, and whether the start URL was broken in it."""
    is_judged: bool = True
    """False while every run has been stopped before it learned anything of this start URL."""
    last_success: int | None = None
    coverage: dict[str, float] = field(default_factory=dict)
    """The share of items that had each field, in the last run that gave any."""
    changes: list[dict[str, Any]] = field(default_factory=list)
    # Of the last run:
    failures: dict[str, dict[str, Any]] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    explained: list[str] = field(default_factory=list)

    @property
    def condition(self) -> Condition:
        if not (self.runs and self.is_judged):
            return "unknown"
        return "broken" if self.runs[-1]["broken"] else "failures" if self.failures else "ok"

    def is_retired(self, last_finished_run: int) -> bool:
        """Return whether more runs have gone without it than ever before. Jobs that share a state take turns."""
        numbers = [run["number"] for run in self.runs if "number" in run] or [0]
        longest_gap = max((later - earlier for earlier, later in pairwise(numbers)), default=1)
        return last_finished_run - numbers[-1] >= max(1, longest_gap)

    def add_run(self, tally: Tally, number: int, now: int, *, is_whole: bool) -> list[str]:
        """Judge a run, and return the lasting problems. One that was stopped may show only part of the truth."""
        run, failures = Counter(tally.totals + tally.filled), failures_of(tally)
        run["good_pages"] = tally.good_pages + run["not_modified"]
        has_read = any(run[name] for name in ("links", "rechecked", "empty_feeds", "records"))
        if is_whole:
            self._judge_list(tally, run)
        if has_read:
            self._judge_entries(tally, run, is_whole=is_whole)
            self._judge_known(run)
        if run["records"]:
            self._judge_paywall(tally, run)
        if is_whole and run["records"]:
            self._judge_fields(tally, run)
        # While there are no entries or no items, warnings about their fields would only add noise.
        gravest = [self.problems[name] for name in ("list", "offsite", "items") if name in self.problems]
        lasting = gravest[:1] or list(self.problems.values())
        is_unreadable = bool(failures) and not (has_read or tally.skipped["duplicate"])
        warnings = [UNREADABLE] * is_unreadable + lasting + tally.warnings
        has_news = is_whole or bool(warnings or failures or run["records"] or run["good_pages"])
        if has_news:
            self.warnings, self.failures, self.explained = (
                warnings[:_WARNINGS_KEPT],
                failures,
                tally.explained,
            )
        is_broken = bool(warnings) if has_news else self.condition == "broken"
        self.is_judged = has_news or self.condition != "unknown"
        figures = {"items": run["items"], "failures": tally.failures.total(), "broken": int(is_broken)}
        figures["changes"] = sum(tally.change_counts.values())
        self.runs = [*self.runs, {"number": number, "time": now, **figures}][-RUNS_KEPT:]
        if not is_broken and (is_whole or run["items"]):
            self.last_success = now
        if run["records"]:
            self.coverage = {name: run[name] / run["records"] for name in WATCHED_FIELDS}
        if tally.changes:
            timed = (change | {"time": now} for change in tally.changes)
            self.changes = latest_changes([*self.changes, *timed])
        self.examples = {name: url for name, url in self.examples.items() if name in self.problems}
        return lasting

    def _set(self, subject: str, problem: str, example: str | None = None) -> None:
        self.problems[subject] = problem
        if example:
            self.examples[subject] = example

    def _judge_list(self, tally: Tally, run: Counter[str]) -> None:
        # An error message in place of a list may give an item but no links. A crawl of sitemaps alone has no
        # links either.
        sizes = {
            "links": run["links"],
            "pages": run["links"] + run["items"] + tally.skipped["duplicate"] + run["rechecked"],
        }
        if not run["empty_feeds"] and any(self.usual.get(name) and not size for name, size in sizes.items()):
            self._set("list", "used to yield, but no entries were found in this run")
            return
        self.problems.pop("list", None)
        self.usual |= {name: size for name, size in sizes.items() if size}
        self.problems.pop("offsite", None)
        if tally.skipped["offsite"] >= run["links"] > 0 and not (run["records"] or run["good_pages"]):
            self._set("offsite", "all of its entries lead to other sites", tally.examples.get("offsite"))

    def _judge_entries(self, tally: Tally, run: Counter[str], *, is_whole: bool) -> None:
        """Only an entry's first failure counts, because a few dead links are tried again on every quiet day."""
        reasons = set(tally.failures) - {"output", "interrupted"}
        if reasons & _OF_THE_RUN and not run["items"] and ("error" in reasons or not run["good_pages"]):
            is_broken = True
        elif run["records"]:
            self.problems.pop("items", None)
            self.misses["items"] = 0
            return
        elif run["failed_tries"]:
            self.misses["items"] = self.misses.get("items", 0) + run["first_failures"]
            has_nothing = is_whole and bool(reasons) and not run["good_pages"]
            is_broken = bool(run["first_failures"]) and self.misses["items"] >= _FEWEST_DEAD_LINKS
            is_broken |= has_nothing and run["new_links"] >= run["links"] > 0
            is_broken |= has_nothing and bool(run["first_failures"] and reasons - _DEAD_LINKS)
        else:
            if is_whole and self.coverage and not tally.skipped["retry_later"]:
                self.problems.pop("items", None)
            return
        if is_broken and self.coverage:
            self._set("items", "used to yield, but none of its new entries gave an item")
        elif is_broken:
            self._set("items", "none of its entries gave an item")

    def _judge_known(self, run: Counter[str]) -> None:
        failed, good = run["failed_rechecks"], max(0, run["good_pages"] - run["records"])
        # A thread or an article that is itself the start URL has no other page.
        if failed > good and failed >= (_FEWEST_DEAD_LINKS if good else 2 if run["links"] else 1):
            self._set("known", f"{failed} of {failed + good} known entries could not be read again")
        elif good or (run["records"] and not failed):
            self.problems.pop("known", None)

    def _judge_paywall(self, tally: Tally, run: Counter[str]) -> None:
        """A site that has had its paywall from the start gives all that it ever gave."""
        if tally.failures["paywalled"] < run["records"]:
            self.misses["paywall"] = 0
            self.problems.pop("paywall", None)
        elif "paywall" in self.misses:
            self.misses["paywall"] += run["records"]
            if self.misses["paywall"] >= _FEWEST_DEAD_LINKS:
                problem = "used to give whole texts, but its new entries are behind a paywall"
                self._set("paywall", problem, next(iter(tally.failed_urls["paywalled"]), None))

    def _judge_fields(self, tally: Tally, run: Counter[str]) -> None:
        usual = self.usual
        for name in WATCHED_FIELDS if "list" not in self.problems else ():
            self.misses[name] = 0 if run[name] else self.misses.get(name, 0) + run["records"]
            if share := run[name] / run["records"]:
                self.problems.pop(name, None)
                if run["records"] >= _FEWEST_FOR_A_SHARE or name not in usual:
                    usual[name] = share
            elif usual.get(name, 0) >= _USUALLY_FILLED and self.misses[name] >= _FEWEST_MISSES.get(name, 1):
                problem = f"{name} used to be filled, but is empty in every item of this run"
                self._set(name, problem, tally.examples.get(name))


def failures_of(tally: Tally) -> dict[str, dict[str, Any]]:
    return {
        why: {"count": count, "urls": tally.failed_urls[why][:URLS_KEPT], "message": tally.messages.get(why)}
        for why, count in tally.failures.most_common()
        if why != "interrupted"
    }


def judge_run(crawl: Crawl, *, is_whole_run: bool) -> None:
    """Add the run to each start URL's stored health, and put the lasting problems in the report."""
    store, report = crawl.store, crawl.report
    sources = {source.name: source for source in reversed(list(crawl.sources))}
    report.healths = {}
    for start, tally in report.whole_run.items():
        source = sources.get(start)  # another worker may have other start URLs
        source_id = source.id if source else url_key(start)
        health = report.healths[start] = Health(**store.health(source_id) or {})
        health.name, health.labels = start, dict(source.labels) if source else health.labels
        for problem in health.add_run(tally, store.run, int(crawl.clock()), is_whole=is_whole_run):
            report.warn(start, problem)
        store.put_health(source_id, asdict(health))


def healths_of(report: Report, now: int) -> dict[str, Health]:
    """Return how the run has left its start URLs. With no state, the run is all their history."""
    if report.healths is not None:
        return report.healths
    healths = {start: Health(start) for start in report.starts}
    for start, health in healths.items():
        health.add_run(report.starts[start], 1, now, is_whole=report.finished)
    return healths
