"""Where the page's text looks like a date or a price. Rough and cheap: the models read these."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ...kernels import strings

if TYPE_CHECKING:
    from ...document.tree import Tree
    from ...types.arrays import Ints

_LONGEST_STAMP = 100
_DATE = re.compile(
    r"\d(?:(?<=[12][09]\d\d)(?<!\d{5})(?:\s?[-/.年년]\s?\d|(?<=[\s/.,-]\d{4})(?![\d%]))"
    r"|\d\.\d\d\.\d\d(?!\d)|\d?[-/月]\d\d?(?!\d)|:\d\d|\s?(?:分钟|小时|小時|天|日|時間|分|周|个月)前"
    r"|\s(?:min|hour|hr|day|week|month|year)\w{0,5}\sago|[\s-](?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
    r"|(?<=(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)\s\d))[^\0]*"
)
_PRICE = re.compile(r"(?:[$€£¥￥₽₩₹元円원]|zł|Kč|руб|USD|EUR|GBP|CHF|kr\b|Rs\b)[^\0]*")


@dataclass(frozen=True, eq=False)
class ValueSlots:
    """Slots, in page order."""

    dates: Ints
    prices: Ints


def value_slots(tree: Tree) -> ValueSlots:
    """Call it through `Tree.once`."""
    digits = tree.measures.digits
    own_digits = digits - np.bincount(tree.parent[1:], digits[1:], tree.size)
    slots = (own_digits > 0)[tree.slot_node].nonzero()[0]
    texts = strings.joined_runs(tree.slots, slots, slots + 1)
    texts = [text if len(text) <= _LONGEST_STAMP else "" for text in texts]
    # One search of the joined texts costs far less than one search of each.
    joined = "\0".join(texts)
    ends = np.cumsum(np.fromiter(map(len, texts), np.int64, len(texts)) + 1)

    def matching(pattern: re.Pattern[str]) -> Ints:
        return slots[ends.searchsorted([found.start() for found in pattern.finditer(joined)], side="right")]

    dates = matching(_DATE)
    if times := tree.find("time"):
        dates = np.union1d(dates, tree.opening[times])
    return ValueSlots(dates, matching(_PRICE))


def count_between(places: Ints, start: Ints, stop: Ints) -> Ints:
    """Return how many of the sorted *places* fall in each span."""
    return places.searchsorted(stop) - places.searchsorted(start)
