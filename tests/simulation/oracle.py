"""Compares what each run reported with what really happened."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from tests.simulation.plans import HOLD_DAYS, PATIENCE
from tests.simulation.world import MOST_REQUESTS

# What the user may have of an entry, besides the number of one of its versions.
NOTHING, REMOVED, NO_TEXT = "nothing", "removed", "no text"
MASS = 3  # removals on one site that may be held


@dataclass(frozen=True)
class Fault:
    kind: str
    run: int
    detail: str

    def __str__(self):
        return f"run {self.run}: {self.kind}: {self.detail}"


@dataclass
class Knowledge:
    """What has been reported of one entry."""

    id: str | None = None
    # After a run that was cut short, the crawl may or may not know that its last items arrived.
    states: set = field(default_factory=lambda: {NOTHING})
    has_failed: bool = False  # it was given as a failed item, which may later be removed
    was_offered: bool = False  # by a list of the latest entries, in a clean run
    owed: str | None = None  # the change that is still to be reported
    waited: int = 0  # clean runs
    held_until: datetime | None = None


def _text(item):
    parts = item["title"], item["content"], *(item["attributes"] or {}).values()
    return "\n".join(" ".join(str(part).split()) for part in parts if part)


def _versions_shown(entry, item):
    """Return the numbers of the versions whose texts the item has, with none from another version."""
    text = _text(item)
    found = {value for version in entry.versions for value in version.values() if value in text}
    return [
        number
        for number, version in enumerate(entry.versions)
        if found >= set(version.values())
        and all(any(value in own for own in version.values()) for value in found)
    ]


class Oracle:
    def __init__(self, world):
        self.world, self.scenario = world, world.scenario
        self.knowledge = defaultdict(Knowledge)
        self.owners = {}  # id: (site, entry)

    def judge(self, run, items, report, *, is_cut_short=False, is_limited=False):
        """Return the faults of a run. One that was killed or could not write is cut short."""
        faults = [fault for item in items if (fault := self._take(item, is_cut_short))]
        is_whole = not (is_cut_short or is_limited)
        if is_whole and (not report or report["errors"] or not report["finished"]):
            faults.append(("failed run", str(report and (report["errors"] or report["close_reason"]))))
        for site in self.world.sites:
            if site.requests > MOST_REQUESTS:
                faults.append(("endless run", f"over {MOST_REQUESTS} requests to {site.host}"))
            if is_whole and report and site.must_warn and not self._warns(report, site):
                faults.append(("silence", f"the report has no warning or failure for {site.host}"))
            if is_whole and not site.is_troubled:
                faults += self._overdue(site)
            if is_whole and report:
                faults += self._wrong_colour(report, site)
        return [Fault(kind, run, detail) for kind, detail in faults]

    def _warns(self, report, site):
        tallies = [
            tally for host, tally in report["sites"].items() if self.world.site_of(f"//{host}") is site
        ]
        return any(tally["warnings"] or tally["failures"] for tally in tallies)

    def _wrong_colour(self, report, site):
        """A site is green exactly when it delivers. On a day with only some bad answers, any colour may be true."""
        conditions = {
            figures["condition"]
            for start, figures in report["start_urls"].items()
            if self.world.site_of(start) is site
        }
        if site.delivers_nothing and "broken" not in conditions:
            yield "false green", f"{site.host} is {conditions}, although it delivered nothing"
        if conditions - {"ok"} and not (site.is_troubled or site.must_warn or self._has_loose_ends(site)):
            yield "false alarm", f"{site.host} is {conditions}, although every answer was right"

    def _has_loose_ends(self, site):
        """Whether it lists nothing, or has an entry whose coming or going has not been reported yet."""
        listed = [entry for section in site.sections for entry in site.listed(section)]
        gone = [entry for entry in site.entries if entry.deleted or entry.is_replaced]
        return (
            not listed
            or any(self.knowledge[entry].states == {NOTHING} for entry in listed)
            or any(self.knowledge[entry].states != {REMOVED} for entry in gone)
        )

    def _identify(self, item):
        """Return the site and entry that an item is about, by its words if possible and not by its id."""
        site = self.world.site_of(item["list_url"] or item["url"] or "")
        owner = self.owners.get(item["id"])
        if not site:
            return owner or (None, None)
        words = item["content" if site.each == "post" else "title"] or ""
        named = [entry for entry in site.entries if entry.name in words]
        if len(named) > 1:
            named = [entry for entry in named if _versions_shown(entry, item)] or named
        if named:
            return site, named[0]
        at_address = item["url"] and site.entry_at(site.request_for("/" + item["url"].split("/", 3)[-1]))
        return owner or (site, at_address if site.each == "page" else None)

    def _take(self, item, is_cut_short):
        site, entry = self._identify(item)
        is_failed = item["status"] != "ok" and item["change"] != "removed"
        if not entry:
            return None if is_failed else ("invented entry", f"{item['url']}: {_text(item)[:200]!r}")
        known, about = self.knowledge[entry], f"{site.host}, {entry}"
        may_lack_text = known.states & {NOTHING, REMOVED, NO_TEXT}
        if is_failed and may_lack_text:  # it replaces nothing
            known.has_failed = True
            known.states |= (
                {NO_TEXT} if item["status"] == "paywalled" else set()
            )  # its whole text is then an edit
            return None
        if item["change"] == "new" and not (may_lack_text or is_failed):
            return (
                "false new",
                f"{about} came again, with {'the same' if item['id'] == known.id else 'another'} id",
            )
        if known.id not in (None, item["id"]):
            return "id moved", f"{about} had {known.id} and now has {item['id']}"
        if (owner := self.owners.setdefault(item["id"], (site, entry))[1]) is not entry:
            return "id shared", f"{about} has the id of {owner}"
        known.id = item["id"]
        state, fault = self._state_after(site, entry, item, known)
        if fault:
            return fault, f"{about}: {item['change']}, {item['status']}, {item['changes'] or _text(item)!r}"
        known.states = (known.states if is_cut_short else set()) | {state}
        known.owed = None
        return None

    @staticmethod
    def _state_after(site, entry, item, known):
        """Return what the user has after the item, or else the kind of fault that it is."""
        states = known.states
        had = [state for state in states if isinstance(state, int)]
        if item["change"] == "removed":
            is_true = (entry.deleted or entry.is_replaced) and (
                had or NO_TEXT in states or (known.has_failed and NOTHING in states)
            )
            return (REMOVED, None) if is_true else (None, "false removal")
        shown = _versions_shown(entry, item) if item["status"] == "ok" else []
        if not shown:
            # With no good text to compare, a crawl may take a teaser for the article.
            is_excused = entry in site.spoiled and len(had) < len(states)
            return (NO_TEXT, None) if is_excused else (None, "text replaced" if had else "wrong text")
        if item["change"] == "new":
            is_true = not entry.deleted or states & {NOTHING, NO_TEXT}
            return (shown[-1], None) if is_true else (None, "false new")
        is_later = any(shown[-1] > old and entry.versions[shown[-1]] != entry.versions[old] for old in had)
        return (shown[-1], None) if is_later or NO_TEXT in states else (None, "false edit")

    def _owed(self, site, entry, listed):
        """Return the change that the user has yet to hear of."""
        known, is_page = self.knowledge[entry], site.each == "page"
        lacking = known.states & {NOTHING, REMOVED}
        if entry.is_replaced:
            return None
        if entry.deleted:
            can_tell = is_page or not self._may_be_pushed_off(site, entry, listed)
            return "removal" if self.scenario.recheck and can_tell and not lacking else None
        if lacking == known.states:
            return "entry" if entry in listed or (known.was_offered and NOTHING in lacking) else None
        is_current = any(
            isinstance(state, int) and entry.versions[state] == entry.values for state in known.states
        )
        return "edit" if self.scenario.recheck and not is_current and (is_page or entry in listed) else None

    @staticmethod
    def _may_be_pushed_off(site, entry, listed):
        """The oldest row may have gone to make room, if the list has a fixed length or gains entries."""
        could_push = site.plan.latest_only or any(habit.adds for habit in site.plan.habits)
        return could_push and all(entry.rank < other.rank for other in listed if other not in site.pinned)

    def _overdue(self, site):
        listed = {entry for section in site.sections for entry in site.listed(section)}
        owed = {entry: self._owed(site, entry, listed) for entry in site.entries}
        missing = [entry for entry in site.entries if entry.deleted or entry.is_replaced]
        is_mass = sum(bool(self.knowledge[entry].states - {NOTHING, REMOVED}) for entry in missing) >= MASS
        for entry, change in owed.items():
            known = self.knowledge[entry]
            known.was_offered |= site.plan.latest_only and entry in listed
            if change != known.owed:
                known.owed, known.waited, known.held_until = change, 0, None
            if change == "removal" and is_mass and not known.held_until:
                known.waited, known.held_until = 0, site.now + timedelta(days=HOLD_DAYS)
            if change and site.now >= (known.held_until or site.now):
                known.waited += 1
                if known.waited == PATIENCE:
                    yield f"missed {change}", f"{site.host}, {entry}, for {PATIENCE} clean runs"
