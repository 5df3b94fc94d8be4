"""The crawl reports what happened, and nothing else."""

import pytest
from hypothesis import HealthCheck, given, settings

from tests.simulation.cases import CASES
from tests.simulation.drawing import scenarios
from tests.simulation.playing import play


@pytest.mark.parametrize("name", CASES)
def test_habit(name):
    assert list(map(str, play(CASES[name]).faults)) == []


@settings(max_examples=25, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(scenarios())
def test_habits_together(scenario):
    assert list(map(str, play(scenario).faults)) == []
