"""A parsed page as flat arrays, which every decision reads.

A *node* is an element's index in document order, so its subtree is ``range(node, end[node])``.
A *slot* is the text that follows one start or end tag: a page of n nodes has 2n slots, and those
inside a node are ``range(opening[node], closing[node])``.
"""

from __future__ import annotations

import copy
import re
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from ..kernels import Elements, arrays, strings
from . import characters
from .urls import absolute_url, with_query_in

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from lxml.etree import _Element

    from ..types.arrays import Ints, Mask

T = TypeVar("T")
Refusal: TypeAlias = Literal["too_large", "not_html"]

BLOCK_TAGS = frozenset(
    """address article aside blockquote body br button caption center dd details dialog div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hgroup hr html legend li main menu nav
    noscript ol option p pre section select summary table tbody td tfoot th thead tr
    ul""".split()  # noqa: SIM905
)
# The parser keeps the content of these as one string, which no reader sees as the page's text.
_RAW_TAGS = ("script", "style", "title", "textarea", "iframe", "noembed", "noframes")
_UNREAD_TAGS = ("template", "rt", "rp", "datalist", "annotation")
_NAMING_ATTRIBUTES = frozenset({"class", "id", "role", "itemprop", "data-testid", "data-component"})
_HIDING_STYLE = re.compile(r"display\s{0,9}:\s{0,9}none|visibility\s{0,9}:\s{0,9}hidden")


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
        self.encoding = "utf-8"
        """Of the page's bytes. A browser sends its queries and forms in it."""
        self.truncated = truncated
        """The parser gave up at its nesting limit, and the rest of the page is missing."""
        self.refusal = refusal
        """Why the input was not parsed; the tree is then blank."""
        self._elements = elements = Elements(root)
        self.tags, self.size = elements.tags, len(elements.tags)
        # `parents` and `ends` are for loops, `parent` and `end` for numpy.
        self.parents, self.ends = elements.parents, elements.ends
        self.parent, self.end, self.depth = elements.parent, elements.end, elements.depth
        # `Elements` describes these. They are called so often that a method around each would cost time.
        self.find, self.tagged, self.raw_text = elements.find, elements.tagged, elements.raw_text
        self.attr, self.attrs, self.attr_of_each = elements.attr, elements.attrs, elements.attr_of_each
        self.with_attr = elements.with_attr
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
        result: T = self._memo[compute]
        return result

    # Elements

    def lxml_elements(self) -> list[_Element]:
        """Return the parser's own object for each node, to run a selector on or to change."""
        return self._elements.lxml_elements()

    def children(self, node: int) -> list[int]:
        found, child = [], node + 1
        while child < self.ends[node]:
            found.append(child)
            child = self.ends[child]
        return found

    def names(self, nodes: Iterable[int]) -> list[str]:
        """Return what each of *nodes* is called: its class, id, role and item property, and a custom tag."""
        return self._elements.names(nodes, _NAMING_ATTRIBUTES)

    @cached_property
    def base_url(self) -> str | None:
        declared = next((href for node in self.find("base") if (href := self.attr(node, "href"))), None)
        return (declared and absolute_url(declared, self.url)) or self.url

    def absolute(self, href: str) -> str | None:
        url = absolute_url(href, self.base_url)
        return url if url is None or url.isascii() else with_query_in(self.encoding, url)

    # Masks

    def mask(self, nodes: Iterable[int]) -> Mask:
        return arrays.mask(self.size, nodes)

    def inside(self, marked: Mask) -> Mask:
        """Return which nodes are marked or have a marked ancestor."""
        return arrays.inside(self.end, marked)

    def nearest(self, marked: Mask) -> Ints:
        """Return each node's closest marked ancestor, itself included, or the root."""
        return arrays.nearest(self.parent, marked)

    def total(self, values: NDArray[Any]) -> NDArray[Any]:
        """Return the sum of *values* over each node's subtree."""
        if values.dtype.kind == "f":
            return arrays.range_totals(values, np.arange(self.size), self.end)
        return arrays.subtree_totals(self.end, values)

    @cached_property
    def is_block(self) -> Mask:
        return self.tagged(*BLOCK_TAGS)

    @cached_property
    def in_link(self) -> Mask:
        anchors = self.find("a")
        return self.inside(self.mask(compress(anchors, self.attr_of_each(anchors, "href"))))

    @cached_property
    def concealing(self) -> Mask:
        """Nodes that their own markup hides. A script may show them: tabs, folded bodies, whole pages."""
        styled = [
            node for node, style in self.with_attr("style").items() if _HIDING_STYLE.search(style.lower())
        ]
        return self.mask([*styled, *self.with_attr("hidden")])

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
        is_read = ~self.unread
        return self._elements.slots(is_read & ~self.tagged(*_RAW_TAGS), is_read)

    def span_text(self, start: int, stop: int) -> str:
        """Return the text of a span of slots, on one line."""
        return strings.one_line(self.slots, self.slot_breaks, start, stop)

    def text(self, node: int) -> str:
        """Return the text inside *node*, on one line."""
        return self.span_text(self.opening[node], self.closing[node])

    def line_text(self, line: int) -> str:
        return self.span_text(self.lines.start[line], self.lines.stop[line])

    @cached_property
    def line_texts(self) -> list[str]:
        """The text of every line."""
        return strings.joined_runs(self.slots, self.lines.start, self.lines.stop)

    @cached_property
    def line_at(self) -> Ints:
        """For each node, the line in which it starts; if it is between lines, the next one."""
        return np.searchsorted(self.lines.stop, self.opening, side="right")

    def short_text(self, node: int, limit: int = 300) -> str:
        """Return the text inside *node* if it is small, so that asking of nested nodes stays cheap."""
        return self.text(node) if self.measures.length[node] <= limit and self.ends[node] - node < 80 else ""

    def lines_in(self, node: int) -> range:
        """Return the lines that have text inside *node*."""
        return range(self.line_at[node], self.lines.start.searchsorted(self.closing[node]))

    # Measures

    @cached_property
    def _running_counts(self) -> NDArray[np.int32]:
        counts = np.zeros((7, 2 * self.size + 1), np.int32)
        counts[:6, 1:] = characters.count(self.slots)
        counts[6, 1:] = counts[0, 1:] * self.in_link[self.slot_node]
        return np.cumsum(counts, axis=1, out=counts)

    def measure(self, start: Ints, stop: Ints) -> Measures:
        """Measure each span of slots."""
        return Measures(*arrays.span_totals(self._running_counts, start, stop))

    @property
    def length_before(self) -> NDArray[np.int32]:
        """For each slot, the length of all the text before it."""
        return cast("NDArray[np.int32]", self._running_counts[0])

    def length_between(self, start: Ints, stop: Ints) -> NDArray[np.int32]:
        return self.length_before.take(stop) - self.length_before.take(start)

    @cached_property
    def measures(self) -> Measures:
        """Of each node's subtree."""
        return self.measure(self.opening, self.closing)

    @cached_property
    def lines(self) -> Lines:
        length = self.length_before
        start = np.flatnonzero(self.slot_breaks)
        stop = np.append(start, 2 * self.size)[1:]
        filled = length[stop] > length[start]
        start, stop = start[filled], stop[filled]
        node = self.slot_node[np.searchsorted(length, length[start], side="right") - 1]
        return Lines(start, stop, self.nearest(self.is_block)[node], node, self.measure(start, stop))
