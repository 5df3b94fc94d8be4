"""Named values from what a page shows: beside a label, under a heading, or in an element that is so named."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ..details.attributes import all_pairs, page_pairs
from ..details.attributes.pair import COLONS, MAX_LABEL
from ..document.headline import heading_levels
from ..document.names import in_named, names_of
from .matching import SYNONYM, LabelIndex, is_known, name_of
from .statement import Statement

if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..details.attributes import Pair
    from ..details.finder import Reader
    from ..types.arrays import Ints, Mask
    from .matching import Name

_MOST_PLACES = 30
_MOST_LINES = 100
_LONGEST_VALUE = 200
_LEAST_SECTION = 60
_NO_HEADING = 7
_COUNT = re.compile(r"(\d[\d.,]{0,9}) ?([^\W\d]+(?: [^\W\d]+)?)")
_LEAD = re.compile(r"(\D{2,30}?)[ :：#]+(?=[$€£¥(+]?\d)")


class Shown:
    def __init__(self, reader: Reader) -> None:
        self._reader, self._tree = reader, reader.tree

    def statements(self, name: Name, *, is_long: bool) -> Iterator[Statement]:
        """*is_long* says that the value may run over many lines."""
        yield from map(self._as_address, self._pairs) if name.form == "address" else self._pairs
        yield from self._after_bare_labels(name, is_long)
        yield from self._in_named_elements(name, is_long)
        if name.form not in ("", "text"):
            yield from self._before_numbers(name)
        if name.form == "number":
            yield from self._counts
        if name.form in ("phone", "email"):
            yield from self._contact_links

    @cached_property
    def _is_apart(self) -> Mask:
        """Which nodes are in menus, footers, form controls and boxes about other pages."""
        tree = self._tree
        is_small = 2 * tree.measures.length < tree.measures.length[0]
        marked = tree.inside(tree.tagged("nav", "footer", "select", "button", "dialog") & is_small)
        return marked | in_named(
            tree, "footer", "related", "recommend", "comment", "menu", "similar", share=0.3
        )

    @cached_property
    def _pairs(self) -> list[Statement]:
        own = set(page_pairs(self._reader.discussion))
        return [
            Statement(
                pair.label, self._values_of(pair), "label", 0.9 if pair in own else 0.7, pair.value_node
            )
            for pair in self._tree.once(all_pairs)
            if pair in own or not self._is_apart[pair.label_node]
            if not self._is_choice(pair.value_node)
        ]

    def _as_address(self, statement: Statement) -> Statement:
        """Return *statement* with the target of its link, where the text is only a word such as "Visit"."""
        tree = self._tree
        links = tree.find("a", within=statement.node or 0)
        if len(links) != 1 or (tree.short_text(links[0]),) != statement.values:
            return statement
        url = tree.absolute(tree.attr(links[0], "href"))
        return replace(statement, values=(url,)) if url and "." not in statement.values[0] else statement

    @cached_property
    def _counts(self) -> list[Statement]:
        """Read text such as "3 bedrooms", in which the label follows its number."""
        return [
            Statement(count[2], (count[1],), "label", 0.7, int(self._tree.slot_node[slot]), whole_only=True)
            for _, slot, text in self._short_slots
            # "3 years" is a length of time, and no year.
            if (count := _COUNT.fullmatch(text)) and not name_of("year").fit(count[2])
        ]

    def _is_choice(self, node: int) -> bool:
        tree = self._tree
        return tree.tags[node] == "option" or bool(tree.find("select", within=node))

    def _values_of(self, pair: Pair) -> tuple[str, ...]:
        tree, node = self._tree, pair.value_node
        links = [tree.short_text(link) for link in tree.find("a", within=node)[:_MOST_LINES]]
        # Links with only spaces between them are a list.
        return tuple(links) if len(links) > 1 and " ".join(links) == pair.value else pair.values

    @cached_property
    def _contact_links(self) -> list[Statement]:
        tree, found = self._tree, []
        for link in tree.find("a"):
            scheme, _, target = tree.attr(link, "href").partition(":")
            if scheme in ("tel", "mailto") and not self._is_apart[link]:
                label = "phone" if scheme == "tel" else "email"
                found.append(Statement(label, (target.partition("?")[0].strip(),), "class", 0.65, link))
        return found

    @cached_property
    def _short_slots(self) -> list[tuple[int, int, str]]:
        """The line, slot and text of each run of text that may be, or start with, a label."""
        tree = self._tree
        is_out = (tree.in_link | self._is_apart).take(tree.slot_node)
        paired = {pair.label_node for pair in tree.once(all_pairs)}
        slots = [
            (slot, text)
            for slot, written in enumerate(tree.slots)
            if written and not is_out[slot] and 1 < len(text := " ".join(written.split())) <= MAX_LABEL
            if tree.slot_node[slot] not in paired or tree.tags[tree.slot_node[slot]].startswith("h")
        ]
        lines = np.searchsorted(tree.lines.stop, [slot for slot, _ in slots], side="right").tolist()
        return [(line, *slot) for line, slot in zip(lines, slots, strict=True) if line < len(tree.line_texts)]

    @cached_property
    def _slot_index(self) -> LabelIndex:
        return LabelIndex(text for _, _, text in self._short_slots)

    @cached_property
    def _lead_index(self) -> LabelIndex:
        return LabelIndex(lead[1] if (lead := _LEAD.match(text)) else "" for _, _, text in self._short_slots)

    def _before_numbers(self, name: Name) -> Iterator[Statement]:
        """Read text such as "Weight 2 kg", in which only the number sets the value apart."""
        for position in self._lead_index.find(name)[:_MOST_PLACES]:
            _, slot, text = self._short_slots[position]
            if (lead := _LEAD.match(text)) and not name.fit(text):
                yield Statement(
                    lead[1], (text[lead.end() :],), "label", 0.78, int(self._tree.slot_node[slot])
                )

    def _after_bare_labels(self, name: Name, is_long: bool) -> Iterator[Statement]:
        """Knowing the name, we can find a label that has no colon and is in no table."""
        tree = self._tree
        for position in self._slot_index.find(name)[:_MOST_PLACES]:
            line, slot, text = self._short_slots[position]
            node, whole = int(tree.slot_node[slot]), tree.line_texts[line]
            if whole == text:
                yield from self._below(line, is_long)
            elif whole.startswith(text) or text.endswith(COLONS):
                rest = self._rest_of_line(line, slot)
                if 0 < len(rest) <= _LONGEST_VALUE and (text.endswith(COLONS) or not rest[0].islower()):
                    yield Statement(text, (rest,), "label", 0.8, node)

    def _rest_of_line(self, line: int, slot: int) -> str:
        """Return the text after *slot*, up to the line's next label."""
        tree, stop = self._tree, int(self._tree.lines.stop[line])
        later = range(slot + 1, min(stop, slot + _MOST_LINES))
        labels = (at for at in later if len(text := tree.slots[at].strip()) > 1 and _is_label(text))
        return tree.span_text(slot + 1, next(labels, later.stop)).strip(" :：|,;·•-–")

    def _below(self, line: int, is_long: bool) -> Iterator[Statement]:
        tree, texts = self._tree, self._tree.line_texts
        levels, block = tree.once(heading_levels), int(tree.lines.block[line])
        if line + 1 == len(texts) or self._is_column_header(line):
            return
        first = int(tree.lines.node[line + 1])
        holder = block
        while tree.ends[holder] <= first:
            holder = tree.parents[holder]
        if tree.depth[block] - tree.depth[holder] > 3 or self._is_apart[first]:
            return
        is_heading = levels[line] < _NO_HEADING
        # A section's heading often shares a box with buttons, and its text follows that box.
        for _ in range(3 if is_long else 0):
            if tree.measures.length[holder] < _LEAST_SECTION and tree.lines_in(holder).start == line:
                holder = tree.parents[holder]
        values = []
        for below in range(line + 1, min(tree.lines_in(holder).stop, line + _MOST_LINES)):
            node, is_minor = int(tree.lines.node[below]), levels[line] < levels[below] < _NO_HEADING
            if levels[below] < _NO_HEADING and not is_minor:
                break
            is_item = is_long and self._list_item[node] > block
            if (is_known(texts[below]) and not is_item) or (not is_long and _is_label(texts[below])):
                break
            if not (is_minor or self._is_apart[node]):
                values.append(below)
            if not is_long:
                break
        if values and (is_long or len(texts[values[0]]) <= _LONGEST_VALUE):
            items = self._list_items(values) if is_long else None
            found = items or tuple(texts[below] for below in values)
            yield Statement(texts[line], found, "heading", 0.8 if is_heading else 0.74, first)

    def _list_items(self, lines: list[int]) -> tuple[str, ...]:
        """Return the list items among *lines*, if the lines are mostly a list with notes round it."""
        tree = self._tree
        owners = self._list_item.take(tree.lines.node.take(lines)).tolist()
        items = [item for item in dict.fromkeys(owners) if item >= tree.lines.node[lines[0] - 1]]
        is_list = len(items) > 1 and any(owners[:8])
        return tuple(text for item in items if (text := tree.short_text(item, 2000))) if is_list else ()

    @cached_property
    def _list_item(self) -> Ints:
        return self._tree.nearest(self._tree.tagged("li"))

    def _is_column_header(self, line: int) -> bool:
        """Return whether the line is a cell whose neighbour is another header, and not its value."""
        tree = self._tree
        cell = int(tree.lines.block[line])
        if (
            tree.tags[cell] not in ("td", "th")
            or _is_label(tree.line_texts[line])
            or len(tree.lines_in(cell)) > 1
        ):
            return False
        row, following = tree.parents[cell], tree.ends[cell]
        if following == tree.ends[row]:
            return cell > row + 1
        if tree.tags[cell] == "th":
            return tree.tags[following] == "th"
        return sum(bool(tree.measures.length[each]) for each in tree.children(row)) > 2

    @cached_property
    def _class_words(self) -> list[tuple[int, str]]:
        """Each class and id, after its number in `Names.distinct`. Of ``card__price``, only the end counts."""
        distinct = self._tree.once(names_of).distinct
        return [
            (n, word.rpartition("__")[2]) for n, written in enumerate(distinct) for word in written.split()
        ]

    @cached_property
    def _class_index(self) -> LabelIndex:
        return LabelIndex(word for _, word in self._class_words)

    def _in_named_elements(self, name: Name, is_long: bool) -> Iterator[Statement]:
        tree, names = self._tree, self._tree.once(names_of)
        words = (self._class_words[position] for position in self._class_index.find(name))
        fitting = {number: word for number, word in words if name.fit(word) >= 0.95 * SYNONYM}
        nodes = np.flatnonzero(
            np.isin(names.of_node, list(fitting)) & ~(self._is_apart | tree.concealing)
        ).tolist()
        # Of an element and another inside it, the inner one is the value alone.
        nodes = [
            node
            for node, after in zip(nodes, [*nodes[1:], tree.size], strict=False)
            if after >= tree.ends[node]
        ]
        found = [
            Statement(fitting[names.of_node[node]], values, "class", 0.72, node)
            for node in nodes[:_MOST_LINES]
            if (values := self._values_in(node, name, is_long))
        ]
        if is_long and len(found) > 1 and len({tree.parents[tree.parents[s.node or 0]] for s in found}) == 1:
            yield replace(found[0], values=tuple(value for each in found for value in each.values))
        else:
            yield from found

    def _values_in(self, node: int, name: Name, is_long: bool) -> tuple[str, ...]:
        tree = self._tree
        lines = tree.lines_in(node)
        if len(lines) == 1:
            text = tree.short_text(node, _LONGEST_VALUE)
            label, *rest = re.split("[:：]", text, maxsplit=1)
            text = "".join(rest).strip() if name.fit(label) else text
            return (text,) if text and not _is_label(text) else ()
        if not is_long or len(lines) > _MOST_LINES:
            return ()
        return self._list_items(list(lines)) or tuple(
            text for line in lines if not name.fit(text := tree.line_texts[line])
        )


def _is_label(text: str) -> bool:
    return text.endswith(COLONS) and len(text) <= MAX_LABEL
