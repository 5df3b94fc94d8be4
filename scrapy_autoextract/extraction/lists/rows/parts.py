"""Splits a record's text into its separate values, and finds the labels among them."""

from __future__ import annotations

import re
from collections import Counter
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ...kernels import strings
from ..links.element_attrs import class_of
from ..links.roles import ROLE_BITS, describe
from .columns import Cell, Columns

if TYPE_CHECKING:
    from ...document.tree import Tree
    from ...types.arrays import Ints
    from ...types.findings import RowRegion

SEPARATORS = " \u200b\ufeff|·•,，;；/–—-»›>"

_MOST_SLOTS = 600
_MOST_PARTS = 100
_LONGEST_PART = 5000
_SAMPLE = 20
_MOST_KEPT = 2000  # rows; those of a longer list are read again when they are needed, to bound the memory
_PROSE_LINE = 120
_LABEL = re.compile(r"([^\W\d_][^\d:：]{0,29}?) ?(?:：|:(?!//|\d\d)) ?")
_HAN_LABEL_AHEAD = re.compile(r" (?=[\u4e00-\u9fff]{2,6}[:：])")
_NOT_AT_END, _NOT_AT_START = SEPARATORS + "([（【", SEPARATORS + ")]）】"

Place = tuple[object, ...]


class Part(NamedTuple):
    """A run of text that no line break, link or other marked element divides."""

    text: str
    node: int
    start: int
    stop: int
    line: int
    """Equal for the parts of one line."""
    cell: Cell | None = None
    label: str | None = None


class PartReader:
    def __init__(self, tree: Tree, records: list[RowRegion]) -> None:
        self._tree, self._records = tree, records
        self._columns = Columns(tree, [record.node for record in records])
        self._cells: dict[int, list[Cell]] = {}
        self._raw: dict[int, list[Part]] = {}
        self._labelled: dict[int, list[Part]] = {}

    def cells(self, record: RowRegion) -> list[Cell]:
        if (cells := self._cells.get(record.start)) is None:
            is_whole = record.start <= self._tree.opening[record.node] and not record.is_link_only
            cells = self._cells[record.start] = self._columns.cells(record.node) if is_whole else []
        return cells

    def spans(self, record: RowRegion) -> list[tuple[int, int]]:
        """Return the record's slots. In a table that has a record in each column, they are not one run."""
        tree = self._tree
        cells = self.cells(record) if tree.tags[record.node] in ("td", "th") else []
        if any(cell.node == record.node for cell in cells):
            return [(tree.opening[cell.node], tree.closing[cell.node]) for cell in cells]
        return [(record.start, record.stop)]

    def place_of(self, record: RowRegion, slot: int) -> Place:
        """Return what is equal for the slots that have the same place in their rows."""
        tree = self._tree
        node = tree.slot_node.item(slot)
        if tree.tags[record.node] in ("tr", "td", "th"):
            for cell in self.cells(record):
                if cell.node <= node < tree.ends[cell.node]:
                    return (cell.column,)
        depth = tree.depth.item(node) - tree.depth.item(record.node)
        return (
            depth,
            tree.tags[node],
            describe(class_of(tree, node)) >> ROLE_BITS,
            tree.tags[tree.parents[node]],
        )

    def of(self, record: RowRegion) -> list[Part]:
        if (parts := self._labelled.get(record.start)) is None:
            parts = self._with_labels(self._unlabelled(record))
            if len(self._labelled) < _MOST_KEPT:
                self._labelled[record.start] = parts
        return parts

    def _unlabelled(self, record: RowRegion) -> list[Part]:
        if (parts := self._raw.get(record.start)) is None:
            tree, cells, parts = self._tree, self.cells(record), []
            for cell in cells:
                parts += _split(tree, tree.opening[cell.node], tree.closing[cell.node], cell)
            parts += _split(tree, tree.closing[record.node] if cells else record.start, record.stop, None)
            del parts[_MOST_PARTS:]
            if len(self._raw) < _MOST_KEPT:
                self._raw[record.start] = parts
        return parts

    @cached_property
    def _repeated(self) -> tuple[set[str], set[str]]:
        """The words before a colon that many rows have, and the whole texts that nearly all have."""
        sample = [self._unlabelled(record) for record in self._records[:_SAMPLE]]
        matches = (filter(None, [_label_in(part.text) for part in parts]) for parts in sample)
        labels = Counter(label for row in matches for label in {found[1] for found in row})
        texts = Counter(
            text for parts in sample for text in {part.text for part in parts if len(part.text) <= 30}
        )
        return (
            {label for label, count in labels.items() if count > max(len(sample) * 0.6, len(sample) > 1)},
            {text for text, count in texts.items() if count > max(len(sample) * 0.8, 1)},
        )

    def _with_labels(self, parts: list[Part]) -> list[Part]:
        tree, (labels, constants) = self._tree, self._repeated
        if not constants and not any(_label_in(part.text) for part in parts):
            return parts
        kept: list[Part] = []
        label, value_line = None, -1
        for part, following in zip(parts, [*parts[1:], None], strict=False):
            if part.line != value_line and value_line >= 0:
                label, value_line = None, -1
            # One row cannot show that "Mill Pond:" recurs, and a header already names its value.
            is_named = len(self._records) == 1 and part.cell and part.cell.header
            found = None if is_named else _label_in(part.text)
            if found and tree.in_link[part.node] and not part.text.endswith((":", "：")):
                found = None
            has_value = following is not None and following.cell == part.cell
            if (
                found
                and found.end() < len(part.text)
                and (found[1] in labels or tree.slots[part.start].rstrip().endswith((":", "：")))
            ):
                label, value_line = found[1], part.line
                kept.append(part._replace(text=part.text[found.end() :], label=label))
            elif found and found.end() == len(part.text):
                label, value_line = found[1] if has_value else None, -1
            elif (
                has_value
                and following
                and self._is_bare_label(part, following, constants)
                and (value_line >= 0 or not label)
            ):
                label, value_line = part.text, -1
            else:
                kept.append(part._replace(label=label) if label else part)
                # A label covers one value, or several that are alike, such as tags.
                is_alike = following and tree.tags[following.node] == tree.tags[part.node] == "a"
                label, value_line = (label, part.line) if is_alike else (None, -1)
        return kept

    def _is_bare_label(self, part: Part, value: Part, constants: set[str]) -> bool:
        """Return whether *part* names the value after it with no colon: the same words in each row, paired with it."""
        tree = self._tree
        if part.text not in constants or tree.in_link[part.node] or any(map(str.isdecimal, part.text)):
            return False
        if (
            part.cell
            and part.cell.header
            and tree.tags[part.node] == tree.tags[value.node]
            and class_of(tree, part.node) == class_of(tree, value.node)
        ):
            return False  # the lines of one value
        pair, length = part.node, tree.measures.length
        for _ in range(3):
            if pair <= value.node < tree.ends[pair]:
                break
            pair = tree.parents[pair]
        is_pair = (
            pair <= value.node < tree.ends[pair] and length[pair] <= len(part.text) + len(value.text) + 2
        )
        is_term = tree.tags[part.node] in ("dt", "th", "label")
        return is_term or bool(is_pair and (value.text not in constants or tree.is_block[part.node]))


def _label_in(text: str) -> re.Match[str] | None:
    return _LABEL.match(text) if ":" in text or "：" in text else None


def _split(tree: Tree, start: int, stop: int, cell: Cell | None) -> list[Part]:
    keys, parts = tree.once(_owners_and_lines), []
    stop = min(stop, start + _MOST_SLOTS)
    for whole, first, last in strings.keyed_runs(tree.slots, keys, start, stop, _LONGEST_PART):
        line, owner = divmod(keys.item(first), tree.size)
        for piece in _HAN_LABEL_AHEAD.split(whole) if ":" in whole or "：" in whole else (whole,):
            text = trimmed(piece)
            if text[:1].isalnum() or any(map(str.isalnum, text)):
                parts.append(Part(text, owner, first, last, line, cell))
    return parts


def joined(tree: Tree, parts: list[Part]) -> str:
    """Return the text of neighbouring parts, with the punctuation between them."""
    start, stop = parts[0].start, parts[-1].stop
    if parts[0].label or sum(map(len, tree.slots[start:stop])) > 4 * _LONGEST_PART:
        return " ".join(part.text for part in parts)
    return trimmed(tree.span_text(start, stop))


def trimmed(text: str) -> str:
    """Return *text* without the separators at its ends, nor half of a pair of brackets.

    >>> trimmed("- 22-0065/NA ("), trimmed("Fees (2024)"), trimmed("-4.5")
    ('22-0065/NA', 'Fees (2024)', '-4.5')
    """
    is_signed = text[:1] in "->" and text[1:2].isdecimal()
    text = text.rstrip(_NOT_AT_END)
    return text if is_signed else text.lstrip(_NOT_AT_START)


def _owners_and_lines(tree: Tree) -> Ints:
    """Return, for each slot, one number made of its line and of the element that sets its text apart."""
    line = tree.slot_breaks.cumsum()
    owner = tree.nearest(tree.is_block | tree.tagged("a", "span", "time", "label", "small"))[tree.slot_node]
    # Links and spans do not divide a sentence.
    measures, is_prose = tree.lines.measures, np.zeros(line[-1] + 1, np.bool_)
    is_prose[line[tree.lines.start]] = (measures.length - measures.link_length > _PROSE_LINE) & (
        measures.stops > 1
    )
    owner = np.where(is_prose.take(line), tree.nearest(tree.is_block).take(tree.slot_node), owner)
    keys: Ints = line * tree.size + owner
    return keys
