"""Gathers every date that may be the page's own, from markup and from the visible text."""

from __future__ import annotations

import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING

import numpy as np

from ...document.language import date_locale
from ...document.markup import articles, is_article, item_properties, meta_tags, strings_of
from ...document.names import named
from ...models import vocabulary
from ...values.dates import Moment, find_moments, machine_moment, url_day
from .candidates import FieldCandidate, lines_near, nearest_first, place_of

if TYPE_CHECKING:
    from collections.abc import Iterator

    from ...document.tree import Tree
    from ..body import Body

    Dates = Iterator[FieldCandidate[Moment]]

_PUBLISHED = re.compile(vocabulary.pattern("date_labels.published"))
_UPDATED = re.compile(vocabulary.pattern("date_labels.updated"))
_UNRELATED = re.compile(vocabulary.pattern("date_labels.unrelated"))
_META_NAME = re.compile(r"date|time|publish|created|issued|modified")
DATE_ATTRIBUTES = ("datetime", "content", "title", "data-time", "data-timestamp", "data-date")
_SCRIPT_DATE = re.compile(
    r"(?:ublish(?:ed)?(?:_?(?:[aA]t|[dD]ate|[tT]ime))?|ub_?(?:[dD]ate|[tT]ime)|reate_?[tT]ime)"
    r"""\\?["']? ?[:=] ?\\?["']?(\d[^"'\\,;}]{7,34})"""
)
_QUOTED_DATE = re.compile(r"""\w\( ?["'](20\d\d[-/]\d\d?[-/]\d\d?(?:[ T]\d\d?:\d\d(?::\d\d)?)?)""")
_LONGEST_CALL = 200  # in characters; a longer script does more than print a date
_RELATIVE_LINE = 60  # in characters; "two days ago" in a longer line is part of a sentence
_LONGEST_LINE = 200  # in characters; a longer line is a paragraph
_SENTENCE_BYTES, _STANDFIRST_BYTES = 60, 70  # a byline is shorter than these
_MAYBE_BODY = 0.1  # a standfirst that was left out of the body still has about this chance
_REQUEST_LAG = timedelta(minutes=10)  # allows for a cache, and for a server's clock that is off


def date_candidates(body: Body, headline: int, now: datetime | None) -> list[FieldCandidate[Moment]]:
    tree = body.tree
    language = date_locale(tree)
    found = _without_request_time(list(_in_markup(tree, language)), now or datetime.now())
    found += _in_attributes(body, headline, language, is_declared=bool(found))
    found += _in_text(body, headline, now, language)
    full = (candidate.evidence for candidate in found if candidate.value.form != "yearless")
    if not any(evidence.get("published") or evidence.get("from_headline", 9) < 9 for evidence in full):
        found += _in_scripts(tree, language)
    if not found:
        found += _written_by_script(body, headline, language)
    if day := url_day(tree.url or ""):
        found.append(FieldCandidate(Moment(day), None, {"url": 1}))
    _lend_years(found)
    return found


def _without_request_time(found: list[FieldCandidate[Moment]], now: datetime) -> list[FieldCandidate[Moment]]:
    """Some software stamps a page as created when it is served. It is then as new as the request."""
    instant = now.astimezone(UTC)

    def is_now(moment: Moment) -> bool:
        if moment.clock is None:
            return False
        stamp = datetime.combine(moment.day, moment.clock)
        if stamp.tzinfo:
            return abs(stamp - instant) < _REQUEST_LAG
        apart = stamp - instant.replace(tzinfo=None) + _REQUEST_LAG / 2
        # The server's zone is not known, so any whole number of hours may lie between.
        return abs(apart) < timedelta(hours=14) and apart % timedelta(hours=1) < _REQUEST_LAG

    return [each for each in found if not (each.evidence.get("created") and is_now(each.value))]


def _lend_years(found: list[FieldCandidate[Moment]]) -> None:
    """Give a date with no year that of a full date which names the same day."""
    days = [candidate.value.day for candidate in reversed(found) if candidate.value.form == "full"]
    full = {(day.month, day.day): day for day in days}
    for candidate in found:
        moment = candidate.value
        if moment.form == "yearless" and (day := full.get((moment.day.month, moment.day.day))):
            candidate.value = replace(moment, day=day)


def label_role(label: str) -> dict[str, float]:
    """Return what the words before a date, or the name that it goes by, say that it is."""
    label = label.lower()
    updated = bool(_UPDATED.search(label))
    return {
        "published": not updated and bool(_PUBLISHED.search(label)),
        "updated": updated,
        "unrelated": bool(_UNRELATED.search(label)),
    }


def _in_markup(tree: Tree, language: str | None) -> Dates:
    names = [name for name in tree.once(meta_tags) if len(name) < 60 and _META_NAME.search(name)]
    for name in names[:16]:
        values = tree.once(meta_tags)[name]
        if moment := machine_moment(values[0], language):
            standard = name in ("article:published_time", "datepublished", "pubdate")
            yield FieldCandidate(
                moment,
                None,
                label_role(name)
                | {
                    "meta": 1 + standard,
                    "created": "publi" not in name and ("creat" in name or name == "date"),
                    "siblings": len(set(values)),
                },
            )
    things = tree.once(articles)
    for number, thing in enumerate(things[:4]):
        for name in "datePublished", "dateCreated", "dateModified":
            for value in strings_of(thing.get(name))[:1]:
                if moment := machine_moment(value, language):
                    rank = 1 + is_article(thing) + (name == "datePublished")
                    yield FieldCandidate(
                        moment,
                        None,
                        label_role(name)
                        | {"json_ld": rank, "created": name == "dateCreated", "order": number},
                    )


def _in_attributes(body: Body, headline: int, language: str | None, *, is_declared: bool) -> Dates:
    tree = body.tree
    nodes = {
        *tree.find("time", "relative-time"),
        *np.flatnonzero(named(tree, "date", "time", "publish")).tolist(),
    }
    # Microdata on an element with no text takes a walk of the whole page to find.
    properties = {} if is_declared else tree.once(item_properties)
    nodes.update(properties.get("datepublished", ()), properties.get("datecreated", ()))
    order = 0
    for node in nearest_first(tree, sorted(nodes), headline, 14):
        attrs = tree.attrs(node)
        values = (attrs[name] for name in DATE_ATTRIBUTES if name in attrs)
        if moment := next(filter(None, (machine_moment(value, language) for value in values)), None):
            before = tree.span_text(max(0, tree.opening[node] - 3), tree.opening[node] + 1)[-30:]
            name = " ".join(tree.names([node]))[:200]
            # Themes mark a date that never changed as both.
            role = label_role("published" if "published" in name.lower() else name)
            role = role if not any((said := label_role(before)).values()) else said
            evidence = place_of(body, node, headline) | role | {"attribute": 1 + ("datetime" in attrs)}
            yield FieldCandidate(moment, node, evidence | {"order": order})
            order += 1


def _in_text(body: Body, headline: int, now: datetime | None, language: str | None) -> Dates:
    tree, measures = body.tree, body.tree.lines.measures
    if not len(measures.length):
        return
    is_dated = named(tree, "date", "time", "publish", "posted", "meta", "info") | tree.tagged("time")
    in_dated = tree.inside(is_dated & (tree.measures.length < _LONGEST_LINE)).take(tree.lines.node)
    likely = np.flatnonzero(
        (measures.digits >= 4) & (measures.length < 70) | (in_dated & (measures.digits > 0))
    )
    lines = {
        *lines_near(body, headline, 12),
        *likely[np.argsort(np.abs(likely - headline), kind="stable")[:10]].tolist(),
    }
    order = 0
    for line in sorted(lines):
        text = tree.line_texts[line]
        if not (measures.digits[line] or in_dated[line]):
            continue
        if len(text) > _LONGEST_LINE or (measures.digits[line] < 3 and len(text) > _RELATIVE_LINE):
            continue
        may_be_body = body.kept[line] or body.chance[line] > _MAYBE_BODY
        previous, node = 0, int(tree.lines.node[line])
        for moment in moments_of_line(tree, line, now, language)[:3]:
            # A date in a sentence of the body is the date of an event, unless the sentence is about publishing.
            is_prose = may_be_body and _is_in_sentence(text, moment)
            if is_prose and (moment.form != "full" or not any(label_role(text).values())):
                continue
            label = text[max(previous, moment.start - 30) : moment.start]
            if not moment.start and line and len(tree.line_texts[line - 1]) < 20:
                label = tree.line_texts[line - 1]
            after = text[moment.stop : moment.stop + 4] if len(text) - moment.stop < 5 else ""
            evidence = place_of(body, node, headline) | label_role(label + after)
            evidence.update(text=1 + in_dated[line], order=order, rest=len(text) - moment.stop + moment.start)
            evidence.update(sentence=text.endswith(("。", ".")), line_links=measures.link_length[line])
            evidence.update(in_body=body.kept[line])
            yield FieldCandidate(moment, node, evidence)
            previous, order = moment.stop, order + 1


def _is_in_sentence(text: str, moment: Moment) -> bool:
    """A standfirst often has no full stop. There, only a date with no year is taken for part of a sentence."""
    size = len(text.encode("utf-8", "replace"))
    if text.endswith((".", "。")):
        return size > _SENTENCE_BYTES
    return moment.form == "yearless" and size - (moment.stop - moment.start) > _STANDFIRST_BYTES


def moments_of_line(tree: Tree, line: int, now: datetime | None, language: str | None) -> list[Moment]:
    """Read a line; if elements are run together in it ("12" "2020-07-05"), read it again with them apart."""
    if moments := find_moments(tree.line_texts[line], now, language):
        return moments
    apart = " ".join(" ".join(tree.slots[tree.lines.start[line] : tree.lines.stop[line]]).split())
    return find_moments(apart, now, language) if apart != tree.line_texts[line] else []


def _in_scripts(tree: Tree, language: str | None) -> Dates:
    scripts = "\n".join(tree.raw_text(node)[:200_000] for node in tree.find("script")[:100])
    values = list(dict.fromkeys(_SCRIPT_DATE.findall(scripts)))
    for order, value in enumerate(values[:2]):
        if moment := machine_moment(value, language):
            yield FieldCandidate(moment, None, {"script": 1, "order": order, "siblings": len(values)})


def _written_by_script(body: Body, headline: int, language: str | None) -> Dates:
    """Yield the date that a one-line script prints in a byline, as in ``show("2020/07/05 09:30")``."""
    tree, near = body.tree, set(lines_near(body, headline, 6))
    for node in tree.find("script")[:100]:
        if tree.line_at[node] in near and len(code := tree.raw_text(node)) < _LONGEST_CALL:
            quoted = _QUOTED_DATE.search(code)
            if quoted and (moment := machine_moment(quoted[1], language)):
                yield FieldCandidate(moment, node, place_of(body, node, headline) | {"text": 1})
                return
