"""The innermost loops of extraction, in a compiled form and a plain one that give the same results.

No kernel decides anything about a page, so features and rules are written once, elsewhere.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from .form import FORM

if TYPE_CHECKING or not FORM.has_loops:
    from .plain import arrays, forests, markup, strings
else:
    from .compiled import arrays, forests, markup, strings

if TYPE_CHECKING or not FORM.has_tree_walk:
    from .plain.elements import Elements
else:
    from .compiled.elements import Elements

__all__ = ["FORM", "Elements", "arrays", "forests", "markup", "strings"]
