"""A title or authors on which the markup and the page agree, so that no model has to weigh candidates."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...document.headline import heading_levels, letters, likely_headline, plain
from ...document.markup import articles, is_article, listed, meta_tags, strings_of, types_of
from ...types.findings import Candidate
from .bylines import names_in
from .candidates import lines_near
from .site import site_likeness
from .title import agrees_with_list, title_parts

if TYPE_CHECKING:
    from ...document.context import Context
    from ..body import Body

_SCORE = 0.99
_SHORTEST_TITLE = 15  # in letters; a shorter heading may name the site or a section
_HEADLINE_REACH, _BYLINE_REACH = 40, 10  # in lines
_SITE_NAME = 0.3


def undisputed_title(body: Body, context: Context) -> Candidate | None:
    """Return the ``<h1>`` above the body, if Open Graph, JSON-LD and the list call the page nothing else."""
    tree, (line, sureness) = body.tree, body.tree.once(likely_headline)
    if not sureness or tree.once(heading_levels)[line] > 1 or not -1 <= body.span[0] - line < _HEADLINE_REACH:
        return None
    text, node = tree.line_texts[line], int(tree.lines.node[line])
    key = letters(text)
    # A heading with several parts may hold a kicker or a badge.
    heading = node if tree.tags[node] == "h1" else int(tree.lines.block[line])
    if tree.tags[heading] != "h1" or tree.ends[node] > node + 1 or tree.text(heading) != tree.text(node):
        return None
    declared = tree.once(meta_tags).get("og:title", [])[:1]
    declared += (
        title for thing in tree.once(articles)[:3] for title in strings_of(thing.get("headline"))[:1]
    )
    if len(key) < _SHORTEST_TITLE or not (declared and all(_says(plain(title), key) for title in declared)):
        return None
    in_list = plain((context.entry and context.entry["title"]) or "")
    if site_likeness(tree, key) > _SITE_NAME or (in_list and not agrees_with_list(text, in_list)):
        return None
    return Candidate(text, _SCORE, heading) if text == tree.text(heading) else None


def _says(declared: str, key: str) -> bool:
    """Return whether a declared title has the letters *key*, with or without the site's name after them."""
    return key in (letters(declared), letters("".join(title_parts(declared)[:-1])))


def undisputed_authors(body: Body, headline: int) -> list[Candidate]:
    """Return the people that JSON-LD credits with the article, if a byline shows each of them."""
    tree = body.tree
    article = next(filter(is_article, tree.once(articles)), {})
    people = listed(article.get("author"))[:20]
    if not all(isinstance(person, dict) and "person" in types_of(person) for person in people):
        return []
    names = list(dict.fromkeys(name for value in strings_of(people) for name in names_in(plain(value))))
    if len(names) != len(people) or not all(" " in name and not name.isupper() for name in names):
        return []
    lines, found = lines_near(body, headline, _BYLINE_REACH), []
    for name in names:
        shown = next((line for line in lines if name in tree.line_texts[line][:200]), None)
        if shown is None or site_likeness(tree, letters(name)) > _SITE_NAME:
            return []
        found.append(Candidate(name, _SCORE, int(tree.lines.node[shown])))
    return found
