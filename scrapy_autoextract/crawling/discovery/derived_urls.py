"""Addresses that are another page's with something added, such as ``?action=edit`` or ``/reviews/``."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from ...extraction.urls import is_tracking_parameter
from ..crawl_page import detail_key
from ..details.item_fields import record_id
from ..urls import url_key

if TYPE_CHECKING:
    from collections.abc import Iterator

    from ...state.store import Store

_DIGITS = re.compile(r"\d+")
_WORD = re.compile(r"[a-z_-]{1,20}")
_MOST_PARAMETERS = 8
_MOST_SEGMENTS = 3


@dataclass(frozen=True)
class Derivation:
    addition: str
    """The added part without its numbers, so that it is the same for every article."""
    base_url: str
    base_title: str | None

    @property
    def is_by_query(self) -> bool:
        return self.addition.startswith("?")


class DerivedUrls:
    def __init__(self, store: Store) -> None:
        self._store = store

    def is_view_of_known_page(self, url: str) -> bool:
        """Return whether *url* adds parameters to those of any page that the crawl knows, lists included."""
        keys = (url_key(base) for base, _ in shorter_urls(url) if "?" in base)
        return any(self._store.find(f"{kind} {key}") for key in keys for kind in ("page", "item"))

    def of(self, url: str) -> Derivation | None:
        """Return how *url* is made from the address of an article that the crawl knows."""
        for base, addition in shorter_urls(url):
            state, known = self._store.find(detail_key(base)) or (None, None)
            if known and (state != "done" or known.is_stored):
                record = self._store.record(known.key, record_id(known.key))
                title = (known.entry and known.entry["title"]) or (record and record.values["title"])
                return Derivation(addition, base, title or self._store.get(f"title {record_id(known.key)}"))
        return None


def shorter_urls(url: str) -> Iterator[tuple[str, str]]:
    """Yield the addresses that *url* may be made from, each with the addition.

    >>> list(shorter_urls("https://wiki.example/w?title=Mill&action=edit"))[1]
    ('https://wiki.example/w?title=Mill', '?action=edit')
    >>> list(shorter_urls("https://news.example/story/index.html"))
    []
    """
    parts = urlsplit(url)._replace(fragment="")
    pairs = [pair for pair in parts.query.split("&") if pair and not is_tracking_parameter(pair)][
        :_MOST_PARAMETERS
    ]
    choices = [[], *([pair] for pair in pairs), *([p for p in pairs if p != pair] for pair in pairs)]
    for kept in dict.fromkeys(tuple(choice) for choice in choices if len(choice) < len(pairs)):
        added = sorted(_without_value(pair) for pair in pairs if pair not in kept)
        yield parts._replace(query="&".join(kept)).geturl(), "?" + "&".join(added)
    segments = parts.path.rstrip("/").split("/")
    if url_key(f"//host{parts.path}") == url_key(f"//host{'/'.join(segments[:-1])}"):
        del segments[-1]  # "index.html" adds nothing
    for cut in range(1, min(_MOST_SEGMENTS, len(segments) - 2) + 1):
        added_path = _DIGITS.sub("0", "/".join(segments[-cut:]))
        yield parts._replace(path="/".join(segments[:-cut]) + "/", query="").geturl(), f"/{added_path}"


def _without_value(pair: str) -> str:
    """Drop a parameter's value unless it is a word, which may name an action."""
    name, _, value = pair.partition("=")
    return pair if _WORD.fullmatch(value) else name
