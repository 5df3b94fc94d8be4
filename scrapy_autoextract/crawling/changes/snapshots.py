"""What is kept of a record, so that a later run can tell what changed."""

from __future__ import annotations

import base64
import json
import struct
import time
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any
from zlib import crc32

from ...state.store import Record
from ...version import __version__
from ..urls import digest

if TYPE_CHECKING:
    from collections.abc import Collection, Iterable, Mapping

COMPARED_FIELDS = ("title", "datetime", "authors", "content", "attributes", "product", "extra", "attachments")
PRODUCT_FIELDS = ("price", "regular_price", "currency", "availability", "variants")
STOCK_SIGNS = "stock_signs"
"""Key of the signs of stock that a page shows, if its availability was left to the shop's other pages."""
# A removal names its record by these, whatever the user asked for.
_ALWAYS_KEPT = ("url", "list_url", "title", "datetime")


def snapshot(owner: str, found: Mapping[str, Any], lines: Iterable[str], wanted: Collection[str]) -> Record:
    """*lines* are all of the page's text, frame included."""
    values = {
        name: found[name]
        for name in (*_ALWAYS_KEPT, *COMPARED_FIELDS)
        if name in wanted or name in _ALWAYS_KEPT
    }
    if product := values.get("product"):
        values["product"] = {name: product[name] for name in ("name", *PRODUCT_FIELDS)}
        values[STOCK_SIGNS] = found.get(STOCK_SIGNS)
    hashes = [line_hash(squeezed(line)) for line in lines]
    packed = base64.b64encode(struct.pack(f"<{len(hashes)}I", *hashes)).decode()
    compared = json.dumps([values.get(name) for name in COMPARED_FIELDS], default=str)
    values = json.loads(json.dumps(values, default=str)) if values.get("extra") else values
    return Record(owner, found["id"], digest(compared), values, packed, extractor_version(), int(time.time()))


def line_hashes(record: Record) -> tuple[int, ...]:
    data = base64.b64decode(record.lines)
    return struct.unpack(f"<{len(data) // 4}I", data)


def squeezed(text: str) -> str:
    """Return *text* without what differs between a page's lines and ours: white space and table borders."""
    return "".join(text.split()).replace("|", "")


def line_hash(key: str) -> int:
    return crc32(key.encode(errors="replace"))


@cache
def extractor_version() -> str:
    """Return a name that changes with any release or retraining."""
    weights = sorted((Path(__file__).parents[2] / "extraction" / "weights").glob("*.npz"))
    return digest(__version__, *(str(crc32(file.read_bytes())) for file in weights))[:8]
