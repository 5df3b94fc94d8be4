"""Trains the body's lexicon and its two line models."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from scrapy_autoextract.extraction.details.body.lexicon import Lexicon, Table, line_words, name_words, probe
from scrapy_autoextract.extraction.details.body.outline import outline_of
from scrapy_autoextract.extraction.details.body.patterns import LOWERING, RAISING
from scrapy_autoextract.extraction.details.body.second_pass_features import second_pass_features
from scrapy_autoextract.extraction.details.body.structure import structure_features
from scrapy_autoextract.extraction.document.names import names_of
from scrapy_autoextract.extraction.models.forest import as_table

from .alignment import key, targets_from_content, targets_from_phrases, tokens
from .folds import Folds, Rows

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from scrapy_autoextract.extraction.details.body.outline import Floats
    from scrapy_autoextract.extraction.document.tree import Tree

    from .samples import Sample

_SOURCE_WEIGHTS = {"news": 3.0, "chinese": 3.0, "sites": 0.7, "generated": 0.35}
_LEAST_SITES = 6
_PRIOR_SITES = 6
_PATTERN_WEIGHT = 4.0


@dataclass(frozen=True, eq=False)
class LabelledPage:
    """A page with a target and a weight for each line."""

    sample: Sample
    tree: Tree
    targets: Floats
    weights: Floats


def labelled_page(sample: Sample, tree: Tree) -> LabelledPage:
    label = sample.label
    size = np.array([len(tokens(text[:3000])) for text in tree.line_texts]) + 4.0
    if "content" in label:
        targets = targets_from_content(tree, label["content"])
        found = np.nansum(targets * (size - 4))
        # Each page counts alike, unless most of its label is not on it.
        weights = size**0.75 / (np.nansum(targets * size**0.75) + 20)
        weights *= found >= 0.6 * len(tokens(label["content"]))
    else:
        stated, targets = targets_from_phrases(tree, label["with"], label["without"])
        weights = np.where(np.isnan(stated), size**0.75 / 1500, 0.08)
    # The headline is no part of the body, whatever a label says.
    title = key(label.get("title"))
    is_title = np.array([len(text) < 300 and key(text) == title for text in tree.line_texts], np.bool_)
    weights *= _SOURCE_WEIGHTS.get(sample.source, 1.0)
    weights = np.minimum(weights, 0.4) * ~np.isnan(targets)
    return LabelledPage(
        sample, tree, np.nan_to_num(targets) * ~is_title, weights / max(1, weights.sum() / 25)
    )


def train_body(pages: list[LabelledPage], patterns: list[LabelledPage], folds: Folds) -> None:
    """Each model learns from what the one before it says of sites that it has not seen.

    Only the second sees the pages of *patterns*. If the first had learned them, it would leave nothing to correct.
    """
    lexicons = _lexicons(pages, folds)
    names = list(structure_features(pages[0].tree, lexicons[None]))
    every = pages + patterns
    structure = [as_table(structure_features(page.tree, lexicons[page.sample.fold])) for page in every]
    rows = [_rows(page, table, 0.3) for page, table in zip(pages, structure, strict=False)]
    first = folds.fit("body_structure", rows, 120, names=names, learning_rate=0.14, **_OPTIONS)
    rows = []
    for number, (page, table) in enumerate(zip(every, structure, strict=True)):
        chance = first[page.sample.fold].probability(table)
        context = second_pass_features(page.tree, chance)
        if number >= len(pages):
            in_pattern = sum(context[name] > 0.3 for name in RAISING + LOWERING) > 0
            page = replace(page, weights=page.weights * np.where(in_pattern, _PATTERN_WEIGHT, 0.3))
        both = np.concatenate([table, as_table(context)])
        rows.append(
            _rows(page, both, np.minimum(0.06 + 4 * np.maximum(chance, page.targets - chance), 1) * 0.6)
        )
    names += context
    # Few real pages have these layouts, so each may only raise, or only lower, a line's chance.
    signs = [(name in RAISING) - (name in LOWERING) for name in names]
    options = _OPTIONS | {"learning_rate": 0.09, "extra_trees": True, "monotone_constraints": signs}
    folds.fit("body_second_pass", rows, 560, names=names, **options)


_OPTIONS: dict[str, Any] = {"feature_fraction": 0.3, "min_sum_hessian_in_leaf": 2.0, "lambda_l2": 10.0}


def _rows(page: LabelledPage, table: NDArray[np.float32], eagerness: Floats | float) -> Rows:
    """Draw lines by their weight, to spend the time on those that matter."""
    chance = np.minimum(page.weights * eagerness * 450, 1)
    kept = np.random.default_rng(len(chance)).random(len(chance)) < chance
    return Rows(page.sample.fold, table[:, kept], page.targets[kept], page.weights[kept] / chance[kept])


def _lexicons(pages: list[LabelledPage], folds: Folds) -> dict[int | None, Lexicon]:
    real = [page for page in pages if page.sample.source != "generated" and page.weights.any()]
    names, text = [_name_votes(page) for page in real], [_text_votes(page) for page in real]
    lexicons = {}
    for held_out, folder in folds.folders.items():
        used = [number for number, page in enumerate(real) if page.sample.fold != held_out]
        sites = np.unique([real[number].sample.site for number in used], return_inverse=True)[1]
        name_table = _table([names[number] for number in used], sites, _LEAST_SITES)
        text_table = _table([text[number] for number in used], sites, 2 * _LEAST_SITES)
        lexicons[held_out] = Lexicon(name_table, text_table)
        np.savez_compressed(
            folder / "body_lexicon.npz",
            probe=probe(),
            names_hashes=name_table.hashes,
            names_values=name_table.values,
            text_hashes=text_table.hashes,
            text_values=text_table.values,
        )
    return lexicons


Votes = tuple["NDArray[np.uint32]", "Floats"]
"""The distinct words of a page, and rows of values with a column for each."""


def _name_votes(page: LabelledPage) -> Votes:
    tree = page.tree
    names, words, outline = tree.once(names_of), tree.once(name_words), tree.once(outline_of)
    length = tree.lines.measures.length * (page.weights > 0)
    holder = tree.lines.node
    body, known = (
        tree.total(np.bincount(holder, part, tree.size)) for part in (length * page.targets, length)
    )
    # A wrapper of the whole page is neither for nor against.
    is_part = (known > 0) & (outline.stop - outline.first < 0.8 * len(length))
    lean = np.where(is_part, body / np.maximum(known, 1) - 0.4, 0)
    match = (2 * body / (known + body[0] + 1)) ** 4
    count = np.bincount(names.of_node, known > 0, len(words.counts))
    by_name = [np.bincount(names.of_node, row, len(count)) / np.maximum(count, 1) for row in (lean, match)]
    kept = count[words.owner] > 0
    return _means(words.hashes[kept], np.array(by_name)[:, words.owner[kept]])


def _text_votes(page: LabelledPage) -> Votes:
    """Vote by how a line differs from others of its length, so that a word does not just stand for prose."""
    words, known = page.tree.once(line_words), page.weights > 0
    usual = np.interp(page.tree.lines.measures.length, [10, 40, 150], [0.2, 0.4, 0.75])
    kept = known[words.owner]
    return _means(words.hashes[kept], (page.targets - usual)[None, words.owner[kept]])


def _means(keys: NDArray[Any], values: Floats) -> Votes:
    distinct, column, count = np.unique(keys, return_inverse=True, return_counts=True)
    return distinct, np.array([np.bincount(column, row) / count for row in values])


def _table(votes: list[Votes], sites: NDArray[np.int64], least_sites: int) -> Table:
    """Average over sites, not pages, and pull the words of few sites towards 0."""
    keys = np.concatenate(
        [(site << 32) + hashes.astype(np.int64) for site, (hashes, _) in zip(sites, votes, strict=True)]
    )
    by_site, values = _means(keys, np.concatenate([values for _, values in votes], axis=1))
    hashes, column, count = np.unique(by_site.astype(np.uint32), return_inverse=True, return_counts=True)
    means = np.array([np.bincount(column, row) / (count + _PRIOR_SITES) for row in values])
    common = count >= least_sites
    return Table(hashes[common], (np.round(means[:, common] * 128) / 128).astype(np.float16))
