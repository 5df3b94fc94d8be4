"""Tells which of Scrapy's components are switched on."""

from __future__ import annotations

from typing import TYPE_CHECKING

from scrapy.utils.misc import load_object

if TYPE_CHECKING:
    from scrapy.settings import BaseSettings


def has_component(settings: BaseSettings, name: str, kind: type) -> bool:
    """Return whether the setting *name* has *kind*, or a subclass of it, switched on."""
    listed = (load_object(path) for path, order in settings.getwithbase(name).items() if order is not None)
    return any(isinstance(component, type) and issubclass(component, kind) for component in listed)
