"""The ways to name one element in a selector, leaving out names that will not last."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import TYPE_CHECKING

from .css import quoted

if TYPE_CHECKING:
    from ..document.tree import Tree

_PLAIN_TAG = re.compile(r"[a-z][a-z0-9-]{0,60}")
_PLAIN_NAME = re.compile(r"[^\W\d][\w-]{0,59}")
_PLAIN_VALUE = re.compile(r"[\w:. -]{1,60}")
_GENERATED = re.compile(
    r"\d{3}|\d[a-zA-Z]+\d|[a-zA-Z]\d+[a-zA-Z]{2}|^(?:css|sc|jsx|jss|svelte|astro|ng|emotion)-|-sc-|^_"
    r"|[A-Z][a-z]?[A-Z][a-z]?[A-Z][a-z]|[a-z][A-Z][a-z]?[A-Z]|[a-z][A-Z][a-z]?$|__(?=\w{0,7}[A-Z\d])[\w-]{5,6}$"
)
# These names describe a state or one article, so they differ on the next page.
_PASSING = re.compile(
    r"(?:^|[-_])(?:active|current|selected|first|last|odd|even|open|loaded|lazy\w{0,9}|hover|sticky)(?:$|[-_])"
    r"|^(?:is|has|tag|category|product_cat|product_tag|author|status|format)-(?!name|title|list|links|info)"
    r"|^(?:post|postid|node|item|page|views-row|row)[-_]?\d+$|^(?:clearfix|cf|on|cur|instock|outofstock)$"
)
_STYLING = re.compile(
    r"\d|^(?:col|row|flex|grid|block|relative|absolute|hidden|container|wrapper|inner|left|right|f[lr])$"
    r"|^(?:col|[mp][trblxy]?|[whd]|text|bg|font|flex|items|justify|align|border|rounded|gap|float|max|min)-"
)
# Templates choose these by the value that they show: "badge-success" for one, "badge-danger" for another.
_STATE_WORDS = frozenset(
    """open opened closed merged resolved pending approved rejected expired new done draft success danger warning
    positive negative up down high medium low yes no true false available unavailable sold instock out green red
    yellow orange blue grey gray purple""".split()  # noqa: SIM905
)
_NAME_PART = re.compile(r"[A-Z]?[^\W\d_A-Z]+|[A-Z]+|\d+")
_NAMING_ATTRIBUTES = ("itemprop", "data-testid")
_MOST_CLASSES = 12


def steps_of(tree: Tree, node: int) -> list[str]:
    """Return the simple selectors that match *node*, the most stable first. The last is its bare tag."""
    attrs = tree.attrs(node)
    tag = tree.tags[node] if _PLAIN_TAG.fullmatch(tree.tags[node]) else "*"
    steps = [f"#{attrs['id']}"] if is_lasting(attrs.get("id", "")) else []
    if "rel" in attrs and "next" in re.split(r"[ \t\r\n]+", attrs["rel"]):
        steps.append(f"{tag}[rel~=next]")
    for name in ("name", "property", "itemprop") if tag == "meta" else _NAMING_ATTRIBUTES:
        if _PLAIN_VALUE.fullmatch(attrs.get(name, "")) and not re.search(r"\d{3}", attrs[name]):
            steps.append(f"{tag}[{name}={quoted(attrs[name])}]")
    return [*steps, *(f"{tag}.{name}" for name in _classes(attrs.get("class", ""))), tag]


def is_lasting(name: str) -> bool:
    """Return whether a class or id is likely to be the same on the site's other pages, and next month.

    >>> [is_lasting(name) for name in ("entry-title", "newsList", "list2", "Card_title")]
    [True, True, True, True]
    >>> [is_lasting(name) for name in ("css-1x2y3z", "post-4711", "kXyZab", "Card_title__aB3xz", "active")]
    [False, False, False, False, False]
    """
    return bool(_PLAIN_NAME.fullmatch(name)) and not (_GENERATED.search(name) or _PASSING.search(name))


def is_styling(step: str) -> bool:
    """Return whether the class in *step* says how its element looks, and not what it is.

    >>> [is_styling(step) for step in ("p.text-center", "div.col-6", "div.newsletter", "#box2")]
    [True, True, False, False]
    """
    return bool(_STYLING.search(step.partition(".")[2]))


def tells_value(step: str, value: str) -> bool:
    """Return whether the name in *step* would be another if its element showed something other than *value*.

    *value* is in lower case and has no spaces.

    >>> [tells_value(step, "inreview") for step in ("b.state-in-review", "b.badge-warning", "b.state")]
    [True, True, False]
    """
    parts = [part.lower() for part in _NAME_PART.findall(re.split(r"[.#=]", step, maxsplit=1)[-1])]
    letters = "".join(filter(str.isalnum, value))
    runs = {"".join(parts[start:stop]) for stop in range(len(parts) + 1) for start in range(stop)}
    is_echo = any(
        run == letters or (len(run) > 3 and run in letters and 3 * len(run) > len(letters)) for run in runs
    )
    return is_echo or not _STATE_WORDS.isdisjoint(parts)


@lru_cache(maxsize=2048)
def _classes(written: str) -> list[str]:
    names = [name for name in dict.fromkeys(re.split(r"[ \t\r\n]+", written)) if is_lasting(name)]
    if "sc-" in written:  # styled-components adds a second class of five to seven random letters
        names = [
            name for name in names if not (name.isalpha() and 5 <= len(name) <= 7 and not name.islower())
        ]
    return sorted(names, key=lambda name: bool(_STYLING.search(name)))[:_MOST_CLASSES]
