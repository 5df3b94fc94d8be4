"""What the label of a pager's link means."""

from __future__ import annotations

import re
from enum import Enum, auto
from functools import cache, lru_cache

from ...models import vocabulary


class LabelKind(Enum):
    NEXT_PAGE = auto()
    NEXT = auto()
    """The word "next" alone, which may also mean the next post or slide."""
    OLDER = auto()
    MORE = auto()
    ARROW = auto()
    BACK = auto()
    LAST = auto()
    OTHER_POST = auto()
    GAP = auto()
    """Dots that stand for the numbers left out."""


_PAGE = rf"(?:{vocabulary.pattern('pagers.page')})"
_WORDED_KINDS = ("next_page", "older", "more", "next", "other_post", "back", "last")
"""In the order in which they are tried."""
_DECORATION = re.compile(
    r"[\s!-/:-@\[-`{-¿\u2010-\u2bff\u3000-\u303f\ue000-\uf8ff\uff01-\uff0f\uff1a-\uff20]+"
)
_FORWARD_ARROW = re.compile(r"\[? ?(?:[>›»→⇒⟩❯▶►▸➔➜＞〉》⟶]|>>|-{1,2}>|››)\ufe0f? ?\]?")
_GAP = re.compile(r"\.{2,4}|…|[•·]{3}")
_LAST_ARROW = re.compile(r"(?:[>›»]{1,2}) ?\||⇥|⏭")
_RANGE = re.compile(r"[\[(]? ?(\d{1,6}) ?(?:[-–—~〜～]|\.\.|to|bis|à) ?(\d{1,6}) ?件?[\])]?")
_BACK_ARROW = re.compile(r"\[? ?(?:[<‹«←⇐⟨❮◀◄◂＜〈《⟵]|<<|<-{1,2})\ufe0f? ?\]?")
_NUMBER = re.compile(
    rf"(?:go ?to |current )?(?:{_PAGE} ?|pagination |第 ?)?(\d{{1,5}}) ?(?:页|頁|ページ目?|페이지|current(?: page)?)?"
)
_ARROW_NAME = re.compile(r"(?:arrow|chevron|angle|caret|icon|double)s?[-_ ]?(right|forward|left|back)")
_NAME_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")


@cache
def _any_meaning() -> re.Pattern[str]:
    """Compiled at first use, since it would be a tenth of the time that importing takes."""
    pattern = "|".join(
        f"(?P<{kind.upper()}>{vocabulary.pattern(f'pagers.{kind}_label')})" for kind in _WORDED_KINDS
    )
    for word in "next", "page", "posts":
        pattern = pattern.replace(f"<{word}>", f"(?:{vocabulary.pattern(f'pagers.{word}')})")
    return re.compile(pattern)


@lru_cache(maxsize=4096)
def label_kind(label: str) -> LabelKind | None:
    """Return what a label says.

    >>> label_kind("« Older posts").name, label_kind("下一页 >").name, label_kind("Next steps for the port")
    ('OLDER', 'NEXT_PAGE', None)
    """
    if _FORWARD_ARROW.fullmatch(label):
        return LabelKind.ARROW
    if _BACK_ARROW.fullmatch(label):
        return LabelKind.BACK
    if _GAP.fullmatch(label):
        return LabelKind.GAP
    if _LAST_ARROW.fullmatch(label):
        return LabelKind.LAST
    found = _any_meaning().fullmatch(_bare(label))
    return LabelKind[found.lastgroup] if found and found.lastgroup else None


def page_number(label: str) -> int | None:
    """Return the number of a label such as ``[3]``, ``Page 3`` or ``第3页``."""
    found = _NUMBER.fullmatch(_bare(label))
    return int(found[1]) if found else None


def numbers_of(label: str) -> tuple[int, int] | None:
    """Return the first and last number that a label stands for.

    >>> numbers_of("[3]"), numbers_of("21–40"), numbers_of("2019-2020")
    ((3, 3), (21, 40), None)
    """
    if found := _RANGE.fullmatch(label):
        first, last = int(found[1]), int(found[2])
        if first > last or (first > 1900 and last - first < 4):
            return None
        # A range of entries starts just after a round number, or after some pages of its own size.
        size = last - first + 1
        return (first, last) if first % 5 <= 1 or (size > 2 and first % size <= 1) else None
    number = page_number(label)
    return None if number is None else (number, number)


def name_kind(name: str) -> LabelKind | None:
    """Return what a class name, an id or an icon's file name says."""
    words = {word.lower() for word in _NAME_WORD.findall(name[:300])}
    lower = name[:300].lower()
    if words & {"last", "end"} and not words & {"next", "justify", "flex", "text", "items"}:
        return LabelKind.LAST
    if "older" in words:
        return LabelKind.OLDER
    if words & {"prev", "previous", "newer"} and "next" not in words:
        return LabelKind.BACK
    if words & {"next", "nextpage", "pagenext", "nextpostslink", "nxt"} and "prev" not in words:
        return LabelKind.NEXT
    if re.search(r"(?:load|show)[-_]?more", lower):
        return LabelKind.MORE
    arrow = _ARROW_NAME.search(lower)
    return None if not arrow else LabelKind.ARROW if arrow[1] in ("right", "forward") else LabelKind.BACK


def _bare(label: str) -> str:
    return _DECORATION.sub(" ", label[:100].lower()).strip()
