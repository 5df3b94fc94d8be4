"""Which links a crawl may follow, and which dates it wants."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import date
from functools import cache, lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING
from urllib.parse import unquote, urljoin, urlsplit

from tldextract import TLDExtract

from .urls import url_key

if TYPE_CHECKING:
    import re
    from collections.abc import Iterable, Sequence

    from ..options.settings import SiteOptions


class Scope:
    def __init__(self, options: SiteOptions, allowed_domains: Iterable[str] = ()) -> None:
        self._options = options
        self._allowed_domains = [domain.lower() for domain in allowed_domains if domain]
        self.homes: set[str] = set()
        """The domains of the start URL and of where it leads today, between which a moved site redirects."""

    def includes(self, url: str, landing: str) -> bool:
        """Return whether *url* is on the site whose start URL led to *landing*."""
        own = self._allowed_domains or [registered_domain(host_of(landing)), *self.homes]
        return is_under(host_of(url), [*own, *self._options.domains])

    def skip_reason(self, url: str, landing: str, *, article: bool) -> str | None:
        """Return why *url* is left out, if it is."""
        if not self.includes(url, landing):
            return "offsite"
        if _matches(self._options.deny, url) or (article and not self.allows_article(url)):
            return "pattern"
        return None

    def names_article(self, url: str) -> bool:
        """Return whether *url* matches the user's ``AUTOEXTRACT_ALLOW``."""
        return _matches(self._options.allow, url)

    def is_in_folder(self, url: str, folder: str) -> bool:
        return f"{url_key(url).partition('?')[0].partition('#')[0]}/".startswith(f"{url_key(folder)}/")

    def allows_article(self, url: str) -> bool:
        return not self._options.allow or _matches(self._options.allow, url)


def folder_of(url: str, links: Sequence[str]) -> str:
    """Return the folder that `pages` mode stays in. ``/docs`` counts as a folder if most of its links lead into it.

    >>> folder_of("https://a.example/docs/intro.html?v=1", [])
    'https://a.example/docs/'
    """
    above, own = urljoin(url, "."), urlsplit(url)._replace(query="", fragment="").geturl() + "/"
    inside = [link.startswith(own) for link in links if link.startswith(above)]
    return own if any(inside) and 2 * sum(inside) >= len(inside) else above


def host_of(url: str) -> str:
    host = (urlsplit(url).hostname or "").rstrip(".")
    try:
        return host if host.isascii() else host.encode("idna").decode()
    except UnicodeError:
        return host


def is_under(host: str, domains: Iterable[str]) -> bool:
    return any(domain in ("*", host) or host.endswith(f".{domain}") for domain in domains)


@lru_cache(4096)
def registered_domain(host: str) -> str:
    """Return the part of *host* that its owner registered; an address stays whole.

    >>> [registered_domain(host) for host in ("news.example.co.uk", "me.github.io", "a.b.test", "127.0.0.1")]
    ['example.co.uk', 'me.github.io', 'b.test', '127.0.0.1']
    """
    if ":" in host or host.rpartition(".")[2].isdecimal():
        return host
    suffix = _splitter()(host).suffix
    return ".".join(host.split(".")[-suffix.count(".") - 2 :])


@cache
def _splitter() -> TLDExtract:
    # Use the suffix list that ships with the library, so that nothing is downloaded unasked.
    return TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)


def _matches(patterns: Iterable[re.Pattern[str]], url: str) -> bool:
    return any(pattern.search(url) or pattern.search(unquote(url)) for pattern in patterns)


@dataclass(frozen=True)
class Period:
    """Dates are compared as the page states them, ignoring time zones."""

    since: str | None
    until: str | None

    def is_before(self, when: str) -> bool:
        return self.since is not None and when[: len(self.since)] < self.since[: len(when)]

    def excludes(self, when: str | None) -> bool:
        if when is None:
            return False
        return self.is_before(when) or (self.until is not None and when[: len(self.until)] > self.until)

    def surely_excludes(self, listed: str | None) -> bool:
        """Return whether a list's date is over a day outside the period. Its pages may use another zone."""
        if listed is None or not self.excludes(listed):
            return False
        day = date.fromisoformat(listed[:10])
        return all(
            abs(day - date.fromisoformat(end[:10])).days > 1 for end in (self.since, self.until) if end
        )

    def is_passed(self, dates: Iterable[str | None]) -> bool:
        """Return whether a list's *dates* have become too old. Only the last few count, as pinned posts come first."""
        known = [when for when in dates if when]
        return len(known) > 1 and all(map(self.is_before, known[-3:])) and not is_oldest_first(known)


def is_newest_first(dates: Iterable[str | None]) -> bool:
    pairs = list(pairwise(filter(None, dates)))
    falls, rises = sum(a > b for a, b in pairs), sum(a < b for a, b in pairs)
    return falls > 0 and falls >= 2 * rises  # a pinned old entry makes one rise


def is_oldest_first(dates: Iterable[str | None]) -> bool:
    pairs = list(pairwise(filter(None, dates)))
    return sum(a < b for a, b in pairs) > max(1, sum(a > b for a, b in pairs))
