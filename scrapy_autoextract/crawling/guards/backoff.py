"""Leaves a host alone for a while after it answers 429 or 503, and between requests if it asks for that."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING

from scrapy.extensions.httpcache import rfc1123_to_epoch

if TYPE_CHECKING:
    from collections.abc import Callable

LONGEST_PAUSE = 600.0
_LONGEST_GUESS = 30.0


class Backoff:
    def __init__(self, clock: Callable[[], float] = time.time) -> None:
        self._clock = clock
        self._until: dict[str, float] = {}
        self._guess: dict[str, float] = {}
        self._refusing_since: dict[str, float] = {}
        self._spacing: dict[str, float] = {}
        self._next_turn: dict[str, float] = {}

    def space_out(self, host: str, seconds: float) -> None:
        """Set the host's ``Crawl-delay``."""
        self._spacing[host] = seconds
        self.take_turn(host)

    def take_turn(self, host: str) -> None:
        if host in self._spacing:
            self._next_turn[host] = self._clock() + self._spacing[host]

    def until_turn(self, host: str) -> float:
        """Return how long the next request must wait, for a pause or for a ``Crawl-delay``."""
        return max(self.remaining(host), self._next_turn.get(host, 0.0) - self._clock())

    def is_too_long(self, host: str) -> bool:
        """Return whether the host's pauses since its last good response add up to more than `LONGEST_PAUSE`."""
        refused_for = self._until.get(host, 0.0) - self._refusing_since.get(host, self._clock())
        return max(refused_for, self._spacing.get(host, 0.0)) > LONGEST_PAUSE

    def remaining(self, host: str) -> float:
        return max(0.0, self._until.get(host, 0.0) - self._clock())

    def note(self, host: str, status: int, retry_after: bytes | None) -> float:
        """Take in a response, and return the pause that it starts, if any."""
        paused = self.remaining(host) > 0
        if status not in (429, 503):
            if not paused:
                self._guess.pop(host, None)
                self._refusing_since.pop(host, None)
            return 0.0
        self._refusing_since.setdefault(host, self._clock())
        pause = self._asked(retry_after)
        if pause is None:
            if paused:
                return 0.0  # sent before the pause began, so no reason to lengthen it
            pause = self._guess[host] = min(2 * self._guess.get(host, 0.5), _LONGEST_GUESS)
        self._until[host] = max(self._until.get(host, 0.0), self._clock() + pause)
        return 0.0 if paused else pause

    def _asked(self, retry_after: bytes | None) -> float | None:
        if retry_after and retry_after.strip().isdigit():
            return float(retry_after)
        moment = rfc1123_to_epoch(retry_after)
        return None if moment is None else max(0.0, moment - self._clock())
