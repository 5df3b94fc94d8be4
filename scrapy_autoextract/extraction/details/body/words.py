"""Splits many strings into words at once, and names each word by a hash."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ... import kernels
from ...kernels.plain.strings import GAP, LOWER, UPPER, WIDE

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from ...types.arrays import Ints

_KINDS = np.full(0x10000, GAP, np.uint8)
for _first, _last, _kind in (
    (0x41, 0x5A, UPPER),
    (0x61, 0x7A, LOWER),
    (0xC0, 0x1FFF, LOWER),
    (0x3040, 0x9FFF, WIDE),
    (0xAC00, 0xD7AF, WIDE),
    (0xA9, 0xA9, WIDE),  # ©
):
    _KINDS[_first : _last + 1] = _kind


@dataclass(frozen=True, eq=False)
class Words:
    hashes: NDArray[np.uint32]
    counts: Ints
    """How many words each string has."""

    @cached_property
    def owner(self) -> Ints:
        """For each word, the index of the string that it is from."""
        return np.arange(len(self.counts)).repeat(self.counts)


def words_of(strings: list[str]) -> Words:
    """Split at anything but a letter, and inside camelCase. In CJK text each pair of characters is a word.

    >>> words = words_of(["mainNav", "nav-2"])
    >>> words.owner.tolist(), bool(words.hashes[1] == words.hashes[2])
    ([0, 0, 1], True)
    """
    return Words(*kernels.strings.hash_words(strings, _KINDS))
