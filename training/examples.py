"""Labelled pages for the list and page-kind models, from every set of a corpus."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING
from urllib.parse import unquote

from w3lib.url import canonicalize_url

from . import corpus as sets

if TYPE_CHECKING:
    from collections.abc import Iterator
    from pathlib import Path

    from scrapy_autoextract.extraction.document.tree import Tree

NO_FOLD = -1
"""Of pages that every model trains on."""

_KIND_OF_TYPE = {"collection": True, "listing": True, "service": None}
_LINKS_FROM_ONE_IN = 7


@dataclass(frozen=True)
class Example:
    source: str
    fold: int
    tree: Tree
    is_list: bool | None
    entries: frozenset[str] | None = None
    """Canonical URLs; ``None`` if the page does not train the list models."""
    optional: frozenset[str] = frozenset()
    weight: float = 1.0


@dataclass(frozen=True)
class PagerExample:
    source: str
    fold: int
    tree: Tree
    url: str | None
    """The next page's canonical URL."""
    controls: frozenset[int] = frozenset()
    """The elements that lead to the next page, where it has no address."""
    weight: float = 1.0


def canonical(url: str | None) -> str:
    try:
        return unquote(canonicalize_url(url, keep_fragments="#/" in url or "#!" in url)) if url else ""
    except ValueError:
        return url or ""


def list_pages(corpus: Path) -> Iterator[Example]:
    labels = sets.labels(corpus, "lists")
    hosts = [label["url"].split("/")[2] for label in labels]
    for (label, tree), host in zip(sets.pages(corpus, "lists"), hosts, strict=True):
        if entries := frozenset(canonical(link["url"]) for link in label["links"]):
            optional = frozenset(map(canonical, label["optional"]))
            yield Example("lists", label["fold"], tree, True, entries, optional, hosts.count(host) ** -0.6)


def other_pages(corpus: Path) -> Iterator[Example]:
    """Yield the pages that are labelled for their body. Some articles also show what is not an entry."""
    listed = {label["url"] for label in sets.labels(corpus, "lists")}
    for name in "news", "chinese", "products", "snippets", "mixed":
        for number, (label, tree) in enumerate(sets.pages(corpus, name)):
            is_list = _KIND_OF_TYPE.get(label.get("type", ""), False)
            if is_list is None or label["url"] in listed:
                continue
            is_article = label.get("type", "article") == "article"
            entries = frozenset[str]() if is_article and number % _LINKS_FROM_ONE_IN == 0 else None
            yield Example(
                name,
                label["fold"],
                tree,
                is_list,
                entries,
                weight=1.0 if name in ("news", "chinese") else 0.4,
            )
