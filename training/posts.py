"""Trains the models that find posts, their text, author and time, and that tell a thread from comments."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from scrapy_autoextract.extraction.details.body import find_body
from scrapy_autoextract.extraction.details.fields.candidates import feature_table
from scrapy_autoextract.extraction.details.posts import authors, times
from scrapy_autoextract.extraction.details.posts.choice import choose_spans
from scrapy_autoextract.extraction.details.posts.layout import post_layout
from scrapy_autoextract.extraction.details.posts.signals import table_of
from scrapy_autoextract.extraction.details.posts.span_features import span_features, thread_features
from scrapy_autoextract.extraction.details.posts.spans import propose_spans
from scrapy_autoextract.extraction.details.posts.text import text_features
from scrapy_autoextract.extraction.kernels import arrays

from . import boosting
from .alignment import key
from .corpus import FOLDS, labels, page_bytes
from .fields import NOW
from .folds import Rows
from .mock_threads import generated_discussions
from .post_labels import page_label, shortened
from .samples import Sample

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from pathlib import Path

    from numpy.typing import NDArray

    from scrapy_autoextract.extraction.details.body import Body
    from scrapy_autoextract.extraction.details.posts.layout import PostLayout
    from scrapy_autoextract.extraction.details.posts.spans import Spans
    from scrapy_autoextract.extraction.document.tree import Tree
    from scrapy_autoextract.extraction.models.forest import Forest
    from scrapy_autoextract.extraction.types.arrays import Ints

    from .folds import Folds
    from .post_labels import PageLabel, PostLabel

_GENERATED = 1900
_SOURCE_WEIGHTS = {"threads": 3.0, "discussions": 0.4}
_OPTIONS: dict[str, Any] = {"feature_fraction": 0.3, "min_sum_hessian_in_leaf": 1.0, "lambda_l2": 5.0}
# Each page is also shown with no class names, so that the models do not depend on English ones.
_UNNAMED_WEIGHT = 0.4


@dataclass(frozen=True, eq=False)
class NamedRows(Rows):
    names: Sequence[str]


@dataclass(eq=False)
class PostPage:
    sample: Sample
    body: Body
    label: PageLabel
    is_shortened: bool = False

    @cached_property
    def spans(self) -> Spans:
        return propose_spans(self.body.tree)

    @cached_property
    def features(self) -> dict[str, NDArray[Any]]:
        return span_features(self.body, self.spans)

    @cached_property
    def matches(self) -> Ints:
        """For each span, the labelled post that it is, or -1."""
        first, stop, found = self.spans.first, self.spans.stop, np.full(len(self.spans), -1)
        for number, post in enumerate(self.label.posts):
            holds = (first <= post.core.start) & (stop >= post.core.stop)
            found[holds & (first >= post.bounds.start) & (stop <= post.bounds.stop)] = number
        return found

    @property
    def weight(self) -> float:
        return _SOURCE_WEIGHTS.get(self.sample.source, 1.0) * (0.6 if self.is_shortened else 1.0)


def post_samples(corpus: Path) -> list[Sample]:
    """Return the pages that only the post models learn from. Lists show what is not a post."""
    found = [
        Sample(source, label, page_bytes(corpus, source, label))
        for source in ("threads", "lists")
        for label in labels(corpus, source)
    ]
    generated = generated_discussions(_GENERATED)
    return found + [Sample("discussions", label, html.encode()) for label, html in generated]


def post_pages(parsed: list[tuple[Sample, Tree]], folds: Folds) -> list[PostPage]:
    """Each page gets its body from models that have not seen its site."""
    pages = []
    for fold in FOLDS:
        with boosting.using(folds.folders[fold]):
            # The generated articles have posts that are not labelled.
            own = [pair for pair in parsed if pair[0].fold == fold and pair[0].source != "generated"]
            whole = [
                PostPage(sample, find_body(tree, None), page_label(sample, tree)) for sample, tree in own
            ]
            pages += whole + [short for page in whole for short in _shortened_pages(page)]
    return [page for page in pages if len(page.spans)]


def _shortened_pages(page: PostPage) -> Iterator[PostPage]:
    """The corpus has few pages with only one or two posts, so some are made from those with more."""
    posts, spans = page.label.posts, page.spans
    if page.sample.source == "discussions" or len(set(page.matches.tolist()) - {-1}) < max(len(posts), 2):
        return
    for count in (1, 2)[: len(posts) - 1]:
        later = spans.take(np.flatnonzero(page.matches >= count))
        dropped = [
            node
            for start, stop in zip(later.node, later.node_stop, strict=True)
            for node in range(start, stop)
            if page.body.tree.ends[node] <= stop or node == start
        ]
        tree, label = shortened(page.label, page.body.tree, dropped, count)
        if all(post.core for post in label.posts):
            yield PostPage(page.sample, find_body(tree, None), label, is_shortened=True)


def train_posts(pages: list[PostPage], folds: Folds) -> None:
    # There are few real forums, and random thresholds carry over to new ones better than the best ones do.
    options = _OPTIONS | {"learning_rate": 0.09, "extra_trees": True}
    models = _fit(folds, "post_spans", [_span_rows(page) for page in pages], 400, **options)
    rows: dict[str, list[NamedRows]] = {name: [] for name in ("thread", "text", "author", "time")}
    for page in pages:
        rows["thread"] += _thread_rows(page, models[page.sample.fold])
        if (page.matches >= 0).any():
            for name, found in _part_rows(page, models[page.sample.fold]):
                rows[name].append(found)
    _fit(folds, "post_thread", rows["thread"], 150, num_leaves=8, **_OPTIONS)
    _fit(folds, "post_text", rows["text"], 200, learning_rate=0.09, **_OPTIONS)
    _fit(folds, "post_author", rows["author"], 140, learning_rate=0.1, **_OPTIONS)
    _fit(folds, "post_time", rows["time"], 80, learning_rate=0.1, **_OPTIONS)


def _fit(
    folds: Folds, name: str, rows: list[NamedRows], trees: int, **options: Any
) -> dict[int | None, Forest]:
    return folds.fit(name, [*rows], trees, names=rows[0].names, **options)


def _rows(
    page: PostPage, names: Sequence[str], table: NDArray[Any], targets: NDArray[Any], weights: NDArray[Any]
) -> NamedRows:
    kept = weights > 0
    table, unnamed = table[:, kept], table[:, kept].copy()
    unnamed[[name.startswith("name_") for name in names]] = 0
    weights = page.weight * np.concatenate([weights[kept], _UNNAMED_WEIGHT * weights[kept]])
    return NamedRows(
        page.sample.fold, np.hstack([table, unnamed]), np.tile(targets[kept], 2).astype(float), weights, names
    )


def _span_rows(page: PostPage) -> NamedRows:
    spans, is_post = page.spans, page.matches >= 0
    unknown = arrays.running_total(page.label.unknown)
    is_unknown = unknown.take(spans.stop) > unknown.take(spans.first)
    # The members of a large group say much the same, so a few stand for them all.
    size = np.bincount(spans.group).take(spans.group)
    share = np.minimum(1, np.where(is_post, 8, 4) / size)
    drawn = np.random.default_rng(len(spans)).random(len(spans)) < share
    weights = drawn * (is_post | ~is_unknown) / np.sqrt(size * share) * np.where(is_post, 1.5, 1)
    return _rows(page, list(page.features), table_of(page.features), is_post, weights)


def _thread_rows(page: PostPage, model: Forest) -> Iterator[NamedRows]:
    """Judge the posts that are found, with their gaps. A thread is also shown without its opening post."""
    posts = choose_spans(page.body.tree, page.spans, model.probability(table_of(page.features)))
    if len(posts) and page.sample.source != "lists":
        features = thread_features(page.body, posts)
        weight = np.array([1.0 if page.label.is_thread or page.sample.source == "discussions" else 2.0])
        yield _rows(page, list(features), table_of(features), np.array([page.label.is_thread]), weight)
    if len(posts) > 1 and page.label.is_thread and page.sample.source != "discussions":
        features = thread_features(page.body, posts.take(np.arange(1, len(posts))))
        yield _rows(page, list(features), table_of(features), np.ones(1), np.array([0.3]))


def _part_rows(page: PostPage, model: Forest) -> Iterator[tuple[str, NamedRows]]:
    tree, spans, posts = page.body.tree, *_likeliest_spans(page, model)
    layout, texts = post_layout(tree, spans), [post.text for post in posts if post.text]
    if len(texts) < len(posts):
        return
    yield "text", _text_rows(page, layout, texts)
    names = authors.author_candidates(tree, layout, texts)
    right = [
        [key(name.value) == key(post.author) for name in found]
        for found, post in zip(names, posts, strict=True)
    ]
    yield "author", _candidate_rows(page, names, right, authors.FEATURES)
    dates = times.time_candidates(tree, layout, texts, NOW)
    right = [
        [layout.spans.first[number] + date.evidence["line"] in post.time_lines for date in found]
        for number, (found, post) in enumerate(zip(dates, posts, strict=True))
    ]
    yield "time", _candidate_rows(page, dates, right, times.FEATURES)


def _likeliest_spans(page: PostPage, model: Forest) -> tuple[Spans, list[PostLabel]]:
    """Return, of the spans that are right, those that a model which has not seen the site prefers."""
    spans, matches = page.spans, page.matches
    merit = np.bincount(spans.group, model.probability(table_of(page.features)) * (matches >= 0))
    best = {int(matches[span]): span for span in np.argsort(merit.take(spans.group), kind="stable").tolist()}
    chosen, stop = [], 0
    for number in sorted(best.keys() - {-1}):
        if spans.first[best[number]] >= stop:
            chosen.append(best[number])
            stop = spans.stop[best[number]]
    return spans.take(np.array(chosen)), [page.label.posts[matches[span]] for span in chosen]


def _text_rows(page: PostPage, layout: PostLayout, texts: list[range]) -> NamedRows:
    features = text_features(page.body, layout)
    pairs = zip(layout.lines.tolist(), layout.post.tolist(), strict=True)
    is_text = np.array([line in texts[post] for line, post in pairs])
    lines = np.bincount(layout.post).take(layout.post)
    weights = np.exp(features["log_length"] / 3) / np.sqrt(lines * len(texts)) * (layout.post < 15)
    return _rows(page, list(features), table_of(features), is_text, weights)


def _candidate_rows(
    page: PostPage, found: list[list[Any]], right: list[list[bool]], names: Sequence[str]
) -> NamedRows:
    """A post with no right candidate teaches nothing, unless it is generated and so surely has none."""
    is_generated = page.sample.source == "discussions"
    used = [number for number, marks in enumerate(right) if any(marks) or is_generated][:12]
    candidates = [candidate for number in used for candidate in found[number]]
    targets = np.array([mark for number in used for mark in right[number]])
    weights = np.full(len(candidates), max(len(used), 1) ** -0.5)
    return _rows(page, names, feature_table(candidates, names), targets, weights)
