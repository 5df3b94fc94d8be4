"""Tells, by trained models, whether a short page is a wall or an error notice in place of the content."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ...document.headline import likely_headline, title_tag
from ...document.markup import articles, is_article, meta_tags
from ...lists.signposts import is_noindex
from ...models import forest
from ...values.dates import date_span
from ..fields.title import title_parts
from .error_cues import ideas_in
from .error_phrases import phrase_features

if TYPE_CHECKING:
    from ...types.results import Status
    from ..body import Body

MODELS: dict[Status, str] = {"not_found": "notice_missing", "blocked": "notice_blocked"}
LONGEST_NOTICE = 1500  # in characters; a consent wall, the wordiest kind, has three or four paragraphs

LEAST_IDEAS = 2  # most short articles touch on one
_LINES = 10  # how far from the headline or the body a notice's text and buttons may stand
_SURE_BODY = 0.4  # a less likely body may be any line of the notice, such as its button
_BARE_PAGE_LINKS = 15  # a page with no more has none of the site's menus


def likeliest_notice(body: Body) -> tuple[float, Status]:
    """Return the chance and the status of the kind of notice that the page is likeliest to be."""
    if not (features := notice_features(body)):
        return 0.0, "blocked"
    return max((forest.probability_of(model, features), status) for status, model in MODELS.items())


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
    text = body.opening_text(LONGEST_NOTICE) if body.sureness > _SURE_BODY or not plain else " ".join(plain)
    controls = [
        node for node in tree.find("button", "input")[:200] if start - 2 <= tree.line_at[node] <= end + _LINES
    ]
    labels = " ".join(tree.short_text(node, 60) or tree.attr(node, "value")[:60] for node in controls)
    said = {"heading": ideas_in(f"{heading} {title}"), "text": ideas_in(text), "button": ideas_in(labels)}
    ideas = {idea for part in said.values() for idea, count in part.items() if count}
    links = len(tree.find("a"))
    # On a bare page, the body models may have kept any line of the notice, or none.
    whole = " ".join(line[:600] for line in tree.line_texts[:60]) if links <= _BARE_PAGE_LINKS else ""
    phrases = phrase_features(tree, whole or text)
    has_password = any(tree.attr(node, "type").lower() == "password" for node in controls)
    if len(ideas - {"you"}) < LEAST_IDEAS and not (any(phrases.values()) or has_password):
        return None
    is_article_page = any(map(is_article, tree.once(articles))) or "article:published_time" in tree.once(
        meta_tags
    )
    has_time = any(tree.line_at[node] in after for node in tree.find("time")[:50])
    return {
        **{f"{part}_{idea}": count for part in said for idea, count in said[part].items()},
        **phrases,
        "links": min(links, 2 * _BARE_PAGE_LINKS),
        "ideas": len(ideas),
        "idea_density": sum(said["text"].values()) / (body.length + 50),
        "length": body.length,
        "heading_length": tree.lines.measures.length[headline] if sureness else 0,
        "buttons": len(controls),
        "noindex": is_noindex(tree),
        "password": has_password,
        "declared_article": is_article_page,
        "dated": has_time or any(date_span(tree.line_texts[line][:100]) for line in after[:4]),
        "digits": tree.lines.measures.digits[body.kept].sum(),
        "address_in_heading": _address_in_heading(tree.url or "", heading),
    }


def _address_in_heading(url: str, heading: str) -> float:
    """Return the share of the words at the end of *url* that are in *heading*; -1 if it has under two."""
    words = re.findall(r"[a-z]{4,}", url[:300].lower().rstrip("/").rpartition("/")[2].partition(".")[0])
    return sum(word in heading.lower() for word in words) / len(words) if len(words) > 1 else -1
