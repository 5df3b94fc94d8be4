"""Chooses the time of publication, and that of the last change."""

from __future__ import annotations

from collections import Counter
from datetime import datetime, time, timedelta
from typing import TYPE_CHECKING

from .. import forest
from ..dates import Moment, machine_moment
from ..findings import Candidate
from .options import PLACE, Option, scores_of
from .sightings import sightings

if TYPE_CHECKING:
    from ..context import Context
    from .body import Body

_SOURCES = ("meta", "json_ld", "attribute", "text", "script", "url")
FEATURES = (
    *PLACE,
    *_SOURCES,
    *(f"{source}_agrees" for source in _SOURCES),
    *("published", "updated", "unrelated", "siblings", "order", "rest", "sentence", "line_links"),
    "precision",
    *("yearless", "relative", "agreeing", "days", "published_agrees", "updated_agrees", "published_differs"),
    *("after_published", "closeness_rank", "closest_agrees", "url_differs", "has_markup"),
)
_LEAST_CHANCE = 0.2
_ENTRY_BONUS = 2.5


def date_options(body: Body, headline: int, now: datetime | None) -> list[Option[Moment]]:
    options = sightings(body, headline, now)
    days = Counter(option.value.day for option in options)
    said = {
        name: {o.value.day for o in options if o.evidence.get(name)}
        for name in (*_SOURCES, "published", "updated")
    }
    shown = sorted(
        (o for o in options if "visible" in o.evidence), key=lambda o: abs(o.evidence["after_headline"] - 0.7)
    )
    for rank, option in enumerate(shown, 1):
        option.evidence["closeness_rank"] = rank
    for option in options:
        moment, day = option.value, option.value.day
        option.evidence |= {f"{name}_agrees": day in found for name, found in said.items()}
        option.evidence.update(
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
        )
    return options


def find_times(body: Body, headline: int, context: Context) -> tuple[list[Candidate], str | None, str | None]:
    """Return the candidates for the time of publication, the choice among them, and the time of the last change."""
    options = date_options(body, headline, context.now)
    listed = machine_moment((context.entry and context.entry["datetime"]) or "")
    scores = scores_of("published", options, FEATURES)
    if listed:
        scores += [_ENTRY_BONUS * (option.value.day == listed.day) for option in options]
    ranked = sorted(zip(forest.sigmoid(scores).tolist(), options, strict=True), key=lambda pair: -pair[0])
    if listed:
        # The list's date is sure enough to beat a doubtful one of the page's.
        ranked = sorted([*ranked, (0.5, Option(listed))], key=lambda pair: -pair[0])
    candidates = [Candidate(str(option.value), chance, option.node) for chance, option in ranked]
    if not ranked or ranked[0][0] < _LEAST_CHANCE:
        return candidates[:5], None, _modified(options, None)
    likely = [option for chance, option in ranked if chance >= _LEAST_CHANCE]
    best = _most_precise(likely)
    candidates.insert(0, Candidate(str(best.value), ranked[0][0], best.node or ranked[0][1].node))
    distinct = {candidate.value: candidate for candidate in reversed(candidates)}
    ordered = [distinct[value] for value in dict.fromkeys(candidate.value for candidate in candidates)]
    return ordered[:5], str(best.value), _modified(options, best.value)


def _most_precise(likely: list[Option[Moment]]) -> Option[Moment]:
    """Return the fullest statement of the moment that the first option names."""
    first = likely[0]
    same = [
        o for o in likely if o is first or (o.value.day == first.value.day and not o.evidence.get("updated"))
    ]
    timed = [option for option in same if _has_time(option.value)]
    timed.sort(key=lambda option: not (option.evidence.get("published") or option.evidence.get("script")))
    if not timed:
        return min(same, key=lambda option: (option.value.form != "full", option.value.precision))
    # What the reader is shown outranks markup that disagrees with it; "3 hours ago" is only roughly right.
    shown = [o for o in timed if o.evidence.get("text") and o.value.form != "relative"]
    stated = {str(option.value)[:16] for option in timed if "visible" not in option.evidence}
    shown.sort(key=lambda option: str(option.value)[:16] not in stated)
    lead = (shown or [o for o in timed if o.value.form != "relative"] or timed)[0]
    matching = [option for option in timed if str(option.value)[:16] == str(lead.value)[:16]]
    if lead.value.precision == 1 and len(matching) == 1:
        matching += [o for o in timed if _is_same_in_another_zone(o.value, lead.value)]
    return max(matching, key=lambda option: option.value.precision)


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


def _modified(options: list[Option[Moment]], published: Moment | None) -> str | None:
    updates = [
        option.value
        for option in options
        if option.evidence.get("updated")
        and not option.evidence.get("aside")
        and (published is None or option.value.day >= published.day - timedelta(days=1))
    ]
    same = [moment for moment in updates if moment.day == updates[0].day]
    return str(max(same, key=lambda moment: moment.precision)) if same else None
