"""Reads a hints file, and adds to one."""

from __future__ import annotations

import json
import re
import tomllib
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from w3lib.encoding import html_to_unicode

from .checking import Fault, hints_from
from .model import VERSION, HintError, Hints

if TYPE_CHECKING:
    from collections.abc import Mapping
    from pathlib import Path

    from .model import Rule

_HEADER = re.compile(r"""\s*\[\[\s*["']?hint["']?\s*\]\]""")
_VERSION_LINE = re.compile(rf"\s*version\s*=\s*{VERSION}\s*(?:#.*)?")
_TOML_PLACE = re.compile(r"(.*) \(at (?:line (\d+), column \d+|end of document)\)", re.DOTALL)
_BARE_KEY = re.compile(r"[\w-]+", re.ASCII)
_ADVICE = {
    "Unescaped '\\'": "put a value with backslashes in 'single quotes'",
    "Invalid value": 'put text in straight "quotes"',
    "Cannot overwrite": "give a key once in each [[hint]]",
}


def read_file(path: Path) -> Hints:
    return _parse(_decoded(bytes_of(path))[1], str(path))


def read_if_any(path: Path) -> Hints:
    """Read a file that hints will be added to, and that may not be there yet."""
    return read_file(path) if path.exists() and bytes_of(path).strip() else Hints()


def read_tables(document: Mapping[str, Any]) -> Hints:
    """Read what a file would hold, from a dict."""
    try:
        return hints_from(document)
    except Fault as fault:
        raise HintError(f"{fault}" if fault.hint is None else f"hint {fault.hint + 1}: {fault}") from None


def as_tables(rules: Mapping[tuple[str, str], Rule]) -> dict[str, dict[str, Any]]:
    """Return the ``extra`` and ``entry`` tables of a hint. *rules* are by table and name."""
    tables: dict[str, dict[str, Any]] = {}
    for (table, name), rule in rules.items():
        tables.setdefault(table, {})[name] = as_written(rule)
    return tables


def as_written(rule: Rule) -> str | dict[str, Any]:
    """Return *rule* as a file has it: a selector, or a table if it says more."""
    parts = {key: value for key, value in asdict(rule).items() if value}
    return rule.css if len(parts) == 1 else parts


def hint_text(site: str, rules: Mapping[tuple[str, str], Rule]) -> str:
    """Return a hint with these rules, as TOML."""
    lines = ["[[hint]]", *([f"site = {_string(site)}"] if site else [])]
    for table, fields in as_tables(rules).items():
        lines += (f"{table}.{_key(name)} = {_toml(rule)}" for name, rule in fields.items())
    return "\n".join(lines) + "\n"


def _toml(value: str | int | dict[str, Any]) -> str:
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{key} = {_toml(part)}' for key, part in value.items())} }}"
    return _string(value) if isinstance(value, str) else json.dumps(value)


def append(path: Path, table: str) -> None:
    """Add *table* at the end of the file. What is there stays as it is."""
    replace_end(path, bytes_of(path) if path.exists() else b"", table)


def replace_end(path: Path, start: bytes, table: str) -> None:
    """Put *table* in place of all that follows *start* in the file, in the file's encoding and line ends."""
    encoding, text = ("utf-8", start.decode()) if start.isascii() else _decoded(start)
    if not encoding.startswith("utf"):
        table = re.sub(r"[^\x00-\x7f]", lambda match: f"\\U{ord(match[0]):08x}", table)
    added = ""
    if not text.strip():
        added = f"version = {VERSION}\n"
    if table:
        added += ("\n" if (text + added).endswith("\n") else "\n\n") + table
    _parse(text + added, str(path))
    data = (added.replace("\n", "\r\n") if "\r\n" in text else added).encode(encoding)
    try:
        with path.open("ab") as file:
            file.truncate(len(start))
            file.write(data)
    except OSError as error:
        raise HintError(f"cannot write {path}: {error.strerror}") from None


def bytes_of(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise HintError(f"cannot read {path}: {error.strerror}") from None


def _decoded(data: bytes) -> tuple[str, str]:
    return html_to_unicode(None, data)


def _parse(text: str, name: str) -> Hints:
    lines = re.split(r"\r\n?|\n", text)
    # A pasted hint brings its own version line, and TOML refuses a key that stands twice.
    for number in [number for number, line in enumerate(lines) if _VERSION_LINE.fullmatch(line)][1:]:
        lines[number] = ""
    try:
        return hints_from(tomllib.loads("\n".join(lines)))
    except tomllib.TOMLDecodeError as error:
        place = _TOML_PLACE.fullmatch(str(error))
        cause, line = (place[1], place[2] or len(lines)) if place else (str(error), 1)
        advice = "".join(f"; {advice}" for start, advice in _ADVICE.items() if cause.startswith(start))
        if re.search("[\u00a0\u3000]", lines[int(line) - 1]):
            advice = "; retype its spaces, as one is a no-break or full-width space"
        raise HintError(f"{name}, line {line}: not valid TOML ({cause}){advice}") from None
    except Fault as fault:
        raise HintError(f"{name}, line {_line_of(fault, lines) + 1}: {fault}") from None


def _line_of(fault: Fault, lines: list[str]) -> int:
    """The TOML reader keeps no places, so look for each key in turn below its hint's header."""
    headers = [number for number, line in enumerate(lines) if _HEADER.match(line)]
    found, end = 0, len(lines)
    if fault.hint is not None and fault.hint < len(headers):
        found, end = [*headers, end][fault.hint : fault.hint + 2]
    for key in fault.keys:
        written = re.compile(rf"""(?:^|^[^#]*?[\[.{{,])\s*["']?{re.escape(key)}["']?\s*[=.\]]""")
        found = next((number for number in range(found, end) if written.match(lines[number])), found)
    return found


def _key(name: str) -> str:
    return name if _BARE_KEY.fullmatch(name) else _string(name)


def _string(text: str) -> str:
    # JSON's escapes are TOML's too, but it leaves some control characters as they are.
    written = json.dumps(text, ensure_ascii=False)
    return re.sub("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]", lambda match: f"\\u{ord(match[0]):04x}", written)
