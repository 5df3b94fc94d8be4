"""The range of dates that the user wants. Dates are compared as the page states them, ignoring time zones."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import date
from itertools import pairwise
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Iterable


@dataclass(frozen=True)
class Period:
    since: str | None
    until: str | None

    def is_before(self, when: str) -> bool:
        return self.since is not None and when[: len(self.since)] < self.since[: len(when)]

    def excludes(self, when: str | None) -> bool:
        if when is None:
            return False
        return self.is_before(when) or (self.until is not None and when[: len(self.until)] > self.until)

    def surely_excludes(self, listed: str | None) -> bool:
        """Return whether a list's date is over a day outside the period. Its pages may use another zone."""
        if listed is None or not self.excludes(listed):
            return False
        day = date.fromisoformat(listed[:10])
        return all(
            abs(day - date.fromisoformat(end[:10])).days > 1 for end in (self.since, self.until) if end
        )

    def is_passed(self, dates: Iterable[str | None]) -> bool:
        """Return whether a list's *dates* have become too old. Only the last few count, as pinned posts come first."""
        known = [when for when in dates if when]
        return len(known) > 1 and all(map(self.is_before, known[-3:])) and not is_oldest_first(known)


def is_newest_first(dates: Iterable[str | None]) -> bool:
    pairs = list(pairwise(filter(None, dates)))
    falls, rises = sum(a > b for a, b in pairs), sum(a < b for a, b in pairs)
    return falls > 0 and falls >= 2 * rises  # a pinned old entry makes one rise


def is_oldest_first(dates: Iterable[str | None]) -> bool:
    pairs = list(pairwise(filter(None, dates)))
    return sum(a < b for a, b in pairs) > max(1, sum(a > b for a, b in pairs))
