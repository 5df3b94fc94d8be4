"""What a crawl learns about a site from its pages. Its size is bounded."""

from __future__ import annotations

from collections import Counter
from itertools import takewhile
from typing import TYPE_CHECKING, Any
from zlib import crc32

from .urls import shape_of

if TYPE_CHECKING:
    from collections.abc import Mapping

    from .ports import Download

PAGES_TO_LEARN = 8  # with fewer, a series of articles on one subject looks like the site's template
_REMEMBERED_PAGES, _MOST_SHAPES = 24, 200  # these bound the stored size
_LINES_AT_EACH_END = 30  # a site's own text stands near the start or the end of a body
_LEAST_PAGES = 3  # two pages may share a line or a kind of address by accident
# The share of pages that have to repeat a line at either end of a body, and a line in its middle.
_SHARE_AT_END, _SHARE_IN_MIDDLE = 0.5, 0.8
_PHRASE_BYTES, _SENTENCE_BYTES = 20, 60  # a shorter line at an end, or in the middle, may be a heading
# An article has to keep this many bytes, or this share of its text. Otherwise it is written by formula.
_OWN_BYTES, _OWN_SHARE = 80, 0.3


class SiteMemory:
    def __init__(self, stored: Mapping[str, Any]) -> None:
        self._pages: dict[str, list[int]] = dict(stored.get("pages", {}))
        self._lines = Counter(line for lines in self._pages.values() for line in lines)
        self._good_shapes: Counter[str] = Counter(stored.get("shapes", {}))
        self._closed: list[bool] = list(stored.get("closed", []))

    def to_dict(self) -> dict[str, Any]:
        return {"pages": self._pages, "shapes": self._good_shapes, "closed": self._closed}

    def learn_ending(self, *, is_closed: bool) -> None:
        self._closed = [*self._closed[-_REMEMBERED_PAGES:], is_closed]

    def is_cut(self, download: Download) -> bool:
        """Return whether a page lacks the closing tags that the site's other pages have."""
        if len(self._closed) < _LEAST_PAGES:
            return download.ends_abruptly
        return not download.is_closed and sum(self._closed) >= 0.6 * len(self._closed)

    @property
    def has_learned(self) -> bool:
        return len(self._pages) >= PAGES_TO_LEARN

    def learn_text(self, title: str | None, content: str) -> None:
        # By title, so that copies of one article do not make its text look like the site's.
        name = str(_hash(title or content))
        if name in self._pages:
            return
        lines = content.split("\n")
        self._pages[name] = sorted(set(map(_hash, lines[:_LINES_AT_EACH_END] + lines[-_LINES_AT_EACH_END:])))
        self._lines.update(self._pages[name])
        if len(self._pages) > _REMEMBERED_PAGES:
            for line in self._pages.pop(next(iter(self._pages))):
                self._lines[line] -= 1
                if not self._lines[line]:
                    del self._lines[line]

    def template_in(self, content: str) -> frozenset[str]:
        """Return the lines of *content* that belong to the site and not to the article.

        Sign-offs and disclaimers stand at either end. A line between the article's own must be a
        sentence and on nearly every page, as headings and code repeat for good reasons.
        """
        lines = content.split("\n")

        def repeats(line: str, share: float = _SHARE_AT_END) -> bool:
            return self._lines[_hash(line)] >= max(_LEAST_PAGES, share * len(self._pages))

        template = {
            line for line in lines if _weight(line) >= _SENTENCE_BYTES and repeats(line, _SHARE_IN_MIDDLE)
        }
        for run in list(takewhile(repeats, lines)), list(takewhile(repeats, reversed(lines))):
            if any(_weight(line) >= _PHRASE_BYTES for line in run):
                template.update(run)
        own = sum(_weight(line) for line in lines if line not in template)
        return frozenset(template if own >= min(_OWN_BYTES, _OWN_SHARE * _weight(content)) else ())

    def learn_shape(self, url: str) -> None:
        shape = shape_of(url)
        if shape not in self._good_shapes and len(self._good_shapes) >= _MOST_SHAPES:
            del self._good_shapes[min(self._good_shapes, key=self._good_shapes.__getitem__)]
        self._good_shapes[shape] += 1

    def gave_articles(self, url: str) -> bool:
        """Return whether addresses like *url* did. ``/anything`` is too common a shape to tell."""
        shape = shape_of(url)
        return self._good_shapes[shape] >= _LEAST_PAGES and shape.partition("/")[2] not in ("", "*", "*.html")


def _hash(line: str) -> int:
    return crc32(line.encode(errors="replace"))


def _weight(text: str) -> int:
    """Length in bytes, so that a Chinese sentence weighs about as much as an English one."""
    return len(text.encode(errors="replace"))
