"""One output for each site, or for each value of a label."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

from ..crawling.urls import digest
from ..options.settings import SettingError
from .writing import OutputError

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from .writing import Output

_PLAIN_NAME = re.compile(r"(?i)(?!(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))[^\W_][\w .,&'()+-]{0,49}(?<![ .])")
_MOST_OPEN = 16


def file_name(value: str) -> str:
    """Return *value* as one part of a path. If it has to change, a digest keeps it apart from other values.

    >>> file_name("Smith & Sons"), file_name(""), file_name("../Smith")[:6]
    ('Smith & Sons', '_', 'Smith~')
    """
    if _PLAIN_NAME.fullmatch(value) or not value:
        return value or "_"
    words = re.sub(r"[\W_]+", "-", value)[:40].strip("-")
    return f"{words or '_'}~{digest(value)[:8]}"


class SplitOutput:
    """Implements `Output`. *name_of* gives the name for a response, and *open_one* the output of that name.

    The outputs of *names* are opened at once, so that a wrong one is refused before the crawl.
    With *holds_files*, those not in use are closed, and opened again when an item comes.
    """

    def __init__(
        self,
        names: Iterable[str],
        name_of: Callable[[Any], str],
        open_one: Callable[[str], Output],
        *,
        streamed: bool,
        holds_files: bool,
        accepts: Callable[[Any], bool],
    ) -> None:
        self._name_of, self._open_one, self._holds_files = name_of, open_one, holds_files
        self.streamed, self._accepts = streamed, accepts
        self._open: dict[str, Output] = {}
        """The most recently used comes last."""
        self._unflushed: dict[str, Output] = {}
        for name in dict.fromkeys(names):
            self._output(name)
            self._close_oldest()

    def write(self, item: Any, response: Any) -> None:
        if not self._accepts(item):
            return
        name = self._name_of(response)
        try:
            output = self._unflushed[name] = self._output(name)
        except SettingError as error:
            raise OutputError(str(error)) from None
        output.write(item, response)
        self._close_oldest()

    def flush(self, *, to_disk: bool) -> None:
        for name, output in list(self._unflushed.items()):
            output.flush(to_disk=to_disk)
            del self._unflushed[name]

    def close(self) -> None:
        errors = []
        for output in self._open.values():
            try:
                output.close()
            except OutputError as error:
                errors.append(error)
        if errors:
            raise errors[0]

    def _output(self, name: str) -> Output:
        self._open[name] = self._open.pop(name) if name in self._open else self._open_one(name)
        return self._open[name]

    def _close_oldest(self) -> None:
        for oldest in list(self._open)[:-_MOST_OPEN] if self._holds_files else ():
            self._open[oldest].flush(to_disk=True)
            self._unflushed.pop(oldest, None)
            self._open.pop(oldest).close()
