"""Reads the elements of an lxml tree by their number in document order."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from functools import cached_property
from typing import TYPE_CHECKING, cast

import numpy as np

if TYPE_CHECKING:
    from collections.abc import Collection, Iterable

    from lxml.etree import _Element

    from ...types.arrays import Ints, Mask


class Elements:
    """The structure is read at once, and texts and attributes when they are asked for.

    What follows ``</html>`` is in the root's siblings. A browser shows it at the end of the body, so it goes there.
    """

    def __init__(self, root: _Element) -> None:
        self._nodes = elements = list(root.iter())
        adopter = elements.index(root[-1]) if len(root) and root[-1].tag == "body" else 0
        for late_root in root.itersiblings():
            elements += late_root.iter()
        index: dict[_Element | None, int] = dict(zip(elements, range(len(elements)), strict=True))
        index[None] = adopter
        self.parents = [0, *(index[element.getparent()] for element in elements[1:])]
        self.parent: Ints = np.array(self.parents, np.int64)
        self.depth, self.end = _depths_and_ends(self.parent)
        self.ends: list[int] = self.end.tolist()
        self.tags = cast("list[str]", [element.tag for element in elements])
        self._by_tag: dict[str, list[int]] = defaultdict(list)
        for node, tag in enumerate(self.tags):
            self._by_tag[tag].append(node)

    def lxml_elements(self) -> list[_Element]:
        """Return lxml's own objects. After a change to their structure, make a new `Elements`."""
        return self._nodes

    def find(self, *tags: str, within: int = 0) -> list[int]:
        """Return the nodes with one of *tags* in the subtree of *within*, in page order."""
        found: list[int] = []
        for tag in tags:
            nodes = self._by_tag.get(tag, [])
            found += nodes[bisect_left(nodes, within) : bisect_left(nodes, self.ends[within])]
        return sorted(found) if len(tags) > 1 else found

    def tagged(self, *tags: str) -> Mask:
        marked = np.zeros(len(self.tags), np.bool_)
        marked[[node for tag in tags for node in self._by_tag.get(tag, ())]] = True
        return marked

    def attr(self, node: int, name: str) -> str:
        return self._nodes[node].get(name) or ""

    def attrs(self, node: int) -> dict[str, str]:
        return dict(self._nodes[node].items())

    def attr_of_each(self, nodes: Iterable[int], name: str) -> list[str]:
        return [self._nodes[node].get(name) or "" for node in nodes]

    def with_attr(self, name: str) -> dict[int, str]:
        """Return the value of attribute *name* by node, for those that have it, in page order."""
        return {node: self.attr(node, name) for node in self._by_attribute.get(name, ())}

    @cached_property
    def _by_attribute(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for node, element in enumerate(self._nodes):
            for name in element.keys():  # noqa: SIM118
                found[name].append(node)
        return found

    def names(self, nodes: Iterable[int], attributes: Collection[str]) -> list[str]:
        """Return for each of *nodes* its tag if that is a custom one, then each of its *attributes* after a space."""
        found = []
        for node in nodes:
            element, tag = self._nodes[node], self.tags[node]
            name = tag if "-" in tag else ""
            for key in element.keys():  # noqa: SIM118
                if key in attributes:
                    name = f"{name} {element.get(key)}"
            found.append(name)
        return found

    def raw_text(self, node: int) -> str:
        """Return the text before the first child, which is all that a ``<script>`` or ``<title>`` holds."""
        return self._nodes[node].text or ""

    def slots(self, has_text: Mask, has_tails: Mask) -> list[str]:
        """Return the text after each start and end tag, in page order.

        The masks say of each node whether to read its first text, and the texts after its children.
        """
        slots = np.empty(2 * len(self.tags), object)
        slots[2 * np.arange(len(self.tags)) - self.depth] = [
            is_read and element.text for is_read, element in zip(has_text.tolist(), self._nodes, strict=True)
        ]
        tails = zip(has_tails.take(self.parent).tolist(), self._nodes, strict=True)
        slots[2 * self.end - self.depth - 1] = [is_read and element.tail for is_read, element in tails]
        return [text or "" for text in slots.tolist()]


def _depths_and_ends(parent: Ints) -> tuple[Ints, Ints]:
    """Follow each node's parents up and its last children down, in steps that double."""
    node = np.arange(len(parent))
    depth, above, last = np.minimum(node, 1), parent, node.copy()
    np.maximum.at(last, parent, node)
    while above.any():
        depth += depth.take(above)
        above, last = above.take(above), last.take(last)
    return depth, last + 1
