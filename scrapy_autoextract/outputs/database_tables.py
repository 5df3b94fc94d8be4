"""The tables of a database output, and an item's rows in them."""

from __future__ import annotations

import json
import re
from contextlib import suppress
from datetime import UTC, datetime
from decimal import Decimal, InvalidOperation
from typing import TYPE_CHECKING, Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    DateTime,
    Float,
    Integer,
    MetaData,
    Numeric,
    Table,
    Text,
)
from sqlalchemy.dialects import postgresql, sqlite

from ..crawling.urls import digest

if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping

TABLES_VERSION = 2
COLUMNS_SINCE = {2: ("start_url", "labels", "fetched_at", "trail", "files")}
"""The columns of the items' table that each format added."""

_TEXTS = (
    *("url", "title", "content", "content_html", "content_markdown", "description", "language", "site_name"),
    *("source", "canonical_url", "image", "status", "list_url", "html", "change", "start_url"),
)
_NESTED = (
    *("authors", "tags", "breadcrumbs", "images", "videos", "embeds", "links", "attachments"),
    *("product", "extra", "attributes", "posts", "changes", "labels", "trail", "files"),
)
_DATES = ("datetime", "modified")
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_LARGEST_PRICE = Decimal(10) ** 15

_JSON = JSON(none_as_null=True).with_variant(postgresql.JSONB(none_as_null=True), "postgresql")
_IN_SQLITE = sqlite.DATETIME(truncate_microseconds=True)  # type: ignore[no-untyped-call]
_UTC_TIME = DateTime(timezone=True).with_variant(_IN_SQLITE, "sqlite")
_PRICE = Numeric().with_variant(Numeric(asdecimal=False), "sqlite")


class Tables:
    def __init__(self, name: str) -> None:
        self.metadata = MetaData()
        self.registry = Table(
            "autoextract_tables",
            self.metadata,
            Column("name", Text, primary_key=True),
            Column("version", Integer, nullable=False),
        )
        self.items = Table(
            name,
            self.metadata,
            Column("id", Text, primary_key=True),
            *(Column(field, Text) for field in _TEXTS),
            *(Column(field, DateTime().with_variant(_IN_SQLITE, "sqlite")) for field in _DATES),
            *(Column(f"{field}_text", Text) for field in _DATES),
            Column("confidence", Float),
            Column("rendered", Boolean),
            Column("price", _PRICE),
            Column("currency", Text),
            Column("availability", Text),
            *(Column(field, _JSON) for field in (*_NESTED, "other")),
            *(Column(field, _UTC_TIME) for field in ("fetched_at", "first_seen", "last_changed", "removed")),
            Column("digest", Text),
        )
        self.changes = Table(
            "changes" if name == "items" else f"{name}_changes",
            self.metadata,
            Column("number", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
            Column("item_id", Text, nullable=False, index=True),
            Column("changed_at", _UTC_TIME, nullable=False),
            *(Column(field, Text) for field in ("change", "field", "old", "new")),
        )


def item_row(fields: Mapping[str, Any]) -> dict[str, Any]:
    """Return the columns that come from the item. A value that fits no column goes to ``other``."""
    left: dict[str, Any] = json.loads(
        json.dumps(_storable(fields), default=str), parse_constant=lambda _: None
    )
    row: dict[str, Any] = {"fetched_at": None}
    with suppress(TypeError, ValueError, KeyError):
        row["fetched_at"] = datetime.fromisoformat(left["fetched_at"]).astimezone(UTC)
        del left["fetched_at"]
    row["digest"] = digest(json.dumps(left, sort_keys=True))
    row["id"] = str(left.pop("id", None) or digest(str(left.get("url") or row["digest"])))

    def take(name: str, *kinds: type) -> Any:
        return left.pop(name, None) if isinstance(left.get(name), (*kinds, type(None))) else None

    row |= {name: take(name, str) for name in _TEXTS} | {name: left.pop(name, None) for name in _NESTED}
    row |= {"confidence": take("confidence", float, int), "rendered": take("rendered", bool)}
    for name in _DATES:
        row[f"{name}_text"], row[name] = take(name, str), None
        with suppress(TypeError, ValueError):
            row[name] = datetime.fromisoformat(row[f"{name}_text"]).replace(tzinfo=None)
    product = row["product"] if isinstance(row["product"], dict) else {}
    row |= {name: _text(product.get(name)) for name in ("currency", "availability")}
    return row | {"price": _price(product.get("price")), "other": left or None}


def change_rows(row: Mapping[str, Any], earlier_product: Any) -> Iterator[dict[str, Any]]:
    """Yield a row for each changed value. A product's first price is one too, so that its history is whole."""
    changes = row["changes"] if isinstance(row["changes"], dict) else {}
    before, now = (one if isinstance(one, dict) else {} for one in (earlier_product, row["product"]))
    if row["change"] in ("new", "removed"):
        yield {"change": row["change"], "field": None, "old": None, "new": None}
    if row["change"] in ("new", None):
        keys = [key for key in ("price", "availability") if before.get(key) != now.get(key)]
        changes = {
            "product": {
                "old": {key: before.get(key) for key in keys},
                "new": {key: now.get(key) for key in keys},
            }
        }
    for field, change in changes.items():
        old, new = (
            (change["removed"], change["added"]) if "added" in change else (change["old"], change["new"])
        )
        pairs = (
            {f"{field}.{key}": (old[key], new[key]) for key in new}
            if isinstance(new, dict)
            else {field: (old, new)}
        )
        for name, values in pairs.items():
            kind = row["change"] or ("edited" if before else "new")
            yield {"change": kind, "field": name, "old": _text(values[0]), "new": _text(values[1])}


def _text(value: Any) -> str | None:
    if isinstance(value, list) and all(isinstance(line, str) for line in value):
        return "\n".join(value)
    return value if value is None or isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _price(written: Any) -> Decimal | None:
    with suppress(InvalidOperation):
        if abs(price := Decimal(str(written))) < _LARGEST_PRICE:
            return price
    return None


def _storable(value: Any) -> Any:
    """PostgreSQL refuses NUL, and no database takes half of a surrogate pair."""
    if isinstance(value, dict):
        return {_storable(str(key)): _storable(member) for key, member in value.items()}
    if isinstance(value, (list, tuple)):
        return [_storable(member) for member in value]
    return _UNSTORABLE.sub("", value) if isinstance(value, str) else value
