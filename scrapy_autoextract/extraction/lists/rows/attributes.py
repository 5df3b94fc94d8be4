"""Names a row's other values by their column header or label."""

from __future__ import annotations

import re
from functools import lru_cache
from itertools import groupby
from typing import TYPE_CHECKING

from ..links.element_attrs import class_of
from .parts import joined
from .titles import is_call_to_action

if TYPE_CHECKING:
    from collections.abc import Iterator

    from ...document.tree import Tree
    from .parts import Part

_LONGEST_UNNAMED = 200
_MOST_UNNAMED = 20
_NAMING_CLASS = re.compile(
    r"(?<![a-z])(author|brand|category|comments|company|date|location|price|rating|replies|source|status|tag|time)s?(?![a-z])"
)


def row_attributes(tree: Tree, parts: list[Part], title: str | None, summary: str | None) -> dict[str, str]:
    """Return the values among *parts*, less the title and the words of buttons."""
    attributes: dict[str, str] = {}
    for name, value in _named_values(tree, parts, title or "", summary or ""):
        unique, count = name, 1
        while unique in attributes:
            count += 1
            unique = f"{name} {count}"
        attributes[unique] = value
    return attributes


def _named_values(tree: Tree, parts: list[Part], title: str, summary: str) -> Iterator[tuple[str, str]]:
    of_title = _title_parts(parts, title)
    if len(of_title) == len(parts):
        return
    for place, (_, group) in enumerate(groupby(parts, lambda part: _value_key(tree, part)), 1):
        every = list(group)
        kept = [part for part in every if part not in of_title and not _is_button(tree, part)]
        if not kept:
            continue
        first, cell = kept[0], kept[0].cell
        if len(kept) == 1 or len(kept) < len(every) or first.label or not cell:
            value = (" " if cell else ", ").join(part.text for part in kept)
        else:
            value = joined(tree, kept)
        if first.label:
            yield first.label, value
        elif cell:
            name = cell.header or f"column {cell.column + 1}"
            # What stands beside the title in its cell is not what the header names.
            yield (f"{name} 2" if of_title.intersection(every) else name), value
        elif (
            len(value) <= _LONGEST_UNNAMED
            and place <= _MOST_UNNAMED
            and not (summary and value[:30] in summary)
        ):
            yield _name_by_markup(tree, first.node) or f"column {place}", value


def _title_parts(parts: list[Part], title: str) -> set[Part]:
    """Return the parts that the title was read from. A short value elsewhere may be in the title by chance."""
    stem = title.rstrip(".…")
    inside = [
        part
        for part in parts
        if part.text.rstrip(".…") in title or (stem and stem in part.text and len(part.text) < len(stem) + 12)
    ]
    longest = max(inside, key=lambda part: len(part.text), default=None)
    if longest is None:
        return set()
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
