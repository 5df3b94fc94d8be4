"""Reads the cookies that a user has exported from a browser."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from w3lib.encoding import html_to_unicode

if TYPE_CHECKING:
    from pathlib import Path

MAX_FILE_BYTES = 16 * 1024 * 1024

_EXPECTED = "a cookies.txt file or Playwright's storage state"
_HTTP_ONLY = "#httponly_"


@dataclass(frozen=True)
class CookieFile:
    path: str
    cookies: list[dict[str, Any]] = field(compare=False, repr=False)
    """As Playwright names their parts. A domain that begins with a dot includes its subdomains."""
    origins: list[Any] = field(compare=False, repr=False)
    """The local storage of each origin."""


def read_cookies(path: Path) -> CookieFile:
    """The `ValueError` never quotes the file, which holds secrets."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise ValueError(f"a file that can be read ({error.strerror})") from None
    if len(data) > MAX_FILE_BYTES:
        raise ValueError(f"a file of at most {MAX_FILE_BYTES >> 20} MiB")
    text, origins = html_to_unicode(None, data)[1].strip("\ufeff \r\n"), []
    if text.startswith(("{", "[")):
        try:
            state = json.loads(text)
            origins = [] if isinstance(state, list) else list(state.get("origins", []))
            cookies = list(map(_from_json, state if isinstance(state, list) else state["cookies"]))
        except (ValueError, TypeError, OverflowError, KeyError, AttributeError, RecursionError):
            raise ValueError(f"{_EXPECTED}, but its JSON has another form") from None
    else:
        lines = enumerate(text.splitlines(), 1)
        cookies = [cookie for number, line in lines if (cookie := _from_line(number, line.lstrip()))]
    if not (cookies or origins):
        raise ValueError(f"{_EXPECTED}, but it holds no cookie")
    return CookieFile(str(path), cookies, origins)


def _from_json(cookie: dict[str, Any]) -> dict[str, Any]:
    return {
        **{name: str(cookie[name]) for name in ("name", "value", "domain")},
        "path": str(cookie.get("path") or "/"),
        "expires": int(float(cookie.get("expires") or cookie.get("expirationDate") or -1)),
        "secure": bool(cookie.get("secure")),
        "httpOnly": bool(cookie.get("httpOnly")),
    }


def _from_line(number: int, line: str) -> dict[str, Any] | None:
    is_http_only = line.lower().startswith(_HTTP_ONLY)
    if not line.strip() or (line.startswith("#") and not is_http_only):
        return None
    line = line[len(_HTTP_ONLY) * is_http_only :]
    # An editor may have turned the tabs into spaces, or dropped the one before an empty value.
    cells = [cell.strip() for cell in (line.split("\t") if "\t" in line else line.split(None, 6))] + [""]
    if (
        len(cells) < 7
        or cells[1].lower() not in ("true", "false")
        or not re.fullmatch(r"-?\d*(?:\.\d+)?", cells[4])
    ):
        raise ValueError(f"{_EXPECTED}, but line {number} does not have the seven columns of a cookie")
    domain, has_subdomains, path, is_secure, expires, name, value = cells[:7]
    return {
        "name": name,
        "value": value,
        "domain": "." * (has_subdomains.lower() == "true") + domain.lower().lstrip("."),
        "path": path or "/",
        "expires": float((expires.strip("-") and expires) or 0) or -1,
        "secure": is_secure.lower() == "true",
        "httpOnly": is_http_only,
    }
