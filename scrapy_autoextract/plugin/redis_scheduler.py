"""The scheduler for state in Redis. Importing it needs scrapy-redis."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, Any

from scrapy.core.scheduler import Scheduler as LocalScheduler
from scrapy.dupefilters import BaseDupeFilter
from scrapy.utils.misc import load_object
from scrapy_redis.scheduler import Scheduler

from ..crawling.ports import StateError
from ..state.redis import call_redis
from ..state.store import Breaker
from .component import built_by_addon
from .meta import meta_of

if TYPE_CHECKING:
    from collections.abc import Callable

    from scrapy import Request, Spider
    from scrapy.crawler import Crawler


class RedisScheduler(Scheduler):  # type: ignore[misc]
    """Shares the user's own requests through scrapy-redis. Ours stay here, because the state already shares pages.

    Once Redis is lost it is empty, so that the crawl can close.
    """

    breaker: Breaker
    local: LocalScheduler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> RedisScheduler:
        scheduler: RedisScheduler = super().from_crawler(crawler)
        scheduler.breaker = built_by_addon(crawler, Breaker)
        memory, priority = (
            load_object(crawler.settings[f"SCHEDULER_{kind}_QUEUE"]) for kind in ("MEMORY", "PRIORITY")
        )
        scheduler.local = LocalScheduler(
            BaseDupeFilter(), mqclass=memory, pqclass=priority, stats=crawler.stats, crawler=crawler
        )
        return scheduler

    def open(self, spider: Spider) -> None:
        self.local.open(spider)
        super().open(spider)

    def enqueue_request(self, request: Request) -> bool:
        if (meta := meta_of(request)) and (meta.task or meta.is_start):
            return self.local.enqueue_request(request)
        return bool(self._call(super().enqueue_request, request))

    def next_request(self) -> Any:
        return None if self.breaker.error else self.local.next_request() or self._call(super().next_request)

    def has_pending_requests(self) -> bool:
        return not self.breaker.error and bool(
            self.local.has_pending_requests() or self._call(super().has_pending_requests)
        )

    def _call(self, method: Callable[..., Any], *arguments: object) -> Any:
        with suppress(StateError):
            return call_redis(self.breaker, lambda: method(*arguments))
        return None
