"""Finds each row's date: in the row, in a cell that reaches into it, or in a heading above its group."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from datetime import datetime
from typing import TYPE_CHECKING

import numpy as np

from ...document.language import date_locale
from ...models import vocabulary
from ...values.dates import date_span, find_date, find_moments
from ...values.dates.column import spelled_out
from ..links.element_attrs import class_of
from ..links.structure import HEADINGS
from ..links.value_slots import value_slots

if TYPE_CHECKING:
    from collections.abc import Iterator

    from ...document.tree import Tree
    from ...types.findings import RowRegion
    from .parts import PartReader, Place

LONGEST_STAMP = 100

_MOST_TRIES = 6
_LONGEST_HEADING = 90
_FARTHEST_HEADING = 700  # characters above the first row
_LEAST_FOR_FORMAT = 3
_LEADING_TEXT = 300
_SHORTEST_SENTENCE = 40
_TIME_ONLY = re.compile(r"\D{0,3}(?:[01]?\d|2[0-3]):[0-5]\d(?::[0-5]\d)?\D{0,5}")
_YEAR_DIGITS = re.compile(r"(?:19|20)\d\d")
_PLAIN_DAY = re.compile(r"20[0-9]{2}-(?:0[1-9]|1[0-2])-(?:0[1-9]|1[0-9]|2[0-8])")
_YEAR = re.compile(r"\W{0,2}((?:19|20)\d\d)(?: ?年)?(?:\W{1,3}\d{1,4}\W{0,2})?")
_PUBLISHED = re.compile(vocabulary.pattern("date_labels.published_in_row"), re.IGNORECASE)
_OTHER_DAY = re.compile(vocabulary.pattern("date_labels.other_day_in_row"), re.IGNORECASE)
_ABOUT_THE_PAGE = re.compile(vocabulary.pattern("date_labels.about_the_page"), re.IGNORECASE)


def row_dates(
    tree: Tree, reader: PartReader, records: list[RowRegion], titles: list[str | None], now: datetime | None
) -> list[str | None]:
    slots: list[int] = tree.once(value_slots).dates.tolist()
    own = [_date_slots(tree, reader, record, slots) for record in records]
    if any(len(found) > 1 for found in own):
        own = _ranked(tree, reader, records, own)
    texts = [
        list(_date_texts(tree, found, title or "", record.start))
        for found, record, title in zip(own, records, titles, strict=True)
    ]
    dates = _first_dates(tree, texts, now)
    if None in dates:
        dates = _with_todays(tree, reader, records, own, dates, now)
    if dates.count(None) * 2 <= len(dates):
        return dates
    others = _first_dates(tree, _headings_above(tree, records, slots), now) if slots else []
    if not any(others):
        others = _first_dates(tree, _within_text(tree, records), now)
    return [own or other for own, other in zip(dates, others, strict=True)]


def _within_text(tree: Tree, records: list[RowRegion]) -> list[list[str]]:
    """Return the date inside each record's title or text, if nearly all have one: it is then the list's format."""
    found: list[list[str]] = []
    missed = 0
    for record in records if len(records) >= _LEAST_FOR_FORMAT else ():
        text = tree.span_text(record.start, min(record.stop, record.start + 40))[:_LEADING_TEXT]
        span = date_span(text) if _YEAR_DIGITS.search(text) else None
        found.append([text[span[0] : span[1]]] if span and _YEAR_DIGITS.search(text, *span) else [])
        missed += not found[-1]
        if missed > len(records) / 5:
            break
    return found if len(found) == len(records) and missed <= len(records) / 5 else [[] for _ in records]


def _first_dates(tree: Tree, texts: list[list[str]], now: datetime | None) -> list[str | None]:
    """Return, for each row, the date in the first of its texts that has one."""
    unread = [text for row in texts for text in row if not _PLAIN_DAY.fullmatch(text)]
    language = tree.once(date_locale) if unread else None
    # The first dates of all rows are read together, then the second dates, because only one column is sorted.
    rewritten: dict[str, str] = {}
    for place in reversed(range(min(max(map(len, texts), default=0), _MOST_TRIES) if unread else 0)):
        rewritten |= spelled_out(
            [row[place] for row in texts if place < len(row)], (now or datetime.now()).date(), language
        )
    known: dict[str, str | None] = {}

    def read(text: str) -> str | None:
        if text not in known:
            full = rewritten.get(text, text)
            known[text] = full if _PLAIN_DAY.fullmatch(full) else find_date(full, now, language)
        return known[text]

    return [next(filter(None, map(read, row)), None) for row in texts]


def _date_slots(tree: Tree, reader: PartReader, record: RowRegion, slots: list[int]) -> list[int]:
    """Return the record's slots that look like dates."""

    def between(start: int, stop: int) -> list[int]:
        first, last = bisect_left(slots, start), bisect_left(slots, stop)
        # A whole post has its own date above its text or below it.
        return (
            slots[first : min(first + _MOST_TRIES, last)] + slots[max(first + _MOST_TRIES, last - 2) : last]
        )

    found = [slot for span in reader.spans(record) for slot in between(*span)]
    if not found and tree.tags[record.node] == "tr":
        spanning = (cell.node for cell in reader.cells(record) if cell.node < record.node)
        return [slot for node in spanning for slot in between(tree.opening[node], tree.closing[node])]
    return found


def _ranked(
    tree: Tree, reader: PartReader, records: list[RowRegion], own: list[list[int]]
) -> list[list[int]]:
    """Put each row's day of publication first. It has the same place in most rows, and stands outside their text."""
    places = [
        {slot: reader.place_of(record, slot) for slot in found}
        for record, found in zip(records, own, strict=True)
    ]
    uses = Counter(place for row in places for place in set(row.values()))
    most = max(uses.values())

    def rank(record: RowRegion, slot: int, place: Place) -> tuple[bool, bool, bool, bool]:
        part = next((part for part in reader.of(record) if part.start <= slot < part.stop), None)
        name = (part and (part.label or (part.cell and part.cell.header))) or ""
        node = int(tree.slot_node[slot])
        is_text = not (part and part.cell) and _is_in_text(tree, record, node)
        return bool(_OTHER_DAY.search(name)), 2 * uses[place] <= most, is_text, not _PUBLISHED.search(name)

    return [
        sorted(row, key=lambda slot: rank(record, slot, row[slot]))
        if len(row) > 1 and not record.is_link_only
        else list(row)
        for record, row in zip(records, places, strict=True)
    ]


def _is_in_text(tree: Tree, record: RowRegion, node: int) -> bool:
    """Return whether *node* is in a sentence, or among the paragraphs of a post's body."""
    lines = tree.lines
    line = min(int(tree.line_at[node]), len(lines.block) - 1)
    block = int(lines.block[line])
    length, digits = lines.measures.length[line], lines.measures.digits[line]
    if tree.tags[node] == "time":
        return False
    if length > 4 * digits and tree.line_text(line).endswith((".", "。", "…", "!", "?")):
        return True
    body = tree.parents[tree.parents[block] if tree.tags[block] == "li" else block]
    is_in_body = body > record.node and tree.measures.length[body] > _LEADING_TEXT
    return bool(is_in_body or length > _SHORTEST_SENTENCE) and not (
        class_of(tree, node) or class_of(tree, block)
    )


def _with_todays(
    tree: Tree,
    reader: PartReader,
    records: list[RowRegion],
    own: list[list[int]],
    dates: list[str | None],
    now: datetime | None,
) -> list[str | None]:
    """Date the rows that show only a time, where other rows show a day in that place or its header asks for one."""
    times = {
        number: (slot, text)
        for number, found in enumerate(own)
        for slot in (reversed(found) if dates[number] is None else ())
        if _TIME_ONLY.fullmatch(text := tree.slots[slot].strip())
    }
    rows = zip(records, own, dates, strict=True) if times else ()
    dated = {
        reader.place_of(record, slot)
        for record, found, date in rows
        for slot in found
        if date and not _TIME_ONLY.fullmatch(tree.slots[slot].strip())
    }
    dates = dates.copy()
    for number, (slot, text) in times.items():
        record = records[number]
        header = next(
            (cell.header for cell in reader.cells(record) if cell.node == tree.slot_node[slot]), None
        )
        if reader.place_of(record, slot) in dated or _PUBLISHED.search(header or ""):
            dates[number] = find_date(f"today {text}", now, "en")
    return dates


def _date_texts(tree: Tree, slots: list[int], title: str, start: int) -> Iterator[str]:
    holders = [int(tree.slot_node[slot]) for slot in slots]
    yield from (stamp[:LONGEST_STAMP] for node in holders if (stamp := tree.attr(node, "datetime")))
    for slot, node in zip(slots, holders, strict=True):
        text = " ".join(tree.slots[slot].split(None, 20))[:LONGEST_STAMP].strip()
        if text and text in title and not _is_stamp(text):
            continue  # a date that the title speaks of
        # Day and month may be in elements of their own.
        whole = tree.parents[node] if tree.measures.length[tree.parents[node]] < 20 else node
        if tree.ends[whole] - whole > 1 and tree.measures.length[whole] < 20 and len(text) < 8:
            parts = tree.slots[tree.opening[whole] : min(tree.closing[whole], tree.opening[whole] + 40)]
            yield _with_year(
                tree, _day_last(" ".join(word for part in parts for word in part[:1000].split())), start
            )
        yield _with_year(tree, text, start)


def _is_stamp(text: str) -> bool:
    """Return whether *text* is a date and little else, such as a weekday."""
    span = date_span(text) if len(text) <= _SHORTEST_SENTENCE else None
    return span is not None and len(text) - (span[1] - span[0]) <= 6 and bool(_YEAR_DIGITS.search(text))


def _with_year(tree: Tree, text: str, start: int) -> str:
    """Give a bare month and day the year that heads this part of an archive."""
    if not 0 < len(text) <= 6:
        return text
    places, years = tree.once(_year_headings)
    if not (before := bisect_left(places, start + 2)):
        return text
    year = years[before - 1]
    return f"{year}-{text}" if text[0].isdecimal() and text[-1].isdecimal() else f"{text} {year}"


def _headings_above(tree: Tree, records: list[RowRegion], slots: list[int]) -> list[list[str]]:
    """Return, for each record, the text of the dated line that heads its group."""
    lines, starts = tree.lines, np.array(sorted(record.start for record in records))
    links = np.sort(tree.opening[[record.links[0] if record.links else record.node for record in records]])
    dated = np.unique(lines.start.searchsorted(slots, side="right") - 1)
    dated = (
        dated[(dated >= 0) & (lines.measures.length[dated] <= _LONGEST_HEADING)]
        if len(lines.start)
        else dated[:0]
    )
    # A record of several siblings may include the next group's heading, so only a row's own element counts.
    is_outside = ~tree.inside(
        tree.mask(record.node for record in records) | tree.tagged("nav", "aside", "footer", "select")
    )
    dated = dated[
        is_outside[lines.node[dated]]
        & (links.searchsorted(lines.start[dated]) == links.searchsorted(lines.stop[dated]))
    ]
    groups = links.searchsorted(lines.start[dated])
    headings = [
        (line, group)
        for line, group in zip(dated.tolist(), groups.tolist(), strict=True)
        if group < len(links) and _is_day_heading(tree, line)
    ]
    has_several = len({group for _, group in headings}) > 1
    if not headings or headings[0][1] > (len(links) // 4 if has_several else 0):
        return [[] for _ in records]
    leading = [line for line, group in headings if group == 0]
    if leading and not _heads_the_list(tree, leading[-1], int(starts[0]), is_one_of_several=has_several):
        headings = headings[len(leading) :]
    places = [int(lines.start[line]) for line, _ in headings]
    found = (
        bisect_right(places, tree.opening[record.links[0] if record.links else record.node])
        for record in records
    )
    return [[tree.line_text(headings[place - 1][0])] if place else [] for place in found]


def _is_day_heading(tree: Tree, line: int) -> bool:
    text = tree.line_text(line)
    moments = find_moments(text, None, "en") if date_span(text) else []
    return len(moments) == 1 and moments[0].form != "relative"


def _heads_the_list(tree: Tree, line: int, first: int, *, is_one_of_several: bool) -> bool:
    """A date above the first row may be the masthead's, or say when the page was changed."""
    lines = tree.lines
    distance = tree.measure(lines.stop[[line]], np.array([max(first, lines.stop[line])]))
    if distance.length[0] > _FARTHEST_HEADING:
        return False
    is_marked = tree.inside(
        tree.tagged(*HEADINGS, "caption", "th", "b", "strong", "dt", "legend", "summary")
    )[lines.node[line]]
    is_near = is_marked or distance.length[0] < 100
    return bool(
        is_one_of_several
        or (is_near and distance.link_length[0] < 30 and not _ABOUT_THE_PAGE.search(tree.line_text(line)))
    )


def _year_headings(tree: Tree) -> tuple[list[int], list[str]]:
    measures = tree.lines.measures
    lines = ((measures.digits >= 4) & (measures.length <= 10)).nonzero()[0]
    found = [(line, year) for line in lines.tolist() if (year := _YEAR.fullmatch(tree.line_text(line)))]
    return [int(tree.lines.start[line]) for line, _ in found], [year[1] for _, year in found]


def _day_last(text: str) -> str:
    """Put in order the date of a calendar leaf, whose day stands above its year and month."""
    leaf = re.fullmatch(r"(\d\d?) (\d{4})[-./](\d\d?)", text)
    if leaf:
        return f"{leaf[2]}-{leaf[3]}-{leaf[1]}"
    return re.sub(r"^(\d\d[-./]\d\d) (\d{4})$", r"\2-\1", re.sub(r"^(\d{4}\S{0,3}) (?=\d)", r"\1-", text))
