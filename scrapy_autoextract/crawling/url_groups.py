"""Groups addresses that behave alike: those made from an article's, those of one pattern, and a manual's versions."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple
from urllib.parse import urlsplit

from ..extraction.document.urls import is_tracking_parameter
from .urls import namespace_of, shape_of, site_of, url_key

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence

_DIGITS = re.compile(r"\d+")
_WORD = re.compile(r"[a-z_-]{1,20}")
_MOST_PARAMETERS = 8
_MOST_SEGMENTS = 3

_VERSION = re.compile(
    r"(?i)/((?:v(?:ersion)?-?)?\d+(?:\.(?:\d+|x)){1,3}|v\d+|latest|stable|current|dev|next|master)(?=/|$)"
)
_FEWEST_SHARED_PAGES = 2
_PREFERRED = ("stable", "current", "latest")


class UrlGroup(NamedTuple):
    kind: Literal["query", "suffix", "namespace", "pattern", "facets"]
    """The first two are what the addresses add to a known article's."""
    name: str


def pattern_group(url: str) -> UrlGroup:
    """Each wiki namespace, as in ``Talk:Mill``, has its own."""
    namespace = namespace_of(url)
    return (
        UrlGroup("namespace", f"{site_of(url)} {namespace}")
        if namespace
        else UrlGroup("pattern", shape_of(url))
    )


def facet_group(url: str) -> UrlGroup:
    """Search filters combine into endless sets of parameters, so all sets of two or more also count as one group."""
    path, _, query = shape_of(url).partition("?")
    return UrlGroup("facets", path if "&" in query else "")


@dataclass(frozen=True)
class Derivation:
    addition: str
    """The added part without its numbers, so that it is the same for every article."""
    base_url: str
    base_title: str | None

    @property
    def is_by_query(self) -> bool:
        return self.addition.startswith("?")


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


class Versions:
    """Decides which version is crawled. *is_known* says whether the crawl has seen the page with a given key."""

    def __init__(self, is_known: Callable[[str], bool]) -> None:
        self._is_known = is_known
        self._current: dict[str, str] = {}
        """The folder of the version that is read, by the folder that holds the versions."""
        self._others: set[str] = set()

    def note(self, url: str, links: Sequence[str]) -> None:
        """The first page that links to versions decides which is current: its own, or its most linked one."""
        keys = [url_key(link) for link in links]
        for parent, folder in _folders(url_key(url)):
            self._current.setdefault(parent, folder)
        linked = Counter(pair for key in keys for pair in _folders(key) if pair[0] not in self._current)
        for parent in {parent for parent, _ in linked}:
            counts = {folder: count for (holder, folder), count in linked.items() if holder == parent}
            plain = sum(key.startswith(f"{parent}/") for key in keys) - sum(counts.values())
            best = max(
                counts, key=lambda folder: (counts[folder], folder.endswith(_PREFERRED), _numbers(folder))
            )
            self._current[parent] = parent if plain > counts[best] else best

    def is_other(self, url: str, links: Sequence[str] = ()) -> bool:
        """Return whether a page belongs to another version.

        Given the page's *links*, also decide this for its folder. Release notes have folders with such names
        too, but their pages have no counterparts in the current version.
        """
        key = url_key(url)
        for parent, folder in _folders(key):
            current = self._current.get(parent, folder)
            if current != folder and folder not in self._others:
                inside = {other for other in (key, *map(url_key, links)) if other.startswith(f"{folder}/")}
                if (
                    sum(self._is_known(current + other[len(folder) :]) for other in inside)
                    >= _FEWEST_SHARED_PAGES
                ):
                    self._others.add(folder)
            if folder in self._others:
                return True
        return False


def _folders(key: str) -> Iterator[tuple[str, str]]:
    return ((key[: match.start()], key[: match.end()]) for match in _VERSION.finditer(key.partition("?")[0]))


def _numbers(folder: str) -> list[int]:
    return [int(number[:9]) for number in re.findall(r"\d+", folder.rpartition("/")[2])]
