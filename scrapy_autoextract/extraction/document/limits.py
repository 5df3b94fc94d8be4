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
MAX_LINKS = 100_000
MAX_PAGE_ATTRIBUTES = 600_000

_START_TAG = re.compile(rb"<[A-Za-z]")
_BEFORE_ATTRIBUTE = b" \t\n\r\f\v/\"'"


def is_too_large_to_parse(data: bytes) -> bool:
    return (
        len(data) > MAX_BYTES
        or _has_more_elements(data, _limit(MAX_ELEMENTS, data))
        or _has_more_attributes(data, _limit(MAX_PAGE_ATTRIBUTES, data))
    )


def is_too_large_to_read(tree: Tree, data: bytes) -> bool:
    most_links, most_lines = _limit(MAX_LINKS, data), _limit(MAX_LINES, data)
    if tree.size > most_links:
        ways_to_link = tree.find("a"), tree.with_attr("onclick"), tree.with_attr("data-href")
        if len(set().union(*ways_to_link)) > most_links:
            return True
    # Each element has a start and an end, and either may begin a line.
    return 2 * tree.size > most_lines and len(tree.lines.start) > most_lines


def _limit(most: int, data: bytes) -> int:
    """The text of a very long page takes half of the memory, so such a page may have half as much else."""
    return most // 2 if len(data) > MAX_BYTES // 2 else most


def _has_more_elements(data: bytes, most: int) -> bool:
    if len(data) < 3 * most or data.count(b"<") <= most:
        return False
    return any(islice(_START_TAG.finditer(data), most, None))


def _has_more_attributes(data: bytes, most: int) -> bool:
    if len(data) < 2 * most or len(data) - len(data.translate(None, _BEFORE_ATTRIBUTE)) <= most:
        return False
    return any(count > most for count in accumulate(attribute_counts(data)))
