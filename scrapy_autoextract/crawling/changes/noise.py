"""Text that changes although nobody has edited the page: counters, tokens and "3 hours ago"."""

from __future__ import annotations

import re

from ...extraction.dates import find_moments

_COUNTER = (
    r"views?\b|viewed|\breads?\b|\bhits\b|visit|likes?\b|shares?\b|comments?\b|replies|downloads?\b|watching|online"
    r"|aufrufe|gelesen|kommentar|vues?\b|lectures?\b|vistas?\b|visualiza|lecturas|comentari|просмотр|коммент"
    r"|浏览|瀏覽|阅读|閱讀|点击|點擊|访问|人气|人氣|评论|評論|回复|点赞|下载次|閲覧|アクセス|コメント|いいね|조회|댓글|\bpv\b|👁"
)
_NUMBER = r"\d[\d.,]*\s?[kKM万萬]?\+?"
_COUNTED = re.compile(
    rf"(?i)(?:{_COUNTER})[\w\s:：(（\[]{{0,8}}?{_NUMBER}|{_NUMBER}\s?[次人条件個回]?\s?(?:{_COUNTER})"
)
_COUNTER_NAME = re.compile(rf"(?i)(?:\w+ )?(?:{_COUNTER})\w{{0,3}}(?: count)?")
_TOKEN = re.compile(
    r"(?=[\w+/=-]*\d)(?=[\w+/=-]*[a-z])(?:[0-9a-f-]{16,64}|[A-Za-z0-9+/_=]{24,200})", re.ASCII
)
# In a longer line, "1,200 visitors" is something that the article says.
_LONGEST_BYLINE = 160


def is_counter(label: str) -> bool:
    return bool(_COUNTER_NAME.fullmatch(label))


def differ_only_by_noise(old: str, new: str) -> bool:
    """Return whether two lines are the same but for counters, tokens and relative times.

    >>> differ_only_by_noise("By Ana, 3 hours ago, 41 views", "By Ana, 2 days ago, 1,207 views")
    True
    >>> differ_only_by_noise("Bids close on 3 May 2024", "Bids close on 9 May 2024")
    False
    """
    if max(len(old), len(new)) > _LONGEST_BYLINE:
        return _TOKEN.sub("#", old) == _TOKEN.sub("#", new)
    lines = [_COUNTED.sub("#", _TOKEN.sub("#", line)) for line in (old, new)]
    if lines[0] == lines[1]:
        return True
    moments = [find_moments(line, None, None) for line in lines]
    # A site shows "2 days ago" at first, and the date once the page is older.
    if not any(moment.form == "relative" for moment in moments[0]):
        return False
    for side in 0, 1:
        for moment in sorted(moments[side], key=lambda one: -one.start):
            if moment.form == "relative" or not any(other.form != "relative" for other in moments[0]):
                lines[side] = lines[side][: moment.start] + "#" + lines[side][moment.stop :]
    return lines[0] == lines[1]
