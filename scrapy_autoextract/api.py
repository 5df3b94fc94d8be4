"""`crawl` and `acrawl`. Scrapy runs in a child process, because Twisted starts only once in each."""

from __future__ import annotations

import atexit
import logging
import os
import pickle
import subprocess
import sys
import threading
import weakref
from contextlib import suppress
from dataclasses import replace
from queue import SimpleQueue
from typing import TYPE_CHECKING, Any, Self

from .options.settings import DECLARED, PREFIX, RunOptions, SettingError, parsed, suggestion

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    Item = dict[str, Any]
    Urls = str | os.PathLike[str] | Iterable[str]

logger = logging.getLogger(__name__)

# What the caller tells the child.
TAKEN, STOP = b"+", b"."


class CrawlError(Exception):
    """The crawl gave nothing usable, or could not go on. `report` is its report, if it got that far."""

    def __init__(self, message: str, report: dict[str, Any] | None = None) -> None:
        super().__init__(message)
        self.report = report


def crawl(urls: Urls, /, **settings: Any) -> Crawl:
    """Start a crawl, and return an iterator of its items.

    *urls* is a URL, several, or the `Path` of a file of them. *settings* are ours in lower case, such as
    ``max_items=10``, and Scrapy's in upper case. A wrong one raises `SettingError`.
    """
    child = _Child(_scrapy_settings(urls, settings))
    items = Crawl(child)
    child.start()
    return items


def acrawl(urls: Urls, /, **settings: Any) -> AsyncCrawl:
    """Do what `crawl` does, for ``async for``. The crawl starts when its first item is asked for."""
    return AsyncCrawl(_Child(_scrapy_settings(urls, settings)))


def _scrapy_settings(urls: Urls, given: dict[str, Any]) -> bytes:
    settings = {}
    for name, value in given.items():
        if not name.isupper() and PREFIX + name.upper() not in DECLARED:
            known = [declared.name for declared in DECLARED.values()]
            raise SettingError(f"{name} is not a setting; {suggestion(name, known)}")
        setting = name if name.isupper() else PREFIX + name.upper()
        if setting in DECLARED and value is not None:
            read = parsed(DECLARED[setting].name, value, name)
            # The child cannot import an item class that a script or a notebook defines.
            value = replace(read, item_class=None) if read and setting == PREFIX + "SCHEMA" else value
        settings[setting] = value
    if isinstance(urls, os.PathLike):
        settings[PREFIX + "URLS"] = urls
    else:
        more = settings.get(PREFIX + "START_URLS") or ()
        settings[PREFIX + "START_URLS"] = parsed("start_urls", urls, "urls") + parsed("start_urls", more, "")
    options = RunOptions.read(settings)
    if not (options.start_urls or options.urls):
        raise SettingError("nothing to crawl; give at least one URL")
    try:
        return pickle.dumps(settings)
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise SettingError(f"a setting cannot be passed to the crawl's process: {error}") from None


class _Child:
    """The crawl's process. It sends pairs of a kind and a value, which `cli.streaming` describes."""

    ending: set[_Child] = set()
    """Those that were told to stop and may still hold their state file."""

    def __init__(self, settings: bytes) -> None:
        self._settings = settings
        self._process: subprocess.Popen[bytes] | None = None
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._messages: SimpleQueue[tuple[str, Any]] = SimpleQueue()
        self._lock = threading.RLock()
        self._is_holding_item = self._is_over = False
        self._owner = os.getpid()
        self._report: dict[str, Any] | None = None

    def start(self) -> None:
        """Return once the crawl has begun, or raise what kept it from beginning."""
        self.wait_for_ending()
        code = (
            f"import sys; sys.path[:] = {sys.path!r}; from {__package__}.cli.streaming import serve; serve()"
        )
        with self._lock:
            if self._is_over:
                return
            # In a session of its own, Ctrl-C reaches only the caller, who then stops it.
            self._process = subprocess.Popen(
                [sys.executable, "-c", code],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                start_new_session=True,
            )
            self._listener.start()
            self._tell(self._settings)
        self._receive()

    def next_item(self) -> Item | None:
        if self._process is None:
            self.start()
        self.confirm()
        item: Item | None = None if self._is_over else self._receive()
        self._is_holding_item = item is not None
        return item

    def confirm(self) -> None:
        """Tell the crawl that the caller has finished with the last item."""
        if self._is_holding_item and not self._is_over:
            self._is_holding_item = False
            self._tell(TAKEN)

    def stop(self) -> None:
        with self._lock:
            if self._is_over or os.getpid() != self._owner:  # a fork's copy must not end the crawl
                return
            self._is_over = True
            if self._process and self._process.stdin:
                self.ending.add(self)
                self._tell(STOP)
                with suppress(OSError):
                    self._process.stdin.close()

    def close(self) -> None:
        self.stop()
        if self._listener.is_alive() and self._listener is not threading.current_thread():
            self._listener.join()
        self.ending.discard(self)

    @classmethod
    def wait_for_ending(cls) -> None:
        for child in list(cls.ending):
            child.close()

    @property
    def report(self) -> dict[str, Any] | None:
        if self._is_over:
            self.close()
        return self._report

    def _tell(self, message: bytes) -> None:
        assert self._process and self._process.stdin
        with self._lock, suppress(OSError, ValueError):  # it has ended, and its last message says why
            self._process.stdin.write(message)
            self._process.stdin.flush()

    def _receive(self) -> Any:
        try:
            kind, value = self._messages.get()
        except BaseException:
            self.stop()
            raise
        if kind in ("started", "item"):
            return value
        self.close()
        if kind == "refused":
            raise SettingError(value)
        if value:
            raise CrawlError(value, self._report)
        return None

    def _listen(self) -> None:
        assert self._process and self._process.stdout
        with self._process.stdout as messages, suppress(EOFError, pickle.UnpicklingError):
            while True:
                kind, value = pickle.load(messages)
                if kind == "log":
                    logger.log(*value)
                elif kind == "report":
                    self._report = value
                else:
                    self._messages.put((kind, value))
        self._messages.put(("ended", f"the crawl's process ended early, with status {self._process.wait()}"))


atexit.register(_Child.wait_for_ending)


class _Handle:
    def __init__(self, child: _Child) -> None:
        self._child = child

    @property
    def report(self) -> dict[str, Any] | None:
        """What ``--report`` writes as JSON. It is ``None`` until the crawl has ended."""
        return self._child.report


class Crawl(_Handle):
    """A running crawl. With state, an item is done once you ask for the next one or call `close`."""

    def __init__(self, child: _Child) -> None:
        super().__init__(child)
        weakref.finalize(self, child.close)

    def __next__(self) -> Item:
        if (item := self._child.next_item()) is None:
            raise StopIteration
        return item

    def __iter__(self) -> Iterator[Item]:
        try:
            yield from iter(self._child.next_item, None)
        finally:
            self._child.close()

    def close(self) -> None:
        self._child.confirm()
        self._child.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: object, *_: object) -> None:
        (self._child.close if error else self.close)()


class AsyncCrawl(_Handle):
    """`Crawl` for asyncio. Nothing in it blocks the event loop, except to read the report of one that is ending."""

    def __init__(self, child: _Child, original: AsyncCrawl | None = None) -> None:
        super().__init__(child)
        self._original = original  # held, because it ends the crawl when it is freed
        weakref.finalize(self, child.stop)

    async def __anext__(self) -> Item:
        import asyncio  # slow to import

        try:
            item = await asyncio.to_thread(self._child.next_item)
        except asyncio.CancelledError:
            self._child.stop()
            raise
        if item is None:
            raise StopAsyncIteration
        return item

    def __aiter__(self) -> AsyncCrawl:
        """Return a copy that only the loop holds, so that leaving the loop ends the crawl."""
        return AsyncCrawl(self._child, self)

    async def aclose(self) -> None:
        await self.__aexit__(None)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, error: object, *_: object) -> None:
        import asyncio

        if not error:
            self._child.confirm()
        await asyncio.to_thread(self._child.close)
