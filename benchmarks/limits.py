"""Whether time grows with the input and no faster, on pages made to be hard."""

from __future__ import annotations

import json
import time
from typing import TYPE_CHECKING

import scrapy_autoextract as auto

from .tables import print_row, start_table

if TYPE_CHECKING:
    from collections.abc import Callable

_MB = 10**6
_SHAPES: dict[str, tuple[int, Callable[[int], str]]] = {
    "links": (100_000, lambda n: "".join(f'<a href="/story/{k}">Story {k}</a> ' for k in range(n))),
    "siblings": (50_000, lambda n: "".join(f'<li><a href="/story/{k}">Story {k}</a> told' for k in range(n))),
    "levels": (2_000, lambda n: "".join(f'<div>Line {k}, <a href="/story/{k}">more</a>' for k in range(n))),
    "characters of text": (5 * _MB, lambda n: f"<p>{'Words, and more. ' * (n // 17)}</p>"),
    "characters of an attribute": (5 * _MB, lambda n: f'<a class="{"ab " * (n // 3)}" href="/a">Story</a>'),
    "characters of JSON-LD": (5 * _MB, lambda n: _json_ld(n // 40)),
    "digits": (_MB, lambda n: _everywhere("1" * n)),
    "spaces": (_MB, lambda n: _everywhere(f"a{' ' * n}b")),
    "dashes": (_MB, lambda n: _everywhere("-" * n)),
}


def report() -> None:
    start_table("Every function on one hard page", "the page has", "seconds", "times a quarter of it")
    for name, (size, make) in _SHAPES.items():
        _seconds(make(size // 100))  # loads what is loaded on first need
        quarter, whole = _seconds(make(size // 4)), _seconds(make(size))
        print_row(f"{size:,} {name}", f"{whole:.2f}", f"{whole / quarter:.1f}")


def _seconds(html: str) -> float:
    began = time.process_time()
    page = auto.Page(html, "https://news.example/world/")
    for call in auto.extract_list, auto.extract_next_page, auto.extract_product, auto.is_list:
        call(page)
    auto.extract_detail(page, formats=["html", "markdown"])
    return time.process_time() - began


def _json_ld(count: int) -> str:
    graph = [{"@type": "Thing", "name": f"thing {k}"} for k in range(count)]
    return f'<script type="application/ld+json">{json.dumps({"@graph": graph})}</script><p>Text.</p>'


def _everywhere(run: str) -> str:
    return (
        f'<title>{run}</title><meta name="author" content="{run}"><h1>{run}</h1><time>{run}</time>'
        f'<span class="price">{run}</span><p>{run}</p><a rel="next" href="/page/{run}">{run}</a>'
    )
