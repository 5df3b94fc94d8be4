"""Turns the tables of a hints file, or the same as dicts, into checked hints."""

from __future__ import annotations

import difflib
import re
from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Any, TypeVar

from . import css
from .model import RULED_FIELDS, VERSION, Hint, HintError, Hints, Rule, Scoped, TextDrop, site_name
from .zones import zone_named

T = TypeVar("T")

_RENDER_MODES = ("auto", "always", "never")
# A whole file that is pasted at the end of another leaves its `version` in the last hint.
_KEYS = (
    "site",
    "url",
    "list",
    "include",
    "exclude",
    "next",
    "content",
    "drop",
    "render",
    "timezone",
    *RULED_FIELDS,
    "extra",
    "entry",
    "version",
)
_RULE_KEYS = ("css", "after", "before", "attribute", "many", "until", "line", "above")
_SITE = re.compile(r"(?:[\w-]+(?:\.[\w-]+)*|\[[0-9a-f:]+\])(?::\d+)?")
EXTRA_NAME = re.compile(r"\w[\w-]*")


class Fault(HintError):
    """What is wrong, with its place: the hint's number from 0, if it is in one, and the keys down to it."""

    def __init__(self, cause: str, hint: int | None, *keys: str) -> None:
        super().__init__(cause)
        self.hint, self.keys = hint, keys


def hints_from(document: Mapping[str, Any]) -> Hints:
    _check_version(document.get("version"), None)
    for key in document:
        if key not in ("version", "hint"):
            cause = f"{key} needs a [[hint]] line above it" if key in _KEYS else _unknown(key, ["hint"])
            raise Fault(cause, None, str(key))
    tables = document.get("hint", [])
    if not isinstance(tables, (list, tuple)) or not all(isinstance(table, Mapping) for table in tables):
        raise Fault("expected a list of hints, each under [[hint]] with two pairs of brackets", None, "hint")
    return Hints(_scoped(table, number) for number, table in enumerate(tables))


def _check_version(version: Any, hint: int | None) -> None:
    if type(version) is int and version > VERSION:
        cause = f"version {version} is for a later release; upgrade scrapy-autospider, which reads {VERSION}"
        raise Fault(cause, hint, "version")
    if version == str(VERSION):
        raise Fault(f"write version = {VERSION} with no quotes", hint, "version")
    if type(version) is not int or version != VERSION:
        raise Fault(f"expected version = {VERSION} before the first hint", hint, "version")


def _scoped(table: Mapping[str, Any], number: int) -> Scoped:
    def checked(check: Callable[[Any], T], value: Any, *keys: str) -> T:
        try:
            return check(value)
        except ValueError as error:
            raise Fault(f"{'.'.join(keys)} is {value!r}; expected {error}", number, *keys) from None

    def get(key: str, check: Callable[[Any], T], default: T) -> T:
        return checked(check, table[key], key) if key in table else default

    _check_version(table.get("version", VERSION), number)
    for key in table:
        if key not in _KEYS:
            raise Fault(_unknown(key, _KEYS[:-1]), number, str(key))

    def named_rules(key: str) -> tuple[tuple[str, Rule], ...]:
        rules = checked(partial(_named, key), table.get(key, {}), key)
        return tuple((name, checked(_rule, rule, key, name)) for name, rule in rules)

    hint = Hint(
        entries=get("list", _selectors, ()),
        include=get("include", _selectors, ()),
        exclude=get("exclude", _selectors, ()),
        next=get("next", _selectors, ()),
        content=get("content", _selectors, ()),
        drop=get("drop", _drops, ()),
        fields=tuple((name, checked(_rule, table[name], name)) for name in RULED_FIELDS if name in table),
        extra=named_rules("extra"),
        entry=named_rules("entry"),
        render=get("render", _render_mode, None),
        timezone=get("timezone", _zone, None),
    )
    return Scoped(hint, get("site", _site, ""), get("url", _pattern, None))


def _unknown(key: object, known: Collection[str]) -> str:
    written = str(key).lower()
    # Swapped letters are the commonest slip, and difflib rates them low.
    close = [name for name in known if sorted(name) == sorted(written)]
    close = close or difflib.get_close_matches(written, known, 1)
    return f"unknown key {key!r}; " + (
        f"did you mean {close[0]}?" if close else f"expected {', '.join(known)}"
    )


def _text(value: Any, expected: str) -> str:
    if not isinstance(value, str) or not value.strip():
        raise ValueError(expected)
    return value.strip()


def _selector(value: Any) -> str:
    selector = _text(value, "a CSS selector in quotes")
    try:
        css.check(selector)
    except ValueError as error:
        raise ValueError(f"a CSS selector ({error})") from None
    return selector


def _selectors(value: Any) -> tuple[str, ...]:
    return tuple(map(_selector, value if isinstance(value, (list, tuple)) else [value]))


def _drops(value: Any) -> tuple[str | TextDrop, ...]:
    return tuple(map(_drop, value if isinstance(value, (list, tuple)) else [value]))


def _drop(value: Any) -> str | TextDrop:
    if not isinstance(value, Mapping):
        return _selector(value)
    if set(value) != {"css", "text"}:
        raise ValueError("a CSS selector, or a table with css and text")
    return TextDrop(_selector(value["css"]), _text(value["text"], "the element's whole text for text"))


def _rule(value: Any) -> Rule:
    if not isinstance(value, Mapping):
        return Rule(_selector(value))
    if "css" not in value or not set(value) <= set(_RULE_KEYS):
        raise ValueError(
            "a table with css, and perhaps after, before, attribute, line, many, until and above"
        )
    if type(line := value.get("line", 0)) is not int:
        raise ValueError("a whole number for line")
    if not isinstance(many := value.get("many", False), bool):
        raise ValueError("true or false for many")
    if not isinstance(above := value.get("above", False), bool):
        raise ValueError("true or false for above")
    texts = {
        key: " ".join(_text(value[key], f"text for {key}").split())
        for key in value
        if key not in ("many", "line", "above")
    }
    return Rule(
        **texts | {key: _selector(value[key]) for key in ("css", "until") if key in value},
        many=many,
        line=line,
        above=above,
    )


def _named(key: str, value: Any) -> list[tuple[str, Any]]:
    if not isinstance(value, Mapping) or not all(
        isinstance(n, str) and EXTRA_NAME.fullmatch(n) for n in value
    ):
        raise ValueError(f'{key}.NAME = "selector", with letters, digits, _ and - in the name')
    return list(value.items())


def _render_mode(value: Any) -> str | None:
    if value not in _RENDER_MODES:
        raise ValueError(f"one of {', '.join(_RENDER_MODES)}")
    return str(value)


def _zone(value: Any) -> str | None:
    try:
        zone_named(name := _text(value, ""))
    except ValueError:
        raise ValueError('a zone such as "Asia/Shanghai" or an offset such as "+08:00"') from None
    return name


def _site(value: Any) -> str:
    expected = "a host such as news.example; a path goes in url"
    written = _text(value, expected).split("://")[-1].removeprefix("*.").removesuffix("/")
    site = site_name(f"//{written}")
    if re.search("[/?#]", written) or not _SITE.fullmatch(site):
        raise ValueError(expected)
    return site


def _pattern(value: Any) -> re.Pattern[str] | None:
    try:
        return value if isinstance(value, re.Pattern) else re.compile(_text(value, "a regular expression"))
    except (re.error, OverflowError, RecursionError) as error:
        raise ValueError(f"a regular expression ({error})") from None
