"""Results as they are inside: with their nodes, scores and runner-ups."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from .entries import Entry, Row
    from .results import Detail


@dataclass(frozen=True)
class Candidate:
    """One possible value of a field."""

    value: str
    score: float
    node: int | None = None
    """``None`` where the value is not from one element."""


class RowRegion(NamedTuple):
    """The part of the page that belongs to one row of a list."""

    node: int
    """Its element; the first of them where it is several siblings."""
    start: int
    stop: int
    """With `start`, its slots."""
    url: str | None = None
    links: tuple[int, ...] = ()
    """Those of its links that lead to `url`."""
    is_link_only: bool = False
    """Its element is shared with many other entries, so only its link is read."""


@dataclass(frozen=True, slots=True)
class FoundEntry:
    entry: Entry
    score: float
    link: int
    record: int
    """The element that holds the entry; the first of them where it is several siblings."""
    title_node: int


@dataclass(frozen=True)
class FoundRow:
    row: Row
    score: float
    record: int
    """The row's element."""
    title_node: int
    """The element that holds the title: what to click to open a row with no link."""


@dataclass(frozen=True)
class ListFinding:
    entries: list[FoundEntry] = field(default_factory=list)
    """In page order."""
    runner_ups: list[list[FoundEntry]] = field(default_factory=list)
    """A few groups of links that were left out, best first; only title and URL are filled."""
    records: list[RowRegion] = field(default_factory=list)
    """What each of `entries` was read from."""


@dataclass(frozen=True)
class PagerForm:
    """A form submission that gives the next page."""

    url: str
    method: str
    fields: tuple[tuple[str, str], ...]
    encoding: str = "utf-8"


@dataclass(frozen=True)
class PagerFinding:
    url: str | None = None
    candidates: list[Candidate] = field(default_factory=list)
    """Best first; each value is a URL."""
    control: int | None = None
    """What a browser must click where there is no `url`: "next", "load more" or the next number."""
    form: PagerForm | None = None
    """What a click on `control` would send, where that can be built with no browser."""
    has_more: bool = False
    """The page shows that a later page exists, whether or not a way to it was found."""


@dataclass(frozen=True)
class DetailFinding:
    detail: Detail
    body: list[int] = field(default_factory=list)
    """The body's indexes in `Tree.lines`."""
    candidates: dict[str, list[Candidate]] = field(default_factory=dict)
    """For ``title``, ``datetime``, ``authors`` and ``content``: the choice first, then its runner-ups."""
