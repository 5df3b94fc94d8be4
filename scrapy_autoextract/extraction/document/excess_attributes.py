"""Cuts down a tag with a huge number of attributes, which takes the parser quadratic time."""

from __future__ import annotations

import re

import numpy as np

MAX_ATTRIBUTES = 512

# Each part can end in one place only, so a failed match does not try other ways to split a tag.
_NAME = rb"<[A-Za-z][^\s/>]*(?![^\s/>])"
_ATTRIBUTE = (
    rb"(?:[\s/]*[^\s/>][^\s/>=]*(?![^\s/>=])"
    rb"""(?:\s*=\s*(?:"[^"]*"|'[^']*'|(?!["'\s])[^\s>]*(?![^\s>]))|(?!\s*=)))"""
)
_MANY = _ATTRIBUTE + b"{%d}" % (MAX_ATTRIBUTES // 2)
_TAG_START = re.compile(rb"<[A-Za-z]")
_CROWDED_TAG = re.compile(_NAME + _MANY)
_MANY_ATTRIBUTES = re.compile(_MANY)
_TOKEN = re.compile(
    rb"<!--.*?(?:-->|\Z)|(%s%s{0,%d})" % (_NAME, _ATTRIBUTE, MAX_ATTRIBUTES),
    re.DOTALL,
)
_SOME_ATTRIBUTES = re.compile(_ATTRIBUTE + b"{1,%d}" % MAX_ATTRIBUTES)
_RAW_TEXT = re.compile(rb"<(script|style|textarea|title)[\s/>]", re.IGNORECASE)


def without_excess_attributes(data: bytes) -> bytes:
    """Return *data* with only the first `MAX_ATTRIBUTES` attributes of each tag."""
    if not _may_have_excess(data):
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


def _may_have_excess(data: bytes) -> bool:
    """A crowded tag either runs a long way with no ">", or has one inside a quoted value."""
    codes = np.frombuffer(data, np.uint8)
    brackets = np.flatnonzero(codes == ord(">"))
    ends = np.concatenate(([0], brackets, [len(data)]))
    for gap in np.flatnonzero(np.diff(ends) > MAX_ATTRIBUTES).tolist():
        start = _TAG_START.search(data, ends[gap], ends[gap + 1])
        if start and _CROWDED_TAG.match(data, start.start()):
            return True
    for quote in b"\"'":
        quotes = np.flatnonzero(codes == quote)
        before = codes[quotes[:-1] - 1]
        opening = np.flatnonzero((before == ord("=")) | (before <= ord(" ")))
        closing = quotes[opening + 1]
        holds_bracket = brackets.searchsorted(closing) > brackets.searchsorted(quotes[opening])
        if any(_MANY_ATTRIBUTES.match(data, end + 1) for end in closing[holds_bracket].tolist()):
            return True
    return False
