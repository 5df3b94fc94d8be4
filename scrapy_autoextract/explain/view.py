"""Puts the view together as one file that fetches nothing."""

from __future__ import annotations

import base64
import hashlib
import json
from dataclasses import dataclass
from html import escape
from importlib.resources import files
from string import Template
from typing import TYPE_CHECKING

from ..extraction.page_result import extractor_for, read_with
from .likeness import likeness
from .marks import marks_of
from .offers import Offers
from .panel import panel

if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..extraction.document.layout import Box
    from ..extraction.document.tree import Tree
    from ..extraction.hints.applying import PageExtractor
    from ..extraction.page_result import ExtractionRequest, PageResult


@dataclass(frozen=True)
class View:
    html: str
    result: PageResult
    summary: str


def explain(tree: Tree, question: ExtractionRequest, boxes: Sequence[Box] = (), name: str = "") -> View:
    """Read the page as a crawl would, and show the result. *name* stands in for a URL that is not known."""
    finder = extractor_for(tree, question, boxes)
    result = read_with(finder, question)
    offers = Offers(finder, [found.link for found in finder.listing.entries] if result.is_list else [])
    script, facts = _asset("view.js"), _facts(finder, result)
    copy = likeness(finder.whole_tree, marks_of(finder, result))
    direction = (
        "rtl" if "rtl" in (tree.attr(node, "dir").lower() for node in tree.find("html", "body")) else "ltr"
    )
    html = Template(_asset("view.html")).substitute(
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        style=_asset("view.css"),
        address=escape(tree.url or name),
        facts="".join(f"<li>{escape(fact)}</li>" for fact in facts),
        page=escape(f'<!doctype html><style>{_asset("page.css")}</style><body dir="{direction}">{copy}'),
        panel=panel(finder, result, offers),
        data=json.dumps(offers.as_data(), separators=(",", ":")).replace("<", "\\u003c"),
        script=script,
    )
    # A URL or file name may hold what UTF-8 cannot.
    return View(html.encode("utf-8", "replace").decode(), result, ", ".join(facts))


def _facts(finder: PageExtractor, result: PageResult) -> list[str]:
    if not result.is_list:
        detail = result.detail
        return ["detail page", f"status {detail['status']}", f"confidence {detail['confidence']:.2f}"]
    scores = [found.score for found in finder.listing.entries]
    count = "1 entry" if len(scores) == 1 else f"{len(scores)} entries"
    return ["list page", count, f"mean score {sum(scores) / len(scores):.2f}"]


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")
