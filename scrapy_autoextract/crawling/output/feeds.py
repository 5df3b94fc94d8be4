"""Knows when an item is safely in the feeds."""

from __future__ import annotations

import json
import logging
import mmap
import os
from pathlib import Path
from typing import TYPE_CHECKING

from scrapy.extensions.feedexport import FeedExporter, FileFeedStorage, StdoutFeedStorage

if TYPE_CHECKING:
    from scrapy.crawler import Crawler
    from scrapy.extensions.feedexport import FeedSlot

logger = logging.getLogger(__name__)

_JSON_LINES = ("jsonlines", "jsonl", "jl")
_STREAMED_FORMATS = (*_JSON_LINES, "csv", "marshal", "pickle")


class Feeds:
    """Scrapy buffers what it exports, so a crash would lose items that were already counted as done."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._exporter = crawler.get_extension(FeedExporter)
        self.streamed = True
        """Whether an item is safe once flushed. If not, it is safe only when the feeds have closed."""

    @property
    def _slots(self) -> list[FeedSlot]:
        return self._exporter.slots if self._exporter else []

    def inspect(self) -> None:
        """Say which feeds cannot keep the promise of crawl state, and mend what a crash left."""
        for slot in self._slots:
            if not _is_streamed(slot):
                self.streamed = False
                logger.warning(
                    "The %s feed is complete only when the crawl ends, so after a crash it is unusable and "
                    "the next run repeats its items. A local .jsonl or .csv file survives a crash.",
                    slot.format,
                )
            elif isinstance(slot.storage, FileFeedStorage) and _has_data(path := Path(slot.storage.path)):
                if slot.feed_options.get("overwrite"):
                    logger.warning(
                        "%s is overwritten, and with crawl state its items do not come again. -o appends.",
                        path,
                    )
                elif slot.format in _JSON_LINES:
                    _end_last_line(path)

    def flush(self, *, to_disk: bool) -> None:
        for slot in self._slots:
            if slot.file and _is_streamed(slot) and not slot.file.closed:
                slot.file.flush()
                if (
                    to_disk
                    and isinstance(slot.storage, FileFeedStorage)
                    and Path(slot.storage.path).is_file()
                ):
                    os.fsync(slot.file.fileno())

    def stored(self) -> bool:
        """Once the feeds have closed: whether they all reached their destination."""
        return not any(key.startswith("feedexport/failed_count") for key in self._crawler.stats.get_stats())


def _is_streamed(slot: FeedSlot) -> bool:
    local = isinstance(slot.storage, (FileFeedStorage, StdoutFeedStorage))
    return local and slot.format in _STREAMED_FORMATS and "postprocessing" not in slot.feed_options


def _has_data(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


def _end_last_line(path: Path) -> None:
    """Cut off half an item, which is not done and comes again, so that the next one is not glued to it."""
    with path.open("r+b") as file:
        with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            start = data.rfind(b"\n") + 1
            last = data[start:]
        if not last:
            return
        try:
            json.loads(last)
        except ValueError:
            logger.warning("Removed half an item from the end of %s", path)
            file.truncate(start)
        else:
            file.seek(0, os.SEEK_END)
            file.write(b"\n")
