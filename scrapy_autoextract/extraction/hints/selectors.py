"""Writes CSS selectors that work on other pages too: by stable names where possible, and otherwise by position."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from .css import quoted
from .steps import steps_of

if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..document.tree import Tree

# If any other tag occurs only once on a page, that is chance.
_LANDMARKS = frozenset({"html", "body", "title", "main", "article", "h1", "header", "footer", "aside", "nav"})
_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_LEAST_RUN = 3
_LONGEST_TAIL = 8


@dataclass(frozen=True)
class Path:
    """A node's selector is that of *base*, if it has one, followed by *tail*."""

    base: int | None
    tail: str
    is_positional: bool = False


class Selectors:
    def __init__(self, tree: Tree, avoided: frozenset[str] = frozenset()) -> None:
        self._tree = tree
        self._steps = [
            [step for step in steps_of(tree, node) if step not in avoided] for node in range(tree.size)
        ]
        self._matches: dict[str, list[int]] = defaultdict(list)
        self._among_siblings: Counter[tuple[int, str]] = Counter()
        self._rank: list[int] = []
        for node, steps in enumerate(self._steps):
            for step in {*steps, "*"}:
                self._matches[step].append(node)
                self._among_siblings[tree.parents[node], step] += 1
            self._rank.append(self._among_siblings[tree.parents[node], steps[-1]])
        self.paths: list[Path] = []
        self._anchor: list[int] = []
        """For each node, the closest ancestor, or the node itself, that a class or id alone identifies."""
        for node in range(tree.size):
            self.paths.append(self._path(node))
            self._anchor.append(node if self.paths[node].base is None else self._anchor[tree.parents[node]])

    def only(self, node: int) -> str:
        """Return a selector that matches *node* alone."""
        tails = [(path := self.paths[node]).tail]
        while path.base is not None:
            tails.append((path := self.paths[path.base]).tail)
        return "".join(reversed(tails))

    def steps(self, node: int) -> list[str]:
        """Return the simple selectors that match *node*, the most stable first. The last is its bare tag."""
        return self._steps[node]

    def matches(self, step: str) -> list[int]:
        return self._matches[step]

    def position(self, node: int) -> str:
        """Return the pseudo-class for the place of *node* among its siblings."""
        return f":nth-{'child' if self._steps[node][-1] == '*' else 'of-type'}({self._rank[node]})"

    def by_text(self, node: int, text: str) -> str:
        """Return a selector for the elements like *node*, and near it, that contain *text*."""
        return f"{self.near(node)}{self.kinds[node]}:contains({quoted(_as_written(self._tree, node, text))})"

    def near(self, node: int) -> str:
        """Return the start of a selector that looks only inside the closest named ancestor of *node*."""
        anchor = self._anchor[self._tree.parents[node]]
        return "" if self._tree.tags[anchor] in ("html", "body") else f"{self.only(anchor)} "

    @cached_property
    def kinds(self) -> list[str]:
        """The step that each node shares with the others of its run."""
        return [self._kind(node) for node in range(self._tree.size)]

    def runs(self, nodes: Sequence[int]) -> list[list[int]]:
        """Group *nodes* by the kinds of all their ancestors."""
        numbers: dict[tuple[int, str], int] = {}
        lineage = [0] * self._tree.size
        for node in range(1, self._tree.size):
            key = lineage[self._tree.parents[node]], self.kinds[node]
            lineage[node] = numbers.setdefault(key, len(numbers) + 1)
        runs = defaultdict(list)
        for node in nodes:
            runs[lineage[node]].append(node)
        return list(runs.values())

    def alike(self, run: Sequence[int]) -> tuple[str, list[int]]:
        """Return a selector for one of the `runs`, and the nodes that it matches."""
        tree, holder = self._tree, run[0]
        chain: list[str] = []
        while not chain or tree.ends[holder] <= run[-1]:
            chain.append(self.kinds[holder])
            holder = tree.parents[holder]
        # A bare "a" would also match the author or tag links that the next page's entries have.
        named = (n for n, step in enumerate(chain, 1) if not step.isalnum() or step in _HEADINGS)
        shortest = min(next(named, 2), len(chain), 3)
        for scope in dict.fromkeys((self._anchor[holder], holder)):
            for length in range(shortest, min(len(chain), _LONGEST_TAIL) + 1):
                if self._chained(scope, chain[:length]) == list(run):
                    return f"{self.only(scope)} {' > '.join(reversed(chain[:length]))}", list(run)
        depth = tree.depth[run[0]]
        matched = [node for node in self._chained(holder, chain) if tree.depth[node] == depth]
        return " > ".join([self.only(holder), *reversed(chain)]), matched

    def _path(self, node: int) -> Path:
        tree, steps, parent = self._tree, self._steps[node], self._tree.parents[node]
        for step in steps:
            if len(self._matches[step]) == 1 and (step != steps[-1] or step in _LANDMARKS):
                return Path(None, step)
        if tree.tags[node] == "html":  # what follows </html> has a root of its own
            return Path(None, f"html:nth-of-type({bisect_left(self._matches['html'], node) + 1})", True)
        if not node:
            return Path(None, steps[-1])
        anchor = self._anchor[parent]
        for step in steps:
            first, last = self._span(step, anchor)
            if last - first == 1:
                return Path(anchor, f" {step}")
        for step in steps:
            if self._among_siblings[parent, step] == 1:
                return Path(parent, f" > {step}", self.paths[parent].is_positional)
        return Path(parent, f" > {steps[-1]}{self.position(node)}", True)

    def _kind(self, node: int) -> str:
        *named, tag = self._steps[node]
        counts = {step: self._among_siblings[self._tree.parents[node], step] for step in named}
        if max(counts.values(), default=0) >= _LEAST_RUN:
            return max(counts, key=counts.__getitem__)
        # Among many similar siblings, an id belongs to one entry and will not recur on other pages.
        if self._among_siblings[self._tree.parents[node], tag] >= _LEAST_RUN or len(counts) > 1:
            counts = {step: count for step, count in counts.items() if not step.startswith("#")}
        return next(iter(counts), tag)

    def _span(self, step: str, scope: int) -> tuple[int, int]:
        matches = self._matches[step]
        return bisect_left(matches, scope + 1), bisect_left(matches, self._tree.ends[scope])

    def _chained(self, scope: int, chain: list[str]) -> list[int]:
        """Return the nodes within *scope* that match the first step, their parents the second, and so on."""
        pairs = [(node, node) for node in self._matches[chain[0]][slice(*self._span(chain[0], scope))]]
        for step in chain[1:]:
            pairs = [(node, self._tree.parents[above]) for node, above in pairs]
            pairs = [(n, above) for n, above in pairs if above > scope and self._is(above, step)]
        return [node for node, _ in pairs]

    def _is(self, node: int, step: str) -> bool:
        return step == "*" or step in self._steps[node]


def _as_written(tree: Tree, node: int, text: str) -> str:
    """Return the longest part of *text* that ``:contains`` finds: it sees white space as the page wrote it."""
    slots = tree.slots[tree.opening[node] : tree.closing[node]]
    if text.isprintable() and text in "".join(slots):
        return text
    words = ("".join(char if char.isprintable() else " " for char in slot[:1000]).split() for slot in slots)
    return max((word for some in words for word in some if word in text), key=len, default="")


def previous_siblings(tree: Tree) -> dict[int, int]:
    return {
        end: node
        for node, end in enumerate(tree.ends)
        if end < tree.size and tree.parents[end] == tree.parents[node]
    }
