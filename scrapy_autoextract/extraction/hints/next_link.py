"""Applies a `next` hint, and writes one that also holds on the list's later pages."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ..lists.links.anchors import without_anchor, written_address
from ..lists.pager.links import is_disabled
from ..lists.pager.next_page import way_from
from ..types.findings import Candidate, PagerFinding
from .css import quoted, select
from .selectors import Selectors, previous_siblings

if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..document.tree import Tree

_LONGEST_LABEL = 30
_LEVELS = 3
_MOST_PAGER_NODES = 400
_PAGE_NUMBER = re.compile(r"[\[(第 ]{0,2}(\d{1,6})[\])页頁 ]{0,2}")
_CURRENT_CLASSES = ("current", "active", "selected", "cur", "on")


def hinted_pager(tree: Tree, matches: list[int]) -> PagerFinding | None:
    """Return the first match that leads on, or else one to click; ``None`` if none is of use.

    Where the matches are page numbers, only the one after the current page counts.
    """
    if matches and (following := _following_number(tree, matches)) is not None:
        matches = following
        if not matches:
            return PagerFinding()
    for node in matches:
        link, url = _target(tree, node)
        if url and url != without_anchor(tree.url or ""):
            return PagerFinding(url, [Candidate(url, 1.0, link)], has_more=True)
    for node in matches:
        if not (tree.unread[node] or written_address(tree, node) or is_disabled(tree, node)):
            return way_from(tree, node) or PagerFinding(control=node, has_more=True)
    return PagerFinding() if matches else None


def next_selector(tree: Tree, node: int) -> str:
    """Return the most stable selector that, as a `next` hint, leads where *node* does."""
    meant = hinted_pager(tree, [node]) if _number(tree, node) is None else None
    url = meant.url if meant else _target(tree, node)[1]
    for selector in next_selectors(tree, node):
        found = hinted_pager(tree, select(tree, selector))
        if found and found.url == url and (url or found.control == node):
            return selector
    return tree.once(Selectors).only(node)


def next_selectors(tree: Tree, node: int) -> Iterator[str]:
    """Yield selectors for the link *node*, the most stable first. Its position changes from page to page."""
    selectors = tree.once(Selectors)
    near, tag, parent = selectors.near(node), selectors.steps(node)[-1], tree.parents[node]
    if _number(tree, node) is not None:
        yield from _number_selectors(tree, selectors, node)
    else:
        yield from (near + step for step in selectors.steps(node) if _says_next(step))
        yield from (f"{step} > {tag}" for step in selectors.steps(parent) if _says_next(step))
        if words := _without_numbers(tree.short_text(node, _LONGEST_LABEL)):
            yield selectors.by_text(node, words)
        if words and words.isprintable():
            yield f"{selectors.only(parent)} > {tag}:contains({quoted(words)})"
        # An icon is named by an attribute or a class, its own or its link's.
        for part in (node, *tree.children(node)[:_LEVELS]):
            *named, own_tag = selectors.steps(part)
            for name in "aria-label", "title", "alt":
                label = tree.attr(part, name)[:_LONGEST_LABEL]
                if label.isprintable() and (words := _without_numbers(label)):
                    yield f"{near}{own_tag}[{name}*={quoted(words)}]"
            yield from (near + step for step in named)
        # Later pages add links before this one, such as "previous", but seldom after it.
        item = parent if tree.tags[parent] == "li" else node
        if item and len(siblings := tree.children(tree.parents[item])) <= _MOST_PAGER_NODES:
            place = f"{selectors.steps(item)[-1]}:nth-last-child({len(siblings) - siblings.index(item)})"
            yield f"{selectors.only(tree.parents[item])} > {place}" + f" > {tag}" * (item != node)
    yield selectors.only(node)


def _number_selectors(tree: Tree, selectors: Selectors, node: int) -> Iterator[str]:
    item, down = node, selectors.steps(node)[-1]
    for _ in range(_LEVELS):
        parent = tree.parents[item]
        if (before := tree.once(previous_siblings).get(item)) is not None:
            classes = tree.attr(before, "class").split()
            for name in filter(classes.__contains__, _CURRENT_CLASSES):
                yield f"{selectors.only(parent)} > .{name} + {down}"
        if tree.measures.length[parent] > tree.measures.length[node]:
            yield f"{selectors.only(parent)} > {down}"
            return
        item, down = parent, f"{selectors.steps(parent)[-1]} > {down}"


def _following_number(tree: Tree, matches: list[int]) -> list[int] | None:
    """Return the match that shows the number after the current page's, or ``None`` if numbers do not tell."""
    numbers = {node: number for node in matches if (number := _number(tree, node)) is not None}
    if not numbers:
        return None
    first = next(iter(numbers))
    pager = tree.parents[first]
    while pager and tree.measures.length[pager] == tree.measures.length[first]:
        pager = tree.parents[pager]
    # The same pager may stand again below the list.
    numbers = {node: number for node, number in numbers.items() if node < tree.ends[pager]}
    if tree.ends[pager] - pager > _MOST_PAGER_NODES or not (current := _current_page(tree, pager, numbers)):
        return None
    number, slot = current
    later = [node for node in numbers if tree.opening[node] > slot]
    # Some lists count down.
    following = [node for node in later if abs(numbers[node] - number) == 1]
    return following if following or not later else None


def _current_page(tree: Tree, pager: int, numbers: dict[int, int]) -> tuple[int, int] | None:
    """Return the number and slot of the link to this very page, or else of the one number that is no link."""
    for node, number in numbers.items():
        if _target(tree, node)[1] == without_anchor(tree.url or ""):
            return number, int(tree.opening[node])
    linked = {number for node, number in numbers.items() if _target(tree, node)[1]}
    plain = [
        (int(found[1]), slot)
        for slot in range(tree.opening[pager], tree.closing[pager])
        if not tree.in_link[tree.slot_node[slot]]
        and (found := _PAGE_NUMBER.fullmatch(tree.slots[slot].strip(" \t\r\n\xa0|·.…")))
        and not linked.isdisjoint((int(found[1]) - 1, int(found[1]) + 1))
    ]
    return plain[0] if len(plain) == 1 else None


def _target(tree: Tree, node: int) -> tuple[int, str | None]:
    link = next((link for link in tree.find("a", within=node) if written_address(tree, link)), node)
    address = written_address(tree, link) or written_address(tree, tree.parents[node])
    return link, tree.absolute(without_anchor(address)) if address else None


def _number(tree: Tree, node: int) -> int | None:
    found = _PAGE_NUMBER.fullmatch(tree.short_text(node, _LONGEST_LABEL))
    return int(found[1]) if found else None


def _says_next(step: str) -> bool:
    return "next" in step.lower() and "prev" not in step.lower()


def _without_numbers(label: str) -> str:
    """Return the longest part of *label* that is the same on each page: "Next" of "Next 20"."""
    return max((part.strip() for part in re.split(r"\d+", label)), key=len)
