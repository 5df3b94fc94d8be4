"""A scenario as plain data. Its repr is the code that builds it again."""

import math
from dataclasses import MISSING, dataclass, field, fields
from itertools import pairwise

PATIENCE = 7  # clean runs within which a change must be reported
HOLD_DAYS = 7  # further days for which a mass removal may be held


def one_of(*options):
    """A field and the values that are drawn for it. The first is the default, and the plainest."""
    return field(default=options[0], metadata={"options": options})


def a_run(*others):
    """The run in which something happens. Runs count from 0."""
    return one_of(2, 3, 4, 6, 9, *others)


class Data:
    """Makes each subclass a frozen dataclass whose repr leaves the defaults out."""

    def __init_subclass__(cls):
        dataclass(frozen=True, repr=False, kw_only=True)(cls)

    def __repr__(self):
        given = [f for f in fields(self) if f.default is MISSING or getattr(self, f.name) != f.default]
        return f"{type(self).__name__}({', '.join(f'{f.name}={getattr(self, f.name)!r}' for f in given)})"


class Plan(Data):
    """A site: one list or thread, and what it does as time passes."""

    form: str = one_of("cards", "table", "bullets", "json", "rss")  # a thread has a form of its own
    language: str = one_of("en", "de", "fr", "zh")
    order: str = one_of("newest", "oldest", "title")
    count: int = one_of(9, 6, 12)
    page_size: int = one_of(3, 4, 0)  # 0 is one page
    latest_only: bool = one_of(False, False, False, True)  # one page with the `count` newest entries
    dated: bool = one_of(True, True, False)
    validators: str = one_of("none", "hash", "revision", "date")
    linked: bool = one_of(True, False)  # rows have links; posts have anchors
    referenced: bool = one_of(False, True)  # a column of references, or an id in JSON
    sidebar: str = one_of("none", "aside", "box")
    seed: int = one_of(0, 1, 2, 3, 4, 5, 6, 7)
    habits: tuple = ()

    def has(self, *kinds):
        return any(isinstance(habit, kinds) for habit in self.habits)

    @property
    def is_html(self):
        return self.form not in ("json", "rss")

    @property
    def is_paged(self):
        return not self.latest_only and 0 < self.page_size <= self.count // 2

    def is_possible(self, each):
        if self.latest_only and not (self.order == "newest" and self.dated):
            return False
        if self.sidebar == "box" and not self.linked:  # its links would be the page's likeliest list
            return False
        if each == "post":
            return self.form == "cards" and self.order != "title" and self.dated and not self.latest_only
        if self.form == "rss" and not self.latest_only:
            return False
        if each == "row":
            return self.form != "bullets" and (self.linked or self.form in ("table", "json"))
        return self.linked


class Mishap(Data):
    """What goes wrong on the crawler's side in one run."""

    run: int = a_run(0)


class Killed(Mishap):
    after: int = one_of(3, 2, 4, 6, 9, 14)  # requests


class OutputFails(Mishap):
    pass


class Limited(Mishap):
    setting: str = one_of("max_items", "max_pages")
    to: int = one_of(2, 1, 4)


class Scenario(Data):
    each: str = one_of("page", "row", "post")
    recheck: bool = one_of(True, True, True, False)
    gap: int = one_of(1, 1, 1, 2, 7, 10)  # days between runs
    mode: str = "list"
    sites: tuple = ()
    mishaps: tuple = ()
    least_runs: int = 0

    @property
    def runs(self):
        """Enough for everything that happens to fall due."""
        habits = [habit for plan in self.sites for habit in plan.habits]
        last = max([0, *(habit.last_run for habit in habits), *(mishap.run + 1 for mishap in self.mishaps)])
        hold = math.ceil(HOLD_DAYS / self.gap) if sum(habit.deletes for habit in habits) > 2 else 0
        return max(self.least_runs, last + hold + PATIENCE)

    def is_fair(self):
        """Return whether a crawler could tell what happened from what it is served."""
        return all(
            plan.is_possible(self.each)
            and len({type(habit) for habit in plan.habits}) == len(plan.habits)
            and all(habit.fits(plan, self) for habit in plan.habits)
            and self._has_clean_run_between_troubles(plan)
            for plan in self.sites
        )

    def _has_clean_run_between_troubles(self, plan):
        # Two bad readings in a row would confirm each other.
        spans = sorted((habit.troubled[0], habit.troubled[-1]) for habit in plan.habits if habit.troubled)
        cut_short = {mishap.run for mishap in self.mishaps}
        return all(set(range(end + 1, start)) - cut_short for (_, end), (start, _) in pairwise(spans))
