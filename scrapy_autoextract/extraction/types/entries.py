"""The shapes of what the list functions return."""

from __future__ import annotations

from typing import TypedDict


class Entry(TypedDict):
    """One entry of a list page."""

    title: str | None
    url: str
    datetime: str | None
    summary: str | None
    image: str | None
    price: str | None
    currency: str | None
    attributes: dict[str, str]


class Row(TypedDict):
    """One row of a list page: an `Entry` that may have no link."""

    title: str | None
    url: str | None
    datetime: str | None
    summary: str | None
    image: str | None
    price: str | None
    currency: str | None
    attributes: dict[str, str]
