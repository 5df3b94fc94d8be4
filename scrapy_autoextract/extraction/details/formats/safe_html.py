"""The body as HTML that is safe to show."""

from __future__ import annotations

import re
from html import escape

from .document import TAGS, Element

_CELL = {"colspan", "rowspan"}
_ATTRIBUTES = {
    "a": {"href"},
    "img": {"src", "alt"},
    "ol": {"start"},
    "td": _CELL,
    "th": _CELL,
    "code": {"class"},
}


def as_html(blocks: list[Element]) -> str | None:
    import nh3  # imported here because only the HTML format needs it

    # We write only known tags and escaped text. nh3 is a second guard, and balances them as a browser would.
    written = "\n".join(map(_write, blocks))
    safe = nh3.clean(
        written, {*TAGS, "tbody"}, attributes=_ATTRIBUTES, url_schemes={"http", "https"}, link_rel=None
    )
    return safe or None


def _write(element: Element) -> str:
    attrs = "".join(f' {name}="{escape(value)}"' for name, value in element.attrs.items())
    if element.tag in ("img", "br"):
        return f"<{element.tag}{attrs}>"
    inner = "".join(
        escape(child, False) if isinstance(child, str) else _write(child) for child in element.children
    )
    if element.tag == "pre":
        return f"<pre><code{attrs}>{inner}</code></pre>"
    if "<pre>" not in inner:
        inner = re.sub("  +", " ", inner)
    return f"<{element.tag}{attrs}>{inner}</{element.tag}>"
