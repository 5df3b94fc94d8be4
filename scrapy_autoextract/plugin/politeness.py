"""Leaves a host alone for a while after it answers 429 or 503, and between requests if it asks for that."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from protego import Protego
from scrapy.extensions.httpcache import rfc1123_to_epoch

from ..crawling.model import Failure
from ..crawling.urls import site_of
from .meta import redirected_from
from .private_network import Refused

if TYPE_CHECKING:
    from collections.abc import Callable

    from scrapy import Request
    from scrapy.http import Response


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


class RobotsRules:
    """Applies ``Crawl-delay``, and forbids a site whose robots.txt is unreachable. *agent* is our name there."""

    def __init__(self, agent: str, backoff: Backoff) -> None:
        self._agent, self._backoff = agent, backoff
        self._unreachable: dict[str, Failure] = {}

    def note(self, request: Request, response: Response) -> None:
        """Take in the final answer to one of Scrapy's own requests, which may be for a robots.txt."""
        if not (asked := _robots_url(request)):
            return
        if response.status >= 500:
            self._unreachable[urlsplit(asked).netloc] = Failure(
                "robots_unreachable", f"answered HTTP {response.status}"
            )
        elif response.status == 200:
            rules = Protego.parse(response.body.decode("utf-8-sig", "replace"))
            if delay := rules.crawl_delay(self._agent):
                self._backoff.space_out(site_of(asked), delay)

    def note_failure(self, request: Request, failure: Failure) -> None:
        """The site's pages fail for the same reason, which says more than that robots.txt was unreachable."""
        if failure.reason in ("connection", "timeout", "dns") and (asked := _robots_url(request)):
            self._unreachable[urlsplit(asked).netloc] = failure

    def check(self, request: Request) -> None:
        """RFC 9309 forbids the whole site while its robots.txt meets a server error or a network error."""
        failure = self._unreachable and self._unreachable.get(urlsplit(request.url).netloc)
        if failure and not request.meta.get("dont_obey_robotstxt"):
            message = f"its robots.txt {failure.message}, which forbids the site for this run"
            raise Refused(failure.reason, message)


def _robots_url(request: Request) -> str | None:
    asked = redirected_from(request) or request.url
    is_robots = request.meta.get("dont_obey_robotstxt") and urlsplit(asked).path == "/robots.txt"
    return asked if is_robots else None
