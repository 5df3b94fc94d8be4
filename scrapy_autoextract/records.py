"""The public function for named fields. It is outside `extraction` because item classes need itemadapter."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from .extraction.api.details import extract_detail
from .extraction.api.hinting import extractor_of
from .extraction.api.sources import file_bytes
from .extraction.document.context import Context
from .extraction.document.page import url_of

if TYPE_CHECKING:
    from collections.abc import Mapping
    from datetime import datetime

    from .extraction.api.hinting import HintSource
    from .extraction.document.page import Source


def extract_record(
    html: Source,
    base_url: str | None = None,
    *,
    schema: Mapping[str, Any] | type | str,
    now: datetime | None = None,
    ocr: bool = True,
    hints: HintSource | None = None,
) -> dict[str, Any]:
    """Return a value for each field of *schema*: ``None``, or ``[]`` for a list, where the page has no sure one.

    *schema* is ``{name: type}``, an item class, or text such as ``company,salary:decimal,closes:date``.
    *html* may also be the bytes of a PDF, office or CSV file.
    """
    from .extraction.schema import file_record  # the other functions need none of this
    from .options.schemas import parse_schema

    parsed = parse_schema(schema)
    if file_bytes(html):
        url = url_of(html, base_url)
        return file_record(extract_detail(html, url, now=now, ocr=ocr), url, Context(now=now), parsed)
    return extractor_of(html, base_url, hints, now).record(parsed)
