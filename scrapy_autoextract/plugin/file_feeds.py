"""The outputs that Scrapy cannot write: Atom, Parquet, and any file whose name holds the site or a label."""

from __future__ import annotations

import re
from collections import defaultdict
from datetime import UTC, datetime
from functools import cached_property, partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from scrapy.extensions.feedexport import ItemFilter
from scrapy.utils.conf import feed_complete_default_values_from_settings
from scrapy.utils.misc import build_from_crawler, load_object
from w3lib.url import file_uri_to_path

from ..options.settings import PREFIX, SettingError
from ..outputs.atom import AtomFeed
from ..outputs.database_feeds import is_database
from ..outputs.exported_file import ExportedFile
from ..outputs.feeds import is_streamed
from ..outputs.markdown_folder import MarkdownFolder
from ..outputs.names import filled_name
from ..outputs.splitting import SplitOutput, file_name
from .meta import source_of

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from scrapy.crawler import Crawler
    from scrapy.settings import BaseSettings, Settings

    from ..crawling.sources import Source, Sources
    from ..options.settings import RunOptions
    from ..outputs.parquet import Spool
    from ..outputs.writing import Output

FILES_SETTING = "_AUTOEXTRACT_FILES"
OWN_FORMATS = ("atom", "parquet")

_PARAMETER = re.compile(r"%\(([^)]*)\)")
_SITE, _MARKDOWN, _DATABASE = "site", "markdown folder", "database"


def take_file_feeds(settings: Settings, options: RunOptions, spider: Any) -> None:
    """Move them out of ``FEEDS``. Each gets the option ``split_by``, and its name's other parameters filled in."""
    labels = {name for start in getattr(spider, "autoextract_starts", ()) for name in start.labels}
    feeds = {str(uri): dict(feed or {}) for uri, feed in settings.getdict("FEEDS").items()}
    folders = {str(options.markdown_dir): {"format": _MARKDOWN}} if options.markdown_dir else {}
    taken, left = {}, settings.getdict("FEEDS")
    for uri, feed in (feeds | folders).items():
        if is_database(uri, feed):
            feed["format"] = _DATABASE
        kind = feed.setdefault("format", Path(uri).suffix[1:])
        given = name_parameters(spider, feed.get("uri_params", settings["FEED_URI_PARAMS"]), uri)
        split_by = [
            name for name in _PARAMETER.findall(uri) if name in {_SITE, *labels} and name not in given
        ]
        if split_by or (kind in OWN_FORMATS and kind not in settings["FEED_EXPORTERS"]):
            name = filled_name(_local_path(uri), given | {name: f"%({name})s" for name in split_by})
            taken[name] = feed | {"split_by": split_by}
            left = {other: value for other, value in left.items() if str(other) != uri}
    if not taken:
        return
    priority = settings.getpriority("FEEDS") or 0
    del settings["FEEDS"]
    settings.set("FEEDS", left, priority)
    settings.set(FILES_SETTING, taken, priority)
    if any(feed["format"] == "atom" for feed in taken.values()):
        settings.set(PREFIX + "FORMATS", [*options.formats, "html"], "cmdline")


def name_parameters(spider: Any, function: Any, uri: str) -> dict[str, Any]:
    """Return what Scrapy would offer to the name *uri*. *function* is the feed's ``uri_params``."""
    if "%(" not in uri:
        return {}
    now = datetime.now(UTC)
    times = {"time": now.replace(microsecond=0), "batch_time": now}
    given = {name: getattr(spider, name) for name in _PARAMETER.findall(uri) if hasattr(spider, name)}
    given |= {name: time.isoformat().replace(":", "-") for name, time in times.items()} | {"batch_id": 1}
    if not function:
        return given
    given = {name: getattr(spider, name) for name in dir(spider)} | given
    return dict(load_object(function)(given, spider) or given)


def _local_path(uri: str) -> str:
    if uri.startswith("file:"):
        return file_uri_to_path(uri)
    if re.match(r"\w{2,}://|stdout:", uri) and not uri.startswith("sqlite:///"):
        raise SettingError(
            f"{uri}: expected a local file for Atom, for Parquet, and for a name with the site or a label"
        )
    return uri.removeprefix("sqlite:///")


def audience_labels(settings: BaseSettings) -> set[str]:
    """Return the labels that choose an output."""
    return {name for feed in settings.getdict(FILES_SETTING).values() for name in feed["split_by"]} - {_SITE}


def splits_markdown(settings: BaseSettings) -> bool:
    return any(feed["format"] == _MARKDOWN for feed in settings.getdict(FILES_SETTING).values())


class FileFeeds:
    """Opens what `take_file_feeds` took. *check* refuses a path that the crawl uses for something else."""

    def __init__(
        self,
        crawler: Crawler,
        options: RunOptions,
        sources: Sources,
        warn: Callable[[str], None],
        check: Callable[[str], None],
    ) -> None:
        self._crawler, self._options, self._sources = crawler, options, sources
        self._warn, self._check = warn, check

    def open(self) -> list[Output]:
        return [self._split(*feed) for feed in self._crawler.settings.getdict(FILES_SETTING).items()]

    def _split(self, template: str, feed: dict[str, Any]) -> Output:
        feed = feed_complete_default_values_from_settings(feed, self._crawler.settings)
        kind, split_by = feed["format"], feed["split_by"]
        if feed["batch_item_count"] and kind not in (_MARKDOWN, _DATABASE, "atom"):
            raise SettingError(f"{template} cannot be written in batches; set its batch_item_count to 0")
        sources_of: defaultdict[str, list[Source]] = defaultdict(list)
        for source in self._sources:
            sources_of[_name(template, split_by, source)].append(source)

        def name_of(response: Any) -> str:
            request = getattr(response, "request", None)
            return _name(template, split_by, request and source_of(request, self._sources))

        return SplitOutput(
            sources_of if split_by else [template],
            name_of,
            lambda name: self._open_one(name, feed, sources_of[name]),
            streamed=kind in (_MARKDOWN, _DATABASE, "atom") or is_streamed(feed),
            holds_files=kind == _DATABASE,
            accepts=load_object(feed.get("item_filter", ItemFilter))(feed).accepts,
        )

    def _open_one(self, name: str, feed: dict[str, Any], sources: Sequence[Source]) -> Output:
        self._check(name)
        path, kind, options, overwrite = (
            Path(name),
            feed["format"],
            self._options,
            bool(feed.get("overwrite")),
        )
        exporters = self._crawler.settings.getwithbase("FEED_EXPORTERS")
        if exporters.get(kind):
            arguments = {name: feed[name] for name in ("encoding", "indent")} | feed["item_export_kwargs"]
            build = partial(build_from_crawler, load_object(exporters[kind]), self._crawler)
            return ExportedFile(path, feed, partial(build, fields_to_export=feed["fields"], **arguments))
        if kind == _MARKDOWN:
            return MarkdownFolder(path, options.field_map, mirrors=options.mirrors_paths)
        if kind == _DATABASE:
            from ..outputs.database import Database  # SQLAlchemy is slow to import

            return Database(name, feed, options.field_map)
        if kind == "atom":
            title, urls = _title(feed["split_by"], sources) or path.stem, [source.url for source in sources]
            return AtomFeed(path, options, title, urls, self._warn, overwrite=overwrite)
        if kind != "parquet":
            raise SettingError(f"{name}: unknown format {kind!r}")
        if not find_spec("pyarrow"):
            raise SettingError("Parquet needs pyarrow; install scrapy-autospider[parquet]")
        from ..outputs.parquet import ParquetFile

        return ParquetFile(path, options.field_map, self._spool, overwrite=overwrite)

    @cached_property
    def _spool(self) -> Spool:
        from ..outputs.parquet import Spool

        return Spool()


def _value(name: str, source: Source | None) -> str:
    return "" if source is None else source.site if name == _SITE else source.labels.get(name, "")


def _name(template: str, split_by: Sequence[str], source: Source | None) -> str:
    values = {name: _value(name, source) for name in split_by}
    if _SITE in values:
        values[_SITE] = values[_SITE].replace(":", "_")  # before a port
    return filled_name(template, {name: file_name(value) for name, value in values.items()})


def _title(split_by: Sequence[str], sources: Sequence[Source]) -> str:
    names = split_by or [_SITE] * (len({source.site for source in sources}) == 1)
    return ", ".join(filter(None, (_value(name, source) for name in names for source in sources[:1])))
