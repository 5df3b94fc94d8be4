"""Scenarios are fair, repeatable and cover every habit."""

from contextlib import suppress

import pytest

from tests.simulation.cases import CASES, pages
from tests.simulation.drawing import scenario_of, shrink
from tests.simulation.habits import HABITS
from tests.simulation.habits.changes import Edited
from tests.simulation.habits.disguises import Advert
from tests.simulation.habits.troubles import ListCut, ListShort
from tests.simulation.messages import Dropped
from tests.simulation.plans import Killed
from tests.simulation.world import World


def habits_of(scenarios):
    return {type(habit) for scenario in scenarios for plan in scenario.sites for habit in plan.habits}


def everything_served(scenario):
    world, answers = World(scenario), []
    for run in range(scenario.runs):
        world.begin(run)
        for site in world.sites:
            for path in (
                "/",
                "/news/",
                "/news/?page=2",
                "/news/?page=3",
                *(entry.path for entry in site.entries),
            ):
                with suppress(Dropped):
                    answers.append(world.respond("GET", site.origin + path, {}))
    return answers


def test_every_habit_has_a_fair_named_scenario():
    assert habits_of(CASES.values()) == set(HABITS)
    assert [name for name, scenario in CASES.items() if not scenario.is_fair()] == []


def test_every_habit_is_drawn():
    assert habits_of(map(scenario_of, range(600))) == set(HABITS)


@pytest.mark.parametrize("seed", range(20))
def test_seed_always_gives_the_same_answers(seed):
    assert everything_served(scenario_of(seed)) == everything_served(scenario_of(seed))


def test_two_bad_readings_in_a_row_are_unfair():
    assert pages(ListCut(run=2), ListShort(run=4)).is_fair()
    assert not pages(ListCut(run=2), ListShort(run=3)).is_fair()
    assert not pages(ListCut(run=2), ListShort(run=4), mishaps=(Killed(run=3),)).is_fair()


@pytest.mark.parametrize(
    ("validators", "given", "asked"),
    [
        ("hash", "ETag", "If-None-Match"),
        ("revision", "ETag", "If-None-Match"),
        ("date", "Last-Modified", "If-Modified-Since"),
    ],
)
def test_page_is_not_modified_until_it_is_edited(validators, given, asked):
    world = World(pages(Edited(), validators=validators))
    url = "http://site0.test" + world.sites[0].pick(1)[0].path
    headers, statuses = {asked: world.respond("GET", url, {}).headers[given]}, []
    for run in 1, 2:
        world.begin(run)
        statuses.append(world.respond("GET", url, headers).status)

    assert statuses == [304, 200]


def test_shrinking_keeps_only_what_the_failure_needs():
    large = pages(Edited(), Advert(position="top", pace="request"), language="zh", gap=7, mishaps=(Killed(),))

    def fails(scenario):
        return any(getattr(habit, "pace", "") == "request" for habit in scenario.sites[0].habits)

    assert repr(shrink(large, fails)) == "Scenario(sites=(Plan(habits=(Advert(pace='request'),)),))"
