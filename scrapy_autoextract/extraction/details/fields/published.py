"""Chooses the time of publication, and that of the last change."""

from __future__ import annotations

from collections import Counter
from datetime import date, datetime, time, timedelta
from typing import TYPE_CHECKING

from ...models import forest
from ...types.findings import Candidate
from ...values.dates import Moment, machine_moment, url_month
from .candidates import PLACE, FieldCandidate, scores_of
from .date_candidates import date_candidates

if TYPE_CHECKING:
    from collections.abc import Callable

    from ...document.context import Context
    from ..body import Body

_SOURCES = ("meta", "json_ld", "attribute", "text", "script", "url")
FEATURES = (
    *PLACE,
    *_SOURCES,
    *(f"{source}_agrees" for source in _SOURCES),
    *("published", "updated", "unrelated", "siblings", "order", "rest", "sentence", "line_links"),
    "precision",
    *("yearless", "relative", "agreeing", "days", "published_agrees", "updated_agrees", "published_differs"),
    *("after_published", "closeness_rank", "closest_agrees", "url_differs", "has_markup"),
    *("byline_agrees", "byline_differs", "in_body", "in_filed_month", "follows_byline"),
)
_LEAST_CHANCE = 0.2  # below it, no date is better than a guess
_ENTRY_BONUS = 2.5  # in log-odds, for the day that the list gave; the model never sees a list
_BYLINE_REACH = 10  # in lines from the headline
_MONTH_AND_A_DAY = range(-1, 32)  # in days from the month's first; the address may go by another time zone
_NEXT_TO_HEADLINE = 3  # in lines; a full date this close is seldom another article's


def compared_dates(body: Body, headline: int, now: datetime | None) -> list[FieldCandidate[Moment]]:
    candidates = date_candidates(body, headline, now)
    days = Counter(candidate.value.day for candidate in candidates)
    said = {
        name: {o.value.day for o in candidates if o.evidence.get(name)}
        for name in (*_SOURCES, "published", "updated")
    }
    shown = sorted(
        (o for o in candidates if "visible" in o.evidence),
        key=lambda o: abs(o.evidence["after_headline"] - 0.7),
    )
    for rank, candidate in enumerate(shown, 1):
        candidate.evidence["closeness_rank"] = rank
    bylines = {
        o.value.day
        for o in shown
        if o.value.form == "full"
        and o.evidence["from_headline"] <= _NEXT_TO_HEADLINE
        and not o.evidence.get("updated")
    }
    # A byline may show, with no label, the day that the markup calls the last change.
    changed = said["updated"] - said["published"]
    by_headline = {
        (o.value.day, o.evidence["after_headline"])
        for o in shown
        if _may_be_byline(o.evidence) and o.value.day not in changed
    }
    month = url_month(body.tree.url or "")
    for candidate in candidates:
        moment, day = candidate.value, candidate.value.day
        below = candidate.evidence.get("after_headline", -1)
        candidate.evidence |= {f"{name}_agrees": day in found for name, found in said.items()}
        candidate.evidence.update(
            precision=moment.precision,
            yearless=moment.form == "yearless",
            relative=moment.form == "relative",
            agreeing=days[day],
            days=len(days),
            published_differs=len(said["published"] - {day}),
            after_published=(day - min(said["published"], default=day)).days,
            closest_agrees=(shown[0].value.day == day) - 0.5 if shown else 0,
            url_differs=min((abs((day - filed).days) for filed in said["url"]), default=-1),
            has_markup=bool(said["meta"] or said["json_ld"]),
            byline_agrees=day in bylines,
            byline_differs=len(bylines - {day}),
            in_filed_month=_in_month(moment, month),
            follows_byline=any(other != day and line < below for other, line in by_headline),
        )
    return candidates


def _in_month(moment: Moment, month: date | None) -> int:
    """Return 1 if *moment* is in *month*, -1 if it is not, and 0 if that cannot be told."""
    if month is None or moment.form != "full":
        return 0
    return 1 if (moment.day - month).days in _MONTH_AND_A_DAY else -1


def _may_be_byline(evidence: dict[str, float]) -> bool:
    return -1 <= evidence["after_headline"] <= _NEXT_TO_HEADLINE and not any(
        map(evidence.get, ("updated", "unrelated", "aside", "hidden", "sentence"))
    )


def _is_about_the_subject(candidate: FieldCandidate[Moment]) -> bool:
    """A date in the body that the byline or the address contradicts is that of a film, a book or an event."""
    evidence = candidate.evidence
    is_declared = evidence["meta_agrees"] or evidence["json_ld_agrees"] or evidence["url_agrees"]
    is_contradicted = evidence["in_filed_month"] < 0 or (
        evidence["follows_byline"] and not evidence["in_filed_month"]
    )
    return bool(evidence.get("in_body") and is_contradicted and not is_declared)


def find_times(
    body: Body, headline: int, context: Context, is_in_reply: Callable[[int | None], bool]
) -> tuple[list[Candidate], str | None, str | None]:
    """Return the candidates for the time of publication, the choice among them, and the time of the last change."""
    candidates = compared_dates(body, headline, context.now)
    listed = machine_moment((context.entry and context.entry["datetime"]) or "")
    others = [each for each in candidates if _is_about_the_subject(each) and not each.evidence.get("updated")]
    candidates = [each for each in candidates if each not in others]
    # A list that shows whole posts may have given the same wrong date.
    if listed and listed.day in {each.value.day for each in others} - {each.value.day for each in candidates}:
        listed = None
    scores = scores_of("published", candidates, FEATURES)
    if listed:
        scores += [_ENTRY_BONUS * (candidate.value.day == listed.day) for candidate in candidates]
    ranked = sorted(zip(forest.sigmoid(scores).tolist(), candidates, strict=True), key=lambda pair: -pair[0])
    ranked = [pair for pair in ranked if pair[0] < _LEAST_CHANCE or not is_in_reply(pair[1].node)]
    updates = [
        each
        for each in candidates
        if each.evidence.get("updated") and not each.evidence.get("aside") and not is_in_reply(each.node)
    ]
    if listed:
        # The list's date is sure enough to beat a doubtful one of the page's.
        ranked = sorted([*ranked, (0.5, FieldCandidate(listed))], key=lambda pair: -pair[0])
    found = [Candidate(str(candidate.value), chance, candidate.node) for chance, candidate in ranked]
    if not ranked or ranked[0][0] < _LEAST_CHANCE:
        return found[:5], None, _modified(updates, None)
    ranked = _stated_first(ranked)
    likely = [candidate for chance, candidate in ranked if chance >= _LEAST_CHANCE]
    best = _most_precise(likely)
    found.insert(0, Candidate(str(best.value), ranked[0][0], best.node or ranked[0][1].node))
    distinct = {each.value: each for each in reversed(found)}
    ordered = [distinct[value] for value in dict.fromkeys(each.value for each in found)]
    return ordered[:5], str(best.value), _modified(updates, best.value)


def _stated_first(
    ranked: list[tuple[float, FieldCandidate[Moment]]],
) -> list[tuple[float, FieldCandidate[Moment]]]:
    """If the likeliest day is only ever called a change, put an earlier one that is called publication before it."""
    chance, best = ranked[0]
    if not best.evidence.get("updated_agrees") or best.evidence.get("published_agrees"):
        return ranked
    for _, other in ranked:
        evidence = other.evidence
        is_own = not evidence.get("aside") and evidence.get("from_headline", 0) < _BYLINE_REACH
        if evidence.get("published") and is_own and other.value.day < best.value.day:
            return [(chance, other), *ranked]
    return ranked


def _most_precise(likely: list[FieldCandidate[Moment]]) -> FieldCandidate[Moment]:
    """Return the fullest statement of the moment that the first candidate names."""
    first = likely[0]
    same = [o for o in likely if o.value.day == first.value.day and not o.evidence.get("updated")]
    # The model is trained on days, so it may rank the time of a change above that of publication on the same day.
    if first.evidence.get("updated") and not any(_has_time(o.value) for o in same):
        same.insert(0, first)
    timed = [candidate for candidate in same if _has_time(candidate.value)]
    timed.sort(
        key=lambda candidate: not (candidate.evidence.get("published") or candidate.evidence.get("script"))
    )
    if not timed:
        return min(same, key=lambda candidate: (candidate.value.form != "full", candidate.value.precision))
    # What the reader is shown outranks markup that disagrees with it; "3 hours ago" is only roughly right.
    shown = [o for o in timed if o.evidence.get("text") and o.value.form != "relative"]
    stated = {str(candidate.value)[:16] for candidate in timed if "visible" not in candidate.evidence}
    shown.sort(key=lambda candidate: str(candidate.value)[:16] not in stated)
    lead = (shown or [o for o in timed if o.value.form != "relative"] or timed)[0]
    matching = [candidate for candidate in timed if str(candidate.value)[:16] == str(lead.value)[:16]]
    if lead.value.precision == 1 and len(matching) == 1:
        matching += [o for o in timed if _is_same_in_another_zone(o.value, lead.value)]
    return max(matching, key=lambda candidate: candidate.value.precision)


def _has_time(moment: Moment) -> bool:
    """Markup that must have a time says midnight when it has none."""
    return moment.clock is not None and moment.clock.replace(tzinfo=None) != time()


def _is_same_in_another_zone(zoned: Moment, shown: Moment) -> bool:
    if zoned.clock is None or shown.clock is None or zoned.clock.tzinfo is None:
        return False
    apart = datetime.combine(zoned.day, zoned.clock.replace(second=0), None) - datetime.combine(
        shown.day, shown.clock
    )
    return not apart % timedelta(minutes=30)


def _modified(candidates: list[FieldCandidate[Moment]], published: Moment | None) -> str | None:
    updates = [
        candidate.value
        for candidate in candidates
        if published is None or candidate.value.day >= published.day - timedelta(days=1)
    ]
    same = [moment for moment in updates if moment.day == updates[0].day]
    return str(max(same, key=lambda moment: moment.precision)) if same else None
