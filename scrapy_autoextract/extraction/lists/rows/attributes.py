"""Names a row's other values by their column header or label.

An attribute is a short value that recurs in its list, under a name that is the same on each row.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from functools import lru_cache, partial
from itertools import count, groupby
from typing import TYPE_CHECKING, NamedTuple

from ...values.dates import date_span
from ..links.element_attrs import class_of
from ..links.wording import is_call_to_action
from ..tables.cells import shown_value
from .parts import joined

if TYPE_CHECKING:
    from collections.abc import Container, Iterator

    from ...document.tree import Tree
    from ...types.entries import Row
    from ...types.findings import RowRegion
    from .parts import Part, PartReader, Place

_LONGEST_UNNAMED = 200
_MOST_UNNAMED = 20
_SAMPLE = 40
_SHORTEST_SENTENCE = 40
_SHORTEST_POST = 400  # characters outside a row's cells
_NAMING_CLASS = re.compile(
    r"(?<![a-z])(author|brand|category|comments|company|date|location|price|rating|replies|source|status|tag|time)s?(?![a-z])"
)


class _Value(NamedTuple):
    text: str
    name: str | None
    """From a header or a label."""
    place: Place | None
    """``None`` in a cell, whose column always recurs."""
    node: int
    number: int
    """Its position in the row."""


class AttributeReader:
    """Learns from some rows of a list which values recur."""

    def __init__(self, tree: Tree, reader: PartReader, rows: list[tuple[RowRegion, Row]]) -> None:
        self._tree, self._reader = tree, reader
        sample = rows[:: max(-(-len(rows) // _SAMPLE), 1)]
        self._known = {record: self._values(record, row) for record, row in sample}
        by_place: dict[Place, list[_Value]] = defaultdict(list)
        for value in (value for values in self._known.values() for value in values if value.place):
            by_place[value.place or ()].append(value)
        plain = [sum(len(part.text) for part in reader.of(record) if not part.cell) for record, _ in sample]
        # Among whole posts, the authors' own lines and labels coincide by chance.
        self._has_posts = has_posts = 4 * sum(length > _SHORTEST_POST for length in plain) > len(plain)
        least = min(len(sample), max(2, len(sample) * (0.7 if has_posts else 0.2)))
        self._names: dict[Place, str] = {}
        # A badge on a few rows must not take the name of a value that every row has.
        for place, values in sorted(by_place.items(), key=lambda pair: -len(pair[1])):
            if len(values) >= least and (name := self._name_of(values)):
                self._names[place] = _unused(name, self._names.values()) if not values[0].name else name

    def of(self, record: RowRegion, row: Row) -> dict[str, str]:
        """Return the row's values, less its title and the words of buttons."""
        attributes: dict[str, str] = {}
        for value in self._known[record] if record in self._known else self._values(record, row):
            is_named = value.place is None or (value.name and not self._has_posts)
            if name := value.name if is_named else self._names.get(value.place or ()):
                attributes[_unused(name, attributes)] = value.text
        return attributes

    def _name_of(self, values: list[_Value]) -> str | None:
        first = values[0]
        if first.name or (marked := _name_by_markup(self._tree, first.node)):
            return first.name or marked
        if self._has_posts and 2 * sum(_is_text(self._tree, value) for value in values) > len(values):
            return None
        usual = Counter(value.number for value in values).most_common(1)[0][0]
        return next(
            name for number in count(usual) if (name := f"column {number}") not in self._names.values()
        )

    def _values(self, record: RowRegion, row: Row) -> list[_Value]:
        values = list(_written_values(self._tree, self._reader, record, row))
        cells = self._reader.cells(record)
        filled = {part.cell for part in self._reader.of(record)} if cells else ()
        for cell in cells:
            if cell.header and cell not in filled and (text := shown_value(self._tree, cell.node)):
                place = next((at for at, value in enumerate(values) if value.node > cell.node), len(values))
                values.insert(place, _Value(text, cell.header, None, cell.node, 0))
        return values


def _written_values(tree: Tree, reader: PartReader, record: RowRegion, row: Row) -> Iterator[_Value]:
    parts, summary = reader.of(record), row["summary"] or ""
    of_title = _title_parts(parts, row["title"] or "")
    if len(of_title) == len(parts):
        return
    uses: defaultdict[Place, int] = defaultdict(int)
    number, is_after_text = 0, False
    for _, group in groupby(parts, partial(_value_key, tree)):
        every = list(group)
        kept = [part for part in every if part not in of_title and not _is_button(tree, part)]
        number += 1
        if not kept:
            continue
        first, cell = kept[0], kept[0].cell
        if len(kept) == 1 or len(kept) < len(every) or first.label or not cell:
            text = (" " if cell else ", ").join(part.text for part in kept)
        else:
            text = joined(tree, kept)
        if first.label:
            yield _Value(text, first.label, None if cell else (first.label,), first.node, number)
        elif cell:
            name = cell.header or f"column {cell.column + 1}"
            # What stands beside the title in its cell is not what the header names.
            yield _Value(
                text, f"{name} 2" if of_title.intersection(every) else name, None, first.node, number
            )
        elif len(text) > _LONGEST_UNNAMED or (summary and text[:30] in summary) or _is_sentence(tree, first):
            # A run of paragraphs takes one position, so that what follows it keeps its name.
            number -= is_after_text
            is_after_text = True
            continue
        elif number <= _MOST_UNNAMED:
            place = reader.place_of(record, first.start)
            uses[place] += 1
            yield _Value(text, None, (*place, uses[place]), first.node, number)
        is_after_text = False


def _unused(name: str, taken: Container[str]) -> str:
    unused, number = name, 1
    while unused in taken:
        number += 1
        unused = f"{name} {number}"
    return unused


def _is_sentence(tree: Tree, part: Part) -> bool:
    return part.text.endswith((".", "!", "?", "。", "！", "？", "…")) and bool(
        tree.length_before[part.stop] - tree.length_before[part.start] >= _SHORTEST_SENTENCE
    )


def _is_text(tree: Tree, value: _Value) -> bool:
    """Return whether *value* is written as an author writes: in a paragraph, item or heading with no class."""
    block = int(tree.lines.block[min(tree.line_at[value.node], len(tree.lines.block) - 1)])
    is_unstyled = not class_of(tree, block) and not class_of(tree, value.node)
    return is_unstyled and tree.tags[block] != "div" and not date_span(value.text)


def _title_parts(parts: list[Part], title: str) -> set[Part]:
    """Return the parts that the title was read from. A short value elsewhere may be in the title by chance."""
    stem = title.rstrip(".…")
    inside = [
        part
        for part in parts
        if part.text.rstrip(".…") in title or (stem and stem in part.text and len(part.text) < len(stem) + 12)
    ]
    if len(inside) < 2:
        return set(inside)
    longest = max(inside, key=lambda part: len(part.text))
    return {
        part
        for part in inside
        if part.line == longest.line or part.text == longest.text or (part.cell and part.cell == longest.cell)
    }


def _value_key(tree: Tree, part: Part) -> tuple[object, ...]:
    """Equal for the parts that make up one value: a cell, what follows a label, or a run of links such as tags."""
    if part.cell or part.label:
        return part.cell, part.label
    if tree.tags[part.node] == "a":
        return part.line, tree.parents[part.node], class_of(tree, part.node)
    return part.start, part.text


def _is_button(tree: Tree, part: Part) -> bool:
    return tree.tags[part.node] == "button" or (
        bool(tree.in_link[part.node]) and is_call_to_action(part.text)
    )


def _name_by_markup(tree: Tree, node: int) -> str | None:
    if tree.tags[node] == "time":
        return "date"
    outer = class_of(tree, tree.parents[node]) if tree.tags[node] == "a" else ""
    return _name_in_classes(f"{class_of(tree, node)} {outer}")


@lru_cache(maxsize=1024)
def _name_in_classes(classes: str) -> str | None:
    found = _NAMING_CLASS.search(classes.lower())
    return found[1] if found else None
