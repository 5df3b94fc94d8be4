"""Says whether a body can be trusted, and if not, why."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...document.headline import likely_headline
from ...lists.kind.page_kind import has_unlinked_rows, list_probability
from ...models import forest
from ..body.declared import SIGN_NAMES, page_kind_signs
from ..body.outline import outline_of, text_numbers
from ..body.second_pass_features import container_fit
from .error_pages import likeliest_notice
from .needs_js import needs_rendering
from .paywalls import is_paywalled

if TYPE_CHECKING:
    from ...types.results import Status
    from ..body import Body
    from ..posts import Discussion

# A body that is both this unlikely and this short, in characters, is a scrap of the page's frame.
_LEAST_SURENESS, _SCRAP = 0.15, 200
_BYLINE_LINES = 2
# An article that is taken for a notice is lost, so the odds have to be clear. A notice may also run a script or
# list the latest stories, so a sure one comes before those statuses.
_LIKELY_NOTICE, _SURE_NOTICE = 0.7, 0.9
_LONGEST_STAND_IN = (
    60  # in characters; under the right headline, only a line such as "Log in to read" is a wall
)
# Wrongly decoded Chinese or Japanese keeps its digits and some stray letters, so this share is below half.
_GARBLED_SHARE = 0.3
_SURE_LINE = 0.9  # the paragraphs of an ordinary article are above this chance
_DOUBT = 0.15  # a line's chance is in doubt if it is further than this from both 0 and 1
_LONGER_THAN_ANY_LIST = 500_000  # in characters; the kind models would take seconds on such a page
# A body this sure, unbroken and free of links is an article's, and the kind models need not run.
_PLAIN_SURENESS, _PLAIN_UNBROKEN, _PLAIN_LINKED = 0.85, 0.8, 0.1
# One that is nearly so makes a list only if the kind models are sure.
_LIKELY_SURENESS, _LIKELY_LINKED, _SURE_LIST = 0.75, 0.15, 0.85
_STATUS_CAP = {"ok": 1.0, "partial": 0.3, "paywalled": 0.3, "list": 0.2}


def status_of(body: Body, discussion: Discussion, *, is_as_listed: bool = False) -> Status:
    is_likely = body.sureness > _LEAST_SURENESS or body.length > _SCRAP
    has_body = bool(body.region or (body.length and (is_likely or _is_lone_sentence(body))))
    if body.tree.truncated:
        return "partial" if body.length else "too_large"
    chance, notice = likeliest_notice(body)
    if chance > _SURE_NOTICE and not (is_as_listed and body.length > _LONGEST_STAND_IN):
        return notice
    if is_paywalled(body):
        return "paywalled"
    if needs_rendering(body):
        return "needs_rendering"
    if _is_list(body, discussion):
        return "list"
    if chance > _LIKELY_NOTICE and not is_as_listed:
        return notice
    return "ok" if has_body else "empty"


def _is_lone_sentence(body: Body) -> bool:
    """A sentence right below the headline, in its ``<main>`` or ``<article>``, is no scrap of the page's frame."""
    tree, (headline, sureness), first = body.tree, body.tree.once(likely_headline), body.span[0]
    if not (sureness and 0 < first - headline <= _BYLINE_LINES + 1 and tree.lines.measures.stops[first]):
        return False
    boxes = tree.nearest(tree.tagged("main", "article")).take(tree.lines.node[[headline, first]])
    return bool(boxes[0] and boxes[0] == boxes[1])


def is_garbled(body: Body) -> bool:
    """Return whether much of the body could not be decoded; with no body, much of the page."""
    texts = body.tree.line_texts
    text = "".join([texts[line] for line in body.lines.tolist()] or texts)
    return text.count("\ufffd") > _GARBLED_SHARE * (len(text) - text.count(" "))


def confidence_of(body: Body, discussion: Discussion, status: Status) -> float:
    """Return about the chance that the body is right."""
    if not body.length:
        return 0.5 if status == "ok" else 0.0
    chance = forest.probability_of("confidence", confidence_features(body, discussion))
    return round(min(chance, _STATUS_CAP.get(status, 0.0)), 3)


def confidence_features(body: Body, discussion: Discussion) -> dict[str, float]:
    tree, chance, measures = body.tree, body.chance, body.tree.lines.measures
    mass = chance * measures.length
    found, missed = mass[body.kept].sum(), mass[~body.kept].sum()
    (start, end), lengths = body.span, measures.length[body.lines]
    return {
        "expected_f1": 2 * found / (body.length + found + missed),
        "sureness": body.sureness,
        "missed": missed / body.length,
        "doubt": (mass * (1 - chance)).sum() / body.length,
        "doubtful_share": measures.length[(chance > _DOUBT) & (chance < 1 - _DOUBT)].sum() / body.length,
        "container_fit": container_fit(tree, chance).max(),
        "length": body.length,
        "line_length": body.length / len(body.lines),
        "unbroken": body.length / measures.length[start : end + 1].sum(),
        "linked": measures.link_length[body.kept].sum() / body.length,
        "missed_within": (mass * ~body.kept)[start:end].sum() / body.length,
        "prose_left_out": tree.once(outline_of).prose[~body.kept].sum() / body.length,
        "unsure_share": lengths[chance[body.lines] < _SURE_LINE].sum() / body.length,
        "longest_line": lengths.max() / body.length,
        "page_linked": tree.measures.link_length[0] / max(tree.measures.length[0], 1),
        "lines": len(body.lines),
        "page_share": body.length / measures.length.sum(),
        "repeated": 1 - len(set(tree.once(text_numbers).take(body.lines).tolist())) / len(body.lines),
        "depth_spread": tree.depth[tree.lines.block[body.lines]].std(),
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
