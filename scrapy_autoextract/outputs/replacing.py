"""Keeps a report, a page or a view from replacing a file of another kind."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Literal

from ..options.settings import SettingError

if TYPE_CHECKING:
    from pathlib import Path

Kind = Literal["report", "health page", "explain view", "picture"]

_HEAD_BYTES = 2048
_BEGINNINGS: dict[Kind, bytes] = {
    "report": rb'\{(?=.*"version":)(?=.*"(?:finished|close_reason)":)',
    "health page": rb"<!doctype html>.*<title>Crawl health",
    "explain view": rb"<!doctype html>.*<title>Explain: ",
    "picture": rb"\x89PNG",
}


def check_replaceable(path: Path, kind: Kind) -> None:
    """Raise `SettingError` if *path* holds anything but an earlier file of this *kind*."""
    try:
        if not path.is_file() or str(path) in ("/dev/stdout", "/dev/stderr"):
            return  # a standard stream may lead to a log file
        with path.open("rb") as file:
            head = file.read(_HEAD_BYTES).removeprefix(b"\xef\xbb\xbf").lstrip()
    except OSError as error:
        raise SettingError(f"cannot write to {path}: {error.strerror}") from None
    if head and not re.match(_BEGINNINGS[kind], head, re.DOTALL):
        raise SettingError(f"{path} exists and is not an earlier {kind}; choose another name, or delete it")
