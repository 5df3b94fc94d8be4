"""Finds the elements that a `drop` hint means, and the hints that would drop an element."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .css import select
from .fields import innermost, text_in_lines
from .model import TextDrop
from .selectors import Selectors
from .steps import is_styling

if TYPE_CHECKING:
    from ..document.tree import Tree

_LONGEST_BOX, _LONGEST_PARAGRAPH = 600, 3000
_FRAME_TAGS = ("aside", "nav", "footer")
_MOST_WRAPPERS = 4
_MOST_REPEATS = 50


def dropped_by(tree: Tree, drop: str | TextDrop) -> list[int]:
    if isinstance(drop, str):
        return select(tree, drop)
    wanted = "".join(drop.text.split())
    # Reading the text of every large element would take quadratic time.
    short = (node for node in select(tree, drop.css) if tree.measures.length[node] <= 4 * len(drop.text))
    return innermost(tree, [node for node in short if "".join(text_in_lines(tree, node).split()) == wanted])


def drops_for(tree: Tree, node: int) -> list[str | TextDrop]:
    """Return the hints that drop *node*: the one by its text, then one by a name of its own.

    A position or a bare tag is never used, because on another page it holds something else.
    """
    length, wrappers = tree.measures.length, [node]
    while len(wrappers) <= _MOST_WRAPPERS and length[node] and (parent := tree.parents[wrappers[-1]]):
        if length[parent] != length[node]:
            break
        wrappers.append(parent)
    block = next((each for each in wrappers if tree.is_block[each]), node)
    found = _by_text(tree, block), next(filter(None, (_by_name(tree, each) for each in wrappers)), None)
    return [drop for drop in found if drop]


def _by_text(tree: Tree, node: int) -> TextDrop | None:
    if not 0 < tree.measures.length[node] <= _LONGEST_PARAGRAPH:
        return None
    text = text_in_lines(tree, node)
    if not text or ("\n" in text and len(text) > _LONGEST_BOX):
        return None
    return TextDrop(tree.once(Selectors).steps(node)[-1], " ".join(text.split()))


def _by_name(tree: Tree, node: int) -> str | None:
    """Return a class or id that nothing else on the page has, except repeats of the same text."""
    selectors = tree.once(Selectors)
    *named, tag = selectors.steps(node)
    for step in [step for step in named if not is_styling(step)] + [tag] * (tag in _FRAME_TAGS):
        matches = selectors.matches(step)
        if len(matches) <= _MOST_REPEATS and all(
            other == node or _has_same_text(tree, node, other) for other in matches
        ):
            return step
    return None


def _has_same_text(tree: Tree, one: int, other: int) -> bool:
    length = tree.measures.length
    return bool(length[one] == length[other] <= _LONGEST_BOX) and tree.text(one) == tree.text(other)
