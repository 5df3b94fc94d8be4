"""The pager model's features for each candidate: its labels, the page numbers around it, its URL and its position."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise, takewhile
from typing import TYPE_CHECKING

import numpy as np

from ..kind.page_kind import list_probability
from ..links.anchors import page_links
from ..links.element_attrs import short_attrs
from ..links.scoring import entry_probabilities
from .handlers import handler_of
from .labels import LabelKind
from .links import is_in_other_widget, is_in_pager
from .numbered import following_numbers, rows_of
from .page_numbers import Address, has_cursor, names_a_page, pages_comments, query_page, step_between
from .totals import statements

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from ...document.tree import Tree
    from .links import PagerLink

Features = dict[str, float]

_ONWARD = (LabelKind.NEXT_PAGE, LabelKind.OLDER, LabelKind.NEXT, LabelKind.ARROW, LabelKind.MORE)
_SMALL_NUMBER = re.compile(r"(?<![a-zA-Z\d])\d{1,5}(?!\d)")
_SURELY_A_LIST = 0.7
_MOST_WAYS = 60


@dataclass(frozen=True)
class Way:
    """All the links to one address, or one control that has no address."""

    url: str | None
    links: list[PagerLink]
    features: Features


def find_ways(tree: Tree, links: list[PagerLink]) -> list[Way]:
    """Return each address or control among *links* that could lead to the next page."""
    here = Address.of(tree.url)
    following = following_numbers(tree, here, links)
    groups: dict[str | int, list[PagerLink]] = defaultdict(list)
    for link in links:
        if link.is_disabled:
            continue
        if not link.url:
            if (link.kind in _ONWARD or link.node in following) and _can_be_clicked(tree, link):
                groups[link.node].append(link)
        elif Address.of(link.url) != here and not pages_comments(link.url):
            groups[link.url].append(link)
    kept = [group for group in groups.values() if _could_lead_on(here, group, following)]
    if not kept:
        return []
    if len(kept) > _MOST_WAYS:
        kept = kept[: _MOST_WAYS // 3] + kept[-2 * _MOST_WAYS // 3 :]
    page = _PageFacts(tree, here, links, following)
    rated = [page.of_group(group) for group in kept]
    # Each candidate's features also include how strong the other candidates are.
    best = {name: sorted((each[name] for each in rated), reverse=True) for name in _COMPARED}
    for features in rated:
        for name, values in best.items():
            others = values[1:] if features[name] == values[0] else values
            features[f"rival_{name}"] = others[0] if others else 0
        features["ways"] = len(rated)
    ways = (Way(group[0].url, group, features) for group, features in zip(kept, rated, strict=True))
    return [way for way in ways if not _is_next_post(way.features)]


def _is_next_post(features: Features) -> bool:
    """On a page that may not be a list, "next" leads to another post unless something calls it a page."""
    signs = ("names_page", "step_named", "step_from_first", "follows_current", "next_page", "older")
    return bool(
        features["has_url"]
        and features["list_probability"] < _SURELY_A_LIST
        and not any(map(features.get, signs))
    )


_COMPARED = ("named_by_one", "follows_current", "paged_next", "older", "rel_next", "has_url")


def _can_be_clicked(tree: Tree, link: PagerLink) -> bool:
    if tree.tags[link.node] == "link" or (link.is_plain and link.kind is LabelKind.GAP):
        return False
    # A footnote's number only jumps within the page.
    href = tree.attr(link.node, "href")
    is_jump = len(href) > 1 and href[0] == "#" and href[1:] in tree.once(_ids)
    return not (
        is_jump and link.numbers and not is_in_pager(tree, link.node) and not handler_of(tree, link.node)
    )


def _ids(tree: Tree) -> set[str]:
    return set(tree.with_attr("id").values())


def _could_lead_on(here: Address, group: list[PagerLink], following: dict[int, int]) -> bool:
    if any(link.kind in _ONWARD or link.is_rel_next or link.node in following for link in group):
        return True
    step = step_between(here, Address.of(group[0].url))
    if step and step.is_forward and (step.is_named or any(link.numbers for link in group)):
        return step.is_by_one or (step.is_offset and not any(link.numbers for link in group))
    return False


class _PageFacts:
    def __init__(self, tree: Tree, here: Address, links: list[PagerLink], following: dict[int, int]) -> None:
        self._tree, self._here, self._following = tree, here, following
        self._rows = {link.node: row for row in rows_of(tree, links) for link in row}
        self._of_rows: dict[int, Features] = {}
        self._links = tree.once(page_links).node
        probability = tree.once(entry_probabilities)
        # The list is chosen by how a link compares with the best one.
        self._entry_probability = probability / max(probability.max(initial=0), 0.5)
        self._entries = self._links[self._entry_probability > 0.5]
        self._concealed = tree.inside(tree.concealing)
        self._in_chrome = tree.inside(tree.tagged("aside", "header", "footer"))
        self._label_counts: dict[LabelKind | None, int] = defaultdict(int)
        for link in links:
            self._label_counts[link.kind] += 1
        says_more = tree.once(statements).says_more
        self._of_page: Features = {
            "list_probability": list_probability(tree),
            "entries": len(self._entries),
            "says_more": 0 if says_more is None else 1 if says_more else -1,
            "is_paged_here": names_a_page(here),
            "has_disabled_next": any(link.is_disabled and link.kind in _ONWARD[:4] for link in links),
        }

    def of_group(self, group: list[PagerLink]) -> Features:
        each = [self._of_link(link) for link in group[:3] + group[3:][-3:]]
        features = {name: max(one[name] for one in each) for name in each[0]}
        for name in "other_widget", "concealed", "in_chrome", "links_from_entries", "among_entries":
            features[name] = min(one[name] for one in each)
        features |= self._of_address(group[0].url)
        is_next = features["next_page"] or features["next"] or features["older"]
        features["paged_next"] = is_next and (features["names_page"] or features["step_named"])
        features["copies"] = len(group)
        return features | self._of_page

    def _of_link(self, link: PagerLink) -> Features:
        tree, node, row = self._tree, link.node, self._rows[link.node]
        if row[0].node not in self._of_rows:
            self._of_rows[row[0].node] = self._of_row(row)
        of_row = self._of_rows[row[0].node]
        return {
            **{kind.name.lower(): link.kind is kind for kind in LabelKind},
            "worded": link.is_worded,
            "rel_next": link.is_rel_next,
            "is_number": link.numbers is not None,
            "follows_current": self._following.get(node, 0),
            "label_length": tree.measures.length[node],
            "same_labels": self._label_counts[link.kind] if link.kind else 0,
            "plain": link.is_plain,
            "plain_among_links": link.is_plain and of_row["row_clickable"] > 0,
            "button": tree.tags[node] in ("button", "input"),
            "expands": not short_attrs(tree, node).keys().isdisjoint(("aria-expanded", "aria-haspopup")),
            "script_step": 0 if link.url else self._script_step(link, row),
            "in_pager": is_in_pager(tree, node),
            "other_widget": is_in_other_widget(tree, node),
            "concealed": self._concealed[node],
            "in_chrome": self._in_chrome[node],
            "after_numbers": any(other.numbers and other.node < node for other in row[:50]),
            "onward_before": sum(other.kind in _ONWARD and other.node < node for other in row[:50]),
            **of_row,
            **self._of_place(node),
        }

    def _of_row(self, row: list[PagerLink]) -> Features:
        numbered = [link for link in row if link.numbers]
        numbers = [link.numbers for link in numbered if link.numbers]
        steps = [step_between(self._here, Address.of(link.url)) for link in row[:30] if link.url]
        return {
            "row_numbers": len(numbers),
            "row_counts": sum(one[1] + 1 == other[0] for one, other in pairwise(numbers)),
            "row_has_following": any(link.node in self._following for link in numbered),
            "row_has_back": any(link.kind is LabelKind.BACK for link in row),
            "row_clickable": sum(not link.is_plain for link in row),
            "row_urls": len(steps),
            "row_steps": sum(step is not None for step in steps),
        }

    def _script_step(self, link: PagerLink, row: list[PagerLink]) -> int:
        """Return 1 if a control's script names the page after the current one, and -1 if it names another."""
        tree = self._tree
        wanted = next(
            (each.numbers[0] for each in row if each.numbers and each.node in self._following), None
        )
        named = _SMALL_NUMBER.findall(
            f"{handler_of(tree, link.node)} {tree.attr(link.node, 'data-page')[:9]}"
        )
        numbers = set(map(int, named)) - {0}
        return 0 if wanted is None or not numbers else 1 if wanted in numbers else -1

    def _of_place(self, node: int) -> Features:
        tree, entries, length = self._tree, self._entries, self._tree.measures.length
        position = int(self._links.searchsorted(node))
        is_link = position < len(self._links) and self._links[position] == node
        before = int(entries.searchsorted(node))
        ends = self._links.searchsorted(entries[[0, -1]]).tolist() if len(entries) else []
        # The part of the page that the control belongs to.
        part = node
        for _ in range(12):
            if length[part] > 150:
                break
            part = tree.parents[part]
        lead = tree.measure(tree.opening[[part]], tree.opening[[node]]).length[0]
        held = entries.searchsorted(tree.ends[part]) - entries.searchsorted(part)
        return {
            "entry_probability": self._entry_probability[position] if is_link else 0,
            "entries_before": before / len(entries) if len(entries) else -1,
            "among_entries": 0 < before < len(entries),
            "links_from_entries": min((abs(position - end) for end in ends), default=-1),
            "part_to_page": length[part] / (length[0] + 1),
            "part_before": lead / (length[part] + 1),
            "part_entries": held / len(entries) if len(entries) else -1,
        }

    def _of_address(self, url: str | None) -> Features:
        here, there = self._here, Address.of(url)
        step = step_between(here, there) if url else None
        shared = sum(1 for _ in takewhile(bool, map(str.__eq__, here.path, there.path)))
        return {
            "has_url": url is not None,
            "other_host": bool(here.host and there.host and here.host != there.host),
            "names_page": names_a_page(there),
            "query_counts_on": query_page(there) == (query_page(here) or 1) + 1,
            "cursor": has_cursor(there),
            "same_path": bool(url) and here.path == there.path,
            "path_kept": (shared + 1) / (len(here.path) + 1) if url else -1,
            "path_added": len(there.path) - shared if url else -1,
            "step": 0 if not step else 1 if step.is_forward else -1,
            "step_named": bool(step and step.is_named),
            "step_by_one": bool(step and step.is_by_one),
            "step_back_by_one": bool(step and step.before == step.after + 1 and step.after > 0),
            "named_by_one": bool(step and step.is_named and step.is_by_one),
            "step_offset": bool(step and step.is_offset),
            "step_from_first": bool(step and step.before is None),
            "step_to_large": bool(step and step.after > 500 and not step.is_offset),
        }


def as_matrix(ways: list[Way]) -> NDArray[np.float32]:
    return np.array([list(way.features.values()) for way in ways], np.float32).T
