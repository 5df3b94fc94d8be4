"""What the page-kind models see."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

import numpy as np

from ..document.markup import json_ld, link_relations, meta_tags, types_of
from .links import split_origin
from .roles import ROLES
from .structure import HEADINGS
from .value_slots import count_between, value_slots

if TYPE_CHECKING:
    from ..document.tree import Ints, Mask, Tree
    from .scoring import FirstPass

_URL_KINDS = [
    re.compile(pattern)
    for pattern in (
        r"/(?:tags?|categor\w{1,4}|archives?|authors?|topics?|collections?|c|list\w{0,3}|search|forums?|label)\b[^.]*$",
        r"[/?&](?:paged?|start|offset)[/=_-]?\d|/(?:index|list)[_-]?\d",
        r"/20[0-3]\d[/-]?[01]\d.{8}",
        r"\d{5}",
        r"\.s?html?$",
        r"/(?:products?|p|dp|items?|posts?|articles?|threads?|t|questions|story|node)/[^/]{3}",
        r"/(?:blog|news|posts|articles|shop|\d{1,4})/?$",
    )
]
_BODY_KINDS = [
    re.compile(
        r"(?<![\w-])(?:single|postid|node-type|page-node-|article|post-template|product-?(?:page|view|detail))"
    ),
    re.compile(r"(?<![\w-])(?:archive|category|blog|home|paged|search|tag|list|collection|index)(?![\w-])"),
]
_DECLARED = (
    {"article", "newsarticle", "blogposting", "reportagenewsarticle", "techarticle", "recipe"},
    {"product", "productgroup", "discussionforumposting", "qapage"},
    {"itemlist", "collectionpage", "blog", "searchresultspage"},
)
_LONG_LINE = 100


def page_features(tree: Tree) -> list[float]:
    """Return what can be seen without reading the links."""
    is_chrome = tree.inside(tree.tagged("nav", "aside", "footer"))
    return [
        *_of_address(tree.url),
        *_of_markup(tree),
        *_of_headings(tree, is_chrome),
        *_of_text(tree, is_chrome),
    ]


def _of_address(url: str | None) -> list[float]:
    if not url:
        return [-1.0] * (len(_URL_KINDS) + 4)
    address = split_origin(url[:500].lower())[1].replace("/index.html", "/")
    path = address.partition("?")[0].strip("/")
    last = path.rpartition("/")[2]
    shape = [
        path.count("/") + bool(path),
        len(last),
        last.count("-") + last.count("_"),
        sum(map(str.isdigit, last)),
    ]
    return [*shape, *(bool(kind.search(address)) for kind in _URL_KINDS)]


def _of_markup(tree: Tree) -> list[float]:
    meta, relations = tree.once(meta_tags), tree.once(link_relations)
    og_type = meta.get("og:type", [""])[0].lower()
    declared = [types_of(thing) for thing in tree.once(json_ld)]
    body = " ".join(tree.attr(node, "class")[:1000].lower() for node in tree.find("body")[:1])
    return [
        og_type == "article",
        "product" in og_type,
        og_type == "website",
        "article:published_time" in meta or "pubdate" in meta,
        "next" in relations or "prev" in relations,
        *(sum(bool(types & kind) for types in declared) for kind in _DECLARED),
        *(bool(kind.search(body)) for kind in _BODY_KINDS),
        *(len(tree.find(tag)) for tag in ("article", "time", "textarea", "img", "pre", "tr")),
    ]


def _of_headings(tree: Tree, is_chrome: Mask) -> list[float]:
    measures, features = tree.measures, []
    for tags in ("h1",), ("h2",), ("h3",), HEADINGS[3:]:
        nodes = np.array(tree.find(*tags), np.int64)
        nodes = nodes[~is_chrome[nodes] & (measures.length[nodes] > 0)]
        linked = int((measures.link_length[nodes] * 2 > measures.length[nodes]).sum())
        features += [float(linked), len(nodes) - linked]
    title = " ".join(tree.raw_text(node)[:300] for node in tree.find("title")[:1]).strip()
    title = " ".join(title.split())
    headings = [node for node in tree.find("h1", "h2")[:8] if 0 < measures.length[node] < 400]
    named = [node for node in headings if tree.text(node)[:30] in title]
    headline = max(named, key=lambda node: measures.length[node], default=0)
    return [
        *features,
        len(title.encode("utf-8", "replace")),
        max(len(part.encode("utf-8", "replace")) for part in re.split(r" [-–—·»] |[|_]", title)),
        measures.length[headline] if headline else -1,
        measures.link_length[headline] > 0 if headline else -1,
        max((measures.length[node] for node in tree.find("h1")), default=-1),
    ]


def _of_text(tree: Tree, is_chrome: Mask) -> list[float]:
    lines = tree.lines
    kept = ~is_chrome[lines.block]
    if not kept.any():
        kept = ~kept
    length, linked, block = lines.measures.length[kept], lines.measures.link_length[kept], lines.block[kept]
    plain, total = length - linked, int(length.sum()) + 1
    is_long, is_headline = plain >= _LONG_LINE, (linked >= 20) & (linked * 2 > length)
    is_stamp = (lines.measures.digits[kept] >= 4) & (length < 50)
    is_figure = (lines.measures.digits[kept] > 1) & (lines.measures.symbols[kept] > 0) & (length < 25)
    parent = tree.parent[block]
    prose = np.bincount(parent, plain * (plain >= 40), 1)
    body = int(prose.argmax())
    # An article's prose runs on, where a list's is broken by a headline before each teaser.
    runs = np.bincount(is_headline.cumsum(), plain * (plain >= 40), 1)
    first_long = int(is_long.argmax())
    return [
        total,
        len(length),
        total / (tree.measures.length[0] + 1),
        linked.sum() / total,
        is_long.sum(),
        plain[is_long].sum() / total,
        plain.max(initial=0),
        is_headline.sum(),
        linked[is_headline].sum() / total,
        is_stamp.sum(),
        *_repeats(tree.depth[block[is_figure]]),
        is_stamp.sum() / len(length),
        prose[body],
        prose[body] / total,
        prose[body] / (prose.sum() + 1),
        (prose > 0).sum(),
        runs.max(),
        runs.max() / (runs.sum() + 1),
        (runs > 0).sum(),
        is_headline[:first_long].sum(),
        lines.measures.stops[kept].sum() / total,
        lines.measures.digits[kept].sum() / total,
        *_repeats(tree.depth[block[is_headline]]),
        *_repeats(tree.depth[block[is_long]]),
    ]


def _repeats(depths: Ints) -> list[float]:
    """Return how many lines are at the commonest depth, and their share."""
    most = int(np.bincount(depths, minlength=1).max())
    return [most, most / (len(depths) + 1)]


def list_features(tree: Tree, scored: FirstPass) -> list[float]:
    """Return how much of the page its likeliest list takes up, and what is left outside it."""
    table, probability, lines = scored.table, scored.probability, tree.lines
    best = float(probability.max())
    is_entry = probability >= best / 2
    start, stop = table.records.start[is_entry], table.records.stop[is_entry]
    is_listed = table.records.cover(tree, is_entry)[lines.start]
    length = lines.measures.length
    plain = length - lines.measures.link_length
    prose = plain * (plain >= 40)
    is_before = lines.start < start.min()
    once = 1 / table.same_target.size
    values = tree.once(value_slots)
    is_own = table.addresses.features["url_is_own"]
    return [
        best,
        (probability * once).sum(),
        ((probability > 0.5) * once).sum(),
        once[is_entry].sum(),
        probability[is_entry].mean(),
        table.headed[is_entry].mean(),
        tree.measures.length[table.node[is_entry]].mean(),
        length[is_listed].sum() / (length.sum() + 1),
        plain[is_listed].sum() / (plain.sum() + 1),
        prose[~is_listed].sum(),
        prose[~is_listed].sum() / (prose.sum() + 1),
        prose[is_before].sum(),
        length[is_before].sum() / (length.sum() + 1),
        (is_own & table.headed).sum(),
        probability[is_own].max(initial=0),
        (count_between(values.dates, start, stop) > 0).mean(),
        (count_between(values.prices, start, stop) > 0).mean(),
        (start.min() > tree.opening[table.headings]).sum(),
        ((table.ancestors.roles & ROLES["pager"]) > 0).sum(),
        table.addresses.features["url_paged"].sum(),
    ]
