"""Turns the links' probabilities into the list: one link for each entry, in page order."""

from __future__ import annotations

import re
from collections import Counter
from typing import TYPE_CHECKING

import numpy as np

from ...kernels import arrays
from .anchors import without_anchor
from .groups import Groups
from .item_list import declared_lists
from .ranks import missing_ranks

if TYPE_CHECKING:
    from collections.abc import Iterable

    from numpy.typing import NDArray

    from ...document.tree import Tree
    from ...types.arrays import Ints, Mask
    from .link_table import LinkTable

_FAINT = 0.08
_LEAST_BEST = 0.02
_SHARE_OF_BEST, _LEAST_BESIDE_SURE = 0.2, 0.8
_SHARE_FOR_KIN = 0.1
_MOST_LINKS_OF_ROW = 6
_SHORTEST_TITLE = 12
_LONGEST_STRAY, _FEWEST_ALIKE = 20, 3
_DIGIT = re.compile(r"\d")
_RUNNER_UP_GROUPS = 3
_RUNNER_UP_LINKS = 10


def stands_out(probability: NDArray[np.float32]) -> bool:
    """Return whether a page that is not a list still has entries: one likely link, or several less likely ones."""
    return bool(probability.max() > 0.5 or (probability >= _FAINT).sum() > 1)


def choose(tree: Tree, table: LinkTable, probability: NDArray[np.float32]) -> dict[str, int]:
    """Return each entry's URL and the position of its link."""
    # Averaging with a link's siblings keeps or drops them together, unless the model is sure that they differ.
    probability = (probability + 3 * table.same_run.mean(probability)) / 4
    probability = np.where(table.addresses.features["url_is_own"], 0, probability)
    best = float(probability.max())
    # Beside a list of which the model is sure, a likely second group is more often a side box.
    least = max(_SHARE_OF_BEST * best, _LEAST_BESIDE_SURE * best**3)
    # A link needs less if most of those that look like it, and lead to pages of its kind, are entries.
    is_kin = table.same_local_style.split(table.addresses.shape).mean((probability >= least) * 1.0) >= 0.5
    is_chosen = (probability >= least * np.where(is_kin, _SHARE_FOR_KIN, 1)) & (best >= _LEAST_BEST)
    is_chosen &= ~_is_outranked(tree, table, probability, is_chosen)
    is_chosen &= ~_is_second_of_row(tree, table, probability, is_chosen)
    is_chosen &= ~_is_companion(tree, table, is_chosen)
    is_chosen &= ~_is_stray(tree, table, is_chosen)
    is_featured = _is_featured(tree, table, is_chosen)
    # Of the links to one page, those in a sidebar must not decide its place in the order.
    is_likeliest = probability >= 0.75 * table.same_target.max(probability)
    chosen = resolve(tree, table, ((is_chosen & is_likeliest) | is_featured).nonzero()[0].tolist())
    if ranked := missing_ranks(tree, table, list(chosen.values())):
        chosen = resolve(tree, table, sorted([*chosen.values(), *ranked]))
    for declared in declared_lists(tree):
        if len(declared) > 1 and declared - chosen.keys():
            chosen = _completed(tree, table, probability, chosen, declared)
    return chosen


def resolve(tree: Tree, table: LinkTable, positions: Iterable[int]) -> dict[str, int]:
    """Return the URL of each link with its first position, leaving out the page itself."""
    found: dict[str, int] = {}
    for position in positions:
        if url := tree.absolute(table.links.href[position]):
            found.setdefault(url, position)
    found.pop(without_anchor(tree.url or ""), None)
    return found


def runner_up_groups(
    tree: Tree, table: LinkTable, probability: NDArray[np.float32], chosen: Ints
) -> list[list[int]]:
    """Return the positions of the likeliest groups of links that were left out."""
    style, targets = table.same_style, table.addresses.target
    is_taken = np.zeros(len(targets), np.bool_)
    is_taken[targets[chosen]] = True
    is_left = ~is_taken[targets]
    is_left &= ~_is_stray(tree, table, style.max(arrays.mask(len(targets), chosen.tolist())))
    mass = np.bincount(style.number, probability * (is_left & (style.size > 1)))
    best = [group for group in (-mass).argsort(kind="stable")[:_RUNNER_UP_GROUPS] if mass[group] > 0]
    return [((style.number == group) & is_left).nonzero()[0][:_RUNNER_UP_LINKS].tolist() for group in best]


def _is_stray(tree: Tree, table: LinkTable, is_chosen: Mask) -> Mask:
    """Return a lone link with a short label and no number, such as another view, beside numbered entries."""
    length = tree.measures.length[table.node]
    is_alone = table.same_run.split(table.same_local_style.number).size == 1
    is_stray: Mask = is_chosen & is_alone & ~table.headed & (length > 0) & (length < _LONGEST_STRAY)
    others = np.flatnonzero(is_chosen & ~is_stray).tolist() if is_stray.any() else []
    if len(set(table.same_style.number[others].tolist())) != 1:
        return np.zeros_like(is_chosen)
    has_number = np.array(
        [bool(_DIGIT.search(href.rstrip("/").rpartition("/")[2])) for href in table.links.href]
    )
    is_stray &= ~has_number & has_number[others].all()
    return is_stray


def _is_featured(tree: Tree, table: LinkTable, is_chosen: Mask) -> Mask:
    """Return the headline of the one ``article`` above a list of such elements, if it leads to a page of their kind."""
    headlines = np.flatnonzero(is_chosen & table.headed)
    if len(headlines) < 2 or not tree.find("article"):
        return np.zeros_like(is_chosen)
    first, in_article = headlines[0], tree.inside(tree.tagged("article"))[table.node]
    is_alike = (table.heading_level == table.heading_level[first]) & (
        table.addresses.shape == table.addresses.shape[first]
    )
    is_above: Mask = is_alike & in_article & in_article[first] & (table.node < table.node[first])
    return is_above if is_above.sum() == 1 else np.zeros_like(is_chosen)


def _is_outranked(tree: Tree, table: LinkTable, probability: NDArray[np.float32], is_chosen: Mask) -> Mask:
    """Return the links that belong to another entry: its author, category, swatches or links in its text."""
    address, records, opening = table.addresses.features, table.records, tree.opening[table.node]
    is_headline = table.same_target.max(table.headed)
    is_label = (address["url_person"] | address["url_taxon"]) & ~is_headline
    is_outranked: Mask = is_label & records.cover(tree, is_chosen & ~is_label)[opening]
    # The box of a single lead story may contain a list of other stories, so only repeated records count.
    is_holder = is_chosen & is_headline & (table.same_style.size > 1)
    if is_holder.any():
        is_weaker = ~is_headline & (probability < probability[is_holder].mean())
        is_outranked |= is_weaker & records.cover(tree, is_holder)[opening]
    return is_outranked


def _is_companion(tree: Tree, table: LinkTable, is_chosen: Mask) -> Mask:
    """Return the links that follow the title in nearly every record and lead to another kind of page: its company."""
    if len(np.unique(table.addresses.shape[is_chosen])) < 2:
        return np.zeros_like(is_chosen)
    same_record, here = Groups(table.records.node), np.arange(len(is_chosen))
    is_titled = is_chosen & (tree.measures.length[table.node] >= _SHORTEST_TITLE / 2)
    first = same_record.min(np.where(is_titled, here, len(here) - 1))
    is_headline = table.same_target.max(table.headed)
    follows = is_chosen & (first < here) & (table.addresses.target != table.addresses.target[first])
    follows &= (table.addresses.shape != table.addresses.shape[first]) & (is_headline <= is_headline[first])
    follows &= (table.same_style.number != table.same_style.number[first]) & (
        table.same_style.size > _FEWEST_ALIKE
    )
    is_companion: Mask = follows & (table.same_style.mean(follows * 1.0) > 0.7)
    return is_companion


def _is_second_of_row(
    tree: Tree, table: LinkTable, probability: NDArray[np.float32], is_chosen: Mask
) -> Mask:
    """Return the links that would repeat a row, such as a second file or a button that every row has."""
    row = tree.nearest(tree.tagged("tr"))[table.node]
    # A table that lays out the page holds a whole list in one row.
    is_small = (row > 0) & (table.ancestors.link_count[row] <= _MOST_LINKS_OF_ROW)
    same_row, target = Groups(np.where(is_small, row, table.records.node)), table.addresses.target
    is_shared = is_chosen & (
        same_row.max(np.where(is_chosen, target, -1)) > same_row.min(np.where(is_chosen, target, len(row)))
    )
    if not is_shared.any():
        return is_shared
    texts = {
        position: tree.short_text(table.node[position]) for position in np.flatnonzero(is_shared).tolist()
    }
    uses, is_button = (
        Counter(text for _, text in {(target[at], text) for at, text in texts.items()}),
        np.zeros_like(is_shared),
    )
    is_button[[position for position, text in texts.items() if text and uses[text] > 2]] = True
    length = tree.measures.length[table.node]
    is_titled = table.same_target.max(is_chosen & ~is_button & (length >= _SHORTEST_TITLE))
    merit = table.same_style.mean(probability) * (1 + is_titled / 4) - np.arange(len(row)) * 1e-7
    merit = np.where(is_chosen, merit, -1)
    is_best = table.same_target.max(is_chosen & (merit == same_row.max(merit)))
    # Several files with titles of their own may share a row.
    is_alike = is_titled & same_row.split(table.addresses.shape).max(is_best & is_titled)
    is_about_files = same_row.max(
        is_shared & (table.addresses.features["url_document"] | (is_button & ~is_titled))
    )
    is_second: Mask = ~is_best & ~is_alike & is_about_files
    return is_second


def _completed(
    tree: Tree, table: LinkTable, probability: NDArray[np.float32], chosen: dict[str, int], declared: set[str]
) -> dict[str, int]:
    """Add the declared entries that the page links to, if the markup agrees with what was chosen."""
    if chosen and len(declared & chosen.keys()) < max(len(declared), len(chosen)) / 2:
        return chosen
    linked = resolve(tree, table, (-probability).argsort(kind="stable").tolist())
    added = {url: position for url, position in linked.items() if url in declared}
    return dict(sorted((added | chosen).items(), key=lambda entry: entry[1]))
