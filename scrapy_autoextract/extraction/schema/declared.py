"""Named values from schema.org markup and meta tags."""

from __future__ import annotations

import re
from collections import Counter
from typing import TYPE_CHECKING, Any

from ..details.fields.site import site_keys
from ..document.headline import letters, plain, title_tag
from ..document.markup import json_ld, listed, meta_tags, strings_of, types_of
from ..values.microdata import NODE, microdata
from .statement import Statement

if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..document.tree import Tree
    from .statement import Source

Thing = dict[str, Any]

_MOST_THINGS = 200
_MOST_VALUES = 200
_MOST_STATEMENTS = 2000
_DEEPEST = 4
_LONGEST_VALUE = 50_000
_FRAME_TYPES = re.compile(
    r"website|breadcrumb.*|.*list|listitem|sitenav.*|wp.*|imageobject|.*action|comment|"
)
# These describe the subject itself, so their properties are its own.
_PARTS = frozenset(
    """offers pricespecification aggregaterating reviewrating nutrition address geo location joblocation
    itemreviewed itemoffered workexample contactpoint basesalary value""".split()  # noqa: SIM905
)
_OTHER_SUBJECTS = frozenset(
    """review reviews comment itemlistelement ispartof haspart isrelatedto issimilarto hasvariant breadcrumb
    potentialaction mainentityofpage mainentity""".split()  # noqa: SIM905
)
_ADDRESS = ("streetAddress", "addressLocality", "addressRegion", "postalCode", "addressCountry")
_BREAK = re.compile(r"\n|<br ?/?>|</(?:p|li|div|h\d)>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z][^<>]{0,500}>")
_REFERENCE = re.compile(r"https?://[^\s#]+#/?(?:schema/\S+|[a-zA-Z]+)")
_ENUMERATION = re.compile(r"^https?://schema\.org/")
_META_PREFIX = re.compile(
    r"^(?:og:)?(?:(?:article|product|book|video|music|profile|place|dc|dcterms|citation)[:._])?"
)
# These say how to show or index the page, and nothing of its subject.
_TECHNICAL_META = frozenset(
    {"type", "version", "rating", "format", "width", "height", "platform", "status", "id"}
)


def declared_statements(tree: Tree) -> list[Statement]:
    """Call it through `Tree.once`."""
    found: list[Statement] = []
    sources: tuple[tuple[Source, list[Thing]], ...] = (
        ("JSON-LD", tree.once(json_ld)),
        ("microdata", microdata(tree)),
    )
    for source, every in sources:
        things = every[:_MOST_THINGS]
        reader = _Reader(things, source)
        counts = Counter(frozenset(types_of(thing)) for thing in things)
        shown = letters(title_tag(tree)) + "".join(letters(tree.short_text(h)) for h in tree.find("h1")[:3])
        for thing in things:
            if trust := _trust(tree, thing, counts[frozenset(types_of(thing))], shown):
                reader.read(thing, trust if source == "JSON-LD" else 0.97 * trust)
        found += reader.statements
    for key, values in tree.once(meta_tags).items():
        label = _META_PREFIX.sub("", key)
        if label not in _TECHNICAL_META:
            texts = tuple(dict.fromkeys(plain(value, _LONGEST_VALUE) for value in values[:_MOST_VALUES]))
            found.append(Statement(label, texts, "meta tag", 0.7))
    return found


def _trust(tree: Tree, thing: Thing, alike: int, shown: str) -> float:
    """Return how likely *thing* is to be what the page is about. *shown* is the page's title and headline."""
    types = types_of(thing)
    if all(_FRAME_TYPES.fullmatch(name) for name in types):
        return 0.0
    name = letters(plain(next(iter(strings_of(thing.get("headline") or thing.get("name"))), "")))
    is_shown = bool(name) and name in shown and name not in site_keys(tree)
    if any(kind.endswith("page") for kind in types):
        return 0.65
    if any(kind.endswith(("article", "blogposting")) for kind in types):
        return 0.85 if is_shown or alike == 1 else 0.0
    if types & {"organization", "newsmediaorganization", "corporation", "person", "videoobject", "review"}:
        return 0.8 * is_shown
    return 1.0 if is_shown else 0.95 if alike == 1 else 0.9 if alike == 2 else 0.0


class _Reader:
    def __init__(self, things: list[Thing], source: Source) -> None:
        self.statements: list[Statement] = []
        self._source = source
        self._by_id = {
            thing["@id"]: thing for thing in things if isinstance(thing.get("@id"), str) and len(thing) > 1
        }
        # References can form loops, so the work is counted.
        self._steps_left = 50 * _MOST_STATEMENTS

    def read(self, thing: Thing, trust: float, path: tuple[str, ...] = ()) -> None:
        is_own = all(step.lower() in _PARTS for step in path)
        for key, value in thing.items():
            if len(self.statements) > _MOST_STATEMENTS or self._steps_left < 0:
                return
            self._steps_left -= 1
            if key.startswith("@") or key.lower() in _OTHER_SUBJECTS:
                continue
            members = self._members(value)
            parts = [member for member in members if isinstance(member, dict)]
            node = parts[0].get(NODE) if parts and self._source == "microdata" else None
            if key == "additionalProperty":
                for part in parts:
                    label = next(self._texts(part.get("name")), "")
                    self._add(label, tuple(self._texts({**part, "name": None})), trust * is_own, node)
                continue
            texts = tuple(self._texts(members))
            # The name of an offer or a place is not the subject's name.
            if not path or (is_own and key not in ("name", "description", "url", "image", "value")):
                self._add(key, texts, trust * 0.97 ** len(path), node)
            if path:
                self._add(f"{path[-1]} {key}", texts, 0.9 * trust, node, whole_only=True)
            for part in parts[:5] if len(path) < _DEEPEST else ():
                self.read(part, trust, (*path, key))

    def _add(
        self, label: str, texts: tuple[str, ...], trust: float, node: int | None, *, whole_only: bool = False
    ) -> None:
        if label and texts:
            self.statements.append(
                Statement(label, texts[:_MOST_VALUES], self._source, trust, node, whole_only)
            )

    def _members(self, value: Any) -> list[Any]:
        return [
            self._by_id.get(member["@id"], member)
            if isinstance(member, dict) and isinstance(member.get("@id"), str) and "name" not in member
            else member
            for member in listed(value)[:_MOST_VALUES]
        ]

    def _texts(self, value: Any, depth: int = 0) -> Iterator[str]:
        for member in self._members(value) if depth <= _DEEPEST else ():
            self._steps_left -= 1 + (len(member) // 50 if isinstance(member, str) else 0)
            if self._steps_left < 0:
                return
            if isinstance(member, dict):
                yield from self._texts_of_thing(member, depth + 1)
            elif isinstance(member, list):
                yield from self._texts(member, depth + 1)
            elif member is not None and not _REFERENCE.fullmatch(str(member)):
                yield from _lines(_ENUMERATION.sub("", str(member)[:_LONGEST_VALUE]))

    def _texts_of_thing(self, thing: Thing, depth: int) -> Iterator[str]:
        def joined(joint: str, *keys: str) -> str:
            return joint.join(
                dict.fromkeys(text for key in keys for text in self._texts(thing.get(key), depth))
            )

        if quantity := joined("–", "minValue", "maxValue") or joined("", "value"):
            yield " ".join(filter(None, (joined("", "currency"), quantity, joined("", "unitText"))))
        elif address := joined(", ", *_ADDRESS):
            yield address
        else:
            is_media = any(kind.endswith("object") for kind in types_of(thing))
            keys = ("contentUrl", "url") if is_media else ("itemListElement", "text", "name", "address")
            for key in (*keys, "ratingValue", "price", "description", "@value"):
                if texts := list(self._texts(thing.get(key), depth)):
                    yield from texts
                    return


def _lines(text: str) -> Iterator[str]:
    """Yield the lines of a markup value, which may be HTML that is escaped once or twice."""
    for part in _BREAK.split(text):
        for line in _BREAK.split(plain(part, _LONGEST_VALUE)):
            if line := plain(_TAG.sub("", line), _LONGEST_VALUE):
                yield line
