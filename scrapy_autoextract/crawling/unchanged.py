"""Recognises a page that is as it was, by its bytes, so that it need not be read again."""

from __future__ import annotations

import re
from hashlib import sha256
from typing import TYPE_CHECKING

from .compare import extractor_version

if TYPE_CHECKING:
    from .sources import Source

# No pattern reads past the next "<", or past the next script tag, so the time is linear. A "<script" in a comment,
# an attribute or JSON starts no script, and the text after it is kept because the next such tag is no plain end tag.
_SCRIPT_OR_TOKEN = re.compile(
    rb"<(?:script(?=[\s>])(?![^<>]{0,500}(?i:json|math))(?:[^<]++|<(?![\\/]{0,2}(?i:script)))*+(?=</)"
    rb"|!--[^<>]*+>|input(?=[^<>]{0,300}hidden)[^<>]*+|meta(?=[^<>]{0,300}(?:csrf|token|nonce))[^<>]*+"
    rb"|link(?=[^<>]{0,300}(?:stylesheet|nonce))[^<>]*+|style(?=[^<>]{0,300}nonce)[^<>]*+)"
)


def fingerprint(source: Source, url: str, body: bytes, *, uses_scripts: bool) -> str:
    """Return a digest of the bytes, and one that survives new tokens and scripts.

    A page whose scripts hold its prices or its text has only the first, and so has a file.
    """
    exact = _digest(source, url, body)
    return (
        exact
        if uses_scripts or b"<" not in body[:1024].lstrip()[:4]
        else f"{exact} {_loose(source, url, body)}"
    )


def is_unchanged(stored: str | None, source: Source, url: str, body: bytes) -> bool:
    """*stored* is the `fingerprint` of the last reading. It also differs if the extractor or the options do."""
    exact, _, loose = (stored or "").partition(" ")
    return bool(exact) and (
        exact == _digest(source, url, body) or (bool(loose) and loose == _loose(source, url, body))
    )


def _loose(source: Source, url: str, body: bytes) -> str:
    return _digest(source, url, _SCRIPT_OR_TOKEN.sub(b"", body))


def _digest(source: Source, url: str, body: bytes) -> str:
    options = source.options
    schema = options.schema.names if options.schema else ()
    reading: tuple[object, ...] = (
        extractor_version(),
        url,
        sorted(source.wanted),
        options.hints.digest,
        options.time_zone,
        schema,
    )
    reading += options.read_attachments, options.ocr
    digest = sha256(repr(reading).encode(errors="replace"))
    digest.update(body)
    return digest.hexdigest()[:20]
