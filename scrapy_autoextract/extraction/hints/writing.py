"""Changes the text of a hints file, and keeps its comments and layout."""

from __future__ import annotations

import tomllib
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import tomlkit
from tomlkit.items import Array, InlineTable

from .model import VERSION, HintError

if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

COMBINED_KEYS = ("drop", "include", "exclude")
_SCOPE_KEYS = ("site", "url")
_NAMED_KEYS = ("extra", "entry")


@dataclass(frozen=True)
class Line:
    """One thing that a file says: a key's value, or one member of a key in `COMBINED_KEYS`."""

    position: int
    """Of its table, from 0."""
    site: str
    url: str
    key: str
    """Such as ``title`` or ``extra.salary``."""
    value: Any

    def __str__(self) -> str:
        return f"{self.key} = {_item(self.value).as_string()}"


def lines_of(text: str, positions: Iterable[int]) -> list[Line]:
    """Return what the tables at *positions* say."""
    tables, lines = _tables(text), []
    for position in positions:
        site, url = (tables[position].get(key, "") for key in _SCOPE_KEYS)
        lines += [Line(position, site, url, *pair) for pair in _pairs(tables[position])]
    return lines


def table_text(keys: Mapping[str, Any]) -> str:
    """Return a new ``[[hint]]``. Keys with no value are left out."""
    table = tomlkit.table()
    for key, value in keys.items():
        if value:
            table.add(tomlkit.key(key.split(".")) if "." in key else key, _item(value))
    return tomlkit.dumps({"hint": _array_of(table)})


def with_table(text: str, table: str) -> str:
    text = text if text.strip() else f"{text}version = {VERSION}\n"
    return text + ("\n" if text.endswith("\n") else "\n\n") + table


def with_value(text: str, positions: list[int], scope: Mapping[str, str], key: str, value: Any) -> str:
    """Set *key*, or add to it if it is combined. *positions* are those of the page's tables."""
    tables = _tables(text)
    # A later table wins, so only the page's last one can take the value.
    if not positions or any(tables[positions[-1]].get(name, "") != scope[name] for name in _SCOPE_KEYS):
        return with_table(text, table_text({**scope, key: value}))
    document = tomlkit.parse(text)
    table: Any = document["hint"][positions[-1]]
    group, _, name = key.partition(".")
    if key in COMBINED_KEYS and key in table:
        members = _members(tables[positions[-1]][key])
        if value not in members and isinstance(table[key], Array):
            table[key].append(_item(value))
        elif value not in members:
            table[key] = _item([*members, value]).multiline(True)
    elif name and group in table:
        table[group][name] = _item(value)
    elif name:
        table.add(tomlkit.key([group, name]), _item(value))
    else:
        table[key] = _item(value)
    kept = [line for line in _said(text) if line[:2] != (positions[-1], key) or key in COMBINED_KEYS]
    return _checked(tomlkit.dumps(document), [*kept, (positions[-1], key, value)])


def without_line(text: str, line: Line) -> str:
    """Remove *line*. Its table stays, so that the other lines keep their positions."""
    document = tomlkit.parse(text)
    table: Any = document["hint"][line.position]
    group, _, name = line.key.partition(".")
    members = _members(_tables(text)[line.position][group]) if line.key in COMBINED_KEYS else []
    if any(member != line.value for member in members):
        for at in reversed([at for at, member in enumerate(members) if member == line.value]):
            del table[group][at]
    elif name and len(table[group]) > 1:
        del table[group][name]
    else:
        del table[group]
    kept = [each for each in _said(text) if each != (line.position, line.key, line.value)]
    return _checked(tomlkit.dumps(document), kept)


def _checked(text: str, expected: list[tuple[int, str, Any]]) -> str:
    """TOML has many layouts, and tomlkit moves a key to another table in some of them."""
    try:
        if set(map(repr, _said(text))) == set(map(repr, expected)):
            return text
    except tomllib.TOMLDecodeError:
        pass
    raise HintError("the layout of this hint cannot be kept; change it in an editor")


def _said(text: str) -> list[tuple[int, str, Any]]:
    return [(position, *pair) for position, table in enumerate(_tables(text)) for pair in _pairs(table)]


def _tables(text: str) -> list[dict[str, Any]]:
    return list(tomllib.loads(text).get("hint", []))


def _pairs(table: Mapping[str, Any]) -> list[tuple[str, Any]]:
    pairs: list[tuple[str, Any]] = []
    for key, value in table.items():
        if key in _NAMED_KEYS:
            pairs += [(f"{key}.{name}", rule) for name, rule in value.items()]
        elif key not in (*_SCOPE_KEYS, "version"):
            pairs += [(key, member) for member in (_members(value) if key in COMBINED_KEYS else [value])]
    return pairs


def _members(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _item(value: Any) -> Any:
    """Return *value* as it is written on one line."""
    if isinstance(value, dict):
        table: InlineTable = tomlkit.inline_table()
        table.update(value)
        return table
    if isinstance(value, list):
        array = tomlkit.array()
        array.extend(map(_item, value))
        return array
    return tomlkit.item(value)


def _array_of(table: Any) -> Any:
    tables = tomlkit.aot()
    tables.append(table)
    return tables
