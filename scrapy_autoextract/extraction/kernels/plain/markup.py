"""Scans a page's bytes before they are parsed."""

from __future__ import annotations

import re

import numpy as np

# Each part can end in one place only, so a failed match does not try other ways to split a tag.
TAG_NAME = rb"<[A-Za-z][^\s/>]*(?![^\s/>])"
ATTRIBUTE = (
    rb"(?:[\s/]*[^\s/>][^\s/>=]*(?![^\s/>=])"
    rb"""(?:\s*=\s*(?:"[^"]*"|'[^']*'|(?!["'\s])[^\s>]*(?![^\s>]))|(?!\s*=)))"""
)
_TAG_START = re.compile(rb"<[A-Za-z]")


def may_have_crowded_tag(data: bytes, limit: int) -> bool:
    """Return ``False`` only if no tag has more than *limit* attributes.

    A crowded tag either runs a long way with no ">", or has one inside a quoted value.
    """
    many = ATTRIBUTE + b"{%d}" % (limit // 2)
    crowded_tag, many_attributes = re.compile(TAG_NAME + many), re.compile(many)
    codes = np.frombuffer(data, np.uint8)
    brackets = np.flatnonzero(codes == ord(">"))
    ends = np.concatenate(([0], brackets, [len(data)]))
    for gap in np.flatnonzero(np.diff(ends) > limit).tolist():
        start = _TAG_START.search(data, ends[gap], ends[gap + 1])
        if start and crowded_tag.match(data, start.start()):
            return True
    for quote in b"\"'":
        quotes = np.flatnonzero(codes == quote)
        before = codes[quotes[:-1] - 1]
        opening = np.flatnonzero((before == ord("=")) | (before <= ord(" ")))
        closing = quotes[opening + 1]
        holds_bracket = brackets.searchsorted(closing) > brackets.searchsorted(quotes[opening])
        if any(many_attributes.match(data, end + 1) for end in closing[holds_bracket].tolist()):
            return True
    return False
