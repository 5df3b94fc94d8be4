"""Which render mode holds for a request."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..options.settings import RENDER_MODES, SettingError

if TYPE_CHECKING:
    from scrapy import Request

    from ..options.settings import RunOptions


def render_mode(request: Request, config: RunOptions) -> str:
    """The request's own choice comes first, then a hint, then the setting."""
    options = request.meta.get("autoextract", {})
    mode = options.get("render") if isinstance(options, dict) else ""
    if mode not in (None, *RENDER_MODES) or set(options) - {"render"}:
        raise SettingError(
            f'meta["autoextract"] is {options!r}; expected {{"render": one of {", ".join(RENDER_MODES)}}}'
        )
    if mode or request.meta.get("playwright"):
        return mode or "always"
    hint = config.hints.for_page(request.url)
    return (hint and hint.render) or config.render
