"""CPU time for each page. The systems take turns on every page, so that the machine's moods cancel out."""

from __future__ import annotations

import time
from contextlib import suppress
from statistics import mean, median
from typing import TYPE_CHECKING

import lxml.html

from training.held_out import labelled_pages

from . import systems
from .tables import print_row, start_table

if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from pathlib import Path

_PARSE = "a bare lxml parse"
_WARM_UP_PAGES = 5


def report(folder: Path, names: list[str], most: int | None) -> None:
    loaded = {name: systems.load(name) for name in dict.fromkeys([systems.OURS, *names])}
    details = {name: system.detail for name, system in loaded.items()}
    lists = {name: system.entries for name, system in loaded.items() if system.entries}
    for source, calls in ("news", details), ("lists", lists):
        pages = [(html, label["url"]) for label, html in labelled_pages(folder, source, most)]
        _seconds(calls, pages[:_WARM_UP_PAGES])
        seconds = _seconds({_PARSE: _parse, **calls}, pages)
        title = f"Time on {len(pages)} `{source}` pages"
        start_table(title, "system", "mean ms", "times ours, in all", "times ours, on the median page")
        ours = seconds[systems.OURS]
        for name, spent in sorted(seconds.items(), key=lambda pair: sum(pair[1])):
            typical = median(theirs / mine for theirs, mine in zip(spent, ours, strict=True))
            print_row(name, f"{1000 * mean(spent):.1f}", f"{sum(spent) / sum(ours):.2f}", f"{typical:.2f}")


def _seconds(
    calls: Mapping[str, Callable[[str, str], object]], pages: list[tuple[str, str]]
) -> dict[str, list[float]]:
    seconds: dict[str, list[float]] = {name: [] for name in calls}
    for page in pages:
        for name, call in calls.items():
            began = time.process_time()
            with suppress(Exception):  # the accuracy table counts these
                call(*page)
            seconds[name].append(time.process_time() - began)
    return seconds


def _parse(html: str, _: str) -> object:
    return lxml.html.fromstring(html.encode(), parser=lxml.html.HTMLParser(encoding="utf-8"))
