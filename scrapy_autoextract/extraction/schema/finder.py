"""Chooses each field's value among all that a page states."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from html import escape
from typing import TYPE_CHECKING, Any

from ..details.finder import Reader
from ..document.headline import letters
from ..document.language import date_locale
from ..document.page import parse
from ..models import vocabulary
from .conversion import Locale, converted
from .declared import declared_statements
from .matching import QUALIFIED, name_of
from .shown import Shown
from .standard import page_statements, row_statements
from .statement import Statement

if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence

    from ..document.context import Context
    from ..document.tree import Tree
    from ..types.entries import Entry, Row
    from ..types.results import Detail
    from .matching import Name
    from .model import Field, Schema

_LEAST_SCORE = 0.58
_SURE_SCORE = 0.65
_LONG_CONCEPTS = (
    "description",
    "summary",
    "ingredients",
    "instructions",
    "requirements",
    "responsibilities",
    "benefits",
    "features",
)
_FORMS = {
    "date": re.compile(r"\d"),
    "number": re.compile(r"\d"),
    "address": re.compile(r"\w\.\w|^/"),
    "text": re.compile(r"(?s).{25}|[\u3000-\ud7ff].{6}"),
}
_LONGEST_CODED = 300
_CODES = {
    "phone": re.compile(r"[+(（]{0,2}\d(?:[ ().\-/（）–]{0,3}\d){5,16}"),
    "email": re.compile(r"[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+", re.ASCII),
    "isbn13": re.compile(r"97[89](?:[ -]?\d){10}"),
    "isbn10": re.compile(r"(?<![\d-])\d(?:[ -]?\d){8}[ -]?[\dX](?![\d-])"),
}
_PLACEHOLDER = re.compile(vocabulary.pattern("stock_phrases.no_value"), re.IGNORECASE)


@dataclass(frozen=True)
class FoundValue:
    value: Any
    score: float
    statement: Statement
    """Where the value came from."""


def find_record(
    tree: Tree,
    context: Context,
    schema: Schema,
    *,
    hinted: Mapping[str, Statement] | None = None,
    corrections: Sequence[Statement] = (),
    region: Sequence[int] | None = None,
) -> dict[str, FoundValue | None]:
    """Return what was found for each field.

    *hinted* alone decides the fields that it names. *corrections* join what the page states, and *region* is the body.
    """
    if tree.refusal:
        return dict.fromkeys(schema.names)
    reader, locale = Reader(tree, context, region), Locale(date_locale(tree), context.now)
    shown = Shown(reader)
    common = [
        *corrections,
        *tree.once(declared_statements),
        *(row_statements(context.entry) if context.entry else ()),
    ]
    found: dict[str, FoundValue | None] = {}
    for field in schema.fields:
        if hinted and (statement := hinted.get(field.name)):
            value = converted(statement, field, locale)
            found[field.name] = None if value is None else FoundValue(value, 1.0, statement)
            continue
        name = name_of(field.name)
        is_long = field.is_list or any(map(name.means, _LONG_CONCEPTS))
        statements = [*common, *page_statements(reader, name), *shown.statements(name, is_long=is_long)]
        found[field.name] = _choose(field, statements, locale)
    return found


def record_of(schema: Schema, found: Mapping[str, FoundValue | None]) -> dict[str, Any]:
    """Return the values alone: ``None`` where there is none, or ``[]`` for a list."""
    return {
        field.name: each.value if (each := found[field.name]) else [] if field.is_list else None
        for field in schema.fields
    }


def row_record(row: Row | Entry, schema: Schema, language: str | None = None) -> dict[str, Any]:
    """Return the fields that a list's row holds. *language* settles how its dates and numbers are read."""
    statements = list(row_statements(row))
    return record_of(
        schema, {field.name: _choose(field, statements, Locale(language)) for field in schema.fields}
    )


def file_record(detail: Detail, url: str | None, context: Context, schema: Schema) -> dict[str, Any]:
    """Return the fields that the text of a file holds."""
    lines = "".join(map(_as_markup, (detail["content"] or "").splitlines()))
    own = {"title": detail["title"], "published": detail["datetime"], "content": detail["content"]}
    corrections = [
        Statement(label, (text,), "page", 1.0, whole_only=True) for label, text in own.items() if text
    ]
    tree = parse(f'<html lang="{escape(detail["language"] or "")}"><article>{lines}</article>', url)
    return record_of(
        schema, find_record(tree, context, schema, corrections=corrections, region=tree.find("article"))
    )


def _as_markup(line: str) -> str:
    """A table's row comes as one line with tabs."""
    cells = [escape(cell) for cell in line.split("\t")]
    return (
        f"<dl><dt>{cells[0]}</dt><dd>{cells[1]}</dd></dl>" if len(cells) == 2 else f"<p>{' '.join(cells)}</p>"
    )


def _choose(field: Field, statements: Iterable[Statement], locale: Locale) -> FoundValue | None:
    name = name_of(field.name)
    scored = [
        (score, statement)
        for claimed in statements
        if (score := claimed.trust * _fit(name, claimed)) >= _LEAST_SCORE
        if (statement := _in_form(claimed, name.form if field.kind is str else ""))
    ]
    for score in sorted({score for score, _ in scored}, reverse=True):
        best = [statement for each, statement in scored if each == score]
        # Several values with equal scores belong to several things, such as the cards of other products.
        distinct = {letters("".join(statement.values)) for statement in best}
        has_rival_labels = score < _SURE_SCORE and len({statement.label for statement in best}) > 1
        if len(distinct) > (1 if has_rival_labels else 2):
            return None
        if (value := converted(best[0], field, locale)) is not None:
            return FoundValue(value, score, best[0])
    return None


def _fit(name: Name, statement: Statement) -> float:
    fit = name.fit(statement.label, whole_only=statement.whole_only)
    # A property's name is exact, so one that merely ends like the field's is another property.
    return 0.0 if fit <= QUALIFIED and statement.is_for_machines else fit


def _in_form(statement: Statement, form: str) -> Statement | None:
    """Return *statement* if its text can be a value of *form*. A code is cut out of the words around it."""
    text = " ".join(statement.values)
    if form == "text" and statement.is_for_machines:
        return statement
    if form in _CODES:
        codes = tuple(
            code for value in statement.values for code in _CODES[form].findall(value[:_LONGEST_CODED])
        )
        return replace(statement, values=codes) if codes else None
    return statement if (_FORMS[form].search(text) if form else not _PLACEHOLDER.fullmatch(text)) else None
