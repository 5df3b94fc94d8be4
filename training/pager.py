"""Trains the model that rates each way to a next page."""

from __future__ import annotations

from contextlib import nullcontext
from dataclasses import replace
from statistics import mean
from typing import TYPE_CHECKING, Any

import numpy as np

from scrapy_autoextract.extraction.lists.pager.features import as_matrix, find_ways
from scrapy_autoextract.extraction.lists.pager.labels import LabelKind
from scrapy_autoextract.extraction.lists.pager.links import find_pager_links
from scrapy_autoextract.extraction.lists.pager.page_numbers import Address, step_between

from . import boosting
from . import corpus as sets
from .examples import LIST_SETS, PagerExample, canonical
from .folds import Rows
from .generated.pagers import generated_pagers
from .site_examples import site_pagers

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from pathlib import Path

    from scrapy_autoextract.extraction.lists.pager.features import Way
    from scrapy_autoextract.extraction.lists.pager.links import PagerLink
    from scrapy_autoextract.extraction.models.forest import Forest

    from .folds import Folds

_GENERATED_PAGES = 3500
_GENERATED_WEIGHT = 0.3
_VARIANT_WEIGHT = 0.3
_ARTICLES_ONE_IN = 3
# Evidence that can only count for a way, or only against it. This keeps rare pagers from being judged by chance.
_FOR = """query_counts_on next_page older next rel_next follows_current names_page
step_named named_by_one in_pager list_probability"""
_AGAINST = "entry_probability other_widget other_post other_host step_to_large"
_OPTIONS: dict[str, Any] = {
    "trees": 250,
    "learning_rate": 0.08,
    "extra_trees": True,
    "min_data_in_leaf": 10,
    "lambda_l2": 2,
}


def train(corpus: Path, folds: Folds) -> None:
    """A page is described by the list models that did not see it, or by the shipped ones if *folds* has none."""
    rows: list[Rows] = []
    tests: list[tuple[PagerExample, list[Way]]] = []
    names: list[str] = []
    examples = [*real_pagers(corpus)]
    for fold, folder in folds.folders.items():
        with boosting.using(folder) if (folder / "list_links.npz").exists() else nullcontext():
            own = (
                generated_pagers(_GENERATED_PAGES)
                if fold is None
                else (e for e in examples if e.fold == fold)
            )
            for example in own:
                ways = find_ways(example.tree, example.tree.once(find_pager_links))
                names = list(ways[0].features) if ways else names
                rows += rows_of(example, ways)
                if example.source in LIST_SETS:
                    tests.append((example, ways))
    models = fit(folds, rows, names)
    right = []
    for example, ways in tests:
        addressed = [way for way in ways if way.url]
        scores = models[example.fold].probability(as_matrix(addressed)) if addressed else np.zeros(1)
        right.append(
            (canonical(addressed[scores.argmax()].url) if scores.max() > 0.5 else None) == example.url
        )
    print(f"pager, out of fold: next={mean(right):.3f}")


def fit(folds: Folds, rows: list[Rows], names: list[str]) -> dict[int | None, Forest]:
    signs = [(name in _FOR.split()) - (name in _AGAINST.split()) for name in names]
    return folds.fit("pager", rows, names=names, monotone_constraints=signs, **_OPTIONS)


def real_pagers(corpus: Path) -> Iterator[PagerExample]:
    for name in LIST_SETS:
        for label, tree in sets.pages(corpus, name):
            if label["next"] not in ("script", "unsure"):
                yield PagerExample(name, label["fold"], tree, canonical(label["next"]) or None)
    yield from site_pagers(corpus)
    for name in "news", "snippets":
        for label in sets.labels(corpus, name)[::_ARTICLES_ONE_IN]:
            tree = sets.page(corpus, name, label)
            # An article in several parts is not labelled as such, so it is left out.
            steps = (
                step_between(Address.of(tree.url), Address.of(link.url))
                for link in tree.once(find_pager_links)
                if link.url
            )
            if tree.url and not any(step and (step.is_named or step.before is None) for step in steps):
                yield PagerExample(name, label["fold"], tree, None, weight=0.5)


def rows_of(example: PagerExample, ways: list[Way]) -> Iterator[Rows]:
    is_generated = example.source == "generated"
    yield from _rows(example, ways, example.weight * (_GENERATED_WEIGHT if is_generated else 1))
    if example.url and not is_generated:
        for variant, links in _variants(example):
            yield from _rows(variant, find_ways(example.tree, links), example.weight * _VARIANT_WEIGHT)


def _rows(example: PagerExample, ways: Iterable[Way], weight: float) -> Iterator[Rows]:
    # Beside a next page's address, a control may or may not lead there too.
    known = [way for way in ways if way.url or not example.url or example.source == "generated"]
    if known:
        targets = np.array([_is_right(example, way) for way in known], np.float32)
        weights = np.where(targets > 0, 1, min(1, 4 / len(known))) * weight
        yield Rows(example.fold, as_matrix(known), targets, weights)


def _is_right(example: PagerExample, way: Way) -> bool:
    if way.url:
        return canonical(way.url) == example.url
    node = way.links[0].node
    return not example.controls.isdisjoint(range(node, example.tree.ends[node]))


def _variants(example: PagerExample) -> Iterator[tuple[PagerExample, list[PagerLink]]]:
    """Yield a real pager as other software would write it: with scripts, with numbers alone, in other words."""
    tree = example.tree
    links = tree.once(find_pager_links)
    visible = [link for link in links if tree.tags[link.node] != "link"]
    right = {link.node for link in visible if canonical(link.url) == example.url}
    if not right:
        return
    is_near = [any(abs(link.node - node) < 60 for node in right) for link in visible]
    scripted = [
        replace(link, url=None, is_rel_next=False) if near else link
        for link, near in zip(visible, is_near, strict=True)
    ]
    yield replace(example, url=None, controls=frozenset(right)), scripted
    yield example, [replace(link, is_rel_next=False) for link in visible]
    yield example, [link for link in visible if link.numbers]
    yield (
        example,
        [
            replace(link, kind=None) if link.is_worded and link.kind is not LabelKind.OTHER_POST else link
            for link in visible
        ],
    )
