"""Says whether a body can be trusted, and if not, why."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .. import forest
from ..kind import list_probability
from ..listing.page_kind import has_unlinked_rows
from .blocked_pages import blocked_status
from .body.declared import SIGN_NAMES, page_kind_signs
from .body.second_pass_features import container_fit
from .headline import likely_headline
from .needs_js import needs_rendering
from .notices import notice_status

if TYPE_CHECKING:
    from ..posts import Discussion
    from ..results import Status
    from .body import Body

# A body that is both this unlikely and this short, in characters, is a scrap of the page's frame.
_LEAST_SURENESS, _SCRAP = 0.15, 200
_GARBLED_SHARE = 0.3
_LONGER_THAN_ANY_LIST = 500_000
# A body this sure, unbroken and free of links is an article's, and the kind models need not run.
_PLAIN_SURENESS, _PLAIN_UNBROKEN, _PLAIN_LINKED = 0.85, 0.8, 0.1
# One that is nearly so makes a list only if the kind models are sure.
_LIKELY_SURENESS, _LIKELY_LINKED, _SURE_LIST = 0.75, 0.15, 0.85
_STATUS_CAP = {"ok": 1.0, "partial": 0.3, "paywalled": 0.3, "list": 0.2}


def status_of(body: Body, discussion: Discussion, *, is_as_listed: bool = False) -> Status:
    is_likely = body.sureness > _LEAST_SURENESS or body.length > _SCRAP
    has_body = bool(body.region or (body.length and is_likely))
    if body.tree.truncated:
        return "partial" if body.length else "too_large"
    if blocked := blocked_status(body):
        return blocked
    if needs_rendering(body):
        return "needs_rendering"
    if _is_list(body, discussion):
        return "list"
    if not is_as_listed and (notice := notice_status(body)):
        return notice
    return "ok" if has_body else "empty"


def is_garbled(body: Body) -> bool:
    """Return whether much of the body could not be decoded; with no body, much of the page."""
    texts = body.tree.line_texts
    text = "".join([texts[line] for line in body.lines.tolist()] or texts)
    # Wrongly decoded Chinese or Japanese keeps its digits and some stray letters, so the bar is below half.
    return text.count("\ufffd") > _GARBLED_SHARE * (len(text) - text.count(" "))


def confidence_of(body: Body, discussion: Discussion, status: Status) -> float:
    """Return the chance that the body is right."""
    if not body.length:
        return 0.5 if status == "ok" else 0.0
    chance = forest.probability_of("confidence", confidence_features(body, discussion))
    return round(min(chance, _STATUS_CAP.get(status, 0.0)), 3)


def confidence_features(body: Body, discussion: Discussion) -> dict[str, float]:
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
        **forest.by_name(SIGN_NAMES, tree.once(page_kind_signs)),
        "has_posts_as_body": discussion.is_thread,
        "is_plain_article": discussion.is_plain_article,
    }


def _is_list(body: Body, discussion: Discussion) -> bool:
    """The more a body looks like an article, the surer the page's kind has to be."""
    tree = body.tree
    if not (tree.in_link & ~tree.inside(tree.tagged("nav", "footer"))).any():
        return has_unlinked_rows(tree) and list_probability(tree) > 0.5 and not len(discussion.spans)
    measures = tree.lines.measures
    start, end = body.span
    unbroken = body.length / max(int(measures.length[start : end + 1].sum()), 1)
    linked = measures.link_length[start : end + 1].sum() / max(body.length, 1)
    is_sure = body.sureness > _PLAIN_SURENESS or body.length > _LONGER_THAN_ANY_LIST
    if is_sure and unbroken > _PLAIN_UNBROKEN and linked < _PLAIN_LINKED:
        return False
    is_likely = body.sureness > _LIKELY_SURENESS and linked < _LIKELY_LINKED
    return list_probability(tree) > (_SURE_LIST if is_likely else 0.5)
