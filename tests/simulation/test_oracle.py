"""The oracle accepts a crawl that tells the truth, and catches each way of not telling it."""

from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings

from tests.simulation.cases import CASES, FEED, pages, rows
from tests.simulation.drawing import scenarios
from tests.simulation.habits.changes import Deleted, Edited, Overflows, Publishes
from tests.simulation.habits.troubles import Down, TextWithheld
from tests.simulation.messages import Dropped
from tests.simulation.plans import Killed
from tests.simulation.playing import play
from tests.simulation.world import MOST_REQUESTS


def item_of(site, entry, change, version=-1):
    values = dict(entry.versions[version])
    return {
        "id": f"{id(site)} {entry.number}",
        "url": site.origin + entry.path,
        "list_url": site.start_urls[0],
        "status": "not_found" if change == "removed" else "ok",
        "title": values.pop("title", "A thread"),
        "content": "\n".join(values.values()),
        "attributes": {},
        "change": change,
        "changes": None,
    }


class Honest:
    """Stands in for the driver, and reads the truth in place of the pages. *tamper* may alter each run's items."""

    def __init__(self, tamper=None, warns=True, condition=None):
        self.told, self.tamper, self.warns, self.condition = {}, tamper, warns, condition

    def __call__(self, world, urls, settings, state_path, now, kill_after, fail_outputs):
        items = [] if fail_outputs else [item for site in world.sites for item in self.changes(site)]
        if self.tamper:
            items = self.tamper(world.sites[0], items)
        tallies = {
            s.host: {"warnings": ["odd"] * (self.warns and s.must_warn), "failures": {}} for s in world.sites
        }
        starts = {
            url: {"condition": self.condition or ("broken" if world.site_of(url).delivers_nothing else "ok")}
            for url in urls
        }
        report = {"finished": True, "errors": [], "sites": tallies, "start_urls": starts}
        return items, None if kill_after else report

    def changes(self, site):
        for entry in site.entries:
            now, before = None if entry.deleted else entry.values, self.told.get(entry)
            self.told[entry] = now
            if now != before:
                yield item_of(site, entry, "edited" if now and before else "new" if now else "removed")


def faults(scenario, tamper=None, **options):
    return sorted({(fault.kind, fault.run) for fault in play(scenario, Honest(tamper, **options)).faults})


def adding(run, change, version=-1, **values):
    """In that run, also report the second entry of the list."""
    return lambda site, items: (
        items + [item_of(site, site.pick(1)[0], change, version) | values] * (site.run == run)
    )


def without(change):
    return lambda site, items: [item for item in items if not (site.run and item["change"] == change)]


def delayed(runs):
    due = {}

    def tamper(site, items):
        due.setdefault(site.run and site.run + runs, []).extend(items)
        return due.pop(site.run, [])

    return tamper


@pytest.mark.parametrize("name", CASES)
def test_truth_passes_each_named_scenario(name):
    assert faults(CASES[name]) == []


@settings(max_examples=60, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(scenarios())
def test_truth_passes_drawn_scenarios(scenario):
    assert scenario.is_fair() and faults(scenario) == []


@pytest.mark.parametrize(
    ("scenario", "tamper", "kind"),
    [
        (pages(), adding(3, "new"), "false new"),
        (pages(), adding(3, "new", id="other"), "false new"),
        (pages(), adding(3, "edited"), "false edit"),
        (pages(Edited()), adding(3, "edited"), "false edit"),
        (pages(Edited()), adding(3, "edited", version=0), "false edit"),
        (pages(), adding(3, "removed"), "false removal"),
        (pages(), adding(3, "edited", id="other"), "id moved"),
        (pages(), adding(3, "edited", content="Subscribe to read on."), "text replaced"),
        (pages(), adding(3, "edited", status="paywalled"), "text replaced"),
        (pages(), adding(3, "edited", title="Sorry", content="Back soon."), "text replaced"),
        (
            pages(),
            adding(3, "new", id="other", title="A guide", url="http://site0.test/guide/1"),
            "invented entry",
        ),
    ],
)
def test_false_report_is_caught_in_its_run(scenario, tamper, kind):
    assert faults(scenario, tamper) == [(kind, 3)]


@pytest.mark.parametrize(
    ("values", "kind"), [({"id": "same"}, "id shared"), ({"content": "Menu"}, "wrong text")]
)
def test_wrong_first_items_are_caught(values, kind):
    assert faults(pages(), lambda _, items: [item | values for item in items]) == [(kind, 0)]


def test_removal_is_reported_only_once():
    def tamper(site, items):
        return items + [
            item_of(site, entry, "removed") for entry in site.entries if entry.deleted and site.run == 3
        ]

    assert faults(pages(Deleted()), tamper) == [("false removal", 3)]


def test_row_that_was_pushed_off_is_not_removed():
    def tamper(site, items):
        return items + [item_of(site, site.entries[4], "removed")] * (site.run == 3)

    assert faults(rows(Publishes(), **FEED), tamper) == [("false removal", 3)]


@pytest.mark.parametrize(
    ("habit", "change", "kind"),
    [
        (Publishes(), "new", "missed entry"),
        (Edited(), "edited", "missed edit"),
        (Deleted(), "removed", "missed removal"),
    ],
)
def test_change_is_due_in_the_seventh_clean_run(habit, change, kind):
    assert faults(pages(habit), delayed(6)) == []
    assert faults(pages(habit), delayed(7)) == faults(pages(habit), without(change)) == [(kind, 8)]


def test_bad_days_do_not_count_as_clean_runs():
    scenario = pages(Edited(), Down(run=3, lasts=2), mishaps=(Killed(run=6),))

    assert faults(scenario, without("edited")) == [("missed edit", 11)]


def test_mass_removal_may_take_seven_days_more():
    assert faults(pages(Deleted(count=7), count=12), without("removed")) == [("missed removal", 15)]


def test_item_of_a_killed_run_may_come_once_more():
    scenario, again = pages(mishaps=(Killed(run=0),)), adding(1, "new")

    assert faults(scenario, again) == []
    assert faults(scenario, lambda site, items: adding(2, "new")(site, again(site, items))) == [
        ("false new", 2)
    ]


def test_silence_about_an_overflow_is_caught():
    assert faults(pages(Overflows(), **FEED), warns=False) == [("silence", 2)]


def read_articles(site, items):
    for entry in site.entries:
        site.respond(site.request_for(entry.path))
    return items


def test_wrong_colour_is_caught():
    assert faults(pages(TextWithheld()), read_articles, condition="ok") == [("false green", 2)]
    assert faults(pages(), condition="failures") == [("false alarm", 0)]


def test_silence_about_a_paywall_is_caught():
    assert faults(pages(TextWithheld()), read_articles) == []
    assert faults(pages(TextWithheld()), read_articles, warns=False) == [("silence", 2)]


def test_run_that_never_ends_is_caught():
    def hang(*_, **__):
        raise TimeoutError

    def circle(world, urls, *_, **__):
        with suppress(Dropped):
            for _ in range(2 * MOST_REQUESTS):
                world.respond("GET", urls[0], {})
        return [], {"finished": True, "errors": [], "start_urls": {}}

    assert [[fault.kind for fault in play(pages(), crawl).faults] for crawl in (hang, circle)] == [
        ["endless run"]
    ] * 2


def test_run_that_fails_on_a_clean_day_is_caught():
    assert [fault.kind for fault in play(pages(), lambda *_, **__: ([], None)).faults] == ["failed run"]
