"""Trains the link model, and the models of the page's kind that build on it."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import chain
from random import Random
from statistics import mean
from typing import TYPE_CHECKING, Any

import numpy as np

from scrapy_autoextract.extraction.lists.kind.features import list_features, page_features
from scrapy_autoextract.extraction.lists.kind.page_kind import SURE
from scrapy_autoextract.extraction.lists.kind.presence import presence_features
from scrapy_autoextract.extraction.lists.links.choice import choose, stands_out
from scrapy_autoextract.extraction.lists.links.features import as_matrix, link_features
from scrapy_autoextract.extraction.lists.links.link_table import page_link_table
from scrapy_autoextract.extraction.lists.links.scoring import ScoredLinks
from scrapy_autoextract.extraction.models.forest import as_table

from . import boosting, rows, titles
from .corpus import FOLDS
from .examples import NO_FOLD, Example, canonical, list_pages, notice_pages, other_pages
from .generated import generated_empty_pages, generated_pages, generated_threads
from .link_labels import LinkLabels, label_links
from .site_examples import site_pages
from .variants import variants

if TYPE_CHECKING:
    from collections.abc import Iterator
    from pathlib import Path

    from numpy.typing import NDArray

    from scrapy_autoextract.extraction.lists.links.link_table import LinkTable
    from scrapy_autoextract.extraction.models.forest import Forest

    from .folds import Folds

_GENERATED_PAGES = 2200
_LIST_PAGE_WEIGHT = 2  # against all detail pages: a list that is missed loses everything behind it
# Random thresholds carry over to new sites better than the best ones do.
_SHARED: dict[str, Any] = {"extra_trees": True, "feature_fraction": 0.25, "lambda_l2": 20}
_LINKS = _SHARED | {"trees": 320, "learning_rate": 0.085, "max_bin": 31}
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
    feature_names: tuple[str, ...]
    page_features: dict[str, float]
    labels: LinkLabels | None
    part: int
    """Its fold, or a stand-in for one."""


def train(corpus: Path, folds: Folds) -> None:
    """Write the weights, and print figures for each fold from models that did not see it."""
    examples = list(all_examples(corpus))
    pages = prepare(examples)
    trainer = Trainer(pages)
    for fold, folder in folds.folders.items():
        models = trainer.fit(fold)
        for name, model in models.items():
            boosting.save(model, folder, name)
        if fold is not None:
            figures = evaluate(models, [page for page in pages if page.example.fold == fold])
            print(f"lists, fold {fold}:", *(f"{name}={value:.3f}" for name, value in figures.items()))
    rows.train(examples, folds)
    titles.train(examples, folds)


def all_examples(corpus: Path) -> Iterator[Example]:
    chance = Random(0)
    for example in chain(list_pages(corpus), notice_pages(corpus), generated_pages(_GENERATED_PAGES)):
        yield example
        yield from variants(example, chance)
    yield from generated_empty_pages(_GENERATED_PAGES // 8)
    yield from generated_threads(_GENERATED_PAGES // 8)
    yield from chain(site_pages(corpus), other_pages(corpus))


def prepare(examples: list[Example]) -> list[Prepared]:
    pages = []
    for number, example in enumerate(examples):
        if (table := example.tree.once(page_link_table)) and example.tree.measures.length[0]:
            features = link_features(example.tree, table)
            labels = None if example.entries is None else label_links(example, table)
            part = number % len(FOLDS) if example.fold == NO_FOLD else example.fold
            of_page = example.tree.once(page_features)
            pages.append(
                Prepared(example, table, as_matrix(features), tuple(features), of_page, labels, part)
            )
    return pages


class Trainer:
    """The later models learn from the scores of pages that the link model did not see, as in use."""

    def __init__(self, pages: list[Prepared]) -> None:
        self._pages = pages
        self._link_models: dict[frozenset[int | None], Forest] = {}

    def fit(self, held_out: int | None) -> Models:
        pages = [page for page in self._pages if page.example.fold != held_out]
        scores = [scored_by(self._link_model(held_out, page.part), page) for page in pages]
        # A list whose rows have no link must get past the first kind model, but is not for the second to judge.
        known = [page for page in pages if page.example.is_list is not None or page.example.rows]
        linked = [pair for pair in zip(pages, scores, strict=True) if pair[0].example.is_list is not None]
        return {
            "list_links": self._link_model(held_out),
            "list_present": _fit_presence(pages, scores),
            "kind_glance": _fit_kind(known, [page.page_features for page in known]),
            "kind_close": _fit_kind(
                [page for page, _ in linked], [_close_features(*pair) for pair in linked]
            ),
        }

    def _link_model(self, *parts: int | None) -> Forest:
        left_out = frozenset(parts) - {None}
        if left_out not in self._link_models:
            samples = [
                (page.link_features[:, labels.sample], labels.is_entry[labels.sample], labels.weight)
                for page in self._pages
                if (labels := page.labels) and page.part not in left_out
            ]
            self._link_models[left_out] = _fit_samples(
                samples, _LINKS | {"names": self._pages[0].feature_names}
            )
        return self._link_models[left_out]


def scored_by(model: Forest, page: Prepared) -> ScoredLinks:
    return ScoredLinks(
        page.table, [page.link_features], model.probability(page.link_features), page.feature_names
    )


def _fit_presence(pages: list[Prepared], scores: list[ScoredLinks]) -> Forest:
    samples = []
    for page, scored in zip(pages, scores, strict=True):
        if page.example.entries or page.example.is_list is None:
            features = presence_features(page.example.tree, scored)
            weight = page.example.weight * (_LIST_PAGE_WEIGHT if page.example.entries else 1)
            samples.append(
                (as_table(features)[:, None], np.array([bool(page.example.entries)]), np.array([weight]))
            )
    return _fit_samples(samples, _KIND | {"names": list(features)})


def _fit_samples(samples: list[Any], options: dict[str, Any]) -> Forest:
    features, targets, weights = (np.concatenate(part, axis=-1) for part in zip(*samples, strict=True))
    return boosting.fit(features, targets.astype(np.float32), weights, **options)


def _close_features(page: Prepared, scored: ScoredLinks) -> dict[str, float]:
    return page.page_features | list_features(page.example.tree, scored)


def _fit_kind(pages: list[Prepared], features: list[dict[str, float]]) -> Forest:
    is_list = np.array([page.example.is_list is not False for page in pages], np.bool_)
    weights = np.array([page.example.weight for page in pages])
    weights[is_list] *= _LIST_PAGE_WEIGHT * weights[~is_list].sum() / weights[is_list].sum()
    table = np.array([as_table(each) for each in features]).T
    return boosting.fit(table, is_list.astype(np.float32), weights, names=list(features[0]), **_KIND)


def evaluate(models: Models, pages: list[Prepared]) -> dict[str, float]:
    values: dict[str, list[float]] = {}
    for page in pages:
        example, scored = page.example, scored_by(models["list_links"], page)
        quick = models["kind_glance"].probability(as_table(page.page_features)[:, None])[0]
        close = models["kind_close"].probability(as_table(_close_features(page, scored))[:, None])[0]
        kind = f"{example.source}_{'list' if example.is_list else 'detail'}_kind"
        is_list = quick >= SURE and close > 0.5
        if example.is_list is not None:
            values.setdefault(kind, []).append(float(is_list == example.is_list))
        if example.entries:
            probability = scored.probability
            has_list = stands_out(probability) or is_list
            f1 = _f1(example, choose(example.tree, page.table, probability * has_list))
            values.setdefault(f"{example.source}_f1", []).append(f1)
            values.setdefault(f"{example.source}_clean", []).append(float(f1 >= 0.95))
    return {name: mean(values[name]) for name in sorted(values)}


def _f1(example: Example, chosen: dict[str, int]) -> float:
    wanted = example.entries or frozenset()
    found = set(map(canonical, chosen)) - (example.optional - wanted)
    right = {url if url in wanted else example.aliases.get(url) for url in found} & wanted
    return 2 * len(right) / (len(found) + len(wanted))
