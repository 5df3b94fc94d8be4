"""Splits many strings into words at once, and names each word by a hash."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from ...document.tree import Ints

_BATCH = 2000  # bounds the temporary arrays on a huge page
_GAP, _LOWER, _UPPER, _WIDE = range(4)
_KINDS = np.full(0x10000, _GAP, np.uint8)
for _first, _last, _kind in (
    (0x41, 0x5A, _UPPER),
    (0x61, 0x7A, _LOWER),
    (0xC0, 0x1FFF, _LOWER),
    (0x3040, 0x9FFF, _WIDE),
    (0xAC00, 0xD7AF, _WIDE),
    (0xA9, 0xA9, _WIDE),  # ©
):
    _KINDS[_first : _last + 1] = _kind


@dataclass(frozen=True, eq=False)
class Words:
    hashes: NDArray[np.uint32]
    owner: Ints
    """For each word, the index of the string that it is from."""
    strings: int

    def total(self, values: NDArray[np.generic] | None = None) -> NDArray[np.float32]:
        """Return the sum of *values*, one for each word, over each string."""
        return np.bincount(self.owner, values, self.strings).astype(np.float32)

    def highest(self, values: NDArray[np.float32]) -> NDArray[np.float32]:
        """Return the highest of *values* in each string, or 0 if that is higher."""
        found = np.zeros(self.strings, np.float32)
        np.maximum.at(found, self.owner, values)
        return found


def words_of(strings: list[str]) -> Words:
    """Split at anything but a letter, and inside camelCase. In CJK text each pair of characters is a word.

    >>> words = words_of(["mainNav", "nav-2"])
    >>> words.owner.tolist(), bool(words.hashes[1] == words.hashes[2])
    ([0, 0, 1], True)
    """
    if len(strings) <= _BATCH:
        return _words_of_batch(strings)
    starts = range(0, len(strings), _BATCH)
    parts = [_words_of_batch(strings[start : start + _BATCH]) for start in starts]
    owners = [part.owner + start for part, start in zip(parts, starts, strict=True)]
    return Words(np.concatenate([part.hashes for part in parts]), np.concatenate(owners), len(strings))


def _words_of_batch(strings: list[str]) -> Words:
    codes = np.frombuffer(f" {' '.join(strings)} ".encode("utf-32-le", "replace"), np.uint32)
    kinds = _KINDS.take(codes, mode="clip")
    letters = np.flatnonzero(kinds)
    kind, before = kinds.take(letters), kinds.take(letters - 1)
    is_wide = kind == _WIDE
    begins = (before == _GAP) | (before == _WIDE) | is_wide | ((kind == _UPPER) & (before == _LOWER))
    starts = np.flatnonzero(begins)
    if not len(starts):
        return Words(np.zeros(0, np.uint32), starts, len(strings))
    # Each letter is mixed with the one after it, which keeps their order and pairs CJK characters.
    lowered = codes | ((kinds == _UPPER).astype(np.uint32) << 5)
    follows = np.where(is_wide, kinds.take(letters + 1) == _WIDE, ~np.append(begins[1:], True))
    mixed = (lowered.take(letters) + (lowered.take(letters + 1) * follows << 16)) * np.uint32(0x9E3779B1)
    mixed = (mixed ^ (mixed >> 15)) * np.uint32(0x85EBCA6B)
    ends = np.cumsum(np.fromiter(map(len, strings), np.int64, len(strings)) + 1)
    owner = np.searchsorted(ends, letters.take(starts))
    return Words(np.add.reduceat(mixed ^ (mixed >> 13), starts, dtype=np.uint32), owner, len(strings))
