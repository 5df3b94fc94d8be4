"""Finds the rule for a field from one example of its value."""

from __future__ import annotations

import re
from bisect import bisect_right
from dataclasses import dataclass, replace
from itertools import accumulate, islice
from typing import TYPE_CHECKING

from ..hints.fields import text_in_lines, values
from ..hints.model import Rule
from ..hints.selectors import Selectors, previous_siblings
from ..hints.steps import tells_value

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from ..document.tree import Tree

_MOST_PLACES = 12
_LONGEST_LABEL = 40
_LEVELS_TO_LABEL = 3
# The words just before a value, back to a number or a separator: those belong to the value before it.
_LABEL_BEFORE = re.compile(r"[^\d|·•,;，；/\s]+(?: [^\d|·•,;，；/\s]+){0,2} ?$")
# A short number may be part of a label, as in "Phase 2:".
_WHOLE_LABEL = re.compile(r"[^\d|·•,;，；/:：]+\d{1,2} ?[:：]")
_WORD_AFTER = re.compile(r" ?([^\w\s]|[^\W\d]{1,12})")


@dataclass(frozen=True)
class Lesson:
    rule: Rule
    on_siblings: list[str | None]
    """What the rule finds on each."""

    @property
    def is_positional(self) -> bool:
        return self.rule.is_positional


def learn(tree: Tree, example: str, siblings: Sequence[Tree]) -> Lesson | None:
    """Return the rule that finds *example* and does best on *siblings*, or ``None`` if the page lacks it."""
    wanted = squeezed(example)
    if not wanted:
        return None
    lessons = [
        Lesson(rule, [_value(sibling, rule) for sibling in siblings])
        for node in holders(tree, wanted)
        for rule in _rules(tree, selectors_for(tree, node, wanted), node, wanted)
        if squeezed(_value(tree, rule) or "") == wanted
    ]
    return max(lessons, key=lambda lesson: _merit(lesson, example), default=None)


def rule_for(tree: Tree, node: int, text: str) -> Rule | None:
    """Return the most stable rule whose first value is *text*, which *node* shows."""
    wanted = squeezed(text)
    rules = _rules(tree, selectors_for(tree, node, wanted), node, wanted)
    return next((rule for rule in rules if squeezed(_value(tree, rule) or "") == wanted), None)


def selectors_for(tree: Tree, node: int, wanted: str) -> Selectors:
    """Return selectors that use no name which would change with the value in *node*."""
    near = [node]
    while len(near) <= _LEVELS_TO_LABEL and near[-1]:
        near.append(tree.parents[near[-1]])
    selectors = tree.once(Selectors)
    avoided = frozenset(
        step for each in near for step in selectors.steps(each)[:-1] if tells_value(step, wanted)
    )
    if not avoided:
        return selectors
    known = tree.once(_selectors_by_avoided)
    if avoided not in known:
        known[avoided] = Selectors(tree, avoided)
    return known[avoided]


def _selectors_by_avoided(_: Tree) -> dict[frozenset[str], Selectors]:
    return {}


def _merit(lesson: Lesson, example: str) -> tuple[int, ...]:
    """Score a rule. A rule by position matches on every page, so it must not beat a label that some pages lack."""
    found = [value for value in lesson.on_siblings if value]
    has_digit = any(map(str.isdigit, example))
    similar = sum(any(map(str.isdigit, value)) == has_digit for value in found)
    # A box that every page shows gives the same value on all.
    varies = any(squeezed(value) != squeezed(example) for value in found)
    return (
        bool(found),
        # Text that is cut at a word of the example's own, such as the value before it, fails on most siblings.
        2 * len(found) >= len(lesson.on_siblings) or not _is_cut_at_words(lesson.rule),
        not lesson.is_positional,
        varies,
        similar,
        not (lesson.rule.after or lesson.rule.before),
    )


def _is_cut_at_words(rule: Rule) -> bool:
    return bool(rule.after) and not rule.after.endswith((":", "："))


def _value(tree: Tree, rule: Rule) -> str | None:
    return next((found.value for found in values(tree, rule)), None)


def squeezed(text: str) -> str:
    return "".join(text.split()).lower()


def holders(tree: Tree, wanted: str) -> list[int]:
    """Return the smallest element around each occurrence of *wanted*. Those with the least other text come first."""
    slots = [squeezed(slot) for slot in tree.slots]
    ends, found = list(accumulate(map(len, slots))), []
    for match in islice(re.finditer(re.escape(wanted), "".join(slots)), 20 * _MOST_PLACES):
        node = int(tree.slot_node[bisect_right(ends, match.start())])
        while tree.closing[node] <= bisect_right(ends, match.end() - 1):
            node = tree.parents[node]
        found.append(node)
    return sorted(dict.fromkeys(found), key=lambda node: tree.measures.length[node])[:_MOST_PLACES]


def _rules(tree: Tree, selectors: Selectors, node: int, wanted: str) -> Iterator[Rule]:
    """Yield the rules that may find the value in *node*, the most stable first."""
    for cut in _cuts(tree, node, wanted):
        own, labelled = replace(cut, css=selectors.only(node)), []
        holder, down = node, ""
        for _ in range(_LEVELS_TO_LABEL):
            if label := label_beside(tree, selectors, holder):
                labelled.append(replace(cut, css=f"{label} + {selectors.kinds[holder]}{down}"))
            lead, close = surroundings(tree, holder, wanted)
            if re.search(r"\w", lead) and not cut.line:
                labelled.append(Rule(selectors.by_text(holder, lead), lead, close))
            holder, down = tree.parents[holder], f" > {selectors.kinds[holder]}{down}"
        # "div.facts b" matches only one element by chance, whereas "span.salary" describes its contents.
        is_named = not selectors.kinds[node].isalnum()
        yield from [own, *labelled] if is_named else [*labelled, own]


def _cuts(tree: Tree, node: int, wanted: str) -> Iterator[Rule]:
    """Yield the ways to cut the value out of the text of *node*, as rules with no selector."""
    yield Rule("", *surroundings(tree, node, wanted))
    lines = text_in_lines(tree, node).split("\n")
    number = next((number for number, line in enumerate(lines) if wanted in squeezed(line)), None)
    if len(lines) > 1 and number is not None:
        for line in number + 1, number - len(lines):
            yield Rule("", *_around(lines[number], wanted), line=line)


def label_beside(tree: Tree, selectors: Selectors, node: int) -> str | None:
    """Return a selector for the element before *node*, if it reads like a label."""
    label = tree.once(previous_siblings).get(node)
    if label is None or tree.tags[label] == "h1":
        return None
    text = tree.short_text(label, _LONGEST_LABEL).rstrip(":： ")
    return selectors.by_text(label, text) if text and not any(map(str.isdigit, text)) else None


def surroundings(tree: Tree, node: int, wanted: str) -> tuple[str, str]:
    """Return the text that leads up to the value within *node*, and the text that closes it."""
    return _around(text_in_lines(tree, node), wanted)


def _around(text: str, wanted: str) -> tuple[str, str]:
    place = re.search(r"\s?".join(map(re.escape, wanted)), text, re.IGNORECASE)
    if not place:
        return "", ""
    written = text[: place.start()].rstrip().rpartition("\n")[2]
    is_label = len(written) <= _LONGEST_LABEL and _WHOLE_LABEL.fullmatch(written)
    lead = is_label or _LABEL_BEFORE.search(written[-_LONGEST_LABEL:])
    close = _WORD_AFTER.match(text, place.end())
    return lead[0].strip() if lead else "", close[1] if close else ""
