"""The ideas that walls and error pages speak of, each as word stems of many languages.

The models see only the ideas, so what they learn in one language carries over to the rest.
"""

from __future__ import annotations

import re
from functools import cache

from ...models import vocabulary

# A stem matches at the start of a word; in a script with no spaces, anywhere. "_" is a space.
_STEMS = {idea: vocabulary.listed(f"error_ideas.{idea}") for idea in vocabulary.concepts("error_ideas")}
_PAYWALL_STEMS = {
    "subscribe": _STEMS["subscribe"] + vocabulary.listed("paywall_ideas.subscriber"),
    "login": _STEMS["login"],
    **{idea: vocabulary.listed(f"paywall_ideas.{idea}") for idea in ("read_on", "reserved", "other_offer")},
}
_SHORT_STEM = 3  # in characters; a stem this short starts too many other words, so it has to be a whole one
IDEAS = tuple(_STEMS)


def ideas_in(text: str) -> dict[str, int]:
    """Return how many different stems of each idea *text* has.

    >>> ideas_in("Sivua ei löytynyt")["missing"]
    1
    """
    return _counts(text, _notice_patterns())


def paywall_ideas_in(text: str) -> dict[str, int]:
    """Return the counts of `ideas_in`, for the ideas that a request to subscribe uses."""
    return _counts(text, _paywall_patterns())


def _counts(text: str, patterns: dict[str, re.Pattern[str]]) -> dict[str, int]:
    text = text.replace("İ", "i").replace("’", "'").lower()
    return {idea: len(set(pattern.findall(text))) for idea, pattern in patterns.items()}


@cache
def _notice_patterns() -> dict[str, re.Pattern[str]]:
    return {idea: _any_of(stems) for idea, stems in _STEMS.items()}


@cache
def _paywall_patterns() -> dict[str, re.Pattern[str]]:
    return {idea: _any_of(stems) for idea, stems in _PAYWALL_STEMS.items()}


def _any_of(stems: list[str]) -> re.Pattern[str]:
    """Test for the start of a word once, and not for each stem."""
    anywhere = [stem for stem in stems if stem[0] >= "\u0e00" or stem.startswith("n't")]
    starts = [_escaped(stem) + r"\b" * (len(stem) <= _SHORT_STEM) for stem in stems if stem not in anywhere]
    return re.compile("|".join([rf"\b(?:{'|'.join(starts)})", *map(_escaped, anywhere)]))


def _escaped(stem: str) -> str:
    return re.escape(stem).replace("_", " ")
