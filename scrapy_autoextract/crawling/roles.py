"""Tells from a request's callback how its response will be read."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..plugin.meta import meta_of

if TYPE_CHECKING:
    from scrapy import Request

    from ..extraction.page_result import Role

_ROLES: dict[str, Role] = {"parse_list": "list", "parse_detail": "detail", "parse_auto": "auto"}


def role_of(request: Request, spider: Any) -> Role | None:
    """Return ``None`` if the response goes to the user's own callback, or is a feed."""
    if (meta := meta_of(request)) and meta.kind:
        return _ROLES.get(f"parse_{meta.kind}")
    callback = request.callback
    if "rule" in request.meta and hasattr(spider, "rules"):
        callback = spider.rules[request.meta["rule"]].callback
    elif callback is None and not hasattr(spider, "rules"):
        callback = spider.parse
    if getattr(callback, "__module__", None) == "scrapy_autoextract.spiders":
        return _ROLES.get(getattr(callback, "__name__", ""), "auto")
    return _ROLES.get(callback if isinstance(callback, str) else getattr(callback, "__name__", ""))
