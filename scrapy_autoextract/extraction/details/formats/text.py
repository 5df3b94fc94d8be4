"""The body as text: a line for each block and table row, and code as it is written."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import groupby
from typing import TYPE_CHECKING

import numpy as np

from ...document.headline import HEADINGS
from ..body.keep_together import data_rows

if TYPE_CHECKING:
    from collections.abc import Iterator

    from ...document.tree import Tree
    from ...types.arrays import Ints
    from ..body import Body

_ANCHOR_MARKS = frozenset({"#", "¶", "§", "\u200b", "🔗"})
_RAISED = {
    "sup": str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻"),
    "sub": str.maketrans("0123456789+-−", "₀₁₂₃₄₅₆₇₈₉₊₋₋"),
}
_NUMBER = re.compile(r"[+−-]?[0-9]{1,4}")
_DIGIT_AT_END = re.compile(r"\d[.,]?$")


def as_text(body: Body) -> str | None:
    return "\n".join(text for _, text in _blocks(body.tree, body.lines) if text) or None


def texts_of_runs(tree: Tree, runs: list[range]) -> list[str]:
    """Return the text of each run of lines, written as a body's is."""
    lines = (np.arange(run.start, run.stop) for run in runs)
    return ["\n".join(text for _, text in _blocks(tree, run) if text) for run in lines]


def without_template(body: Body, template: frozenset[str]) -> Body:
    """Drop the blocks that repeat across the site, unless nothing else is there. Code goes only as a whole."""
    kept = body.kept.copy()
    for lines, text in _blocks(body.tree, body.lines):
        if template.issuperset(filter(None, text.split("\n"))):
            kept[lines] = False
    return replace(body, kept=kept) if kept.any() else body


def permalinks(tree: Tree) -> list[int]:
    """Return the "#" and "¶" links that site generators add to headings."""
    anchors = np.array(tree.find("a"), np.int64)
    tiny = anchors[tree.measures.length.take(anchors) == 1].tolist()
    return [n for n in tiny if tree.tags[tree.parents[n]] in HEADINGS and tree.short_text(n) in _ANCHOR_MARKS]


def code_text(tree: Tree, first: int, last: int) -> str:
    """Return the lines from *first* to *last* of a ``<pre>``, with their indentation."""
    parts: list[str] = []
    for slot in range(tree.lines.start[first], tree.lines.stop[last]):
        node = tree.slot_node[slot]
        is_break = tree.tags[node] == "br" and tree.opening[node] == slot
        if is_break or (tree.slot_breaks[slot] and parts and not parts[-1].endswith("\n")):
            parts.append("\n")
        if text := tree.slots[slot]:
            parts.append(text)
    lines = "".join(parts).replace("\xa0", " ").splitlines()
    return "\n".join(line.rstrip() for line in lines).strip("\n")


def _blocks(tree: Tree, kept: Ints) -> Iterator[tuple[list[int], str]]:
    texts = tree.once(_clean_lines)
    for owner, members in groupby(
        zip(tree.once(_owners).take(kept).tolist(), kept.tolist(), strict=True), lambda pair: pair[0]
    ):
        lines = [line for _, line in members]
        if not owner:
            yield from (([line], texts[line]) for line in lines)
        elif tree.tags[owner] == "pre":
            yield lines, code_text(tree, lines[0], lines[-1])
        else:
            cells: dict[int, list[str]] = {cell: [] for cell in tree.children(owner)}
            for line in lines:
                cells.setdefault(int(tree.once(_row_children)[tree.lines.node[line]]), []).append(texts[line])
            yield lines, "\t".join(map(" ".join, cells.values())).strip()


def _row_children(tree: Tree) -> Ints:
    return tree.nearest(tree.tagged("tr").take(tree.parent))


def _owners(tree: Tree) -> Ints:
    """Return for each line the ``<pre>`` or row of data that it is in, or 0."""
    if not tree.find("pre", "tr"):
        return np.zeros(len(tree.line_texts), np.int64)
    return tree.nearest(tree.tagged("pre") | tree.once(data_rows)).take(tree.lines.node)


def _clean_lines(tree: Tree) -> list[str]:
    texts = tree.line_texts.copy()
    raised = _raised_numbers(tree)
    for line in set(np.searchsorted(tree.lines.stop, list(raised), side="right").tolist()):
        slots = range(tree.lines.start[line], tree.lines.stop[line])
        texts[line] = " ".join("".join(raised.get(slot, tree.slots[slot]) for slot in slots).split())
    for anchor in tree.once(permalinks):
        line, mark = tree.line_at[anchor], tree.short_text(anchor)
        text = texts[line]
        texts[line] = (
            text.removeprefix(mark) if tree.lines.node[line] == anchor else text.removesuffix(mark)
        ).strip()
    return texts


def _raised_numbers(tree: Tree) -> dict[int, str]:
    """Return new text for the slots of each exponent or note mark that would run into the number before it."""
    found = {}
    for node in tree.find(*_RAISED):
        start = tree.opening[node]
        before = "".join(text[-2:] for text in tree.slots[max(start - 3, 0) : start])
        if _DIGIT_AT_END.search(before) and _NUMBER.fullmatch(tree.short_text(node, 5)):
            for slot in range(start, tree.closing[node]):
                if tree.slots[slot].strip():
                    found[slot] = tree.slots[slot].translate(_RAISED[tree.tags[node]])
    return found
