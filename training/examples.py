"""Labelled pages for the list and page-kind models, from every set of a corpus."""

from __future__ import annotations

from dataclasses import dataclass, field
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

LIST_SETS = ("lists", "boards")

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
    titles: dict[str, str] = field(default_factory=dict)
    """By canonical URL, where they are known."""
    aliases: dict[str, str] = field(default_factory=dict)
    """The other links of an entry's row, each with the entry's URL."""
    rows: dict[int, str | None] = field(default_factory=dict)
    """The elements of rows that have no link, with their titles."""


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
    for name in LIST_SETS:
        hosts = [label["url"].split("/")[2] for label in sets.labels(corpus, name)]
        for (label, tree), host in zip(sets.pages(corpus, name), hosts, strict=True):
            if entries := frozenset(canonical(link["url"]) for link in label["links"]):
                optional = frozenset(map(canonical, label["optional"]))
                titles = _titles(label["links"]) if label["titles"] else {}
                yield Example(
                    name, label["fold"], tree, True, entries, optional, hosts.count(host) ** -0.6, titles
                )


def notice_pages(corpus: Path) -> Iterator[Example]:
    hosts = [label["url"].split("/")[2] for label in sets.labels(corpus, "notices")]
    for (label, tree), host in zip(sets.pages(corpus, "notices"), hosts, strict=True):
        rows = label["entries"]
        entries = frozenset(canonical(row["url"]) for row in rows)
        aliases = {canonical(url): canonical(row["url"]) for row in rows for url in row["also"]}
        optional, weight = frozenset(map(canonical, label["optional"])), 0.8 * hosts.count(host) ** -0.6
        yield Example("notices", label["fold"], tree, True, entries, optional, weight, _titles(rows), aliases)


def _titles(entries: list[sets.Label]) -> dict[str, str]:
    return {canonical(entry["url"]): entry["title"] for entry in entries if entry["title"]}


def other_pages(corpus: Path) -> Iterator[Example]:
    """Yield the pages that are labelled for their body. Some articles also show what is not an entry."""
    listed = {label["url"] for label in sets.labels(corpus, "lists")}
    for name in "news", "chinese", "products", "snippets", "mixed", "threads":
        for number, (label, tree) in enumerate(sets.pages(corpus, name)):
            is_list = _KIND_OF_TYPE.get(label.get("type", ""), False)
            if is_list is None or label["url"] in listed:
                continue
            is_article = label.get("type", "article") == "article" and name != "threads"
            entries = frozenset[str]() if is_article and number % _LINKS_FROM_ONE_IN == 0 else None
            yield Example(
                name,
                label["fold"],
                tree,
                is_list,
                entries,
                weight=1.0 if name in ("news", "chinese") else 0.4,
            )
