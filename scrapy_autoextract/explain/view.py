"""Puts the view together as one HTML file."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from ..extraction.page_result import extractor_for, read_with
from ..outputs.templates import asset, policy_hash, templates
from .items import facts, macros, readable
from .marks import marks_of
from .offers import Offers
from .page_preview import page_preview
from .panel import panel

if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..extraction.document.layout import Box
    from ..extraction.document.tree import Tree
    from ..extraction.page_result import ExtractionRequest, PageResult

_SCRIPTS = ("draft.js", "selection.js", "view.js")


@dataclass(frozen=True)
class View:
    parts: dict[str, Any]
    """All that changes with the page or its hints. A served view is sent these again after each click."""
    result: PageResult

    @property
    def html(self) -> str:
        return as_html(self.parts)

    @property
    def summary(self) -> str:
        return ", ".join(facts(self.result))


def explain(tree: Tree, request: ExtractionRequest, boxes: Sequence[Box] = (), name: str = "") -> View:
    """Read the page as a crawl would, and show the result. *name* stands in for a URL that is not known."""
    extractor = extractor_for(tree, request, boxes)
    result = read_with(extractor, request)
    offers = Offers(extractor, [found.link for found in extractor.listing.entries] if result.is_list else [])
    is_rtl = "rtl" in (tree.attr(node, "dir").lower() for node in tree.find("html", "body"))
    preview = page_preview(extractor.whole_tree, marks_of(extractor, result))
    parts = {
        "address": readable(tree.url) if tree.url else name,
        "facts": macros().facts(facts(result)),
        "direction": "rtl" if is_rtl else "ltr",
        "preview": preview,
        "panel": panel(extractor, result, offers, request.schema),
        "offers": offers.as_data(is_list=result.is_list),
    }
    return View(parts, result)


def as_html(parts: dict[str, Any], state: dict[str, Any] | None = None) -> str:
    """Return the whole view. Only one with a server's *state* may make requests, and only to that server."""
    script = Markup('"use strict";\n') + Markup().join(asset(__package__, name) for name in _SCRIPTS)
    html = (
        templates(__package__)
        .get_template("view.html")
        .render(
            parts,
            script=script,
            script_hash=policy_hash(script),
            style=asset(__package__, "view.css"),
            page_style=asset(__package__, "page.css"),
            state=state,
        )
    )
    # A URL or file name may hold what UTF-8 cannot.
    return html.encode("utf-8", "replace").decode()
