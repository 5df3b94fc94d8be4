"""Time and peak memory of a new process that imports an extractor and reads one page."""

from __future__ import annotations

import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

from scrapy_autoextract.extraction.document.limits import MAX_LINES, MAX_LINKS
from training.held_out import labelled_pages

from . import systems
from .tables import print_row, start_table

if TYPE_CHECKING:
    from collections.abc import Iterator

_PATIENCE = 120
# The peak is the process's own: getrusage would report the parent's, which a child inherits.
# The time is the clock's: processor time would add the idle spin of the threads that numpy starts.
_PROBE = """
import json, re, sys, time
from benchmarks import systems
html = open(sys.argv[2], encoding="utf-8").read()
began = time.perf_counter()
system = systems.load(sys.argv[1])
if warm_up := sys.argv[3]:
    system.detail(html[:int(warm_up)], "https://news.example/story/1")
    began = time.perf_counter()
system.detail(html, "https://news.example/story/1")
peak = int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) / 1024
print(json.dumps([time.perf_counter() - began, peak]))
"""
_LARGEST = {
    "{:,} paragraphs": (
        "<h1>Report</h1>",
        "<p>Paragraph {0} of the report says, in plain words, that the pier is shut until Monday morning.</p>",
        100_000,
    ),
    "{:,} rows of ten cells": ("<h1>Tides</h1><table>", "<tr>" + "<td>{0}</td>" * 10 + "</tr>", 28_000),
    "{:,} lines, each with two attributes": (
        "<h1>Log</h1>",
        '<p class="row" id=i{0}>Line {0} of the log.</p>',
        MAX_LINES - 1,
    ),
    "{:,} entries, near every limit at once": (
        "<h1>News</h1><ul>",
        '<li class=row id=i{0} title=t><a class=s href="/story/{0}">Story {0}</a>'
        "<p>2020-07-05 by the pier</p><i></i></li>",
        MAX_LINKS,
    ),
}


def report(folder: Path, names: list[str]) -> None:
    news = sorted((html for _, html in labelled_pages(folder, "news", None)), key=len)
    start_table(
        "A new process: import and a first page of median size; then large pages, after a warm-up",
        *("system", "first s", "first MiB", "1 MB s", "10 MB s", "10 MB / 1 MB", "10 MB MiB"),
    )
    with tempfile.TemporaryDirectory() as scratch:
        first, small, large = (Path(scratch, name) for name in ("first", "small", "large"))
        first.write_text(news[len(news) // 2], encoding="utf-8")
        small.write_text("".join(_long_article(10**6)), encoding="utf-8")
        large.write_text("".join(_long_article(10**7)), encoding="utf-8")
        for name in names:
            cells: list[str] = []
            try:
                seconds, peak = min(_probe(name, first) for _ in range(3))
                cells += f"{seconds:.2f}", f"{peak:.0f}"
                small_seconds, _ = _probe(name, small, warm_up=5000)
                cells.append(f"{small_seconds:.2f}")
                seconds, peak = _probe(name, large, warm_up=5000)
                cells += f"{seconds:.2f}", f"{seconds / small_seconds:.1f}", f"{peak:.0f}"
            except subprocess.TimeoutExpired:
                cells.append(f"over {_PATIENCE} s")
            except subprocess.CalledProcessError:
                cells.append("raised")
            print_row(name, *cells, *[None] * (6 - len(cells)))
    if systems.OURS in names:
        _report_largest()


def _report_largest() -> None:
    start_table("Our peak on the largest pages that are read", "the page has", "MB", "seconds", "MiB")
    with tempfile.TemporaryDirectory() as scratch:
        page = Path(scratch, "page")
        for name, (opening, piece, count) in _LARGEST.items():
            page.write_text(opening + "".join(piece.format(k) for k in range(count)), encoding="utf-8")
            seconds, peak = _probe(systems.OURS, page, warm_up=5000)
            print_row(name.format(count), f"{page.stat().st_size / 1e6:.0f}", f"{seconds:.1f}", f"{peak:.0f}")


def _probe(name: str, page: Path, warm_up: int | str = "") -> tuple[float, float]:
    command = [sys.executable, "-c", _PROBE, name, str(page), str(warm_up)]
    output = subprocess.check_output(command, stderr=subprocess.DEVNULL, timeout=_PATIENCE)
    seconds, peak = json.loads(output.splitlines()[-1])
    return seconds, peak


def _long_article(size: int) -> Iterator[str]:
    chance = random.Random(0)
    words = ["the", "council", "said", "that", "harbour", "plans", "would", "open", "in", "spring,", "and"]
    yield '<html lang="en"><title>Minutes</title><nav><a href="/">Home</a></nav><article><h1>Minutes</h1>'
    while size > 0:
        start, end = (" ".join(chance.choices(words, k=20)) for _ in range(2))
        block = f'<div class="part"><p>{start} <a href="/note/{size}">a note</a> {end}.</p></div>\n'
        size -= len(block)
        yield block
