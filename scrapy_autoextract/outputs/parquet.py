"""A Parquet file as an output. Its columns do not depend on the items, so a folder of runs is one table."""

from __future__ import annotations

import json
import os
import pickle
import tempfile
from decimal import Decimal
from typing import TYPE_CHECKING, Any

import pyarrow as pa
import pyarrow.parquet as pq
from itemadapter import ItemAdapter

from ..extraction.types.results import LIST_VALUED
from ..options.items import SELECTABLE_FIELDS
from ..options.settings import SettingError
from .appending import check_writable
from .files import replacing, writing_to
from .times import utc_time

if TYPE_CHECKING:
    from collections.abc import Collection, Iterator
    from pathlib import Path

_GROUP_BYTES = 16 << 20
_TEXT, _TIME, _PRICE = pa.string(), pa.timestamp("us", "UTC"), pa.decimal128(28, 8)
_TEXTS, _PAIRS = pa.list_(_TEXT), pa.map_(_TEXT, _TEXT)
_AS_WRITTEN = ("datetime", "modified")
"""A timestamp cannot show that a page stated no zone or no time, so these also get a column of text."""


def _struct(texts: str, **others: Any) -> Any:
    return pa.struct(dict.fromkeys(texts.split(), _TEXT) | others)


_TYPES = {
    **dict.fromkeys((*LIST_VALUED, "trail"), _TEXTS),
    **dict.fromkeys((*_AS_WRITTEN, "fetched_at"), _TIME),
    **dict.fromkeys(("attributes", "labels"), _PAIRS),
    "confidence": pa.float64(),
    "rendered": pa.bool_(),
    "posts": pa.list_(_struct("author content url", datetime=_TIME)),
    "files": pa.list_(_struct("url name status content")),
    "product": _struct(
        "name currency sku gtin brand availability description",
        price=_PRICE,
        regular_price=_PRICE,
        images=_TEXTS,
        variants=pa.list_(_struct("name sku availability url", price=_PRICE)),
    ),
}


class Spool:
    """One temporary file for the rows of all the Parquet outputs, so that they take one handle and little memory."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._users = 0

    def join(self) -> None:
        self._users += 1

    def leave(self) -> None:
        self._users -= 1
        if not self._users:
            self._file.close()

    def put(self, row: dict[str, Any]) -> int:
        place = self._file.seek(0, os.SEEK_END)
        pickle.dump(row, self._file)
        return place

    def groups(self, places: list[int]) -> Iterator[list[dict[str, Any]]]:
        rows, size = [], 0
        for place in places:
            self._file.seek(place)
            rows.append(pickle.load(self._file))
            size += self._file.tell() - place
            if size >= _GROUP_BYTES or place == places[-1]:
                yield rows
                rows, size = [], 0


class ParquetFile:
    """Implements `Output`. The file appears, whole, when the crawl ends."""

    streamed = False

    def __init__(
        self, path: Path, field_map: Collection[tuple[str, str]], spool: Spool, *, overwrite: bool
    ) -> None:
        check_writable(path)
        if not overwrite and path.exists() and path.stat().st_size:
            raise SettingError(
                f"cannot append to {path}, as a Parquet file cannot grow; "
                "put %(time)s in its name, or overwrite it with -O"
            )
        names = {name: name for name in SELECTABLE_FIELDS} | dict(field_map)
        self._types = {names[name]: _TYPES.get(name, _TEXT) for name in SELECTABLE_FIELDS}
        self._as_written = {f"{names[name]}_text": names[name] for name in _AS_WRITTEN}
        self._schema = pa.schema(self._types | dict.fromkeys((*self._as_written, "other"), _TEXT))
        self._path, self._spool = path, spool
        self._places: list[int] = []
        spool.join()

    def write(self, item: Any, response: Any) -> None:
        values = ItemAdapter(item).asdict()
        row = {name: _typed(values.get(name), kind) for name, kind in self._types.items()}
        row |= {column: _typed(values.get(name), _TEXT) for column, name in self._as_written.items()}
        row["other"] = _typed({name: values[name] for name in values if name not in self._types}, _TEXT)
        # A value that does not fit its column fails its own item now, and not the whole file later.
        pa.RecordBatch.from_pylist([row], self._schema)
        with writing_to(self._path):
            self._places.append(self._spool.put(row))

    def flush(self, *, to_disk: bool) -> None:
        """Nothing is safe before `close`."""

    def close(self) -> None:
        try:
            with (
                replacing(self._path) as file,
                pq.ParquetWriter(file, self._schema, compression="zstd") as table,
            ):
                for rows in self._spool.groups(self._places):
                    table.write_table(pa.Table.from_pylist(rows, self._schema))
        finally:
            self._spool.leave()


def _typed(value: Any, kind: Any) -> Any:
    if value is None:
        return None
    if kind == _TEXT:
        if isinstance(value, (dict, list)):
            return json.dumps(value, ensure_ascii=False, default=str) if value else None
        return str(value)
    if kind == _TIME:
        return utc_time(value)
    if kind == _PRICE:
        return round(Decimal(str(value)), _PRICE.scale)
    if kind == _PAIRS:
        return [(str(name), _typed(text, _TEXT)) for name, text in value.items()]
    if pa.types.is_list(kind):
        return [_typed(one, kind.value_type) for one in ([value] if isinstance(value, str) else value)]
    if pa.types.is_struct(kind):
        return {field.name: _typed(value.get(field.name), field.type) for field in kind}
    return value
