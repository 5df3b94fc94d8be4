"""Keeps passwords out of everything that we write."""

from __future__ import annotations

import os
import re
from urllib.parse import unquote_to_bytes

_LOGIN = re.compile(r"([A-Za-z][\w+.-]{0,40}://)([^/?#]*)@")
# An unescaped password may contain any character, so this matches up to the last "@" before a space.
_PASSWORD = re.compile(
    r"""((?:\b[\w+.-]{1,40}:?//|(?<![^\s'"]))[^\s:/@'"]{0,200}:)(?!//|\d{1,5}/)[^\s'"]{1,500}@"""
)
_VARIABLE = re.compile(r"\$\{(\w+)\}")
_PASSWORD_PARAMETER = re.compile(r"([?&](?:password|passwd|pwd)=)[^&\s]+", re.IGNORECASE)


def expanded(text: str) -> str:
    """Return *text* with each ``${NAME}`` read from the environment."""
    if missing := [name for name in _VARIABLE.findall(text) if name not in os.environ]:
        raise ValueError(f"the environment variable {missing[0]} to be set")
    return _VARIABLE.sub(lambda match: os.environ[match[1]], text)


def without_login(url: str) -> str:
    """Return *url* without its user name and password.

    >>> without_login("https://reader:madeup@news.example/a?to=b@c")
    'https://news.example/a?to=b@c'
    """
    match = _LOGIN.match(url)
    return match[1] + url[match.end() :] if match else url


def login_of(url: str) -> bytes | None:
    """Return ``user:password`` as HTTP's basic authentication wants it."""
    match = _LOGIN.match(url)
    return unquote_to_bytes(match[2] if ":" in match[2] else match[2] + ":") if match else None


def redacted(text: str) -> str:
    """Return *text* with the password of each URL in it hidden.

    >>> redacted("cannot use valkey://:made/up@queue.example:6379/0")
    'cannot use valkey://:***@queue.example:6379/0'
    """
    return _PASSWORD_PARAMETER.sub(r"\1***", _PASSWORD.sub(r"\1***@", text))
