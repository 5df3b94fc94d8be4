"""Lets a class that Scrapy instantiates return the instance that `wiring` has built."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypeVar

from scrapy.utils.misc import load_object

from ..options.settings import SettingError

if TYPE_CHECKING:
    from scrapy.crawler import Crawler
    from scrapy.settings import BaseSettings

T = TypeVar("T")


class Builder:
    """The extension that builds the shared objects."""

    def build(self, kind: type[T]) -> T:
        raise NotImplementedError


def built_by_addon(crawler: Crawler, kind: type[T]) -> T:
    if (builder := crawler.get_extension(Builder)) is None:
        raise SettingError('add ADDONS = {"scrapy_autoextract.Addon": 500} to the settings')
    return builder.build(kind)


class Component:
    @classmethod
    def from_crawler(cls: type[T], crawler: Crawler) -> T:
        return built_by_addon(crawler, cls)


def has_component(settings: BaseSettings, name: str, kind: Any) -> bool:
    """Return whether the setting *name* has *kind*, or a subclass of it, switched on."""
    listed = (load_object(path) for path, order in settings.getwithbase(name).items() if order is not None)
    return any(
        isinstance(component, type) and issubclass(component, load_object(kind)) for component in listed
    )
