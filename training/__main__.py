"""Rebuilds the weights: ``python -m training CORPUS``."""

from __future__ import annotations

import argparse
from importlib import import_module
from pathlib import Path

from scrapy_autoextract.extraction.forest import WEIGHTS

# In this order: reading a detail page asks for the page's kind.
_PARTS = ("lists", "detail")


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m training", description="Rebuild the weights from a corpus, and print figures by fold."
    )
    parser.add_argument("corpus", type=Path, help="the corpus folder")
    parser.add_argument("--only", choices=_PARTS, help="rebuild one part; lists includes the page's kind")
    parser.add_argument(
        "--out", type=Path, default=WEIGHTS, help="where to write (default: into the package)"
    )
    options = parser.parse_args()
    if not options.corpus.is_dir():
        parser.error(f"{options.corpus} is not a folder")
    for part in [options.only] if options.only else _PARTS:
        import_module(f"{__package__}.{part}").train(options.corpus, options.out)


if __name__ == "__main__":
    main()
