"""Crawl list-to-detail sites with no hand-written selector."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .extraction.api.details import (
    extract_content,
    extract_datetime,
    extract_detail,
    extract_posts,
    extract_product,
    extract_title,
)
from .extraction.api.hinting import learn_hints
from .extraction.api.lists import (
    extract_list,
    extract_next_page,
    extract_rows,
    is_detail,
    is_list,
    probability_of_detail,
    probability_of_list,
)
from .extraction.document.page import Page
from .extraction.types.entries import Entry, Row
from .extraction.types.results import Detail, Post, Product, Variant
from .records import extract_record
from .version import __version__

if TYPE_CHECKING:
    from .api import CrawlError, acrawl, crawl
    from .options.settings import SettingError
    from .pipelines import AutoExtractPipeline
    from .plugin.addon import Addon
    from .spiders import AutoExtractMixin, AutoSpider

__all__ = [
    "Addon",
    "AutoExtractMixin",
    "AutoExtractPipeline",
    "AutoSpider",
    "CrawlError",
    "Detail",
    "Entry",
    "Page",
    "Post",
    "Product",
    "Row",
    "SettingError",
    "Variant",
    "__version__",
    "acrawl",
    "crawl",
    "extract_content",
    "extract_datetime",
    "extract_detail",
    "extract_list",
    "extract_next_page",
    "extract_posts",
    "extract_product",
    "extract_record",
    "extract_rows",
    "extract_title",
    "is_detail",
    "is_list",
    "learn_hints",
    "probability_of_detail",
    "probability_of_list",
]

_LOADED_ON_USE = {
    "Addon": "plugin.addon",
    "AutoExtractMixin": "spiders",
    "AutoExtractPipeline": "pipelines",
    "AutoSpider": "spiders",
    "CrawlError": "api",
    "SettingError": "options.settings",
    "acrawl": "api",
    "crawl": "api",
}


def __getattr__(name: str) -> Any:
    if name not in _LOADED_ON_USE:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_LOADED_ON_USE[name]}"), name)
