"""Compares each start URL's run with its earlier ones, and warns on every run until it has recovered."""

from __future__ import annotations

import json
from collections import Counter
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING

from ..state.store import get_json
from ..url_keys import site_of
from .report import WATCHED_FIELDS

if TYPE_CHECKING:
    from ..state.store import Store
    from .report import Report, Tally

_FIGURES = ("links", "new_links", "items", "duplicates", "failures", "records", *WATCHED_FIELDS)
# A field that fewer items had may well be empty in a day's few.
_USUALLY_FILLED = 0.8
_FEWEST_FOR_A_SHARE = 3


@dataclass
class Health:
    """Stored in crawl state, so a new field needs a default."""

    usual: dict[str, float] = field(default_factory=dict)
    """The last healthy figures: links, pages, and the share of items that had each field."""
    problems: dict[str, str] = field(default_factory=dict)
    """The warnings that stand, by what they are about."""


class HealthCheck:
    def __init__(self, store: Store, report: Report) -> None:
        self._store, self._report = store, report

    def was_list(self, start: str) -> bool:
        return bool(self._load(start).usual.get("links"))

    def share_figures(self) -> None:
        """Add this worker's figures to those of the run."""
        for start, tally in self._report.starts.items():
            for name, figure in _figures(tally).items():
                self._store.count(f"{name} of {start}", figure)

    def compare(self, *, is_whole_run: bool) -> None:
        """A run that was cut short shows nothing, so it only repeats the warnings that stand."""
        for start in list(self._report.starts):
            health = self._load(start)
            if is_whole_run:
                _update(health, Counter({name: self._store.count(f"{name} of {start}") for name in _FIGURES}))
            for problem in health.problems.values():
                self._report.warn(start, problem)
            self._store.put(f"start {start}", json.dumps(asdict(health)))

    def _load(self, start: str) -> Health:
        health: Health = get_json(self._store, f"start {start}", lambda stored: Health(**stored))
        if not health.usual and (site := site_of(start)) and self._store.get(f"health {site}"):
            # Format 1 kept the figures by site. They are this start URL's only if the site has no other.
            alone = [site_of(other) for other in self._report.starts].count(site) == 1
            health.usual = get_json(self._store, f"health {site}", dict) if alone else {}
        return health


def _figures(tally: Tally) -> dict[str, int]:
    totals = {name: tally.totals[name] for name in ("links", "new_links", "items")}
    return {
        **totals,
        **tally.filled,
        "duplicates": tally.skipped["duplicate"],
        "failures": tally.failures.total(),
    }


def _update(health: Health, run: Counter[str]) -> None:
    usual, problems = health.usual, health.problems
    # A notice in place of a list may give an item but no links. Sitemaps alone give no links either.
    sizes = {"links": run["links"], "pages": run["links"] + run["items"] + run["duplicates"]}
    if any(usual.get(name) and not size for name, size in sizes.items()):
        health.problems = {"list": "used to yield, but no entries were found in this run"}
        return
    problems.pop("list", None)
    usual |= {name: size for name, size in sizes.items() if size}
    if run["records"]:
        problems.pop("items", None)
    elif usual.get("content") and run["new_links"] and run["failures"]:
        problems["items"] = "used to yield, but none of its new entries gave an item"
    for name in WATCHED_FIELDS if run["records"] else ():
        if share := run[name] / run["records"]:
            problems.pop(name, None)
            if run["records"] >= _FEWEST_FOR_A_SHARE or name not in usual:
                usual[name] = share
        elif usual.get(name, 0) >= _USUALLY_FILLED:
            problems[name] = f"{name} used to be filled, but is empty in every item of this run"
