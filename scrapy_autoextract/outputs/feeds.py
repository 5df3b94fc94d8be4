"""Scrapy's feeds as an output."""

from __future__ import annotations

import logging
import os
import stat
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydispatch.robustapply import robustApply
from scrapy import signals
from scrapy.extensions.feedexport import FeedExporter, FileFeedStorage, StdoutFeedStorage

from .appending import JSON_LINES, check_writable, prepare_for_appending
from .names import filled_name
from .writing import OutputError

if TYPE_CHECKING:
    from collections.abc import Iterator

    from scrapy.crawler import Crawler
    from scrapy.extensions.feedexport import FeedSlot


logger = logging.getLogger(__name__)

_STREAMED_FORMATS = (*JSON_LINES, "csv", "marshal", "pickle")


class FeedExports:
    """Scrapy's feed exporter, called by us and not by its signal, which would hide its errors."""

    def __init__(self, crawler: Crawler, exporter: FeedExporter) -> None:
        self._crawler, self._exporter = crawler, exporter
        crawler.signals.disconnect(exporter.item_scraped, signals.item_scraped)

    @classmethod
    def of(cls, crawler: Crawler) -> FeedExports | None:
        exporter = crawler.get_extension(FeedExporter)
        return cls(crawler, exporter) if exporter else None

    def feeds(self) -> Iterator[tuple[dict[str, Any], str | None, bool]]:
        """Yield each feed's options, its path if it is a local file, and whether it is standard output."""
        exporter: Any = self._exporter
        for template, options in exporter.feeds.items():
            uri = filled_name(template, exporter._get_uri_params(self._crawler.spider, options["uri_params"]))
            storage = exporter._get_storage(uri, options)
            path = storage.path if isinstance(storage, FileFeedStorage) else None
            yield options, path, isinstance(storage, StdoutFeedStorage)

    @property
    def slots(self) -> list[FeedSlot]:
        return list(self._exporter.slots)

    @property
    def are_open(self) -> bool:
        """Scrapy only logs an error in opening a feed, and then passes items to the feeds before it alone."""
        return len(self._exporter.slots) >= len(self._exporter.feeds)

    def export(self, item: Any, response: Any) -> None:
        robustApply(self._exporter.item_scraped, item=item, response=response, spider=self._crawler.spider)

    def abandon(self, slot: FeedSlot) -> None:
        """Keep Scrapy from writing to *slot* again when the crawl closes."""
        self._exporter.slots = [other for other in self._exporter.slots if other is not slot]

    @property
    def failed_to_store(self) -> bool:
        return any(key.startswith("feedexport/failed_count") for key in self._crawler.stats.get_stats())


class FeedOutput:
    """Implements `Output`. Creating it checks the feeds' files, and repairs any that a crash cut off."""

    def __init__(self, exports: FeedExports, *, has_state: bool) -> None:
        self._exports = exports
        self.streamed = True
        for options, path, is_stdout in exports.feeds():
            if path:
                self._prepare(Path(path), options, has_state)
            if not ((path or is_stdout) and is_streamed(options)):
                self.streamed = False
                if has_state:
                    logger.warning(
                        "The %s feed is complete only when the crawl ends, so after a crash it is unusable and "
                        "the next run repeats its items. A local .jsonl or .csv file survives a crash.",
                        options["format"],
                    )

    def _prepare(self, path: Path, options: dict[str, Any], has_state: bool) -> None:
        check_writable(path)
        if not (path.is_file() and path.stat().st_size):
            return
        if not options.get("overwrite"):
            prepare_for_appending(path, options)
        elif has_state:
            logger.warning(
                "%s is overwritten, and with crawl state its items do not come again. -o appends.", path
            )

    def write(self, item: Any, response: Any) -> None:
        if not self._exports.are_open:
            raise OutputError("a feed could not be opened; Scrapy's log says why")
        slots = self._exports.slots  # a batch's slot is replaced by its last item
        counts = [slot.itemcount for slot in slots]
        try:
            self._exports.export(item, response)
        except Exception as error:
            unwritten = (
                s for s, n in zip(slots, counts, strict=True) if s.itemcount == n and s.filter.accepts(item)
            )
            slot = next(unwritten, None)
            if slot and (isinstance(error, OSError) or slot.exporter is None):
                raise self._failure(slot, error) from None
            raise
        self._flush(slots, to_disk=False)

    def flush(self, *, to_disk: bool) -> None:
        self._flush(self._exports.slots, to_disk=to_disk)
        self.close()  # an earlier batch may have failed

    def close(self) -> None:
        """Scrapy closes the feeds itself."""
        if self._exports.failed_to_store:
            raise OutputError("a feed could not be stored; Scrapy's log says why")

    def _flush(self, slots: list[FeedSlot], *, to_disk: bool) -> None:
        for slot in slots:
            if slot.file and not slot.file.closed and "postprocessing" not in slot.feed_options:
                try:
                    slot.file.flush()
                    if to_disk and _is_regular_file(slot.file):
                        os.fsync(slot.file.fileno())
                except OSError as error:
                    raise self._failure(slot, error) from None

    def _failure(self, slot: FeedSlot, error: Exception) -> OutputError:
        self._exports.abandon(slot)
        is_stdout = slot.uri.startswith("stdout:")
        with suppress(OSError, ValueError):
            if slot.file and is_stdout:
                # Python flushes standard output again at exit, and would print the error a second time.
                os.dup2(os.open(os.devnull, os.O_WRONLY), slot.file.fileno())
            elif slot.file:
                slot.file.close()
        name = "standard output" if is_stdout else slot.uri
        return OutputError(f"cannot write to {name}: {getattr(error, 'strerror', None) or error}")


def is_streamed(options: dict[str, Any]) -> bool:
    return options["format"] in _STREAMED_FORMATS and "postprocessing" not in options


def _is_regular_file(file: Any) -> bool:
    try:
        return stat.S_ISREG(os.fstat(file.fileno()).st_mode)
    except (AttributeError, OSError):  # a storage's own kind of file
        return False
