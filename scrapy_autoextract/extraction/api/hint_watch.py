"""Says once for each site which hints have stopped matching."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Callable

    from ..page_result import PageResult


class HintWatch:
    """*warn* is given the site and a message."""

    def __init__(self, warn: Callable[[str, str], None]) -> None:
        self._warn = warn
        self._said: set[tuple[str, str]] = set()
        self._has_dropped: dict[tuple[str, str], bool] = {}

    def see(self, site: str, page: str, reading: PageResult) -> None:
        for hint in reading.stale_hints:
            if (site, hint) not in self._said:
                self._said.add((site, hint))
                outcome = (
                    "the field is empty" if hint.startswith("extra.") else "the automatic result is used"
                )
                self._warn(site, f"the hint {hint} matches nothing on {page}; {outcome}")
        for selector, matched in reading.drops.items():
            self._has_dropped[site, selector] = matched or self._has_dropped.get((site, selector), False)

    def close(self) -> None:
        """Warn of `drop` hints that never matched. They may match on few pages, so this is known only at the end."""
        for (site, selector), matched in self._has_dropped.items():
            if not matched:
                self._warn(site, f'the hint drop = "{selector}" matched nothing on any page')
