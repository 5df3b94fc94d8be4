"""Pairs from "Label: value" lines."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ...document.headline import heading_levels
from .pair import COLONS, MAX_LABEL, MAX_VALUE, Pair, as_label, values_in

if TYPE_CHECKING:
    from collections.abc import Iterator

    from ...document.tree import Tree

# Not the colon of a time, a ratio or an address.
_COLON = re.compile(r"(?<![\d:])[:：](?![/:=\\])|(?<=\d)[:：](?![\d/:])")
_FIELD_BREAK = re.compile(r"\0| [|｜·•/–—-] |[|｜丨;；，\u3000]|\s{2}|[.,] ")
_QUOTES = ("“", '"', "„", "«", "「", "‘", "'")
_OPENING_BRACKETS, _CLOSING_BRACKETS = tuple("(（[〈"), tuple(")）]〉")
_EDGES = " \0|｜丨·•,;，；"
_LONGEST_PLAIN_VALUE = 160


def line_pairs(tree: Tree) -> Iterator[Pair]:
    texts, lines = tree.line_texts, tree.lines
    is_code = tree.inside(tree.tagged("pre", "code", "select", "button")).take(lines.node)
    is_possible = (
        (lines.measures.link_length < lines.measures.length) & (lines.measures.symbols > 0) & ~is_code
    )
    for line in is_possible.nonzero()[0].tolist():
        text = texts[line]
        if len(text) > MAX_VALUE or not (":" in text[: MAX_LABEL + 2] or "：" in text[: MAX_LABEL + 2]):
            continue
        if text.endswith(COLONS) and len(_COLON.findall(text)) == 1:
            yield from _with_value_below(tree, line)
        elif tree.once(heading_levels)[line] > 3:
            yield from _in_line(tree, line)


def _with_value_below(tree: Tree, line: int) -> Iterator[Pair]:
    texts, lines = tree.line_texts, tree.lines
    label = as_label(texts[line])
    if (
        not label
        or label.count(" ") > 3
        or line + 1 == len(texts)
        or tree.tags[lines.block[line]] in ("dt", "th", "td")
    ):
        return
    if _COLON.search(texts[line + 1][: MAX_LABEL // 2]):
        return
    # The value is the largest element that starts with the next line, if it is a sibling of the label's.
    label_node, node = int(lines.node[line]), int(lines.node[line + 1])
    while tree.parents[node] > label_node:
        node = tree.parents[node]
    if tree.depth[label_node] - tree.depth[node] > 3:
        return
    is_own = node > label_node and tree.is_block[node]
    values = values_in(tree, node) if is_own else [texts[line + 1][:MAX_VALUE]]
    is_marked = label_node != lines.block[line] or tree.tags[label_node] != "p"
    is_short = values and max(map(len, values)) <= 2 * _LONGEST_PLAIN_VALUE
    if is_short and _is_field(label, values[0], is_marked=is_marked):
        yield Pair(label, tuple(values), label_node, node, "line")


def _in_line(tree: Tree, line: int) -> Iterator[Pair]:
    """A line may hold several pairs: "Source: Wire | Views: 41"."""
    slots = [slot for slot in range(tree.lines.start[line], tree.lines.stop[line]) if tree.slots[slot]]
    # NUL, which no parsed page has, marks where one element's text ends.
    text = "\0".join(tree.slots[slot] for slot in slots)
    fields: list[tuple[int, int]] = []
    for colon in _COLON.finditer(text):
        start = (
            _label_start(text, fields[-1][1] + 1, colon.start())
            if fields
            else text.rfind("|", 0, colon.start()) + 1
        )
        if start is not None and as_label(_plain(text[start : colon.start()])):
            fields.append((start, colon.start()))
        elif not fields:
            # What comes before the first label may be another value, such as a date.
            if (start := _label_start(text, 0, colon.start(), in_words=False)) is None:
                return
            fields.append((start, colon.start()))
    passed, position = 0, 0
    for number, (start, stop) in enumerate(fields, 1):
        written = text[stop + 1 : fields[number][0] if number < len(fields) else None]
        label, value = as_label(_plain(text[start:stop])), _plain(written)
        if label and label.startswith(_OPENING_BRACKETS) and not label.endswith(_CLOSING_BRACKETS):
            label, value = label[1:], value[:-1] if value.endswith(_CLOSING_BRACKETS) else value
        nodes = []
        for place in start + _margin(text[start:stop]), stop + 1 + _margin(written):
            passed, position = passed + text.count("\0", position, place), place
            nodes.append(int(tree.slot_node[slots[passed]]))
        if label and value and _is_field(label, value, is_marked=nodes[0] != nodes[1]):
            yield Pair(label, (value,), nodes[0], nodes[1], "line")


def _label_start(text: str, earliest: int, colon: int, *, in_words: bool = True) -> int | None:
    """Return where the label before *colon* starts, if something sets it apart from the value before it."""
    earliest = max(earliest, colon - MAX_LABEL)
    before = text[earliest:colon].rstrip("\0 \n\t\xa0")
    start = max((match.end() for match in _FIELD_BREAK.finditer(before)), default=0)
    # Chinese and Japanese labels hold no spaces.
    if in_words and before[-1:] > "\u3000":
        start = max(start, before.rfind(" ") + 1, before.rfind("\xa0") + 1)
    label = _plain(before[start:])
    return earliest + start if start and label and label.count(" ") < 3 and not label[0].islower() else None


def _is_field(label: str, value: str, *, is_marked: bool) -> bool:
    """Tell a field from a sentence with a colon, such as reported speech."""
    if value.startswith(_QUOTES) and (len(value) > 40 or "。" in value):
        return False
    is_wide = label[-1] > "\u3000"
    if is_marked:
        return label.count(" ") < 6
    if (
        len(value) > _LONGEST_PLAIN_VALUE
        or "," in label
        or (len(label) > 12 if is_wide else label.count(" ") > 3)
    ):
        return False
    if is_wide and len(label) > 6 and value.endswith(("。", "？", "！", "”")):
        return False
    return not (label.count(" ") > 1 and value.count(" ") > 6 and value.endswith((".", "!", "?")))


def _plain(text: str) -> str:
    return " ".join(text.replace("\0", "").split()).strip(_EDGES).removesuffix(" /").removesuffix(" -")


def _margin(text: str) -> int:
    return len(text) - len(text.lstrip("\0 \n\r\t\xa0"))
