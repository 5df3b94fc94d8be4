"""What a hint says, and which pages it is for."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import TYPE_CHECKING
from urllib.parse import urlsplit
from zlib import crc32

if TYPE_CHECKING:
    from collections.abc import Collection, Iterable

VERSION = 1
TEXT_FIELDS = ("title", "description", "source", "site_name")
DATE_FIELDS = ("datetime", "modified")
MANY_VALUED_FIELDS = ("authors", "tags", "breadcrumbs")
RULED_FIELDS = (*TEXT_FIELDS, *DATE_FIELDS, *MANY_VALUED_FIELDS, "image")
ENTRY_FIELDS = ("title", "datetime", "summary", "image", "price")


class HintError(ValueError):
    """The hints cannot be used. The message says where, and what to change."""


@dataclass(frozen=True)
class Rule:
    """Where a field's value is."""

    css: str
    after: str = ""
    """A label in the element's text; the value is the rest of its line."""
    before: str = ""
    attribute: str = ""
    many: bool = False
    """The field is a list, with one value from each match."""
    until: str = ""
    """A selector. Matches count only up to the first such element after the first of them."""
    line: int = 0
    """Which of the element's lines holds the value: 1 is the first and -1 the last. 0 is all of them."""
    above: bool = False
    """For a field of each entry: the value is the last match before the entry's link, even outside its row."""

    @property
    def is_positional(self) -> bool:
        return ":nth-" in self.css or bool(self.line)


@dataclass(frozen=True)
class TextDrop:
    """Drops the matches of a selector whose whole text is *text*."""

    css: str
    text: str

    def __str__(self) -> str:
        return f"{self.css} with the text {self.text!r}"


@dataclass(frozen=True)
class Hint:
    entries: tuple[str, ...] = ()
    """The file's ``list``."""
    next: tuple[str, ...] = ()
    content: tuple[str, ...] = ()
    drop: tuple[str | TextDrop, ...] = ()
    fields: tuple[tuple[str, Rule], ...] = ()
    extra: tuple[tuple[str, Rule], ...] = ()
    render: str | None = None
    timezone: str | None = None
    entry: tuple[tuple[str, Rule], ...] = ()
    """Fields inside each entry of a list."""
    exclude: tuple[str, ...] = ()
    """Links, or elements around them, whose entries are left out."""
    include: tuple[str, ...] = ()
    """Links, or elements around them, that are entries in addition to those of `entries` or the automatic list."""

    def then(self, later: Hint) -> Hint:
        """Merge two hints. The later one wins, except that `drop`, `include` and `exclude` are combined."""
        return Hint(
            later.entries or self.entries,
            later.next or self.next,
            later.content or self.content,
            tuple(dict.fromkeys(self.drop + later.drop)),
            tuple(dict(self.fields + later.fields).items()),
            tuple(dict(self.extra + later.extra).items()),
            later.render or self.render,
            later.timezone or self.timezone,
            tuple(dict(self.entry + later.entry).items()),
            tuple(dict.fromkeys(self.exclude + later.exclude)),
            tuple(dict.fromkeys(self.include + later.include)),
        )


@dataclass(frozen=True)
class Scoped:
    hint: Hint
    site: str = ""
    """A host, perhaps with a port. Empty is every site."""
    url: re.Pattern[str] | None = None

    @property
    def scope(self) -> str:
        """Its ``site`` and ``url`` in brackets, to follow its number in a message."""
        keys = {"site": self.site, "url": self.url.pattern if self.url else ""}
        written = ", ".join(f'{key} = "{value}"' for key, value in keys.items() if value)
        return f" ({written})" if written else ""


class Hints:
    """All of a file, in its order."""

    def __init__(self, hints: Iterable[Scoped] = ()) -> None:
        self._all = list(hints)
        self._by_site: dict[str, list[int]] = defaultdict(list)
        for position, scoped in enumerate(self._all):
            self._by_site[scoped.site].append(position)

    def __bool__(self) -> bool:
        return bool(self._all)

    @cached_property
    def digest(self) -> str:
        """Changes whenever any hint does."""
        # Crawl state stores the digest, so a key that a rule does not use must not change it.
        return str(crc32(repr(self._all).replace(", above=False", "").encode(errors="replace")))

    @property
    def extra_fields(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for scoped in self._all for name, _ in scoped.hint.extra))

    def for_page(self, url: str | None) -> Hint | None:
        """Return the hints for *url* as one, or ``None`` if there are none."""
        found = [self._all[position].hint for position in self.positions_for(url)]
        return reduce(Hint.then, found) if found else None

    def positions_for(self, url: str | None) -> list[int]:
        """Return the positions, from 0, of the tables that apply to *url*."""
        if not self._all:
            return []
        of_site = sorted(at for site in _sites_of(url or "") for at in self._by_site.get(site, ()))
        return [at for at in of_site if not (pattern := self._all[at].url) or pattern.search(url or "")]

    def unused(self, used: Collection[int], start_urls: Iterable[str]) -> list[str]:
        """Describe each table that applied to no page. *used* holds the positions of those that did.

        One file may serve many crawls, so a table for another site is reported only if no table applied.
        """
        crawled = {""}.union(*map(_sites_of, start_urls))
        return [
            f"hint {position + 1}{scoped.scope}"
            for position, scoped in enumerate(self._all)
            if position not in used and (not used or scoped.site in crawled)
        ]


def site_name(url: str) -> str:
    """Return the ``site`` of a hint for *url*, or nothing if it has no host.

    >>> site_name("https://www.News.example/world/"), site_name("http://bücher.example:8000")
    ('news.example', 'xn--bcher-kva.example:8000')
    """
    try:
        parts = urlsplit(url)
        host = (parts.hostname or "").removeprefix("www.").rstrip(".").encode("idna").decode()
        host = f"[{host}]" if ":" in host else host
        return host if parts.port in (None, 80, 443) else f"{host}:{parts.port}"
    except ValueError:
        return ""


def _sites_of(url: str) -> set[str]:
    """Return every ``site`` that covers *url*: its host and the domains above, with the port and without."""
    site = site_name(url)
    hosts = site.split("."), re.sub(r":\d+$", "", site).split(".")
    return {".".join(labels[start:]) for labels in hosts for start in range(len(labels) + 1)}
