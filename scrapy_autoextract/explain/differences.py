"""Compares what a page gives with two sets of hints."""

from __future__ import annotations

import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..extraction.page_result import PageResult

_FIELDS = ("status", "title", "datetime", "authors")
# Scripts that put no spaces between words are compared by character.
_WORD = re.compile(r"[^\W\u0e00-\u0eff\u3040-\u9fff]+\s*|\S\s*")
_CONTEXT_WORDS = 6
_MOST_COMPARED_WORDS = 1000


@dataclass(frozen=True)
class Difference:
    name: str
    """``body``, ``entry`` or a field's name."""
    removed: str
    added: str = ""
    before: str = ""
    """With `after`, the words around a change within a line."""
    after: str = ""


def differences(old: PageResult, new: PageResult) -> list[Difference]:
    found = list(text_differences(_body(old), _body(new)))
    old_rows, new_rows = _rows(old), _rows(new)
    for key in old_rows | new_rows:
        if key not in old_rows or key not in new_rows:
            titles = (rows[key]["title"] or key if key in rows else "" for rows in (old_rows, new_rows))
            found.append(Difference("entry", *titles))
        else:
            found += _changed(old_rows[key], new_rows[key], "entry.")
    return found + _changed(_fields(old), _fields(new))


def text_differences(old: list[str], new: list[str]) -> Iterator[Difference]:
    """Yield all the text that differs between two lists of lines."""
    for kind, start, stop, new_start, new_stop in SequenceMatcher(None, old, new).get_opcodes():
        if kind != "equal":
            yield from _by_words("\n".join(old[start:stop]), "\n".join(new[new_start:new_stop]))


def _by_words(old: str, new: str) -> Iterator[Difference]:
    words, new_words = _WORD.findall(old), _WORD.findall(new)
    is_short = max(len(words), len(new_words)) <= _MOST_COMPARED_WORDS
    stripped = ([word.strip() for word in side] if is_short else [] for side in (words, new_words))
    matcher = SequenceMatcher(None, next(stripped), next(stripped), autojunk=False)
    if not is_short or matcher.ratio() < 0.5:
        yield Difference("body", old, new)
        return
    for kind, start, stop, new_start, new_stop in matcher.get_opcodes():
        if kind != "equal":
            parts = (
                words[start:stop],
                new_words[new_start:new_stop],
                words[max(start - _CONTEXT_WORDS, 0) : start],
                words[stop : stop + _CONTEXT_WORDS],
            )
            yield Difference("body", *map("".join, parts))


def _body(result: PageResult) -> list[str]:
    texts = [result.detail["content"], *(post["content"] for post in result.detail["posts"])]
    return [] if result.is_list else [line for text in texts for line in (text or "").splitlines()]


def _rows(result: PageResult) -> dict[str, dict[str, Any]]:
    return {
        row["url"] or f"row {number}": {
            "title": row["title"],
            "datetime": row["datetime"],
            **row["attributes"],
        }
        for number, row in enumerate((result.entries or result.rows) if result.is_list else (), 1)
    }


def _fields(result: PageResult) -> dict[str, Any]:
    if result.is_list:
        return {"next page": result.next_page}
    detail: dict[str, Any] = dict(result.detail)
    extra = {f"extra.{name}": value for name, value in result.extra.items()}
    return {name: detail[name] for name in _FIELDS} | extra


def _changed(old: dict[str, Any], new: dict[str, Any], prefix: str = "") -> list[Difference]:
    pairs = ((name, _text(old.get(name)), _text(new.get(name))) for name in old | new)
    return [Difference(prefix + name, one, other) for name, one, other in pairs if one != other]


def _text(value: Any) -> str:
    return ", ".join(map(str, value)) if isinstance(value, list) else "" if value is None else str(value)
