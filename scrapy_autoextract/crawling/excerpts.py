"""Cuts an item's `changes` down to what a person needs: the words that changed, with a few on each side."""

from __future__ import annotations

import re
from difflib import SequenceMatcher
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping, Sequence

Part = tuple[str, str]
"""``same``, ``old`` or ``new``, and a text."""

_MOST_EDITS, _MOST_VARIANTS, _MOST_PARTS = 6, 12, 24
_CONTEXT, _LONGEST_CHANGE, _SHORT_VALUE = 50, 300, 40  # characters
# Matching takes quadratic time.
_MOST_LINES_MATCHED, _MOST_WORDS_MATCHED = 30, 600
_LEAST_SHARED = 0.3
# Scripts that put no space between words are compared character by character.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\u9fff"
_WORD = re.compile(rf"\s+|\d[\d.,]*\d|[{_UNSPACED}]|[^\s{_UNSPACED}]+")
_VARIANT_VALUES = ("price", "availability", "sku", "name", "url")


def excerpt(changes: Mapping[str, Any] | None) -> dict[str, Any]:
    """Return ``edits`` as (field, parts), ``variants`` as (variant, field, old, new), and a count of ``more``."""
    edits: list[tuple[str, list[Part]]] = []
    variants: list[tuple[str, ...]] = []
    count = 0
    for field, change in (changes or {}).items():
        if "added" in change:
            pairs = [(field, *pair) for pair in _paired(change["removed"], change["added"])]
        elif isinstance(change["new"], dict):
            before = change["old"] or {}
            pairs = [(key, before.get(key), new) for key, new in change["new"].items()]
        else:
            pairs = [(field, change["old"], change["new"])]
        for name, old, new in pairs:
            if (field, name) == ("product", "variants"):
                variants += _variant_rows(old or [], new or [])
                continue
            count += 1
            if len(edits) < _MOST_EDITS:
                edits.append((_cut(name), changed_words(_text(old), _text(new))))
    more = count - len(edits) + len(variants[_MOST_VARIANTS:])
    return {"edits": edits, "variants": variants[:_MOST_VARIANTS], "more": more}


def changed_words(old: str, new: str) -> list[Part]:
    """Return both texts as one. A short value is given whole.

    >>> rule = "Dogs must be kept on a lead. The fine is {} pounds."
    >>> changed_words(rule.format("500"), rule.format("7,250"))[1:]
    [('old', '500'), ('new', '7,250'), ('same', ' pounds.')]
    """
    if max(len(old), len(new)) <= _SHORT_VALUE or not (old and new):
        parts = [("old", old), ("new", new)]
    else:
        parts = list(_compared(_WORD.findall(old), _WORD.findall(new)))
    parts = [part for part in parts if part[1]]
    shown = [
        (kind, _context(text, place > 0, place < len(parts) - 1) if kind == "same" else _cut(text))
        for place, (kind, text) in enumerate(parts[:_MOST_PARTS])
    ]
    hidden = sum(kind != "same" for kind, _ in parts[_MOST_PARTS:])
    return shown + [("same", f" … (+{hidden})")] * bool(hidden)


def _compared(old: list[str], new: list[str]) -> Iterator[Part]:
    head = _shared_start(old, new)
    tail = _shared_start(old[head:][::-1], new[head:][::-1])
    before, after = old[head : len(old) - tail], new[head : len(new) - tail]
    yield "same", "".join(old[:head])
    is_small = max(len(before), len(after)) <= _MOST_WORDS_MATCHED
    blocks = SequenceMatcher(str.isspace, before, after, False).get_matching_blocks() if is_small else []
    old_at = new_at = 0
    for old_start, new_start, size in blocks:
        if (same := "".join(before[old_start : old_start + size])).strip():
            yield "old", "".join(before[old_at:old_start])
            yield "new", "".join(after[new_at:new_start])
            yield "same", same
            old_at, new_at = old_start + size, new_start + size
    yield "old", "".join(before[old_at:])
    yield "new", "".join(after[new_at:])
    yield "same", "".join(old[len(old) - tail :])


def _shared_start(old: Sequence[str], new: Sequence[str]) -> int:
    different = (place for place, (a, b) in enumerate(zip(old, new, strict=False)) if a != b)
    return next(different, min(len(old), len(new)))


def _context(text: str, follows_change: bool, precedes_change: bool) -> str:
    if len(text) <= _CONTEXT * (follows_change + precedes_change) + 10:
        return text
    start, end = text[:_CONTEXT], text[-_CONTEXT:]
    start, end = start.rpartition(" ")[0] or start, end.partition(" ")[2] or end
    return f"{start * follows_change} … {end * precedes_change}"


def _cut(text: str) -> str:
    half = _LONGEST_CHANGE // 2
    return text if len(text) <= _LONGEST_CHANGE else f"{text[:half]} … {text[-half:]}"


def _paired(removed: Sequence[Any], added: Sequence[Any]) -> Iterator[tuple[Any, Any]]:
    """Yield each removed line with the added one that it became, if any, and then the other added lines."""
    free = {place: _words(line) for place, line in enumerate(added[:_MOST_LINES_MATCHED])}
    taken = set()
    for number, line in enumerate(removed):
        words = _words(line) if number < _MOST_LINES_MATCHED else set()
        shares = {place: len(words & other) / len(words | other) for place, other in free.items() if words}
        best = max(shares, key=shares.__getitem__, default=None)
        if best is not None and shares[best] >= _LEAST_SHARED:
            taken.add(best)
            del free[best]
            yield line, added[best]
        else:
            yield line, None
    yield from ((None, line) for place, line in enumerate(added) if place not in taken)


def _words(line: Any) -> set[str]:
    return {word for word in _WORD.findall(_text(line)) if word.strip()}


def _variant_rows(old: Sequence[Any], new: Sequence[Any]) -> Iterator[tuple[str, ...]]:
    before, after = _by_name(old), _by_name(new)
    for key in before | after:
        was, now = before.get(key), after.get(key)
        name = _cut(_text((now or was or {}).get("name") or key[0]))
        if was is None or now is None:
            offer = _text([(now or was or {}).get(field) for field in ("price", "availability")])
            yield (name, "added", "", offer) if was is None else (name, "removed", offer, "")
            continue
        for field in _VARIANT_VALUES:
            if was.get(field) != now.get(field):
                yield name, field, _cut(_text(was.get(field))), _cut(_text(now.get(field)))


def _by_name(variants: Sequence[Any]) -> dict[tuple[str, int], Mapping[str, Any]]:
    """The number tells variants of one name apart."""
    found, counts = {}, dict[str, int]()
    for variant in variants:
        if isinstance(variant, dict):
            name = _text(variant.get("sku") or variant.get("name") or variant.get("url"))
            counts[name] = counts.get(name, 0) + 1
            found[name, counts[name]] = variant
    return dict(found)


def _text(value: Any) -> str:
    if isinstance(value, (dict, list, tuple)):
        return ", ".join(filter(None, map(_text, value.values() if isinstance(value, dict) else value)))
    return "" if value is None else str(value)
