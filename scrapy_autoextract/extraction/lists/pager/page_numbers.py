"""Reads from two addresses whether one is a later page of the other's list."""

from __future__ import annotations

import re
from dataclasses import dataclass
from urllib.parse import unquote

from ...document.urls import is_tracking_parameter
from ..links.anchors import split_origin, without_anchor

_PAGE_KEY = re.compile(
    r"(?:.*[_.\[-])?(?:p|pg|pgn|pn|cp|pag|paged|pagina|seite|strona|sayfa|(?:cur|current|to|go)?_?page"
    r"_?(?:no|num|number|nr|index|idx|now)?)\]?"
)
_OFFSET_KEY = re.compile(
    r"(?:.*[_.\[-])?(?:(?:limit)?start(?:at|row|index|_?num)?|offset|skip|from|first|st|nao)\]?"
)
_CURSOR_KEY = re.compile(
    r"(?:\w*[_\[])?(?:after|before)(?:_?id)?\]?|.*cursor\]?|next\w*|until|max_?id|updated-max|\w*token|last_?id"
    r"|continu\w+|marker|pagefrom"
)
# These parameters say how a page was reached, and not which part of the list it shows.
_REQUEST_KEYS = frozenset({"srsltid", "ref", "sid", "_", "ajax"})
_PATH_NUMBER = re.compile(
    r"(?P<named>(?<![a-z])(?:page|paged|pagina|seite|strona|sayfa|index|list|default|pg|p)[/_=-]?)?"
    r"(?<!\d)(?P<number>\d{1,5})$"
)
_FILE_END = re.compile(r"(?:/(?:index|default))?(?:\.(?:s?html?|php|aspx?|jsp|jhtml))?/?$")
_COMMENTS = re.compile(r"comment[-_]?page|[?&]cpage=|replytocom|/comments?/")
_LONGEST = 2000


@dataclass(frozen=True)
class Address:
    host: str
    path: str
    """In lower case, without a file extension, a final slash or ``index``."""
    query: dict[str, str]

    @classmethod
    def of(cls, url: str | None) -> Address:
        host, rest = split_origin(without_anchor(url or "")[:_LONGEST])
        path, _, query = rest.lower().partition("?")
        pairs = (unquote(pair).partition("=") for pair in query.split("&"))
        kept = {key: value for key, _, value in pairs if value and not _is_noise(key, value)}
        return cls(host, _FILE_END.sub("", unquote(path), 1), kept)


@dataclass(frozen=True)
class Step:
    """How a link's number differs from the page's."""

    before: int | None
    """``None`` where the page's address has no number."""
    after: int
    is_named: bool
    """The address itself calls the number a page or an offset."""
    is_offset: bool = False

    @property
    def is_forward(self) -> bool:
        return self.after > (self.before or 0)

    @property
    def is_by_one(self) -> bool:
        return not self.is_offset and self.after == (1 if self.before is None else self.before) + 1


def step_between(here: Address, there: Address) -> Step | None:
    """Return the step from one address to the other, if a number is all that sets them apart.

    >>> step_between(Address.of("/news/index.html"), Address.of("/news/index_2.html"))
    Step(before=None, after=2, is_named=True, is_offset=False)
    >>> step_between(Address.of("/news/"), Address.of("/sport/page/2/")) is None
    True
    """
    if here.host and there.host and here.host != there.host:
        return None
    if here.path == there.path:
        return _query_step(here.query, there.query)
    step = _path_step(here.path, there.path)
    return step if step and (step.is_named or here.query == there.query) else None


def names_a_page(address: Address) -> bool:
    """Return whether an address carries a page number, an offset or a cursor."""
    number = _PATH_NUMBER.search(address.path[-40:])
    if (
        number
        and number["named"]
        and (number["named"][:2] not in ("p", "p/", "p-") or len(number["number"]) < 3)
    ):
        return True
    return has_cursor(address) or any(_is_paging(key, value) for key, value in address.query.items())


def query_page(address: Address) -> int | None:
    """Return the page number in an address's query."""
    pages = (
        value for key, value in address.query.items() if _is_number(value) and _PAGE_KEY.fullmatch(key[:80])
    )
    return next(map(int, pages), None)


def has_cursor(address: Address) -> bool:
    return any(_CURSOR_KEY.fullmatch(key[:80]) for key in address.query)


def pages_comments(url: str) -> bool:
    return bool(_COMMENTS.search(url) or url.endswith("#comments"))


def _is_noise(key: str, value: str) -> bool:
    return key in _REQUEST_KEYS or is_tracking_parameter(f"{key}={value}")


def _is_paging(key: str, value: str) -> bool:
    return (
        _is_number(value) and len(key) < 80 and bool(_PAGE_KEY.fullmatch(key) or _OFFSET_KEY.fullmatch(key))
    )


def _is_number(text: str) -> bool:
    return text.isdecimal() and len(text) < 8


def _query_step(here: dict[str, str], there: dict[str, str]) -> Step | None:
    changed = [key for key, value in there.items() if here.get(key) != value]
    named = [key for key in changed if _is_paging(key, there[key])]
    if not named and (len(changed) != 1 or not _is_number(there[changed[0]])):
        # The first page is the one with no number.
        dropped = [value for key, value in here.items() if key not in there and _is_paging(key, value)]
        return Step(int(dropped[0]), 0, True) if dropped and not changed else None
    key = (named or changed)[0]
    before = int(here[key]) if _is_number(here.get(key, "")) else None
    # Blog engines also use a bare "p" for a post's id.
    is_named = bool(named) and not (key == "p" and before is not None and len(there) == 1)
    return Step(before, int(there[key]), is_named, bool(named and _OFFSET_KEY.fullmatch(key)))


def _path_step(here: str, there: str) -> Step | None:
    (stem, before, was_named), (other_stem, after, is_named) = _split_number(here), _split_number(there)
    if after is None:
        return (
            Step(before, 0, was_named) if before is not None and stem == there else _inner_step(here, there)
        )
    if other_stem == here:
        return Step(None, after, is_named)
    return Step(before, after, is_named) if stem == other_stem else _inner_step(here, there)


def _split_number(path: str) -> tuple[str, int | None, bool]:
    found = _PATH_NUMBER.search(path, max(len(path) - 40, 0))
    if not found:
        return path, None, False
    is_named = bool(found["named"]) and found["named"] != "p/"
    return path[: found.start()].rstrip("/_-,."), int(found["number"]), is_named


def _inner_step(here: str, there: str) -> Step | None:
    """Return the step where the number is in the middle of the path, as in ``forum-7-2-all``."""
    ours, theirs = re.split(r"(\d+)", here), re.split(r"(\d+)", there)
    if len(ours) != len(theirs):
        return None
    changed = [place for place, part in enumerate(ours) if part != theirs[place]]
    if not changed or not all(_is_number(ours[place]) and _is_number(theirs[place]) for place in changed):
        return None
    place = changed[0]
    if len(changed) > 1:
        # The range of entries that follows, as in "1-10" and "11-20".
        is_next_range = changed == [place, place + 2] and int(theirs[place]) == int(ours[place + 2]) + 1
        return Step(int(ours[place]), int(theirs[place]), True, True) if is_next_range else None
    return Step(int(ours[place]), int(theirs[place]), ours[place - 1].rstrip("/_-=").endswith("page"))
