"""Rebuilds the weights of the detail models, and prints their figures on sites that they have not seen."""

from __future__ import annotations

from collections import defaultdict
from statistics import mean
from typing import TYPE_CHECKING

from scrapy_autoextract.extraction.details.finder import Reader
from scrapy_autoextract.extraction.details.formats import as_text
from scrapy_autoextract.extraction.document.context import Context

from . import boosting
from .alignment import key, tokens
from .body import labelled_page, train_body
from .corpus import FOLDS
from .fields import NOW, labelled_days, overlap, train_fields
from .posts import post_pages, post_samples, train_posts
from .samples import byline_samples, pattern_samples, samples

if TYPE_CHECKING:
    from collections.abc import Iterator
    from pathlib import Path

    from scrapy_autoextract.extraction.document.tree import Tree

    from .corpus import Label
    from .folds import Folds
    from .samples import Sample


def train(corpus: Path, folds: Folds) -> None:
    parsed = [(sample, tree) for sample in samples(corpus) if (tree := sample.tree()).line_texts]
    patterns = [labelled_page(sample, sample.tree()) for sample in pattern_samples()]
    train_body([labelled_page(sample, tree) for sample, tree in parsed], patterns, folds)
    further = [(sample, tree) for sample in post_samples(corpus) if (tree := sample.tree()).line_texts]
    train_posts(post_pages(parsed + further, folds), folds)
    parsed += [(sample, tree) for sample in byline_samples(corpus) if (tree := sample.tree()).line_texts]
    train_fields(parsed, folds)
    for fold in FOLDS:
        with boosting.using(folds.folders[fold]):
            _report(fold, [(sample, tree) for sample, tree in parsed if sample.fold == fold])


def _report(fold: int, parsed: list[tuple[Sample, Tree]]) -> None:
    figures: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for sample, tree in parsed:
        for name, value in _figures(sample.label, Reader(tree, Context(now=NOW))):
            figures[sample.source][name].append(value)
    for source, values in figures.items():
        print(
            f"fold {fold} {source}:", *(f"{name}={mean(found):.3f}" for name, found in sorted(values.items()))
        )


def _figures(label: Label, page: Reader) -> Iterator[tuple[str, float]]:
    if "content" in label:
        yield "body", overlap(tokens(as_text(page.body)), tokens(label["content"]))
    if label.get("title"):
        yield "title", key(page.title) == key(label["title"])
    if days := labelled_days(label):
        yield "date", (page.times[1] or "")[:10] in days
    if label.get("author"):
        yield "authors", overlap(tokens(" ".join(page.authors[1])), tokens(label["author"]))
