"""Lets a class that Scrapy instantiates return the instance that `wiring` has built."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeVar

from scrapy.utils.misc import load_object

from ..options.settings import SettingError

if TYPE_CHECKING:
    from scrapy.crawler import Crawler
    from scrapy.settings import BaseSettings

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


def has_component(settings: BaseSettings, name: str, kind: type) -> bool:
    """Return whether the setting *name* has *kind*, or a subclass of it, switched on."""
    listed = (load_object(path) for path, order in settings.getwithbase(name).items() if order is not None)
    return any(isinstance(component, type) and issubclass(component, kind) for component in listed)
