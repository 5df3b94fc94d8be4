"""The selectors that the view's script turns into hints."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from ..extraction.hints.model import VERSION, site_name
from ..extraction.hints.selectors import Selectors
from ..extraction.listing.links import page_links

if TYPE_CHECKING:
    from ..extraction.hints.applying import PageExtractor

# Each costs a pass over the page's links.
_MOST_RUNS = 300


@dataclass(frozen=True)
class Run:
    """Links that sit alike, and their selector."""

    selector: str
    links: list[int]


class Offers:
    def __init__(self, finder: PageExtractor, entry_links: list[int]) -> None:
        self._tree = tree = finder.whole_tree
        self._entry_links = entry_links
        self.selectors = Selectors(tree)
        self._links: list[int] = tree.once(page_links).node.tolist()
        taken = set(entry_links)
        runs = sorted(self.selectors.runs(self._links), key=lambda run: (taken.isdisjoint(run), -len(run)))
        self.runs = [Run(*self.selectors.alike(run)) for run in runs[:_MOST_RUNS]]
        self._run_number = {link: number for number, run in enumerate(runs[:_MOST_RUNS]) for link in run}

    def selector_of_run(self, link: int) -> str:
        number = self._run_number.get(link)
        return self.selectors.only(link) if number is None else self.runs[number].selector

    def size_of_run(self, link: int) -> int:
        number = self._run_number.get(link)
        return 1 if number is None else len(self.runs[number].links)

    def as_data(self) -> dict[str, Any]:
        tree, selectors = self._tree, self.selectors
        turners = [
            node for node in {*self._links, *tree.find("a", "button")} if tree.measures.length[node] <= 30
        ]
        return {
            "version": VERSION,
            "site": site_name(tree.url or ""),
            "urlPattern": url_pattern(tree.url or ""),
            "parents": tree.parents,
            "ends": tree.ends,
            "bases": [path.base for path in selectors.paths],
            "tails": [path.tail for path in selectors.paths],
            "kinds": selectors.kinds,
            "turners": {node: selectors.turner(node) for node in turners},
            "runs": [vars(run) for run in self.runs],
            "runOf": {link: self._run_number.get(link) for link in self._links},
            "positions": {link: selectors.position(link) for link in self._links},
            "entries": self._entry_links,
        }


def url_pattern(url: str) -> str:
    """Return a pattern for the section that *url* is in, or nothing if that is the whole site.

    >>> url_pattern("https://news.example/world/page/2/"), url_pattern("https://news.example/story.html")
    ('/world/', '')
    """
    try:
        section = re.match(r"/[^/]+/", urlsplit(url).path)
    except ValueError:
        return ""
    return re.sub(r"[][.*+?^$(){}|\\]", r"\\\g<0>", section[0]) if section else ""
