"""Finds nodes by CSS selector."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING, Any

from lxml import etree

if TYPE_CHECKING:
    from ..document.tree import Tree


def check(selector: str) -> None:
    """Raise `ValueError` with the cause if *selector* cannot be used."""
    from cssselect import SelectorError

    try:
        # An unknown namespace shows only when the path is run.
        etree.XPath(_as_xpath(selector))(etree.Element("html"))
    except (SelectorError, etree.XPathError, RecursionError) as error:
        raise ValueError(str(error)) from None
    except RuntimeError:  # cssselect's parser runs off the end of some
        raise ValueError("it stops too soon") from None


def select(tree: Tree, *selectors: str) -> list[int]:
    """Return the nodes that match any of *selectors*, in page order."""
    if not selectors:
        return []
    nodes, root = tree.once(_nodes_by_element), tree.lxml_elements()[0]
    paths = [etree.XPath(_as_xpath(selector)) for selector in selectors]
    # What follows </html> is in the root's siblings.
    return sorted(
        {nodes[found] for top in (root, *root.itersiblings()) for path in paths for found in path(top)}
    )


def quoted(text: str) -> str:
    r"""Return *text* as a CSS string.

    >>> print(quoted("Editor's pick"))
    'Editor\'s pick'
    """
    return "'" + text.replace("\\", "\\5c ").replace("'", "\\'") + "'"


def _nodes_by_element(tree: Tree) -> dict[Any, int]:
    return {element: node for node, element in enumerate(tree.lxml_elements())}


@lru_cache(maxsize=4096)
def _as_xpath(selector: str) -> str:
    from cssselect import HTMLTranslator  # a crawl with no hints never needs it

    return HTMLTranslator().css_to_xpath(selector)
