"""Reads a hints file, and writes one in the form in which it was saved."""

from __future__ import annotations

import os
import re
import shutil
import tomllib
from contextlib import suppress
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from w3lib.encoding import html_to_unicode, read_bom

from .checking import Fault, hints_from
from .model import VERSION, HintError, Hints

if TYPE_CHECKING:
    from collections.abc import Mapping
    from pathlib import Path

    from .model import Rule, TextDrop

_HEADER = re.compile(r"""\s*\[\[\s*["']?hint["']?\s*\]\]""")
_VERSION_LINE = re.compile(rf"\s*version\s*=\s*{VERSION}\s*(?:#.*)?")
_TOML_PLACE = re.compile(r"(.*) \(at (?:line (\d+), column \d+|end of document)\)", re.DOTALL)
_ADVICE = {
    "Unescaped '\\'": "put a value with backslashes in 'single quotes'",
    "Invalid value": 'put text in straight "quotes"',
    "Cannot overwrite": "give a key once in each [[hint]]",
}


def read_file(path: Path) -> Hints:
    return parse_text(text_of(bytes_of(path)), str(path))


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


def as_written(rule: Rule | TextDrop) -> str | dict[str, Any]:
    """Return *rule* as a file has it: a selector, or a table if it says more."""
    parts = {key: value for key, value in asdict(rule).items() if value}
    return rule.css if len(parts) == 1 else parts


def append(path: Path, table: str) -> None:
    """Add *table* at the end of the file. What is there stays as it is."""
    from .writing import with_table  # reading needs no tomlkit

    data = bytes_of(path) if path.exists() else b""
    earlier = text_of(data)
    parse_text(text := with_table(earlier, table), str(path))
    write(path, data + encoded(text[len(earlier) :], like=data).removeprefix(read_bom(data)[1] or b""))


def text_of(data: bytes) -> str:
    """Return a file's text as TOML, with plain line ends."""
    lines = re.split(r"\r\n?|\n", html_to_unicode(None, data)[1])
    # A pasted hint brings its own version line, and TOML refuses a key that stands twice.
    for number in [number for number, line in enumerate(lines) if _VERSION_LINE.fullmatch(line)][1:]:
        lines[number] = "# " + lines[number]
    return "\n".join(lines)


def encoded(text: str, *, like: bytes) -> bytes:
    """Return *text* in the encoding and with the line ends of the file that held *like*."""
    encoding, earlier = ("utf-8", like.decode()) if like.isascii() else html_to_unicode(None, like)
    if not encoding.startswith("utf"):
        text = "".join(char if char.isascii() or char in earlier else f"\\U{ord(char):08x}" for char in text)
    line_end = re.search(r"\r\n?|\n|$", earlier)
    text = text.replace("\n", (line_end and line_end[0]) or "\n")
    return (read_bom(like)[1] or b"") + text.encode(encoding, "replace")


def write(path: Path, data: bytes) -> None:
    """Replace the file in one step, so that a full disk cannot cut it."""
    target = path.resolve()
    draft = target.with_name(f".{target.name}.{os.getpid()}")
    try:
        draft.write_bytes(data)
        if target.exists():
            target.open("ab").close()  # raises for a file that is read-only
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise HintError(f"cannot write {path}: {error.strerror}") from None


def bytes_of(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise HintError(f"cannot read {path}: {error.strerror}") from None


def parse_text(text: str, name: str) -> Hints:
    """Read what `text_of` returns."""
    lines = text.split("\n")
    try:
        return hints_from(tomllib.loads(text))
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
