"""Makes sure, before the crawl, that a file will still be readable once items are appended to it."""

from __future__ import annotations

import codecs
import gzip
import json
import logging
import mmap
import os
import re
import zlib
from typing import TYPE_CHECKING, Any

from ..options.settings import SettingError
from ..options.values import separator_of

if TYPE_CHECKING:
    from pathlib import Path

logger = logging.getLogger(__name__)

JSON_LINES = ("jsonlines", "jsonl", "jl")
_CHUNK = 1 << 20
# A quote opens a cell only at the cell's start. The group is the closing quote, which a cut row lacks.
_QUOTED_CELL = re.compile(rb'(?<![^,;\t|\r\n\xbf])"[^"]*(?:""[^"]*)*(")?')


def check_writable(path: Path) -> None:
    """Fail now if *path* cannot be written. Scrapy would find out only at the first item."""
    nearest = next(place for place in (path, *path.absolute().parents) if os.path.exists(place))
    if not os.access(nearest, os.W_OK) or (nearest == path) == nearest.is_dir():
        raise SettingError(f"cannot write to {path}; choose another place")


def prepare_for_appending(path: Path, options: dict[str, Any]) -> None:
    """*path* is a file with data, and *options* are those of its feed."""
    kind, is_compressed = options["format"], "postprocessing" in options
    if kind in ("json", "xml") or (kind == "csv" and is_compressed):
        name = f"{'compressed ' * is_compressed}{kind.upper()}"
        raise SettingError(
            f"cannot append to {path}, as that would make the {name} file unreadable; "
            "overwrite it with -O, put %(time)s in its name, or use a plain .jsonl or .csv file"
        )
    try:
        if is_compressed:
            _check_gzip(path)
        elif kind in (*JSON_LINES, "csv") and "\n".encode(options["encoding"] or "utf-8").endswith(b"\n"):
            _end_last_item(path, is_csv=kind == "csv")
    except OSError as error:
        raise SettingError(f"cannot write to {path}: {error.strerror}") from None


def _check_gzip(path: Path) -> None:
    try:
        with gzip.open(path) as file:
            while file.read(_CHUNK):
                pass
    except (EOFError, zlib.error):
        raise SettingError(f"cannot append to {path}, as a crash has cut it short; move it away") from None
    except gzip.BadGzipFile:
        pass  # another compression


def _end_last_item(path: Path, *, is_csv: bool) -> None:
    """Remove a half-written last item, so that the next one is not joined to it. It is not done, so it comes again."""
    with path.open("r+b") as file:
        with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            if is_csv and data[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
                raise SettingError(f"cannot append to {path}, as it was saved as UTF-16; save it as UTF-8")
            start = _last_row(data) if is_csv else data.rfind(b"\n") + 1
            last, header = data[start:], data.readline()
        if not last:
            return
        if _is_whole_row(last, header, start) if is_csv else _is_json(last):
            file.seek(0, os.SEEK_END)
            file.write(b"\n" if last.endswith(b"\r") or not is_csv else b"\r\n")
        else:
            logger.warning("Removed half an item from the end of %s", path)
            file.truncate(start)


def _last_row(data: mmap.mmap) -> int:
    """Return where the text after the last whole row begins."""
    quotes = sum(data[at : at + _CHUNK].count(b'"') for at in range(0, len(data), _CHUNK))
    if quotes % 2 == 0 and data[-1:] == b"\n":
        return len(data)
    start = position = 0
    for cell in _QUOTED_CELL.finditer(data):
        start, position = data.rfind(b"\n", position, cell.start()) + 1 or start, cell.end()
    return data.rfind(b"\n", position) + 1 or start


def _is_whole_row(row: bytes, header: bytes, start: int) -> bool:
    if start == 0 or not all(cell[1] for cell in _QUOTED_CELL.finditer(row)):
        return False  # a cut header is written again
    separator = separator_of([header.decode("latin-1")]).encode()
    return _QUOTED_CELL.sub(b"", row).count(separator) >= _QUOTED_CELL.sub(b"", header).count(separator)


def _is_json(line: bytes) -> bool:
    try:
        json.loads(line)
    except ValueError:
        return False
    return True
