"""Loops over characters.

A table of *kinds* has a number for each code point up to U+FFFF. Higher code points take the last number.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from collections.abc import Iterable

    from numpy.typing import NDArray

    from ...types.arrays import Ints, Mask

GAP, LOWER, UPPER, WIDE = range(4)
"""The kinds of character that `hash_words` tells apart."""

_CHUNK = 1 << 17  # characters; with `_BATCH`, it bounds the temporary arrays on a huge page
_BATCH = 2000
_NOT_LETTERS = re.compile(r"[\W_]+")


def count_kinds(texts: list[str], kinds: NDArray[np.uint8], number: int) -> NDArray[np.int32]:
    """Return how many characters of each kind from 1 to *number* each text has. Blank texts have none."""
    filled = [index for index, text in enumerate(texts) if text and not text.isspace()]
    joined, width = "".join([texts[index] for index in filled]), number + 1
    ends = np.cumsum([len(texts[index]) for index in filled], dtype=np.int64)
    counts = np.zeros(len(filled) * width, np.int64)
    for start in range(0, len(joined), _CHUNK):
        codes = _codes(joined[start : start + _CHUNK])
        first, last = ends.searchsorted([start, start + len(codes)]).tolist()
        shares = np.minimum(ends[first : last + 1] - start, len(codes))
        shares[1:] -= shares[:-1].copy()
        cells = np.arange(0, width * len(shares), width).repeat(shares) + kinds.take(codes, mode="clip")
        counts[width * first : width * (last + 1)] += np.bincount(cells, None, width * len(shares))
    table = np.zeros((number, len(texts)), np.int32)
    table[:, filled] = counts.reshape(-1, width).T[1:]
    return table


def one_line(texts: list[str], is_apart: Mask, start: int, stop: int) -> str:
    """Join ``texts[start:stop]``, with a space before each that *is_apart*, and make all white space one space."""
    parts = zip(texts[start:stop], is_apart[start:stop].tolist(), strict=True)
    return " ".join("".join([" " + text if is_break else text for text, is_break in parts]).split())


def joined_runs(texts: list[str], start: Ints, stop: Ints) -> list[str]:
    """Join each run of *texts*, and make all white space one space."""
    runs = zip(start.tolist(), stop.tolist(), strict=True)
    wholes = ("".join(filter(None, texts[first:end])) for first, end in runs)
    # A text that needed no change is shared, which spares a huge page's memory.
    return [whole if (line := " ".join(whole.split())) == whole else line for whole in wholes]


def keyed_runs(texts: list[str], keys: Ints, start: int, stop: int, limit: int) -> list[tuple[str, int, int]]:
    """Return the text, start and stop of each run of ``texts[start:stop]`` with one key. Blank texts end no run.

    A run's text is its first *limit* characters, with all white space made one space.
    """
    runs: list[list[int]] = []
    for index in range(start, min(stop, len(texts))):
        if texts[index] and not texts[index].isspace():
            if runs and keys[runs[-1][0]] == keys[index]:
                runs[-1][1] = index + 1
            else:
                runs.append([index, index + 1])
    return [
        (" ".join("".join([text[:limit] for text in texts[first:end]])[:limit].split()), first, end)
        for first, end in runs
    ]


def only_letters(text: str) -> str:
    """Return the letters and digits of *text*."""
    return _NOT_LETTERS.sub("", text)


def hash_words(texts: list[str], kinds: NDArray[np.uint8]) -> tuple[NDArray[np.uint32], Ints]:
    """Return the hash of each word, and how many words each text has.

    A word ends at a `GAP`, and where an `UPPER` follows a `LOWER`. Each pair of `WIDE` characters is a word.
    """
    starts = range(0, len(texts) or 1, _BATCH)
    parts = [_hash_batch(texts[start : start + _BATCH], kinds) for start in starts]
    return np.concatenate([hashes for hashes, _ in parts]), np.concatenate([counts for _, counts in parts])


def _hash_batch(texts: list[str], table: NDArray[np.uint8]) -> tuple[NDArray[np.uint32], Ints]:
    codes = _codes(f" {' '.join(texts)} ")
    kinds = table.take(codes, mode="clip")
    letters = np.flatnonzero(kinds)
    kind, before = kinds.take(letters), kinds.take(letters - 1)
    is_wide = kind == WIDE
    begins = (before == GAP) | (before == WIDE) | is_wide | ((kind == UPPER) & (before == LOWER))
    starts = np.flatnonzero(begins)
    if not len(starts):
        return np.zeros(0, np.uint32), np.zeros(len(texts), np.int64)
    # Each letter is mixed with the one after it, which keeps their order and pairs CJK characters.
    lowered = codes | ((kinds == UPPER).astype(np.uint32) << 5)
    follows = np.where(is_wide, kinds.take(letters + 1) == WIDE, ~np.append(begins[1:], True))
    mixed = (lowered.take(letters) + (lowered.take(letters + 1) * follows << 16)) * np.uint32(0x9E3779B1)
    mixed = (mixed ^ (mixed >> 15)) * np.uint32(0x85EBCA6B)
    ends = np.cumsum(np.fromiter(map(len, texts), np.int64, len(texts)) + 1)
    owner = np.searchsorted(ends, letters.take(starts))
    return np.add.reduceat(mixed ^ (mixed >> 13), starts, dtype=np.uint32), np.bincount(
        owner, None, len(texts)
    )


def _codes(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


class Index:
    """Many short texts, to be searched for fixed strings. Neither has a NUL, and no string is empty."""

    def __init__(self, texts: list[str]) -> None:
        self._joined = "\0".join(texts)
        self._ends = np.cumsum(np.fromiter(map(len, texts), np.int64, len(texts)) + 1)

    def containing(self, parts: Iterable[str]) -> Mask:
        """Return which texts contain one of *parts*."""
        places, find = [], self._joined.find
        for part in parts:
            place = find(part)
            while place >= 0:
                places.append(place)
                place = find(part, place + 1)
        matches = np.zeros(len(self._ends), np.bool_)
        matches[np.searchsorted(self._ends, places, side="right")] = True
        return matches


def found_in(whole: str, texts: list[str], start: int, stop: int | None, least: int) -> Mask:
    """Return of each text whether it has *least* characters, and *whole* contains ``text[start:stop]``."""
    return np.array([len(text) >= least and text[start:stop] in whole for text in texts], np.bool_)
