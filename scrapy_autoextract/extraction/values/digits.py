"""Reads the digits of any script."""

from __future__ import annotations

import re

_OTHER_DIGIT = re.compile(r"[^\D0-9]|[٫٬]")
_SEPARATORS = {"٫": ".", "٬": ","}


def ascii_digits(text: str) -> str:
    """Return *text* with its digits as 0 to 9. Each character keeps its place.

    >>> ascii_digits("١٬٢٤٩٫٥٠ ১২")
    '1,249.50 12'
    """
    if text.isascii():
        return text
    return _OTHER_DIGIT.sub(lambda match: _SEPARATORS.get(match[0]) or str(int(match[0])), text)
