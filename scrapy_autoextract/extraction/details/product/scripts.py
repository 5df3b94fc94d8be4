"""The scripts in which a shop repeats its product's data, for analytics and for the choice of variants."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ...document.tree import Tree

_MOST_SCRIPTS, _LONGEST_SCRIPT = 100, 100_000  # these bound the time on a huge page


def script_code(tree: Tree) -> str:
    """Return the text of the scripts other than JSON-LD. Call it through `Tree.once`."""
    scripts = (
        node for node in tree.find("script")[:_MOST_SCRIPTS] if "ld+json" not in tree.attr(node, "type")
    )
    return "\n".join(tree.raw_text(node)[:_LONGEST_SCRIPT] for node in scripts)
