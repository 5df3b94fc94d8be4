"""Compares a record with its stored form. A difference counts only if the page itself shows it."""

from __future__ import annotations

import re
from collections import Counter
from typing import TYPE_CHECKING, Any

from ...extraction.dates import find_moments
from .noise import differ_only_by_noise, is_counter
from .snapshots import PRODUCT_FIELDS, STOCK_SIGNS, line_hash, line_hashes, squeezed

if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterator, Sequence

    from ...state.store import Record

Changes = dict[str, dict[str, Any]]

# Past these, the page has been rewritten, and the finer checks would take quadratic time.
_MOST_SEARCHES = 1000
_MOST_PAIRS = 400
_UNNAMED = re.compile(r"column \d+")
_NOT_DIGITS = re.compile(r"[^\d\0]+")


class Comparison:
    """*lines* are the page's text now, and *restless* those of them that differ from one fetch to the next.

    *ignored* names the attributes that only number a list's rows.
    """

    def __init__(
        self,
        old: Record,
        new: Record,
        lines: Sequence[str],
        restless: Collection[str] = (),
        ignored: Collection[str] = (),
    ) -> None:
        self._old, self._new, self._ignored = old.values, new.values, ignored
        self._same_extractor = old.extractor == new.extractor
        before, now = Counter(line_hashes(old)), Counter(line_hashes(new))
        keys = list(map(squeezed, lines))
        self._restless = "\0".join(map(squeezed, restless))
        self._came = [line for line, key in zip(lines, keys, strict=True) if line_hash(key) not in before]
        self._came = [line for line in self._came if line not in restless]
        self._page_changed = bool(self._came) or (before - now).total() > len(restless)
        self._before, self._now = before, now
        self._whole_text = "".join(keys)
        self._kept_text = "".join(
            key if now[line_hash(key)] <= before[line_hash(key)] else "\0" for key in keys
        )
        self._searches = 0

    def changes(self) -> Changes:
        checks: dict[str, Callable[[Any, Any], dict[str, Any] | None]] = {
            "title": self._text,
            "datetime": self._date,
            "authors": self._names,
            "attributes": self._pairs,
            "extra": self._pairs,
            "product": self._product,
            "attachments": self._files,
            "content": self._body,
        }
        both = (name for name in checks if name in self._old and name in self._new)
        differing = (name for name in both if self._old[name] != self._new[name])
        return {
            name: change for name in differing if (change := checks[name](self._old[name], self._new[name]))
        }

    def _was_and_is_shown(self, text: str) -> bool:
        """Return whether *text* stands in lines that the page had before and still has."""
        key = squeezed(text)
        if line_hash(key) in self._before or line_hash(key) in self._now:
            return self._before[line_hash(key)] == self._now[line_hash(key)]
        self._searches += 1
        return self._searches <= _MOST_SEARCHES and key in self._kept_text

    def _is_restless(self, text: str) -> bool:
        key = squeezed(text)
        return bool(key and self._restless) and (
            key in self._restless
            or any(part in key for part in self._restless.split("\0")[:_MOST_PAIRS] if len(part) > 3)
        )

    def _is_edited(self, old: str, new: str) -> bool:
        if squeezed(old) == squeezed(new) or self._is_restless(new) or differ_only_by_noise(old, new):
            return False
        if new and squeezed(new) not in self._whole_text and line_hash(squeezed(old)) not in self._before:
            return self._same_extractor and bool(old)  # it comes from the markup, where we cannot check it
        return not all(self._was_and_is_shown(text) for text in (old, new) if text)

    def _text(self, old: str | None, new: str | None) -> dict[str, Any] | None:
        return {"old": old, "new": new} if self._is_edited(old or "", new or "") else None

    def _names(self, old: list[str], new: list[str]) -> dict[str, Any] | None:
        differing = set(old) ^ set(new)
        is_edited = self._page_changed and any(not self._was_and_is_shown(name) for name in differing)
        return (
            {"old": old, "new": new} if is_edited and (self._same_extractor or set(old) - set(new)) else None
        )

    def _date(self, old: str | None, new: str | None) -> dict[str, Any] | None:
        """A date worked out from "3 hours ago" drifts, so a new line must state it."""
        stated = (
            m for line in self._came[:_MOST_PAIRS] if len(line) < 200 for m in find_moments(line, None, None)
        )
        is_stated = new and any(m.form == "full" and str(m.day) == new[:10] for m in stated)
        had_been_relative = old and new and old[:10] == new[:10]
        return {"old": old, "new": new} if old and is_stated and not had_been_relative else None

    def _pairs(self, old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any] | None:
        names = (name for name in {**old, **new} if name not in self._ignored and not is_counter(name))
        # A column with no header is left out while all of its page's rows agree, so it comes and goes by itself.
        names = (name for name in names if (name in old and name in new) or not _UNNAMED.fullmatch(name))
        edited = [name for name in names if self._is_pair_edited(old.get(name), new.get(name))]
        return _of_keys(old, new, edited)

    def _is_pair_edited(self, old: Any, new: Any) -> bool:
        texts = [
            " ".join(map(str, v)) if isinstance(v, list) else "" if v is None else str(v) for v in (old, new)
        ]
        if old == new or not self._page_changed:
            return False
        if all(texts) and self._same_extractor:  # "Open" may stand elsewhere on the page too
            return not (self._is_restless(texts[1]) or differ_only_by_noise(*texts))
        return self._is_edited(*texts) and (self._same_extractor or all(texts))

    def _product(self, old: dict[str, Any] | None, new: dict[str, Any] | None) -> dict[str, Any] | None:
        if not (old and new):
            return None
        edited = [name for name in PRODUCT_FIELDS if old.get(name) != new.get(name)]
        signs = self._new.get(STOCK_SIGNS)
        if "availability" in edited and signs is not None and self._old.get(STOCK_SIGNS, signs) == signs:
            edited.remove("availability")  # this page is as it was; only the shop's other pages have changed
        kept_digits = _NOT_DIGITS.sub("", self._kept_text)

        def is_kept(price: str | None) -> bool:
            return price is None or _NOT_DIGITS.sub("", price.removesuffix(".00")) in kept_digits

        for name in {"price", "regular_price"}.intersection(edited):
            is_choice = is_kept(old[name]) and is_kept(new[name])
            if is_choice and not (
                self._same_extractor and any(any(map(str.isdigit, line)) for line in self._came)
            ):
                edited.remove(name)  # the page shows both as before, and only our choice has moved
        if not self._same_extractor and not (self._came and {"price", "regular_price"}.intersection(edited)):
            stock_is_stated = old["availability"] and new["availability"] and self._page_changed
            edited = [name for name in edited if name == "availability" and stock_is_stated]
        return _of_keys(old, new, edited)

    def _files(self, old: list[str], new: list[str]) -> dict[str, Any] | None:
        """Only a file that another has replaced counts here. One that came or went shows in the body."""
        before, now = ({url.partition("?")[0] for url in urls} for urls in (old, new))
        return {"old": old, "new": new} if self._same_extractor and before - now and now - before else None

    def _body(self, old: str | None, new: str | None) -> dict[str, Any] | None:
        if squeezed(old or "") == squeezed(new or ""):
            return None
        before, now = (old or "").splitlines(), (new or "").splitlines()
        removed = [line for line in _missing_from(now, before) if not self._was_and_is_shown(line)]
        added = [line for line in _missing_from(before, now) if not self._was_and_is_shown(line)]
        for line in added[:] if len(added) * len(removed) <= _MOST_PAIRS else ():
            twin = next((other for other in removed if differ_only_by_noise(other, line)), None)
            if twin is None and self._is_restless(line):  # an advert took the place of another
                twin = min(removed, key=lambda other: abs(before.index(other) - now.index(line)), default="")
            if twin is not None:
                added.remove(line)
                removed = [other for other in removed if other != twin]
        return {"added": added, "removed": removed} if added or removed else None


def _missing_from(others: list[str], lines: list[str]) -> Iterator[str]:
    left = Counter(others)
    for line in lines:
        left[line] -= 1
        if left[line] < 0 and line.strip():
            yield line


def _of_keys(old: dict[str, Any], new: dict[str, Any], keys: list[str]) -> dict[str, Any] | None:
    return (
        {"old": {key: old.get(key) for key in keys}, "new": {key: new.get(key) for key in keys}}
        if keys
        else None
    )
