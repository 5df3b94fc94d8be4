"""Reads the word lists in ``words/``: a file for each topic, a table for each concept, a key for each language.

A concept is named ``topic.concept``. All its languages are used together, because a page may mix them.
"""

from __future__ import annotations

import tomllib
from functools import cache
from pathlib import Path

WORDS = Path(__file__).parent / "words"


def concepts(topic: str) -> list[str]:
    return list(_topic(topic))


def listed(concept: str) -> list[str]:
    """Return the words of *concept*, which white space parts.

    >>> "gestern" in listed("recent_days.yesterday")
    True
    """
    return [word for line in _lines(concept) for word in line.split()]


def pattern(concept: str) -> str:
    """Return a regular expression with an alternative for each line of *concept*, and no group round them."""
    return "|".join(_lines(concept))


def _lines(concept: str) -> list[str]:
    topic, _, name = concept.partition(".")
    return [line for text in _topic(topic)[name].values() for line in text.splitlines()]


@cache
def _topic(name: str) -> dict[str, dict[str, str]]:
    return tomllib.loads((WORDS / f"{name}.toml").read_text(encoding="utf-8"))
