"""Trains the models that find a table's header and its orientation.

Real tables whose header is marked are written again with other markup, with no header, and turned on their side.
"""

from __future__ import annotations

from collections import defaultdict
from itertools import chain, islice
from random import Random
from typing import TYPE_CHECKING, Any

from scrapy_autoextract.extraction.document.page import parse
from scrapy_autoextract.extraction.lists.tables.grid import layout
from scrapy_autoextract.extraction.lists.tables.shape import header_candidates, turn_features

from . import corpus as sets
from .examples import NO_FOLD
from .folds import Rows
from .generated.tables import Content, generated_content, turned, upright

if TYPE_CHECKING:
    from collections.abc import Iterator
    from pathlib import Path

    from scrapy_autoextract.extraction.document.tree import Tree

    from .folds import Folds

_GENERATED_TABLES = 1500
_SETS = ("notices", "lists", "boards", "mixed", "products")
_TABLES_OF_A_PAGE, _WRITINGS = 3, 5
_GENERATED_WEIGHT = 0.6
_OPTIONS: dict[str, Any] = {"trees": 150, "extra_trees": True, "min_data_in_leaf": 10, "lambda_l2": 3}


def train(corpus: Path, folds: Folds) -> None:
    chance = Random(0)
    samples: dict[str, list[Rows]] = defaultdict(list)
    names = {}
    generated = ((NO_FOLD, generated_content(seed)) for seed in range(_GENERATED_TABLES))
    for fold, content in chain(_real_tables(corpus), generated):
        for _ in range(1 if fold == NO_FOLD else _WRITINGS):
            for model, features, target in _samples(content, chance):
                names[model] = list(features)
                weight = _GENERATED_WEIGHT if fold == NO_FOLD else 1
                samples[model].append(Rows.of_one(fold, features, target, weight))
    for name, rows in samples.items():
        models = folds.fit(name, rows, names=names[name], **_OPTIONS)
        for target, kind in (1, "found"), (0, "rightly absent"):
            real = [row for row in rows if row.fold != NO_FOLD and row.targets[0] == target]
            right = [(models[row.fold].score(row.features)[0] > 0) == target for row in real]
            print(f"{name}, out of fold: {kind} {sum(right)} of {len(right)}")


def _samples(content: Content, chance: Random) -> Iterator[tuple[str, dict[str, float], bool]]:
    markup, headers = upright(content, chance)
    tree = parse(markup, None)
    table = tree.find("table")[0]
    rows = list(layout(tree, table))
    for row, features in header_candidates(tree, table):
        yield "table_header", features, rows.index(row) in headers
    if of_upright := turn_features(tree, table):
        yield "table_turned", of_upright, False
    # Most tables are upright, and a grid of figures reads as well either way.
    if chance.random() < 0.5 and content.has_varied_columns:
        tree = parse(turned(content, chance), None)
        if of_turned := turn_features(tree, tree.find("table")[0]):
            yield "table_turned", of_turned, True


def _real_tables(corpus: Path) -> Iterator[tuple[int, Content]]:
    seen = set()
    for name in _SETS:
        for label, tree in sets.pages(corpus, name):
            contents = filter(None, (_content(tree, table) for table in tree.find("table")))
            for content in islice(contents, _TABLES_OF_A_PAGE):
                if (header := tuple(content.header)) not in seen:
                    seen.add(header)
                    yield label["fold"], content


def _content(tree: Tree, table: int) -> Content | None:
    """Return the table's cells, if its first row is plainly its only header."""
    head, *rest = [cells for cells in layout(tree, table).values() if len(set(cells)) > 1] or [[]]
    body = [cells for cells in rest if len(set(cells)) == len(head)][:15]
    is_plain = all(tree.tags[cell] == "th" for cell in head) and all(
        tree.tags[row[-1]] == "td" for row in body
    )
    if len(body) < 2 or len(set(head)) < len(head) or not is_plain or tree.find("table", within=table)[1:]:
        return None
    return Content(
        [_inner(tree, cell) for cell in head], [[_inner(tree, cell) for cell in row] for row in body]
    )


def _inner(tree: Tree, cell: int) -> str:
    text = tree.text(cell)[:300].replace("<", "&lt;") or '<img src="i.png">' * bool(
        tree.find("img", within=cell)
    )
    return f'<a href="/x">{text}</a>' if tree.measures.link_length[cell] else text
