"""Gathers the labelled detail pages that the detail models learn from."""

from __future__ import annotations

import json
import zipfile
from dataclasses import dataclass
from typing import TYPE_CHECKING
from urllib.parse import unquote

from scrapy_autoextract.extraction.document.page import parse

from .corpus import FOLDS, Label, labels, page_bytes
from .mock_articles import generated_pages
from .mock_layouts import generated_layouts, generated_tenders
from .mock_patterns import generated_patterns

if TYPE_CHECKING:
    from collections.abc import Iterator
    from pathlib import Path

    from scrapy_autoextract.extraction.document.tree import Tree

_POSTS_PER_SITE = 20
_GENERATED, _LAYOUTS, _PATTERNS = 800, 560, 420


@dataclass(frozen=True, eq=False)
class Sample:
    source: str
    label: Label
    html: bytes

    @property
    def fold(self) -> int:
        return int(self.label["fold"])

    @property
    def site(self) -> str:
        return (
            "generated" if self.source == "generated" else "/".join((self.label["url"] or "").split("/")[:3])
        )

    def tree(self) -> Tree:
        return parse(self.html, self.label["url"], self.label.get("encoding"))


def samples(corpus: Path) -> list[Sample]:
    found = [
        Sample(source, label, page_bytes(corpus, source, label))
        for source in ("news", "chinese", "mixed", "snippets")
        for label in labels(corpus, source)
    ]
    found += site_posts(corpus, _POSTS_PER_SITE)
    generated = *generated_pages(_GENERATED), *generated_layouts(_LAYOUTS)
    return found + [Sample("generated", label, html.encode()) for label, html in generated]


def pattern_samples() -> list[Sample]:
    return [Sample("generated", label, html.encode()) for label, html in generated_patterns(_PATTERNS)]


def byline_samples(corpus: Path) -> list[Sample]:
    """Return the pages that are labelled only for their title, date or author."""
    found = [
        Sample("bylines", label, page_bytes(corpus, "bylines", label)) for label in labels(corpus, "bylines")
    ]
    return found + [
        Sample("generated", label, html.encode()) for label, html in generated_tenders(_GENERATED // 8)
    ]


def site_posts(corpus: Path, most: int) -> Iterator[Sample]:
    """Yield up to *most* posts of each whole site. A site is in one fold."""
    for number, folder in enumerate(sorted(path.parent for path in corpus.glob("sites/*/site.json"))):
        posts = json.loads((folder / "site.json").read_text(encoding="utf-8"))["posts"]
        with zipfile.ZipFile(folder / "www.zip") as archive:
            files = set(archive.namelist())
            for post in posts[:: -(-len(posts) // most)]:
                path = unquote(post["path"]).strip("/")
                if name := next(
                    (name for name in (path, f"{path}/index.html", f"{path}.html") if name in files), None
                ):
                    label = post | {
                        "id": f"{folder.name}:{name}",
                        "url": f"https://{folder.name}.example{post['path']}",
                    }
                    yield Sample(
                        "sites",
                        label | {"fold": number % len(FOLDS), "encoding": "utf-8"},
                        archive.read(name),
                    )
