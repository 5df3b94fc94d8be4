"""Fills the typed fields that a user names."""

from __future__ import annotations

from .conversion import plain_value
from .finder import FoundValue, file_record, find_record, record_of, row_record
from .model import Field, Schema
from .statement import Statement

__all__ = [
    "Field",
    "FoundValue",
    "Schema",
    "Statement",
    "file_record",
    "find_record",
    "plain_value",
    "record_of",
    "row_record",
]
