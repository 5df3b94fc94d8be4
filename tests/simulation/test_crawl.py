"""The crawl reports what happened, and nothing else.

While the driver is slow, only a few scenarios are played unless SIMULATE_ALL is set.
"""

import os

import pytest
from hypothesis import HealthCheck, given, settings

from tests.simulation import driver
from tests.simulation.cases import CASES
from tests.simulation.drawing import scenarios
from tests.simulation.expected_failures import EXPECTED_FAILURES
from tests.simulation.playing import play

ALWAYS_PLAYED = "rows_added_edited_and_deleted", "first_run_is_killed", "rows_with_a_countdown"
slow = pytest.mark.skipif(driver.IS_SLOW and not os.environ.get("SIMULATE_ALL"), reason="set SIMULATE_ALL=1")


def marks(name):
    failure = pytest.mark.xfail(
        name in EXPECTED_FAILURES, reason=EXPECTED_FAILURES.get(name, ""), strict=True, raises=AssertionError
    )
    return [failure] if name in ALWAYS_PLAYED else [failure, slow]


@pytest.mark.parametrize("name", [pytest.param(name, marks=marks(name)) for name in CASES])
def test_habit(name):
    assert list(map(str, play(CASES[name]).faults)) == []


@slow
@pytest.mark.xfail(bool(EXPECTED_FAILURES), reason="some habits fail alone", run=False)
@settings(max_examples=25, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(scenarios())
def test_habits_together(scenario):
    assert list(map(str, play(scenario).faults)) == []
