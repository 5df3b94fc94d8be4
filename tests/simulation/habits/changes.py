"""True changes, which a crawl must report."""

from tests.simulation.habits.base import Event, Habit
from tests.simulation.messages import redirect
from tests.simulation.plans import one_of
from tests.simulation.site import FEWEST_ENTRIES

EDITS = {
    "page": ("visit", "quantity", "shares", "sentence", "longer", "shorter", "title"),
    "row": ("visit", "quantity", "status", "title"),
    "post": ("visit", "sentence", "longer"),
}


def a_place():
    return one_of(1, 0, 3, 4, 7, -1)


def edit(site, entry, what):
    values, words = entry.values, site.words
    count = len(entry.versions)
    changed = {
        "visit": {"visit": site.visit_day(entry.number + 7 * count)},
        "quantity": {"quantity": words["units"].format(100 + 7 * entry.number + count)},
        "shares": {"shares": str(3000 + 7 * entry.number + count)},
        "status": {"status": words["awarded"]},
        "sentence": {"second": entry.sentences[4]},
        "longer": {"added": entry.sentences[5]},
        "shorter": {"third": None},
        "title": {"title": entry.name + words["corrected"]},
    }[what]
    entry.versions.append({name: text for name, text in (values | changed).items() if text})


def delete(site, place, count=1, how="404"):
    entries = site.pick(place, max(0, min(count, len(site.listed()) - FEWEST_ENTRIES)))
    for entry in entries:
        entry.deleted = how
    return entries


def move(site, entry, status=301, relinks=True):
    new = f"/archive/{len(site.redirects)}/notice-{entry.number}/"
    site.redirects[entry.path] = redirect(new, status)
    entry.path = new
    if relinks and entry.link:
        entry.link = new


class Publishes(Habit):
    every: int = one_of(2, 1, 5)  # runs
    count: int = one_of(1, 2, 4)
    times: int = one_of(1, 2, 4)
    adds = True

    @property
    def last_run(self):
        return self.every * self.times

    def begin(self, site):
        if 0 < site.run <= self.last_run and site.run % self.every == 0:
            for _ in range(self.count):
                site.publish()


class BackDated(Event):
    """A new entry is filed among the old ones."""

    days: int = one_of(14, 6, 10, 30)
    adds = True

    def happen(self, site):
        site.publish(days_ago=self.days + site.run * site.gap)


class Overflows(Event):
    """More entries come between two runs than a feed holds."""

    adds = True

    def fits(self, plan, scenario):
        return plan.form == "rss"

    def happen(self, site):
        for _ in range(site.plan.count + 2):
            site.publish()
        site.must_warn = not site.is_troubled


class AddressReused(Event):
    """A new bulletin takes the address of an old one."""

    place: int = a_place()
    adds = True

    def fits(self, plan, scenario):
        return scenario.each != "post" and plan.linked and plan.dated

    def happen(self, site):
        for old in site.pick(self.place):
            new = site.publish()
            old.is_replaced, new.path, new.link = True, old.path, old.link


class StandardText(Event):
    """Real notices differ in their titles and dates alone."""

    run: int = one_of(2, 0, 4)
    count: int = one_of(3, 2, 5)
    has_own_heading: bool = one_of(True, False)  # or else only the list gives its title
    adds = True

    def fits(self, plan, scenario):
        return scenario.each == "page" and (self.has_own_heading or plan.dated)

    def happen(self, site):
        for _ in range(self.count):
            entry = site.publish()
            title = {"title": entry.name} if self.has_own_heading else {}
            entry.versions, entry.is_editable = [title | {"first": site.words["standard"]}], False


class Twins(Event):
    """A new row has the title and the day of another."""

    run: int = one_of(0, 2, 4)
    place: int = a_place()
    adds = True

    def fits(self, plan, scenario):
        return scenario.each == "row"

    def happen(self, site):
        for first in site.pick(self.place):
            twin = site.publish()
            twin.name = twin.values["title"] = first.name
            twin.published, twin.rank = first.published, first.rank + 1


class Edited(Event):
    place: int = a_place()
    what: str = one_of("visit", "quantity", "shares", "status", "sentence", "longer", "shorter", "title")
    undone_after: int = one_of(0, 0, 1, 3)  # runs; 0 is never

    @property
    def last_run(self):
        return self.run + self.undone_after

    def fits(self, plan, scenario):
        is_recognisable = self.what != "title" or plan.linked or plan.referenced
        return scenario.recheck and self.what in EDITS[scenario.each] and is_recognisable

    def happen(self, site):
        site.notes[self] = [(entry, entry.values) for entry in site.pick(self.place)]
        for entry, _ in site.notes[self]:
            edit(site, entry, self.what)

    def begin(self, site):
        super().begin(site)
        if self.undone_after and site.run == self.last_run:
            for entry, values in site.notes[self]:
                entry.versions.append(values)


class MovedAndEdited(Event):
    """Where ETags count revisions, the new address has the ETag that the old one had."""

    place: int = a_place()
    status: int = one_of(301, 308)
    relinks: bool = one_of(False, True)

    def fits(self, plan, scenario):
        return scenario.recheck and scenario.each == "page"

    def happen(self, site):
        for entry in site.pick(self.place):
            move(site, entry, self.status, self.relinks)
            edit(site, entry, "sentence")


class Deleted(Event):
    place: int = a_place()
    count: int = one_of(1, 2, 3, 7)
    how: str = one_of("404", "410", "soft", "list", "home")  # its address answers
    back_after: int = one_of(0, 0, 0, 1, 4)  # runs; 0 is never

    @property
    def last_run(self):
        return self.run + self.back_after

    @property
    def deletes(self):
        return self.count

    def happen(self, site):
        site.notes[self] = delete(site, self.place, self.count, self.how)

    def begin(self, site):
        super().begin(site)
        if self.back_after and site.run == self.last_run:
            for entry in site.notes[self]:
                entry.deleted = None


class Emptied(Event):
    deletes = 9

    def fits(self, plan, scenario):
        refills = plan.has(Deleted) or any(habit.adds for habit in plan.habits)
        return scenario.each != "post" and not (refills or plan.latest_only)

    def happen(self, site):
        for entry in site.entries:
            entry.deleted = entry.deleted or "404"
