"""Joins words into fragments, and lines into running text."""

from __future__ import annotations

import re
from itertools import groupby, pairwise
from typing import TYPE_CHECKING

from .geometry import Fragment, lines_of

if TYPE_CHECKING:
    from collections.abc import Collection, Iterable

    from .geometry import Line, Word

UNSPACED = "\u0e00-\u0e7f\u3000-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uffef"
IS_UNSPACED = re.compile(f"[{UNSPACED}]")
RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
COMPOUND = re.compile(r"(?<![^\W\d])[^\W\d]{1,30}-[^\W\d]{1,30}")
_WIDEST_SPACE = 1.2  # in heights of a line

_FIGURE = re.compile(r"[\W\d]{1,30}")
_NARROWEST_SPACE = 0.15
_LEFT_TO_RIGHT = re.compile(r"[A-Za-z\d]")


def fragments_of(words: Iterable[Word]) -> list[Fragment]:
    """Group the words that were drawn one after the other on one line, with no wide gap."""
    runs: list[list[Word]] = []
    for word in words:
        if runs and _is_beside(runs[-1][-1], word):
            runs[-1].append(word)
        else:
            runs.append([word])
    return list(map(as_fragment, runs))


def as_fragment(words: list[Word]) -> Fragment:
    usual = (
        sorted(words, key=lambda word: word.size)[len(words) // 2]
        if len(words) > 2
        else max(words, key=lambda word: len(word.text))
    )
    text = "".join(" " + word.text if word.is_spaced else word.text for word in words).lstrip()
    left, right = min(word.left for word in words), max(word.right for word in words)
    return Fragment(text, left, right, usual.top, usual.size, words)


def _is_beside(before: Word, word: Word) -> bool:
    size = max(before.size, word.size)
    gap = max(word.left - before.right, before.left - word.right)
    return (
        gap <= _WIDEST_SPACE * size
        and abs(word.top + word.size / 2 - before.top - before.size / 2) <= 0.6 * size
    )


def is_figure(text: str) -> bool:
    return bool(_FIGURE.fullmatch(text))


def cell_text(words: list[Word]) -> str:
    return joined([line_text(line) for line in lines_of(fragments_of(words))])


def line_text(line: Line) -> str:
    if any(RIGHT_TO_LEFT.search(fragment.text) for fragment in line):
        words = [word for fragment in line for word in fragment.words]
        if 2 * sum(bool(RIGHT_TO_LEFT.search(word.text)) for word in words) >= len(words):
            return _from_the_right(words)
    parts = [line[0].text]
    for before, fragment in pairwise(line):
        parts += " " if fragment.left - before.right > _NARROWEST_SPACE * fragment.size else "", fragment.text
    return "".join(parts)


def _from_the_right(words: list[Word]) -> str:
    """Latin words and numbers keep their own order within a line of Arabic or Hebrew."""
    ordered: list[Word] = []
    from_right = sorted(words, key=lambda word: -word.left - word.right)
    for is_latin, run in groupby(
        from_right,
        lambda word: bool(_LEFT_TO_RIGHT.search(word.text)) and not RIGHT_TO_LEFT.search(word.text),
    ):
        ordered += list(run)[:: -1 if is_latin else 1]
    parts = [ordered[0].text]
    for before, word in pairwise(ordered):
        gap = max(word.left - before.right, before.left - word.right)
        is_other_script = (
            before.text[-1].isalpha()
            and word.text[0].isalpha()
            and before.text.isascii() != word.text.isascii()
        )
        parts += " " if gap > 0.1 * word.size or is_other_script else "", word.text
    return "".join(parts)


def joined(lines: list[str], compounds: Collection[str] = ()) -> str:
    """Join words that were split at a line's end. One of *compounds* keeps its hyphen."""
    parts = lines[:1]
    for text in lines[1:]:
        before = parts[-1]
        if before.endswith("\xad"):
            parts[-1] = before[:-1]
        elif before.endswith(("-", "‐")) and before[-2:-1].isalnum():
            word = COMPOUND.match(f"{before[:-1].rpartition(' ')[2]}-{text[:30]}")
            if before[-2].isalpha() and text[0].islower() and not (word and word[0].lower() in compounds):
                parts[-1] = before[:-1]
        elif not (IS_UNSPACED.match(before[-1]) or IS_UNSPACED.match(text)):
            parts.append(" ")
        parts.append(text)
    return "".join(parts).replace("\xad", "")
