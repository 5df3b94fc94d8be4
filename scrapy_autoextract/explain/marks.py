"""Decides which regions of a page are shown as taken, and which as left out."""

from __future__ import annotations

import re
from bisect import bisect_left
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

import numpy as np

from ..extraction.details.attributes import page_pairs
from ..extraction.details.finder import Reader
from ..extraction.document.language import date_locale
from ..extraction.hints.css import select
from ..extraction.hints.entry_fields import matches_by_record
from ..extraction.lists.pager.links import find_pager_links
from ..extraction.values.dates import find_date

if TYPE_CHECKING:
    from ..extraction.document.tree import Tree
    from ..extraction.extractor import PageExtractor
    from ..extraction.page_result import PageResult
    from ..extraction.types.arrays import Mask
    from ..extraction.types.findings import Candidate, DetailFinding

FIELD_LABELS = {"title": "title", "datetime": "date", "authors": "author"}
_PAGE_PARTS = {
    "comments": re.compile(r"comment", re.IGNORECASE),
    "share links": re.compile(r"\bshar(?:e|ing)|social", re.IGNORECASE),
    "related": re.compile(r"related|recommend", re.IGNORECASE),
    "footer": re.compile(r"\bfoot", re.IGNORECASE),
    "sidebar": re.compile(r"\baside|side-?bar", re.IGNORECASE),
    "header": re.compile(r"^header|masthead|site-?header", re.IGNORECASE),
    "menu": re.compile(r"\bnav|menu|breadcrumb", re.IGNORECASE),
}
_LEAST_LABELLED = 25


@dataclass(frozen=True)
class Mark:
    kind: Literal["taken", "left"]
    label: str = ""


@dataclass
class Marks:
    nodes: dict[int, Mark] = field(default_factory=dict)
    slots: set[int] = field(default_factory=set)
    """Body text that shares its element with other text."""
    links: set[int] = field(default_factory=set)
    """The link that is followed from each entry."""


def marks_of(extractor: PageExtractor, result: PageResult) -> Marks:
    marks = Marks()
    if result.is_list:
        _mark_list(marks, extractor)
    elif extractor.detail_finding:
        _mark_body(marks, extractor.tree, extractor.detail_finding)
        _mark_fields(marks, extractor, extractor.detail_finding, result)
        _mark_posts_and_attributes(marks, extractor, result)
    _mark_rest(marks, extractor.whole_tree)
    for nodes in extractor.dropped.values():
        marks.nodes |= dict.fromkeys(nodes, Mark("left", "dropped by a hint"))
    for node in select(extractor.tree, *extractor.hint.exclude) if result.is_list else ():
        marks.nodes[node] = Mark("left", "excluded by a hint")
    return marks


def place_of(tree: Tree, name: str, candidate: Candidate) -> int | None:
    """Return the smallest element that shows the value. A candidate may name only where its line starts."""
    if not (node := candidate.node):
        return node
    while node and not tree.is_block[node]:
        node = tree.parents[node]

    def shows(part: int) -> bool:
        text = tree.short_text(part)
        if name == "datetime":
            return (find_date(text, None, date_locale(tree)) or "").startswith(candidate.value[:10])
        return candidate.value in text

    if not shows(node) or tree.tags[candidate.node] == "time":
        return candidate.node
    holders = list(filter(shows, range(node, tree.ends[node])))
    # A day's element may leave the time out.
    if name == "datetime" and len(candidate.value) > len("2020-07-05"):
        holders = [part for part in holders if ":" in tree.text(part)] or holders
    return min(holders, key=lambda part: tree.measures.length[part])


def taken_of(name: str, candidates: list[Candidate], result: PageResult) -> list[Candidate]:
    """Return the candidates that the field was filled from."""
    if not (value := result.detail.get(name)):
        return []
    others = {
        each.value: each for each in reversed(candidates) if isinstance(value, list) and each.value in value
    }
    return [each for order, each in enumerate(candidates) if not order or others.get(each.value) is each]


def _mark_list(marks: Marks, extractor: PageExtractor) -> None:
    entries, pager, ends = extractor.listing.entries, extractor.pager, extractor.tree.ends
    links = sorted(found.link for found in entries)
    for number, found in enumerate(entries, 1):
        held = bisect_left(links, ends[found.record]) - bisect_left(links, found.record)
        is_own = held == 1 and found.record <= found.link < ends[found.record]
        marks.nodes[found.record if is_own else found.link] = Mark("taken", f"entry {number}")
    marks.links.update(links)
    for row in extractor.rows:
        if not row.row["url"]:
            marks.nodes[row.record] = Mark("taken", "row with no link")
    for name, rule in extractor.hint.entry:
        for matches in matches_by_record(
            extractor.tree, extractor.row_records, rule, name, extractor.context.now
        ):
            for match in matches if rule.many else matches[:1]:
                _add_label(marks, match.node or 0, FIELD_LABELS.get(name, name))
    way_on = pager.candidates[0].node if pager.url else pager.control
    if way_on is not None:
        marks.nodes[way_on] = Mark("taken", "next page" if pager.url or pager.form else "loads more")
    for other in extractor.tree.once(find_pager_links) if pager.url else ():
        if other.url == pager.url:
            marks.nodes[other.node] = Mark("taken", "next page")


def _mark_body(marks: Marks, tree: Tree, finding: DetailFinding) -> None:
    in_body = np.zeros(2 * tree.size, np.bool_)
    for line in finding.body:
        in_body[tree.lines.start[line] : tree.lines.stop[line]] = True
    has_text = np.array([bool(slot.strip()) for slot in tree.slots])
    kept, other = (_holding(tree, has_text & side) for side in (in_body, ~in_body))
    is_whole = tree.inside(kept & ~other & tree.is_block)
    for order, node in enumerate(_tops(tree, is_whole)):
        marks.nodes[node] = Mark("taken", "" if order else "body")
    marks.slots.update(np.flatnonzero(has_text & in_body & ~is_whole[tree.slot_node]).tolist())


def _mark_fields(marks: Marks, extractor: PageExtractor, finding: DetailFinding, result: PageResult) -> None:
    for name, candidates in finding.candidates.items():
        taken = taken_of(name, candidates, result) if name != "content" else []
        for node in filter(None, {place_of(extractor.tree, name, candidate) for candidate in taken}):
            _add_label(marks, node, FIELD_LABELS.get(name, name))
    for name, matches in extractor.extra_matches.items():
        for node in filter(None, (found.node for found in matches if name in result.extra)):
            _add_label(marks, node, name)
    for name, value in extractor.record_finding.items():
        if value and value.statement.node and name not in extractor.extra_matches:
            _add_label(marks, value.statement.node, name)


def _mark_posts_and_attributes(marks: Marks, extractor: PageExtractor, result: PageResult) -> None:
    posts, attributes = result.detail["posts"], dict(result.detail["attributes"])
    if not (posts or attributes):
        return
    discussion = Reader(extractor.tree, extractor.context, extractor.body_region).discussion
    for node in discussion.spans.node.tolist() if posts else ():
        _add_label(marks, node, "post")
    for pair in page_pairs(discussion):
        if attributes.pop(pair.label, None) is not None:
            _add_label(marks, pair.value_node, "attribute")


def _add_label(marks: Marks, node: int, label: str) -> None:
    earlier = marks.nodes[node].label if node in marks.nodes else ""
    if label not in earlier.split(", "):
        marks.nodes[node] = Mark("taken", f"{earlier}, {label}" if earlier else label)


def _mark_rest(marks: Marks, tree: Tree) -> None:
    taken = tree.mask(marks.nodes)
    holds_taken = tree.total(taken | tree.mask(tree.slot_node[list(marks.slots)].tolist())) > 0
    is_rest = ~(tree.inside(taken) | holds_taken | tree.tagged("html", "body")) & (tree.measures.length > 0)
    for node in _tops(tree, is_rest):
        marks.nodes[node] = Mark("left", _left_out_label(tree, node))


def _left_out_label(tree: Tree, node: int) -> str:
    if not tree.is_block[node]:
        return ""
    name = f"{tree.tags[node]} {tree.names([node])[0][:200]}"
    kind = next((kind for kind, pattern in _PAGE_PARTS.items() if pattern.search(name)), None)
    if kind:
        return f"left out: {kind}"
    return "left out" if tree.measures.length[node] >= _LEAST_LABELLED else ""


def _holding(tree: Tree, slots: Mask) -> Mask:
    return tree.total(tree.mask(tree.slot_node[slots].tolist())) > 0


def _tops(tree: Tree, marked: Mask) -> list[int]:
    """Return the marked nodes that have no marked ancestor."""
    is_top = marked & ~tree.inside(marked)[tree.parent]
    is_top[0] = marked[0]  # the root is its own parent
    return [int(node) for node in np.flatnonzero(is_top)]
