"""Parsers of setting values. Each also takes a string, and its `ValueError` says what was expected."""

from __future__ import annotations

import json
import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from datetime import datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from ..extraction.hints import Hints
from ..extraction.hints.zones import zone_named
from .cookie_file import CookieFile, read_cookies
from .secrets import expanded

if TYPE_CHECKING:
    from ..extraction.schema import Schema

REDIS_SCHEMES = ("redis://", "rediss://", "unix://")

_HOST = re.compile(r"[\w-]+(\.[\w-]+)*\.?|[0-9a-f:]+")
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_DAY = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[ T](\d\d?):(\d\d)(?::(\d\d))?)?")


def text(value: Any) -> str | None:
    if not isinstance(value, (str, os.PathLike)):
        raise ValueError("a string or a path")
    return str(value).strip() or None


def path(value: Any) -> Path | None:
    name = text(value)
    return Path(name).expanduser() if name else None


def state_address(value: Any) -> str | None:
    address = text(value) or ""
    scheme, separator, rest = address.partition("://")
    if f"{scheme.lower()}://" in REDIS_SCHEMES:
        return f"{scheme.lower()}://{rest}"
    if separator or re.match(r"rediss?:", address, re.IGNORECASE):
        raise ValueError("a file's path, or a URL that begins with redis://, rediss:// or unix://")
    return address or None


def age(value: Any) -> float | None:
    """Return seconds.

    >>> age("30d"), age("12 h"), age("All")
    (2592000.0, 43200.0, inf)
    """
    written = str(value).strip().lower()
    if written in ("", "all"):
        return float("inf") if written else None
    if not (match := re.fullmatch(r"(\d{1,6})\s?(h(?:ours?)?|d(?:ays?)?|w(?:eeks?)?)", written)):
        raise ValueError("all, or an age in hours, days or weeks, such as 30d")
    return float(match[1]) * {"h": 3600, "d": 86_400, "w": 604_800}[match[2][0]]


def account(value: Any) -> str | None:
    written = ":".join(map(str, value)) if isinstance(value, (tuple, list)) else str(value).strip()
    if written and not all(expanded(written).partition(":")):
        raise ValueError("USER:PASSWORD")
    return written or None


def cookie_file(value: Any) -> CookieFile | None:
    file = path(value)
    return read_cookies(file) if file else None


def headers(value: Any) -> tuple[tuple[str, str], ...]:
    pairs = _pairs(value, ":", r"\n")
    if not all(_HEADER_NAME.fullmatch(name) and expanded(text).isprintable() for name, text in pairs):
        raise ValueError("a name, a colon and a value on one line, as in 'Accept-Language: de'")
    return pairs


def form_values(value: Any) -> tuple[tuple[str, str], ...]:
    """In one string, such as a cell of a table, a line break or a semicolon stands between two fields.

    >>> form_values("Keyword=roads; bridges; From=today-7d")
    (('Keyword', 'roads; bridges'), ('From', 'today-7d'))
    """
    pairs = _pairs(value, "=", r"\n|;(?=[^;=]{1,100}=)")
    for name, written in pairs:
        expanded(written)
        if not name:
            raise ValueError("FIELD=VALUE")
    return pairs


def _pairs(value: Any, mark: str, separator: str) -> tuple[tuple[str, str], ...]:
    """A pair that lacks its *mark* has an empty name."""
    if isinstance(value, str) and value.lstrip().startswith("{"):
        value = _from_json(value)
    if isinstance(value, Mapping):
        value = [
            (name, one) for name, own in value.items() for one in (own if isinstance(own, list) else [own])
        ]
    written = (one if isinstance(one, str) else mark.join(map(str, one)) for one in _listed(value, separator))
    return tuple(
        (name.strip() * bool(found), rest.strip())
        for name, found, rest in (one.partition(mark) for one in written)
    )


def service_urls(value: Any) -> tuple[str, ...]:
    return tuple(map(str, _listed(value, r",?\s+|,(?=\w+://)")))


def names(value: Any) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(str, _listed(value, ","))))


def boolean(value: Any) -> bool:
    word = str(value).strip().lower()
    if word not in ("1", "true", "yes", "on", "0", "false", "no", "off"):
        raise ValueError("true or false")
    return word in ("1", "true", "yes", "on")


def whole_number(least: int) -> Callable[[Any], int]:
    def parse(value: Any) -> int:
        written = re.sub(r"\.00?$", "", str(value).strip())  # pandas writes 20.0 in a column that has blanks
        if not written.isdecimal() or int(written) < least:
            raise ValueError(f"a whole number, {least} or more")
        return int(written)

    return parse


def number(least: float, most: float) -> Callable[[Any], float]:
    def parse(value: Any) -> float:
        if not re.fullmatch(r"\d+\.?\d*|\.\d+", str(value).strip()) or not least <= float(value) <= most:
            raise ValueError(f"a number from {least} to {most}")
        return float(value)

    return parse


def one_of(*choices: str) -> Callable[[Any], str]:
    def parse(value: Any) -> str:
        if (word := str(value).strip().lower()) not in choices:
            raise ValueError(f"one of {', '.join(choices)}")
        return word

    return parse


def some_of(*choices: str) -> Callable[[Any], tuple[str, ...]]:
    def parse(value: Any) -> tuple[str, ...]:
        words = tuple(str(word).lower() for word in _listed(value))
        if unknown := [word for word in words if word not in choices]:
            raise ValueError(f"some of {', '.join(choices)}, not {unknown[0]!r}")
        return words

    return parse


def renaming(*known: str) -> Callable[[Any], tuple[tuple[str, str], ...]]:
    def parse(value: Any) -> tuple[tuple[str, str], ...]:
        if isinstance(value, str) and value.lstrip().startswith("{"):
            value = _from_json(value)
        written = [str(pair).partition("=")[::2] for pair in _listed(value, ",")]
        pairs = list(value.items()) if isinstance(value, Mapping) else written
        if not all(isinstance(part, str) and part.strip() for pair in pairs for part in pair):
            raise ValueError("pairs such as title=headline")
        renamed = {ours.strip(): theirs.strip() for ours, theirs in pairs}
        if unknown := [ours for ours in renamed if ours not in known]:
            raise ValueError(f"our name first in each pair ({', '.join(known)}), not {unknown[0]!r}")
        return tuple(renamed.items())

    return parse


def patterns(value: Any) -> tuple[re.Pattern[str], ...]:
    """Return regular expressions. A string is a single one, since they may contain commas, unless it is a JSON list."""
    try:
        return tuple(map(re.compile, [value] if isinstance(value, re.Pattern) else _listed(value, r"\n")))
    except (re.error, TypeError) as error:
        raise ValueError(f"regular expressions ({error})") from None


def caseless_patterns(value: Any) -> tuple[re.Pattern[str], ...]:
    return tuple(re.compile(one.pattern, one.flags | re.IGNORECASE) for one in patterns(value))


def domains(value: Any) -> tuple[str, ...]:
    hosts = tuple(str(name).lower().removeprefix("*.").strip(".") for name in _listed(value))
    if not all(host == "*" or _HOST.fullmatch(host) for host in hosts):
        raise ValueError("host names with no scheme or port, such as example.org")
    return hosts


def moment(value: Any) -> str | None:
    """Return a day or time in the form of the `datetime` field, so that the two compare as strings.

    >>> moment("2020/7/5"), moment("2020-07-05T8:30")
    ('2020-07-05', '2020-07-05 08:30')
    """
    if not (written := str(value).strip()):
        return None
    match = _DAY.fullmatch(written[:19] if isinstance(value, datetime) else written)
    parts: list[Any] = [int(part) for part in match.groups() if part] if match else []
    try:
        return str(datetime(*parts))[: 3 * len(parts) + 1]
    except (TypeError, ValueError):
        raise ValueError(
            "a day such as 2024-07-05, or a time with no zone such as 2024-07-05 18:30"
        ) from None


def moment_or_age(value: Any) -> str | None:
    """An age counts back from now in local time. Days and weeks give a whole day."""
    try:
        return moment(value)
    except ValueError as error:
        try:
            then = datetime.now() - timedelta(seconds=age(value) or 0)
        except (ValueError, OverflowError):
            raise ValueError(f"an age such as 7d, {error}") from None
    return then.isoformat(" ", "minutes") if "h" in str(value).lower() else then.date().isoformat()


def time_zone(value: Any) -> str | None:
    try:
        return name if (name := text(value)) and zone_named(name) else None
    except ValueError:
        raise ValueError("a zone such as Asia/Shanghai, or an offset such as +08:00") from None


def hints(value: Any) -> Hints:
    """Take a file, or what it would hold as a dict or JSON."""
    from ..extraction.hints.files import read_file, read_tables  # only hints need the TOML reader

    if isinstance(value, str) and value.lstrip().startswith("{"):
        value = _from_json(value)
    if isinstance(value, Mapping):
        return read_tables(value)
    file = path(value)
    return read_file(file) if file else Hints()


def schema(value: Any) -> Schema | None:
    from .schemas import parse_schema  # only a schema needs the synonyms

    return None if isinstance(value, str) and not value.strip() else parse_schema(value)


def web_address(written: str) -> str:
    """Return *written* as a URL. With no scheme it gets the one that a browser would try.

    >>> web_address("News.example/world"), web_address("localhost:8000")
    ('https://News.example/world', 'http://localhost:8000')
    """
    url = written.strip()
    has_scheme = "://" in url.partition("?")[0]
    try:
        parts = urlsplit(url if has_scheme else f"https://{url.lstrip('/')}")
        host, port = parts.hostname or "", parts.port
    except ValueError:
        host = ""
    named = has_scheme or (("." in host or host == "localhost") and "@" not in url.partition("/")[0])
    if not (_HOST.fullmatch(host) and named and parts.scheme in ("http", "https")):
        raise ValueError(f"an http or https URL, not {written!r}")
    if not has_scheme and (port not in (None, 443) or host == "localhost"):
        parts = parts._replace(scheme="http")
    return parts.geturl()


def web_addresses(value: Any) -> tuple[str, ...]:
    # A comma may be part of a URL, so it separates only before white space or another URL.
    return tuple(dict.fromkeys(web_address(str(url)) for url in _listed(value, r",?\s+|,(?=https?://)")))


def separator_of(lines: Iterable[str]) -> str:
    """Return a CSV file's separator, which depends on the language of the spreadsheet that saved it."""
    counts = Counter(mark for line in lines for mark in "\t;|," if mark in re.sub('"[^"]*"', "", line))
    return max("\t;|,", key=counts.__getitem__) if counts else ","


def _listed(value: Any, separator: str = r"[,;\s]+") -> list[Any]:
    if isinstance(value, str):
        if re.fullmatch(r'\s*\[\s*(".*"\s*)?\]\s*', value, re.DOTALL):
            return list(_from_json(value))
        return [part.strip() for part in re.split(separator, value) if part.strip()]
    if not isinstance(value, Iterable):
        raise ValueError("a list or a string")
    return list(value)


def _from_json(value: str) -> Any:
    try:
        return json.loads(value)
    except ValueError as error:
        raise ValueError(f"valid JSON ({error})") from None
