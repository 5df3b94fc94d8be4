"""Flags, which follow from the settings' declarations."""

from __future__ import annotations

import argparse
import re
from typing import TYPE_CHECKING, Any, NoReturn

from ..options.settings import DECLARED, GROUP_TITLES, PREFIX, RunOptions, SettingError
from ..options.values import boolean

if TYPE_CHECKING:
    from collections.abc import Iterable

_REPEATABLE = ("allow", "deny", "form", "header", "match", "notify")


class NothingUsable(Exception):
    """The command ran, but has no result. The message says why."""


class Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        # An abbreviation that works today would break when a later release adds a flag.
        super().__init__(formatter_class=argparse.RawDescriptionHelpFormatter, allow_abbrev=False, **options)

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"autoextract: {message}; see `{self.prog} --help`\n")


def add_settings(parser: argparse.ArgumentParser, names: Iterable[str], *, grouped: bool = False) -> None:
    """Add a flag for each of the `RunOptions` fields *names*, then ``-s`` and ``-v``."""
    titles = GROUP_TITLES if grouped else dict.fromkeys(GROUP_TITLES, "settings")
    sections = {title: parser.add_argument_group(title) for title in dict.fromkeys(titles.values())}
    for name in names:
        declared = DECLARED[PREFIX + name.upper()]
        flag: dict[str, Any] = {"metavar": "VALUE", "action": "append" if name in _REPEATABLE else "store"}
        if declared.metadata["parse"] is boolean:
            flag = {"action": argparse.BooleanOptionalAction}
        doc = declared.metadata["doc"].replace("`", "")
        group = sections[titles[declared.metadata["group"]]]
        group.add_argument("--" + name.replace("_", "-"), dest=PREFIX + name.upper(), help=doc, **flag)
    group = sections[titles["tuning"]]
    group.add_argument(
        "-s",
        "--set",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="Any Scrapy setting, or one of ours.",
    )
    group.add_argument(
        "-v", "--verbose", action="count", default=0, help="Show Scrapy's log; twice for debug."
    )


def settings_of(options: argparse.Namespace) -> dict[str, Any]:
    """Return the checked settings that ``-s`` and the flags give."""
    settings: dict[str, Any] = {}
    for written in options.set:
        name, equals, value = written.partition("=")
        if not (equals and name.strip()):
            raise SettingError(f"-s {written}: expected NAME=VALUE")
        settings[name.strip()] = value
    flags = {name: value for name, value in vars(options).items() if name in DECLARED and value is not None}
    try:
        RunOptions.read(settings | flags)
    except SettingError as error:
        raise SettingError(
            re.sub(rf"^{PREFIX}\w+", lambda match: _as_typed(match[0], flags), str(error))
        ) from None
    return settings | flags


def _as_typed(name: str, flags: Iterable[str]) -> str:
    return "--" + name.removeprefix(PREFIX).lower().replace("_", "-") if name in flags else name
