"""Counts kinds of character in many strings at once."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..kernels import strings

if TYPE_CHECKING:
    from numpy.typing import NDArray

_SPACE, _LETTER, _WIDE, _DIGIT, _COMMA, _STOP, _SYMBOL = range(7)

_KINDS = np.full(0x10000, _LETTER, np.uint8)
for _first, _last, _kind in (
    (0x21, 0x2F, _SYMBOL),
    (0x3A, 0x40, _SYMBOL),
    (0x5B, 0x60, _SYMBOL),
    (0x7B, 0xBF, _SYMBOL),
    (0x2010, 0x2BFF, _SYMBOL),
    (0x3001, 0x303F, _SYMBOL),
    (0xE000, 0xF8FF, _SYMBOL),
    (0xFF00, 0xFF20, _SYMBOL),
    (0x3040, 0x9FFF, _WIDE),
    (0xAC00, 0xD7AF, _WIDE),
    (0xF900, 0xFAFF, _WIDE),
    (0x30, 0x39, _DIGIT),
    (0xFF10, 0xFF19, _DIGIT),
    (0x00, 0x20, _SPACE),
    (0x2000, 0x200F, _SPACE),
):
    _KINDS[_first : _last + 1] = _kind
# Where the ten digits start in the Arabic, Persian, Indic, Thai, Lao, Tibetan, Burmese and Khmer scripts.
for _first in 0x660, 0x6F0, *range(0x966, 0xDE7, 0x80), 0xE50, 0xED0, 0xF20, 0x1040, 0x17E0:
    _KINDS[_first : _first + 10] = _DIGIT
for _characters, _kind in ("\xa0\u3000\ufeff", _SPACE), (",;，、；،", _COMMA), (".!?。！？…؟।", _STOP):
    _KINDS[[ord(character) for character in _characters]] = _kind


def count(texts: list[str]) -> NDArray[np.int32]:
    """Return six rows with a column for each text: length, wide, digits, commas, stops, symbols.

    Length leaves out white space, and counts a Chinese, Japanese or Korean ("wide") character as
    two, so that a headline is about as long in any language.

    >>> count(["Hi, you.", "三号线 3"]).T.tolist()
    [[7, 0, 0, 1, 1, 0], [7, 3, 1, 0, 0, 0]]
    """
    table = strings.count_kinds(texts, _KINDS, _SYMBOL)
    table[0] = table.sum(axis=0) + table[1]
    return table
