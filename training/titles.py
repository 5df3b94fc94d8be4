"""Trains the model that picks a row's title among its values."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, Any

import numpy as np

from scrapy_autoextract.extraction.lists.links.link_table import page_link_table
from scrapy_autoextract.extraction.lists.rows.fields import default_title
from scrapy_autoextract.extraction.lists.rows.parts import PartReader
from scrapy_autoextract.extraction.lists.rows.regions import element_region, linked_records
from scrapy_autoextract.extraction.lists.rows.title_choice import as_matrix, title_options
from scrapy_autoextract.extraction.types.findings import RowRegion

from .alignment import tokens
from .examples import NO_FOLD
from .folds import Rows
from .link_labels import label_links

if TYPE_CHECKING:
    from collections.abc import Iterable

    from scrapy_autoextract.extraction.lists.rows.title_choice import TitleOption

    from .examples import Example
    from .folds import Folds

_OPTIONS: dict[str, Any] = {"trees": 350, "extra_trees": True, "min_data_in_leaf": 30, "lambda_l2": 3}
_ROWS_OF_A_PAGE = 12
_GENERATED_WEIGHT = 0.25
_UNLINKED_WEIGHT = 0.5


def train(examples: Iterable[Example], folds: Folds) -> None:
    samples, names = [], []
    for example in examples:
        labelled = _labelled_records(example)[:_ROWS_OF_A_PAGE] if example.source != "short" else []
        tree, records = example.tree, [record for record, _ in labelled]
        defaults = [default_title(tree, record) for record in records]
        weight = _GENERATED_WEIGHT if example.fold == NO_FOLD else example.weight
        weight *= (_UNLINKED_WEIGHT if example.rows else 1) * 4 / (len(records) + 3)
        for (_, title), options in zip(
            labelled, title_options(tree, PartReader(tree, records), records, defaults), strict=True
        ):
            targets = _targets(options, title) if title and options else None
            if targets is not None:
                names = list(options[0].features)
                samples.append(Rows(example.fold, as_matrix(options), targets, np.full(len(targets), weight)))
    folds.fit("row_title", samples, names=names, **_OPTIONS)


def _labelled_records(example: Example) -> list[tuple[RowRegion, str | None]]:
    tree = example.tree
    if example.rows:
        return [(element_region(tree, node), title) for node, title in example.rows.items()]
    table = tree.once(page_link_table) if example.titles and example.entries else None
    if table is None:
        return []
    labels, chosen = label_links(example, table), dict[str, int]()
    for position in labels.in_list.nonzero()[0].tolist():
        chosen.setdefault(labels.urls[position], position)
    records = linked_records(tree, table, chosen)
    return [(record, example.titles.get(record.url or "")) for record in records if not record.is_link_only]


def _targets(options: list[TitleOption], title: str) -> Any:
    """Mark the option that is closest to *title*; return ``None`` if none holds nearly all of it."""
    wanted, scores = Counter(tokens(title)), []
    for option in options:
        given = Counter(tokens(option.text))
        shared = (given & wanted).total()
        is_close = shared >= 0.8 * wanted.total() and shared >= 0.3 * given.total() and shared > 0
        scores.append(shared / (given.total() + wanted.total()) if is_close else 0)
    return (np.array(scores) == max(scores)).astype(np.float32) if max(scores) else None
