"""What the page-kind models see."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

import numpy as np

from ...document.markup import json_ld, link_relations, meta_tags, types_of
from ...models.forest import by_name
from ..links.anchors import split_origin
from ..links.roles import ROLES
from ..links.structure import HEADINGS
from ..links.value_slots import count_between, value_slots

if TYPE_CHECKING:
    from ...document.tree import Tree
    from ...types.arrays import Ints, Mask
    from ..links.scoring import ScoredLinks

_URL_KINDS = {
    "url_section": re.compile(
        r"/(?:tags?|categor\w{1,4}|archives?|authors?|topics?|collections?|c|list\w{0,3}|search|forums?|label)\b[^.]*$"
    ),
    "url_paged": re.compile(r"[/?&](?:paged?|start|offset)[/=_-]?\d|/(?:index|list)[_-]?\d"),
    "url_dated": re.compile(r"/20[0-3]\d[/-]?[01]\d.{8}"),
    "url_numbered": re.compile(r"\d{5}"),
    "url_html": re.compile(r"\.s?html?$"),
    "url_entry": re.compile(
        r"/(?:products?|p|dp|items?|posts?|articles?|threads?|t|questions|story|node)/[^/]{3}"
    ),
    "url_index": re.compile(r"/(?:blog|news|posts|articles|shop|\d{1,4})/?$"),
}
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


def page_features(tree: Tree) -> dict[str, float]:
    """Return what can be seen without reading the links."""
    is_chrome = tree.inside(tree.tagged("nav", "aside", "footer"))
    return (
        _of_address(tree.url) | _of_markup(tree) | _of_headings(tree, is_chrome) | _of_text(tree, is_chrome)
    )


def _of_address(url: str | None) -> dict[str, float]:
    address = split_origin((url or "")[:500].lower())[1].replace("/index.html", "/")
    path = address.partition("?")[0].strip("/")
    last = path.rpartition("/")[2]
    features: dict[str, float] = {
        "url_depth": path.count("/") + bool(path),
        "url_last_length": len(last),
        "url_last_dashes": last.count("-") + last.count("_"),
        "url_last_digits": sum(map(str.isdigit, last)),
    }
    features |= {name: bool(kind.search(address)) for name, kind in _URL_KINDS.items()}
    return features if url else dict.fromkeys(features, -1.0)


def _of_markup(tree: Tree) -> dict[str, float]:
    meta, relations = tree.once(meta_tags), tree.once(link_relations)
    og_type = meta.get("og:type", [""])[0].lower()
    declared = [types_of(thing) for thing in tree.once(json_ld)]
    body = " ".join(tree.attr(node, "class")[:1000].lower() for node in tree.find("body")[:1])
    return {
        "og_article": og_type == "article",
        "og_product": "product" in og_type,
        "og_website": og_type == "website",
        "published": "article:published_time" in meta or "pubdate" in meta,
        "has_neighbours": "next" in relations or "prev" in relations,
        **by_name(
            "articles things lists",
            (sum(bool(types & kind) for types in declared) for kind in _DECLARED),
            "declared_",
        ),
        **by_name("body_detail body_list", (bool(kind.search(body)) for kind in _BODY_KINDS)),
        **{f"{tag}_tags": len(tree.find(tag)) for tag in ("article", "time", "textarea", "img", "pre", "tr")},
    }


def _of_headings(tree: Tree, is_chrome: Mask) -> dict[str, float]:
    measures, features = tree.measures, dict[str, float]()
    for tags in ("h1",), ("h2",), ("h3",), HEADINGS[3:]:
        nodes = np.array(tree.find(*tags), np.int64)
        nodes = nodes[~is_chrome[nodes] & (measures.length[nodes] > 0)]
        linked = int((measures.link_length[nodes] * 2 > measures.length[nodes]).sum())
        features |= {f"linked_{tags[0]}": linked, f"plain_{tags[0]}": len(nodes) - linked}
    title = " ".join(tree.raw_text(node)[:300] for node in tree.find("title")[:1]).strip()
    title = " ".join(title.split())
    headings = [node for node in tree.find("h1", "h2")[:8] if 0 < measures.length[node] < 400]
    named = [node for node in headings if tree.text(node)[:30] in title]
    headline = max(named, key=lambda node: measures.length[node], default=0)
    return {
        **features,
        "title_length": len(title.encode("utf-8", "replace")),
        "title_part_length": max(
            len(part.encode("utf-8", "replace")) for part in re.split(r" [-–—·»] |[|_]", title)
        ),
        "headline_length": measures.length[headline] if headline else -1,
        "headline_linked": measures.link_length[headline] > 0 if headline else -1,
        "h1_length": max((measures.length[node] for node in tree.find("h1")), default=-1),
    }


def _of_text(tree: Tree, is_chrome: Mask) -> dict[str, float]:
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
    # An article has long runs of paragraphs. In a list, a headline comes before each teaser.
    runs = np.bincount(is_headline.cumsum(), plain * (plain >= 40), 1)
    first_long = int(is_long.argmax())
    return {
        "text": total,
        "lines": len(length),
        "text_share": total / (tree.measures.length[0] + 1),
        "linked_share": linked.sum() / total,
        "long_lines": is_long.sum(),
        "long_share": plain[is_long].sum() / total,
        "longest_line": plain.max(initial=0),
        "headlines": is_headline.sum(),
        "headline_share": linked[is_headline].sum() / total,
        "stamps": is_stamp.sum(),
        **_repeats(tree.depth[block[is_figure]], "figures"),
        "stamp_share": is_stamp.sum() / len(length),
        "body_prose": prose[body],
        "body_share": prose[body] / total,
        "body_prose_share": prose[body] / (prose.sum() + 1),
        "prose_boxes": (prose > 0).sum(),
        "longest_run": runs.max(),
        "longest_run_share": runs.max() / (runs.sum() + 1),
        "runs": (runs > 0).sum(),
        "headlines_first": is_headline[:first_long].sum(),
        "stop_share": lines.measures.stops[kept].sum() / total,
        "digit_share": lines.measures.digits[kept].sum() / total,
        **_repeats(tree.depth[block[is_headline]], "headlines"),
        **_repeats(tree.depth[block[is_long]], "long_lines"),
    }


def _repeats(depths: Ints, name: str) -> dict[str, float]:
    """Return how many lines are at the commonest depth, and their share."""
    most = int(np.bincount(depths, minlength=1).max())
    return {f"alike_{name}": most, f"alike_{name}_share": most / (len(depths) + 1)}


def list_features(tree: Tree, scored: ScoredLinks) -> dict[str, float]:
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
    return {
        "best_link": best,
        "expected_entries": (probability * once).sum(),
        "likely_entries": ((probability > 0.5) * once).sum(),
        "entries": once[is_entry].sum(),
        "entry_chance": probability[is_entry].mean(),
        "entries_headed": table.headed[is_entry].mean(),
        "entry_length": tree.measures.length[table.node[is_entry]].mean(),
        "listed_share": length[is_listed].sum() / (length.sum() + 1),
        "listed_plain_share": plain[is_listed].sum() / (plain.sum() + 1),
        "unlisted_prose": prose[~is_listed].sum(),
        "unlisted_prose_share": prose[~is_listed].sum() / (prose.sum() + 1),
        "prose_before": prose[is_before].sum(),
        "share_before": length[is_before].sum() / (length.sum() + 1),
        "own_headed": (is_own & table.headed).sum(),
        "own_chance": probability[is_own].max(initial=0),
        "entries_dated": (count_between(values.dates, start, stop) > 0).mean(),
        "entries_priced": (count_between(values.prices, start, stop) > 0).mean(),
        "headings_before": (start.min() > tree.opening[table.headings]).sum(),
        "pager_links": ((table.ancestors.roles & ROLES["pager"]) > 0).sum(),
        "paged_links": table.addresses.features["url_paged"].sum(),
    }
