"""Reads what a page says of its list's size: "1–10 of 45", "Page 2 of 5", "共 45 条"."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ...models import vocabulary
from .links import find_pager_links, is_in_other_widget, is_in_pager

if TYPE_CHECKING:
    from ...document.tree import Tree
    from ...types.arrays import Ints

_LONGEST_LINE = 120
_MOST_LINES = 1500
_NEAR_PAGER = 60  # slots
_N = r"(?<![\d.,/-])(\d{1,3}(?:[,.]\d{3})+|\d{1,9})(?![.,]?\d)"
_END = _N.replace("/-", "")
_OF = rf"(?:{vocabulary.pattern('pagers.of')})"
_THINGS = rf"(?:{vocabulary.pattern('pagers.results')})\b"
_PAGE = r"(?:page|seite|p[aá]gina|sida|side|strona|strana|страница|сторінка|halaman|trang|sayfa)"
_RANGE = re.compile(
    rf"{_N} ?(?:[-–—~]|to|through|bis|à|a|al|tot|по) ?{_END} (?:{_THINGS} )?"
    rf"\(?{_OF} (?:a total of |insgesamt )?{_N}(?!\+)"
)
_RANGE_AFTER = re.compile(rf"{_N} ?件中 ?{_N} ?件?[-–~〜～] ?{_END}")
_TOTAL = re.compile(
    rf"(?:共|共有|共计|总共|總共|合计|全|총|전체) ?{_N} ?(?:[条條筆件건]|[个個项項](?:结果|結果|记录))"
    r"(?!评论|回复|留言|のコメント)"
    rf"|(?:总记录数|记录总数|总条数|total {_THINGS}) ?[:：]? ?{_N}"
    rf"|^(?:found |total:? |showing all |showing \d+ of )?{_N} {_THINGS}(?: found| in total| total| gefunden)?\.?$"
)
_BARE_TOTAL = re.compile(rf"^total:? {_N}(?: {_THINGS}|$| (?=\d))")
_POSITION = re.compile(
    rf"{_PAGE}:? {_N} ?(?:{_OF}|/) ?{_END}"
    rf"|(?:第|页次[:：]?|当前[:：]?) ?{_N} ?[页頁]? ?[/,，]? ?(?:/|共) ?{_END} ?[页頁]?"
    rf"|{_N} ?/ ?{_END} ?(?:[页頁]|ページ|페이지)"
)
_CUE = re.compile(rf"[共全件总總合页頁ペ총전페]|total|{_THINGS}|\d \(?{_OF} |{_PAGE}")


@dataclass(frozen=True)
class Statements:
    totals: frozenset[int]
    """The numbers of entries that the page states."""
    says_more: bool | None
    """Whether a range or a page count shows later pages; ``None`` if the page has neither."""


def stated_total(tree: Tree) -> int | None:
    """Return the number of entries that the page says its list has, or ``None`` unless that is clear."""
    totals = tree.once(statements).totals
    return next(iter(totals)) if len(totals) == 1 else None


def statements(tree: Tree) -> Statements:
    """Call it through `Tree.once`."""
    lines, measures = tree.lines, tree.lines.measures
    is_short = (measures.digits > 0) & (measures.length <= _LONGEST_LINE) & ~tree.in_link[lines.block]
    is_short &= (measures.link_length < measures.length) & ~tree.inside(tree.concealing)[lines.block]
    short = np.flatnonzero(is_short).tolist()
    ranged, totals, more = set(), set(), set()
    for line in short if len(short) <= 2 * _MOST_LINES else short[:_MOST_LINES] + short[-_MOST_LINES:]:
        slots = tree.slots[lines.start[line] : lines.stop[line]]
        text = " ".join(" ".join(slots).lower().split())
        if not _CUE.search(text) or is_in_other_widget(tree, int(lines.node[line])):
            continue
        if found := _RANGE.search(text) or _RANGE_AFTER.search(text):
            numbers = _numbers(found)
            first, last, total = numbers if found.re is _RANGE else (*numbers[1:], numbers[0])
            # "3 to 4 of 10 people" is not a range of a list's entries.
            is_page = first <= 1 or (first - 1) % 5 == 0 or (first - 1) % max(last - first + 1, 1) == 0
            is_alone = len(text) < len(found[0]) + 25 and not measures.stops[line] > 1
            if (
                first <= last <= total
                and (is_page or last == total)
                and (is_alone or _is_by_pager(tree, line))
            ):
                ranged.add(total)
                more.add(last < total)
        elif found := _TOTAL.search(text) or _BARE_TOTAL.search(text):
            is_alone = found.re is _TOTAL and len(text) < len(found[0]) + 12
            if is_alone or _is_by_pager(tree, line):
                totals.update(_numbers(found))
        if (found := _POSITION.search(text)) and (len(text) < 40 or _is_by_pager(tree, line)):
            page, pages = _numbers(found)
            if page <= pages:
                more.add(page < pages)
    return Statements(frozenset(ranged or totals), any(more) if more else None)


def _numbers(found: re.Match[str]) -> list[int]:
    return [int(re.sub(r"\D", "", number)) for number in found.groups() if number]


def _is_by_pager(tree: Tree, line: int) -> bool:
    places, lines = tree.once(_pager_slots), tree.lines
    first, last = places.searchsorted([lines.start[line] - _NEAR_PAGER, lines.stop[line] + _NEAR_PAGER])
    return bool(last - first > 1) or is_in_pager(tree, int(lines.node[line]))


def _pager_slots(tree: Tree) -> Ints:
    return np.sort(tree.opening[[link.node for link in tree.once(find_pager_links) if not link.is_plain]])
