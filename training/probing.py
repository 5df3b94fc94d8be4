"""Sums up the features that each model is given on the small pages in ``probes/``.

A feature that keeps its name and changes its meaning changes its model's sum.
"""

from __future__ import annotations

from collections import defaultdict
from datetime import datetime
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np

import scrapy_autoextract as auto
from scrapy_autoextract.extraction.models import forest

PROBES = Path(__file__).parent / "probes"
TOLERANCE = 0.01
"""Sums differ by less than this between machines and between the two forms of the kernels."""
_NOW = datetime(2026, 1, 1)


def forest_names(folder: Path) -> list[str]:
    return sorted(path.stem for path in folder.glob("*.npz") if path.stem != "body_lexicon")


def feature_sums(pages: list[Path] | None = None) -> dict[str, float]:
    """Return a sum for each model that is run on the probes, with the weights that extraction now uses."""
    names = {forest.load(name): name for name in forest_names(forest.WEIGHTS)}
    sums: dict[str, float] = defaultdict(float)
    score = forest.Forest.score

    def summing(model: forest.Forest, *tables: Any, only: Any = None) -> Any:
        table = np.arcsinh(np.concatenate(tables, dtype=np.float64))
        # Uneven factors keep two changes, or an exchange of two values, from cancelling out.
        by_feature, by_thing = (1 + np.arange(size) * 0.618 % 1 for size in table.shape)
        sums[names[model]] += float(by_feature @ table @ by_thing)
        return score(model, *tables, only=only)

    with patch.object(forest.Forest, "score", summing):
        for path in pages or sorted(PROBES.glob("*.html")):
            page = auto.Page(path.read_text(encoding="utf-8"), f"https://site.example/{path.stem}/")
            auto.extract_detail(page, now=_NOW)
            auto.extract_posts(page, now=_NOW)
            auto.extract_rows(page, now=_NOW)
            auto.extract_next_page(page)
            auto.extract_product(page)
    return {name: round(total, 4) for name, total in sums.items()}
