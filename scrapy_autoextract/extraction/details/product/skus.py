"""Gathers the codes that a page shows or holds. A model says which is the product's SKU."""

from __future__ import annotations

import re
from collections import Counter
from typing import TYPE_CHECKING

import numpy as np

from ...document.headline import likely_headline, title_tag
from ...document.names import called, name_words
from ...models import forest
from ..fields.candidates import FieldCandidate, scores_of
from .cards import in_cards
from .codes import CODE, GTIN_LABEL, SKU_LABEL, is_gtin, labelled
from .scripts import script_code

if TYPE_CHECKING:
    from collections.abc import Iterator

    from ...document.tree import Tree
    from .declared import Properties

    Mentions = Iterator[tuple[str, dict[str, float]]]

RAISING = (
    *("labelled", "after_label", "alone", "named_sku", "named_id", "script_sku", "script_id", "in_address"),
    *("ends_address", "sources", "in_pictures", "nearness"),
)
LOWERING = ("in_card", "label_order", "script_order", "rival_labelled", "fewer_sources")
FEATURES = (
    *RAISING,
    *LOWERING,
    "barcode_label",
    "is_gtin",
    "in_title",
    "length",
    "digits",
    "marks",
    "rivals",
)

_SOURCES = (
    "labelled",
    "after_label",
    "alone",
    "named_sku",
    "named_id",
    "script_sku",
    "script_id",
    "barcode_label",
)
_LAST_CODE = re.compile(rf"(?:^|(?<=[\s:：#]))({CODE})[\s\u200e\u200f)）〉\]]{{0,3}}$")
_SCRIPT_CODE = re.compile(
    rf"""(?:(sku|SKU|Sku)|(?:roduct|tem|rticle|rod)_?(?:[iI][dD]|[cC]ode|[nN]umber))s?"""
    rf"""\\?["']? ?[:=] ?\[?\\?["']?({CODE})"""
)
_ID_NAME = re.compile(
    r"\b(?:pid|(?:product|item|article|goods) ?(?:id|code|no|number)|product$|add to cart$)\b"
)
_SKU_ATTRIBUTES = ("data-sku", "data-product-sku")
_ID_ATTRIBUTES = ("data-product-id", "data-productid", "data-product_id", "data-pid", "data-item-id")
_LINES_ABOVE, _LINES_BELOW = (
    8,
    120,
)  # from the headline, for a code that has no known label and is not in the address
_LONGEST_SKU = 50  # in characters; markup with more holds a name or an address
_LONGEST_CODE_LINE, _LONGEST_LABEL, _SHORTEST_BARE = 60, 30, 5  # in characters
_MOST, _MOST_LINES = 30, 1500  # codes from one source, and lines; these bound the time on a huge page
_LEAST_CHANCE = 0.2  # below it, no code is better than a guess
_TRUSTED = 0.6  # above it, a code that the page prints as the product's outranks the markup


def sku(tree: Tree, declared: Properties) -> str | None:
    candidates = tree.once(sku_candidates)
    chances = forest.sigmoid(scores_of("product_sku", candidates, FEATURES)).tolist() if candidates else []
    rated = sorted(zip(chances, candidates, strict=True), key=lambda pair: -pair[0])
    printed = [each.value for chance, each in rated if chance > _TRUSTED and each.evidence.get("labelled")]
    stated = _stated(declared, "sku")
    if stated and (stated[0] in printed or not printed):
        return stated[0]
    likely = [each.value for chance, each in rated if chance > _LEAST_CHANCE]
    codes = [*printed, *(code for code in _stated(declared, "productid") if not is_gtin(code)), *likely]
    return next(iter(codes), None)


def _stated(declared: Properties, key: str) -> list[str]:
    values = (value.removeprefix("sku:") for value in declared.get(key, []))
    return [value for value in values if 0 < len(value) < _LONGEST_SKU and " " not in value]


def sku_candidates(tree: Tree) -> list[FieldCandidate[str]]:
    """Call it through `Tree.once`. The address alone gives no code, but it tells the product's own from others."""
    if not tree.line_texts:
        return []
    found: dict[str, FieldCandidate[str]] = {}
    headline = tree.once(likely_headline)[0]
    for code, evidence in (*_in_text(tree, headline), *_in_elements(tree, headline), *_in_scripts(tree)):
        candidate = found.setdefault(code, FieldCandidate(code))
        candidate.evidence = evidence | candidate.evidence
    _compare(tree, list(found.values()))
    return list(found.values())


def _in_text(tree: Tree, headline: int) -> Mentions:
    for order, code in enumerate(list(dict.fromkeys(labelled(tree, headline, SKU_LABEL, CODE)))[:_MOST]):
        yield code, {"labelled": 1, "label_order": order}
    for code in list(labelled(tree, headline, GTIN_LABEL, CODE))[:_MOST]:
        yield code, {"barcode_label": 1}
    texts, is_other = tree.line_texts, in_cards(tree, headline)
    for line in range(max(headline - _LINES_ABOVE, 0), min(headline + _MOST_LINES, len(texts))):
        match = _LAST_CODE.search(texts[line]) if len(texts[line]) < _LONGEST_CODE_LINE else None
        if not match or len(match[1]) < _SHORTEST_BARE or re.fullmatch(r"\d+[.]\d\d\d?", match[1]):
            continue
        if line < headline + _LINES_BELOW or match[1] in (tree.url or "")[:2000]:
            label = texts[line][: match.start()].strip() or texts[line - 1]
            is_label = len(label) < _LONGEST_LABEL and label.endswith((":", "：", "#"))
            if is_label or not match.start():
                place = _place(line - headline, in_card=is_other[tree.lines.node[line]])
                yield match[1], place | {"after_label" if is_label else "alone": 1}


def _in_elements(tree: Tree, headline: int) -> Mentions:
    found = [
        (node, tree.short_text(node, 40), "named_sku")
        for node in np.flatnonzero(called(tree, "sku")).tolist()
    ]
    for names, source in (_SKU_ATTRIBUTES, "named_sku"), (_ID_ATTRIBUTES, "named_id"):
        found += ((node, value, source) for name in names for node, value in tree.with_attr(name).items())
    for node in tree.find("input"):
        name = name_words(tree.attr(node, "name")[:60]).strip()
        if "sku" in name.split() or _ID_NAME.search(name):
            found.append(
                (node, tree.attr(node, "value"), "named_sku" if "sku" in name.split() else "named_id")
            )
    found = [each for each in found if re.fullmatch(CODE, each[1][:_LONGEST_SKU])]
    found.sort(key=lambda each: abs(tree.line_at[each[0]] - headline))
    is_other = in_cards(tree, headline)
    for node, code, source in found[:_MOST]:
        yield code, _place(int(tree.line_at[node]) - headline, in_card=is_other[node]) | {source: 1}


def _place(after_headline: int, *, in_card: bool) -> dict[str, float]:
    return {"nearness": 1 / (1 + abs(after_headline)), "in_card": in_card}


def _in_scripts(tree: Tree) -> Mentions:
    order = Counter[str]()
    for name, code in list(dict.fromkeys(_SCRIPT_CODE.findall(tree.once(script_code))))[:_MOST]:
        source = "script_sku" if name else "script_id"
        yield code, {source: 1, "script_order": order[source]}
        order[source] += 1


def _compare(tree: Tree, candidates: list[FieldCandidate[str]]) -> None:
    path = "/".join((tree.url or "")[:2000].lower().split("/")[3:])
    last = re.findall(r"[a-z]*\d[a-z\d]*", path.partition("?")[0])[-1:]
    pictures = " ".join(src[:300] for src in tree.attr_of_each(tree.find("img")[:200], "src")).lower()
    title = title_tag(tree).lower()
    for candidate in candidates:
        code, evidence = candidate.value.lower(), candidate.evidence
        evidence.update(
            in_address=bool(re.search(rf"(?<!\d){re.escape(code)}(?!\d)", path)),
            ends_address=bool(last) and code.endswith(last[0]) and code in path,
            in_pictures=code in pictures,
            in_title=code in title,
            sources=sum(source in evidence for source in _SOURCES),
            is_gtin=is_gtin(code),
            length=len(code),
            digits=sum(map(str.isdigit, code)) / len(code),
            marks=sum(map(code.count, "./")),
            rivals=len(candidates),
        )
    most = max((each.evidence["sources"] for each in candidates), default=0)
    has_labelled = any("labelled" in each.evidence for each in candidates)
    for candidate in candidates:
        evidence = candidate.evidence
        evidence.update(
            fewer_sources=most - evidence["sources"],
            rival_labelled=has_labelled and "labelled" not in evidence,
        )
