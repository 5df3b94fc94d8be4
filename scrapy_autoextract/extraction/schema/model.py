"""The names and types of the fields that a user asks for."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from types import NoneType, UnionType
from typing import TYPE_CHECKING, Annotated, Any, Union, get_args, get_origin

if TYPE_CHECKING:
    from collections.abc import Iterable

MAX_FIELDS = 200
MAX_NAME = 100

_TYPES: dict[str, type] = {
    kind.__name__.lower(): kind for kind in (str, int, float, Decimal, bool, date, datetime)
}
_WRITTEN_LIST = re.compile(r"list(?:\[\s*(\w+)\s*\])?")


@dataclass(frozen=True)
class Field:
    name: str
    kind: type = str
    is_list: bool = False


@dataclass(frozen=True)
class Schema:
    fields: tuple[Field, ...]
    item_class: type | None = None
    """The user's class, if the schema was read from one."""

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(field.name for field in self.fields)


def schema_of(types: Iterable[tuple[Any, Any]], item_class: type | None = None) -> Schema:
    """Return the schema with these names and types. A type may also be given by its name."""
    fields: dict[str, Field] = {}
    for name, annotation in types:
        if not isinstance(name, str) or len(name) > MAX_NAME or not any(map(str.isalnum, name)):
            raise ValueError(f"a field's name is {name!r}; expected a word or two, such as closing_date")
        if name in fields:
            raise ValueError(f"the field {name} is given twice; expected each name once")
        fields[name] = _field(name, annotation)
    if not 0 < len(fields) <= MAX_FIELDS:
        raise ValueError(f"the schema has {len(fields)} fields; expected 1 to {MAX_FIELDS}")
    return Schema(tuple(fields.values()), item_class)


def schema_from_text(text: str) -> Schema:
    """Read the short form.

    >>> [field.kind.__name__ for field in schema_from_text("company, salary:decimal").fields]
    ['str', 'Decimal']
    """
    parts = (part.partition(":") for part in text.replace("：", ":").replace("，", ",").split(","))
    return schema_of((name.strip(), kind if colon else str) for name, colon, kind in parts if name or colon)


def _field(name: str, annotation: Any) -> Field:
    kind, is_list = _bare(annotation), False
    if isinstance(kind, str):
        written = kind.strip().lower()
        listed = _WRITTEN_LIST.fullmatch(written)
        kind, is_list = _TYPES.get(listed[1] or "str" if listed else written), bool(listed)
    elif (get_origin(kind) or kind) in (list, Sequence):
        kind, is_list = _bare(next(iter(get_args(kind)), str)), True
    if kind not in _TYPES.values():
        raise ValueError(
            f"the type of {name} is {annotation!r}; expected {', '.join(_TYPES)} or a list such as list[str]"
        )
    return Field(name, kind, is_list)


def _bare(annotation: Any) -> Any:
    """Return a type without ``Optional`` and ``Annotated`` round it."""
    origin, arguments = get_origin(annotation), [a for a in get_args(annotation) if a is not NoneType]
    if origin is Annotated or (origin in (Union, UnionType) and len(arguments) == 1):
        return _bare(arguments[0])
    return str if annotation is Any else annotation
