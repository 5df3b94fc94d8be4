"""Finds a title that stands in a form of labelled values, as on a notice board or in an issue tracker."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ...document.headline import HEADINGS, MAX_TITLE, plain, title_tag
from ...models import vocabulary

if TYPE_CHECKING:
    from collections.abc import Iterator

    from ...document.tree import Tree

_TITLE_LABEL = re.compile(rf"(?i)(?:{vocabulary.pattern('titles.label')})\W{{0,2}}")
_LONGEST_LABEL, _SHORTEST_VALUE = 16, 6  # in characters
_ABOVE, _BELOW = 25, 8  # in lines from the start of the body, which may take in the form
_MOST_FIELDS = 60


class Labelled(NamedTuple):
    text: str
    node: int
    is_called_title: bool


def labelled_values(tree: Tree, start: int) -> Iterator[Labelled]:
    """Yield the values near the line *start* that are labelled as a title, or that open a form in any language."""
    lines, texts = tree.lines, tree.line_texts
    first, stop = max(start - _ABOVE, 0), min(start + _BELOW, len(texts) - 1)
    is_short = (lines.measures.length[first:stop] <= _LONGEST_LABEL) & (
        lines.measures.link_length[first:stop] == 0
    )
    for line in (first + np.flatnonzero(is_short)).tolist():
        label, value = int(lines.block[line]), int(lines.block[line + 1])
        if (
            not _SHORTEST_VALUE <= lines.measures.length[line + 1] <= MAX_TITLE
            or lines.measures.link_length[line + 1]
        ):
            continue
        is_paired = tree.parents[label] == tree.parents[value] and tree.tags[value] in ("td", "dd")
        is_called = _is_title_label(texts[line])
        is_box = (
            tree.lines_in(tree.parents[value]) == range(line, line + 2) and tree.tags[label] not in HEADINGS
        )
        if (is_called and (is_paired or is_box)) or (is_paired and _opens_form(tree, label, line)):
            yield Labelled(texts[line + 1], int(lines.node[line + 1]), is_called)
    yield from _in_fields(tree)


def _is_title_label(text: str) -> bool:
    return bool(_TITLE_LABEL.fullmatch("".join(text.split())))


def _opens_form(tree: Tree, label: int, line: int) -> bool:
    form = label
    while form and tree.tags[form] not in ("table", "dl"):
        form = tree.parents[form]
    return bool(tree.line_at[form] == line)


def _in_fields(tree: Tree) -> Iterator[Labelled]:
    """A user who may edit the page sees its title in a field. The title tag tells that from a search's words."""
    for node in tree.find("input")[:_MOST_FIELDS]:
        if tree.attr(node, "type").lower() not in ("", "text"):
            continue
        value, line = plain(tree.attr(node, "value")), int(tree.line_at[node])
        if len(value) >= _SHORTEST_VALUE and value in title_tag(tree):
            labels = tree.attr(node, "name")[:40], tree.line_texts[line - 1][:40]
            if any(map(_is_title_label, labels)):
                yield Labelled(value, node, True)
