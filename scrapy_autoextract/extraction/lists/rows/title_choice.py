"""Chooses a row's title among its values, since the link may say only "PDF" or a reference number."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby
from typing import TYPE_CHECKING

import numpy as np

from ...document import characters
from ...kernels import arrays, strings
from ...models import forest, vocabulary
from ..links.element_attrs import class_of
from ..links.structure import HEADINGS
from ..links.wording import is_call_to_action
from .parts import joined, trimmed
from .titles import LONGEST_TITLE, is_named_extra, is_named_title

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from ...document.tree import Tree
    from ...types.arrays import Ints, Mask
    from ...types.findings import RowRegion
    from .parts import Part, PartReader

_SAMPLE = 8
_BATCH = 50
_MOST_OPTIONS = 16
_MOST_SLOTS = 200
_LONGEST_PIECE = 60
_WHOLE_HEADING = 0.4
# Links are plainly the titles if they are longer than a button or a name, shorter than a summary,
# made of words and not of reference numbers, and nearly all different.
_HEADLINE_LENGTHS, _SHORTEST_HEADLINE = range(16, 120), 5
_HEADLINE_DIGIT_SHARE, _HEADLINE_VARIETY, _LEAST_HEADLINES = 0.1, 0.85, 3
_TITLE_HEADER = re.compile(vocabulary.pattern("lists.title_header"), re.IGNORECASE)
_NAME_HEADER = re.compile(r"name|nom|descri|bezeichnung|名称|名稱", re.IGNORECASE)
_DIGIT = re.compile(r"\d")
_WIDE = re.compile(r"[\u2e80-\ud7af]")
_FILE_NAME = re.compile(r"\.[a-z][a-z0-9]{2,3}$|\d ?[km]b\b", re.IGNORECASE)
_AVERAGED = ("length", "digit_share", "words", "is_default", "rank_by_letters", "is_call")


@dataclass(frozen=True)
class TitleOption:
    text: str
    node: int
    column: tuple[object, ...]
    """Equal for the options that stand in the same place in their rows."""
    features: dict[str, float]


def choose_titles(
    tree: Tree, reader: PartReader, records: list[RowRegion], defaults: list[str | None]
) -> list[tuple[str | None, int]]:
    """Return each record's title and its element. *defaults* are the titles that links and headings give."""
    titles = [
        (text, record.links[0] if record.links else record.node)
        for record, text in zip(records, defaults, strict=True)
    ]

    if _is_titled_by_links(tree, records, defaults):
        return titles

    def chosen(places: list[int]) -> dict[int, TitleOption]:
        rows = title_options(
            tree, reader, [records[place] for place in places], [defaults[place] for place in places]
        )
        return {place: best for place, best in zip(places, _best(rows), strict=True) if best}

    places = [place for place, record in enumerate(records) if not record.is_link_only]
    # In most lists the link is the title. If that holds for a sample of rows, the rest are not scored.
    step = max(len(places) // _SAMPLE, 1)
    sample = chosen(places[::step])
    if all(records[place].url and best.text == defaults[place] for place, best in sample.items()):
        return titles
    batches = np.array_split(places, max(len(places) // _BATCH, 1))
    scored = [sample] if step == 1 else (chosen(batch.tolist()) for batch in batches)
    for place, best in (pair for batch in scored for pair in batch.items()):
        titles[place] = best.text, best.node
    return titles


def _is_titled_by_links(tree: Tree, records: list[RowRegion], defaults: list[str | None]) -> bool:
    """Return whether every link reads as a headline of its own, so that the model need not be asked."""
    texts = [text for record, text in zip(records, defaults, strict=True) if text and record.url]
    if len(texts) < max(len(records), _LEAST_HEADLINES) or tree.tags[records[0].node] == "tr":
        return False
    lengths = characters.count(texts)
    length, digits = np.sort(lengths[0]), lengths[3]
    return bool(
        length[len(texts) // 2] in _HEADLINE_LENGTHS
        and length[0] >= _SHORTEST_HEADLINE
        and digits.sum() < _HEADLINE_DIGIT_SHARE * length.sum()
        and len({_DIGIT.sub("", text) for text in texts}) >= _HEADLINE_VARIETY * len(texts)
        and all(_is_plain(tree, *pair) for pair in zip(records, texts[:_SAMPLE], strict=False))
    )


def _is_plain(tree: Tree, record: RowRegion, title: str) -> bool:
    """Return whether *title* is written as one text, with no brand or number joined to it, and names no file."""
    if _FILE_NAME.search(title[-12:]) or is_call_to_action(title):
        return False
    if any(title in text for text in tree.slots[record.start : min(record.stop, record.start + _MOST_SLOTS)]):
        return True
    slots = np.arange(record.start, min(record.stop, record.start + _MOST_SLOTS))
    return any(title in text for text in strings.joined_runs(tree.slots, slots, slots + 1))


def _best(rows: list[list[TitleOption]]) -> list[TitleOption | None]:
    options = [option for row in rows for option in row]
    if not options:
        return [None] * len(rows)
    scores = forest.load("row_title").require(options[0].features).probability(as_matrix(options)).tolist()
    by_column = defaultdict(list)
    for option, score in zip(options, scores, strict=True):
        by_column[option.column].append(score)
    means = {column: sum(each) / len(each) for column, each in by_column.items()}
    # The rows of one list keep their titles in one column.
    merit = {id(option): score + means[option.column] for option, score in zip(options, scores, strict=True)}
    # In a row with no link, a column headed "Title" is preferred.
    for option in options:
        if option.features["title_header"] and not option.features["row_has_link"]:
            merit[id(option)] += 1
        # Where the model is sure of nothing, a whole heading that differs from row to row is the safest answer.
        if (
            option.features["share_of_heading"] > 0.9
            and option.features["column_variety"] > _HEADLINE_VARIETY
        ):
            merit[id(option)] += _WHOLE_HEADING
    return [max(row, key=lambda option: merit[id(option)], default=None) for row in rows]


def as_matrix(options: list[TitleOption]) -> NDArray[np.float32]:
    return arrays.table_by_name([option.features for option in options], list(options[0].features))


def title_options(
    tree: Tree, reader: PartReader, records: list[RowRegion], defaults: list[str | None]
) -> list[list[TitleOption]]:
    """Return each record's possible titles, described by themselves and by their column."""
    rows = [
        _of_record(tree, record, reader.of(record), default)
        for record, default in zip(records, defaults, strict=True)
    ]
    columns = defaultdict(list)
    for option in (option for row in rows for option in row):
        columns[option.column].append(option)
    for options in columns.values():
        count = len(options)
        shared = {
            f"column_{name}": sum(each.features[name] for each in options) / count for name in _AVERAGED
        }
        shared["column_variety"] = (
            len({_DIGIT.sub("", each.text) for each in options}) / count if count > 2 else -1
        )
        shared["column_filled"] = min(count / len(rows), 1)
        for option in options:
            option.features.update(shared)
    for row in filter(None, rows):
        worded = [each.features["column_length"] * (1 - each.features["column_digit_share"]) for each in row]
        default = next((each.features for each in row if each.features["is_default"]), None)
        has_title_header = any(each.features["title_header"] for each in row)
        varied = [
            abs(each.features["column_variety"]) > 0.6
            and size > 10
            and each.features["column_digit_share"] < 0.2
            for each, size in zip(row, worded, strict=True)
        ]
        for place, option in enumerate(row):
            option.features["column_to_longest"] = worded[place] / (max(worded) + 1)
            option.features["worded_before"] = sum(varied[:place])
            option.features["row_has_title_header"] = has_title_header
            for name in "column_length", "column_digit_share", "column_variety", "own_link", "heading":
                option.features[f"default_{name}"] = default[name] if default else -2
    return rows


def _of_record(tree: Tree, record: RowRegion, parts: list[Part], default: str | None) -> list[TitleOption]:
    runs: dict[str, list[Part]] = {}
    for _, group in groupby(parts, lambda part: (part.cell or part.line, part.label)):
        together = list(group)
        lines = [list(line) for _, line in groupby(together, lambda part: part.line)]
        pieces = (
            []
            if not record.url and _is_one_value(tree, together)
            else [*([part] for part in together), *lines]
        )
        if not pieces and default in [part.text for part in together]:
            default = joined(tree, together)[:LONGEST_TITLE]
        for run in (*pieces, together):
            text = run[0].text if len(run) == 1 else joined(tree, run)
            runs.setdefault(text[:LONGEST_TITLE], run)
    kept = dict(
        [pair for pair in runs.items() if any(map(str.isalpha, pair[0])) or pair[0] == default][
            :_MOST_OPTIONS
        ]
    )
    if default and default not in kept:
        # The default is a tidier form of one of the values, or comes from an attribute.
        squeezed = trimmed(default).replace(" ", "")
        same = min((text for text in runs if squeezed in text.replace(" ", "")), key=len, default=None)
        same = same or max(
            (text for text in runs if default.startswith(text.rstrip(".…"))), key=len, default=None
        )
        kept = {default if text == same else text: run for text, run in kept.items()}
        kept.setdefault(default, runs[same] if same else [])
    letters = sorted((sum(map(str.isalpha, text)) for text in kept), reverse=True)
    return [_option(tree, record, parts, text, run, text == default, letters) for text, run in kept.items()]


def _is_one_value(tree: Tree, parts: list[Part]) -> bool:
    """Return whether *parts* are the lines of a cell that are all short and written alike."""
    if len(parts) < 2 or not parts[0].cell or any(len(part.text) > _LONGEST_PIECE for part in parts):
        return False
    holders = [int(tree.slot_node[part.start]) for part in parts]
    looks = {
        (class_of(tree, node), tree.tags[node] == "small", tree.once(_in_bold)[node]) for node in holders
    }
    return len(looks) == 1


def _option(
    tree: Tree,
    record: RowRegion,
    parts: list[Part],
    text: str,
    run: list[Part],
    is_default: bool,
    letters: list[int],
) -> TitleOption:
    first = run[0] if run else None
    node = first.node if first else record.links[0] if record.links else record.node
    around = [node, tree.parents[node]] if node > record.node else [node]
    cell = first.cell if first else None
    header = (first and first.label) or (cell and cell.header) or ""
    place = parts.index(first) if first else -1
    place_in_cell = sum(part.cell == cell for part in parts[: max(place, 0)]) if cell else -1
    wide, count = 0 if text.isascii() else len(_WIDE.findall(text)), sum(map(str.isalpha, text))
    links = [link for link in record.links if run and tree.opening[link] <= run[0].start < tree.closing[link]]
    size = tree.length_before[run[-1].stop] - tree.length_before[run[0].start] if run else 0
    heading = tree.once(_headings)[node]
    features: dict[str, float] = {
        "is_default": is_default,
        "length": len(text) + wide,
        "words": text.count(" ") + 1 + wide / 2,
        "digit_share": len(_DIGIT.findall(text)) / len(text),
        "starts_with_digit": text[0].isdecimal(),
        "ends_sentence": text.endswith((".", "。", "…")),
        "is_cut": text.endswith(("...", "…")),
        "is_call": is_call_to_action(text),
        "is_file_name": bool(_FILE_NAME.search(text)),
        "rank_by_letters": letters.index(count),
        "options": len(letters),
        "parts": len(run),
        "share_of_cell": size / (tree.measures.length[cell.node] + 0.1) if cell else -1,
        "share_of_heading": size / (tree.measures.length[heading] + 0.1) if heading else -1,
        "share_of_link": size / (tree.measures.length[links[0]] + 0.1) if links else -1,
        "is_lower_case": text[0].islower(),
        "holds_date": len(run) > 1 and any(_is_date(part.text) for part in run),
        "holds_call": len(run) > 1 and any(is_call_to_action(part.text) for part in run),
        "before_link": bool(record.links) and bool(run) and run[-1].stop <= tree.opening[record.links[0]],
        "lines": len({part.line for part in run}),
        "rest_of_line": sum(
            len(part.text) for part in parts if first and part.line == first.line and part not in run
        ),
        "place": place,
        "place_in_cell": place_in_cell,
        "in_cell": cell is not None,
        "own_link": bool(links),
        "other_link": bool(tree.in_link[node]) and not links,
        "row_has_link": bool(record.links),
        "after_link": bool(record.links) and node > record.links[0],
        "heading": bool(heading),
        "bold": bool(first and tree.once(_in_bold)[tree.slot_node[first.start]]),
        "title_class": any(is_named_title(class_of(tree, each)) for each in around),
        "extra_class": any(is_named_extra(class_of(tree, each)) for each in around),
        "has_header": bool(header),
        "title_header": bool(header and _TITLE_HEADER.search(header)),
        "name_header": bool(header and _NAME_HEADER.search(header)),
    }
    spot = (
        (cell.column, min(place_in_cell, 2))
        if cell
        else (
            tree.depth[node] - tree.depth[record.node],
            tree.tags[node],
            class_of(tree, node)[:12],
            min(place, 3),
        )
    )
    return TitleOption(text, node, (*spot, first and first.label, len(run) > 1), features)


def _is_date(text: str) -> bool:
    return len(text) < 20 and 2 * len(_DIGIT.findall(text)) > len(text)


def _headings(tree: Tree) -> Ints:
    return tree.nearest(tree.tagged(*HEADINGS))


def _in_bold(tree: Tree) -> Mask:
    return tree.inside(tree.tagged("b", "strong"))
