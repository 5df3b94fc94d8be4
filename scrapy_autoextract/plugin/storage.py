"""Opens the outputs and the state store that the settings name."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from scrapy.extensions.feedexport import FeedExporter

from ..options.settings import SettingError
from ..outputs.database_feeds import DATABASES_SETTING
from ..outputs.feeds import FeedOutput
from ..outputs.markdown_folder import MarkdownFolder
from ..state.sqlite import SqliteStore
from ..state.store import StateError
from .component import has_component
from .internals import FeedExports

if TYPE_CHECKING:
    from scrapy.crawler import Crawler

    from ..options.settings import RunOptions
    from ..outputs.writing import Output
    from ..state.job_folder import JobFolder
    from ..state.store import Store


def open_outputs(crawler: Crawler, config: RunOptions, *, with_feeds: bool) -> list[Output]:
    """Without *with_feeds*, Scrapy writes the feeds as it would without us."""
    outputs: list[Output] = []
    if with_feeds and (exports := FeedExports.of(crawler)):
        outputs.append(FeedOutput(exports, has_state=bool(config.state)))
    elif (
        with_feeds
        and crawler.settings.getdict("FEEDS")
        and has_component(crawler.settings, "EXTENSIONS", FeedExporter)
    ):
        raise SettingError("Scrapy cannot write the feeds as they are set up, for the reason logged above")
    if config.markdown_dir:
        outputs.append(MarkdownFolder(config.markdown_dir, config.field_map, mirrors=config.mirrors_paths))
    for uri, options in crawler.settings.getdict(DATABASES_SETTING).items():
        from ..outputs.database import Database  # SQLAlchemy is slow to import

        if config.state and Path(uri.removeprefix("sqlite:///")).resolve() == Path(config.state).resolve():
            raise SettingError(f"{uri} is the crawl state; expected another file for the items")
        outputs.append(Database(uri, options, config.field_map))
    return outputs


def open_store(crawler: Crawler, config: RunOptions, job: JobFolder | None) -> Store:
    try:
        if config.uses_redis:
            return _open_redis(crawler, config)
        path = Path(config.state).expanduser() if config.state else job.state_file if job else None
        return SqliteStore(path, job.resumed_run if job else None)
    except StateError as error:
        raise SettingError(str(error)) from None


def _open_redis(crawler: Crawler, config: RunOptions) -> Store:
    from ..state.redis import RedisStore  # Redis is an extra
    from ..state.redis_connection import RedisConnection

    settings, name = crawler.settings.copy(), getattr(crawler.spider, "name", "")
    settings.frozen = False
    settings.setdict({"REDIS_URL": config.state, "REDIS_DECODE_RESPONSES": False}, 1000)
    queue, dupefilter = (
        settings.get(f"SCHEDULER_{kind}_KEY", f"%(spider)s:{default}") % {"spider": name}
        for kind, default in (("QUEUE", "requests"), ("DUPEFILTER", "dupefilter"))
    )
    return RedisStore(RedisConnection(settings), name, config.lease_time, (queue, dupefilter))
