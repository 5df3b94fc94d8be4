"""Lists what was chosen for each field, and its runners-up.

A runner-up is shown with the result of applying its hint, so choosing it gives exactly what it showed.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from statistics import fmean
from typing import TYPE_CHECKING

from ..extraction.extractor import PageExtractor
from ..extraction.hints import Hint, Rule
from ..extraction.hints.css import select
from ..extraction.hints.model import MANY_VALUED_FIELDS
from ..extraction.hints.next_link import hinted_pager
from ..extraction.lists.links.anchors import split_origin
from ..extraction.teaching.learning import rule_for, squeezed
from .marks import place_of, taken_of

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from ..extraction.document.tree import Tree
    from ..extraction.page_result import PageResult
    from ..extraction.types.findings import Candidate, FoundEntry
    from .offers import Offers

_MOST_CANDIDATES = 4
_LEAST_SCORE = 0.005
_META_NAMES = {
    "title": re.compile("title|headline", re.IGNORECASE),
    "datetime": re.compile("date|time", re.IGNORECASE),
    "authors": re.compile("author|creator|byline", re.IGNORECASE),
}


@dataclass(frozen=True)
class Choice:
    key: str
    text: str
    score: float | None
    is_taken: bool = False
    rule: Rule | None = None
    """``None`` where no hint can give this value."""
    node: int | None = None


def list_choices(extractor: PageExtractor, result: PageResult, offers: Offers) -> Iterator[Choice]:
    listing = extractor.listing
    by_link = {found.link: found for found in listing.entries}
    own_links = {link for record in listing.records for link in record.links}
    seen = set()
    for group, links in offers.taken_groups():
        run = [by_link[link] for link in links]
        rule = Rule(group.selector) if own_links.issuperset(group.links) else None
        seen.add(rule and rule.css)
        yield Choice("list", _counted(run), _mean_score(run), True, rule, links[0])
    others = [*([] if result.is_list or not listing.entries else [listing.entries]), *listing.runner_ups]
    for run in sorted(others, key=_mean_score, reverse=True):
        if (selector := offers.selector_of_run(run[0].link)) not in seen:
            seen.add(selector)
            hinted = _with_hint(extractor, Hint(entries=(selector,)))
            if hinted.hinted_listing and (entries := hinted.listing.entries):
                yield Choice("list", _counted(entries), _mean_score(run), False, Rule(selector), run[0].link)


def next_choices(extractor: PageExtractor, result: PageResult, offers: Offers) -> Iterator[Choice]:
    tree, pager = extractor.tree, extractor.pager
    if pager.control is not None and result.is_list:
        text = f"a form sent to {split_origin(pager.form.url)[1]}" if pager.form else "a control to click"
        yield Choice("next", text, None, True, Rule(offers.next_selector(pager.control)), pager.control)
    for candidate in pager.candidates[:_MOST_CANDIDATES]:
        is_taken = result.is_list and candidate.value == pager.url
        if candidate.node is None or not (is_taken or candidate.score >= _LEAST_SCORE):
            continue
        selector = offers.next_selector(candidate.node)
        hinted = hinted_pager(tree, select(tree, selector))
        if url := candidate.value if is_taken else hinted and hinted.url:
            # The end of an address is what tells one page from the next.
            yield Choice(
                "next", split_origin(url)[1], candidate.score, is_taken, Rule(selector), candidate.node
            )


def field_choices(
    extractor: PageExtractor, result: PageResult, offers: Offers, name: str
) -> Iterator[Choice]:
    finding = extractor.detail_finding
    candidates = finding.candidates.get(name, [])[:_MOST_CANDIDATES] if finding else []
    taken, seen = taken_of(name, candidates, result), set()
    for order, candidate in enumerate(candidates):
        is_taken = candidate in taken
        if not is_taken and order >= 2 and candidate.score < _LEAST_SCORE:
            continue
        node = candidate.node if name == "content" else place_of(extractor.tree, name, candidate)
        rule = _rule_of(extractor, offers, name, candidate, node)
        text = candidate.value if is_taken or not rule else _applied(extractor, name, rule)
        if text and text not in seen:
            seen.add(text)
            # A taken value needs no hint, and is offered only if its hint would keep it.
            is_same = not (is_taken and rule) or name == "content" or _applied(extractor, name, rule) == text
            yield Choice(name, text, candidate.score, is_taken, rule if is_same else None, node)
    # The preview has no meta tags to click on.
    for tag in _meta_tags(extractor.tree, name):
        rule = Rule(offers.selectors.only(tag))
        if (text := _applied(extractor, name, rule)) and text not in seen:
            seen.add(text)
            yield Choice(name, text, None, False, rule)


def _meta_tags(tree: Tree, name: str) -> list[int]:
    """Return the meta tags whose names suggest that they state the field *name*, and for a title ``<title>``."""
    if name not in _META_NAMES:
        return []
    names = {
        tag: " ".join(tree.attr(tag, key) for key in ("name", "property", "itemprop"))
        for tag in tree.find("meta")
    }
    tags = [tag for tag, written in names.items() if _META_NAMES[name].search(written)][:_MOST_CANDIDATES]
    return tags + tree.find("title")[:1] if name == "title" else tags


def _rule_of(
    extractor: PageExtractor, offers: Offers, name: str, candidate: Candidate, node: int | None
) -> Rule | None:
    """Return a rule that gives the candidate's value, or failing that the text of its element."""
    tree = extractor.tree
    if node is None:
        rules = (Rule(offers.selectors.only(tag)) for tag in _meta_tags(tree, name))
        return next((rule for rule in rules if _applied(extractor, name, rule) == candidate.value), None)
    whole = Rule(offers.selectors.only(node))
    is_part = squeezed(candidate.value) in squeezed(tree.short_text(node))
    if name != "content" and is_part and _applied(extractor, name, whole) != candidate.value:
        return rule_for(tree, node, candidate.value) or whole
    return whole


def _applied(extractor: PageExtractor, name: str, rule: Rule | None) -> str:
    if rule is None:
        return ""
    if name == "content":
        hinted = _with_hint(extractor, Hint(content=(rule.css,)))
        content = hinted.body_region and hinted.detail(frozenset({"content"})).detail["content"]
        return " ".join((content or "").split())
    found = [each.value for each in extractor.field_values(rule, name)]
    return ", ".join(dict.fromkeys(found if name in MANY_VALUED_FIELDS else found[:1]))


def _with_hint(extractor: PageExtractor, hint: Hint) -> PageExtractor:
    return PageExtractor(
        extractor.whole_tree, extractor.context, extractor.hint.then(hint), with_runner_ups=False
    )


def _counted(entries: Sequence[FoundEntry]) -> str:
    first = entries[0].entry
    return f"{len(entries)} {'entry' if len(entries) == 1 else 'entries'}: {first['title'] or first['url']}"


def _mean_score(run: Sequence[FoundEntry]) -> float:
    return fmean(found.score for found in run)
