"""A label and its value, and what may count as each."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from ...document.tree import Tree

Source = Literal["table", "definition", "line", "boxes"]

COLONS = (":", "：")
MAX_LABEL = 60
MAX_VALUE = 2000

_SPACED_OUT = re.compile(r"(?:[\u4e00-\u9fff] ){1,5}[\u4e00-\u9fff]")
_SENTENCE_MARK = re.compile(r"[。！，；!“”\"«»…]|[^\W\d]{5}\. \w")


@dataclass(frozen=True)
class Pair:
    label: str
    """As the page writes it, without its colon."""
    values: tuple[str, ...]
    """Several where the page lists them, as in a ``<dt>`` with two ``<dd>``."""
    label_node: int
    value_node: int
    """The element that holds the first value. In a "Label: value" line it may also hold the label."""
    source: Source

    @property
    def value(self) -> str:
        return ", ".join(self.values)


def as_label(text: str) -> str | None:
    """Return *text* without its colon, or ``None`` if it cannot be a label.

    >>> as_label("Closing date :"), as_label("索 引 号："), as_label("2024")
    ('Closing date', '索引号', None)
    """
    label = text.strip(" :：*•·■●◆【】\u200e\u200f").removeprefix("- ")
    if len(label) > MAX_LABEL or label.count(" ") > 7 or _SENTENCE_MARK.search(label):
        return None
    letters = sum(map(str.isalpha, label))
    if not letters or letters < sum(map(str.isdigit, label)):
        return None
    # Chinese labels are padded with spaces to line up.
    return label.replace(" ", "") if _SPACED_OUT.fullmatch(label) else label


def values_in(tree: Tree, node: int) -> list[str]:
    """Return the text of an element, or of each of its items if it is a list."""
    if tree.measures.length[node] > MAX_VALUE or tree.ends[node] - node > 400:
        return []
    items = [item for item in tree.find("li", within=node) if tree.measures.length[item]]
    is_list = len(items) > 1 and tree.measures.length.take(items).sum() == tree.measures.length[node]
    texts = map(tree.text, items if is_list else [node])
    return [value for text in texts if (value := text.lstrip(" :："))]


def pair_of(tree: Tree, label_node: int, value_nodes: Sequence[int], source: Source) -> Iterator[Pair]:
    """Yield the pair that these elements make, if they make one."""
    label = as_label(tree.short_text(label_node, 2 * MAX_LABEL))
    if label and (values := tuple(value for node in value_nodes for value in values_in(tree, node))):
        yield Pair(label, values, label_node, value_nodes[0], source)
