"""Tells a page's language from what it declares, checked against its text."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

import numpy as np

from .markup import meta_tags

if TYPE_CHECKING:
    from .tree import Tree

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
_SCRIPT_SHARE = 0.2  # of the characters; a page in another script still has many Latin ones
_ENGLISH_WORDS = frozenset("the and of that with for are this from you your it be by".split())  # noqa: SIM905
_ENGLISH_SHARE = 0.03  # English prose has five times as many of them
_NUMERIC_DATE = re.compile(r"(?<![\d/.-])(\d\d?)([-/])(\d\d?)\2(?:19|20)\d\d(?!\d)")
_LEAST_WORDS, _LEAST_TO_OVERRULE = 6, 40
_SAMPLE_LINES = 12


def page_language(tree: Tree) -> str | None:
    """Return a tag such as ``zh`` or ``en-GB``."""
    return tree.once(_language)


def date_locale(tree: Tree) -> str | None:
    """Return the page's language, with what else settles how its dates are written.

    That is the country of its address, and ``-x-dmy`` or ``-x-mdy`` if some of its dates allow one order only.
    """
    return tree.once(_date_locale)


def _date_locale(tree: Tree) -> str | None:
    language = page_language(tree)
    country = country_of(tree.url)
    # "en-US" is the default of most site software, so the address says more.
    if language in ("en", "en-US", None) and country in _DAY_FIRST_ENGLISH:
        language = f"en-{_DAY_FIRST_ENGLISH[country]}"
    measures = tree.lines.measures
    stamps = np.flatnonzero((measures.digits >= 6) & (measures.symbols >= 2) & (measures.length < 200))[:200]
    orders = {
        "dmy" if int(first) > 12 else "mdy"
        for line in stamps.tolist()
        for first, _, second in _NUMERIC_DATE.findall(tree.line_text(line))
        if 0 < min(int(first), int(second)) <= 12 < max(int(first), int(second)) <= 31
    }
    return f"{language or 'en'}-x-{orders.pop()}" if len(orders) == 1 else language


def country_of(url: str | None) -> str:
    """Return the two-letter top-level domain of *url*, or ``""``."""
    match = _COUNTRY_DOMAIN.match(url or "")
    return match[1] if match else ""


def _language(tree: Tree) -> str | None:
    declared = _declared(tree)
    longest = np.argsort(-tree.lines.measures.length, kind="stable")[:_SAMPLE_LINES]
    lines = [tree.line_text(line)[:200] for line in longest.tolist()]
    sample = " ".join(lines)
    code = (declared or "").partition("-")[0]
    if possible := languages_of_script(sample):
        if code in possible:
            return declared
        return possible[0] if len(possible) == 1 or possible[0] == "zh" else _identified(sample, possible)
    if declared and code != "en":
        return declared
    # Themes declare English whatever is written in them, so enough prose overrules that.
    words = sample.lower().split()
    english = sum(map(_ENGLISH_WORDS.__contains__, words))
    if english > _ENGLISH_SHARE * len(words):
        return declared or ("en" if english > 1 else None)
    # Headlines have few small words in any language, so only sentences can overrule.
    prose = " ".join(text for text in lines if _is_prose(text) and (not declared or "." in text))
    if len(prose.split()) < (_LEAST_TO_OVERRULE if declared else _LEAST_WORDS):
        return declared
    found = _identified(prose)
    return declared if declared and found in ("en", None) else found


def _is_prose(text: str) -> bool:
    """Menus, names and code say little of a page's language."""
    words = text.split()
    return len(words) >= _LEAST_WORDS and 2 * sum(word.isalpha() and word.islower() for word in words) >= len(
        words
    )


def _identified(text: str, among: list[str] | None = None) -> str | None:
    import py3langid  # its model takes a second to load, and most pages declare their language

    codes = (str(code) for code, _ in py3langid.rank(text))
    return next((code for code in codes if (code in among if among else len(code) == 2)), None)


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


def languages_of_script(sample: str) -> list[str]:
    # A character of any of these scripts takes more than one byte.
    if len(sample.encode("utf-8", "replace")) < (1 + _SCRIPT_SHARE) * len(sample):
        return []
    codes = np.frombuffer(sample.encode("utf-32-le", "replace"), np.uint32)
    counts = np.bincount(np.searchsorted(_SCRIPT_EDGES, codes, "right"), minlength=len(_SCRIPT_EDGES))[1::2]
    script = int(counts.argmax())
    if not sample or counts[script] < _SCRIPT_SHARE * len(sample):
        return []
    if _SCRIPTS[script][2].startswith("zh") and counts[_KANA] > 0.2 * counts[script]:
        return ["ja"]
    return _SCRIPTS[script][2].split()
