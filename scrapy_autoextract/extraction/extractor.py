"""Finds a page's parts: by hint where one matches, and automatically otherwise."""

from __future__ import annotations

from dataclasses import replace
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

from .details.finder import find_detail
from .hints.css import select
from .hints.drops import dropped_by
from .hints.entry_fields import fill, values_by_record
from .hints.fields import values
from .hints.model import MANY_VALUED_FIELDS, Hint
from .hints.next_link import hinted_pager
from .hints.regions import entry_links, is_excluded, without_excluded
from .hints.zones import in_zone, zone_named
from .lists.all_rows import find_rows
from .lists.entries import find_list
from .lists.pager import find_next_page
from .lists.rows.regions import element_region
from .types.findings import RowRegion

if TYPE_CHECKING:
    from collections.abc import Sequence

    from .document.context import Context
    from .document.tree import Tree
    from .hints.model import Rule
    from .schema import FoundValue, Schema
    from .types.arrays import Mask
    from .types.findings import Candidate, DetailFinding, FoundRow, ListFinding, PagerFinding

_NO_HINT = Hint()


class PageExtractor:
    """Reads one page with its hints, and notes each hint that matched nothing as ``key = selector``."""

    def __init__(
        self, tree: Tree, context: Context, hint: Hint | None, *, with_runner_ups: bool = True
    ) -> None:
        self.hint = hint = hint or _NO_HINT
        self.dropped = {str(drop): dropped_by(tree, drop) for drop in hint.drop}
        nodes = [node for matches in self.dropped.values() for node in matches]
        self.whole_tree, self.tree = tree, tree.without(nodes) if nodes else tree
        self._zone = zone_named(hint.timezone) if hint.timezone else None
        self.context = (
            replace(context, now=context.now or datetime.now(self._zone)) if self._zone else context
        )
        self.stale_for_list: list[str] = []
        self.stale_for_detail: list[str] = []
        self.detail_finding: DetailFinding | None = None
        self.record_finding: dict[str, FoundValue | None] = {}
        self._with_runner_ups = with_runner_ups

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
    def _whole_listing(self) -> ListFinding:
        """The list before `exclude` is applied."""
        tree, context = self.tree, self.context
        listing = self.hinted_listing or find_list(tree, context, with_runner_ups=self._with_runner_ups)
        if not (matches := select(tree, *self.hint.include)):
            return listing
        links = [*(found.link for found in listing.entries), *entry_links(tree, context, matches)]
        return find_list(tree, context, links=links)

    @cached_property
    def listing(self) -> ListFinding:
        listing = self._whole_listing
        if self.hint.exclude:
            listing = without_excluded(listing, self._excluded)
        self._correct([found.entry for found in listing.entries], listing.records)
        return listing

    @cached_property
    def rows(self) -> list[FoundRow]:
        """The entries of `listing` and the rows that have no link, in page order."""
        # An excluded entry would otherwise come back as a row with no link.
        rows = find_rows(self.tree, self.context, self._whole_listing)
        if self.hint.exclude:
            pairs = zip(rows, self._records_of(rows), strict=True)
            rows = [found for found, record in pairs if not is_excluded(record, self._excluded)]
        if self._zone or self.hint.entry:
            self._correct([found.row for found in rows], self._records_of(rows))
        return rows

    @cached_property
    def row_records(self) -> list[RowRegion]:
        return self._records_of(self.rows)

    @cached_property
    def _excluded(self) -> Mask:
        return self.tree.inside(self.tree.mask(select(self.tree, *self.hint.exclude)))

    def _records_of(self, rows: list[FoundRow]) -> list[RowRegion]:
        linked = {record.url: record for record in self._whole_listing.records}
        return [linked.get(found.row["url"]) or element_region(self.tree, found.record) for found in rows]

    def _correct(self, rows: Sequence[Any], records: Sequence[RowRegion]) -> None:
        for name, rule in self.hint.entry if rows else ():
            found = values_by_record(self.tree, records, rule, name, self.context.now)
            for row, texts in zip(rows, found, strict=True):
                if texts:
                    fill(self.tree, row, name, rule, texts)
            if not any(found) and (stale := _written(f"entry.{name}", rule.css)) not in self.stale_for_list:
                self.stale_for_list.append(stale)
        if self._zone:
            for row in rows:
                row["datetime"] = in_zone(row["datetime"], self._zone)

    @cached_property
    def pager(self) -> PagerFinding:
        if self.hint.next and (hinted := hinted_pager(self.tree, select(self.tree, *self.hint.next))):
            return hinted
        pager = find_next_page(self.tree, self.context)
        if self.hint.next and pager.url:  # on a last page there is nothing to match
            self.stale_for_list.append(_written("next", *self.hint.next))
        return pager

    def detail(self, wanted: frozenset[str]) -> DetailFinding:
        finding = self.detail_finding = find_detail(self.tree, self.context, wanted, region=self.body_region)
        detail = cast("dict[str, Any]", finding.detail)
        for name, rule in self.hint.fields:
            if name in wanted:
                self._override(finding, name, rule.css, self.field_values(rule, name))
        if self._zone:
            detail |= {name: in_zone(detail[name], self._zone) for name in ("datetime", "modified")}
        return finding

    def field_values(self, rule: Rule, name: str = "") -> list[Candidate]:
        """A byline that is dropped from the body still gives the field that a hint reads from it."""
        found = list(values(self.tree, rule, name, self.context.now))
        if found or self.tree is self.whole_tree:
            return found
        return list(values(self.whole_tree, rule, name, self.context.now))

    @cached_property
    def extra_matches(self) -> dict[str, list[Candidate]]:
        """What each ``extra`` hint found. Only one with ``many`` has more than one value."""
        found = {name: self.field_values(rule)[: None if rule.many else 1] for name, rule in self.hint.extra}
        self.stale_for_detail += (
            _written(f"extra.{name}", rule.css) for name, rule in self.hint.extra if not found[name]
        )
        return found

    @property
    def extra_values(self) -> dict[str, Any]:
        texts = {name: [each.value for each in found] for name, found in self.extra_matches.items()}
        return {
            name: texts[name] if rule.many else next(iter(texts[name]), None)
            for name, rule in self.hint.extra
        }

    def record(self, schema: Schema) -> dict[str, Any]:
        """Return the typed value of each field. An ``extra`` hint of the same name decides it."""
        from .schema import Statement, find_record, record_of  # only a schema needs the synonyms

        def stated(name: str, found: list[Candidate]) -> Statement:
            return Statement(
                name, tuple(each.value for each in found), "hint", 1.0, found[0].node if found else None
            )

        corrections = []
        for name, rule in self.hint.fields:
            if found := self.field_values(rule, name):
                label = "published" if name == "datetime" else name
                corrections.append(stated(label, found if name in MANY_VALUED_FIELDS else found[:1]))
        hinted = {name: stated(name, found) for name, found in self.extra_matches.items()}
        self.record_finding = find_record(
            self.tree, self.context, schema, hinted=hinted, corrections=corrections, region=self.body_region
        )
        return {
            name: value.replace(tzinfo=self._zone)
            if isinstance(value, datetime) and not value.tzinfo
            else value
            for name, value in record_of(schema, self.record_finding).items()
        }

    @cached_property
    def body_region(self) -> list[int] | None:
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
