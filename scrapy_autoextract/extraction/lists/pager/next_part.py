"""Finds the next page of one article."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ...document.markup import link_relations
from ..links.anchors import page_links
from .labels import LabelKind
from .links import find_pager_links, is_in_other_widget, page_options
from .numbered import following_numbers
from .page_numbers import Address, pages_comments, step_between

if TYPE_CHECKING:
    from ...document.context import Context
    from ...document.tree import Tree
    from .page_numbers import Step

_MOST_PARTS = 200
_WORD = re.compile(r"[a-z]+")
_ONWARD = (LabelKind.NEXT_PAGE, LabelKind.NEXT, LabelKind.ARROW)


def find_next_part(tree: Tree, context: Context) -> str | None:
    """Return the page that continues this article: never another post, nor more of its comments."""
    part = _part_after(tree, Address.of(tree.url))
    # A site that has changed its URLs may still write the old ones in its pagers.
    if not part and context.redirected_from:
        return _part_after(tree, Address.of(context.redirected_from))
    return part


def _part_after(tree: Tree, here: Address) -> str | None:
    if not _may_continue(tree, here):
        return None
    links = tree.once(find_pager_links)
    following = following_numbers(tree, here, links)
    other_posts = {link.url for link in links if link.kind is LabelKind.OTHER_POST}
    for link in links:
        is_counted = link.node in following
        if not link.url or link.is_disabled or not (is_counted or link.is_rel_next or link.kind in _ONWARD):
            continue
        step = step_between(here, Address.of(link.url))
        if not step or link.url in other_posts or not _continues(here, step, is_counted, link.kind):
            continue
        written = tree.attr(link.node, "href")
        if not pages_comments(written) and not is_in_other_widget(tree, link.node):
            return link.url
    return None


def _may_continue(tree: Tree, here: Address) -> bool:
    """Return whether any address is a step from *here*. That costs less than reading every link's label."""
    if any(page_options(tree)):
        return True
    declared = tree.attr_of_each(tree.once(link_relations).get("next", []), "href")
    word = max(_WORD.findall(here.path), key=len, default="")
    hrefs = dict.fromkeys([*declared, *tree.once(page_links).href])
    alike = (href for href in hrefs if word in href.lower() or not href.startswith(("/", "http")))
    return any(step_between(here, Address.of(tree.absolute(href))) for href in alike)


def _continues(here: Address, step: Step, is_counted: bool, kind: LabelKind | None) -> bool:
    if step.before is None:
        # The second part is numbered 2, or 1 where the first counts as 0.
        is_called_page = step.is_named or is_counted or kind is LabelKind.NEXT_PAGE
        return step.after == 2 or (step.after == 1 and is_called_page) or (step.is_offset and step.after > 0)
    if step.is_named:
        return step.is_by_one or (step.is_offset and step.is_forward)
    # From /7/ to /8/ may be the next post's id, unless a pager counts these as pages.
    is_suffix = here.path.endswith((f"_{step.before}", f"-{step.before}", f"/{step.before}"))
    has_own_id = any(map(str.isdecimal, here.path.removesuffix(str(step.before))))
    is_paged = is_counted or (kind is LabelKind.NEXT_PAGE and is_suffix and (has_own_id or step.after < 10))
    return step.is_by_one and step.after <= _MOST_PARTS and is_paged
