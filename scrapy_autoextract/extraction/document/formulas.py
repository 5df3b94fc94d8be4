"""Writes each formula once, as TeX between dollar signs, in place of its rendered copies."""

from __future__ import annotations

from itertools import islice
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lxml.etree import _Element

    from .tree import Tree

_SOURCE_ATTRIBUTES = ("data-math", "data-tex", "data-latex")
# The classes with which common renderers wrap the several copies of one formula.
_WRAPPERS = frozenset({"katex", "katex-display", "mwe-math-element", "mjx-container"})
_MOST_LEVELS = 3


def write_formulas(tree: Tree) -> bool:
    """Return whether there may have been any formula; *tree* is then out of date.

    Only text changes: every element stays, so that selectors and a browser's boxes still fit.
    """
    scripts = (node for node in tree.find("script") if tree.attr(node, "type").startswith("math/tex"))
    nodes = {*tree.find("math"), *scripts}.union(*map(tree.with_attr, _SOURCE_ATTRIBUTES))
    done: set[_Element] = set()
    for node in sorted(nodes):
        element = tree.lxml_elements()[node]
        if element in done or not (tex := " ".join(_source(element).split())):
            continue
        wrappers = (above for above in islice(element.iterancestors(), _MOST_LEVELS) if _is_wrapper(above))
        holder = [element, *wrappers][-1]
        if holder in done:
            continue
        kind = f"{element.get('display')} {element.get('type')} {holder.get('class')}"
        mark = "$$" if "block" in kind or "display" in kind else "$"
        if holder.tag == "script":
            holder.tail = f"{mark}{tex}{mark}{holder.tail or ''}"
            _blank_rendered_copies(holder, done)
        else:
            _blank(holder, done)
            holder.text = f"{mark}{tex}{mark}"
    return bool(nodes)


def _source(element: _Element) -> str:
    if element.tag == "script":
        return (element.text or "") if element.get("type", "").startswith("math/tex") else ""
    if element.tag == "math":
        notes = (note for child in element for note in child if note.tag == "annotation")
        return next((note.text or "" for note in notes if "tex" in note.get("encoding", "").lower()), "") or (
            element.get("alttext", "")
        )
    # On a large element such an attribute is a setting, and not a formula.
    values = (element.get(name, "") for name in _SOURCE_ATTRIBUTES)
    source = next((value for value in values if value not in ("", "true", "false")), "")
    return (
        source
        if source and element.tag in ("span", "div") and all(child.tag == "span" for child in element)
        else ""
    )


def _is_wrapper(element: _Element) -> bool:
    return not _WRAPPERS.isdisjoint((element.tag, *element.get("class", "").split()))


def _blank_rendered_copies(script: _Element, done: set[_Element]) -> None:
    for copy in islice(script.itersiblings(preceding=True), 2):
        if not copy.get("class", "").startswith("MathJax"):
            return
        _blank(copy, done)


def _blank(holder: _Element, done: set[_Element]) -> None:
    holder.text = None
    done.add(holder)
    for inner in holder.iterdescendants():
        inner.text = inner.tail = None
        done.add(inner)
        if inner.tag == "img":
            inner.attrib.clear()
