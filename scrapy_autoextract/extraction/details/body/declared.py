"""Features of each line from what the page says of itself."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

import numpy as np

from ...document.markup import articles, json_ld, meta_tags, strings_of, types_of
from ...models.forest import by_name

if TYPE_CHECKING:
    from ...document.tree import Tree
    from .outline import Rows

_THREAD_ADDRESS = re.compile(r"forum|thread|topic|/t/|/questions/|discuss|community|bbs")
_TYPES = (
    {"newsarticle", "reportagenewsarticle", "liveblogposting"},
    {"article", "blogposting", "techarticle"},
    {"discussionforumposting", "qapage", "question"},
    {"product", "productgroup"},
    {"collectionpage", "itemlist"},
)
SIGN_NAMES = "is_news is_article is_thread is_product is_list og_article og_product thread_address"
_LONGEST_BODY = 30_000
_MOST_LINES = 2000


def page_kind_signs(tree: Tree) -> list[bool]:
    """Return whether JSON-LD declares each of `_TYPES`, then what Open Graph and the address suggest."""
    types = {name for thing in tree.once(json_ld)[:50] for name in types_of(thing)}
    kind = "".join(tree.once(meta_tags).get("og:type", [])[:1]).lower()
    signs = [bool(types & group) for group in _TYPES]
    signs += kind == "article", "product" in kind, bool(_THREAD_ADDRESS.search((tree.url or "")[:300]))
    return signs


def declared_features(tree: Tree) -> Rows:
    """The kind of page matters: comments are no part of an article, but all of a thread."""
    texts = tree.line_texts
    signs = tree.once(page_kind_signs)
    rows = by_name(SIGN_NAMES, signs)
    copies = (text for thing in tree.once(articles)[:2] for text in strings_of(thing.get("articleBody")))
    copy, is_copied = next(copies, "")[:_LONGEST_BODY], np.zeros(len(texts))
    if len(copy) > 300:
        for line in np.flatnonzero(tree.lines.measures.length > 15)[:_MOST_LINES].tolist():
            is_copied[line] = 1 if texts[line][:20] in copy or texts[line][-20:] in copy else -1
    return rows | {"in_declared_body": is_copied}
