"""Tells a page's language from what it declares, checked against its script."""

from __future__ import annotations

import re
from collections import Counter
from typing import TYPE_CHECKING

import numpy as np

from .document.markup import meta_tags

if TYPE_CHECKING:
    from .document.tree import Tree

_TAG = re.compile(r"\s{0,9}([a-zA-Z]{2,3})(?![a-zA-Z])(?:[-_]([a-zA-Z]{4})\b)?(?:[-_]([a-zA-Z]{2})\b)?")
_COUNTRY_DOMAIN = re.compile(r"https?://[^/?#]{1,253}\.([a-z]{2})(?::\d{1,5})?(?:[/?#]|$)")
_MISTAKEN_CODES = {"cn": "zh", "jp": "ja", "kr": "ko", "cz": "cs", "ua": "uk", "dk": "da"}
_DAY_FIRST_ENGLISH = {"uk": "GB"} | {
    code.lower(): code for code in ("AU", "NZ", "IE", "IN", "ZA", "SG", "HK")
}
# The first and last code point of each script, and its languages with the commonest first.
_SCRIPTS = (
    (0x0370, 0x03FF, "el"),
    (0x0400, 0x04FF, "ru uk bg sr mk be kk ky mn tg tt"),
    (0x0590, 0x05FF, "he yi"),
    (0x0600, 0x06FF, "ar fa ur ps ku ug"),
    (0x0900, 0x097F, "hi mr ne"),
    (0x0980, 0x09FF, "bn as"),
    (0x0B80, 0x0BFF, "ta"),
    (0x0E00, 0x0E7F, "th"),
    (0x3040, 0x30FF, "ja"),
    (0x4E00, 0x9FFF, "zh ja yue"),
    (0xAC00, 0xD7AF, "ko"),
)
_SCRIPT_EDGES = np.array([edge for first, last, _ in _SCRIPTS for edge in (first, last + 1)])
_KANA = 8
_COMMON_WORDS = {
    "en": "the and of that with for is are",
    "de": "der und die das nicht mit ist für",
    "fr": "les et des est une pour dans du",
    "es": "el los las y por una es del",
    "pt": "não uma os do em com são ao",
    "it": "il di che della per non sono gli",
    "nl": "het een van niet voor zijn op dat",
    "pl": "się nie na jest że w z dla",
    "tr": "ve bir bu için ile olarak çok daha",
    "id": "yang dan dengan untuk ini dari tidak itu",
    "vi": "của và các là có được trong những",
}
_SAMPLE_LINES = 12


def page_language(tree: Tree) -> str | None:
    """Return a tag such as ``zh`` or ``en-GB``."""
    return tree.once(_language)


def date_locale(tree: Tree) -> str | None:
    """Return the page's language, with the country of its address where that changes how dates are written."""
    language = page_language(tree)
    country = country_of(tree.url)
    # "en-US" is the default of most site software, so the address says more.
    if language in ("en", "en-US", None) and country in _DAY_FIRST_ENGLISH:
        return f"en-{_DAY_FIRST_ENGLISH[country]}"
    return language


def country_of(url: str | None) -> str:
    """Return the two-letter top-level domain of *url*, or ``""``."""
    match = _COUNTRY_DOMAIN.match(url or "")
    return match[1] if match else ""


def _language(tree: Tree) -> str | None:
    declared = _declared(tree)
    longest = np.argsort(-tree.lines.measures.length, kind="stable")[:_SAMPLE_LINES]
    sample = " ".join(tree.line_text(line)[:200] for line in longest.tolist())
    code = (declared or "").partition("-")[0]
    if possible := _languages_of_script(sample):
        return declared if code in possible else possible[0]
    if declared and code != "en":
        return declared
    # Themes declare English whatever is written in them.
    words = Counter(sample.lower().split())
    hits = {name: sum(words[word] for word in common.split()) for name, common in _COMMON_WORDS.items()}
    best = max(hits, key=hits.__getitem__)
    if declared:
        return best if hits[best] >= 6 + 3 * hits["en"] else declared
    return best if hits[best] >= 2 else None


def _declared(tree: Tree) -> str | None:
    meta = tree.once(meta_tags)
    values = [tree.attr(0, "lang"), tree.attr(0, "xml:lang")]
    for name in "content-language", "og:locale", "language", "dc.language", "inlanguage":
        values += meta.get(name, ())
    for value in values:
        if match := _TAG.match(value):
            code = _MISTAKEN_CODES.get(match[1].lower(), match[1].lower())
            return "-".join(filter(None, (code, (match[2] or "").title(), (match[3] or "").upper())))
    return None


def _languages_of_script(sample: str) -> list[str]:
    if sample.isascii():
        return []
    codes = np.frombuffer(sample.encode("utf-32-le", "replace"), np.uint32)
    counts = np.bincount(np.searchsorted(_SCRIPT_EDGES, codes, "right"), minlength=len(_SCRIPT_EDGES))[1::2]
    script = int(counts.argmax())
    if counts[script] < 0.2 * len(sample):
        return []
    if _SCRIPTS[script][2].startswith("zh") and counts[_KANA] > 0.2 * counts[script]:
        return ["ja"]
    return _SCRIPTS[script][2].split()
