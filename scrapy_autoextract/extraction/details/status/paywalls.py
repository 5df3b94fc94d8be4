"""Tells, by a trained model, whether a short body is only the free start of an article."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ...document.headline import likely_headline
from ...document.markup import articles
from ...document.names import named
from ...models import forest, vocabulary
from .error_cues import paywall_ideas_in

if TYPE_CHECKING:
    from ..body import Body

_LONGEST_TEASER = 2500  # in characters; publishers give away two or three paragraphs
_LONGEST_CALL = 300  # in characters; a longer line is a paragraph of the article
_LINES_AFTER = 6  # a picture's caption and an offer's heading may stand before the call
_LEAST_CHANCE = 0.5  # a wrong "paywalled" still gives the item, so even odds are enough
_PAYWALL_TEXT = vocabulary.pattern("stock_phrases.paywall")


def is_paywalled(body: Body) -> bool:
    features = paywall_features(body)
    return features is not None and forest.probability_of("paywall", features) > _LEAST_CHANCE


def paywall_features(body: Body) -> dict[str, float] | None:
    """Return ``None`` for a body that is too long for a teaser, or has no sign of a wall at its end."""
    tree, end = body.tree, body.span[1]
    if body.length > _LONGEST_TEASER or not tree.line_texts:
        return None
    # An index of links is no teaser, and the "Sign in" of a footer or a menu is no call to pay.
    if 2 * tree.lines.measures.link_length[body.kept].sum() > body.length:
        return None
    in_frame = tree.inside(tree.tagged("footer", "nav")) & ~tree.inside(tree.tagged("article"))
    near = range(max(end - 1, 0), min(end + _LINES_AFTER + 1, len(tree.line_texts)))
    texts = {
        line: tree.line_texts[line].lower()
        for line in near
        if len(tree.line_texts[line]) < _LONGEST_CALL and not in_frame[tree.lines.block[line]]
    }
    joined = "\n".join(texts.values())
    ideas = paywall_ideas_in(joined)
    gates = named(tree, "paywall", "regwall", "subscriber-only").take(tree.lines.block[end + 1 : near.stop])
    signs = {
        "declared": any(
            str(each.get("isAccessibleForFree")).lower() == "false" for each in tree.once(articles)
        ),
        "named_gate": bool(gates.any()),
        "phrase": bool(re.search(_PAYWALL_TEXT, joined, re.MULTILINE)),
    }
    if not (any(signs.values()) or ideas["subscribe"] or ideas["login"]):
        return None
    by_line = {line: paywall_ideas_in(text) for line, text in texts.items()}
    calls = {line: said for line, said in by_line.items() if said["subscribe"] or said["login"]}
    return {
        **signs,
        **ideas,
        "call_to_read_on": any(said["read_on"] and not said["other_offer"] for said in calls.values()),
        "call_reserves": any(said["reserved"] and not said["other_offer"] for said in calls.values()),
        "to_call": min(calls, default=near.stop) - end,
        "cut_short": any(
            tree.line_texts[line].endswith(("...", "…", "…]")) for line in body.lines[-3:].tolist()
        ),
        "length": body.length,
        "has_headline": bool(tree.once(likely_headline)[1]),
    }
