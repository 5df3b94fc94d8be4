"""Weighs what the markup calls the page against the headings that it shows."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

import numpy as np

from ...document.headline import (
    MAX_TITLE,
    heading_levels,
    leads_home,
    letters,
    likely_headline,
    plain,
    title_tag,
)
from ...document.markup import articles, is_article, meta_tags, strings_of, types_of
from ...document.names import in_dialogs, named
from ...kernels import strings
from ...models import forest
from ...types.findings import Candidate
from .candidates import PLACE, FieldCandidate, nearest_first, place_of, scores_of
from .labelled_titles import labelled_values
from .site import site_likeness

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from ...document.context import Context
    from ...document.layout import Layout
    from ...document.tree import Tree
    from ...types.arrays import Mask
    from ..body import Body

_SOURCES = ("tag", "og", "twitter", "meta", "headline", "name")
_SOURCES_AND_PARTS = [(source, f"{source}_part") for source in _SOURCES]
FEATURES = (
    *PLACE,
    *_SOURCES,
    *(f"{source}_part" for source in _SOURCES),
    *("leads", "trails", "sources", "share", "in_declared", "has_declared", "level", "whole", "named"),
    *("bold", "copies", "length", "digits", "separators", "full_stop", "colon", "site", "has_site"),
    *("slug", "in_body", "holds_heading", "in_heading", "h1_count", "rival_heading", "rival_sources"),
    *("logo", "home", "is_news", "opener", "in_footer", "above_date", "longest_above"),
    *("declared_lead", "in_body_lead", "slug_lead", "length_lead", "headings_below", "item_headline"),
    *("labelled", "rival_labelled"),
)
_META_SOURCES = {"og:title": "og", "twitter:title": "twitter"} | dict.fromkeys(
    ("title", "headline", "articletitle", "dc.title", "citation_title", "parsely-title", "sailthru.title"),
    "meta",
)
_SEPARATOR = re.compile(
    r" (?:[-–—·•»«›>/~]|::|--) | ?[|｜丨_] ?|--|——|(?<=[^\x00-\u2e7f])[-－–—]|[-－](?=[^\x00-\u2e7f])"
)
_CUT_SHORT = re.compile(r"(?:\.{2,6}|…{1,2})$")
_YEAR = re.compile(r"20[0-3]\d")
_ANCHOR_MARKS = " #¶§\u200b"
# In log-odds, for evidence that the model never sees: the list's title, and the largest type in a browser.
_ENTRY_BONUS, _LARGEST_BONUS = 3.0, 4.0
_LABELLED_BONUS = 2.0  # in log-odds; few real pages with a value labelled "Subject" are there to learn from
_DOUBTFUL = 0.25  # a title with a lower chance loses to the one that the list gave
# In log-odds. When the model likes no candidate, a heading above the body is the safest guess.
_ALL_DOUBTFUL, _OPENER_BONUS = -1.1, 1.0
_HEADING_REACH = 15  # lines above the body; a byline, a picture and share buttons fit in between
_LONGEST_BYLINE = 100  # in characters; a year in a longer line is part of the text
_SITE_NAME = 0.8  # a candidate that shares this much with the site's name is the site's name
_TEXT_SIZE = 17  # in pixels; body text is seldom larger
_LEADS = {
    "declared_lead": "in_declared",
    "in_body_lead": "in_body",
    "slug_lead": "slug",
    "length_lead": "length",
}


def find_titles(body: Body, context: Context) -> list[Candidate]:
    """Return the possible titles, best first."""
    listed = plain((context.entry and context.entry["title"]) or "")
    candidates = title_candidates(body, letters(listed))
    scores = scores_of("title", candidates, FEATURES)
    scores += [_LABELLED_BONUS * (candidate.evidence.get("labelled") == 2) for candidate in candidates]
    if (scores < _ALL_DOUBTFUL).all():
        scores += _OPENER_BONUS * np.array([_opens_body(candidate.evidence) for candidate in candidates])
    agrees = np.array([agrees_with_list(candidate.value, listed) for candidate in candidates], np.bool_)
    is_heading = np.array([candidate.evidence.get("level", 0) > 1 for candidate in candidates], np.bool_)
    # Where the list and the markup give the very same words, a heading that adds to them adds a number or a badge.
    is_confirmed = np.array([candidate.evidence.get("og", 0) for candidate in candidates], np.bool_)
    is_confirmed &= not _CUT_SHORT.search(listed)
    scores += _ENTRY_BONUS * agrees * (1 + (is_heading | is_confirmed))
    scores += _LARGEST_BONUS * _is_largest(candidates, context.layout)
    chances = forest.sigmoid(scores).tolist()
    found = [
        Candidate(candidate.value, chance, candidate.node)
        for candidate, chance in zip(candidates, chances, strict=True)
        if chance > _DOUBTFUL or not _is_mere_sentence(candidate)
    ]
    if listed and not agrees.any():
        found.append(Candidate(listed, 0.02 if _CUT_SHORT.search(listed) else _DOUBTFUL))
    return sorted(found, key=lambda candidate: -candidate.score)[:5]


def title_candidates(body: Body, listed: str = "") -> list[FieldCandidate[str]]:
    tree, candidates = body.tree, dict[str, FieldCandidate[str]]()
    declared = list(_declared(tree))
    for source, title in declared:
        for part, evidence in _parts(source, title):
            if key := letters(part):
                candidates.setdefault(key, FieldCandidate(part)).evidence.update(evidence)
    for text, node, evidence in _shown(body, [title for _, title in declared], listed):
        key = letters(text)
        # A dialog is the same on every page of a site, unless it holds the page that the markup names.
        if key and (key in candidates or not tree.once(in_dialogs)[node]):
            candidate = candidates.setdefault(key, FieldCandidate(text))
            copies = candidate.evidence.get("copies", 0) + (candidate.node != node)
            if candidate.node is None or evidence["level"] > candidate.evidence["level"]:
                candidate.value, candidate.node = text, node
                candidate.evidence |= evidence | place_of(body, node)
            candidate.evidence["copies"] = copies
            if "labelled" in evidence:
                candidate.evidence["labelled"] = evidence["labelled"]
    _compare(body, candidates, [letters(title) for _, title in declared])
    return list(candidates.values())


def title_parts(title: str) -> list[str]:
    return [part.strip() for part in _SEPARATOR.split(title)]


def _declared(tree: Tree) -> Iterator[tuple[str, str]]:
    yield "tag", title_tag(tree)
    meta = tree.once(meta_tags)
    yield from ((source, plain(meta[name][0])) for name, source in _META_SOURCES.items() if name in meta)
    for thing in tree.once(articles)[:3]:
        yield from (("headline", plain(title)) for title in strings_of(thing.get("headline"))[:1])
        source = "meta" if is_article(thing) else "name"
        yield from ((source, plain(title)) for title in strings_of(thing.get("name"))[:1])


def _parts(source: str, title: str) -> Iterator[tuple[str, dict[str, float]]]:
    """Yield a declared title, and what is left of it without the site's or section's name."""
    yield title, {source: 1}
    marks = list(_SEPARATOR.finditer(title))[:5]
    for number, mark in enumerate(marks, 1):
        before, after = title[: mark.start()].strip(), title[mark.end() :].strip()
        yield before, {f"{source}_part": len(before) / len(title), "leads": len(marks) - number + 1}
        yield after, {f"{source}_part": len(after) / len(title), "trails": number}


def _shown(body: Body, declared: list[str], listed: str) -> Iterator[tuple[str, int, dict[str, float]]]:
    tree, start = body.tree, body.span[0]
    texts, levels, joined = tree.line_texts, tree.once(heading_levels), "\n".join(declared)
    if not texts:
        return
    is_named, is_logo = named(tree, "tit", "headline", "subject"), named(tree, "logo", "site-", "brand")

    def evidence(node: int, level: int, whole: bool) -> dict[str, float]:
        around = node, tree.parents[node], tree.parents[tree.parents[node]]
        return {
            "level": 8 - level,
            "whole": whole,
            "named": 3 if is_named[node] else 2 if is_named[around[1]] else int(is_named[around[2]]),
            "item_headline": "headline" in " ".join(tree.attr_of_each(around, "itemprop")).split(),
            "home": leads_home(tree, node),
            "above_date": _lines_to_date(tree, int(tree.line_at[node])),
            "logo": is_logo[node] or is_logo[around[1]] or is_logo[around[2]],
            "bold": tree.tags[node] in ("b", "strong", "font") or "font" in tree.attr(node, "style"),
        }

    for heading in nearest_first(tree, tree.find("h1"), start, 6):
        yield tree.short_text(heading, MAX_TITLE).strip(_ANCHOR_MARKS), heading, evidence(heading, 1, True)
        # A kicker or a badge often shares the heading with the headline.
        for part in range(heading + 1, min(tree.ends[heading], heading + 6)):
            yield tree.short_text(part, MAX_TITLE), part, evidence(part, 1, False)
    lines = {tree.once(likely_headline)[0], *range(max(0, start - 6), min(start + 2, len(texts)))}
    is_heading = (levels < 4) | is_named.take(tree.lines.block) | is_named.take(tree.lines.node)
    headings = np.flatnonzero(is_heading)
    lines.update(headings[np.argsort(np.abs(headings - start), kind="stable")[:8]].tolist())
    lines.update(strings.found_in(joined, texts, 0, None, 4).nonzero()[0][:10].tolist())
    if listed:
        lines.update(
            line for line in range(max(0, start - 40), start) if letters(texts[line]).startswith(listed)
        )
    for line in sorted(lines):
        if len(texts[line]) <= MAX_TITLE:
            node = int(tree.lines.node[line])
            text = texts[line].strip(_ANCHOR_MARKS) if tree.ends[node] > node + 1 else texts[line]
            yield text, node, evidence(node, int(levels[line]), False)
    for text, node, is_called_title in labelled_values(tree, start):
        yield text, node, evidence(node, 7, False) | {"labelled": 1 + is_called_title}


def _lines_to_date(tree: Tree, line: int) -> int:
    """Return how soon after *line* a year is written, as in a byline; 0 if not soon."""
    following = enumerate(tree.line_texts[line + 1 : line + 4], 1)
    return next((step for step, text in following if len(text) < _LONGEST_BYLINE and _YEAR.search(text)), 0)


def _compare(body: Body, candidates: dict[str, FieldCandidate[str]], declared: list[str]) -> None:
    """Add the evidence that comes from a candidate's text, and from the other candidates."""
    tree, opening = body.tree, body.opening_text().casefold()
    slug = letters((tree.url or "").partition("//")[2].partition("/")[2])
    headings = {key for key, candidate in candidates.items() if candidate.evidence.get("level") == 7}
    h1_count = len(tree.find("h1"))
    footer = " ".join(text[:300] for text in tree.line_texts[max(body.span[1] + 1, len(body.kept) - 6) :])
    above = tree.lines.measures.length[max(0, body.span[0] - 6) : body.span[0]].max(initial=1)
    for key, candidate in candidates.items():
        text, evidence = candidate.value, candidate.evidence
        pieces = [key[start : start + 5] for start in range(0, min(len(key), 60), 5)]
        pairs = (
            text.casefold().split()[:12]
            if text.isascii()
            else [key[n : n + 2] for n in range(0, min(len(key), 40), 2)]
        )
        shares = [evidence.get(whole) or evidence.get(part, 0) for whole, part in _SOURCES_AND_PARTS]
        parts, site, others = title_parts(text), site_likeness(tree, key), headings - {key}
        evidence.update(
            sources=len(shares) - shares.count(0),
            share=max(shares),
            in_declared=_share_of_any(key, declared),
            has_declared=_share_held(key, declared),
            length=(len(text) + len(text.encode("utf-8", "replace"))) / 2,
            digits=0 if key.isalpha() else sum(map(str.isdigit, key)) / len(key),
            separators=len(parts) - 1,
            full_stop=text.endswith((".", "。")),
            colon="：" in text or ":" in text,
            site=site,
            has_site=max(site_likeness(tree, letters(part)) for part in parts[:8]) if parts[1:] else site,
            slug=sum(map(slug.__contains__, pieces)) / len(pieces),
            in_body=sum(map(opening.__contains__, pairs)) / len(pairs),
            holds_heading=_share_held(key, others),
            in_heading=_share_of_any(key, others),
            in_footer=text in footer,
            longest_above=evidence.get("line_length", 0) / above,
            h1_count=h1_count,
        )
    shown = [
        candidate.evidence for candidate in candidates.values() if candidate.evidence.get("level", 0) > 1
    ]
    backed = max((evidence["in_declared"] * (evidence["site"] < _SITE_NAME) for evidence in shown), default=0)
    is_news = any("newsarticle" in types_of(thing) for thing in tree.once(articles))
    # A heading right above the body is a rival to any title that only the markup gives.
    opener = max((evidence["level"] for evidence in shown if _opens_body(evidence)), default=0)
    most = max((candidate.evidence["sources"] for candidate in candidates.values()), default=0)
    labelled = max((candidate.evidence.get("labelled", 0) for candidate in candidates.values()), default=0)
    for candidate in candidates.values():
        candidate.evidence["rival_labelled"] = labelled - candidate.evidence.get("labelled", 0)
        candidate.evidence.update(rival_heading=backed, rival_sources=most - candidate.evidence["sources"])
        candidate.evidence.update(is_news=is_news, opener=opener)
    _compare_with_headings([candidate.evidence for candidate in candidates.values()], shown)


def _share_of_any(key: str, others: Iterable[str]) -> float:
    """Return the largest share that *key* is of one of *others*."""
    holders = [len(other) for other in others if key in other]
    return len(key) / min(holders) if holders else 0


def _share_held(key: str, others: Iterable[str]) -> float:
    """Return the largest share of *key* that is one of *others*."""
    return max([len(other) for other in others if other in key], default=0) / len(key)


def _compare_with_headings(everyone: list[dict[str, float]], headings: list[dict[str, float]]) -> None:
    """Add how far each candidate is ahead of the best other heading near the start of the body."""
    near = [each for each in headings if -_HEADING_REACH <= each["after_start"] <= 1]
    for lead, name in _LEADS.items():
        best, second = [*sorted((each[name] for each in near), reverse=True), 0, 0][:2]
        for evidence in everyone:
            is_best = evidence[name] == best and any(evidence is each for each in near)
            evidence[lead] = evidence[name] - (second if is_best else best)
    for evidence in headings:
        evidence["headings_below"] = len(
            {each["after_start"] for each in near if each["after_start"] > evidence["after_start"]}
        )


def _opens_body(evidence: dict[str, float]) -> bool:
    """Return whether the candidate is a heading just above the body, and not the site's logo."""
    return evidence.get("level", 0) > 1 and -3 <= evidence["after_start"] <= 0 and not evidence["home"]


def _is_mere_sentence(candidate: FieldCandidate[str]) -> bool:
    """A page with no title starts with its body."""
    evidence = candidate.evidence
    return bool(evidence["full_stop"] and not evidence["sources"] and evidence.get("level") == 1)


def agrees_with_list(title: str, listed: str) -> bool:
    key, wanted = letters(title), letters(listed)
    return bool(wanted) and (key == wanted or (bool(_CUT_SHORT.search(listed)) and key.startswith(wanted)))


def _is_largest(candidates: list[FieldCandidate[str]], layout: Layout | None) -> Mask:
    """Return which candidates the browser drew in the largest type. A site's own name does not compete."""
    sizes = np.zeros(len(candidates))
    for number, candidate in enumerate(candidates):
        is_site = (
            candidate.evidence["site"] > _SITE_NAME
            or candidate.evidence.get("logo")
            or candidate.evidence.get("home")
        )
        if layout is not None and candidate.node is not None and not is_site:
            sizes[number] = layout.font_size[candidate.node]
    is_largest: Mask = (sizes == sizes.max(initial=0)) & (sizes > _TEXT_SIZE)
    return is_largest
