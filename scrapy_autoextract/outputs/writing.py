"""Writes each item to every output, and knows whether it arrived."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Protocol

from ..crawling.model import Failure

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from ..crawling.report import Report


class OutputError(Exception):
    """An output can take no more items. The message names it and says why."""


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
        was_flushed, self._is_flushed = self._is_flushed, True
        return not self.broken if was_flushed else self._each(lambda output: output.flush(to_disk=to_disk))

    def close(self) -> bool:
        for output in self._outputs:
            try:
                output.close()
            except OutputError as error:
                self._break(error)
        return not self.broken

    def _each(self, action: Callable[[Output], None]) -> bool:
        try:
            for output in () if self.broken else self._outputs:
                action(output)
        except OutputError as error:
            self._break(error)
        return not self.broken

    def _break(self, error: OutputError) -> None:
        if not self.broken:
            self.broken = True
            self._abort(str(error))
