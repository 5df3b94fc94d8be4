"""Says how well a page's label fits the name of a field."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from ..models.vocabulary import WORDS

if TYPE_CHECKING:
    from collections.abc import Iterable

SAME, SYNONYM, LOOSE, QUALIFIED = 1.0, 0.92, 0.76, 0.68

_MAX_LABEL = 100
_BRACKETED = re.compile(r"[(（\[][^()（）\[\]]*[)）\]]")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_WORD = re.compile(r"\d+|[^\W\d_]+")
_ACCENT = re.compile(r"(?<=[a-zа-я])[\u0300-\u036f]")
_SHORT_FORMS = {"no": "number", "nr": "number", "num": "number", "minimum": "min", "maximum": "max"}
_LINKING = frozenset({"the", "of", "a", "de", "du", "la", "le", "l", "d", "del", "der", "des", "di", "da"})
# Words that add nothing to a label: "Company name" is the company, and "Job location" the location.
_FILLERS = frozenset(
    {
        "name",
        "number",
        "info",
        "information",
        "detail",
        "text",
        "value",
        "full",
        "main",
        "current",
        "list",
        "is",
    }
)
_KINDS = frozenset(
    """job vacancy product item article post book movie film recipe event course property listing vehicle car tender
    notice contract project case document player person paper album song game app business""".split()  # noqa: SIM905
)
_WIDE_FILLER = re.compile(r"^(?:项目|商品|产品|职位|工作|活动|图书)(?=..)|(?<=..)(?:名称|名稱|信息|情報|名)$")
# Words that make a label another field: "Shipping weight" is not the weight.
_CONTRASTS = frozenset(
    """min max old previous former next last first other related similar shipping delivery package your my per
    search select choose enter sort filter by all more no not new add view see change compare about this to for
    and or in with from""".split()  # noqa: SIM905
)


@dataclass(frozen=True)
class Concept:
    name: str
    form: str
    """What its values look like, such as ``date``; empty if they may be any text."""
    terms: dict[str, float]


class Name:
    """A field's name, with all that it may be called."""

    def __init__(self, name: str) -> None:
        self.words = words_of(name)
        own = list(_keys(self.words))
        # Both ends of a range stand under one label.
        own += [
            key
            for key in _keys(tuple(w for w in self.words if w not in ("min", "max")))
            if key and key not in own
        ]
        concepts = next((found for key in own if (found := _concepts().get(key))), [])
        best = max((concept.terms.get(key, 0.0) for concept in concepts for key in own), default=0.0)
        # A name that is only a loose synonym of a concept does not match the concept's other terms.
        self.concepts = [
            c for c in concepts if best >= SYNONYM and any(c.terms.get(key) == best for key in own)
        ]
        self.form = self.concepts[0].form if self.concepts else ""
        self.terms: dict[str, float] = {}
        for concept in self.concepts:
            for key, fit in concept.terms.items():
                self.terms[key] = max(min(fit, SYNONYM), self.terms.get(key, 0.0))
        for key in own[1:]:
            self.terms[key] = max(LOOSE, self.terms.get(key, 0.0))
        self.terms[own[0]] = SAME

    def means(self, concept: str) -> bool:
        return any(each.name == concept for each in self.concepts)

    def fit(self, label: str, *, whole_only: bool = False) -> float:
        """Return how surely *label* names this field, from 0 to 1.

        >>> [Name("closes").fit(label) for label in ("Closes", "Bewerbungsfrist", "Opens")]
        [1.0, 0.92, 0.0]
        """
        words = words_of(label)
        whole, *shorter = _keys(words)
        fit = 0.0 if whole_only else 0.95 * max((self.terms.get(key, 0.0) for key in shorter), default=0.0)
        if whole in self.terms or whole_only:
            return max(fit, self.terms.get(whole, 0.0))
        # A label that is itself a known term has that meaning: "Contract type" does not match "type".
        if fit:
            return min(fit, QUALIFIED) if whole in _concepts() else fit
        if not 1 < len(words) <= len(self.words) + 2 or whole in _concepts():
            return 0.0
        if all(word in self.terms for word in words):
            return LOOSE
        for cut in range(1, min(len(words), 3)):
            if self.terms.get(_key(words[cut:]), 0.0) >= SYNONYM and _CONTRASTS.isdisjoint(words[:cut]):
                return QUALIFIED
        return 0.0


class LabelIndex:
    """Finds a field among a page's many labels without comparing its name to each."""

    def __init__(self, labels: Iterable[str]) -> None:
        self._positions: dict[str, list[int]] = defaultdict(list)
        for position, label in enumerate(labels):
            for key in filter(None, _keys(words_of(label))):
                self._positions[key].append(position)

    def find(self, name: Name) -> list[int]:
        """Return the positions of the labels that are one of the terms of *name*, in order."""
        return sorted({position for key in name.terms for position in self._positions.get(key, ())})


@lru_cache(maxsize=512)
def name_of(name: str) -> Name:
    return Name(name)


def is_known(label: str) -> bool:
    """Return whether *label* is a common name of some field."""
    return _key(words_of(label)) in _concepts()


def words_of(label: str) -> tuple[str, ...]:
    """Return the words of a label or an identifier, in the form in which they are compared.

    >>> words_of("datePublished"), words_of("Catégories (2):")
    (('date', 'published'), ('category',))
    """
    return _words_of(label) if len(label) <= _MAX_LABEL else ()


@lru_cache(maxsize=8192)
def _words_of(label: str) -> tuple[str, ...]:
    text = _CAMEL.sub(" ", _BRACKETED.sub(" ", label).replace("#", " number ")).casefold()
    if not text.isascii():
        text = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text)))
    words = [_singular(_SHORT_FORMS.get(word, word)) for word in _WORD.findall(text)]
    return tuple([word for word in words if word not in _LINKING] or words)


def _singular(word: str) -> str:
    if len(word) < 4 or not word.endswith("s") or word.endswith(("ss", "us", "is")):
        return word
    return word[:-3] + "y" if word.endswith("ies") and word != "movies" else word[:-1]


def _key(words: tuple[str, ...]) -> str:
    # Sorted, so that "date of birth" is "birth date". Chinese and Japanese keep their order.
    return "".join(words if words and words[0] > "\u3000" else sorted(words))


@lru_cache(maxsize=8192)
def _keys(words: tuple[str, ...]) -> tuple[str, ...]:
    """Return the key of *words*, then the keys of what is left without the words that add nothing."""
    keys = [_key(words)]
    for dropped in _KINDS, _FILLERS, _KINDS | _FILLERS:
        keys.append(_key(tuple(word for word in words if word not in dropped)))
    keys.append(_WIDE_FILLER.sub("", keys[0], 1))
    return (keys[0], *(key for key in dict.fromkeys(keys[1:]) if key and key != keys[0]))


@cache
def _concepts() -> dict[str, list[Concept]]:
    """Return the concepts by the key of each of their terms."""
    text = (WORDS / "fields.txt").read_text(encoding="utf-8").replace("\n ", " ")
    found = defaultdict(list)
    for line in (line for line in text.splitlines() if line and not line.startswith("#")):
        head, _, listed = line.partition(":")
        name, _, form = head.removesuffix("]").partition(" [")
        close, _, loose = listed.partition(";")
        terms = {
            key: fit
            for written, fit in ((loose, LOOSE), (close, SYNONYM), (name, SAME))
            for term in written.split(",")
            if (key := _key(words_of(term)))
        }
        concept = Concept(name, form, terms)
        for key in terms:
            found[key].append(concept)
    return dict(found)
