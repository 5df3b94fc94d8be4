"""The buttons and fields with which a shop page takes an order."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from ...document.names import name_words
from ...models import vocabulary

if TYPE_CHECKING:
    from ...document.tree import Tree
    from ...types.arrays import Mask

_BUY = re.compile(vocabulary.pattern("shops.buy"))
_BUY_NAME = re.compile(r"\b(?:add ?(?:to ?)?(?:cart|basket|bag)|buy ?(?:now|btn|button)|btn ?buy)\b")
_QUANTITY_NAME = re.compile(r"\b(?:qty|quantity|quant|menge|anzahl|cantidad|quantidade)\b")
_LONGEST_LABEL = 40  # in characters; a longer line is a sentence about buying, and not a button
_MOST_CONTROLS = 3000  # bounds the time on a huge page


@dataclass(frozen=True)
class Controls:
    """The line of each control, by its kind."""

    buy: list[int] = field(default_factory=list)
    """Labelled or named for buying, and ready to be pressed."""
    disabled_buy: list[int] = field(default_factory=list)
    disabled: list[int] = field(default_factory=list)
    """Any button that cannot be pressed."""
    button: list[int] = field(default_factory=list)
    """Any button, whatever it says."""
    quantity: list[int] = field(default_factory=list)
    choice: list[int] = field(default_factory=list)
    email: list[int] = field(default_factory=list)
    post_form: list[int] = field(default_factory=list)
    submit: list[int] = field(default_factory=list)
    """An enabled button of a form that asks for no text, as a search or a request to be notified does."""


def controls_of(tree: Tree) -> Controls:
    found = Controls()
    is_disabled = np.zeros(tree.size, np.bool_)
    buying = []
    for node in tree.find("button", "input", "select", "form")[:_MOST_CONTROLS]:
        attrs, tag, line = tree.attrs(node), tree.tags[node], int(tree.line_at[node])
        kind = attrs.get("type", "").lower()
        name = name_words(" ".join(attrs.get(key, "")[:200] for key in ("name", "id", "class")))
        if tag == "form":
            found.post_form.extend([line] * (attrs.get("method", "").lower() == "post"))
        elif tag == "button" or kind in ("submit", "button", "image"):
            found.button.append(line)
            is_disabled[node] = "disabled" in attrs or "disabled" in attrs.get("class", "").split()
            found.disabled.extend([line] * bool(is_disabled[node]))
            if kind != "button" and not is_disabled[node] and tree.once(_in_order_form)[node]:
                found.submit.append(line)
            labels = (attrs.get(key, "")[:60].lower() for key in ("value", "alt", "aria-label", "title"))
            if _BUY_NAME.search(name) or any(map(_BUY.search, labels)):
                buying.append(node)
        elif kind == "number" or (kind != "hidden" and _QUANTITY_NAME.search(name)):
            found.quantity.append(line)
        elif tag == "select" or kind == "radio":
            found.choice.append(line)
        elif kind == "email" or "email" in name.split():
            found.email.append(line)
    links = tree.find("a")[:_MOST_CONTROLS]
    buying += [
        node
        for node, name in zip(links, tree.names(links), strict=True)
        if name and _BUY_NAME.search(name_words(name[:200]))
    ]
    short = np.flatnonzero(tree.lines.measures.length < _LONGEST_LABEL).tolist()
    buying += [int(tree.lines.node[line]) for line in short if _BUY.search(tree.line_texts[line].lower())]
    is_disabled = tree.inside(is_disabled)
    for node in sorted(set(buying)):
        (found.disabled_buy if is_disabled[node] else found.buy).append(int(tree.line_at[node]))
    return found


def _in_order_form(tree: Tree) -> Mask:
    """Return which nodes are in a form that has no field for text, other than a quantity."""
    fields = [
        node
        for node in tree.find("input", "textarea")[:_MOST_CONTROLS]
        if tree.attr(node, "type").lower() in ("", "text", "email", "search", "password", "tel")
        and not tree.attr(node, "value").isdecimal()
    ]
    return tree.inside(tree.tagged("form") & (tree.total(tree.mask(fields)) == 0))


def distance(lines: list[int], line: int) -> int:
    """Return how many lines from *line* the nearest of *lines* is; negative if it is above."""
    return min((other - line for other in lines), key=abs, default=999)
