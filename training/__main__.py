"""Rebuilds the weights: ``python -m training CORPUS``."""

from __future__ import annotations

import argparse
import tempfile
from pathlib import Path

from scrapy_autoextract.extraction.models.forest import WEIGHTS

from . import detail, lists, pager, products
from .folds import Folds

_PARTS = {"lists": lists.train, "pager": pager.train, "detail": detail.train, "products": products.train}


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m training", description="Rebuild the weights from a corpus, and print figures by fold."
    )
    parser.add_argument("corpus", type=Path, help="the corpus folder")
    parser.add_argument("--only", choices=_PARTS, help="rebuild one part; lists includes the page's kind")
    parser.add_argument(
        "--out", type=Path, default=WEIGHTS, help="where to write (default: into the package)"
    )
    parser.add_argument("--folds", type=Path, help="also keep the weights that have not seen each fold, here")
    options = parser.parse_args()
    if not options.corpus.is_dir():
        parser.error(f"{options.corpus} is not a folder")
    with tempfile.TemporaryDirectory() as scratch:
        folds = Folds(options.out, options.folds or Path(scratch))
        for part in [options.only] if options.only else _PARTS:
            _PARTS[part](options.corpus, folds)


if __name__ == "__main__":
    main()
