"""Reads start URLs, with their own settings and labels, from a text or CSV file as people save it."""

from __future__ import annotations

import csv
import logging
import re
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Any

from w3lib.encoding import html_to_unicode

from .secrets import redacted
from .settings import DECLARED, SITE_SETTINGS, SettingError, parsed
from .values import separator_of, web_address

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from pathlib import Path

logger = logging.getLogger(__name__)

MAX_FILE_BYTES = 16 * 1024 * 1024

_URL_HEADER = re.compile(r"(?:\w+[ _-])?(?:urls?|links?|address|web ?site|网址|链接|リンク)", re.IGNORECASE)
_MEANT_AS_URL = re.compile(r"://|^\W*(?:ht+ps?\W|www\W)|^\S*(?://|\w\.[a-z]{2,}[:/])", re.IGNORECASE)
_HAS_SCHEME = re.compile(r"https?://", re.IGNORECASE)
_NAMED_HOST = re.compile(r"[^/]*(?:\.[^\W\d]{2,}|\.xn--\w+|:\d{2,5}|(?:\.\d+){3})(?:[/?#].*)?")
_COMMENT = re.compile(r"#(?:[\s#]|$)|//\s|sep=$|```")
_SPACES = " \xa0\u3000\ufeff\u200b"
_SETTINGS = {declared.name.replace("_", ""): declared.name for declared in DECLARED.values()}


@dataclass(frozen=True)
class Start:
    """One start URL as the user gave it."""

    url: str
    settings: dict[str, Any] = field(default_factory=dict)
    """Its own, parsed."""
    labels: dict[str, str] = field(default_factory=dict)
    place: str = field(default="", compare=False)
    """Where it was written."""


def read_starts(path: Path) -> list[Start]:
    """Rows above the first URL are headings, and the last of them names the columns."""
    header: list[str] = []
    starts: dict[str, Start] = {}
    parse = cache(lambda name, value: parsed(name, value, ""))  # many rows may name one hints file
    for number, line, cells in _rows(path):
        place, column = f"{path}, line {number}", _url_column(header)
        if _is_comment(cells, column, is_first=not starts):
            continue
        if not header:
            line, cells[-1] = (re.split(r"\s#\s", text)[0].strip() for text in (line, cells[-1]))
            cells = [line] if _is_one_url(line, cells) else cells
        found = _urls_in(cells, column, place)
        if found:
            others = {n: cell for n, cell in enumerate(cells) if cell and n not in found}
            settings, labels = _columns(others, header, place, parse)
            for url in (url for urls in found.values() for url in urls):
                starts.setdefault(f"{url} {others}", Start(url, settings, labels, place))
        elif not (starts or any(map(_MEANT_AS_URL.search, cells))):
            if column is None or any(
                map(_URL_HEADER.fullmatch, cells)
            ):  # a row of notes may follow the header
                header = cells if len(cells) > 1 else []
            if not any(map(_URL_HEADER.fullmatch, cells)):
                logger.warning("%s holds no URL and is taken for a heading: %r", place, redacted(line)[:80])
        elif not any(map(_URL_HEADER.fullmatch, cells)):
            raise SettingError(f"{place}: expected an http or https URL, not {redacted(line)[:80]!r}")
    if not starts:
        raise SettingError(f"{path} holds no URL; expected one on each line, or a CSV file with a url column")
    return list(starts.values())


def _rows(path: Path) -> Iterator[tuple[int, str, list[str]]]:
    """Yield the number, the text and the cells of each row that is not blank."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise SettingError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > MAX_FILE_BYTES:
        raise SettingError(f"{path} is larger than {MAX_FILE_BYTES >> 20} MiB; split it")
    text = html_to_unicode(None, data)[1]
    lines = [line.strip(_SPACES) for line in re.split(r"\r\n?|\n", text)]
    if "\0" in text or max(map(len, lines)) > 65536:
        raise SettingError(f"{path} is not a list of URLs; save it as text or CSV, one URL on each line")
    # A quotation mark in a comment must not open a cell.
    lines = [line.replace('"', "") if _COMMENT.match(line) else line for line in lines]
    separator = separator_of(line for line in lines if not _COMMENT.match(line))
    reader, number = (
        csv.reader((f"{line}\n" for line in lines), delimiter=separator, skipinitialspace=True),
        1,
    )
    try:
        for row in reader:
            cells = [cell.strip().strip(_SPACES) for cell in row]
            if reader.line_num > number and "".join(lines[number - 1 : reader.line_num]).count('"') % 2:
                raise csv.Error
            if any(cells):
                yield number, lines[number - 1], cells
            number = reader.line_num + 1
    except csv.Error:
        raise SettingError(f"{path}, line {number}: a quotation mark is never closed") from None


def _is_comment(cells: list[str], url_column: int | None, *, is_first: bool) -> bool:
    """A table may have a column called "#", and a name such as "#2 Depot"."""
    if is_first and cells[0] == "#" and any(map(_URL_HEADER.fullmatch, cells)):
        return False
    if _COMMENT.match(cells[0]):
        return True
    has_later_url = url_column or any(map(_HAS_SCHEME.match, cells[1:]))
    return cells[0].startswith("#") and ("://" in cells[0] or not has_later_url)


def _url_column(header: list[str]) -> int | None:
    named = [n for n, name in enumerate(header) if _URL_HEADER.fullmatch(name)]
    # A table of customers may have both "Address" and "URL".
    return min(named, key=lambda n: "url" not in header[n].lower(), default=None)


def _is_one_url(line: str, cells: list[str]) -> bool:
    """``https://a.example/0,7340,L-1.html`` is one; ``https://a.example/,Name`` is a row."""
    continues = all(
        re.fullmatch(r"\S*[\d=./]\S*", cell) and not _HAS_SCHEME.match(cell) for cell in cells[1:]
    )
    return bool(_HAS_SCHEME.match(line)) and continues and not cells[0].endswith("/") and "\t" not in line


def _urls_in(cells: list[str], column: int | None, place: str) -> dict[int, list[str]]:
    """Return the row's URLs, by the number of their cell."""
    chosen = {n: cell.strip("'<>") for n, cell in enumerate(cells) if column in (None, n)}
    found = {n: urls for n, cell in chosen.items() if (urls := list(filter(_HAS_SCHEME.match, cell.split())))}
    hosts = [(n, [cell]) for n, cell in chosen.items() if _NAMED_HOST.fullmatch(cell) and "@" not in cell]
    try:
        return {n: list(map(web_address, urls)) for n, urls in (found or dict(hosts[-1:])).items()}
    except ValueError as error:
        raise SettingError(f"{place}: expected {error}") from None


def _columns(
    cells: dict[int, str], header: list[str], place: str, parse: Callable[[str, str], Any]
) -> tuple[dict[str, Any], dict[str, str]]:
    settings, labels = {}, {}
    for n, cell in cells.items():
        heading = (header[n] if n < len(header) else "") or f"column {n + 1}"
        name = _SETTINGS.get(re.sub(r"[\W_]", "", heading.lower()).removeprefix("autoextract"))
        where = f"{place}, column {n + 1} ({heading})"
        if name is None:
            labels[heading] = cell
        elif name not in SITE_SETTINGS:
            raise SettingError(
                f"{where}: the setting {name} cannot differ by site; set it for the whole run, "
                "or rename the column to make it a label"
            )
        else:
            try:
                settings[name] = parse(name, cell)
            except SettingError as error:
                raise SettingError(f"{where}{error}") from None
    return settings, labels
