"""Reads a corpus folder; docs/development/training.md describes its layout."""

from __future__ import annotations

import gzip
import json
from typing import TYPE_CHECKING, Any

from scrapy_autoextract.extraction.document.page import parse

if TYPE_CHECKING:
    from collections.abc import Iterator
    from pathlib import Path

    from scrapy_autoextract.extraction.document.tree import Tree

FOLDS = range(5)

Label = dict[str, Any]


def labels(corpus: Path, name: str) -> list[Label]:
    with (corpus / name / "labels.jsonl").open(encoding="utf-8-sig") as rows:
        return [json.loads(row) for row in rows if row.strip()]


def page_bytes(corpus: Path, name: str, label: Label) -> bytes:
    return gzip.decompress((corpus / name / "pages" / f"{label['id']}.html.gz").read_bytes())


def page(corpus: Path, name: str, label: Label) -> Tree:
    return parse(page_bytes(corpus, name, label), label["url"], label.get("encoding"))


def pages(corpus: Path, name: str) -> Iterator[tuple[Label, Tree]]:
    for label in labels(corpus, name):
        yield label, page(corpus, name, label)
