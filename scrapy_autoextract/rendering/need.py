"""Decides whether a page needs a browser, and whether rendering it added anything."""

from __future__ import annotations

import asyncio
import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..crawling.ports import Rendering
    from ..extraction.page_result import PageResult, Role

_SHORT_BODY = 400
_TRIES = 3
_MOST_SHAPES = 5000
_CONSENT = re.compile(
    r"cookie|consent|gdpr|(?:accept|reject) all|our partners"
    r"|akzeptieren|einwilligung|tout accepter|クッキー|隐私|쿠키",
    re.IGNORECASE,
)


@dataclass
class Verdict:
    """The results so far of rendering pages of one URL pattern."""

    gains: int = 0
    misses_in_a_row: int = 0
    _running: int = 0
    _ended: asyncio.Event = field(default_factory=asyncio.Event)

    async def begin(self) -> bool:
        """Return whether to render. Until rendering has helped with a pattern, only a few of its pages are tried."""
        while self.misses_in_a_row < _TRIES + self.gains:
            if self.gains or self._running + self.misses_in_a_row < _TRIES:
                self._running += 1
                return True
            self._ended.clear()
            await self._ended.wait()
        return False

    def end(self, gained: bool | None) -> None:
        """Record whether rendering added anything. *gained* is ``None`` after a failed render, which is not counted."""
        if gained is not None:
            self.gains += gained
            self.misses_in_a_row = 0 if gained else self.misses_in_a_row + 1
        self._running -= 1
        self._ended.set()


class Verdicts(dict[str, Verdict]):
    def __missing__(self, shape: str) -> Verdict:
        if len(self) >= _MOST_SHAPES:
            del self[next(iter(self))]
        return self.setdefault(shape, Verdict())


def is_unfinished(result: PageResult) -> bool:
    return not result.is_list and result.detail["status"] == "needs_rendering"


def needs_browser(
    result: PageResult, role: Role | None, verdict: Verdict, *, opens_rows: bool = False
) -> bool:
    """*role* is ``None`` for a page that goes to the user's own callback, or that no list linked to."""
    if result.is_list:
        is_turned = result.next_page or result.next_form
        may_open = opens_rows and not result.entries and result.scripted
        return role is not None and (
            may_open or (not is_turned and (result.control is not None or result.endless))
        )
    if is_unfinished(result):
        return not (result.frames and role in ("auto", "list"))
    detail = result.detail
    if detail["status"] == "blocked":
        # The browser can answer a consent overlay, but not a login or a robot check.
        return result.scripted and bool(_CONSENT.search(detail["content"] or ""))
    if not result.scripted or detail["status"] not in ("ok", "empty", "list"):
        return False
    if role == "list":
        return not result.frames
    thin = len((detail["content"] or "").encode()) < _SHORT_BODY
    blank = role == "detail" and detail["status"] == "empty" and not detail["images"]
    return blank or (thin and verdict.gains > 0)


def is_same_article(built: PageResult, rendered: PageResult | None) -> bool:
    def fields(result: PageResult) -> object:
        return {**result.detail, "confidence": None}, result.product, result.extra, result.next_part

    return rendered is not None and fields(built) == fields(rendered)


def has_gained(plain: PageResult, rendered: PageResult, rendering: Rendering) -> bool:
    if rendered.is_list:
        if plain.is_weak_list and rendered.entries and rendered.entries != plain.entries:
            return True
        rows, before = rendering.rows or rendered.rows or rendered.entries, plain.rows or plain.entries
        has_links = rendering.opens_on_click or any(row["url"] for row in rows)
        has_pager = rendering.following or rendered.next_page or rendered.next_form
        return (
            len(rows) > len(before) * plain.is_list
            or (has_links and not plain.entries)
            or bool(has_pager and not (plain.next_page or plain.next_form))
        )
    earlier, later = (len(result.detail["content"] or "") for result in (plain, rendered))
    if plain.is_list or is_unfinished(rendered):
        return False
    return later > 1.2 * earlier or (plain.detail["status"] != "ok" and rendered.detail["status"] == "ok")
