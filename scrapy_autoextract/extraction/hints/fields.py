"""Reads a field's value where a rule points."""

from __future__ import annotations

import re
from itertools import pairwise
from typing import TYPE_CHECKING

from ..details.fields.bylines import credited
from ..document.language import date_locale
from ..types.findings import Candidate
from ..values.dates import find_date, machine_moment
from .css import select
from .model import DATE_FIELDS

if TYPE_CHECKING:
    from collections.abc import Iterator
    from datetime import datetime

    from ..document.tree import Tree
    from .model import Rule

_LABEL = re.compile(r"[^\d:：]{1,25}[:：](?!//) ?(?=\w)")
# "Di Wang" and "Von Miller" are names, although they begin with a word for "by".
_SHORT_FIRST_NAME = re.compile(r"(?!By )[A-Z][a-z]{1,2} \S+")


def values(tree: Tree, rule: Rule, name: str = "", now: datetime | None = None) -> Iterator[Candidate]:
    """Yield what *rule* finds, in page order. *name* says which of our fields it is for, if any."""
    nodes = innermost(tree, select(tree, rule.css))
    if rule.until and nodes:
        end = next((node for node in select(tree, rule.until) if node >= tree.ends[nodes[0]]), tree.size)
        nodes = [node for node in nodes if node < end]
    for node in nodes:
        if value := value_at(tree, node, rule, name, now):
            is_byline = name == "authors" and not (rule.after or rule.before or rule.attribute)
            yield from (Candidate(each, 1.0, node) for each in (_names(value) if is_byline else [value]))


def value_at(tree: Tree, node: int, rule: Rule, name: str = "", now: datetime | None = None) -> str | None:
    """Return what *rule* reads from *node*, which is one of its matches."""
    if name in DATE_FIELDS:
        return _moment(tree, node, rule, now)
    if name == "image":
        return tree.absolute(_picture(tree, node, rule))
    return _text(tree, node, rule)


def text_in_lines(tree: Tree, node: int) -> str:
    """Return the text inside *node*, one block a line."""
    slots = range(tree.opening[node], tree.closing[node])
    marked = "".join("\0" * bool(tree.slot_breaks[slot]) + tree.slots[slot] for slot in slots)
    return "\n".join(" ".join(words) for line in marked.split("\0") if (words := line.split()))


def innermost(tree: Tree, nodes: list[int]) -> list[int]:
    """Keep the innermost matches, because ``div:contains('Salary')`` also matches every div around the one meant."""
    return [node for node, following in pairwise([*nodes, tree.size]) if following >= tree.ends[node]]


def _text(tree: Tree, node: int, rule: Rule) -> str:
    if rule.attribute or tree.tags[node] == "meta":
        text = tree.attr(node, rule.attribute.lower() or "content")
    else:
        text = tree.raw_text(node) if tree.tags[node] == "title" else text_in_lines(tree, node)
    if rule.line:
        lines = text.split("\n")
        text = lines[rule.line - (rule.line > 0)] if abs(rule.line) <= len(lines) else ""
    if rule.after:
        text = text.partition(rule.after)[2].lstrip().partition("\n")[0]
    if rule.before:
        text = text.partition(rule.before)[0]
    return " ".join(text.split())


def _names(byline: str) -> list[str]:
    """Return the names after a label such as "By". Text with no label is taken as it is."""
    names, start = credited(byline)
    if names and (not start or byline[start] > "\u2e80") and not _SHORT_FIRST_NAME.fullmatch(byline):
        return names
    label = _LABEL.match(byline)
    return [byline[label.end() :] if label else byline]


def _moment(tree: Tree, node: int, rule: Rule, now: datetime | None) -> str | None:
    locale, text = date_locale(tree), _text(tree, node, rule)
    is_cut = rule.after or rule.before or rule.attribute or rule.line
    marked = "" if is_cut else tree.attr(node, "datetime") or tree.attr(node, "content")
    moment = machine_moment(marked or (text if text.isdecimal() else ""), locale)
    return str(moment) if moment else find_date(text, now, locale)


def _picture(tree: Tree, node: int, rule: Rule) -> str:
    if rule.attribute or tree.tags[node] == "meta":
        return _text(tree, node, rule)
    image = next(iter(tree.find("img", within=node)), node)
    return tree.attr(image, "data-src") or tree.attr(image, "src") or tree.attr(node, "href")
