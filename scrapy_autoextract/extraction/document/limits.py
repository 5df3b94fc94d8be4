"""The size of page that is read. Within these limits, any page takes less than 1 GiB of memory."""

from __future__ import annotations

import re
from itertools import accumulate, islice
from typing import TYPE_CHECKING

from .excess_attributes import attribute_counts

if TYPE_CHECKING:
    from .tree import Tree

MAX_BYTES = 32 * 1024 * 1024
MAX_ELEMENTS = 500_000
MAX_LINES = 300_000
MAX_LINKS = 120_000
MAX_PAGE_ATTRIBUTES = 600_000

_START_TAG = re.compile(rb"<[A-Za-z]")
_BEFORE_ATTRIBUTE = b" \t\n\r\f\v/\"'"


def is_too_large_to_parse(data: bytes) -> bool:
    return len(data) > MAX_BYTES or _has_too_many_elements(data) or _has_too_many_attributes(data)


def is_too_large_to_read(tree: Tree) -> bool:
    if tree.size > MAX_LINKS:
        ways_to_link = tree.find("a"), tree.with_attr("onclick"), tree.with_attr("data-href")
        if len(set().union(*ways_to_link)) > MAX_LINKS:
            return True
    # Each element has a start and an end, and either may begin a line.
    return 2 * tree.size > MAX_LINES and len(tree.lines.start) > MAX_LINES


def _has_too_many_elements(data: bytes) -> bool:
    if len(data) < 3 * MAX_ELEMENTS or data.count(b"<") <= MAX_ELEMENTS:
        return False
    return any(islice(_START_TAG.finditer(data), MAX_ELEMENTS, None))


def _has_too_many_attributes(data: bytes) -> bool:
    if len(data) < 2 * MAX_PAGE_ATTRIBUTES or sum(map(data.count, _BEFORE_ATTRIBUTE)) <= MAX_PAGE_ATTRIBUTES:
        return False
    return any(count > MAX_PAGE_ATTRIBUTES for count in accumulate(attribute_counts(data)))
