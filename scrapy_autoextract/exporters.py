"""Outputs for people: CSV that a spreadsheet opens safely, and a folder of Markdown files."""

from __future__ import annotations

import codecs
import json
import re
from typing import TYPE_CHECKING, Any

from itemadapter import ItemAdapter
from scrapy import signals
from scrapy.exporters import CsvItemExporter

from .crawling.runtime import Runtime
from .crawling.url_keys import digest, site_of
from .extraction.results import Product

if TYPE_CHECKING:
    from io import BytesIO

    from scrapy.crawler import Crawler

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_NUMBER = re.compile(r"-?\d+(\.\d+)?")
_NOT_IN_NAMES = re.compile(r"[\W_]+")
# JSON leaves these as they are, but YAML reads them as line ends or refuses them.
_NOT_IN_YAML = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_BODY_FIELDS = ("content_markdown", "content", "content_html", "html")


class CsvExporter(CsvItemExporter):
    def __init__(self, file: BytesIO, runtime: Runtime, **options: Any) -> None:
        appending = file.seekable() and file.tell() > 0
        options.setdefault("include_headers_line", not appending)
        options.setdefault("join_multivalued", "; ")
        super().__init__(file, **options)
        if not appending and codecs.lookup(self.encoding or "utf-8").name == "utf-8":
            file.write(codecs.BOM_UTF8)  # without it Excel reads the system's code page
        names = dict(runtime.config.field_map)
        self._nested = {
            names.get("product", "product"): tuple(Product.__annotations__),
            names.get("extra", "extra"): runtime.extra_fields,
        }

    @classmethod
    def from_crawler(cls, crawler: Crawler, file: BytesIO, **options: Any) -> CsvExporter:
        return cls(file, Runtime.of(crawler), **options)

    def export_item(self, item: Any) -> None:
        adapter = ItemAdapter(item)
        row: dict[str, Any] = {}
        for name in adapter.field_names():
            value = adapter.get(name)
            if name in self._nested and (value is None or isinstance(value, dict)):
                keys = dict.fromkeys((*self._nested[name], *(value or ())))
                row |= {f"{name}.{key}": (value or {}).get(key) for key in keys}
            elif name in adapter:
                row[name] = super().serialize_field(adapter.get_field_meta(name), name, value)
            else:
                row[name] = None
        if not self.fields_to_export:
            self.fields_to_export = list(row)
        super().export_item(row)

    def serialize_field(self, field: Any, name: str, value: Any) -> Any:
        value = super().serialize_field(field, name, value)
        if isinstance(value, str) and _FORMULA.match(value) and not _NUMBER.fullmatch(value):
            return "'" + value
        return value


class MarkdownFolder:
    """An extension that writes each item to ``SITE/DATE-TITLE-ID.md``."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        crawler.signals.connect(self._write, signals.item_scraped)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> MarkdownFolder:
        return cls(crawler)

    def _write(self, item: Any) -> None:
        config = Runtime.of(self._crawler).config
        assert config.markdown_dir
        ours = {theirs: name for name, theirs in config.field_map}
        fields = {ours.get(name, name): value for name, value in ItemAdapter(item).asdict().items()}
        url = str(fields.get("url") or "")
        name = _slug(f"{str(fields.get('datetime') or '')[:10]} {fields.get('title') or ''}")
        path = config.markdown_dir / _slug(site_of(url)) / f"{name}-{digest(url or str(fields))[:10]}.md"
        front_matter = "".join(
            f"{key if key.isidentifier() else _scalar(key)}: {_scalar(value)}\n"
            for key, value in ItemAdapter(item).asdict().items()
            if ours.get(key, key) not in _BODY_FIELDS and value not in (None, [], {})
        )
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(
            f"---\n{front_matter}---\n\n{fields.get('content_markdown') or ''}\n", encoding="utf-8"
        )


def _slug(text: str) -> str:
    """Return letters, digits and hyphens only, so that a page cannot choose a path.

    >>> _slug("../../etc/地铁 3号线")
    'etc-地铁-3号线'
    """
    return _NOT_IN_NAMES.sub("-", text.lower())[:50].strip("-") or "untitled"


def _scalar(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False, default=str)
    return _NOT_IN_YAML.sub(lambda match: f"\\u{ord(match[0]):04x}", text)
