"""Reads a schema in any of the forms that a user may give it."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from importlib import import_module
from typing import Any, get_type_hints

from ..extraction.schema.model import Schema, schema_from_text, schema_of

_IMPORT_PATH = re.compile(r"[^\W\d]\w*(?:\.[^\W\d]\w*)+")
_EXPECTED = (
    "an item class, its import path, a dict of names and types, or text such as company,salary:decimal"
)


def parse_schema(value: Any) -> Schema:
    """Return the schema that *value* gives, or raise a `ValueError` that says what was expected."""
    if isinstance(value, Schema):
        return value
    if isinstance(value, Mapping):
        return schema_of(value.items())
    if isinstance(value, type):
        return _of_class(value)
    if not isinstance(value, str):
        raise ValueError(f"the schema is {value!r}; expected {_EXPECTED}")
    text = value.strip()
    if text.startswith("{"):
        try:
            return schema_of(json.loads(text).items())
        except json.JSONDecodeError as error:
            raise ValueError(f"the schema is not valid JSON ({error}); expected {_EXPECTED}") from None
    return _of_class(_imported(text)) if _IMPORT_PATH.fullmatch(text) else schema_from_text(text)


def _imported(path: str) -> Any:
    module, _, name = path.rpartition(".")
    try:
        return getattr(import_module(module), name)
    except (ImportError, AttributeError) as error:
        raise ValueError(f"cannot import {path} ({error}); expected {_EXPECTED}") from None


def _of_class(item_class: Any) -> Schema:
    from itemadapter import ItemAdapter  # it loads Scrapy

    names = ItemAdapter.get_field_names_from_class(item_class) if _is_item_class(item_class) else None
    if names is None:
        raise ValueError(
            f"{item_class!r} declares no fields; expected a dataclass, attrs, pydantic or Scrapy item"
        )
    annotations = _annotations(item_class)
    return schema_of(
        (
            (
                name,
                ItemAdapter.get_field_meta_from_class(item_class, name).get("type")
                or annotations.get(name, str),
            )
            for name in names
        ),
        item_class,
    )


def _is_item_class(value: Any) -> bool:
    from itemadapter import ItemAdapter

    return isinstance(value, type) and ItemAdapter.is_item_class(value)


def _annotations(item_class: type) -> dict[str, Any]:
    # pydantic has resolved its own, and `attr.ib(type=...)` leaves no annotation.
    if fields := getattr(item_class, "model_fields", None):
        return {name: field.annotation for name, field in fields.items()}
    given = {field.name: field.type for field in getattr(item_class, "__attrs_attrs__", ()) if field.type}
    try:
        return given | get_type_hints(item_class)
    except (NameError, TypeError) as error:
        raise ValueError(
            f"cannot read the types of {item_class.__name__} ({error}); expected types that its module imports"
        ) from None
