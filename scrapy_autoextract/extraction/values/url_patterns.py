"""Learns how an address is made from a row's values, from a few examples."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING
from urllib.parse import quote, quote_plus

from ..document.urls import absolute_url

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Mapping, Sequence

    Example = tuple[str, Mapping[str, str]]
    """An address, and the named values of the row that leads to it."""

# A slot's first character says how its value is escaped.
_ESCAPES: dict[str, Callable[[str], str]] = {
    "%": lambda value: quote(value, safe="!'()*"),
    "=": str,
    "+": quote_plus,
}
_SLOT = re.compile(r"\{([%=+])([^{}]*)\}")
_MOST_SLOTS = 4


def fill_pattern(pattern: str, values: Mapping[str, str]) -> str | None:
    """Return ``None`` if a value is missing.

    >>> fill_pattern("/view?ref={%Reference}", {"Reference": "RC/7"})
    '/view?ref=RC%2F7'
    """
    if not all(values.get(name) for _, name in _SLOT.findall(pattern)):
        return None
    return _SLOT.sub(lambda slot: _ESCAPES[slot[1]](values[slot[2]]), pattern)


def learn_pattern(examples: Sequence[Example], base_url: str) -> str | None:
    """Return a pattern that gives every example's address, and a different one for each.

    >>> learn_pattern([("https://a.example/v2/7", {"n": "7"}), ("https://a.example/v2/2", {"n": "2"})], "")
    'https://a.example/v2/{%n}'
    """
    if len({url for url, _ in examples}) < max(2, len(examples)):
        return None
    urls, rows = [url for url, _ in examples], [values for _, values in examples]
    names = [name for name in rows[0] if all(row.get(name) for row in rows) and not {"{", "}"} & set(name)]
    for name in names:
        if [absolute_url(row[name], base_url) for row in rows] == urls:
            return "{=" + name + "}"
    varying = [name for name in names if len({row[name] for row in rows}) > 1]
    slots = {
        f"{{{mark}{name}}}": [escape(row[name]) for row in rows]
        for name in varying
        for mark, escape in _ESCAPES.items()
    }
    return next(_patterns(urls, slots, _MOST_SLOTS), None)


def _patterns(rests: list[str], slots: Mapping[str, list[str]], slots_left: int) -> Iterator[str]:
    """Yield the ways to write all of *rests* as shared text and slots."""
    if len(set(rests)) == 1:
        yield rests[0]
        return
    for at in range(len(rests[0]) if slots_left else 0):
        # A slot in the middle of a number would fit 41 and 42 as "4" and a last digit, and then fail on 39.
        for slot, values in () if at and rests[0][at - 1].isdigit() else slots.items():
            pairs = list(zip(rests, values, strict=True))
            if all(rest.startswith(value, at) for rest, value in pairs):
                after = [rest[at + len(value) :] for rest, value in pairs]
                if not after[0][:1].isdigit():
                    yield from (rests[0][:at] + slot + end for end in _patterns(after, slots, slots_left - 1))
        if len({rest[at : at + 1] for rest in rests}) > 1:
            return
