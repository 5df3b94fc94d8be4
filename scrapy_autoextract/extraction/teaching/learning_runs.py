"""Finds rules that match many elements: the members of a list, or one field of every entry."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from ..hints.entry_fields import values_by_record
from ..hints.fields import values
from ..hints.model import Rule
from ..hints.selectors import previous_siblings
from .learning import Lesson, holders, label_beside, selectors_for, squeezed, surroundings

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from ..document.tree import Tree
    from ..extractor import PageExtractor
    from ..hints.selectors import Selectors

_LEVELS = 4
_BY_LABEL = re.compile(r"(?:^| )(?:dt|th|label|h[2-6])\b[^ ]*:contains")


def learn_list(tree: Tree, examples: Sequence[str], siblings: Sequence[Tree]) -> Lesson | None:
    """Return the rule that finds all of *examples* and the fewest other values."""
    wanted = [text for example in examples if (text := squeezed(example))]
    ranked = []
    for node in holders(tree, wanted[0]) if wanted else ():
        for rule in _list_rules(tree, selectors_for(tree, node, wanted[0]), node, wanted[0]):
            found = [squeezed(each.value) for each in values(tree, rule)]
            if set(wanted) <= set(found):
                others = [", ".join(each.value for each in values(page, rule)) or None for page in siblings]
                lesson = Lesson(rule, others)
                # A sibling page may lack the label, and have some other list in the same position.
                is_labelled = bool(_BY_LABEL.search(rule.css))
                is_sturdy = any(others) or is_labelled, len(found) > 1, not lesson.is_positional
                merit = *is_sturdy, -len(found), is_labelled, sum(map(bool, others))
                ranked.append((merit, lesson))
    return max(ranked, key=lambda each: each[0])[1] if ranked else None


def _list_rules(tree: Tree, selectors: Selectors, node: int, wanted: str) -> Iterator[Rule]:
    after, before = surroundings(tree, node, wanted)
    down = selectors.kinds[node]
    if label := _label_of_run(tree, selectors, node):
        yield Rule(f"{label[0]} ~ {down}", after, before, many=True, until=selectors.kinds[label[1]])
    for _ in range(_LEVELS):
        node = tree.parents[node]
        if label := _label_of_run(tree, selectors, node):
            yield Rule(f"{label[0]} + {selectors.kinds[node]} > {down}", after, before, many=True)
        elif tree.tags[node] == "td" and (cell := label_beside(tree, selectors, node)):
            yield Rule(f"{cell} + {selectors.kinds[node]} > {down}", after, before, many=True)
        yield Rule(f"{selectors.only(node)} > {down}", after, before, many=True)
        down = f"{selectors.kinds[node]} > {down}"


def _label_of_run(tree: Tree, selectors: Selectors, node: int) -> tuple[str, int] | None:
    """Return the selector and node of the label before the list that *node* is in. An earlier member is not a label."""
    previous = tree.once(previous_siblings)
    while node in previous and selectors.kinds[previous[node]] == selectors.kinds[node]:
        node = previous[node]
    label = label_beside(tree, selectors, node)
    return (label, previous[node]) if label else None


def learn_in_entries(
    page: PageExtractor, examples: Sequence[str], siblings: Sequence[PageExtractor]
) -> Lesson | None:
    """Return the rule that finds *examples* in one entry, and a value in the most of the others."""
    tree, wanted = page.tree, [text for example in examples if (text := squeezed(example))]
    ranked = []
    for node in holders(tree, wanted[0]) if wanted else ():
        inside = (
            n for n, record in enumerate(page.row_records) if record.start <= tree.opening[node] < record.stop
        )
        if (number := next(inside, None)) is None:
            continue
        top = page.row_records[number].node
        for single in entry_rules(tree, selectors_for(tree, node, wanted[0]), node, top, wanted[0]):
            rule = replace(single, many=len(wanted) > 1)
            found = values_by_record(tree, page.row_records, rule)
            own = list(map(squeezed, found[number]))
            if set(wanted) <= set(own) if rule.many else own[:1] == wanted:
                lesson = Lesson(rule, [_first_in_entries(other, rule) for other in siblings])
                # A rule by label or class may correctly find nothing in some entries, where a rule by
                # position would take the wrong value.
                is_common = 2 * sum(map(bool, found)) > len(found)
                merit = is_common, len(own) == len(wanted), not lesson.is_positional, sum(map(bool, found))
                ranked.append((merit, lesson))
    return max(ranked, key=lambda each: each[0])[1] if ranked else None


def _first_in_entries(page: PageExtractor, rule: Rule) -> str | None:
    return next((found[0] for found in values_by_record(page.tree, page.row_records, rule) if found), None)


def entry_rules(tree: Tree, selectors: Selectors, node: int, top: int, wanted: str) -> Iterator[Rule]:
    """Yield the rules that may find *wanted* in *node*, within the entry *top*, the most stable first."""
    after, before = surroundings(tree, node, wanted)
    for step in selectors.steps(node)[:-1]:
        yield Rule(step, after, before)
    by_kind, by_position, holder = "", "", node
    for _ in range(_LEVELS):
        lead, close = surroundings(tree, holder, wanted)
        if lead.endswith((":", "：")):
            yield Rule(selectors.kinds[holder], lead, close)
        if label := label_beside(tree, selectors, holder):
            yield Rule(f"{label} + {selectors.kinds[holder]}{by_kind}", after, before)
        by_kind = f" > {selectors.kinds[holder]}{by_kind}"
        by_position = f" > {selectors.steps(holder)[-1]}{selectors.position(holder)}{by_position}"
        if tree.depth[holder] <= tree.depth[top]:
            break
        holder = tree.parents[holder]
        yield Rule(f"{selectors.kinds[holder]}{by_kind}", after, before)
        yield Rule(f"{selectors.kinds[holder]}{by_position}", after, before)
