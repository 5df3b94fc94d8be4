"""Each extractor's results against the corpus's labels."""

from __future__ import annotations

import re
from collections import defaultdict
from statistics import mean
from typing import TYPE_CHECKING, Any

from w3lib.url import canonicalize_url

from training.alignment import key, tokens
from training.fields import labelled_days, overlap
from training.figures import measure
from training.held_out import unseen_pages

from . import systems
from .tables import print_row, start_table

if TYPE_CHECKING:
    from collections.abc import Iterator
    from pathlib import Path

    from training.corpus import Label

_COLUMNS = {
    "news": ("body", "title", "date", "authors"),
    "chinese": ("body", "title", "date"),
    "mixed": ("body",),
    "lists": ("entries",),
}
_DAY = re.compile(r"(\d{4})\D(\d\d?)\D(\d\d?)")


def report(folder: Path, names: list[str], most: int | None, folds: Path | None) -> None:
    columns = [f"{source} {figure}" for source, figures in _COLUMNS.items() for figure in figures]
    start_table("Accuracy", "system", *columns, "raised")
    for name in names:
        if name == systems.OUR_BODY:
            continue
        figures = _figures(systems.load(name), folder, most, folds if name == systems.OURS else None)
        shown = f"{name}, trained on these pages" if name == systems.OURS and not folds else name
        cells = (f"{mean(figures[column]):.3f}" if any(figures[column]) else None for column in columns)
        print_row(shown, *cells, len(figures["raised"]))


def report_ours(folder: Path, most: int | None, folds: Path | None) -> None:
    """Print all our figures, most of which no peer has."""
    start_table("All figures" if folds else "All figures, trained on these pages", "figure", "ours")
    for name, value in measure(folder, folds, most).items():
        print_row(name, f"{value:.3f}")


def _figures(
    system: systems.System, folder: Path, most: int | None, folds: Path | None
) -> defaultdict[str, list[float]]:
    figures: defaultdict[str, list[float]] = defaultdict(list)
    for source in _COLUMNS:
        call = system.entries if source == "lists" else system.detail
        if call is None:
            continue
        for label, html in unseen_pages(folder, source, most, folds):
            try:
                found: Any = call(html, label["url"])
            except Exception:
                found = None
                figures["raised"].append(1)
            scores = _of_list(label, found or []) if source == "lists" else _of_page(label, found or {})
            for figure, score in scores:
                figures[f"{source} {figure}"].append(float(score))
    return figures


def _of_page(label: Label, found: systems.Fields) -> Iterator[tuple[str, float]]:
    yield "body", overlap(tokens(found.get("content") or ""), tokens(label["content"]))
    if label.get("title"):
        yield "title", key(found.get("title") or "") == key(label["title"])
    if days := labelled_days(label):
        day = _DAY.search(str(found.get("datetime")))
        yield "date", day is not None and "{}-{:0>2}-{:0>2}".format(*day.groups()) in days
    if label.get("author"):
        yield "authors", overlap(tokens(" ".join(found.get("authors", ()))), tokens(label["author"]))


def _of_list(label: Label, entries: list[systems.Fields]) -> Iterator[tuple[str, float]]:
    if wanted := _addresses([link["url"] for link in label["links"]]):
        optional = _addresses(label["optional"]) - wanted
        yield "entries", overlap(list(_addresses([e["url"] for e in entries]) - optional), list(wanted))


def _addresses(urls: list[str]) -> set[str]:
    return {canonicalize_url(url, keep_fragments=bool(re.search("#[/!]", url))) for url in urls}
