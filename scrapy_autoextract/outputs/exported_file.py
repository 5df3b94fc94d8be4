"""One of many local files in one of Scrapy's feed formats. Scrapy's own feeds would each keep a handle open."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from scrapy.extensions.postprocessing import PostProcessingManager

from .appending import check_writable, prepare_for_appending
from .feeds import is_streamed
from .files import AppendedFile, writing_to

if TYPE_CHECKING:
    from collections.abc import Callable
    from pathlib import Path

    from scrapy.exporters import BaseItemExporter


class ExportedFile:
    """Implements `Output`. *options* are those of its feed, and *new_exporter* takes the file to write to."""

    def __init__(
        self, path: Path, options: dict[str, Any], new_exporter: Callable[[Any], BaseItemExporter]
    ) -> None:
        check_writable(path)
        if not options.get("overwrite") and path.is_file() and path.stat().st_size:
            prepare_for_appending(path, options)
        self._path, self._options, self._new_exporter = path, options, new_exporter
        self.streamed = is_streamed(options)
        self._exporter: BaseItemExporter | None = None

    def _started(self) -> BaseItemExporter:
        """The file is left as it is until now, in case the crawl is refused."""
        if self._exporter is None:
            self._file = AppendedFile(self._path, overwrite=bool(self._options.get("overwrite")))
            file: Any = self._file
            plugins = self._options.get("postprocessing")
            self._stream = PostProcessingManager(plugins, file, self._options) if plugins else file
            self._exporter = self._new_exporter(self._stream)
            self._exporter.start_exporting()
        return self._exporter

    def write(self, item: Any, response: Any) -> None:
        with writing_to(self._path):
            self._started().export_item(item)

    def flush(self, *, to_disk: bool) -> None:
        with writing_to(self._path):
            if to_disk and self._exporter:
                self._file.sync()

    def close(self) -> None:
        if self._exporter or self._options["store_empty"]:
            with writing_to(self._path):
                self._started().finish_exporting()
                self._stream.close()
                self._file.sync()
