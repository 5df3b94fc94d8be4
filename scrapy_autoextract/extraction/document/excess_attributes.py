"""Cuts down a tag with a huge number of attributes, which takes the parser quadratic time."""

from __future__ import annotations

import re

from ..kernels import markup
from ..kernels.plain.markup import ATTRIBUTE, TAG_NAME

MAX_ATTRIBUTES = 512

_TOKEN = re.compile(
    rb"<!--.*?(?:-->|\Z)|(%s%s{0,%d})" % (TAG_NAME, ATTRIBUTE, MAX_ATTRIBUTES),
    re.DOTALL,
)
_SOME_ATTRIBUTES = re.compile(ATTRIBUTE + b"{1,%d}" % MAX_ATTRIBUTES)
_RAW_TEXT = re.compile(rb"<(script|style|textarea|title)[\s/>]", re.IGNORECASE)


def without_excess_attributes(data: bytes) -> bytes:
    """Return *data* with only the first `MAX_ATTRIBUTES` attributes of each tag."""
    if not markup.may_have_crowded_tag(data, MAX_ATTRIBUTES):
        return data
    kept, copied, position = [], 0, 0
    while token := _TOKEN.search(data, position):
        position = token.end()
        if not token[1]:
            continue
        while excess := _SOME_ATTRIBUTES.match(data, position):
            position = excess.end()
        if position > token.end():
            kept.append(data[copied : token.end()])
            copied = position
        # A script's "a<b" starts no tag.
        if raw := _RAW_TEXT.match(data, token.start()):
            end = re.compile(b"</" + raw[1].lower(), re.IGNORECASE).search(data, position)
            position = end.end() if end else len(data)
    return b"".join([*kept, data[copied:]])
