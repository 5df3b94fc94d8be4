"""The rules that the view's script can put in a hint. The script chooses among them, and writes none itself."""

from __future__ import annotations

import re
from collections import defaultdict
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from ..extraction.details.attributes import all_pairs
from ..extraction.hints.drops import drops_for
from ..extraction.hints.files import as_written
from ..extraction.hints.model import VERSION, site_name
from ..extraction.hints.next_link import next_selector, next_selectors
from ..extraction.hints.selectors import Selectors
from ..extraction.lists.links.anchors import page_links
from ..extraction.lists.pager.links import find_pager_links
from ..extraction.teaching.learning import rule_for
from .columns import columns_of
from .link_groups import LinkGroup, link_groups

if TYPE_CHECKING:
    from ..extraction.extractor import PageExtractor
    from ..extraction.hints.model import TextDrop

# Each of these costs a few passes over the page.
_MOST_CHECKED_PAGER_LINKS = 60
_MOST_LABELLED_VALUES = 40
_LONGEST_PAGER_LABEL = 30
_SAMPLES = 3
_LONGEST_SAMPLE = 80


class Offers:
    def __init__(self, extractor: PageExtractor, entry_links: list[int]) -> None:
        self._extractor, self._tree = extractor, extractor.whole_tree
        self._entry_links = entry_links
        self.selectors = self._tree.once(Selectors)
        self._groups = link_groups(self._tree, set(entry_links))
        self._run_of = {link: group for group in reversed(self._groups) for link in group.links}

    def selector_of_run(self, link: int) -> str:
        return self._run_of[link].selector if link in self._run_of else self.selectors.only(link)

    def taken_groups(self) -> list[tuple[LinkGroup, list[int]]]:
        """Return the entries' links by run, each with the smallest group that holds them."""
        by_run = defaultdict(list)
        for link in self._entry_links:
            by_run[self.selector_of_run(link)].append(link)
        found = []
        for selector, links in by_run.items():
            holding = (group for group in self._groups if set(links).issubset(group.links))
            alone = LinkGroup(selector, links, "alone")
            found.append((min(holding, key=lambda group: len(group.links), default=alone), links))
        return found

    def next_selector(self, node: int) -> str:
        return next_selector(self._tree, node)

    def as_data(self, *, is_list: bool) -> dict[str, Any]:
        tree, hint = self._tree, self._extractor.hint
        return {
            "version": VERSION,
            "site": site_name(tree.url or ""),
            "urlPattern": url_pattern(tree.url or ""),
            "isList": is_list,
            "parents": tree.parents,
            "bases": [path.base for path in self.selectors.paths],
            "tails": [path.tail for path in self.selectors.paths],
            "links": tree.once(page_links).node.tolist(),
            "groups": [vars(group) for group in self._groups],
            "nextSelectors": self._next_selectors(),
            "usedNames": [name for name, _ in (hint.entry if is_list else hint.extra)],
            **self._drops(is_list=is_list),
            **(self._list_data() if is_list else self._detail_data()),
        }

    def _drops(self, *, is_list: bool) -> dict[str, Any]:
        """An element and its wrappers share their rules, so each is sent once."""
        numbers: dict[str | TextDrop, int] = {}
        by_node = {}
        for node in range(1, self._tree.size):
            drops = [] if self._tree.unread[node] else drops_for(self._tree, node)
            # The text of a box beside a list changes from day to day.
            if found := [numbers.setdefault(drop, len(numbers)) for drop in drops[:: -1 if is_list else 1]]:
                by_node[node] = found
        rules = [drop if isinstance(drop, str) else as_written(drop) for drop in numbers]
        return {"dropsOf": by_node, "drops": rules}

    def _next_selectors(self) -> dict[int, str]:
        tree = self._tree
        controls = {*tree.once(page_links).node.tolist(), *tree.find("a", "button")}
        short = [node for node in controls if tree.measures.length[node] <= _LONGEST_PAGER_LABEL]
        likely = [link.node for link in tree.once(find_pager_links)][:_MOST_CHECKED_PAGER_LINKS]
        return {node: next(next_selectors(tree, node)) for node in short} | {
            node: self.next_selector(node) for node in likely
        }

    def _list_data(self) -> dict[str, Any]:
        extractor = self._extractor
        by_node = columns_of(extractor)
        columns = list(dict.fromkeys(column for found in by_node.values() for column in found))
        numbers = {column: number for number, column in enumerate(columns)}
        return {
            "rows": len(extractor.rows),
            "entryLinks": [link for record in extractor.listing.records for link in record.links],
            "columnsOf": {node: [numbers[column] for column in found] for node, found in by_node.items()},
            "columns": [
                {
                    "rule": as_written(column.rule),
                    "label": column.label,
                    "nodes": [match.node for match in column.matches],
                    "samples": [match.value[:_LONGEST_SAMPLE] for match in column.matches[:_SAMPLES]],
                    "hasDates": column.has_dates,
                }
                for column in columns
            ],
        }

    def _detail_data(self) -> dict[str, Any]:
        """A value with a label is found by that label, since its position differs from page to page."""
        tree, labelled = self._tree, {}
        for pair in tree.once(all_pairs)[:_MOST_LABELLED_VALUES]:
            node = pair.value_node
            if node not in labelled and (rule := rule_for(tree, node, pair.values[0])):
                labelled[node] = {
                    "rule": as_written(rule),
                    "value": pair.values[0][:_LONGEST_SAMPLE],
                    "name": "_".join(re.findall(r"\w+", pair.label.lower())),
                }
        return {"labelled": labelled, "content": list(self._extractor.hint.content)}


def url_pattern(url: str) -> str:
    """Return a pattern for the section that *url* is in, or nothing if that is the whole site.

    >>> url_pattern("https://news.example/world/page/2/"), url_pattern("https://news.example/story.html")
    ('/world/', '')
    """
    try:
        section = re.match(r"/[^/]+/", urlsplit(url).path)
    except ValueError:
        return ""
    return re.sub(r"[][.*+?^$(){}|\\]", r"\\\g<0>", section[0]) if section else ""
