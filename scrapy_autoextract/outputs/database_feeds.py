"""Tells which of the feeds are databases. Importing it does not load SQLAlchemy."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from scrapy.settings import Settings

DATABASES_SETTING = "_AUTOEXTRACT_DATABASES"

_URL = re.compile(r"(?i)(?:sqlite|postgres(?:ql)?|mysql|mariadb|mssql|oracle)(?:\+\w+)?://")
_FILE = re.compile(r"(?i)(?!\w{2,}://).*\.(?:db|sqlite3?)")
_FORMATS = ("db", "sqlite", "sqlite3")


def is_database(uri: str, options: dict[str, Any] | None = None) -> bool:
    stated = (options or {}).get("format")
    return bool(_URL.match(uri) or stated in _FORMATS or (not stated and _FILE.fullmatch(uri)))


def take_database_feeds(settings: Settings) -> None:
    """Move them out of ``FEEDS``: Scrapy cannot write them, and would log their passwords."""
    feeds = settings.getdict("FEEDS")
    databases = {
        str(uri): dict(options or {}) for uri, options in feeds.items() if is_database(str(uri), options)
    }
    if databases:
        priority = settings.getpriority("FEEDS") or 0
        del settings["FEEDS"]
        settings.set(
            "FEEDS", {uri: options for uri, options in feeds.items() if str(uri) not in databases}, priority
        )
        settings.set(DATABASES_SETTING, databases, priority)
