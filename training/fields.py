"""Trains the models that choose the title, date and authors, and the one that gives the confidence."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from itertools import compress
from typing import TYPE_CHECKING, Any

import numpy as np

from scrapy_autoextract.extraction.details.fields import authors, published, title
from scrapy_autoextract.extraction.details.fields.candidates import FieldCandidate, feature_table
from scrapy_autoextract.extraction.details.finder import Reader
from scrapy_autoextract.extraction.details.formats import as_text
from scrapy_autoextract.extraction.details.status.error_pages import notice_features
from scrapy_autoextract.extraction.details.status.paywalls import paywall_features
from scrapy_autoextract.extraction.details.status.verdict import confidence_features
from scrapy_autoextract.extraction.document.context import Context

from . import boosting
from .alignment import key, tokens
from .confidence import confidence_row, train_confidence
from .corpus import FOLDS, Label
from .folds import Folds, Rows
from .notices import Example, train_notices, train_paywall

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence

    from scrapy_autoextract.extraction.details.body import Body
    from scrapy_autoextract.extraction.document.tree import Tree

    from .samples import Sample

# Fixed, so that a rebuild reads relative dates alike.
NOW = datetime(2026, 3, 1)

_SOURCE_WEIGHTS = {
    "bylines": 3.0,
    "news": 5.0,
    "chinese": 3.0,
    "sites": 0.7,
    "generated": 0.8,
    "mixed": 0.7,
    "snippets": 0.8,
}
_OPTIONS: dict[str, Any] = {"min_sum_hessian_in_leaf": 1.5, "lambda_l2": 5.0, "learning_rate": 0.07}
_TITLE_OPTIONS = _OPTIONS | {"feature_fraction": 0.35, "learning_rate": 0.08}
_AUTHOR_OPTIONS = _OPTIONS | {"feature_fraction": 0.15, "learning_rate": 0.1}

Page = tuple["Sample", Reader]


def train_fields(parsed: list[tuple[Sample, Tree]], folds: Folds) -> None:
    """Each model sees bodies and titles as they come out on sites that their models have not seen."""
    pages = list(_by_fold(parsed, folds, lambda sample, tree: (sample, Reader(tree, Context(now=NOW)))))
    signs = [(name == "labelled") - (name == "rival_labelled") for name in title.FEATURES]
    titles = list(_by_fold(pages, folds, _title_rows))
    folds.fit("title", titles, 200, names=title.FEATURES, monotone_constraints=signs, **_TITLE_OPTIONS)
    signs = [(name == "in_filed_month") - (name == "follows_byline") for name in published.FEATURES]
    dates = list(_by_fold(pages, folds, _date_rows))
    folds.fit("published", dates, 140, names=published.FEATURES, monotone_constraints=signs, **_OPTIONS)
    folds.fit(
        "authors", list(_by_fold(pages, folds, _author_rows)), 120, names=authors.FEATURES, **_AUTHOR_OPTIONS
    )
    train_notices(_by_fold(pages, folds, partial(_content_example, notice_features)), folds)
    train_paywall(_by_fold(pages, folds, partial(_content_example, paywall_features)), folds)
    names = list(confidence_features(pages[0][1].visible, pages[0][1].discussion))
    train_confidence(list(_by_fold(pages, folds, _confidence_rows)), names, folds)


def overlap(got: Sequence[str], wanted: Sequence[str]) -> float:
    """Return the F1 of two lists of tokens."""
    return 2 * sum((Counter(got) & Counter(wanted)).values()) / max(len(got) + len(wanted), 1)


def labelled_days(label: Label) -> set[str]:
    days = {*label.get("dates", ()), label.get("date")}
    if label.get("datetime"):
        days.add(str(datetime.fromisoformat(label["datetime"]).astimezone(UTC).date()))
    return {day for day in days if day}


def _by_fold(
    pages: Sequence[tuple[Sample, Any]], folds: Folds, read: Callable[[Sample, Any], Any]
) -> Iterator[Any]:
    for fold in FOLDS:
        with boosting.using(folds.folders[fold]):
            yield from filter(None, [read(sample, page) for sample, page in pages if sample.fold == fold])


def _rows(
    sample: Sample, candidates: Sequence[FieldCandidate[Any]], features: Sequence[str], targets: list[bool]
) -> Rows:
    weights = np.full(len(candidates), _SOURCE_WEIGHTS[sample.source])
    return Rows(sample.fold, feature_table(candidates, features), np.array(targets, float), weights)


def _title_rows(sample: Sample, page: Reader) -> Rows | None:
    candidates = title.title_candidates(page.visible)
    targets = [key(candidate.value) == key(sample.label.get("title")) for candidate in candidates]
    is_untitled = sample.source == "generated" and sample.label.get("title", "") is None
    if not (any(targets) or is_untitled):
        return None
    rows = _rows(sample, candidates, title.FEATURES, targets)
    # Two sets often label the title tag where the page shows another headline.
    is_shown = any(candidate.node is not None for candidate in compress(candidates, targets))
    is_doubtful = sample.source in ("mixed", "snippets") and not is_shown
    return replace(rows, weights=0.4 * rows.weights) if is_doubtful else rows


def _date_rows(sample: Sample, page: Reader) -> Rows | None:
    candidates, days = published.compared_dates(page.visible, page.headline, NOW), labelled_days(sample.label)
    # A date with no year is right if it would have been on the day that the page was saved.
    targets = [
        any(str(candidate.value.day)[5 * (candidate.value.form == "yearless") :] in day for day in days)
        for candidate in candidates
    ]
    # A corpus label may lack a date that the page has, so only generated pages teach that there is none.
    return (
        _rows(sample, candidates, published.FEATURES, targets)
        if any(targets) or sample.source == "generated"
        else None
    )


def _author_rows(sample: Sample, page: Reader) -> Rows | None:
    candidates, credit = (
        authors.author_candidates(page.visible, page.headline),
        sample.label.get("author") or "",
    )
    names = {key(name) for name in credit.replace(";", ",").replace(" and ", ",").split(",")}
    targets = [key(candidate.value) in names for candidate in candidates]
    is_unsigned = not credit and (
        sample.source == "generated" or sample.label.get("type") in ("service", "product")
    )
    return _rows(sample, candidates, authors.FEATURES, targets) if any(targets) or is_unsigned else None


def _content_example(
    read: Callable[[Body], dict[str, float] | None], sample: Sample, page: Reader
) -> Example | None:
    features = read(page.visible) if sample.source not in ("generated", "bylines") else None
    return Example(sample.fold, features) if features else None


def _confidence_rows(sample: Sample, page: Reader) -> Rows | None:
    if "content" not in sample.label or not page.visible.length or page.from_json:
        return None
    f1 = overlap(tokens(as_text(page.body)), tokens(sample.label["content"]))
    return confidence_row(sample, confidence_features(page.visible, page.discussion), f1)
