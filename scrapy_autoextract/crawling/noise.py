"""Judges two forms of one line: the same but for noise, a countdown that moved, or an edit."""

from __future__ import annotations

import re
from datetime import date, datetime
from typing import TYPE_CHECKING

from ..extraction.values.dates import find_moments
from ..extraction.values.dates.relative import UNIT_SECONDS
from .model import DAY
from .urls import digest

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from ..extraction.values.dates.moment import Moment

_COUNTER = (
    r"\b(?:views?|viewed|reads?|hits|visits|likes?|comments?|repl(?:y|ies)|downloads|pv|aufrufe|gelesen|kommentare?"
    r"|vues?|lectures?|vistas?|lecturas|comentarios|просмотр\w*|коммент\w*)\b(?: count)?"
    r"|(?:浏览|瀏覽|阅读|閱讀|点击|點擊|访问|人气|人氣|评论|評論|回复|点赞|下载次|閲覧|アクセス|コメント|いいね|조회|댓글|👁)[次数數量수]{0,2}"
)
_COUNT = r"(?<![\d.,])\d[\d.,]{0,12}\s?[kKM万萬]?\+?"
_COUNTED = re.compile(
    rf"(?i)(?:{_COUNTER})[\s:：(（\[]{{0,4}}{_COUNT}|{_COUNT}\s?[次人条件個回]?\s?(?:{_COUNTER})"
)
_LONG_WORD = re.compile(r"[A-Za-z0-9+/_=-]{16,}")
_TOKEN = re.compile(r"(?=.*\d)(?=.*[a-z])(?:[0-9a-f-]{16,64}|[A-Za-z0-9+/_=]{24,200})")
_TOKEN_END = re.compile(r"(?<==)[0-9a-f-]{16,64}$")
_BADGE = r"[\[(【]?(?:new|hot|neu|nouveau|nuevo|novo|新着|最新|新|热|置顶|신규)!?[\])】]?"
_BADGED = re.compile(rf"(?i)^{_BADGE}(?:\s+|$|(?<=[\])】]))|(?:\s|(?=[\[(【])){_BADGE}$")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_MONEY = re.compile(
    r"(?:[$€£¥￥₹₩₽]|\b[A-Z]{3}\b)\s?\d[\d.,]*"
    r"|(?<![\d.,])\d[\d.,]*\s?(?:[$€£₽%]|万?[元円원]|\b[A-Z]{3}\b|(?:pounds|dollars|euros?)\b)"
    r"|(?<![\d.,])\d+[.,]\d\d(?![\d.,])"
)
_DURATION = re.compile(r"(?<![\d.,])(\d{1,4}) ?[个個]?([^\W\d]{1,9})")
_DAYS_AHEAD = {
    **dict.fromkeys(("today", "heute", "aujourd'hui", "hoy", "今天", "今日", "本日", "오늘"), 0),
    **dict.fromkeys(("tomorrow", "morgen", "demain", "mañana", "明天", "明日", "내일"), 1),
}
_DAY_AHEAD = re.compile("|".join(_DAYS_AHEAD), re.IGNORECASE)
_PAST = re.compile(
    r"(?i)(?:\b(?:yesterday|just now|last (?:week|month)|gestern|ayer|ontem|ieri|вчера)\b|[昨前]天|昨日|刚刚|어제)"
    r"(?:,? (?:at |um )?\d\d?:\d\d)?"
)
_TODAY = re.compile(
    r"(?i)(?:\b(?:today|heute|hoy|hoje|oggi|сегодня)\b|今[天日]|오늘)(?:,? (?:at |um )?\d\d?:\d\d)?"
)
_AN_AGE = " 1 day ago "
_COUNTS_DOWN = re.compile(r"(?i)\b(?:left|remaining|to go|in \d|noch|dans|rest|qued)|[剩残还還]|あと|남")
_SPACELESS = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_SPACELESS}]{{1,2}}|[^\W_{_SPACELESS}]+")
_LONGEST_BYLINE, _LONGEST_DATED_LINE = (
    160,
    1000,
)  # in a longer line, "1,200 views" is something that the article says
_LONGEST_STATUS = 28  # in bytes
_MOST_NUMBERS = 10
_WIDEST_ZONES = 14 * 3600


def words(text: str) -> list[str]:
    """Return the words in lower case. Scripts with no spaces give pairs of characters."""
    return _WORD.findall(text.casefold())


def share_within(part: str, whole: str) -> float:
    """Return how much of *part*'s words stand in *whole*."""
    found, text = words(part), whole.casefold()
    return sum(len(word) for word in found if word in text) / (sum(map(len, found)) or 1)


def is_counter(name: str) -> bool:
    return bool(re.fullmatch(f"(?i){_COUNTER}", name))


def has_duration(text: str) -> bool:
    return bool(_durations(text)[2])


def without_badge(text: str) -> str:
    return _BADGED.sub("", text).strip()


def differ_only_by_noise(old: str, new: str) -> bool:
    """Return whether two lines are the same but for tokens, rising counters, relative times and the form of dates.

    >>> differ_only_by_noise("By Ana, 3 hours ago, 41 views", "By Ana, 2 days ago, 1,207 views")
    True
    >>> differ_only_by_noise("Site visit: 12 May", "Site visit: 19 May")
    False
    """
    old, new = (_LONG_WORD.sub(_without_token, line) for line in (old, new))
    if old == new or max(len(old), len(new)) > _LONGEST_DATED_LINE:
        return old == new
    if len(new) <= _LONGEST_BYLINE:
        # "Closes today" may become a later date, so "today" is an age only if an age follows it.
        new = _PAST.sub(_AN_AGE, new)
        is_age = any(moment.form == "relative" for moment in _moments(new))
        old = _PAST.sub(_AN_AGE, _TODAY.sub(_AN_AGE, old) if is_age and not _TODAY.search(new) else old)
    before, now = _moments(old), _moments(new)
    if len(before) != len(now) or not all(map(_is_same_moment, before, now)):
        return False
    old, new = _masked(old, before), _masked(new, now)
    if words(old) == words(new) and _NUMBER.findall(old) == _NUMBER.findall(new) and before:
        return True
    is_sentence = old.rstrip().endswith((".", "。")) and len(words(old)) > 6
    if is_sentence or len(new) > _LONGEST_BYLINE or _COUNTED.sub("#", old) != _COUNTED.sub("#", new):
        return False
    return all(
        _size(a) <= _size(b) for a, b in zip(_COUNTED.findall(old), _COUNTED.findall(new), strict=False)
    )


def tick(old: str, new: str, then: float, now: float) -> int | None:
    """If the line moved as the clock did between *then* and *now*, return the seconds until it must move again.

    >>> tick("Closes in 12 days", "Closes in 9 days", 0, 3 * DAY), tick("Closes in 5 days", "Closes in 19 days", 0, DAY)
    (172800, None)
    """
    if max(len(old), len(new)) > _LONGEST_DATED_LINE:
        return None
    before, after = ([m for m in _moments(line) if m.form != "relative"] for line in (old, new))
    moved = [(a, b) for a, b in zip(before, after, strict=False) if (a.day, a.clock) != (b.day, b.clock)]
    if moved or len(before) != len(after):
        is_clock = all(_is_near(a.day, then) and _is_near(b.day, now) and str(a) < str(b) for a, b in moved)
        return 2 * DAY if moved and is_clock and _masked(old, before) == _masked(new, after) else None
    if _MONEY.findall(old) != _MONEY.findall(new):
        return None
    old, new, elapsed = _masked(old, before), _masked(new, after), now - then
    (rest, span, unit), (new_rest, new_span, new_unit) = _durations(old), _durations(new)
    if unit and new_unit and span != new_span and len(set(words(rest)) ^ set(words(new_rest))) <= 1:
        is_same = _NUMBER.findall(rest) == _NUMBER.findall(new_rest)
        unit = max(unit, new_unit)
        is_plausible = elapsed >= unit / 2 or (new_span < span and (unit <= DAY or _COUNTS_DOWN.search(new)))
        return (
            unit + DAY if is_same and is_plausible and abs(abs(span - new_span) - elapsed) <= unit else None
        )
    if _NUMBER.sub("#", old) != _NUMBER.sub("#", new) or len(new) > _LONGEST_BYLINE:
        return None
    pairs = zip(_NUMBER.findall(old), _NUMBER.findall(new), strict=True)
    steps = {abs(_size(a) - _size(b)) for a, b in pairs if a != b}
    return 2 * DAY if steps == {round(elapsed / DAY)} else None


def kinds_of_change(old: str, new: str) -> tuple[str, ...] | None:
    """Return names for this change that the same change on another page would share.

    Return ``None`` for a changed date, amount or status. Those are edits however many pages have them.
    """
    if not (old and new):
        line = old or new
        return (f"{'+' if new else '-'}{digest(_outline(line) if len(line) <= _LONGEST_BYLINE else line)}",)
    if _outline(old) == _outline(new):
        before, now = ([m for m in _moments(line) if m.form != "relative"] for line in (old, new))
        shifts = {zone_shift(str(a), str(b)) for a, b in zip(before, now, strict=False) if str(a) != str(b)}
        if None in shifts or _MONEY.findall(old) != _MONEY.findall(new):
            return None
        if shifts:
            return (f"zone {shifts}",)
        numbers = (_NUMBER.findall(_COUNTED.sub("#", _masked(line, _moments(line)))) for line in (old, new))
        moved = [place for place, (a, b) in enumerate(zip(*numbers, strict=False)) if a != b]
        return tuple(_number_at(new, place) for place in moved[:_MOST_NUMBERS] or [0])
    differing = set(words(old)) ^ set(words(new))
    values = (re.split("[:：]", line)[-1].encode(errors="replace") for line in (old, new))
    if len(differing) <= 4 and max(map(len, values)) <= _LONGEST_STATUS:
        return None
    # A line such as "Most read: ..." differs from page to page, but begins in the same way on each.
    return f"+{digest(new)}", f"-{digest(old)}", *[_start(new)] * (_start(old) == _start(new))


def kinds_of_line(line: str) -> tuple[str, str]:
    """Return the kinds that a change of this line's numbers, or of its end, would have."""
    return _number_at(line, 0), _start(line)


def is_explained(kinds: Sequence[str], is_noise: Callable[[str], bool]) -> bool:
    """One kind that is noise explains a change. But a counter does not explain another number in its line."""
    numbers = [is_noise(kind) for kind in kinds if kind.startswith("numbers ")]
    return any(is_noise(kind) for kind in kinds if not kind.startswith("numbers ")) or (
        bool(numbers) and all(numbers)
    )


def _number_at(line: str, place: int) -> str:
    return f"numbers {digest(_outline(line))} {place}"


def _start(line: str) -> str:
    return f"start {line.encode(errors='replace')[:12].hex()}"


def zone_shift(old: str, new: str) -> int | None:
    """Return the seconds between two times, if another time zone could explain them."""
    if min(len(old), len(new)) <= len("2024-01-01"):
        return None
    before, now = (datetime.fromisoformat(text) for text in (old, new))
    if not (before.tzinfo and now.tzinfo):
        before, now = before.replace(tzinfo=None), now.replace(tzinfo=None)
    seconds = int((now - before).total_seconds())
    return seconds if abs(seconds) <= _WIDEST_ZONES and seconds % 900 == 0 else None


def _without_token(match: re.Match[str]) -> str:
    return "#" if _TOKEN.fullmatch(match[0]) else _TOKEN_END.sub("#", match[0])


def _moments(line: str) -> list[Moment]:
    return find_moments(line, None, None) if len(line) <= _LONGEST_DATED_LINE else []


def _is_same_moment(old: Moment, new: Moment) -> bool:
    """A site shows "2 days ago" at first, and the date once the page is older."""
    if "relative" in (old.form, new.form):
        return True
    if old.clock and new.clock:
        return zone_shift(str(old), str(new)) == 0
    has_years = old.form == new.form == "full"
    return (old.day.month, old.day.day) == (new.day.month, new.day.day) and (
        old.day == new.day or not has_years
    )


def _masked(line: str, moments: list[Moment]) -> str:
    for moment in sorted(moments, key=lambda one: -one.start):
        line = line[: moment.start] + "@" + line[moment.stop :]
    return line


def _outline(line: str) -> str:
    return _NUMBER.sub("#", _masked(line, _moments(line)))


def _size(text: str) -> float:
    digits = "".join(filter(str.isdecimal, text))[:18]
    return float("inf") if re.search(r"\d\s?[kKM万萬]", text) else int(digits or 0)


def _is_near(day: date, moment: float) -> bool:
    return abs((day - date.fromtimestamp(moment)).days) <= 1


def _durations(line: str) -> tuple[str, int, int]:
    """Return *line* without its spans of time, their sum in seconds, and their smallest unit."""
    spans: list[tuple[int, int]] = []

    def take_span(match: re.Match[str]) -> str:
        word = match[2].lower()
        # In a script with no spaces, the unit runs on into the next word.
        names = [word] if word.isascii() else [word, word[:2], word[:1]]
        if name := next((name for name in names if name in UNIT_SECONDS), None):
            spans.append((int(match[1]), UNIT_SECONDS[name]))
        return word[len(name) :] if name else match[0]

    def take_day(match: re.Match[str]) -> str:
        spans.append((_DAYS_AHEAD.get(match[0].lower(), 0), DAY))
        return ""

    rest = _DAY_AHEAD.sub(take_day, _DURATION.sub(take_span, line))
    return rest, sum(count * unit for count, unit in spans), min((unit for _, unit in spans), default=0)
