"""Draws fair scenarios, and shrinks one that fails."""

import random
from dataclasses import fields, replace

from hypothesis import strategies as st

from tests.simulation.habits import HABITS
from tests.simulation.plans import Killed, Limited, OutputFails, Plan, Scenario

TRIES = 5  # to find a variation that fits


def _variation(kind, choose):
    return kind(**{f.name: choose(f.metadata["options"]) for f in fields(kind) if f.metadata})


def _plan(scenario, choose):
    """Draw each field among the values that keep the site possible."""
    plan = Plan()
    for f in sorted(fields(Plan), key=lambda f: f.name != "latest_only"):
        if f.metadata:
            plans = [replace(plan, **{f.name: option}) for option in f.metadata["options"]]
            plan = choose([plan for plan in plans if plan.is_possible(scenario.each)])
    return plan


def draw_scenario(choose):
    """*choose* picks one of a sequence. The more often it picks the first, the plainer the scenario is."""
    scenario = _variation(Scenario, choose)
    mishaps = [
        _variation(choose([Killed, OutputFails, Limited]), choose) for _ in range(choose([0, 0, 1, 2]))
    ]
    scenario = replace(scenario, mishaps=tuple(mishaps))
    for _ in range(choose([1, 1, 2])):
        plan = _plan(scenario, choose)
        for _ in range(choose(range(8))):
            kind = choose(HABITS)
            plans = (replace(plan, habits=(*plan.habits, _variation(kind, choose))) for _ in range(TRIES))
            plan = next((plan for plan in plans if replace(scenario, sites=(plan,)).is_fair()), plan)
        scenario = replace(scenario, sites=(*scenario.sites, plan))
    return scenario


def scenario_of(seed):
    return draw_scenario(random.Random(seed).choice)


@st.composite
def scenarios(draw):
    return draw_scenario(lambda options: draw(st.sampled_from(options)))


def _simpler(data):
    """Yield copies that have one part fewer, or one field at its default."""
    for f in fields(data):
        value = getattr(data, f.name)
        if f.default == ():
            for n, part in enumerate(value):
                for rest in (), *((simpler,) for simpler in _simpler(part)):
                    yield replace(data, **{f.name: (*value[:n], *rest, *value[n + 1 :])})
        elif value != f.default:
            yield replace(data, **{f.name: f.default})


def shrink(scenario, fails):
    """Return a scenario that still *fails*, and does not once anything more is taken from it."""
    while simpler := next((s for s in _simpler(scenario) if s.sites and s.is_fair() and fails(s)), None):
        scenario = simpler
    return scenario
