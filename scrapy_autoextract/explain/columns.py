"""Finds the `entry.NAME` rule for each part of a list's rows."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING

from ..extraction.hints.entry_fields import matches_by_record
from ..extraction.hints.fields import value_at
from ..extraction.hints.model import Rule
from ..extraction.hints.selectors import Selectors
from ..extraction.teaching.learning import selectors_for, squeezed
from ..extraction.teaching.learning_runs import entry_rules

if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..extraction.extractor import PageExtractor
    from ..extraction.types.findings import Candidate, RowRegion

# Each rule that is tried costs a pass over the page.
_MOST_TRIED_PARTS = 120
_MOST_TRIED_RULES = 400


@dataclass(frozen=True)
class Column:
    rule: Rule
    matches: list[Candidate]
    """What the rule gives each row that it finds a value in."""
    has_dates: bool


def columns_of(extractor: PageExtractor) -> dict[int, Column]:
    """Return the column of each element in a row that a rule can single out."""
    tree, records = extractor.tree, extractor.row_records
    results: dict[Rule, list[Candidate]] = {}
    columns: dict[int, Column] = {}
    parts = (
        (node, record) for record in records for node in _parts(extractor, record) if node not in columns
    )
    for node, record in islice(parts, _MOST_TRIED_PARTS):
        fitting = []
        for rule in _rules(extractor, node, record):
            if rule not in results and len(results) < _MOST_TRIED_RULES:
                results[rule] = [found[0] for found in matches_by_record(tree, records, rule) if found]
            if any(match.node == node for match in results.get(rule, ())):
                fitting.append(rule)
                if len(results[rule]) == len(records) and not rule.is_positional:
                    break
        if not fitting:
            continue
        # A rule by label or class may correctly find nothing in some rows, where a rule by position would
        # take the wrong value.
        best = max(fitting, key=lambda rule: (2 * len(results[rule]) > len(records), not rule.is_positional))
        is_date = tree.short_text(node) and value_at(tree, node, best, "datetime", extractor.context.now)
        column = Column(best, results[best], bool(is_date))
        for match in column.matches:
            columns.setdefault(match.node or 0, column)
    return columns


def _parts(extractor: PageExtractor, record: RowRegion) -> Iterator[int]:
    """Yield the elements of a row that have text."""
    tree = extractor.tree
    for node in range(record.node, tree.size):
        if tree.opening[node] >= record.stop:
            return
        if tree.opening[node] >= record.start and tree.measures.length[node]:
            yield node


def _rules(extractor: PageExtractor, node: int, record: RowRegion) -> Iterator[Rule]:
    tree = extractor.whole_tree
    if wanted := squeezed(extractor.tree.short_text(node)):
        selectors = selectors_for(tree, node, wanted)
        yield from entry_rules(extractor.tree, selectors, node, record.node, wanted)
    selectors = tree.once(Selectors)
    yield from map(Rule, selectors.steps(node)[:-1])
    yield Rule(f"{selectors.kinds[tree.parents[node]]} > {selectors.kinds[node]}")
