"""Trains the models that find rows with no link, and tell their page from an article with a table."""

from __future__ import annotations

from collections import defaultdict
from statistics import mean
from typing import TYPE_CHECKING, Any

import numpy as np

from scrapy_autoextract.extraction.lists.kind.features import page_features
from scrapy_autoextract.extraction.lists.kind.page_kind import with_rows
from scrapy_autoextract.extraction.lists.rows.row_groups import LIKELY_ROWS, as_matrix, propose_row_groups
from scrapy_autoextract.extraction.models.forest import as_table

from .examples import NO_FOLD
from .folds import Rows

if TYPE_CHECKING:
    from scrapy_autoextract.extraction.document.tree import Tree
    from scrapy_autoextract.extraction.lists.rows.row_groups import RowGroup

    from .examples import Example
    from .folds import Folds

_OPTIONS: dict[str, Any] = {"trees": 220, "extra_trees": True, "min_data_in_leaf": 12, "lambda_l2": 3}
_GENERATED_WEIGHT = 0.5
# An article that is taken for a list loses its text, but only one with likely rows gets this far.
_DETAIL_WEIGHTS = {True: 2.0, False: 0.4}


def train(examples: list[Example], folds: Folds) -> None:
    used = [each for each in examples if each.rows or each.source == "empty" or each.is_list is False]
    pages = [(each, groups) for each in used if (groups := propose_row_groups(each.tree))]
    # An article's table may well be rows, so articles count for little here. They count in the page's kind.
    samples = [
        _rows(
            each,
            as_matrix(groups),
            [_overlap(each, group) for group in groups],
            0.03 if each.is_list is False else 1,
        )
        for each, groups in pages
    ]
    models = folds.fit("rows", samples, names=list(pages[0][1][0].features), **_OPTIONS)
    kinds, judged, found = [], [], defaultdict(list)
    for each, groups in pages:
        scores = models[None if each.fold == NO_FOLD else each.fold].probability(as_matrix(groups))
        best, is_likely = groups[scores.argmax()], scores.max() >= LIKELY_ROWS
        if each.rows and each.fold != NO_FOLD:
            found["rows_f1"].append(_overlap(each, best) * is_likely)
        if each.is_list is False or (each.rows and _overlap(each, best)):
            named = with_rows(each.tree.once(page_features), best)
            features = as_table(named)[:, None]
            kinds.append(
                _rows(each, features, [bool(each.rows)], 1 if each.rows else _DETAIL_WEIGHTS[bool(is_likely)])
            )
            judged.append((each, features, is_likely))
    models = folds.fit("kind_rows", kinds, names=list(named), **_OPTIONS)
    for each, features, is_likely in judged:
        if each.fold != NO_FOLD:
            found[f"{each.source}_called_list"].append(
                float(is_likely and models[each.fold].probability(features)[0] > 0.5)
            )
    print(
        "rows with no link, out of fold:", *(f"{name}={mean(values):.3f}" for name, values in found.items())
    )


def _rows(example: Example, features: Any, targets: list[Any], weight: float) -> Rows:
    weight *= _GENERATED_WEIGHT if example.fold == NO_FOLD else min(1.0, 2 * example.weight)
    return Rows(example.fold, features, np.array(targets, np.float32), np.full(len(targets), weight))


def _overlap(example: Example, group: RowGroup) -> float:
    """Return the F1 of a group against the labelled rows, or 0 if it is under a half."""
    wanted, given = (
        _text_spans(example.tree, list(example.rows)),
        _text_spans(example.tree, group.nodes.tolist()),
    )
    f1 = 2 * len(wanted & given) / (len(wanted) + len(given))
    return f1 if f1 >= 0.5 else 0.0


def _text_spans(tree: Tree, nodes: list[int]) -> set[tuple[int, int]]:
    """Elements nested round the same text stand for the same row."""
    before = tree.measure(np.zeros(len(nodes), np.int64), tree.opening[nodes]).length
    return set(zip(before.tolist(), tree.measures.length[nodes].tolist(), strict=True))
