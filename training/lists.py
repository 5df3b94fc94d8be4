"""Trains the two list models and the two page-kind models, which build on each other."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import chain
from statistics import mean
from typing import TYPE_CHECKING, Any

import numpy as np

from scrapy_autoextract.extraction.listing.choice import choose, stands_out
from scrapy_autoextract.extraction.listing.features import as_matrix, link_features
from scrapy_autoextract.extraction.listing.kind_features import list_features, page_features
from scrapy_autoextract.extraction.listing.link_table import page_link_table
from scrapy_autoextract.extraction.listing.page_kind import SURE
from scrapy_autoextract.extraction.listing.scoring import (
    FirstPass,
    second_features,
    second_pass,
    second_pass_links,
)

from . import boosting
from .corpus import FOLDS
from .examples import NO_FOLD, Example, canonical, list_pages, other_pages
from .generated import generated_pages
from .link_labels import LinkLabels, label_links
from .site_examples import site_pages

if TYPE_CHECKING:
    from pathlib import Path

    from numpy.typing import NDArray

    from scrapy_autoextract.extraction.forest import Forest
    from scrapy_autoextract.extraction.listing.link_table import LinkTable

    from .folds import Folds

_GENERATED_PAGES = 1800
_LIST_PAGE_WEIGHT = 2  # against all detail pages: a list that is missed loses everything behind it
# Random thresholds carry over to new sites better than the best ones do.
_SHARED: dict[str, Any] = {"extra_trees": True, "feature_fraction": 0.25, "lambda_l2": 20}
_FIRST = _SHARED | {"trees": 160, "learning_rate": 0.14, "max_bin": 31}
_SECOND = _FIRST | {"trees": 280, "learning_rate": 0.06, "feature_fraction": 0.2, "min_data_in_leaf": 40}
_KIND: dict[str, Any] = _SHARED | {
    "trees": 300,
    "learning_rate": 0.06,
    "lambda_l2": 3,
    "min_data_in_leaf": 12,
}

Models = dict[str, "Forest"]


@dataclass(frozen=True, eq=False)
class Prepared:
    example: Example
    table: LinkTable
    link_features: NDArray[np.float32]
    page_features: list[float]
    labels: LinkLabels | None
    part: int
    """Its fold, or a stand-in for one."""


def train(corpus: Path, folds: Folds) -> None:
    """Write the weights, and print figures for each fold from models that did not see it."""
    pages = prepare(corpus)
    trainer = Trainer(pages)
    for fold, folder in folds.folders.items():
        models = trainer.fit(fold)
        for name, model in models.items():
            boosting.save(model, folder, name)
        if fold is not None:
            figures = evaluate(models, [page for page in pages if page.example.fold == fold])
            print(f"lists, fold {fold}:", *(f"{name}={value:.3f}" for name, value in figures.items()))


def prepare(corpus: Path) -> list[Prepared]:
    examples = chain(
        list_pages(corpus), site_pages(corpus), other_pages(corpus), generated_pages(_GENERATED_PAGES)
    )
    pages = []
    for number, example in enumerate(examples):
        if (table := example.tree.once(page_link_table)) and example.tree.measures.length[0]:
            features = as_matrix(link_features(example.tree, table))
            labels = None if example.entries is None else label_links(example, table)
            part = number % len(FOLDS) if example.fold == NO_FOLD else example.fold
            pages.append(Prepared(example, table, features, page_features(example.tree), labels, part))
    return pages


class Trainer:
    """The later models learn from first scores of pages that the first model did not see, as in use."""

    def __init__(self, pages: list[Prepared]) -> None:
        self._pages = pages
        self._firsts: dict[frozenset[int | None], Forest] = {}

    def fit(self, held_out: int | None) -> Models:
        pages = [page for page in self._pages if page.example.fold != held_out]
        passes = [first_pass_of(self._first(held_out, page.part), page) for page in pages]
        return {
            "list_first": self._first(held_out),
            "list_second": _fit_second(pages, passes),
            "kind_glance": _fit_kind(pages, [page.page_features for page in pages]),
            "kind_close": _fit_kind(pages, list(map(_close_features, pages, passes))),
        }

    def _first(self, *parts: int | None) -> Forest:
        left_out = frozenset(parts) - {None}
        if left_out not in self._firsts:
            rows = [
                (page.link_features[:, labels.sample], labels.is_entry[labels.sample], labels.weight)
                for page in self._pages
                if (labels := page.labels) and page.part not in left_out
            ]
            self._firsts[left_out] = _fit_rows(rows, _FIRST)
        return self._firsts[left_out]


def first_pass_of(first: Forest, page: Prepared) -> FirstPass:
    return FirstPass(page.table, page.link_features, first.probability(page.link_features))


def _fit_second(pages: list[Prepared], passes: list[FirstPass]) -> Forest:
    rows = []
    for page, scored in zip(pages, passes, strict=True):
        if labels := page.labels:
            kept = second_pass_links(scored)[labels.sample]
            sample = labels.sample[kept]
            rows.append(
                (
                    second_features(page.example.tree, scored)[:, sample],
                    labels.is_entry[sample],
                    labels.weight[kept],
                )
            )
    return _fit_rows(rows, _SECOND)


def _fit_rows(rows: list[Any], options: dict[str, Any]) -> Forest:
    features, targets, weights = (np.concatenate(part, axis=-1) for part in zip(*rows, strict=True))
    return boosting.fit(features, targets.astype(np.float32), weights, **options)


def _close_features(page: Prepared, scored: FirstPass) -> list[float]:
    return page.page_features + list_features(page.example.tree, scored)


def _fit_kind(pages: list[Prepared], features: list[list[float]]) -> Forest:
    is_list = np.array([page.example.is_list for page in pages], np.bool_)
    weights = np.array([page.example.weight for page in pages])
    weights[is_list] *= _LIST_PAGE_WEIGHT * weights[~is_list].sum() / weights[is_list].sum()
    return boosting.fit(np.array(features).T, is_list.astype(np.float32), weights, **_KIND)


def evaluate(models: Models, pages: list[Prepared]) -> dict[str, float]:
    values: dict[str, list[float]] = {}
    for page in pages:
        example, scored = page.example, first_pass_of(models["list_first"], page)
        quick = models["kind_glance"].probability(np.array(page.page_features)[:, None])[0]
        close = models["kind_close"].probability(np.array(_close_features(page, scored))[:, None])[0]
        kind = f"{example.source}_{'list' if example.is_list else 'detail'}_kind"
        is_list = quick >= SURE and close > 0.5
        values.setdefault(kind, []).append(float(is_list == example.is_list))
        if example.entries:
            probability = second_pass(example.tree, scored, models["list_second"])
            has_list = stands_out(probability) or is_list
            f1 = _f1(example, choose(example.tree, page.table, probability * has_list))
            values.setdefault(f"{example.source}_f1", []).append(f1)
            values.setdefault(f"{example.source}_clean", []).append(float(f1 >= 0.95))
    return {name: mean(values[name]) for name in sorted(values)}


def _f1(example: Example, chosen: dict[str, int]) -> float:
    wanted = example.entries or frozenset()
    found = set(map(canonical, chosen)) - (example.optional - wanted)
    return 2 * len(found & wanted) / (len(found) + len(wanted))
