"""Opens the outputs and the state store that the settings name."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

from scrapy.extensions.feedexport import FeedExporter

from ..crawling.ports import StateError
from ..options.secrets import redacted
from ..options.settings import SettingError
from ..outputs.database_feeds import DATABASES_SETTING
from ..outputs.exporters import CsvExporter, CsvLayout
from ..outputs.feeds import FeedExports, FeedOutput
from ..outputs.markdown_folder import MarkdownFolder
from ..outputs.names import filled_name
from ..state.sqlite import SqliteBackend
from ..state.store import StateStore
from .component import built_by_addon, has_component
from .file_feeds import FILES_SETTING, FileFeeds, name_parameters, splits_markdown

if TYPE_CHECKING:
    from io import BytesIO

    from scrapy.crawler import Crawler
    from scrapy.settings import BaseSettings

    from ..crawling.report import Report
    from ..crawling.sources import Sources
    from ..options.settings import RunOptions
    from ..outputs.writing import Output
    from ..state.job_folder import JobFolder
    from ..state.store import Backend


def open_outputs(
    crawler: Crawler, config: RunOptions, sources: Sources, report: Report, *, with_feeds: bool
) -> list[Output]:
    """Without *with_feeds*, Scrapy writes the feeds as it would without us."""
    outputs: list[Output] = []
    if with_feeds and (exports := FeedExports.of(crawler)):
        for _, path, _ in exports.feeds():
            _check_apart(path, config)
        outputs.append(FeedOutput(exports, has_state=bool(config.state)))
    elif (
        with_feeds
        and crawler.settings.getdict("FEEDS")
        and has_component(crawler.settings, "EXTENSIONS", FeedExporter)
    ):
        raise SettingError("Scrapy cannot write the feeds as they are set up, for the reason logged above")
    outputs += FileFeeds(
        crawler, config, sources, report.warn_of_run, lambda path: _check_apart(path, config)
    ).open()
    if config.markdown_dir and not splits_markdown(crawler.settings):
        outputs.append(MarkdownFolder(config.markdown_dir, config.field_map, mirrors=config.mirrors_paths))
    for template, options in crawler.settings.getdict(DATABASES_SETTING).items():
        from ..outputs.database import Database  # SQLAlchemy is slow to import

        uri = filled_name(template, name_parameters(crawler.spider, None, template))
        _check_apart(uri.removeprefix("sqlite:///"), config)
        outputs.append(Database(uri, options, config.field_map))
    return outputs


def _check_apart(path: str | None, options: RunOptions) -> None:
    if not path or ((file := Path(path).expanduser()).exists() and not file.is_file()):
        return  # a device such as /dev/stdout can take both
    for role, other in ("crawl state", options.state), ("report", options.report):
        if other and file.resolve() == Path(other).expanduser().resolve():
            raise SettingError(f"{path} is the {role}; expected another file for the items")


def open_store(crawler: Crawler, options: RunOptions, sources: Sources, job: JobFolder | None) -> StateStore:
    try:
        if options.uses_redis:
            return StateStore(_open_redis(crawler, options, sources))
        path = Path(options.state).expanduser() if options.state else job.state_file if job else None
        return StateStore(SqliteBackend(path, sources, job.resumed_run if job else None))
    except StateError as error:
        raise SettingError(str(error)) from None


def _open_redis(crawler: Crawler, options: RunOptions, sources: Sources) -> Backend:
    from scrapy_redis.connection import get_redis_from_settings  # Redis is an extra

    from ..state.redis import RedisBackend

    settings, name = crawler.settings.copy(), getattr(crawler.spider, "name", "")
    settings.frozen = False
    settings.setdict({"REDIS_URL": options.state, "REDIS_DECODE_RESPONSES": False}, 1000)
    queue_keys = [
        settings.get(f"SCHEDULER_{kind}_KEY", f"%(spider)s:{default}") % {"spider": name}
        for kind, default in (("QUEUE", "requests"), ("DUPEFILTER", "dupefilter"))
    ]
    outputs = [
        redacted(uri) if "://" in uri else str(Path(uri).absolute())
        for uri in output_names(settings, options)
        if not uri.startswith("stdout:")
    ]
    return RedisBackend(
        lambda: get_redis_from_settings(settings), name, sources, outputs, options.lease_time, queue_keys
    )


def output_names(settings: BaseSettings, options: RunOptions) -> list[str]:
    names = [*settings.getdict("FEEDS"), *settings.getdict(DATABASES_SETTING), options.markdown_dir]
    return [str(name) for name in (*names, *settings.getdict(FILES_SETTING)) if name]


class CsvFeedExporter(CsvExporter):
    @classmethod
    def from_crawler(cls, crawler: Crawler, file: BytesIO, **options: Any) -> CsvExporter:
        return cls(file, built_by_addon(crawler, CsvLayout), **options)
