"""Turns a page's labelled URLs into a target and a weight for each link."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from .examples import NO_FOLD, canonical

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from scrapy_autoextract.extraction.lists.links.link_table import LinkTable
    from scrapy_autoextract.extraction.types.arrays import Ints, Mask

    from .examples import Example

_LINKS_OF_A_GROUP = 6
_NO_LIST_WEIGHT = 0.3
_GENERATED_WEIGHT = 0.16  # any more, and the model grows worse on real pages
_SOURCE_WEIGHTS = {"lists": 1.5, "sites": 0.6}


@dataclass(frozen=True, eq=False)
class LinkLabels:
    urls: list[str]
    is_entry: Mask
    in_list: Mask
    """The entries' links in the list itself."""
    sample: Ints
    """The links to train on: a few of each group stand for the rest."""
    weight: NDArray[np.float64]
    """For each of the sample."""


def label_links(example: Example, table: LinkTable) -> LinkLabels:
    entries = example.entries or frozenset()
    resolved = {
        href: canonical(example.tree.absolute(href))
        for href in set(table.links.href)
        if entries or example.optional
    }
    urls = [resolved.get(href, "") for href in table.links.href]
    is_entry = np.array([url in entries for url in urls])
    in_list = _in_main_list(example, table, is_entry)
    is_known = np.where(is_entry, in_list, [url not in example.optional for url in urls])
    alike = table.same_style.split(is_entry + 2 * is_known)
    place = np.empty(len(urls), np.int64)
    place[alike.order] = np.arange(len(urls))
    stride = -(-alike.size // _LINKS_OF_A_GROUP)
    sample = (is_known & ((place - alike.min(place)) % stride == 0)).nonzero()[0]
    # Each page counts about the same, so a wrong link costs more where there are few entries.
    page_weight = example.weight * (20 / (min(len(entries), 100) + 5) if entries else _NO_LIST_WEIGHT)
    page_weight *= _GENERATED_WEIGHT if example.fold == NO_FOLD else _SOURCE_WEIGHTS.get(example.source, 1)
    weight = np.where(
        is_entry, stride / np.sqrt(table.same_target.size), np.minimum(stride, 2 + len(entries) / 10)
    )
    return LinkLabels(urls, is_entry, in_list, sample, page_weight * weight[sample])


def _in_main_list(example: Example, table: LinkTable, is_entry: Mask) -> Mask:
    """Return the entries' links in the list itself; a side box that repeats some of them teaches nothing."""
    style, records, opening = table.same_style, table.records, example.tree.opening[table.node]
    merit = style.mean(is_entry * 1.0) * style.sum(is_entry * np.log(2 + records.stop - records.start))
    is_best = is_entry & (merit == table.same_target.max(merit))
    start = table.same_target.max(np.where(is_best, records.start, 0))
    stop = table.same_target.max(np.where(is_best, records.stop, 0))
    in_main_list: Mask = is_best | (is_entry & (start <= opening) & (opening < stop))
    return in_main_list
