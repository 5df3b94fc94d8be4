"""Says whether a body can be trusted, and if not, why."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .. import forest
from ..kind import list_probability
from ..listing.page_kind import has_unlinked_rows
from .blocked_pages import blocked_status
from .body.second_pass_features import container_fit
from .headline import likely_headline
from .needs_js import needs_rendering

if TYPE_CHECKING:
    from ..results import Status
    from .body import Body

_LEAST_SURENESS = 0.15
_SCRAP = 200
_GARBLED_SHARE = 0.3
_LONGER_THAN_ANY_LIST = 500_000
_STATUS_CAP = {"ok": 1.0, "partial": 0.3, "paywalled": 0.3, "list": 0.2}


def status_of(body: Body) -> Status:
    is_likely = body.sureness > _LEAST_SURENESS or body.length > _SCRAP
    has_body = bool(body.region or (body.length and is_likely))
    if body.tree.truncated:
        return "partial" if body.length else "too_large"
    if blocked := blocked_status(body):
        return blocked
    if needs_rendering(body):
        return "needs_rendering"
    if _is_list(body):
        return "list"
    return "ok" if has_body else "empty"


def is_garbled(body: Body) -> bool:
    """Return whether much of the body could not be decoded; with no body, much of the page."""
    texts = body.tree.line_texts
    text = "".join([texts[line] for line in body.lines.tolist()] or texts)
    # Wrongly decoded Chinese or Japanese keeps its digits and some stray letters, so the bar is below half.
    return text.count("\ufffd") > _GARBLED_SHARE * (len(text) - text.count(" "))


def confidence_of(body: Body, status: Status) -> float:
    """Return the chance that the body is right."""
    if not body.length:
        return 0.5 if status == "ok" else 0.0
    chance = forest.probability_of("confidence", confidence_features(body))
    return round(min(chance, _STATUS_CAP.get(status, 0.0)), 3)


def confidence_features(body: Body) -> dict[str, float]:
    tree, chance, measures = body.tree, body.chance, body.tree.lines.measures
    mass = chance * measures.length
    found, missed = mass[body.kept].sum(), mass[~body.kept].sum()
    start, end = body.span
    return {
        "expected_f1": 2 * found / (body.length + found + missed),
        "sureness": body.sureness,
        "missed": missed / body.length,
        "doubt": (mass * (1 - chance)).sum() / body.length,
        "doubtful_share": measures.length[(chance > 0.15) & (chance < 0.85)].sum() / body.length,
        "container_fit": container_fit(tree, chance).max(),
        "length": body.length,
        "line_length": body.length / len(body.lines),
        "unbroken": body.length / measures.length[start : end + 1].sum(),
        "linked": measures.link_length[body.kept].sum() / body.length,
        "headline_sureness": tree.once(likely_headline)[1],
    }


def _is_list(body: Body) -> bool:
    """The more a body looks like an article, the surer the page's kind has to be."""
    tree = body.tree
    if not (tree.in_link & ~tree.inside(tree.tagged("nav", "footer"))).any():
        return has_unlinked_rows(tree) and list_probability(tree) > 0.5
    measures = tree.lines.measures
    start, end = body.span
    unbroken = body.length / max(int(measures.length[start : end + 1].sum()), 1)
    linked = measures.link_length[start : end + 1].sum() / max(body.length, 1)
    if (body.sureness > 0.85 or body.length > _LONGER_THAN_ANY_LIST) and unbroken > 0.8 and linked < 0.1:
        return False
    return list_probability(tree) > (0.85 if body.sureness > 0.75 and linked < 0.15 else 0.5)
