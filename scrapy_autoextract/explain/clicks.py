"""Works out the text of the hints file after a click, so that the last click wins."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ..extraction.extractor import PageExtractor
from ..extraction.hints.css import select
from ..extraction.hints.drops import dropped_by
from ..extraction.hints.files import read_tables
from ..extraction.hints.model import VERSION, Hint, site_name
from ..extraction.hints.regions import is_excluded
from ..extraction.hints.writing import lines_of, with_value, without_line
from .offers import url_pattern

if TYPE_CHECKING:
    from ..extraction.hints import Hints
    from ..extraction.hints.writing import Line


@dataclass(frozen=True)
class Edit:
    text: str
    """The whole file afterwards."""
    key: str
    value: Any = None
    """``None`` if the edit only removes a line."""
    removed: tuple[Line, ...] = ()


def edit_for(page: PageExtractor, text: str, hints: Hints, key: str, value: Any, *, in_section: bool) -> Edit:
    """Return the file *text*, which holds *hints*, with *value* for *key* and without the lines that would undo it."""
    url = page.tree.url or ""
    positions, click = hints.positions_for(url), _as_hint(key, value)
    removed = tuple(line for line in lines_of(text, positions) if _undoes(line, click, page))
    for line in {repr(line): line for line in removed}.values():
        text = without_line(text, line)
    scope = {"site": site_name(url), "url": url_pattern(url) if in_section else ""}
    return Edit(with_value(text, positions, scope, key, value), key, value, removed)


def _as_hint(key: str, value: Any) -> Hint:
    group, _, name = key.partition(".")
    table = {group: {name: value}} if name else {key: value}
    return read_tables({"version": VERSION, "hint": [table]}).for_page(None) or Hint()


def _undoes(line: Line, click: Hint, page: PageExtractor) -> bool:
    if line.key not in ("drop", "include", "exclude"):
        return False
    tree, earlier = page.whole_tree, _as_hint(line.key, line.value)
    if earlier.include:
        return bool(click.entries and select(tree, *earlier.include))
    if earlier.drop:
        # "Also body" repeats the earlier selectors, and only the last is the click.
        chosen = select(tree, *click.entries, *click.include, *click.next, *click.content[-1:])
        return bool(chosen and tree.inside(tree.mask(dropped_by(tree, earlier.drop[0])))[chosen].all())
    if not (selectors := click.entries + click.include):
        return False
    alone = PageExtractor(tree, page.context, Hint(entries=selectors), with_runner_ups=False)
    records = alone.hinted_listing.records if alone.hinted_listing else []
    excluded, chosen = tree.inside(tree.mask(select(tree, *earlier.exclude))), select(tree, *selectors)
    # Naming the box that holds the list says nothing of single entries in it.
    are_links = any(link in chosen for record in records for link in record.links)
    lost = [is_excluded(record, excluded) for record in records]
    return any(lost) and (are_links or all(lost))
