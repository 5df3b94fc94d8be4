"""What a page declares about itself: meta tags, link relations and JSON-LD.

Call these through `Tree.once`, so that a page is read once whoever asks.
"""

from __future__ import annotations

import json
import re
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .tree import Tree

_DECODER = json.JSONDecoder(strict=False)
_JSON_START = re.compile(r"[\[{]")
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_ESCAPE = re.compile(r"(?i)(\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w)|\\ud[89a-f]\w\w")
_TRAILING_COMMA = re.compile(r",(?=\s{0,99}[\]}])")


def meta_tags(tree: Tree) -> dict[str, list[str]]:
    """Return the values of the meta tags by lower-case name."""
    found: dict[str, list[str]] = {}
    for node in tree.find("meta"):
        attrs = tree.attrs(node)
        if content := attrs.get("content", "").strip():
            for key in "property", "name", "itemprop", "http-equiv":
                if key in attrs:
                    found.setdefault(attrs[key].strip().lower(), []).append(content)
    return found


def link_relations(tree: Tree) -> dict[str, list[int]]:
    """Return the ``<link>`` nodes by lower-case relation."""
    found: dict[str, list[int]] = {}
    for node in tree.find("link"):
        for relation in tree.attr(node, "rel").lower().split():
            found.setdefault(relation, []).append(node)
    return found


def json_ld(tree: Tree) -> list[dict[str, Any]]:
    """Return the top-level JSON-LD objects, with lists and graphs opened."""
    found = []
    for node in tree.find("script"):
        if "ld+json" not in tree.attr(node, "type").lower():
            continue
        pending = [lenient_json(tree.raw_text(node))]
        while pending:
            value = pending.pop()
            if isinstance(value, list):
                pending += reversed(value)
            elif isinstance(value, dict):
                found.append(value)
                pending += value.get("mainEntity"), value.get("@graph")
    return found


def types_of(thing: dict[str, Any]) -> set[str]:
    """Return the schema.org types of a JSON-LD object, in lower case."""
    declared = thing.get("@type")
    if isinstance(declared, str) and declared.isalpha():
        return {declared.lower()}
    names = declared if isinstance(declared, list) else [declared]
    return {local_name(name).lower() for name in names if isinstance(name, str)}


def local_name(name: str) -> str:
    """Return a type or property without its vocabulary.

    >>> local_name("https://schema.org/Offer"), local_name("schema:price")
    ('Offer', 'price')
    """
    return name.rpartition("/")[2].rpartition("#")[2].rpartition(":")[2]


def lenient_json(text: str) -> Any:
    """Return the first JSON object or array in *text*, whatever surrounds it, or ``None``.

    >>> lenient_json('//<![CDATA[ {"a": [1,]}; ]]>')
    {'a': [1]}
    """
    # Half of a surrogate pair would give a string that no feed can encode.
    text = _ESCAPE.sub(lambda match: match[1] or "", text) if _SURROGATE.search(text) else text
    start = _JSON_START.search(text.replace("<![CDATA[", " " * 9, 1))
    if start is None:
        return None
    for repair in False, True:
        source = _TRAILING_COMMA.sub("", text[start.start() :]) if repair else text[start.start() :]
        try:
            return _DECODER.raw_decode(source)[0]
        except (ValueError, RecursionError):
            continue  # broken markup is common, and the visible page is still read
    return None


def listed(value: Any) -> list[Any]:
    """Return a JSON-LD value as a list, since any may be one."""
    return value if isinstance(value, list) else [] if value is None else [value]


def strings_of(value: Any, key: str = "name") -> list[str]:
    """Return the strings in a JSON-LD value; of an object, its *key*."""
    found = []
    for member in listed(value)[:200]:
        for item in listed(member.get(key, member.get("@value")) if isinstance(member, dict) else member)[
            :20
        ]:
            if isinstance(item, (str, int, float)) and not isinstance(item, bool) and str(item).strip():
                found.append(str(item).strip())
    return found


def articles(tree: Tree) -> list[dict[str, Any]]:
    """Return the JSON-LD objects that may describe the page's own content, articles before web pages."""
    ranked = [(_article_rank(thing), thing) for thing in tree.once(json_ld)[:200]]
    return [thing for wanted in (2, 1) for rank, thing in ranked if rank == wanted][:8]


def is_article(thing: dict[str, Any]) -> bool:
    return _article_rank(thing) == 2


def _article_rank(thing: dict[str, Any]) -> int:
    types = types_of(thing)
    if any(name.endswith(("article", "posting", "report", "recipe", "question", "review")) for name in types):
        return 2
    return int(
        "headline" in thing or "datePublished" in thing or any(name.endswith("page") for name in types)
    )


def item_properties(tree: Tree) -> dict[str, list[int]]:
    """Return the nodes that have a microdata property, by its lower-case name."""
    found: dict[str, list[int]] = {}
    for node, names in tree.with_attr("itemprop").items():
        for name in names[:200].lower().split():
            found.setdefault(name, []).append(node)
    return found
