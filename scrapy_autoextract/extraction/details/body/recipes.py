"""Keeps a recipe's ingredients and steps in its body. Their short lines look like a menu to the models."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from ...document.headline import heading_levels, plain
from ...document.markup import json_ld, listed, strings_of, types_of
from ...document.names import named
from .outline import best_run

if TYPE_CHECKING:
    from collections.abc import Iterator

    from ...document.tree import Tree
    from ...types.arrays import Mask
    from .choice import Body

_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\d\u3040-\u9fff]{2,}")
_MOST_ITEMS, _MOST_LINES = 200, 5000  # these bound the time on a huge page
_LONGEST_LIST = 2500  # in characters; a longer element wraps more than the ingredients
_ADDED_CHANCE = 0.8  # the markup lists such a line, so it should not lower the confidence much


def with_recipe(body: Body) -> Body:
    """Return *body* with the lines that show what the page's recipe markup lists."""
    tree = body.tree
    recipe = next((thing for thing in tree.once(json_ld)[:50] if "recipe" in types_of(thing)), None)
    added = _named_ingredients(tree)
    if recipe is not None:
        ingredients = strings_of(recipe.get("recipeIngredient") or recipe.get("ingredients"))
        added = (
            added
            | _lines_showing(tree, ingredients)
            | _lines_showing(tree, list(_steps(recipe.get("recipeInstructions"))))
        )
    if not (added & ~body.kept).any():
        return body
    is_heading = tree.once(heading_levels) < 7
    added[:-1] |= added[1:] & is_heading[:-1] & (tree.once(heading_levels)[:-1] > 1)
    return replace(body, kept=body.kept | added, chance=np.maximum(body.chance, _ADDED_CHANCE * added))


def _steps(value: Any) -> Iterator[str]:
    for step in listed(value)[:_MOST_ITEMS]:
        yield from strings_of(step.get("itemListElement", step) if isinstance(step, dict) else step, "text")


def _lines_showing(tree: Tree, items: list[str]) -> Mask:
    """Return the run of lines that has the most of the words of *items*, and few others."""
    shown = np.zeros(len(tree.line_texts), np.bool_)
    wanted = {word for item in items[:_MOST_ITEMS] for word in _WORD.findall(plain(item, 2000).lower())}
    if len(wanted) < 3:
        return shown
    lines = [set(_WORD.findall(text[:600].lower())) for text in tree.line_texts[:_MOST_LINES]]
    gains = np.array([len(words & wanted) - 1.5 * len(words - wanted) - 0.1 for words in lines])
    start, stop = best_run(gains)
    if 2 * len(wanted.intersection(set().union(*lines[start:stop]))) > len(wanted):
        shown[start:stop] = True
    return shown & ~tree.inside(tree.tagged("button", "select")).take(tree.lines.node)


def _named_ingredients(tree: Tree) -> Mask:
    """Return the lines of elements that microdata or a class calls ingredients, if they are not mere links."""
    measures = tree.measures
    is_list = (
        named(tree, "ingredient", "zutaten")
        & (measures.length < _LONGEST_LIST)
        & (2 * measures.link_length < measures.length)
    )
    if not is_list.any():
        return np.zeros(len(tree.line_texts), np.bool_)
    is_apart = tree.inside(tree.tagged("nav", "footer", "button", "select") | tree.concealing)
    lines: Mask = (tree.inside(is_list) & ~is_apart).take(tree.lines.node)
    return lines if lines.sum() > 2 else np.zeros_like(lines)
