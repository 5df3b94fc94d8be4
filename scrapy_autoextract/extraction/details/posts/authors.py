"""Chooses each post's author among the short texts around its own text."""

from __future__ import annotations

import re
from collections import Counter
from typing import TYPE_CHECKING

from ...document.names import named
from ...models import vocabulary
from ...values.dates import date_span
from ..fields.candidates import FieldCandidate
from .parts import PLACE, add_template_evidence, header_lines, place_in_post
from .signals import TIME_TAGS, profile_links, time_lines

if TYPE_CHECKING:
    from collections.abc import Iterator

    from ...document.tree import Tree
    from ...types.arrays import Mask
    from .layout import PostLayout

FEATURES = (
    *PLACE,
    *("length", "words", "digits", "letters", "capital", "colon", "was_trimmed", "after_by", "before_says"),
    *("link", "profile", "fragment", "in_address", "bold", "cite", "heading", "in_time", "timed", "rest"),
    *("copies", "in_picture", "first_in_line", "name_user", "name_name", "name_other", "name_near"),
)
_BY = re.compile(rf"(?:^|\s)(?:{vocabulary.pattern('posts.by')})\s?[:：]?(?:\s|$|(?<=[:：]))", re.IGNORECASE)
_SAYS = re.compile(
    r"(?i)(?:(?:^|\s)(?:says?|said|wrote|writes|commented|replied|sagte?|schrieb|schreibt|meinte?|dit|a écrit|dice|dijo"
    r"|disse|ha detto|zegt|pisze|говорит|пишет|より|さん)|说道?|說|发表于)(?:\W|$).{0,60}$"
)
_BEFORE_DATE = re.compile(r"(?i)(?:^|\s)(?:on|am|le|el|em|il|op|at|um|于|在)$")
_SEPARATOR = re.compile(r"\s[-–—]\s|[|｜·•»]")
_EDGES = " ,:：;-–—@()（）\u200e\u200f\u200b"
_MOST_TEXTS = 40


def author_candidates(tree: Tree, layout: PostLayout, texts: list[range]) -> list[list[FieldCandidate[str]]]:
    found = [list(_in_post(tree, layout, post, text)) for post, text in enumerate(texts)]
    add_template_evidence(found)
    return found


def _in_post(tree: Tree, layout: PostLayout, post: int, text: range) -> Iterator[FieldCandidate[str]]:
    start, stop = int(layout.spans.node[post]), int(layout.spans.node_stop[post])
    pieces = [
        (line, slot, piece, name)
        for line in header_lines(layout, post, text)
        for slot in range(tree.lines.start[line], tree.lines.stop[line])
        if 0 < len(piece := " ".join(tree.slots[slot].split())) < 120
        for name in _names(piece)
    ][:_MOST_TEXTS]
    copies = Counter(name for *_, name in pieces)
    pictures = [node for node in tree.find("img", within=start)[:4] if node < stop]
    captions = " ".join(f"{tree.attr(node, 'alt')} {tree.attr(node, 'title')}"[:200] for node in pictures)
    around, links = tree.once(_surroundings), tree.once(_enclosing_links)
    for order, (line, slot, piece, name) in enumerate(pieces):
        node, line_text = int(tree.slot_node[slot]), tree.line_texts[line]
        before, _, after = line_text.partition(name)
        href = tree.attr(links[node], "href")[:300].lower() if links[node] >= start else ""
        evidence = place_in_post(tree, layout, post, text, line, node, order)
        evidence.update({feature: nearest[node] >= start for feature, nearest in around.items()})
        evidence.update(
            length=len(name.encode("utf-8", "replace")),
            words=name.count(" "),
            digits=sum(map(str.isdigit, name)) / len(name),
            letters=sum(map(str.isalpha, name)) / len(name),
            capital=name[0].isupper(),
            colon=piece.endswith((":", "：")) + 2 * before.rstrip().endswith((":", "：")),
            was_trimmed=len(piece) - len(name),
            after_by=any(match.end() >= len(before[-20:]) for match in _BY.finditer(before[-20:])),
            before_says=bool(_SAYS.match(after[:40])),
            link=bool(href),
            fragment="#" in href,
            in_address=name.lower().split()[0][:6] in href,
            timed=tree.once(time_lines)[line],
            rest=len(line_text) - len(name),
            copies=copies[name],
            in_picture=name in captions,
            first_in_line=not before,
        )
        yield FieldCandidate(name, node, evidence)


def _names(piece: str) -> list[str]:
    """Return what may be a name in a piece of text, without the date and the words that frame it.

    >>> _names("Posted by Ana Ruiz on 5 July 2020"), _names("tom_88 says:")
    (['Ana Ruiz'], ['tom_88'])
    """
    parts = [piece]
    if len(piece) > 7 and any(map(str.isdigit, piece)) and (span := date_span(piece)):
        parts = [_BEFORE_DATE.sub("", piece[: span[0]].strip(_EDGES)), piece[span[1] :]]
    names = []
    for part in (each for whole in parts for each in _SEPARATOR.split(whole)):
        credit = _BY.search(part)
        name = _SAYS.sub("", part[credit.end() :] if credit and _is_label(part, credit) else part).strip(
            _EDGES
        )
        if 0 < len(name) <= 50 and any(map(str.isalnum, name)):
            names.append(name)
    return names


def _is_label(text: str, credit: re.Match[str]) -> bool:
    """In "Anna von Berg" the word is part of the name; in "Posted by Anna" it is not."""
    word = credit[0].strip().lower()
    return not credit.start() or word not in ("von", "da", "di", "af", "av") or credit.start() > 7


def _enclosing_links(tree: Tree) -> list[int]:
    return list(tree.nearest(tree.tagged("a")).tolist())


def _surroundings(tree: Tree) -> dict[str, list[int]]:
    """Return for each feature every node's closest ancestor of that kind."""
    is_small = tree.measures.length < 50
    is_user = named(tree, "author", "user", "nick", "poster", "creator", "autor", "member")
    marks: dict[str, Mask] = {
        "profile": tree.once(profile_links),
        "bold": tree.tagged("b", "strong"),
        "cite": tree.tagged("cite"),
        "heading": tree.tagged("h2", "h3", "h4", "h5", "h6", "dt"),
        "in_time": tree.tagged(*TIME_TAGS, "button"),
        "name_user": is_user & is_small,
        "name_near": is_user,
        "name_name": named(tree, "name", "fn") & is_small,
        "name_other": named(tree, "title", "rank", "badge", "date", "role", "count", "avatar", "label")
        & is_small,
    }
    return {feature: tree.nearest(marked).tolist() for feature, marked in marks.items()}
