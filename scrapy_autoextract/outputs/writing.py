"""Writes each item to every output, and knows whether it arrived."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING, Any, Protocol

from ..crawling.model import Failure

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from ..crawling.report import Report

_POLL_SECONDS = 0.1


class OutputError(Exception):
    """An output can take no more items. The message names it and says why."""


class OutputBusy(OutputError):
    """Another program has locked an output. It keeps its items, and a later `flush` may store them."""


class Output(Protocol):
    """Any method may raise `OutputError`. Any other error of `write` is a fault of that one item."""

    streamed: bool
    """Whether an item is safe once flushed. If not, it is safe only once the output has closed."""

    def write(self, item: Any, response: Any) -> None: ...

    def flush(self, *, to_disk: bool) -> None: ...

    def close(self) -> None: ...


class Outputs:
    """*abort* is given the message of an output that has failed, and stops the crawl."""

    def __init__(self, outputs: Sequence[Output], report: Report, abort: Callable[[str], None]) -> None:
        self._outputs, self._report, self._abort = outputs, report, abort
        self._is_flushed = True
        self.streamed = all(output.streamed for output in outputs)
        self.broken = False
        self.is_busy = False
        """The last flush met a lock, so it has confirmed nothing."""

    def write(self, item: Any, response: Any) -> Failure | None:
        """Return why *item* was not written, if it was not."""
        self._is_flushed = False
        try:
            written = self._each(lambda output: output.write(item, response))
        except Exception as error:
            self._report.error("some items could not be written; the report lists them under `output`")
            return Failure("output", f"its item cannot be written ({type(error).__name__}: {error})")
        return None if written else Failure("output", "an output has failed")

    def write_and_flush(self, item: Any, response: Any) -> None:
        """For a crawl with no state, where nothing waits for the outcome."""
        if (cause := self.write(item, response)) and not self.broken:
            self._report.warn_of_run(f"{getattr(response, 'url', 'a page')}: {cause.message}")
        self.flush(to_disk=False)

    def flush(self, *, to_disk: bool) -> bool:
        """Return whether everything written so far is safe in the streamed outputs."""
        if not self._is_flushed:
            self.is_busy = False
            self._each(lambda output: output.flush(to_disk=to_disk))
            self._is_flushed = not self.is_busy
        return not (self.broken or self.is_busy)

    def close(self) -> bool:
        while self.is_busy and self._report.close_reason != "shutdown":
            time.sleep(_POLL_SECONDS)
            self.flush(to_disk=False)
        for output in self._outputs:
            try:
                output.close()
            except OutputError as error:
                self._break(error)
        return not self.broken

    def _each(self, action: Callable[[Output], None]) -> bool:
        try:
            for output in () if self.broken else self._outputs:
                try:
                    action(output)
                except OutputBusy:
                    self.is_busy = True
        except OutputError as error:
            self._break(error)
        return not self.broken

    def _break(self, error: OutputError) -> None:
        self.is_busy = False
        if not self.broken:
            self.broken = True
            self._abort(str(error))
