"""Decides what changed: compares a reading of a page, row or post with its stored record."""

from __future__ import annotations

import base64
import json
import re
import struct
from collections import Counter
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal
from zlib import crc32

from ..extraction.values.dates import find_moments
from .model import DAY, Record
from .noise import (
    differ_only_by_noise,
    kinds_of_change,
    kinds_of_line,
    share_within,
    tick,
    without_badge,
    words,
    zone_shift,
)
from .urls import digest

if TYPE_CHECKING:
    from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

COMPARED_FIELDS = ("title", "datetime", "authors", "content", "attributes", "product", "extra", "attachments")
_PRODUCT_FIELDS = ("price", "regular_price", "currency", "availability", "variants")
_ALWAYS_KEPT = ("url", "list_url", "title", "datetime")  # a removal names its record by these

# Past these, the page has been rewritten, and the finer checks would take quadratic time.
_MOST_SEARCHES, _MOST_PAIRS, _MOST_LINES = 1000, 400, 3000
_LONGEST_MEMORY = 30  # runs
_RECENT_EDITS, _MOST_EDITS = 35 * DAY, 60  # a job may run only once a month
_UNNAMED = re.compile(r"column \d+")
_ADDRESS = re.compile(r"(?:https?:)?/\S+")
_NOT_DIGITS = re.compile(r"[^\d\0]+")
_WALL = re.compile(
    r"(?i)subscri|(?:sign|log)[ -]?in\b|(?:continue|keep) reading|members? only|abonn|weiterlesen|suscr|assin|подпис"
    r"|登录|登入|会员|會員|订阅|付费|有料|会員|ログイン|続きを読|로그인|구독"
)

Damage = Literal["other_page", "teaser", "shrunk"]


@dataclass(frozen=True)
class Difference:
    """One changed value. For a body it is one line, with an empty text for a line that came or went."""

    field: str
    key: str | None
    old: Any
    new: Any
    kinds: tuple[str, ...] = ()
    """If most of a site's pages have a difference of one of these kinds at once, it is noise."""
    next_tick: int | None = None
    """Set if it moved as the clock did: the seconds within which it must move again."""
    akin: tuple[str, ...] = ()
    """Kinds that it does not count towards. A line that is noise on other pages may also enter or leave the body."""

    def checksums(self, before: str, after: str) -> list[str]:
        sides = (before, self.old), (after, self.new)
        return [digest(mark, self.field, self.key, str(value))[:8] for mark, value in sides if value]


def snapshot(
    owner: str, found: Mapping[str, Any], lines: Iterable[str], wanted: Collection[str], now: float
) -> Record:
    """Return what is kept of an item. *lines* are all of the page's text, frame included."""
    values = {
        name: found[name]
        for name in (*_ALWAYS_KEPT, *COMPARED_FIELDS)
        if name in wanted or name in _ALWAYS_KEPT
    }
    if product := values.get("product"):
        values["product"] = {name: product[name] for name in ("name", *_PRODUCT_FIELDS)}
    if found.get("files"):
        values["files"] = found["files"]
    if values.get("extra"):
        values["extra"] = json.loads(json.dumps(values["extra"], default=str))
    return Record(
        owner, found["id"], values, packed_lines(lines), extractor_version(), int(now), read_at=int(now)
    )


@cache
def extractor_version() -> str:
    """Return a name that changes with any change to the code or the models that read pages."""
    folder = Path(__file__).parents[1] / "extraction"
    files = sorted(file for pattern in ("*.py", "*.npz", "*.txt", "*.toml") for file in folder.rglob(pattern))
    return digest(*(str(crc32(file.read_bytes())) for file in files))[:8]


def squeezed(text: str) -> str:
    """Return *text* without what differs between a page's lines and ours: white space and table borders."""
    # The only white space in printable text is the plain space, which is much quicker to take out.
    return (text.replace(" ", "") if text.isprintable() else "".join(text.split())).replace("|", "")


def packed_lines(lines: Iterable[str]) -> str:
    checksums = [_checksum(squeezed(line)) for line in lines]
    return base64.b64encode(struct.pack(f"<{len(checksums)}I", *checksums)).decode()


def _unpacked(lines: str) -> tuple[int, ...]:
    data = base64.b64decode(lines)
    return struct.unpack(f"<{len(data) // 4}I", data)


def _checksum(key: str) -> int:
    return crc32(key.encode(errors="replace"))


def is_most(count: int, total: int) -> bool:
    return 2 * count > total and count >= min(3, max(2, total))


def is_remembered_noise(kind: str, runs: Sequence[int], run: int) -> bool:
    """Return whether a kind of change is noise now because most pages or rows had it in *runs*.

    A page that could not be read on the day of a redesign shows that change later, when no other does.
    """
    if not runs or run in runs:
        return bool(runs)
    if kind.startswith(("numbers ", "start ")):
        return len(runs) > 1 and run - runs[-1] <= _LONGEST_MEMORY
    is_exact = kind.startswith(("+", "-", "title ", "zone "))
    return not kind.startswith(("at ", "from end ")) and run - runs[-1] <= (
        _LONGEST_MEMORY if is_exact else 3
    )


class Comparison:
    """A difference counts only if the page itself shows it, and not merely what we took from the page.

    *lines* are the page's text now. *first_look* has the checksums of a fetch just before, and lines that it lacks
    differ on every fetch. *ignored* names the attributes that only number a list's rows.
    """

    def __init__(
        self,
        old: Record,
        new: Record,
        lines: Sequence[str],
        first_look: str = "",
        ignored: Collection[str] = (),
    ) -> None:
        self._stored, self._read, self._ignored = old, new, ignored
        self._old, self._new, self._lines, self._first_look = old.latest, new.latest, lines, first_look
        self._same_extractor = old.extractor == new.extractor
        self._searches = 0
        self._has_unstable_value = False

    @cached_property
    def _keys(self) -> list[str]:
        return list(map(squeezed, self._lines))

    @cached_property
    def _before(self) -> Counter[int]:
        return Counter(_unpacked(self._stored.lines))

    @cached_property
    def _now(self) -> Counter[int]:
        return Counter(map(_checksum, self._keys))

    @cached_property
    def _unstable(self) -> list[str]:
        first = set(_unpacked(self._first_look))
        return [key for key in self._keys if first and _checksum(key) not in first][:_MOST_PAIRS]

    @cached_property
    def _came(self) -> list[str]:
        unstable, pairs = set(self._unstable), zip(self._lines, self._keys, strict=True)
        return [line for line, key in pairs if _checksum(key) not in self._before and key not in unstable]

    @cached_property
    def _page_changed(self) -> bool:
        return bool(self._came) or (self._before - self._now).total() > len(self._unstable)

    @cached_property
    def _whole_text(self) -> str:
        return "".join(self._keys)

    @cached_property
    def _kept_text(self) -> str:
        now, before = self._now, self._before
        return "".join(key if now[_checksum(key)] <= before[_checksum(key)] else "\0" for key in self._keys)

    # Can we believe it?

    def damage(self, *, is_redirected: bool, is_partial: bool) -> tuple[Damage, str] | None:
        """Return how this reading would destroy the stored text, if it would, and what stands in that text's place."""
        old, new = self._old.get("content") or "", self._new.get("content") or ""
        before = [key for line in old.splitlines()[:_MOST_SEARCHES] if (key := squeezed(line))]
        if old == new or not before:
            return None
        is_kept = [_checksum(key) in self._now or key in self._whole_text for key in before]
        size = sum(map(len, before))
        lost = sum(len(key) for key, kept in zip(before, is_kept, strict=True) if not kept) / size
        titles = self._old["title"] or "", self._new["title"] or ""
        is_same_title = not all(titles) or max(share_within(*titles), share_within(*titles[::-1])) >= 0.6
        if lost > 0.6 and (is_redirected or not is_same_title) and share_within(old[:3000], new) < 0.8:
            return "other_page", new
        left = len(squeezed(new)) / len(squeezed(old))
        if lost < 0.1 or left > 0.95 or (self._new.get("product") and not is_partial):
            return None
        first_lost = before[is_kept.index(False)]
        added = [line for line in self._came[:_MOST_PAIRS] if len(line) < 400]
        is_start_only = not any(is_kept[is_kept.index(False) :])
        cut = (line.rstrip() for line in new.splitlines() if line.rstrip().endswith(("…", "...", "…]")))
        trails_off = any(first_lost.startswith(squeezed(line).rstrip(".…[]") or "\0") for line in cut)
        if is_partial or trails_off or (is_start_only and any(map(_WALL.search, added))):
            return "teaser", new
        return ("shrunk", new if lost > 0.9 else "") if left < 0.6 and lost > 0.4 and size > 100 else None

    def is_older_copy(self, differences: Sequence[Difference]) -> bool:
        """Return whether *differences* only undo recent edits, as a copy from a cache would."""
        known = set(self._recent_edits())
        return bool(differences) and all(known.issuperset(one.checksums("got", "had")) for one in differences)

    def is_in_items(self, difference: Difference) -> bool:
        """Return false for a line of the site's repeated text, which no item holds."""
        sides = (difference.old, self._stored), (difference.new, self._read)
        return difference.field != "content" or any(
            line and line in (record.values["content"] or "") for line, record in sides
        )

    def _recent_edits(self) -> list[str]:
        return self._stored.edits if self._read.read_at - self._stored.edited_at < _RECENT_EDITS else []

    # What differs?

    @cached_property
    def differences(self) -> list[Difference]:
        """Those that are neither plain noise nor a countdown. A countdown that has stopped was an edit after all."""
        found = [one for one in self._all if not one.next_tick]
        for field, key, old, new, due in self._stored.ticking:
            if 0 < due <= self._read.read_at and self._shows(field, key, new):
                found.append(Difference(field, key, old, new))
        return found

    @property
    def is_settled(self) -> bool:
        """Whether the same page again would show nothing new. A countdown that stands still would."""
        is_ticking = any(one.next_tick for one in self._all) or any(due for *_, due in self._stored.ticking)
        return not (is_ticking or self._has_unstable_value)

    def _shows(self, field: str, key: str | None, text: Any) -> bool:
        value = self._new.get(field)
        return bool(
            text in (value or "").splitlines() if field == "content" else text == (value or {}).get(key)
        )

    def record(self, edits: Sequence[Difference]) -> Record | None:
        """Return the record to store, if any. The user receives the new values only if there are *edits*."""
        old, new = self._stored, self._read
        ticks = [one for one in self._all if one.next_tick]
        if self._has_unstable_value and not edits:
            return None  # a real edit may have been made between the two fetches
        ticked = {(field, key, text) for field, key, _, text, _ in old.ticking}
        ticking = [
            entry
            for entry in old.ticking
            if self._shows(entry[0], entry[1], entry[3]) and Difference(*entry[:4]) not in edits
        ]
        for one in ticks:
            due = 0 if (one.field, one.key, one.old) in ticked else new.read_at + (one.next_tick or 0)
            ticking.append([one.field, one.key, one.old, one.new, due])
        values = (
            new.values if edits else old.values | {name: new.values[name] for name in ("url", "list_url")}
        )
        checksums = [checksum for one in edits for checksum in one.checksums("had", "got")]
        record = replace(
            new,
            values=values,
            seen={
                name: value
                for name, value in self._new.items()
                if name not in values or values[name] != value
            },
            first_seen=old.first_seen,
            ticking=ticking,
            edits=[*self._recent_edits(), *checksums][-_MOST_EDITS:],
            edited_at=new.read_at if edits else old.edited_at,
        )
        return None if replace(record, read_at=old.read_at) == old else record

    @cached_property
    def _all(self) -> list[Difference]:
        checks = {
            "title": self._title,
            "datetime": self._date,
            "authors": self._names,
            "attributes": self._pairs,
            "extra": self._pairs,
            "product": self._product,
            "attachments": self._file_names,
            "files": self._files,
            "content": self._body,
        }
        both = (name for name in checks if name in self._old and name in self._new)
        differing = (name for name in both if self._old[name] != self._new[name])
        found = [one for name in differing for one in checks[name](name, self._old[name], self._new[name])]
        lines = [one for one in found if one.field == "content" and one.kinds][:_MOST_PAIRS]
        return [one if one.field in ("content", "files") else _with_its_lines(one, lines) for one in found]

    def _was_and_is_shown(self, text: str) -> bool:
        """Return whether *text* stands in lines that the page had before and still has."""
        key = squeezed(text)
        if (checksum := _checksum(key)) in self._before or checksum in self._now:
            return self._before[checksum] == self._now[checksum]
        self._searches += 1
        return self._searches <= _MOST_SEARCHES and key in self._kept_text

    def _is_unstable(self, old: str, new: str) -> bool:
        """Return whether *new* was not there a moment ago."""
        key = squeezed(new)
        found = bool(key) and any(key in line or (len(line) > 3 and line in key) for line in self._unstable)
        # If the stored text was still there then, this may be an edit, and the next run will tell.
        self._has_unstable_value |= found and (
            not old or _checksum(squeezed(old)) in _unpacked(self._first_look)
        )
        return found

    def _is_edited(self, old: str, new: str) -> bool:
        if squeezed(old) == squeezed(new) or self._is_unstable(old, new) or differ_only_by_noise(old, new):
            return False
        if new and squeezed(new) not in self._whole_text and _checksum(squeezed(old)) not in self._before:
            return self._same_extractor and bool(old)  # it comes from the markup, where we cannot check it
        return not all(self._was_and_is_shown(text) for text in (old, new) if text)

    def _tick(self, old: str, new: str) -> int | None:
        return tick(old, new, self._stored.read_at or self._read.read_at - DAY, self._read.read_at)

    def _title(self, field: str, old: Any, new: Any) -> Iterator[Difference]:
        before, now = old or "", new or ""
        if without_badge(before) != without_badge(now) and self._is_edited(before, now):
            # A site may add its name to every title, or drop it.
            rest = max(before, now, key=len).replace(min(before, now, key=len), "")
            yield Difference(field, None, old, new, (f"title {digest(rest)}",))

    def _names(self, field: str, old: Any, new: Any) -> Iterator[Difference]:
        is_edited = self._page_changed and not all(map(self._was_and_is_shown, set(old) ^ set(new)))
        if is_edited and (self._same_extractor or set(old) - set(new)):
            yield Difference(field, None, old, new, () if old and new else (f"authors {bool(new)}",))

    def _date(self, field: str, old: Any, new: Any) -> Iterator[Difference]:
        """A date worked out from "3 hours ago" drifts, so a new line must state it."""
        if not (old and new) or old[:10] == new[:10] or (shift := zone_shift(old, new)) == 0:
            return
        short = (line for line in self._came[:_MOST_PAIRS] if len(line) < 200)
        stated = (moment for line in short for moment in find_moments(line, None, None))
        if any(moment.form == "full" and str(moment.day) == new[:10] for moment in stated):
            is_today = self._tick(old[:10], new[:10])
            yield Difference(
                field, None, old, new, (f"zone {{{shift}}}",) if shift else ("today",) * bool(is_today)
            )

    def _pairs(self, field: str, old: Any, new: Any) -> Iterator[Difference]:
        before, now = ({name: _text(value) for name, value in side.items()} for side in (old, new))
        differing = [name for name in {**old, **new} if before.get(name) != now.get(name)]
        if old.keys() != new.keys():
            differing = (
                []
                if _is_regrouped(before, now)
                else [name for name in differing if not _is_split(name, before, now)]
            )
        for name in differing if self._page_changed else ():
            was, text = before.get(name, ""), now.get(name, "")
            # A column with no header is left out while all of its page's rows agree, and moves when a badge goes.
            if _UNNAMED.fullmatch(name) and (
                not (was and text) or was in now.values() or text in before.values()
            ):
                continue
            is_renamed = (name not in new and any(now[n] == was for n in new.keys() - old.keys())) or (
                name not in old and any(before[n] == text for n in old.keys() - new.keys())
            )
            if name in self._ignored or is_renamed or without_badge(was) == without_badge(text):
                continue
            labelled = f"{name}: {was}", f"{name}: {text}"
            if not (was and text):
                if self._is_edited(was, text) and self._same_extractor and not _ADDRESS.fullmatch(was + text):
                    yield Difference(field, name, old.get(name), new.get(name), (f"{name} {bool(text)}",))
            # "Open" may stand elsewhere on the page too, so the page's lines decide only after an upgrade.
            elif (self._same_extractor or self._is_edited(was, text)) and not (
                self._is_unstable(was, text) or differ_only_by_noise(*labelled)
            ):
                kinds = tuple(kind for kind in kinds_of_change(*labelled) or () if kind[0] not in "+-")
                yield Difference(field, name, old[name], new[name], kinds, self._tick(was, text))

    def _product(self, field: str, old: Any, new: Any) -> Iterator[Difference]:
        if not (old and new):
            return
        edited = [name for name in _PRODUCT_FIELDS if old.get(name) != new.get(name)]
        kept_digits, prices = _NOT_DIGITS.sub("", self._kept_text), {"price", "regular_price"}

        def is_kept(price: str | None) -> bool:
            return price is None or _NOT_DIGITS.sub("", price.removesuffix(".00")) in kept_digits

        has_new_number = self._same_extractor and any(any(map(str.isdigit, line)) for line in self._came)
        for name in prices.intersection(edited):
            if is_kept(old[name]) and is_kept(new[name]) and not has_new_number:
                edited.remove(name)  # the page shows both as before, and only our choice has moved
        if not self._same_extractor and not (self._came and prices.intersection(edited)):
            stock_is_stated = old["availability"] and new["availability"] and self._page_changed
            edited = [name for name in edited if name == "availability" and stock_is_stated]
        for name in edited:
            kinds = (
                ()
                if (old.get(name) and new.get(name)) or name in prices
                else (f"{name} {bool(new.get(name))}",)
            )
            yield Difference(field, name, old.get(name), new.get(name), kinds)

    def _files(self, field: str, old: Any, new: Any) -> Iterator[Difference]:
        """A file is read again only if its bytes have changed, so its lines need no further proof."""
        before, now = (
            [line for file in files for line in (file["content"] or "").splitlines()] for files in (old, new)
        )
        unread = {file["name"] for file in new if file["content"] is None}
        if not any(file["content"] and file["name"] in unread for file in old):
            removed, added = (
                [lines[n] for n in _missing_from(others, lines)]
                for others, lines in ((now, before), (before, now))
            )
            if squeezed("".join(removed)) != squeezed("".join(added)):
                yield Difference(field, None, "\n".join(removed), "\n".join(added))

    def _file_names(self, field: str, old: Any, new: Any) -> Iterator[Difference]:
        """Only a file that another has replaced counts here. One that came or went shows in the body."""
        before, now = ({url.partition("?")[0].rpartition("/")[2] for url in urls} for urls in (old, new))
        if self._same_extractor and before - now and now - before:
            yield Difference(field, None, old, new)

    def _body(self, field: str, old: Any, new: Any) -> Iterator[Difference]:
        if squeezed(old or "") == squeezed(new or ""):
            return
        before, now = (old or "").splitlines(), (new or "").splitlines()
        removed, added = (
            [n for n in _missing_from(others, lines) if not self._was_and_is_shown(lines[n])]
            for others, lines in ((now, before), (before, now))
        )
        for was, at in _paired(removed, added, before, now):
            line, text = "" if was is None else before[was], "" if at is None else now[at]
            if self._is_unstable(line, text) or (line and text and differ_only_by_noise(line, text)):
                continue
            if not without_badge(line + text):
                continue
            kinds = kinds_of_change(line, text)
            if kinds and line and at is not None and share_within(line, text) < 0.7:
                kinds += (f"at {at}", f"from end {len(now) - at}")
            if line and text:
                yield Difference(field, None, line, text, kinds or (), self._tick(line, text))
            else:
                yield Difference(field, None, line, text, kinds or (), akin=kinds_of_line(line + text))


def changes_of(edits: Iterable[Difference], received: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    """Return an item's ``changes``. *received* are the values that the user last got."""
    changes: dict[str, dict[str, Any]] = {}
    for edit in edits:
        if edit.field in ("content", "files"):
            lines = changes.setdefault(edit.field, {"added": [], "removed": []})
            lines["added"] += (edit.new or "").splitlines()
            lines["removed"] += (edit.old or "").splitlines()
        elif edit.key is None:
            changes[edit.field] = {"old": received.get(edit.field, edit.old), "new": edit.new}
        else:
            sides = changes.setdefault(edit.field, {"old": {}, "new": {}})
            sides["old"][edit.key] = (received.get(edit.field) or {}).get(edit.key, edit.old)
            sides["new"][edit.key] = edit.new
    return changes


def _with_its_lines(difference: Difference, lines: Sequence[Difference]) -> Difference:
    """A value that was taken from a changed line, such as a name in an advert, is noise if that line is."""
    old, new = _text(difference.old), _text(difference.new)
    if difference.field not in ("authors", "attributes", "extra"):
        return difference
    holders = (line for line in lines if (new in line.new if new else old in line.old))
    return replace(difference, kinds=(*difference.kinds, *(kind for line in holders for kind in line.kinds)))


def _is_regrouped(before: Mapping[str, str], now: Mapping[str, str]) -> bool:
    """Return whether the same words are only divided into labels and values in another way."""
    old, new = (
        words(" ".join(f"{name} {text}" for name, text in side.items() if not _UNNAMED.fullmatch(name)))
        for side in (before, now)
    )
    return Counter(old) == Counter(new)


def _is_split(name: str, before: Mapping[str, str], now: Mapping[str, str]) -> bool:
    """Return whether a value only differs by labelled values that the other side has under their own names."""
    if not (name in before and name in now):
        return False
    whole, parts = (before, now) if len(before[name]) > len(now[name]) else (now, before)
    others = [
        f"{other} {text}" for other, text in parts.items() if other not in whole and text in whole[name]
    ]
    return bool(others) and Counter(words(whole[name])) == Counter(words(" ".join([parts[name], *others])))


def _text(value: Any) -> str:
    return " ".join(map(str, value)) if isinstance(value, list) else "" if value is None else str(value)


def _missing_from(others: list[str], lines: list[str]) -> Iterator[int]:
    left = Counter(others)
    for number, line in enumerate(lines):
        left[line] -= 1
        if left[line] < 0 and line.strip():
            yield number


def _paired(
    removed: list[int], added: list[int], before: list[str], now: list[str]
) -> list[tuple[int | None, int | None]]:
    """Pair each line that went with the one that took its place: a similar one, or else one in the same gap."""
    pairs: dict[int, int] = {}
    if len(removed) * len(added) <= _MOST_PAIRS and max(len(before), len(now)) <= _MOST_LINES:
        scores = [
            (min(share_within(before[was], now[at]), share_within(now[at], before[was]) + 0.2), was, at)
            for was in removed
            for at in added
        ]
        for score, was, at in sorted(scores, reverse=True):
            is_twin = score >= 0.5 or differ_only_by_noise(before[was], now[at])
            if is_twin and was not in pairs and at not in pairs.values():
                pairs[was] = at
        for _, start, stop, new_start, new_stop in SequenceMatcher(None, before, now, False).get_opcodes():
            left = [was for was in removed if start <= was < stop and was not in pairs]
            came = [at for at in added if new_start <= at < new_stop and at not in pairs.values()]
            pairs.update(zip(left, came, strict=False))
    sources = {at: was for was, at in pairs.items()}
    both: list[tuple[int | None, int | None]] = [(sources.get(at), at) for at in added]
    return both + [(was, None) for was in removed if was not in pairs]
