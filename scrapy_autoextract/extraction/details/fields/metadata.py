"""The smaller fields: what the page declares, or else what it shows."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

import numpy as np

from ...document.headline import letters, plain, title_tag
from ...document.markup import articles, json_ld, link_relations, listed, meta_tags, strings_of, types_of
from ...document.names import asides, named
from .candidates import lines_near, nearest_first
from .site import declared_site_names
from .title import title_parts

if TYPE_CHECKING:
    from collections.abc import Iterable

    from ...document.tree import Tree
    from ..body import Body

_MOST = 50
_SOURCE = re.compile(
    r"(?:(?<![图片据])(?:来源|來源)于?|转载自|转自|出处|出典|配信元|출처"
    r"|(?<!\w )\b(?:Source|Quelle|Fuente|Fonte|Источник)) ?[:：] ?"
    r"(?P<name>[^|｜/,，;；()（）【】]{0,60})"
    r"|[Oo]riginally (?:published|appeared) (?:on|in|at|by) (?P<outlet>[^,.]{2,40})"
)
_AFTER_SOURCE = re.compile(
    r" ?(?:作者|责任编辑|编辑|发布|时间|日期|浏览|点击|字号|字体)|(?:^| )\S{1,8} ?[:：]| \d|\d{4}|(?<=[^\x00-\u2e7f]) "
)
_TRAIL_LABEL = re.compile(
    r"(?:您?(?:当前|现在|所在|的){1,3}的?位置|現在の?位置|现在位置|You are here|Sie sind hier) ?[:：]?"
)
_TAG_ADDRESS = re.compile("/tags?/.")
_TRAIL_MARK = re.compile(r"[>›»→＞]+| [/|-] ")


def description(tree: Tree) -> str | None:
    values = _meta(tree, "og:description", "description", "twitter:description") + _declared(
        tree, "description"
    )
    return next(filter(None, (plain(value, 5000) for value in values)), None)


def canonical_url(tree: Tree) -> str | None:
    declared = [tree.attr(node, "href") for node in tree.once(link_relations).get("canonical", ())]
    return _first_url(tree, declared + _meta(tree, "og:url"))


def declared_image(tree: Tree) -> str | None:
    values = _meta(tree, "og:image", "og:image:url", "twitter:image", "twitter:image:src")
    return _first_url(tree, values + _declared(tree, "image", "url"))


def site_name(tree: Tree, title: str | None) -> str | None:
    if declared := tree.once(declared_site_names):
        return declared[0]
    parts, key = title_parts(title_tag(tree)), letters(title or "")
    if len(parts) < 2 or not key:
        return None
    return next((part for part in (parts[-1], parts[0]) if letters(part) not in key), None)


def source(body: Body, headline: int) -> str | None:
    """Return the outlet that a reprint credits."""
    tree = body.tree
    for line in lines_near(body, headline, 8):
        text = tree.line_texts[line]
        # Within the body, "Source:" credits a chart or a picture.
        is_inner = body.span[0] < line < body.span[1] - 1
        if len(text) < 200 and not is_inner and (match := _SOURCE.search(text)):
            name = _AFTER_SOURCE.split(match["name"] or match["outlet"] or "", 1)[0].strip(" .。")
            if len(name) > 1 and not name.startswith("http"):
                return name
    return next(map(plain, _meta(tree, "contentsource", "source")), None)


def tags(body: Body) -> list[str]:
    tree = body.tree
    if found := _meta(tree, "article:tag") or _tag_links(body):
        return _distinct(part for value in found for part in value[:2000].split(","))
    keywords = _declared(tree, "keywords") or _meta(tree, "news_keywords", "keywords")[:1]
    return _distinct(part for value in keywords for part in re.split("[,，;；、]", value[:2000]))


def breadcrumbs(tree: Tree, headline: int) -> list[str]:
    for thing in tree.once(json_ld)[:_MOST]:
        for trail in thing, thing.get("breadcrumb"):
            if isinstance(trail, dict) and "breadcrumblist" in types_of(trail):
                steps = [
                    step for step in listed(trail.get("itemListElement"))[:_MOST] if isinstance(step, dict)
                ]
                steps.sort(key=lambda step: "".join(strings_of(step.get("position"))).zfill(3))
                names = [name for step in steps for name in (strings_of(step) or _item_name(step))[:1]]
                if names:
                    return _distinct(names)
    return _shown_trail(tree, headline)


def _item_name(step: dict[str, object]) -> list[str]:
    return strings_of(step["item"]) if isinstance(step.get("item"), dict) else []


def _shown_trail(tree: Tree, headline: int) -> list[str]:
    labelled = [node for node in tree.find("nav") if "breadcrumb" in tree.attr(node, "aria-label").lower()]
    trails = np.flatnonzero(
        named(tree, "crumb", "pankuzu", "topicpath") & (tree.measures.length < 300)
    ).tolist()
    spans = [(tree.opening[node], tree.closing[node]) for node in (labelled + trails)[:1]]
    for line in range(max(0, headline - 12), min(headline, len(tree.line_texts))):
        text = tree.line_texts[line]
        is_trail = len(text) < 200 and (_TRAIL_LABEL.match(text) or " > " in text or " › " in text)
        if is_trail and tree.lines.measures.link_length[line]:
            spans.append((tree.lines.start[line], tree.lines.stop[line]))
    slots = tree.slots[slice(*spans[0])][:400] if spans else []
    steps = (step for text in slots for step in _TRAIL_MARK.split(_TRAIL_LABEL.sub("", text[:300])))
    return _distinct(step for step in steps if letters(step))


def _tag_links(body: Body) -> list[str]:
    """Return the tags that are linked at either end of the body, as against a site's tag cloud."""
    tree, (start, end) = body.tree, body.span
    anchors = tree.find("a")
    near = {*nearest_first(tree, anchors, start - 2, 16), *nearest_first(tree, anchors, end + 3, 24)}
    nodes = np.array(sorted(near), np.int64)
    line = tree.line_at.take(nodes)
    nodes = nodes[((start - 8 <= line) & (line < start)) | ((end <= line) & (line <= end + 12))]
    return [
        tree.short_text(node, 60)
        for node in nodes.tolist()
        if ("tag" in tree.attr(node, "rel").split() or _TAG_ADDRESS.search(tree.attr(node, "href")))
        and not tree.once(asides)[node]
    ]


def _meta(tree: Tree, *names: str) -> list[str]:
    return [value for name in names for value in tree.once(meta_tags).get(name, [])[:_MOST]]


def _declared(tree: Tree, key: str, inner: str = "name") -> list[str]:
    return next(filter(None, (strings_of(thing.get(key), inner) for thing in tree.once(articles))), [])


def _first_url(tree: Tree, values: list[str]) -> str | None:
    return next(filter(None, map(tree.absolute, values)), None)


def _distinct(values: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, (plain(value).lstrip("# ") for value in values))))[:_MOST]
