"""Reads start URLs from a text or CSV file, as people save it."""

from __future__ import annotations

import csv
import logging
import re
from typing import TYPE_CHECKING

from w3lib.encoding import html_to_unicode

from .secrets import redacted
from .settings import SettingError
from .values import web_address

if TYPE_CHECKING:
    from pathlib import Path

logger = logging.getLogger(__name__)

MAX_FILE_BYTES = 16 * 1024 * 1024

_URL_HEADER = re.compile(r"(?:\w+[ _-])?(?:urls?|links?|address|web ?site|网址|链接|リンク)", re.IGNORECASE)
_MEANT_AS_URL = re.compile(r"://|^\W*(?:ht+ps?\W|www\W)|^\S*(?://|\w\.[a-z]{2,}[:/])", re.IGNORECASE)
_HAS_SCHEME = re.compile(r"https?://", re.IGNORECASE)
_NAMED_HOST = re.compile(r"[^/]*(?:\.[^\W\d]{2,}|\.xn--\w+|:\d{2,5}|(?:\.\d+){3})(?:[/?#].*)?")
_COMMENT = re.compile(r'^"?(?:#|//\s|sep=.$).*|\s#\s.*')


def read_urls(path: Path) -> list[str]:
    """Return the file's URLs. Rows above the first one are headings; a later row with none is an error."""
    rows, separator = _rows(path)
    is_table, column = False, None
    urls: list[str] = []
    headings: list[tuple[int, str]] = []
    for number, line in rows:
        cells = [cell.strip().strip("'<>") for cell in next(csv.reader([line], delimiter=separator))]
        # With no header, a comma in a line that is one URL is part of it.
        if not is_table and _is_one_url(line, cells):
            cells = [line]
        try:
            found = _urls_in(cells[column : column + 1] if column is not None else cells)
        except ValueError as error:
            raise SettingError(f"{path}, line {number}: expected {error}") from None
        if found:
            urls += found
        elif not urls and not any(map(_MEANT_AS_URL.search, cells)):
            headings.append((number, line))
            is_table = len(cells) > 1
            column = next((i for i, cell in enumerate(cells) if _URL_HEADER.fullmatch(cell)), None)
            column = column if is_table else None
        elif not any(map(_URL_HEADER.fullmatch, cells)):
            raise SettingError(
                f"{path}, line {number}: expected an http or https URL, not {redacted(line)[:80]!r}"
            )
    if not urls:
        raise SettingError(f"{path} holds no URL; expected one on each line, or a CSV file with a url column")
    for number, line in headings:
        if not any(map(_URL_HEADER.fullmatch, re.split(r'[\s"]*[\t;|,][\s"]*', line.strip('"')))):
            logger.warning(
                "%s, line %d holds no URL and is taken for a heading: %r", path, number, redacted(line)[:80]
            )
    return list(dict.fromkeys(urls))


def _rows(path: Path) -> tuple[list[tuple[int, str]], str]:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise SettingError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > MAX_FILE_BYTES:
        raise SettingError(f"{path} is larger than {MAX_FILE_BYTES >> 20} MiB; split it")
    text = html_to_unicode(None, data)[1]
    if "\0" in text or max(map(len, text.splitlines()), default=0) > 65536:
        raise SettingError(f"{path} is not a list of URLs; save it as text or CSV, one URL on each line")
    lines = (_COMMENT.sub("", line.strip(" \xa0\u3000\ufeff\u200b")) for line in text.splitlines())
    rows = [(number, line) for number, line in enumerate(lines, 1) if line.strip(' \t,;|"')]
    separator = max("\t;|,", key=lambda mark: sum(mark in line for _, line in rows))
    return rows, separator


def _is_one_url(line: str, cells: list[str]) -> bool:
    """``https://a.example/0,7340,L-1.html`` is one; ``https://a.example/,Name`` is a row."""
    continues = all(
        re.fullmatch(r"\S*[\d=./]\S*", cell) and not _HAS_SCHEME.match(cell) for cell in cells[1:]
    )
    return bool(_HAS_SCHEME.match(line)) and continues and not cells[0].endswith("/") and "\t" not in line


def _urls_in(cells: list[str]) -> list[str]:
    words = [word for cell in cells for word in cell.split() if _HAS_SCHEME.match(word)]
    return list(
        map(
            web_address,
            words or [cell for cell in cells if _NAMED_HOST.fullmatch(cell) and "@" not in cell][-1:],
        )
    )
