"""Tells, by trained models, whether a short page is a wall or an error notice in place of the content."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from .. import forest
from ..dates import date_span
from ..document.markup import articles, is_article, meta_tags
from .headline import likely_headline, title_tag
from .notice_cues import ideas_in
from .title import title_parts

if TYPE_CHECKING:
    from ..results import Status
    from .body import Body

MODELS: dict[Status, str] = {"not_found": "notice_missing", "blocked": "notice_blocked"}
LONGEST_NOTICE = 1500

_LEAST_CHANCE = 0.7  # an article that is taken for a notice is lost, so the odds have to be clear
_LEAST_IDEAS = 2
_LINES = 10


def notice_status(body: Body) -> Status | None:
    if not (features := notice_features(body)):
        return None
    chance, status = max((forest.probability_of(model, features), status) for status, model in MODELS.items())
    return status if chance > _LEAST_CHANCE else None


def notice_features(body: Body) -> dict[str, float] | None:
    """Return ``None`` for a page that is too long for a notice, or says too little of what notices say."""
    tree = body.tree
    if body.length > LONGEST_NOTICE or not tree.line_texts:
        return None
    headline, sureness = tree.once(likely_headline)
    heading = tree.line_texts[headline][:200] if sureness else ""
    title = max(title_parts(title_tag(tree))[:1], default="")
    start, end = body.span
    after = range(headline + bool(sureness), min(headline + _LINES, len(tree.line_texts)))
    plain = [tree.line_texts[line][:300] for line in after if not tree.lines.measures.link_length[line]]
    text = body.opening_text(LONGEST_NOTICE) or " ".join(plain)
    controls = [
        node for node in tree.find("button", "input")[:200] if start - 2 <= tree.line_at[node] <= end + _LINES
    ]
    labels = " ".join(tree.short_text(node, 60) or tree.attr(node, "value")[:60] for node in controls)
    said = {"heading": ideas_in(f"{heading} {title}"), "text": ideas_in(text), "button": ideas_in(labels)}
    ideas = {idea for part in said.values() for idea, count in part.items() if count}
    if len(ideas - {"you"}) < _LEAST_IDEAS:
        return None
    meta = tree.once(meta_tags)
    words = re.findall(
        r"[a-z]{4,}", (tree.url or "")[:300].lower().rstrip("/").rpartition("/")[2].partition(".")[0]
    )
    features: dict[str, float] = {
        f"{part}_{idea}": count for part in said for idea, count in said[part].items()
    }
    return features | {
        "ideas": len(ideas),
        "idea_density": sum(said["text"].values()) / (body.length + 50),
        "length": body.length,
        "heading_length": tree.lines.measures.length[headline] if sureness else 0,
        "buttons": len(controls),
        "password": any(tree.attr(node, "type").lower() == "password" for node in controls),
        "declared_article": any(map(is_article, tree.once(articles))) or "article:published_time" in meta,
        "dated": any(date_span(tree.line_texts[line][:100]) for line in after[:4]),
        "digits": tree.lines.measures.digits[body.kept].sum(),
        "address_in_heading": sum(word in heading.lower() for word in words) / len(words)
        if len(words) > 1
        else -1,
    }
