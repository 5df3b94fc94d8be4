"""Ends the downloads that would keep a stopping crawl waiting."""

from __future__ import annotations

import asyncio
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING

from scrapy.http.request import NO_CALLBACK

from ..rendering.job import Interrupted
from .meta import task_of

if TYPE_CHECKING:
    from collections.abc import AsyncIterator

    from scrapy import Request

    from .internals import Engine

GRACE_SECONDS = 10
_POLL_SECONDS = 0.25


class StopDeadline:
    """Scrapy lets each download run to its timeout, and by then a supervisor has killed the process."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._limits: set[asyncio.Timeout] = set()
        self._poll: asyncio.TimerHandle | None = None
        self._deadline: float | None = None

    @asynccontextmanager
    async def limiting(self, request: Request) -> AsyncIterator[None]:
        loop = asyncio.get_running_loop()
        if self._deadline and loop.time() >= self._deadline:
            raise _interruption(request)
        if not (self._poll or self._deadline):
            self._poll = loop.call_later(_POLL_SECONDS, self._check)
        limit = asyncio.timeout_at(self._deadline)
        try:
            async with limit:
                self._limits.add(limit)
                yield
        except Exception:
            if limit.expired():
                raise _interruption(request) from None
            raise
        finally:
            self._limits.discard(limit)

    def _check(self) -> None:
        loop, self._poll = asyncio.get_running_loop(), None
        if self._limits and self._engine.is_closing:
            self._deadline = loop.time() + GRACE_SECONDS
            for limit in self._limits:
                limit.reschedule(self._deadline)
        elif self._limits:
            self._poll = loop.call_later(_POLL_SECONDS, self._check)


def _interruption(request: Request) -> Exception:
    """The state remembers our pages. Scrapy retries any other request that times out, so a job folder keeps it."""
    is_ours = task_of(request) or request.callback is NO_CALLBACK
    return Interrupted() if is_ours else TimeoutError("the crawl is stopping")
