"""The second model's extra features: how the first model rated similar, nearby and competing links."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from ...document.tree import Tree
    from .features import Features
    from .link_table import LinkTable


def second_pass_features(tree: Tree, table: LinkTable, first: NDArray[np.float32]) -> Features:
    """*first* is the first model's probability for each link."""
    of_target = table.same_target.max(first)
    of_style = table.same_style.mean(first)
    weight = first / table.same_target.size
    mass = table.same_style.sum(first * first / table.same_style.split(table.addresses.target).size)
    features: Features = {
        "first": first,
        "first_to_best": first / (first.max() + 1e-6),
        "first_of_target": of_target,
        "first_of_style": of_style,
        "style_to_best": of_style / (of_style.max() + 1e-6),
        "best_of_style": table.same_style.max(first),
        "targets_of_style": table.same_style.mean(of_target),
        "mass": mass,
        "mass_to_best": mass / (mass.max() + 1e-6),
        "best_mass": np.full(len(first), mass.max()),
    }
    kin = {
        "run": table.same_run,
        "tags": table.same_tags,
        "local_style": table.same_local_style,
        "shape": table.same_shape,
        "column": table.same_column,
    }
    for name, groups in kin.items():
        features[f"first_of_{name}"] = groups.mean(first)
        features[f"share_of_{name}"] = groups.sum(weight) / (weight.sum() + 1e-6)

    return features | _beside_best_group(tree, table, first, mass)


def _beside_best_group(
    tree: Tree, table: LinkTable, first: NDArray[np.float32], mass: NDArray[np.float32]
) -> Features:
    """Place each link against the group that the first model liked best."""
    node, records, here = table.node, table.records, np.arange(len(first))
    of_target, weight = table.same_target.max(first), first / table.same_target.size
    leaders = (table.same_style.number == table.same_style.number[mass.argmax()]).nonzero()[0]
    following = leaders.searchsorted(here)
    before, after = leaders.take(following - 1, mode="clip"), leaders.take(following, mode="clip")
    fork = np.maximum(table.ancestors.fork(here, before), table.ancestors.fork(here, after))
    is_leader = after == here
    targets = table.addresses.target
    in_other_record = np.zeros(len(first), np.bool_)
    for other in before, after:
        holds = (records.start[other] <= tree.opening[node]) & (tree.opening[node] < records.stop[other])
        in_other_record |= holds & (targets[other] != targets)
    running = np.append(0, weight.cumsum())
    shared = table.ancestors.ancestor(node, fork)
    opening = tree.opening[node]
    in_record = running[opening.searchsorted(records.stop)] - running[opening.searchsorted(records.start)]
    offset = tree.length_before.take(opening)
    # A heading with no link starts a new box. A linked heading is an entry's title.
    part = table.headings[
        tree.measures.link_length[table.headings] + tree.in_link[table.headings] == 0
    ].searchsorted(node)
    length, address = (
        table.same_target.max(tree.measures.length[node]),
        table.addresses.features["url_length"],
    )
    return {
        "is_leader": is_leader,
        "text_to_leader": table.same_style.min(
            np.minimum(abs(offset - offset[before]), abs(offset - offset[after]))
        ),
        "headings_to_leader": table.same_style.min(
            np.minimum(abs(part - part[before]), abs(part - part[after]))
        ),
        "length_to_leaders": (length + 1) / (length[leaders].mean() + 1),
        "address_to_leaders": address / address[leaders].mean(),
        "leaders_with_tags": table.same_tags.sum(is_leader * 1.0) / len(leaders),
        "leaders_with_local_style": table.same_local_style.sum(is_leader * 1.0) / len(leaders),
        "leaders": np.full(len(first), len(leaders)),
        "leader_has_target": table.same_target.max(is_leader),
        "leaders_with_shape": table.same_shape.sum(is_leader * 1.0) / len(leaders),
        "in_other_record": in_other_record,
        "leaders_before": following / len(leaders),
        "links_to_leader": np.minimum(abs(here - before), abs(here - after)),
        "levels_to_leader": tree.depth[records.node[after]] - fork,
        "levels_from_fork": tree.depth[records.node] - fork,
        "fork_to_page": tree.measures.length[shared] / (tree.measures.length[0] + 1),
        "weight_before": running[:-1] / (running[-1] + 1e-6),
        "others_in_record": in_record - of_target,
        "first_to_record": of_target / (in_record + 0.01),
    }
