"""Finds the `entry.NAME` rules for each part of a list's rows."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import islice
from typing import TYPE_CHECKING

from ..extraction.hints.entry_fields import matches_by_record
from ..extraction.hints.fields import text_in_lines, value_at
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
_MOST_TRIED_RULES = 500
_MOST_NODES_ABOVE = 40
_MOST_LINES = 4


@dataclass(frozen=True, eq=False)
class Column:
    rule: Rule
    matches: list[Candidate]
    """What the rule gives each row that it finds a value for."""
    has_dates: bool

    @property
    def label(self) -> str:
        part = f"line {self.rule.line}" if self.rule.line else "all text"
        return f"{part}, {'for the link below' if self.rule.above else 'for its own row'}"


def columns_of(extractor: PageExtractor) -> dict[int, list[Column]]:
    """Return the ways to read each element that a rule can single out, the likeliest first."""
    finder = _Finder(extractor)
    inside, above = finder.inside_rows(), finder.above_links()
    columns = {}
    for node in inside | above:
        found = [column for column in (inside.get(node), above.get(node)) if column]
        if len(found) == 2 and finder.is_heading(node, inside[node], above[node]):
            found.reverse()
        columns[node] = [each for column in found for each in (column, *finder.lines(column, node))]
    return columns


class _Finder:
    def __init__(self, extractor: PageExtractor) -> None:
        self._extractor, self._tree, self._records = extractor, extractor.tree, extractor.row_records
        self._linked = sorted(
            (one for one in self._records if one.url and one.links), key=lambda one: one.links
        )
        self._columns: dict[Rule, Column | None] = {}

    def inside_rows(self) -> dict[int, Column]:
        columns: dict[int, Column] = {}
        parts = ((node, row) for row in self._records for node in self._parts(row) if node not in columns)
        for node, record in islice(parts, _MOST_TRIED_PARTS):
            fitting = []
            for column in self._fitting(node, self._rules(node, record)):
                fitting.append(column)
                if len(column.matches) == len(self._records) and not column.rule.is_positional:
                    break
            if fitting:
                # A rule by label or class may correctly find nothing in some rows, where a rule by position
                # would take the wrong value.
                best = max(
                    fitting,
                    key=lambda one: (2 * len(one.matches) > len(self._records), not one.rule.is_positional),
                )
                for match in best.matches:
                    columns.setdefault(match.node or 0, best)
        return columns

    def above_links(self) -> dict[int, Column]:
        columns: dict[int, Column] = {}
        for node in islice((node for node in self._nodes_above() if node not in columns), _MOST_TRIED_PARTS):
            for column in self._fitting(node, self._rules_above(node)):
                if len(nodes := {match.node or 0 for match in column.matches}) > 1:
                    columns = dict.fromkeys(nodes, column) | columns
                    break
        return columns

    def is_heading(self, node: int, inside: Column, above: Column) -> bool:
        """Return whether *node* belongs to the link below it, although it was counted to another row."""
        holders = [one for one in self._records if one.node <= node < self._tree.ends[one.node]]
        if holders:
            return not max(holders, key=lambda one: one.node).url
        # Each heading was counted to the row before it, so the first one is in no row.
        nodes = {one.node or 0 for one in above.matches}
        return nodes - {one.node for one in inside.matches} == {min(nodes)}

    def lines(self, column: Column, node: int) -> list[Column]:
        if column.rule.after or column.rule.before:
            return []
        count = text_in_lines(self._tree, node).count("\n") + 1
        rules = (replace(column.rule, line=line) for line in range(1, min(count, _MOST_LINES) + 1))
        return list(self._fitting(node, rules)) if count > 1 else []

    def _fitting(self, node: int, rules: Iterator[Rule]) -> Iterator[Column]:
        tree = self._tree
        for rule in rules:
            if rule not in self._columns and len(self._columns) < _MOST_TRIED_RULES * (1 + rule.above):
                matches = [found[0] for found in matches_by_record(tree, self._records, rule) if found]
                sample = next((one.node for one in matches if one.node == node), matches and matches[0].node)
                now = self._extractor.context.now
                is_date = sample and tree.short_text(sample) and value_at(tree, sample, rule, "datetime", now)
                self._columns[rule] = Column(rule, matches, bool(is_date))
            if (column := self._columns.get(rule)) and any(match.node == node for match in column.matches):
                yield column

    def _parts(self, record: RowRegion) -> Iterator[int]:
        """Yield the elements of a row that have text."""
        tree = self._tree
        for node in range(record.node, tree.size):
            if tree.opening[node] >= record.stop:
                return
            if tree.opening[node] >= record.start and tree.measures.length[node]:
                yield node

    def _nodes_above(self) -> Iterator[int]:
        """Yield the elements with text that lie between one entry's element and the next one's."""
        tree, end = self._tree, 0
        for record in self._linked:
            for node in range(max(end, record.node - _MOST_NODES_ABOVE), record.node):
                if tree.ends[node] <= record.node and tree.measures.length[node]:
                    yield node
            end = tree.ends[record.node]

    def _rules(self, node: int, record: RowRegion) -> Iterator[Rule]:
        tree = self._extractor.whole_tree
        if wanted := squeezed(self._tree.short_text(node)):
            yield from entry_rules(self._tree, selectors_for(tree, node, wanted), node, record.node, wanted)
        selectors = tree.once(Selectors)
        yield from map(Rule, selectors.steps(node)[:-1])
        yield Rule(f"{selectors.kinds[tree.parents[node]]} > {selectors.kinds[node]}")

    def _rules_above(self, node: int) -> Iterator[Rule]:
        selectors = self._extractor.whole_tree.once(Selectors)
        parent, kind = self._tree.parents[node], selectors.kinds[node]
        under = f"{selectors.kinds[parent]} > {kind}"
        chained = f"{selectors.kinds[self._tree.parents[parent]]} > {under}"
        placed = f"{selectors.kinds[parent]} > {selectors.steps(node)[-1]}{selectors.position(node)}"
        for css in *selectors.steps(node)[:-1], under, chained, placed:
            yield Rule(css, above=True)
