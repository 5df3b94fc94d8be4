"""The crawl reports what happened, and nothing else."""

import pytest

from tests.simulation.cases import CASES
from tests.simulation.drawing import scenario_of
from tests.simulation.playing import play


@pytest.mark.parametrize("name", CASES)
def test_habit(name):
    assert list(map(str, play(CASES[name]).faults)) == []


@pytest.mark.parametrize("seed", range(15))
def test_habits_together(seed):
    assert list(map(str, play(scenario_of(seed)).faults)) == []
