"""Describes the addresses of all of a page's links at once."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ...kernels import arrays
from .anchors import split_origin, without_anchor

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from ...types.arrays import Ints

_LONGEST = 400
_KINDS = {
    "url_taxon": (
        r"/(?:tags?|categor(?:y|ies)|topics|label|collections|brands?"
        r"|c)/[^/\n]*/?(?:index.html)?(?=\n)|\?(?:cat|tag|m)="
    ),
    "url_person": (
        r"/(?:authors?|users?|members?|profile|people|u|space|compan(?:y|ies)|employers?|venues?)[/.-]|[?&=]author\b"
    ),
    "url_paged": r"[/?&_](?:paged?|start|offset|sort|order|orderby|limit|filter)[/=_-]?[\d=]",
    "url_action": (
        r"/(?:login|signin|register|account|cart|search|share|feed|rss|about|contact|privacy"
        r"|help)\b"
    ),
    "url_entry": (
        r"/(?:posts?|articles?|news|blog|products?|p|dp|items?|t|threads?|story|node|content|info"
        r"|art|jobs?|events?)/[^\n]|/(?:view|show|detail|thread)"
    ),
    "url_dated": r"/t?20[0-3]\d[/-]?[01]\d[^\n]{5}",
    "url_month": r"[/=]20[0-3]\d(?:[/-]?[01]\d(?:/\d\d)?)?(?:/[a-z][^/\n-]{0,14}\.[a-z]{2,4}|/)?(?=\n)",
    "url_document": r"\.(?:pdf|docx?|rtf|odt|xlsx?|hwp|mp3)(?=[\n?&])",
    "url_pdf": r"pdf(?![a-z])",
    "url_picture": r"\.(?:jpe?g|png|gif|webp|svg)(?=\n)",
}
_PATTERNS = {name: re.compile(pattern) for name, pattern in _KINDS.items()}
_COUNTED = {"url_slashes": "/", "url_dashes": "-_+", "url_digits": "0123456789", "url_parameters": "="}
_CLASSES = np.zeros(256, np.int64)
for _number, _characters in enumerate(_COUNTED.values(), 1):
    _CLASSES[list(_characters.encode())] = _number
_NO_DIGITS = bytes.maketrans(b"123456789", b"0" * 9)
_STEM = re.compile(rb"^((?://[^/\n]*)?[./]*(?:[^/?\n]*(?=/[^\n]|\?))?).*", re.MULTILINE)


@dataclass(frozen=True, eq=False)
class Addresses:
    """One value for each link."""

    target: Ints
    """Equal for links to one page."""
    shape: Ints
    """Equal for addresses of one pattern."""
    features: dict[str, NDArray[Any]]


def describe_addresses(hrefs: list[str], page_url: str | None) -> Addresses:
    host, own_path = split_origin(without_anchor(page_url or "").replace("\n", ""))
    joined = "\n".join(["", *[href.replace("\n", "").strip() for href in hrefs], ""])
    for origin in f"//{host}/", f"//www.{host}/":
        for scheme in "https:", "http:", "":
            joined = joined.replace(f"\n{scheme}{origin}", "\n/")
    paths = joined.replace("\nhttps://", "\n//").replace("\nhttp://", "\n//").split("\n")[1:-1]
    # Each distinct address is described once.
    distinct, target = list(dict.fromkeys(paths)), arrays.numbered(paths)
    data = "\n".join([*[path[:_LONGEST] for path in distinct], ""]).encode("ascii", "replace").lower()
    features = _spelling(data)
    section = own_path.partition("?")[0].partition("/page")[0].rpartition("/")[0] + "/"
    features["url_external"] = np.array([path[:2] == "//" for path in distinct])
    features["url_in_section"] = np.array([path.startswith(section) for path in distinct]) * len(section[:2])
    features["url_is_own"] = np.arange(len(distinct)) == (
        distinct.index(own_path) if own_path in distinct else -1
    )
    stems = arrays.numbered(_STEM.findall(data.translate(_NO_DIGITS))[: len(distinct)])
    shape = (
        stems * 256
        + np.minimum(features["url_slashes"], 15) * 16
        + np.minimum(features["url_parameters"], 15)
    )
    shape = shape * 2 + features["url_document"]
    return Addresses(target, shape.take(target), {name: row.take(target) for name, row in features.items()})


def _spelling(data: bytes) -> dict[str, NDArray[Any]]:
    codes = np.frombuffer(data, np.uint8)
    ends = (codes == ord("\n")).nonzero()[0]
    lengths = ends + 1
    lengths[1:] = ends[1:] - ends[:-1]
    width = len(_COUNTED) + 1
    cells = np.repeat(np.arange(len(ends)) * width, lengths) + _CLASSES.take(codes)
    counts = np.bincount(cells, minlength=len(ends) * width).reshape(-1, width).T
    features: dict[str, NDArray[Any]] = dict(zip(_COUNTED, counts[1:], strict=True))
    features["url_length"] = lengths
    text = data.decode()
    for name, pattern in _PATTERNS.items():
        features[name] = np.zeros(len(ends), np.bool_)
        if places := [found.start() for found in pattern.finditer(text)]:
            features[name][ends.searchsorted(places)] = True
    return features
