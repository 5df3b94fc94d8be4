"""CSV that a spreadsheet opens safely, and XML that stays well formed."""

from __future__ import annotations

import codecs
import csv
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from itemadapter import ItemAdapter
from scrapy.exporters import CsvItemExporter, XmlItemExporter

from ..options.values import separator_of

if TYPE_CHECKING:
    from collections.abc import Callable
    from io import BytesIO


EXCEL_CELL_LIMIT = 32_767

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_NUMBER = re.compile(r"-?\d+(\.\d+)?")
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_XML_NAME = re.compile(
    r"[A-Za-z_À-ÖØ-öø-ÿа-яА-Яぁ-ゔァ-ヺ一-龥가-힣][A-Za-z0-9_.\-À-ÖØ-öø-ÿа-яА-Яぁ-ゔァ-ヺー一-龥가-힣]*"
)
_MOST_HEADER_BYTES = 100_000


@dataclass(frozen=True)
class CsvLayout:
    columns: tuple[str, ...]
    """What `AUTOEXTRACT_COLUMNS` asks for."""
    nested: Mapping[str, tuple[str, ...]]
    """The fields that are spread over several columns, with the keys that are known before the first item."""
    open_ended: str
    """The field whose keys differ from page to page. It also gets one JSON column with all of them."""
    warn: Callable[[str], None]


class CsvExporter(CsvItemExporter):
    def __init__(self, file: BytesIO, layout: CsvLayout, **options: Any) -> None:
        appending = file.seekable() and file.tell() > 0
        self._layout, self._name = layout, getattr(file, "name", "the CSV feed")
        self._chosen = layout.columns or options.get("fields_to_export")
        self._header: list[str] = []
        if appending and options.get("include_headers_line", True) and isinstance(self._name, str):
            self._header = _read_header(self._name, options)
        options.setdefault("join_multivalued", "; ")
        options["include_headers_line"] = options.get("include_headers_line", True) and not appending
        super().__init__(file, **options)
        if not appending and codecs.lookup(self.encoding or "utf-8").name == "utf-8":
            file.write(codecs.BOM_UTF8)  # without it Excel reads the system's code page
        self._has_columns = False

    def export_item(self, item: Any) -> None:
        row = self._flattened(ItemAdapter(item))
        if not self._has_columns:
            self._has_columns, self.fields_to_export = True, self._columns(row)
        super().export_item(row)

    def _flattened(self, adapter: ItemAdapter) -> dict[str, Any]:
        row: dict[str, Any] = {}
        for name in adapter.field_names():
            value = adapter.get(name)
            is_nested = name in self._layout.nested and (value is None or isinstance(value, dict))
            if is_nested:
                row[name] = value or None
                keys = dict.fromkeys((*self._layout.nested[name], *(value or ())))
                row |= {f"{name}.{key}": (value or {}).get(key) for key in keys}
            elif name in adapter:
                row[name] = adapter.get_field_meta(name).get("serializer", lambda same: same)(value)
            else:
                row[name] = None
        return row

    def _columns(self, row: dict[str, Any]) -> dict[str, str]:
        """Return the heading of each column, by its key in *row*."""
        layout, wanted = self._layout, self._chosen or list(row)
        columns: dict[str, str] = {}
        for name, heading in (
            wanted if isinstance(wanted, Mapping) else {name: name for name in wanted}
        ).items():
            parts = [key for key in row if key.startswith(f"{name}.")] if name in layout.nested else []
            is_spread = name in layout.nested and (row.get(name) is None or isinstance(row[name], dict))
            if not is_spread or name == layout.open_ended or (self._chosen and not parts):
                columns[name] = heading
            columns |= {key: heading + key.removeprefix(name) for key in parts}
        columns = {key: _as_text(heading) for key, heading in columns.items()}
        if unknown := [
            name for name in layout.columns if name.partition(".")[0] not in row and name not in row
        ]:
            layout.warn(
                f"the items have no field {', '.join(unknown)}, so that column of {self._name} is empty"
            )
        return self._following_header(columns) if self._header else columns

    def _following_header(self, columns: dict[str, str]) -> dict[str, str]:
        keys = {heading.casefold(): key for key, heading in columns.items()}
        found: dict[str, str] = {}
        for place, heading in enumerate(self._header):
            key = keys.get(heading.strip().casefold(), heading)
            found[f"{key} {place}" if key in found else key] = heading
        if not found.keys() & columns.keys():
            self._layout.warn(f"{self._name} has no header that names our columns; they are appended in full")
            return columns
        held_as_json = f"{self._layout.open_ended}." if self._layout.open_ended in found else "\0"
        if left_out := [
            columns[key] for key in columns if key not in found and not key.startswith(held_as_json)
        ]:
            self._layout.warn(
                f"{self._name} has no column for {', '.join(left_out)}, so they are left out; "
                "start a new file to get them, or choose the columns with AUTOEXTRACT_COLUMNS"
            )
        return found

    def serialize_field(self, field: Any, name: str, value: Any) -> Any:
        if isinstance(value, dict) or (
            isinstance(value, list) and any(isinstance(one, dict) for one in value)
        ):
            value = json.dumps(value, ensure_ascii=False, default=str)
        value = super().serialize_field(field, name, value)
        if not isinstance(value, str):
            return value
        if len(value) > EXCEL_CELL_LIMIT:
            self._layout.warn(
                f"{self._name} has cells of more than {EXCEL_CELL_LIMIT:,} characters, which Excel cannot show"
            )
        return _as_text(value)


def _as_text(value: str) -> str:
    return "'" + value if _FORMULA.match(value) and not _NUMBER.fullmatch(value) else value


def _read_header(path: str, options: dict[str, Any]) -> list[str]:
    """Return the file's first row, and make *options* use its separator."""
    with open(path, encoding=options.get("encoding") or "utf-8", errors="replace", newline="") as file:
        lines = file.read(_MOST_HEADER_BYTES).removeprefix("\ufeff").lstrip("\r\n").splitlines(keepends=True)
    options.setdefault("delimiter", separator_of(lines[:1]))
    return next(csv.reader(lines, delimiter=options["delimiter"]), [])


class XmlExporter(XmlItemExporter):
    def serialize_field(self, field: Any, name: str, value: Any) -> Any:
        return _for_xml(super().serialize_field(field, name, value), as_pairs=name == "attributes")


def _for_xml(value: Any, *, as_pairs: bool = False) -> Any:
    """Drop the characters that XML forbids. Keys that cannot be element names become text."""
    if isinstance(value, str):
        return NOT_IN_XML.sub("", value)
    if isinstance(value, dict):
        if as_pairs or not all(_XML_NAME.fullmatch(str(key)) for key in value):
            return [{"name": _for_xml(str(key)), "text": _for_xml(held)} for key, held in value.items()]
        return {key: _for_xml(held) for key, held in value.items()}
    return [_for_xml(one) for one in value] if isinstance(value, (list, tuple)) else value
