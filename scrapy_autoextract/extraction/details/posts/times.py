"""Chooses when each post was written, apart from when it was edited or its author joined."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

from ...document.language import date_locale
from ...document.names import named
from ...values.dates import Moment, machine_moment
from ..fields.candidates import FieldCandidate
from ..fields.date_candidates import DATE_ATTRIBUTES, label_role, moments_of_line
from .parts import PLACE, add_template_evidence, header_lines, place_in_post
from .signals import element_lines, time_lines, user_named

if TYPE_CHECKING:
    from collections.abc import Iterator
    from datetime import datetime

    from ...document.tree import Tree
    from ...types.arrays import Mask
    from .layout import PostLayout

FEATURES = (
    *PLACE,
    *("attribute", "precision", "yearless", "relative", "published", "updated", "unrelated", "labelled"),
    *("linked", "rising", "newest", "name_user", "name_date", "is_earlier_post"),
)
_MOST_LINES = 6


def time_candidates(
    tree: Tree, layout: PostLayout, texts: list[range], now: datetime | None
) -> list[list[FieldCandidate[Moment]]]:
    found = [list(_in_post(tree, layout, post, text, now)) for post, text in enumerate(texts)]
    add_template_evidence(found)
    days = defaultdict(list)
    for candidates in found:
        newest = max((candidate.value.day for candidate in candidates), default=None)
        for candidate in candidates:
            days[candidate.evidence["path"]].append(candidate.value.day)
            candidate.evidence["newest"] = candidate.value.day == newest
    # Posts are in order of time, and the days on which their authors joined are not.
    rising = {
        path: abs(sum(1 if a <= b else -1 for a, b in pairwise(values))) / max(len(values) - 1, 1)
        for path, values in days.items()
    }
    # A quotation repeats the time that an earlier post gives in another part of the template.
    first_paths: dict[Moment, float] = {}
    for candidates in found:
        for candidate in candidates:
            path = candidate.evidence["path"]
            candidate.evidence.update(
                rising=rising[path], is_earlier_post=first_paths.get(candidate.value, path) != path
            )
        for candidate in candidates:
            first_paths.setdefault(candidate.value, candidate.evidence["path"])
    return found


def fullest(best: FieldCandidate[Moment], candidates: list[FieldCandidate[Moment]]) -> Moment:
    """Return the most exact statement of *best* in its line: "2 days ago" often has the time in an attribute."""
    same = [
        other.value
        for other in candidates
        if other.evidence["line"] == best.evidence["line"]
        and not other.evidence["updated"]
        and (other.value.day == best.value.day or (best.value.form != "full" and other.evidence["attribute"]))
    ]
    return max([best.value, *same], key=lambda moment: (moment.form == "full", moment.precision))


def _in_post(
    tree: Tree, layout: PostLayout, post: int, text: range, now: datetime | None
) -> Iterator[FieldCandidate[Moment]]:
    language, is_timed = date_locale(tree), tree.once(time_lines)
    start, stop = int(layout.spans.node[post]), int(layout.spans.node_stop[post])
    lines = header_lines(layout, post, text)
    # A date in a form that the quick test does not know is still in a short line with digits.
    timed = [line for line in lines if is_timed[line]] or [
        line for line in lines if tree.lines.measures.digits[line] and len(tree.line_texts[line]) < 60
    ]
    for order, line in enumerate(timed[:_MOST_LINES]):
        line_text, node = tree.line_texts[line], int(tree.lines.node[line])
        previous = tree.line_texts[line - 1] if line > layout.spans.first[post] else ""
        previous = previous if len(previous) < 16 else ""
        shown = moments_of_line(tree, line, now, language)[:2] if len(line_text) < 200 else []
        label = line_text[: shown[0].start if shown else 20][-30:] or previous
        found = [(moment, node, False) for moment in shown]
        found += ((moment, each, True) for each, moment in _in_attributes(tree, line, start, stop, language))
        for moment, holder, is_attribute in found:
            evidence = place_in_post(tree, layout, post, text, line, holder, order)
            between = line_text[shown[0].stop : moment.start] if moment in shown[1:] else label
            evidence.update(
                label_role(between),
                attribute=is_attribute,
                precision=moment.precision,
                yearless=moment.form == "yearless",
                relative=moment.form == "relative",
                labelled=between.rstrip().endswith((":", "：")),
                linked=tree.lines.measures.link_length[line] / tree.lines.measures.length[line],
                name_user=tree.once(_in_user_box)[holder],
                name_date=tree.once(_in_date_box)[holder],
            )
            yield FieldCandidate(replace(moment, start=0, stop=0), holder, evidence)


def _in_attributes(
    tree: Tree, line: int, start: int, stop: int, language: str | None
) -> Iterator[tuple[int, Moment]]:
    first, last = tree.line_at.searchsorted([line, line + 2]).tolist()
    near = range(max(first, start), min(last, stop))[:200]
    for node in [node for node in near if tree.once(element_lines)[node] == line][-30:]:
        attrs = tree.attrs(node)
        values = (attrs[name] for name in DATE_ATTRIBUTES if len(attrs.get(name, "")) > 7)
        dated = (machine_moment(value, language) for value in values if sum(map(str.isdigit, value[:60])) > 4)
        if moment := next(filter(None, dated), None):
            yield node, moment


def _in_user_box(tree: Tree) -> Mask:
    return tree.inside(tree.once(user_named))


def _in_date_box(tree: Tree) -> Mask:
    return tree.inside(named(tree, "date", "time", "meta") & (tree.measures.length < 100))
