"""Manages one run: its checkpoints, its end, and what is saved at each."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from scrapy.exceptions import DontCloseSpider
from scrapy.utils.asyncio import create_looping_call

from ..state.store import StateError

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from ..plugin.delivery import Delivery
    from ..plugin.internals import Engine
    from ..state.job_folder import JobFolder
    from ..state.store import Store
    from .frontier import Frontier
    from .health import HealthCheck
    from .report import Report

_CHECKPOINT_SECONDS = 0.1


class Run:
    """*savers* write what the run has learned to the store. A trial, such as ``scrapy parse``, schedules nothing."""

    def __init__(
        self,
        *,
        engine: Engine,
        store: Store,
        job: JobFolder | None,
        frontier: Frontier,
        delivery: Delivery,
        report: Report,
        health: HealthCheck | None,
        savers: Sequence[Callable[[], None]],
        is_trial: bool,
    ) -> None:
        self._engine, self._store, self._job, self._frontier = engine, store, job, frontier
        self._delivery, self._report, self._health, self._savers = delivery, report, health, savers
        self._is_trial = is_trial
        self._timer = create_looping_call(self._tick)

    def open(self) -> None:
        self._mark_job(clean=False)
        if not self._is_trial:
            self._timer.start(_CHECKPOINT_SECONDS, now=False)

    def _tick(self) -> None:
        with suppress(StateError):
            self._delivery.checkpoint()
            self._frontier.top_up()

    def idle(self) -> None:
        with suppress(StateError):
            self._delivery.checkpoint(is_idle=True)
            if not (self._is_trial or self._engine.aborted) and self._frontier.has_more():
                raise DontCloseSpider

    def last_checkpoint(self) -> None:
        """Call when the spider closes, while the feeds are still open."""
        if self._timer.running:
            self._timer.stop()
        with suppress(StateError):
            self._delivery.checkpoint()

    def close(self) -> None:
        """Call once the feeds have closed."""
        with suppress(StateError):
            self._delivery.close()
            for save in self._savers:
                save()
            if self._health:
                self._health.share_figures()
            if self._store.leave() and self._health:
                # A resumed job sees only part of its run.
                is_resumed = self._job and self._job.resumed_run is not None
                self._health.compare(is_whole_run=self._report.finished and not is_resumed)
        self._store.close()
        if not self._store.breaker.error:
            self._mark_job(clean=True)

    def _mark_job(self, *, clean: bool) -> None:
        try:
            if self._job:
                self._job.mark(self._store.run, clean=clean)
        except OSError as error:
            self._report.error(f"cannot write to the job folder: {error}")
