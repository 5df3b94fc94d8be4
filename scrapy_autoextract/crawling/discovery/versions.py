"""Recognises the other versions of a documentation site, such as ``/docs/1.4/`` beside ``/docs/2.0/``."""

from __future__ import annotations

import re
from collections import Counter
from typing import TYPE_CHECKING

from ..urls import url_key

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence

_VERSION = re.compile(
    r"(?i)/((?:v(?:ersion)?-?)?\d+(?:\.(?:\d+|x)){1,3}|v\d+|latest|stable|current|dev|next|master)(?=/|$)"
)
_FEWEST_SHARED_PAGES = 2
_PREFERRED = ("stable", "current", "latest")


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
