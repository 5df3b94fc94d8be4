"""Chooses the list's next page from the evidence of labels, numbers and addresses."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING

import numpy as np

from ..findings import Candidate, PagerFinding
from ..listing.links import page_links
from ..listing.page_kind import list_probability
from ..listing.scoring import entry_probabilities
from .labels import LabelKind
from .links import PagerLink, find_pager_links, is_in_other_widget, is_in_pager
from .numbered import following_numbers
from .page_numbers import Address, names_a_page, pages_comments, step_between

if TYPE_CHECKING:
    from ..context import Context
    from ..document.tree import Ints, Tree
    from .page_numbers import Step

# Evidence is in points, which add up. A link needs `_ENOUGH`: a good label alone falls short.
_ENOUGH = 5.0
_LABEL_POINTS: dict[LabelKind | None, float] = {
    LabelKind.NEXT_PAGE: 6.0,
    LabelKind.OLDER: 4.5,
    LabelKind.NEXT: 3.0,
    LabelKind.ARROW: 2.0,
    LabelKind.MORE: 1.5,
}
_REL_POINTS = 3.0
_NUMBER_POINTS = 4.0
_MOST_LINKS = 2000
_MOST_CANDIDATES = 5


def find_next_page(tree: Tree, context: Context) -> PagerFinding:
    """Return the list's next page, or the control that loads it."""
    links = tree.once(find_pager_links)
    if len(links) > _MOST_LINKS:
        links = links[: _MOST_LINKS // 2] + links[-_MOST_LINKS // 2 :]
    here, following = Address.of(tree.url), following_numbers(tree, links)
    by_url: dict[str, list[PagerLink]] = defaultdict(list)
    for link in links:
        if link.url and Address.of(link.url) != here and not pages_comments(link.url):
            by_url[link.url].append(link)
    rated = [
        (points, url, group[0].node)
        for url, group in by_url.items()
        if (points := _points(tree, here, Address.of(url), group, following)) > 0
    ]
    rated.sort(key=lambda each: -each[0])
    candidates = [Candidate(url, _chance(points), node) for points, url, node in rated[:_MOST_CANDIDATES]]
    if rated and rated[0][0] >= _ENOUGH:
        return PagerFinding(rated[0][1], candidates)
    return PagerFinding(None, candidates, _control(tree, here, links, following))


def _points(tree: Tree, here: Address, there: Address, group: list[PagerLink], following: set[int]) -> float:
    """Add up the evidence for one address, from all the links that lead there."""
    step = step_between(here, there)
    usable = [each for each in group if not is_in_other_widget(tree, each.node)]
    kinds = {each.kind for each in usable}
    points = max((_LABEL_POINTS.get(kind, 0.0) for kind in kinds), default=0.0)
    points += _REL_POINTS * any(each.is_rel_next for each in usable)
    points += _NUMBER_POINTS * any(each.node in following for each in usable)
    is_paged = names_a_page(there) or bool(step and step.is_named)
    if not points and step and step.is_named and step.is_by_one and any(each.number for each in usable):
        points = 1.5  # the pager does not show where we are, but the address does
    # Some blogs call their older page "previous", and its address gives that away.
    if not points and LabelKind.BACK in kinds and step and step.is_named and step.is_by_one:
        points = 0.0 if tree.once(_has_onward_label) else 1.5
    if not points or (LabelKind.OTHER_POST in kinds and not (step and step.is_named)):
        return 0.0
    if kinds == {LabelKind.MORE} and not (is_paged or points > _LABEL_POINTS[LabelKind.MORE]):
        return 0.0
    if here.host and there.host and here.host != there.host:
        points -= 2.5
    points += 0.5 * any(is_in_pager(tree, each.node) for each in usable)
    if LabelKind.BACK in kinds and not (step and step.is_forward):
        points -= 3.0
    return points + _address_points(tree, step, is_paged, kinds, points)


def _address_points(
    tree: Tree, step: Step | None, is_paged: bool, kinds: set[LabelKind | None], points: float
) -> float:
    if step and not step.is_forward:
        # Some sites count their pages down, but none calls the first page the next.
        return -1.0 if step.after and kinds & {LabelKind.NEXT_PAGE, LabelKind.OLDER} else -6.0
    if step and step.is_named:
        is_first_step = step.is_offset or (step.before is None and step.after == 1)
        return 4.0 if step.is_by_one else 3.5 if is_first_step else 2.0
    if is_paged:
        return 3.5 if LabelKind.MORE in kinds and list_probability(tree) > 0.5 else 2.0
    # A neighbouring id or slug: a next page on a list, and a next post on a post.
    if points + 3 < _ENOUGH or LabelKind.NEXT_PAGE in kinds:
        return 0.0
    if list_probability(tree) <= 0.5:
        return 1.0 if step and step.before is None and step.is_by_one else -4.0
    return (
        3.0
        if step and step.is_by_one
        else 1.5
        if step
        else 0.5 - 2 * (LabelKind.OLDER not in kinds and points < 6)
    )


def _has_onward_label(tree: Tree) -> bool:
    return any(each.kind is LabelKind.OLDER for each in tree.once(find_pager_links))


def _likely_entries(tree: Tree) -> Ints:
    return tree.once(page_links).node[tree.once(entry_probabilities) > 0.5]


def _control(tree: Tree, here: Address, links: list[PagerLink], following: set[int]) -> int | None:
    """Return the best element that asks for more but has no address."""
    concealed = tree.inside(tree.concealing)
    rated = []
    for link in links:
        node = link.node
        if link.url or concealed[node] or tree.tags[node] == "link" or is_in_other_widget(tree, node):
            continue
        if link.kind is LabelKind.MORE:
            points = _more_points(tree, node)
        elif link.kind in _LABEL_POINTS or node in following:
            points = _LABEL_POINTS.get(link.kind, 1.5)
            points += 3.5 * is_in_pager(tree, node) + 2.0 * link.is_worded
        else:
            continue
        if points >= _ENOUGH and _can_be_clicked(tree, node):
            rated.append((points, node))
    # Where the other pages have addresses, a "next" with none is the last page's dead end.
    if any(
        each.url and (each.number or each.kind is LabelKind.BACK) and _is_sibling_page(here, each.url)
        for each in links
    ):
        return None
    return max(rated)[1] if rated else None


def _is_sibling_page(here: Address, url: str) -> bool:
    step = step_between(here, Address.of(url))
    return bool(step and step.is_named and not step.is_forward)


def _can_be_clicked(tree: Tree, node: int) -> bool:
    attrs = tree.attrs(node)
    return tree.tags[node] != "a" or bool(attrs.keys() - {"class", "title"})


def _more_points(tree: Tree, node: int) -> float:
    """A "more" button turns the page only if it follows the list: filters and teasers have them too."""
    entries = tree.once(_likely_entries)
    if len(entries) and node < entries[-1]:
        return 0.0
    links = tree.once(page_links).node
    between = int(links.searchsorted(node) - links.searchsorted(entries[-1])) if len(entries) else 0
    is_bare = tree.measures.length[node] <= len("more") and not is_in_pager(tree, node)
    return 0.0 if between > 15 or (is_bare and not len(entries)) else 6.5 - between / 10


def _chance(points: float) -> float:
    return round(float(0.5 + 0.5 * np.tanh((points - _ENOUGH) / 2)), 3)
