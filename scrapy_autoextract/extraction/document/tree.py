"""A parsed page as flat arrays, which every decision reads.

A *node* is an element's index in document order, so its subtree is ``range(node, end[node])``.
A *slot* is the text that follows one start or end tag: a page of n nodes has 2n slots, and those
inside a node are ``range(opening[node], closing[node])``.
"""

from __future__ import annotations

import copy
import re
from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from ..urls import absolute_url
from . import characters

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from lxml.etree import _Element

T = TypeVar("T")
Ints: TypeAlias = NDArray[np.int64]
Mask: TypeAlias = NDArray[np.bool_]
Refusal: TypeAlias = Literal["too_large", "not_html"]

BLOCK_TAGS = frozenset(
    """address article aside blockquote body br button caption center dd details dialog div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hgroup hr html legend li main menu nav
    noscript ol option p pre section select summary table tbody td tfoot th thead tr
    ul""".split()  # noqa: SIM905
)
# The parser keeps the content of these as one string, which no reader sees as the page's text.
_RAW_TAGS = frozenset({"script", "style", "title", "textarea", "iframe", "noembed", "noframes"})
_UNREAD_TAGS = ("template", "rt", "rp", "datalist", "annotation")
_NAMING_ATTRIBUTES = frozenset({"class", "id", "role", "itemprop", "data-testid", "data-component"})
_HIDING_STYLE = re.compile(r"display\s{0,9}:\s{0,9}none|visibility\s{0,9}:\s{0,9}hidden", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Measures:
    """Character counts (see `characters.count`), one value for each span of slots."""

    length: Ints
    wide: Ints
    digits: Ints
    commas: Ints
    stops: Ints
    symbols: Ints
    link_length: Ints


@dataclass(frozen=True, eq=False)
class Lines:
    """The runs of text between block boundaries that are not blank, in page order."""

    start: Ints
    stop: Ints
    block: Ints
    """The innermost block element round the line."""
    node: Ints
    """The element that holds the line's first text."""
    measures: Measures


class Tree:
    def __init__(
        self, root: _Element, url: str | None, *, truncated: bool = False, refusal: Refusal | None = None
    ) -> None:
        self.url = url
        self.truncated = truncated
        """The parser gave up at its nesting limit, and the rest of the page is missing."""
        self.refusal = refusal
        """Why the input was not parsed; the tree is then blank."""
        self._elements, self.parents = _flatten(root)
        self.size = len(self._elements)
        self.tags = cast("list[str]", [element.tag for element in self._elements])
        self._by_tag: dict[str, list[int]] = defaultdict(list)
        for node, tag in enumerate(self.tags):
            self._by_tag[tag].append(node)
        # `parents` and `ends` are for loops, `parent` and `end` for numpy.
        self.parent: Ints = np.fromiter(self.parents, np.int64, self.size)
        self.depth, self.end = _depths_and_ends(self.parent)
        self.ends: list[int] = self.end.tolist()
        self.opening: Ints = 2 * np.arange(self.size) - self.depth
        self.closing: Ints = 2 * self.end - self.depth - 1
        self._dropped: list[int] = []
        self._memo: dict[object, Any] = {}

    # Views

    def at(self, url: str | None) -> Tree:
        """Return the same page under another address."""
        view = self._view()
        view.url = url
        return view

    def without(self, nodes: Iterable[int]) -> Tree:
        """Return the same page with *nodes* unread. Node numbers stay as they are."""
        view = self._view()
        view._dropped = [*self._dropped, *nodes]
        return view

    def _view(self) -> Tree:
        view = copy.copy(self)
        view._memo = {}
        for name, member in vars(Tree).items():
            if isinstance(member, cached_property):
                vars(view).pop(name, None)
        return view

    def once(self, compute: Callable[[Tree], T]) -> T:
        """Return ``compute(self)``, worked out on the first call only."""
        if compute not in self._memo:
            self._memo[compute] = compute(self)
        return cast("T", self._memo[compute])

    # Elements

    def find(self, *tags: str, within: int = 0) -> list[int]:
        """Return the nodes with one of *tags* in the subtree of *within*, in page order."""
        found: list[int] = []
        for tag in tags:
            nodes = self._by_tag.get(tag, [])
            found += nodes[bisect_left(nodes, within) : bisect_left(nodes, self.ends[within])]
        return sorted(found) if len(tags) > 1 else found

    def children(self, node: int) -> list[int]:
        found, child = [], node + 1
        while child < self.ends[node]:
            found.append(child)
            child = self.ends[child]
        return found

    def attr(self, node: int, name: str) -> str:
        return self._elements[node].get(name) or ""

    def attrs(self, node: int) -> dict[str, str]:
        return dict(self._elements[node].items())

    def column(self, name: str) -> list[str | None]:
        """Return attribute *name* of every node."""
        if name not in self._memo:
            key = name.encode()  # spares lxml an encoding for each element
            self._memo[name] = [element.get(key) for element in self._elements]
        return cast("list[str | None]", self._memo[name])

    def names(self, nodes: Iterable[int]) -> list[str]:
        """Return what each of *nodes* is called: its class, id, role and item property, and a custom tag."""
        found = []
        for node in nodes:
            element, tag = self._elements[node], self.tags[node]
            name = tag if "-" in tag else ""
            for key in element.keys():  # noqa: SIM118
                if key in _NAMING_ATTRIBUTES:
                    name = f"{name} {element.get(key)}"
            found.append(name)
        return found

    def raw_text(self, node: int) -> str:
        """Return the content of a ``<script>``, ``<title>`` or the like."""
        return self._elements[node].text or ""

    @cached_property
    def base_url(self) -> str | None:
        declared = next((href for node in self.find("base") if (href := self.attr(node, "href"))), None)
        return (declared and absolute_url(declared, self.url)) or self.url

    def absolute(self, href: str) -> str | None:
        return absolute_url(href, self.base_url)

    # Masks

    def mask(self, nodes: Iterable[int]) -> Mask:
        marked = np.zeros(self.size, np.bool_)
        marked[np.fromiter(nodes, np.int64)] = True
        return marked

    def tagged(self, *tags: str) -> Mask:
        return self.mask(chain.from_iterable(self._by_tag[tag] for tag in tags if tag in self._by_tag))

    def inside(self, marked: Mask) -> Mask:
        """Return which nodes are marked or have a marked ancestor."""
        return np.maximum.accumulate(np.where(marked, self.end, 0)) > np.arange(self.size)

    def nearest(self, marked: Mask) -> Ints:
        """Return each node's closest marked ancestor, itself included, or the root."""
        pointer = np.where(marked, np.arange(self.size), self.parent)
        for _ in range(int(self.depth.max()).bit_length()):
            pointer = pointer.take(pointer)
        return pointer

    def total(self, values: NDArray[Any]) -> NDArray[Any]:
        """Return the sum of *values* over each node's subtree."""
        running = np.concatenate(([0], np.cumsum(values)))
        return running[self.end] - running[:-1]

    @cached_property
    def is_block(self) -> Mask:
        return self.tagged(*BLOCK_TAGS)

    @cached_property
    def in_link(self) -> Mask:
        return self.inside(self.mask(node for node in self.find("a") if self.attr(node, "href")))

    @cached_property
    def concealing(self) -> Mask:
        """Nodes that their own markup hides. A script may show them: tabs, folded bodies, whole pages."""
        styled = [node for node, style in enumerate(self.column("style")) if style]
        marked = self.mask(node for node in styled if _HIDING_STYLE.search(self.attr(node, "style")))
        marked[[node for node, value in enumerate(self.column("hidden")) if value is not None]] = True
        return marked

    @cached_property
    def unread(self) -> Mask:
        """Nodes whose text is left out of every measure. The models judge concealed blocks."""
        hidden_words = self.concealing & (self.total(self.is_block) == 0)
        return self.inside(self.tagged(*_UNREAD_TAGS) | hidden_words | self.mask(self._dropped))

    # Text

    @cached_property
    def slot_node(self) -> Ints:
        """The element that directly holds each slot."""
        owner = np.empty(2 * self.size, np.int64)
        owner[self.opening], owner[self.closing] = np.arange(self.size), self.parent
        return owner

    @cached_property
    def slot_breaks(self) -> Mask:
        """Whether each slot starts a new line."""
        breaks = np.empty(2 * self.size, np.bool_)
        breaks[self.opening] = breaks[self.closing] = self.is_block
        return breaks

    @cached_property
    def slots(self) -> list[str]:
        """The text of each slot, with its white space as written."""
        slots = np.empty(2 * self.size, object)
        slots[self.opening] = [
            "" if tag in _RAW_TAGS else element.text or ""
            for tag, element in zip(self.tags, self._elements, strict=True)
        ]
        slots[self.closing] = [element.tail or "" for element in self._elements]
        slots[self.unread[self.slot_node]] = ""
        return cast("list[str]", slots.tolist())

    def span_text(self, start: int, stop: int) -> str:
        """Return the text of a span of slots, on one line."""
        parts = zip(self.slots[start:stop], self.slot_breaks[start:stop].tolist(), strict=True)
        return " ".join("".join([" " + text if is_break else text for text, is_break in parts]).split())

    def text(self, node: int) -> str:
        """Return the text inside *node*, on one line."""
        return self.span_text(self.opening[node], self.closing[node])

    def line_text(self, line: int) -> str:
        return " ".join("".join(self.slots[self.lines.start[line] : self.lines.stop[line]]).split())

    @cached_property
    def line_texts(self) -> list[str]:
        """The text of every line."""
        slots, spans = self.slots, zip(self.lines.start.tolist(), self.lines.stop.tolist(), strict=True)
        return [" ".join("".join(slots[start:stop]).split()) for start, stop in spans]

    @cached_property
    def line_at(self) -> Ints:
        """For each node, the line in which it starts; if it is between lines, the next one."""
        return np.searchsorted(self.lines.stop, self.opening, side="right")

    def short_text(self, node: int, limit: int = 300) -> str:
        """Return the text inside *node* if it is small, so that asking of nested nodes stays cheap."""
        return self.text(node) if self.measures.length[node] <= limit and self.ends[node] - node < 80 else ""

    def lines_in(self, node: int) -> range:
        """Return the lines that have text inside *node*."""
        return range(self.line_at[node], np.searchsorted(self.lines.start, self.closing[node]))

    # Measures

    @cached_property
    def _running_counts(self) -> NDArray[np.int32]:
        filled = [slot for slot, text in enumerate(self.slots) if text and not text.isspace()]
        counts = np.zeros((7, 2 * self.size + 1), np.int32)
        counts[:6, np.array(filled, np.int64) + 1] = characters.count([self.slots[slot] for slot in filled])
        counts[6, 1:] = counts[0, 1:] * self.in_link[self.slot_node]
        return np.cumsum(counts, axis=1, out=counts)

    def measure(self, start: Ints, stop: Ints) -> Measures:
        """Measure each span of slots."""
        counts = self._running_counts
        return Measures(*(counts.take(stop, axis=1) - counts.take(start, axis=1)).astype(np.int64))

    @cached_property
    def measures(self) -> Measures:
        """Of each node's subtree."""
        return self.measure(self.opening, self.closing)

    @cached_property
    def lines(self) -> Lines:
        length = self._running_counts[0]
        start = np.flatnonzero(self.slot_breaks)
        stop = np.append(start, 2 * self.size)[1:]
        filled = length[stop] > length[start]
        start, stop = start[filled], stop[filled]
        node = self.slot_node[np.searchsorted(length, length[start], side="right") - 1]
        return Lines(start, stop, self.nearest(self.is_block)[node], node, self.measure(start, stop))


def _flatten(root: _Element) -> tuple[list[_Element], list[int]]:
    """Return every element and its parent's index. The root is its own parent."""
    elements = list(root.iter())
    # What follows </html> lands in the root's siblings; a browser shows it at the end of the body.
    adopter = elements.index(root[-1]) if len(root) and root[-1].tag == "body" else 0
    for late_root in root.itersiblings():
        elements += late_root.iter()
    index: dict[_Element | None, int] = dict(zip(elements, range(len(elements)), strict=True))
    index[None] = adopter
    parents = [index[element.getparent()] for element in elements]
    parents[0] = 0
    return elements, parents


def _depths_and_ends(parent: Ints) -> tuple[Ints, Ints]:
    """Follow each node's parents up and its last children down, in steps that double."""
    node = np.arange(len(parent))
    depth, above, last = np.minimum(node, 1), parent, node.copy()
    np.maximum.at(last, parent, node)
    while above.any():
        depth += depth.take(above)
        above, last = above.take(above), last.take(last)
    return depth, last + 1
