"""Lets a class that Scrapy instantiates return the instance that `wiring` has built."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeVar

from .settings import SettingError

if TYPE_CHECKING:
    from scrapy.crawler import Crawler

T = TypeVar("T")


def built_by_addon(crawler: Crawler, kind: type[T]) -> T:
    from .wiring import Wiring  # which imports every component

    wiring = crawler.get_extension(Wiring)
    if wiring is None:
        raise SettingError('add ADDONS = {"scrapy_autoextract.Addon": 500} to the settings')
    return wiring.build(kind)


class Component:
    @classmethod
    def from_crawler(cls: type[T], crawler: Crawler) -> T:
        return built_by_addon(crawler, cls)
