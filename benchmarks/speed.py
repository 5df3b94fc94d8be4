"""CPU time for each page. The systems take turns on every page, so that the machine's moods cancel out."""

from __future__ import annotations

import time
from collections import Counter
from contextlib import suppress
from typing import TYPE_CHECKING

import lxml.html

from . import systems
from .pages import labelled_pages
from .tables import print_row, start_table

if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from pathlib import Path

_PARSE = "a bare lxml parse"
_WARM_UP_PAGES = 5


def report(folder: Path, names: list[str], most: int | None) -> None:
    loaded = {name: systems.load(name) for name in names}
    details = {name: system.detail for name, system in loaded.items()}
    lists = {name: system.entries for name, system in loaded.items() if system.entries}
    for source, calls in ("news", details), ("lists", lists):
        pages = [(html, label["url"]) for label, html in labelled_pages(folder, source, most)]
        _seconds(calls, pages[:_WARM_UP_PAGES])
        seconds = _seconds({_PARSE: _parse, **calls}, pages)
        start_table(f"Time on {len(pages)} `{source}` pages", "system", "ms a page", "times a parse")
        for name, spent in sorted(seconds.items(), key=lambda pair: pair[1]):
            print_row(name, f"{1000 * spent / len(pages):.1f}", f"{spent / seconds[_PARSE]:.1f}")


def _seconds(calls: Mapping[str, Callable[[str, str], object]], pages: list[tuple[str, str]]) -> Counter[str]:
    seconds: Counter[str] = Counter()
    for page in pages:
        for name, call in calls.items():
            began = time.process_time()
            with suppress(Exception):  # the accuracy table counts these
                call(*page)
            seconds[name] += time.process_time() - began
    return seconds


def _parse(html: str, _: str) -> object:
    return lxml.html.fromstring(html.encode(), parser=lxml.html.HTMLParser(encoding="utf-8"))
