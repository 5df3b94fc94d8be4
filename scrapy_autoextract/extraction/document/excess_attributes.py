"""Cuts down a tag with a huge number of attributes, which takes the parser quadratic time."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ..kernels import markup
from ..kernels.plain.markup import ATTRIBUTE, TAG_NAME

if TYPE_CHECKING:
    from collections.abc import Iterator

MAX_ATTRIBUTES = 512

_TOKEN = re.compile(
    rb"<!--.*?(?:-->|\Z)|%s(%s{0,%d})" % (TAG_NAME, ATTRIBUTE, MAX_ATTRIBUTES),
    re.DOTALL,
)
_ATTRIBUTE = re.compile(ATTRIBUTE)
_SOME_ATTRIBUTES = re.compile(ATTRIBUTE + b"{1,%d}" % MAX_ATTRIBUTES)
_RAW_TEXT = re.compile(rb"<(script|style|textarea|title)[\s/>]", re.IGNORECASE)


def without_excess_attributes(data: bytes) -> bytes:
    """Return *data* with only the first `MAX_ATTRIBUTES` attributes of each tag."""
    if not markup.may_have_crowded_tag(data, MAX_ATTRIBUTES):
        return data
    kept, copied = [], 0
    for tag, stop in _tags(data):
        if stop > tag.end():
            kept.append(data[copied : tag.end()])
            copied = stop
    return b"".join([*kept, data[copied:]])


def attribute_counts(data: bytes) -> Iterator[int]:
    """Yield how many attributes each tag has, up to `MAX_ATTRIBUTES`."""
    return (len(_ATTRIBUTE.findall(tag[1])) for tag, _ in _tags(data))


def _tags(data: bytes) -> Iterator[tuple[re.Match[bytes], int]]:
    """Yield each start tag with the attributes that it may keep, and where the rest of them stop."""
    position = 0
    while token := _TOKEN.search(data, position):
        position = token.end()
        if token[1] is None:
            continue
        while excess := _SOME_ATTRIBUTES.match(data, position):
            position = excess.end()
        yield token, position
        # A script's "a<b" starts no tag.
        if raw := _RAW_TEXT.match(data, token.start()):
            end = re.compile(b"</" + raw[1].lower(), re.IGNORECASE).search(data, position)
            position = end.end() if end else len(data)
