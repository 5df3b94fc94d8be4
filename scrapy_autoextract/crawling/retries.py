"""When a page that gave no good record is tried again."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .crawl_page import History

RETRY_DAYS = 30
SECOND_LOOKS = 3
"""How often a page that may or may not be a notice is fetched again before it is trusted."""
_DAY = 86_400
_TRIES_AT_EACH_INTERVAL = 3
_LONGEST_INTERVAL = 8
# A job that runs once a month would otherwise give up at its second try.
_FEWEST_TRIES = 5


def after_failure(history: History, reason: str, run: int, now: int) -> History:
    since = history.failing_since or now
    return replace(
        history,
        outcome=reason,
        failures=history.failures + 1,
        failing_since=since,
        first_fetched=history.first_fetched or now,
        last_fetched=now,
        last_run=run,
    )


def is_due(history: History, run: int, now: int) -> bool:
    """Return whether the interval has passed: 1, then 2, 4 and 8 runs or days, whichever comes first."""
    if history.failures <= _TRIES_AT_EACH_INTERVAL:
        return True
    interval = min(1 << (history.failures - 1) // _TRIES_AT_EACH_INTERVAL, _LONGEST_INTERVAL)
    return run - history.last_run >= interval or now - (history.last_fetched or 0) >= interval * _DAY


def is_given_up(history: History, now: int) -> bool:
    return history.failures >= _FEWEST_TRIES and now - (history.failing_since or now) > RETRY_DAYS * _DAY
