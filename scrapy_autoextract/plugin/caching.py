"""``--cache`` and ``--offline``, on Scrapy's HTTP cache."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from scrapy.extensions.httpcache import FilesystemCacheStorage

from ..options.settings import SettingError
from ..outputs.appending import check_writable
from .internals import cache_entry_folder
from .private_network import Refused

if TYPE_CHECKING:
    from scrapy import Request, Spider
    from scrapy.http import Response
    from scrapy.settings import Settings

    from ..options.settings import RunOptions

# These say nothing of the page, and must not replace a good copy of it.
_NOT_KEPT = [304, 408, 429, *range(500, 600)]


def use_cache(settings: Settings, options: RunOptions) -> None:
    if options.cache is None:
        if options.offline:
            raise SettingError(
                "AUTOEXTRACT_OFFLINE (--offline) needs AUTOEXTRACT_CACHE (--cache) to read from"
            )
        return
    if not options.offline:
        check_writable(options.cache / "entry")
    elif not options.cache.is_dir():
        raise SettingError(f"there is no cache at {options.cache}; crawl once without --offline to fill it")
    # The flags ask for exactly this, so they overrule a project's own cache settings.
    chosen = {
        "HTTPCACHE_ENABLED": True,
        "HTTPCACHE_DIR": str(options.cache.absolute()),
        "HTTPCACHE_STORAGE": FilesystemCacheStorage if options.offline else Recorder,
        "HTTPCACHE_POLICY": "scrapy.extensions.httpcache.DummyPolicy",
        "HTTPCACHE_IGNORE_HTTP_CODES": _NOT_KEPT,
        "HTTPCACHE_IGNORE_MISSING": False,
        "HTTPCACHE_EXPIRATION_SECS": 0,
    }
    settings.setdict(chosen, "cmdline")
    if options.offline:
        # After the cache, so that it sees only what the cache did not answer.
        settings["DOWNLOADER_MIDDLEWARES"][OfflineMiddleware] = 10_000


class Recorder(FilesystemCacheStorage):
    """Stores responses and answers no request. A crawl that read its list from the cache would never see news."""

    def retrieve_response(self, spider: Spider, request: Request) -> None:
        return None

    def store_response(self, spider: Spider, request: Request, response: Response) -> None:
        super().store_response(spider, request, response)
        # Nothing reads these two, and they may hold a token or a password.
        for name in "request_headers", "request_body":
            Path(cache_entry_folder(self, spider, request), name).unlink(missing_ok=True)


class OfflineMiddleware:
    def process_request(self, request: Request) -> None:
        raise Refused("not_cached", "it is not in the cache")
