"""Rebuilds the weights: ``python -m training CORPUS``."""

from __future__ import annotations

import argparse
import tempfile
from pathlib import Path

from scrapy_autoextract.extraction.models.forest import WEIGHTS

from . import boosting, detail, lists, pager, products, tables
from .figures import measure
from .folds import Folds
from .manifest import SETS, write_manifest

_PARTS = {
    "tables": tables.train,
    "lists": lists.train,
    "pager": pager.train,
    "detail": detail.train,
    "products": products.train,
}


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        prog="python -m training", description="Rebuild the weights from a corpus, and print figures by fold."
    )
    parser.add_argument("corpus", type=Path, help="the corpus folder")
    parser.add_argument(
        "--only",
        choices=_PARTS,
        help="rebuild one part, to try a change; it reads the others from --out and --folds",
    )
    parser.add_argument(
        "--out", type=Path, default=WEIGHTS, help="where to write (default: into the package)"
    )
    parser.add_argument("--folds", type=Path, help="also keep the weights that have not seen each fold, here")
    options = parser.parse_args(arguments)
    if not options.corpus.is_dir():
        parser.error(f"{options.corpus} is not a folder")
    if lacking := [name for name in SETS if not (options.corpus / name).is_dir()]:
        parser.error(f"{options.corpus} lacks these sets: {', '.join(lacking)}")
    with tempfile.TemporaryDirectory() as scratch:
        kept = options.folds or Path(scratch)
        folds = Folds(options.out, kept)
        for part in [options.only] if options.only else _PARTS:
            # Each part builds on the new weights of the parts before it.
            with boosting.using(options.out):
                _PARTS[part](options.corpus, folds)
        if options.only:
            print("The manifest is written only when all parts are trained together.")
            return
        figures = measure(options.corpus, kept)
    print(*(f"{name} {value:.3f}" for name, value in figures.items()), sep="\n")
    write_manifest(options.corpus, options.out, figures)


if __name__ == "__main__":
    main()
