"""The corpus's pages as text, which is what every extractor takes."""

from __future__ import annotations

from contextlib import nullcontext
from itertools import groupby
from typing import TYPE_CHECKING

from w3lib.encoding import html_to_unicode

from . import corpus

if TYPE_CHECKING:
    from collections.abc import Iterator
    from pathlib import Path


def labelled_pages(folder: Path, name: str, most: int | None) -> Iterator[tuple[corpus.Label, str]]:
    """Yield *most* pages of a set at even steps, or all of them, fold by fold."""
    labels = sorted(corpus.labels(folder, name), key=lambda label: label["fold"])
    count = min(most or len(labels), len(labels))
    for label in (labels[n * len(labels) // count] for n in range(count)):
        declared = f"text/html; charset={label['encoding']}" if label.get("encoding") else None
        yield label, html_to_unicode(declared, corpus.page_bytes(folder, name, label))[1]


def unseen_pages(
    folder: Path, name: str, most: int | None, folds: Path | None
) -> Iterator[tuple[corpus.Label, str]]:
    """Yield each page while extraction runs on the weights in *folds* that have not seen its site."""
    from .boosting import using  # loads LightGBM, which the other measures do without

    for fold, pages in groupby(labelled_pages(folder, name, most), lambda page: page[0]["fold"]):
        with using(folds / str(fold)) if folds else nullcontext():
            yield from pages
