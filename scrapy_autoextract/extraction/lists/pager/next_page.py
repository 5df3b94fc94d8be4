"""Chooses the list's next page, or the control that loads it."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING
from urllib.parse import urlencode

from ...models import forest
from ...types.findings import Candidate, PagerFinding, PagerForm
from .features import as_matrix, find_ways
from .forms import could_change_something, request_of
from .labels import LabelKind
from .links import find_pager_links
from .totals import statements

if TYPE_CHECKING:
    from ...document.context import Context
    from ...document.tree import Tree
    from .features import Way

_LIKELY = 0.5
_POSSIBLE, _CONCEIVABLE = 0.15, 0.02
_MOST_CANDIDATES = 5


def find_next_page(tree: Tree, context: Context) -> PagerFinding:
    """Return the way to the list's next page: an address, or else a form, or else a control to click."""
    ways = find_ways(tree, tree.once(find_pager_links))
    scores = (
        forest.load("pager").require(ways[0].features).probability(as_matrix(ways)).tolist() if ways else []
    )
    rated = sorted(zip(scores, ways, strict=True), key=lambda each: -each[0])
    candidates = [Candidate(way.url, round(score, 3), way.links[0].node) for score, way in rated if way.url]
    del candidates[_MOST_CANDIDATES:]
    if candidates and candidates[0].score > _LIKELY:
        return PagerFinding(candidates[0].value, candidates, has_more=True)
    controls = [way.links[0].node for score, way in rated if score > _LIKELY and not way.url]
    usable = [found for node in controls[:_MOST_CANDIDATES] if (found := way_from(tree, node))]
    if not usable and (url := _said_in_words(rated)):
        return PagerFinding(url, candidates, has_more=True)
    if not usable:
        shows_number = any(score > _POSSIBLE and _is_later_number(way) for score, way in rated)
        return PagerFinding(None, candidates, has_more=shows_number or bool(tree.once(statements).says_more))
    # If both "next" and the next number are there, take the one that needs no browser.
    best = min(usable, key=lambda found: not (found.url or found.form))
    return replace(best, candidates=best.candidates + candidates)


def _said_in_words(rated: list[tuple[float, Way]]) -> str | None:
    """Return the page's one link that is labelled "Next page", although no pager stands round it."""
    worded = [
        (score, way)
        for score, way in rated
        if way.features["entry_probability"] <= _LIKELY
        and any(
            link.kind is LabelKind.NEXT_PAGE and link.is_worded and not link.is_disabled for link in way.links
        )
    ]
    is_sole = len(worded) == 1 and worded[0][0] > _CONCEIVABLE and not worded[0][1].features["other_widget"]
    return worded[0][1].url if is_sole else None


def _is_later_number(way: Way) -> bool:
    return bool(
        way.features["follows_current"] and way.features["in_pager"] and not way.features["other_widget"]
    )


def way_from(tree: Tree, control: int) -> PagerFinding | None:
    """Return where a control with no address leads, or ``None`` if it must not be used."""
    if could_change_something(tree, control):
        return None
    request = request_of(tree, control)
    if isinstance(request, PagerForm) and request.method == "POST":
        return PagerFinding(control=control, form=request, has_more=True)
    if isinstance(request, PagerForm):
        query = urlencode(request.fields, encoding=request.encoding, errors="xmlcharrefreplace")
        request = f"{request.url.partition('?')[0]}?{query}".rstrip("?")
    if request and request != tree.url:
        return PagerFinding(request, [Candidate(request, 1.0, control)], has_more=True)
    return PagerFinding(control=control, has_more=True)
