"""What tags, class names and ids say about an element's part in the page."""

from __future__ import annotations

import re
from functools import lru_cache
from zlib import crc32

# Each pattern is searched for in each word of a name.
_PATTERNS = {
    "menu": r"nav(?!y)|menu|dropdown|^mega|drawer|^toc$|flyout|topbar|toolbar",
    "header": r"^head(er)?$|masthead|^top$|banner",
    "footer": r"foot(?!ball|wear)|^bottom$|copyright|colophon",
    "side": r"side(bar|col|nav|box|$)|^side|widget|^rail$|secondary",
    "column": r"^(left|right)",
    "related": r"relat|recomm|similar|popular|trending|^hot|^most|^recent|viewed|upsell|^also$|suggest|^rank",
    "slider": r"carousel|slide|swiper|slick|^owl$|ticker|marquee",
    "filter": r"filter|facet|refine|^sort|swatch|^colou?rs?$|variant|^options?$",
    "taxon": r"^tags?$|tagcloud|categor|^cats?$|crumb|^labels?$|^terms?$|taxonomy|^chips?$",
    "meta": r"meta|author|byline|^user|avatar|comment|^repl(y|ies)|lastpost|rating|review|submitted|^date$",
    "social": (
        r"share|social|follow|subscri|newsletter|login|account|cart|wishlist|compare|modal|popup"
        r"|cookie"
    ),
    "advert": r"^ads?$|advert|sponsor|promo|partner|blogroll|friend",
    "pager": r"^pag(er|ing|ers|es|enav\w*|ebar|enum\w*|elinks?)$|pagina|^fenye$|^next$|^prev(ious)?$|^older$",
    "main": r"^main|^primary$|^content$",
    "list": (
        r"list|grid|results|^posts$|^products$|^items$|^feed$|archive|^loop$|river|stream|^threads$"
        r"|^topics$"
    ),
    "item": (
        r"item$|card|^tile$|teaser|^h?entry$|^post$|product|^story$|article|^thread|^topic$|^result$"
        r"|^node$"
    ),
    "title": r"title|headline|heading|subject|^name$|^tit$",
    "prose": r"excerpt|summary|^desc|^body$|^text$|markdown|prose|^intro$|abstract",
    "more": r"^more$|readmore|^btn$|button|^cta$",
    "lead": r"hero|featur|sticky|^lead$|pinned|^focus$|spotlight",
    "hidden": r"^hid(e|den)$|mobile|^sr$",
}
ROLES = {name: 1 << bit for bit, name in enumerate([*_PATTERNS, "record"])}
ROLE_BITS = 24
TAG_ROLES = {
    "nav": ROLES["menu"],
    "header": ROLES["header"],
    "footer": ROLES["footer"],
    "aside": ROLES["side"],
    "main": ROLES["main"],
    "button": ROLES["more"],
    "article": ROLES["item"] | ROLES["record"],
    "li": ROLES["record"],
    "tr": ROLES["record"],
}

_LONGEST_NAME = 160
_COMPILED = [(re.compile(pattern), ROLES[name]) for name, pattern in _PATTERNS.items()]
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")
_RECORD = re.compile(
    r"(?:item|card|tile|teaser|entry|post|product|story|article|result|preview)(?:\s|$)", re.I
)
# Blog engines and shops add an entry's tags to its classes, as in "tag-travel".
_OWN_TERMS = re.compile(r"(?<!\S)(?:tag|category|author|product_cat|product_tag|has|no|with)-\S+")
_STATES = frozenset(
    [
        "odd",
        "even",
        "first",
        "last",
        "active",
        "current",
        "alt",
        "sticky",
        "new",
        "hot",
        "on",
        "cur",
        "selected",
        "clearfix",
        "views",
        "row",
    ]
)


def describe(name: str) -> int:
    """Return the roles of a class attribute or id in the low bits, and above them a code for its style.

    >>> describe("post-12 odd") == describe("post-7 even")
    True
    >>> bool(describe("leftNav") & ROLES["menu"])
    True
    """
    return _describe(name[:_LONGEST_NAME])


@lru_cache(maxsize=8192)
def _describe(name: str) -> int:
    if "-" in name:
        name = _OWN_TERMS.sub("", name)
    roles = ROLES["record"] if _RECORD.search(name) else 0
    for word in _WORD.findall(name):
        roles |= _word_roles(word)
    return roles | _style(name) << ROLE_BITS


def _style(name: str) -> int:
    """Code the first class, less the numbers and states that differ from one entry to the next."""
    for token in name.split():
        if words := [word for word in _WORD.findall(token.partition("--")[0]) if word not in _STATES]:
            return crc32("".join(words).encode())
    return 0


@lru_cache(maxsize=8192)
def _word_roles(word: str) -> int:
    word = word.lower()
    return sum(role for pattern, role in _COMPILED if pattern.search(word)) if _ANY.search(word) else 0


_ANY = re.compile("|".join(_PATTERNS.values()))
