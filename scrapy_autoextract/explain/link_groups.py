"""Groups a page's links in the ways that a click on one of them may mean."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..extraction.hints.css import quoted, select
from ..extraction.hints.selectors import Selectors
from ..extraction.lists.links.anchors import page_links

if TYPE_CHECKING:
    from collections.abc import Collection, Iterator

    from ..extraction.document.tree import Tree

# Each group costs a pass over the page's links.
_MOST_RUNS = 300
_MOST_SUBGROUPS = 300
_MOST_LEVELS = 8
_MOST_WORDS = 3
_FIRST_WORD = re.compile(r"[^\W\d_]{2,}")


@dataclass(frozen=True)
class LinkGroup:
    selector: str
    links: list[int]
    """All that the selector matches."""
    kind: str
    """How the links are alike, in words that follow their count."""


def link_groups(tree: Tree, taken: Collection[int]) -> list[LinkGroup]:
    """Return the runs of links with the same markup, then the parts of those runs. Runs with entries come first."""
    selectors = tree.once(Selectors)
    runs = selectors.runs(tree.once(page_links).node.tolist())
    runs.sort(key=lambda run: (not any(link in taken for link in run), -len(run)))
    whole = [LinkGroup(*selectors.alike(run), "like this") for run in runs[:_MOST_RUNS]]
    parts: dict[tuple[int, ...], LinkGroup] = {}
    for run, group in zip(runs, whole, strict=False):
        for part in _parts(tree, selectors, run, group):
            if len(parts) == _MOST_SUBGROUPS:
                return [*whole, *parts.values()]
            if 1 < len(part.links) < len(group.links):
                parts.setdefault(tuple(part.links), part)
    return [*whole, *parts.values()]


def _parts(tree: Tree, selectors: Selectors, run: list[int], group: LinkGroup) -> Iterator[LinkGroup]:
    # An entry may have several like links, such as "owner / project".
    by_position = defaultdict(list)
    for link in group.links:
        by_position[selectors.position(link)].append(link)
    for position, links in by_position.items():
        yield LinkGroup(group.selector + position, links, "in this place of each row")
    yield from _by_first_word(tree, group)
    # Several boxes may have the same markup, such as one for each section.
    boxes, seen = run, {tuple(run)}
    for _ in range(_MOST_LEVELS):
        boxes = [tree.parents[box] for box in boxes]
        by_box = defaultdict(list)
        for box, link in zip(boxes, run, strict=True):
            by_box[box].append(link)
        for links in by_box.values():
            if len(links) > 2 and tuple(links) not in seen:
                seen.add(tuple(links))
                yield LinkGroup(*selectors.alike(links), "like this in this box")


def _by_first_word(tree: Tree, group: LinkGroup) -> Iterator[LinkGroup]:
    """Yield the links that share a word, since only its text tells "Read more" from a link within a teaser."""
    found = (_FIRST_WORD.search(tree.short_text(link, 60)) for link in group.links)
    for word, count in Counter(match[0] for match in found if match).most_common(_MOST_WORDS):
        if 2 < count < len(group.links):
            selector = f"{group.selector}:contains({quoted(word)})"
            yield LinkGroup(selector, select(tree, selector), f'like this that say "{word}"')
