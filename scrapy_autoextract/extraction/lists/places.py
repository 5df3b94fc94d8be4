"""Where a page's links stand, so that a crawl can tell its list from its sidebar by what an earlier run saw."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import TYPE_CHECKING
from zlib import crc32

from .links.anchors import page_links

if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..document.tree import Tree
    from ..types.entries import Entry
    from ..types.findings import FoundEntry

_NAME = re.compile(r"[^\s\d]*")
_TOO_FEW_FOR_A_LIST = 2


@dataclass(frozen=True)
class LinkPlaces:
    """A *place* is a checksum of the tags and classes from the root down to a link."""

    title: str
    """The page's ``<title>``."""
    of_entries: dict[str, int]
    """By the entry's URL."""
    counts: dict[int, int]
    """How many links stand in each place."""
    lone_links: dict[int, list[Entry]]
    """The links of the places that have too few to be found as a list."""


def link_places(tree: Tree, entries: Sequence[FoundEntry]) -> LinkPlaces:
    known = {0: 0}

    def place_of(node: int) -> int:
        path = []
        while node not in known:
            path.append(node)
            node = tree.parents[node]
        for child in reversed(path):
            written = (tree.attr(child, "class") or tree.attr(child, "id") or "").strip()
            name = f"{tree.tags[child]} {_NAME.findall(written)[0]}"
            known[child], node = crc32(name.encode(errors="replace"), known[node]), child
        return known[node]

    links, by_place = tree.once(page_links), defaultdict(list)
    for node, href in zip(links.node.tolist(), links.href, strict=True):
        by_place[place_of(node)].append((node, href))
    lone = {
        place: [_entry(url, tree.short_text(node)) for node, href in found if (url := tree.absolute(href))]
        for place, found in by_place.items()
        if len(found) <= _TOO_FEW_FOR_A_LIST
    }
    return LinkPlaces(
        " ".join(" ".join(map(tree.raw_text, tree.find("title")[:1])).split()),
        {found.entry["url"]: place_of(found.link) for found in entries},
        {place: len(found) for place, found in by_place.items()},
        lone,
    )


def _entry(url: str, title: str) -> Entry:
    blank = {"datetime": None, "summary": None, "image": None, "price": None, "currency": None}
    return {"title": title or None, "url": url, "attributes": {}, **blank}  # type: ignore[typeddict-item]
