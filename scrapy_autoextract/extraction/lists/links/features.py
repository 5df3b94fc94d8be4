"""What the model sees of each link: itself, its record, its place, and the links that resemble it."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...kernels import arrays
from ...models import vocabulary
from ...models.forest import as_table
from .roles import ROLES
from .value_slots import count_between, value_slots
from .wording import is_call_to_action

if TYPE_CHECKING:
    from collections.abc import Iterator

    from ...document.tree import Tree
    from ...types.arrays import Ints, Mask
    from .link_table import LinkTable

Features: TypeAlias = dict[str, NDArray[Any]]

_WRAPPER_SHARE = 0.8
_LONGEST_DATE, _LONGEST_CALL, _SHORTEST_TITLE = 16, 24, 8
_ASIDE_HEADING = re.compile(vocabulary.pattern("lists.aside_heading"))
_AVERAGED = """length digit_share headed images block_share block_length url_length url_dashes url_digits
url_external url_taxon url_entry url_dated url_in_section anchored target_links target_length target_headed
target_images record_length record_plain record_links record_images record_headings record_dated record_priced
record_nodes record_lead record_repeats is_longest shape_size url_document record_cells record_place
record_documents is_date url_picture url_person titles_before record_titles""".split()  # noqa: SIM905
_MEAN_NAMES = [f"mean_{name}" for name in _AVERAGED]
_RANKED = ("title_mass", "record_mass", "dated_mass", "priced_mass", "pictured_mass", "headed_mass", "count")


def link_features(tree: Tree, table: LinkTable) -> Features:
    return {name: row for part in link_feature_parts(tree, table) for name, row in part.items()}


def link_feature_parts(tree: Tree, table: LinkTable) -> Iterator[Features]:
    """Yield the `link_features` a few at a time."""
    own = table.addresses.features | _own(tree, table)
    own |= _of_target(table, own)
    own |= _of_record(tree, table, own)
    own |= _of_ancestors(tree, table)
    yield own
    yield _of_place(tree, table)
    means = _means(table, own)
    yield means
    yield _of_groups(tree, table, own | means)


def as_matrix(features: Features) -> NDArray[np.float32]:
    return as_table(features)


def _own(tree: Tree, table: LinkTable) -> Features:
    node, measures = table.node, tree.measures
    length = measures.length[node]
    block, start, stop = tree.nearest(tree.is_block)[node], tree.opening[node], tree.closing[node]
    return {
        "url_month": table.is_archive,
        "length": length,
        "digit_share": measures.digits[node] / (length + 1),
        "stops": measures.stops[node],
        "symbol_share": measures.symbols[node] / (length + 1),
        "is_date": (length <= _LONGEST_DATE) & (count_between(tree.once(value_slots).dates, start, stop) > 0),
        "says_more": _says_more(tree, table, length),
        "in_article": tree.inside(tree.tagged("article"))[node],
        "nodes": tree.end[node] - node,
        "images": count_between(tree.once(_pictures), start, stop),
        "headed": table.headed,
        "heading_level": table.heading_level,
        "anchored": np.array(table.links.anchored),
        "concealed": tree.inside(tree.concealing)[node],
        "block_length": measures.length[block],
        "block_share": (length + 1) / (measures.length[block] + 1),
        "block_links": table.ancestors.link_count[block],
        "in_paragraph": tree.tagged("p")[block],
        "in_item": tree.tagged("li")[block],
        "in_cell": tree.tagged("td")[block],
    }


def _says_more(tree: Tree, table: LinkTable, length: Ints) -> Mask:
    """Return the links of each style whose every link says "Read more" or the like."""
    style = table.same_style
    is_alike = (style.max(length) == style.min(length)) & (length <= _LONGEST_CALL) & (length > 0)
    is_first = is_alike & (style.size > 1) & (table.node == style.min(table.node))
    is_first[is_first] = [is_call_to_action(tree.short_text(node)) for node in table.node[is_first].tolist()]
    says_more: Mask = style.max(is_first)
    return says_more


def _of_target(table: LinkTable, own: Features) -> Features:
    length, headed, images = (table.same_target.max(own[name]) for name in ("length", "headed", "images"))
    return {
        "target_links": table.same_target.size,
        "target_length": length,
        "target_headed": headed,
        "target_images": images,
        "shape_size": table.same_shape.sum(1 / table.same_target.size),
    }


def _of_record(tree: Tree, table: LinkTable, own: Features) -> Features:
    records, values, opening = table.records, tree.once(value_slots), tree.opening[table.node]
    start, stop = records.start, records.stop
    measures = tree.measure(start, stop)
    same_record = table.same_target.split(records.node)
    first, last = opening.searchsorted(start), opening.searchsorted(stop)
    is_titled = (own["length"] >= _SHORTEST_TITLE) & ~own["is_date"] & ~own["says_more"]
    plain_headings = table.headings[(table.ancestors.link_count + tree.in_link)[table.headings] == 0]
    longest = _longest_between(own["length"], first, last)
    return {
        "titles_before": count_between(opening[is_titled], start, opening),
        "record_titles": count_between(opening[is_titled], start, stop),
        "record_plain_headings": count_between(tree.opening[plain_headings], start, stop),
        "length_to_longest": (own["length"] + 1) / (longest + 1),
        "record_length": measures.length,
        "record_plain": measures.length - measures.link_length,
        "record_share": (own["length"] + 1) / (measures.length + 1),
        "record_stops": measures.stops,
        "record_links": last - first,
        "record_images": count_between(tree.once(_pictures), start, stop),
        "record_headings": count_between(tree.opening[table.headings], start, stop),
        "record_cells": count_between(tree.opening[tree.find("td")], start, stop),
        "record_documents": count_between(opening[own["url_document"]], start, stop),
        "documents_before": count_between(opening[own["url_document"]], start, opening),
        "under_header": _under_header(tree)[table.node],
        "record_dated": count_between(values.dates, start, stop) > 0,
        "record_priced": count_between(values.prices, start, stop) > 0,
        "record_nodes": (stop - start) // 2,
        "record_levels": tree.depth[table.node] - tree.depth[records.node],
        "record_lead": tree.length_between(start, opening),
        "record_place": np.arange(len(start)) - first,
        "record_repeats": same_record.size,
        "record_is_spread": stop > tree.closing[records.node] + 1,
        "record_is_named": table.ancestors.roles[records.node] & ROLES["item"] > 0,
        "record_length_to_page": measures.length / (tree.measures.length[0] + 1),
        "is_longest": own["length"] >= longest,
    }


def _under_header(tree: Tree) -> Mask:
    """Return which nodes are in a table that has header cells."""
    table = tree.nearest(tree.tagged("table"))
    return (np.bincount(table[tree.find("th")], minlength=tree.size) > 1)[table]


def _longest_between(lengths: Ints, first: Ints, last: Ints) -> Ints:
    """Return the longest among the first few links of each span."""
    places = np.minimum(first + np.arange(6)[:, None], last - 1)
    longest: Ints = lengths.take(places, mode="clip").max(axis=0)
    return longest


def _of_ancestors(tree: Tree, table: LinkTable) -> Features:
    """Rate each role from 0 (on no ancestor) to 4 (on the link or its parent)."""
    length, ancestors = tree.measures.length, table.ancestors
    # A wrapper of most of the page may have a class such as "has-sidebar" without being a sidebar.
    is_wrapper = (length > _WRAPPER_SHARE * length[0]) & (ancestors.link_count > ancestors.link_count[0] / 2)
    roles = np.where(is_wrapper, ancestors.roles & ROLES["main"], ancestors.roles)
    above, reaches = tree.parent, []
    for _ in range(6):
        roles = roles | roles.take(above)
        above = above.take(above)
        reaches.append(roles.take(table.node))
    packed = np.array([*reaches[:3], reaches[-1]], "<u4").view(np.uint8).reshape(4, -1, 4)
    nearness = np.unpackbits(packed, axis=2, count=len(ROLES), bitorder="little").sum(axis=0, dtype=np.int8).T
    features: Features = {f"in_{name}_role": row for name, row in zip(ROLES, nearness, strict=True)}
    features["page_has_main"] = np.full(len(table.node), features["in_main_role"].astype(np.bool_).mean())
    return features


def _of_place(tree: Tree, table: LinkTable) -> Features:
    node, here = table.node, np.arange(len(table.node))
    length, total = tree.measures.length, tree.measures.length[0] + 1
    offset = tree.length_before.take(tree.opening.take(node)) / total
    features: Features = {"text_before": offset, "links_before": here / len(here)}
    titles = [each for each in tree.find("h1") if length[each] and not table.ancestors.link_count[each]]
    is_number = (length[node] > 0) & (length[node] < 4) & (length[node] == tree.measures.digits[node])
    roles = table.ancestors.roles
    is_pager = (roles[node] | roles[tree.parent[node]] | roles[tree.parent[tree.parent[node]]]) & ROLES[
        "pager"
    ]
    is_pager = (is_pager > 0) | is_number & (is_number[here - 1] | is_number.take(here + 1, mode="wrap"))
    title = min(int(node.searchsorted(titles[0])), len(node) - 1) if titles else None
    pagers = is_pager.nonzero()[0]
    pager = pagers.take(pagers.searchsorted(here), mode="clip") if len(pagers) else None
    for name, landmark in ("title", title), ("pager", pager):
        if landmark is None:
            features |= dict.fromkeys((f"from_{name}", f"levels_to_{name}", f"with_{name}"), here * 0 - 9)
            continue
        fork = table.ancestors.fork(here, landmark)
        first, last = table.same_style.min(here), table.same_style.max(here)
        features[f"from_{name}"] = offset[first if name == "title" else last] - offset[landmark]
        features[f"levels_to_{name}"] = np.maximum(tree.depth[table.records.node] - fork, -3)
        features[f"with_{name}"] = length[table.ancestors.ancestor(node, fork)] / total
    return features | _of_caption(tree, table) | _of_line_above(tree, table)


def _of_caption(tree: Tree, table: LinkTable) -> Features:
    """Describe the last heading before each run of records."""
    headings = table.headings[~tree.in_link[table.headings] & (tree.measures.length[table.headings] > 0)]
    headings = np.append(0, headings)
    first = table.same_run.min(table.records.node)
    captions = headings.take(headings.searchsorted(first) - 1, mode="clip")
    places, which = np.array(list(dict.fromkeys(captions.tolist()))), arrays.group_numbers(captions)[0]
    is_short = (tree.measures.length[places] < 40) & (places > 0)
    says_aside = [
        short and bool(_ASIDE_HEADING.search(tree.text(place).lower()))
        for place, short in zip(places.tolist(), is_short.tolist(), strict=True)
    ]
    levels = np.array([int(tree.tags[place][1]) if place else 0 for place in places.tolist()])
    return {
        "caption_says_aside": np.array(says_aside)[which],
        "caption_level": levels[which],
        "caption_distance": tree.length_between(tree.closing.take(captions), tree.opening.take(first)),
    }


def _of_line_above(tree: Tree, table: LinkTable) -> Features:
    """Describe the line before each run of records: many boxes have a caption that is no heading."""
    lines = tree.lines
    if not len(lines.start):
        return dict.fromkeys(("above_says_aside", "above_length", "above_is_link"), np.zeros(len(table.node)))
    above = np.maximum(lines.stop.searchsorted(table.same_run.min(table.records.start), side="right") - 1, 0)
    length, is_link = lines.measures.length[above], lines.measures.link_length[above] > 0
    says_aside = np.zeros(len(lines.start), np.bool_)
    for line in set(above[(length < 30) & ~is_link & (table.same_run.size > 1)].tolist()):
        says_aside[line] = bool(_ASIDE_HEADING.search(tree.line_text(line).lower()))
    return {"above_says_aside": says_aside[above], "above_length": length, "above_is_link": is_link}


def _means(table: LinkTable, own: Features) -> Features:
    style = table.same_style
    means = style.sum(arrays.stack([own[name] for name in _AVERAGED], len(table.node)))
    means /= style.size
    return dict(zip(_MEAN_NAMES, means.astype(np.float32), strict=True))


def _of_groups(tree: Tree, table: LinkTable, own: Features) -> Features:
    style, total = table.same_style, tree.measures.length[0] + 1
    features: Features = {}
    once = 1 / style.split(table.addresses.target).size
    is_chrome = own["in_menu_role"] + own["in_footer_role"] + own["in_side_role"] > 0
    # In a register, the title may stand beside a link that says only "PDF".
    is_beside = own["url_document"] | (own["record_cells"] > 2) | own["says_more"]
    beside = np.where(is_beside | (own["record_plain_headings"] > 0), own["record_plain"], 0)
    title_length = np.maximum(own["target_length"], beside)
    is_titled = (title_length > 8) & ~own["url_taxon"] & ~own["url_month"] & ~own["url_picture"]
    masses = once * np.array(
        [
            np.minimum(np.maximum(title_length - 10, 0), 80),
            np.minimum(own["record_length"], 1000),
            *(
                own[name] * is_titled > 0
                for name in ("record_dated", "record_priced", "record_images", "headed")
            ),
            np.ones(len(once)),
        ]
    )
    for prefix, groups in ("style", style), ("tags", table.same_tags), ("shape", table.same_shape):
        sums = groups.sum(masses)
        # A menu can be larger than any list, so groups are compared with the largest group that is not a menu.
        shares = sums / ((sums * ~is_chrome).max(axis=1, keepdims=True) + 1)
        features |= {f"{prefix}_{name}": row for name, row in zip(_RANKED, shares, strict=True)}
        features[f"{prefix}_targets"] = sums[-1]
    container = tree.parent[table.records.node]
    run_length = table.same_run.sum(own["record_length"] * once)
    return features | {
        "run_size": table.same_run.size,
        "run_to_style": table.same_run.size / style.size,
        "run_to_container": run_length / (tree.measures.length[container] + 1),
        "container_to_page": tree.measures.length[container] / total,
        "style_to_page": style.sum(own["record_length"] * once) / total,
        "look_size": table.same_local_style.size,
        "shape_agreement": style.split(table.addresses.shape).size / style.size,
        "length_spread": style.mean(abs(own["length"] - own["mean_length"])) / (own["mean_length"] + 1),
        "length_to_mean": (own["length"] + 1) / (own["mean_length"] + 1),
        "record_to_mean": (own["record_length"] + 1) / (own["mean_record_length"] + 1),
        "style_variety": style.mean(once),
        "style_is_own": style.mean(table.same_target.split(table.records.node).size / table.same_target.size),
        "same_length_share": style.split(own["length"]).size / style.size,
        "shape_in_run": table.same_shape.max(table.same_run.size),
        "shape_headed": table.same_shape.mean(own["target_headed"] * 1.0),
        "shape_in_chrome": table.same_shape.mean(is_chrome * 1.0),
        "target_in_chrome": table.same_target.mean(is_chrome * 1.0),
        "longest_prose": np.full(len(once), tree.once(_prose_share)),
    }


def _pictures(tree: Tree) -> Ints:
    return tree.opening[np.array(tree.find("img"), np.int64)]


def _prose_share(tree: Tree) -> float:
    """Return the largest share of the page's text that is in the paragraphs of one element."""
    paragraphs, measures = np.array(tree.find("p"), np.int64), tree.measures
    plain = measures.length[paragraphs] - measures.link_length[paragraphs]
    return float(np.bincount(tree.parent[paragraphs], plain, 1).max() / (measures.length[0] + 1))
