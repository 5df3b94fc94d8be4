"""Every habit that a site can have."""

from tests.simulation.habits import changes, disguises, troubles
from tests.simulation.habits.base import Habit

HABITS = [
    kind
    for module in (changes, disguises, troubles)
    for kind in vars(module).values()
    if isinstance(kind, type) and issubclass(kind, Habit) and kind.__module__ == module.__name__
]
