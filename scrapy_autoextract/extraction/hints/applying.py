"""Finds a page's parts: by hint where one matches, and automatically otherwise."""

from __future__ import annotations

from dataclasses import replace
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

from ..detail import find_detail
from ..listing import find_list, find_rows
from ..pagination import find_next_page
from .css import select
from .fields import values
from .model import MANY_VALUED_FIELDS, Hint
from .regions import entry_links, hinted_pager
from .zones import in_zone, zone_named

if TYPE_CHECKING:
    from ..context import Context
    from ..document.tree import Tree
    from ..findings import Candidate, DetailFinding, FoundRow, ListFinding, PagerFinding

_NO_HINT = Hint()


class PageExtractor:
    """It notes each hint that matched nothing, as ``key = selector``."""

    def __init__(self, tree: Tree, context: Context, hint: Hint | None) -> None:
        self.hint = hint = hint or _NO_HINT
        self.dropped = {selector: select(tree, selector) for selector in hint.drop}
        nodes = [node for matches in self.dropped.values() for node in matches]
        self.whole_tree, self.tree = tree, tree.without(nodes) if nodes else tree
        self._zone = zone_named(hint.timezone) if hint.timezone else None
        self.context = replace(context, now=datetime.now(self._zone)) if self._zone else context
        self.stale_for_list: list[str] = []
        self.stale_for_detail: list[str] = []
        self.detail_finding: DetailFinding | None = None

    @cached_property
    def hinted_listing(self) -> ListFinding | None:
        if not self.hint.entries:
            return None
        matches = {selector: select(self.tree, selector) for selector in self.hint.entries}
        links = entry_links(self.tree, self.context, sorted(set().union(*matches.values())))
        listing = find_list(self.tree, self.context, links=links)
        # Of several selectors, one may be for a lead story that only the first page has.
        if not listing.entries:
            self.stale_for_list.append(_written("list", *matches))
        return listing if listing.entries else None

    @cached_property
    def listing(self) -> ListFinding:
        listing = self.hinted_listing or find_list(self.tree, self.context, with_runner_ups=True)
        if self._zone:
            for found in listing.entries:
                found.entry["datetime"] = in_zone(found.entry["datetime"], self._zone)
        return listing

    @cached_property
    def rows(self) -> list[FoundRow]:
        """The entries of `listing` and the rows that have no link, in page order."""
        rows = find_rows(self.tree, self.context, self.listing)
        if self._zone:
            for found in rows:
                found.row["datetime"] = in_zone(found.row["datetime"], self._zone)
        return rows

    @cached_property
    def pager(self) -> PagerFinding:
        if self.hint.next and (hinted := hinted_pager(self.tree, select(self.tree, *self.hint.next))):
            return hinted
        pager = find_next_page(self.tree, self.context)
        if self.hint.next and pager.url:  # on a last page there is nothing to match
            self.stale_for_list.append(_written("next", *self.hint.next))
        return pager

    def detail(self, wanted: frozenset[str]) -> DetailFinding:
        finding = self.detail_finding = find_detail(
            self.tree, self.context, wanted, region=self._body_region()
        )
        detail = cast("dict[str, Any]", finding.detail)
        for name, rule in self.hint.fields:
            if name in wanted:
                self._override(finding, name, rule.css, list(values(self.tree, rule, name, self.context.now)))
        if self._zone:
            detail |= {name: in_zone(detail[name], self._zone) for name in ("datetime", "modified")}
        return finding

    @cached_property
    def extra(self) -> dict[str, Candidate | None]:
        found = {name: next(values(self.tree, rule), None) for name, rule in self.hint.extra}
        self.stale_for_detail += (
            _written(f"extra.{name}", rule.css) for name, rule in self.hint.extra if not found[name]
        )
        return found

    def _body_region(self) -> list[int] | None:
        if not self.hint.content:
            return None
        tree = self.tree
        region = [node for node in select(tree, *self.hint.content) if not tree.unread[node]]
        if any(tree.measures.length[node] or tree.find("img", "video", within=node) for node in region):
            return region
        self.stale_for_detail.append(_written("content", *self.hint.content))
        return None

    def _override(self, finding: DetailFinding, name: str, selector: str, found: list[Candidate]) -> None:
        if not found:
            self.stale_for_detail.append(_written(name, selector))
            return
        every = list(dict.fromkeys(candidate.value for candidate in found))
        cast("dict[str, Any]", finding.detail)[name] = every if name in MANY_VALUED_FIELDS else every[0]
        finding.candidates[name] = [found[0], *finding.candidates.get(name, ())]


def _written(key: str, *selectors: str) -> str:
    return f'{key} = "{", ".join(selectors)}"'
