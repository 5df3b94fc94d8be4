"""The connection to Redis, which waits through a short outage, and a scheduler that does the same."""

from __future__ import annotations

import logging
import time
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar

import redis
from scrapy_redis.connection import get_redis_from_settings
from scrapy_redis.scheduler import Scheduler

from ..plugin.component import built_by_addon
from .store import Breaker, StateError

if TYPE_CHECKING:
    from collections.abc import Callable

    from scrapy import Request
    from scrapy.crawler import Crawler
    from scrapy.settings import BaseSettings

logger = logging.getLogger(__name__)

T = TypeVar("T")
OUTAGE_SECONDS = 30
_PASSING = (redis.ConnectionError, redis.TimeoutError, redis.ReadOnlyError)


class RedisConnection:
    def __init__(self, settings: BaseSettings) -> None:
        self.breaker = Breaker("Redis")
        try:
            self.client: Any = get_redis_from_settings(settings)
            self.client.ping()
        except (redis.RedisError, redis.exceptions.RedisClusterException, TypeError, ValueError) as error:
            self.breaker.trip(error)
        if self._is_cluster():
            self.breaker.trip("it is a Redis Cluster, which is not supported; use a single server")

    def _is_cluster(self) -> bool:
        with suppress(redis.ResponseError):  # the user may not be allowed INFO
            return "Cluster" in type(self.client).__name__ or bool(
                self.client.info("cluster")["cluster_enabled"]
            )
        return False

    def call(self, operation: Callable[[], T]) -> T:
        return call_redis(self.breaker, operation)


def call_redis(breaker: Breaker, operation: Callable[[], T]) -> T:
    """Block while the server is away, as nothing can be fetched or marked done without it."""
    breaker.check()
    began, is_said = time.monotonic(), False
    while True:
        try:
            return operation()
        except _PASSING as error:
            if time.monotonic() - began > OUTAGE_SECONDS:
                breaker.trip(f"it has not answered for {OUTAGE_SECONDS} seconds ({error})")
            if not is_said:
                is_said = True
                logger.warning("Redis does not answer; waiting up to %d seconds for it", OUTAGE_SECONDS)
            time.sleep(0.25)
        except redis.RedisError as error:
            breaker.trip(error)


class RedisScheduler(Scheduler):  # type: ignore[misc]
    """scrapy-redis's scheduler. Once Redis is lost it is empty, so that the crawl can close."""

    breaker: Breaker

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> RedisScheduler:
        scheduler: RedisScheduler = super().from_crawler(crawler)
        scheduler.breaker = built_by_addon(crawler, Breaker)
        return scheduler

    def enqueue_request(self, request: Request) -> bool:
        return bool(self._call(super().enqueue_request, request))

    def next_request(self) -> Any:
        return self._call(super().next_request)

    def has_pending_requests(self) -> bool:
        return bool(self._call(super().has_pending_requests))

    def _call(self, method: Callable[..., Any], *arguments: object) -> Any:
        with suppress(StateError):
            return call_redis(self.breaker, lambda: method(*arguments))
        return None
