"""A date that was read, no more precise than its source."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import date, datetime, time
from typing import Literal, TypeAlias

Form: TypeAlias = Literal["full", "yearless", "relative"]


@dataclass(frozen=True)
class Moment:
    day: date
    clock: time | None = None
    """With its zone, where the source states one."""
    form: Form = "full"
    start: int = 0
    stop: int = 0
    """With `start`, where the text has it."""

    def __str__(self) -> str:
        if self.clock is None:
            return self.day.isoformat()
        return datetime.combine(self.day, self.clock).isoformat(" ", "seconds")

    @property
    def precision(self) -> int:
        """Return 0 for a day, and one more for each of a time, seconds and a zone."""
        if self.clock is None:
            return 0
        return 1 + bool(self.clock.second) + (self.clock.tzinfo is not None)
