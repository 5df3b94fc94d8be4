"""Trains the models that recognise walls and error pages. Every corpus page is an example of content."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from scrapy_autoextract.extraction.details.body import find_body
from scrapy_autoextract.extraction.details.status.error_cues import IDEAS
from scrapy_autoextract.extraction.details.status.error_pages import LEAST_IDEAS, MODELS, notice_features
from scrapy_autoextract.extraction.details.status.error_phrases import PHRASES
from scrapy_autoextract.extraction.details.status.paywalls import paywall_features
from scrapy_autoextract.extraction.document.page import parse

from .folds import Folds, Rows
from .mock_notices import generated_notices, generated_teasers

if TYPE_CHECKING:
    from collections.abc import Iterable

_GENERATED, _GENERATED_TEASERS = 4000, 1000
_REAL_WEIGHT = 4.0
_TELLING = (
    "ideas",
    "idea_density",
    "heading_sorry",
    "heading_error",
    "text_retry",
    "noindex",
    "password",
    *PHRASES,
)
_TELLING_OF_PAYWALL = ("declared", "named_gate", "phrase", "call_to_read_on", "call_reserves", "cut_short")


class Example(NamedTuple):
    fold: int
    features: dict[str, float]
    status: str = "ok"
    weight: float = _REAL_WEIGHT


def train_notices(content: Iterable[Example], folds: Folds) -> None:
    examples = list(content)
    for label, html in generated_notices(_GENERATED):
        if features := notice_features(find_body(parse(html, label["url"]), None)):
            examples.append(Example(label["fold"], features, label["status"], 1.0))
            # Most languages have stems but no stock phrases, so the models have to learn to do without those.
            if features["ideas"] >= LEAST_IDEAS and any(features[name] for name in PHRASES):
                examples.append(examples[-1]._replace(features=features | dict.fromkeys(PHRASES, 0.0)))
    names = list(examples[0].features)
    # More length or a date never makes a notice, whatever the generated pages happen to show.
    signs = [
        -(name in ("length", "heading_length", "dated", "declared_article", "address_in_heading"))
        for name in names
    ]
    signs = [
        1 if name.removeprefix("button_") in IDEAS or name in _TELLING else sign
        for name, sign in zip(names, signs, strict=True)
    ]
    for status, model in MODELS.items():
        rows = [
            Rows.of_one(each.fold, each.features, each.status == status, each.weight) for each in examples
        ]
        folds.fit(
            model,
            rows,
            250,
            names=names,
            num_leaves=8,
            extra_trees=True,
            lambda_l2=5.0,
            monotone_constraints=signs,
        )


def train_paywall(content: Iterable[Example], folds: Folds) -> None:
    # A few corpus pages do stop at a paywall, so they count for no more than a generated one.
    examples = [each._replace(weight=1.0) for each in content]
    for label, html in generated_teasers(_GENERATED_TEASERS):
        if features := paywall_features(find_body(parse(html, label["url"]), None)):
            examples.append(Example(label["fold"], features, label["status"], 1.0))
            # Most languages have no stock phrases.
            if features["phrase"] and (features["call_to_read_on"] or features["call_reserves"]):
                examples.append(examples[-1]._replace(features=features | {"phrase": 0.0}))
    names = list(examples[0].features)
    signs = [(name in _TELLING_OF_PAYWALL) - (name == "length") for name in names]
    rows = [Rows.of_one(each.fold, each.features, each.status != "ok", each.weight) for each in examples]
    folds.fit(
        "paywall",
        rows,
        80,
        names=names,
        num_leaves=6,
        learning_rate=0.12,
        lambda_l2=3.0,
        monotone_constraints=signs,
    )
