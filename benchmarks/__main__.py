"""Measures extraction beside the installed peers: ``python -m benchmarks CORPUS``."""

from __future__ import annotations

import argparse
import logging
import warnings
from pathlib import Path

from . import accuracy, footprint, limits, speed, systems

_PARTS = ("accuracy", "speed", "footprint", "limits")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("corpus", type=Path, help="the corpus folder")
    parser.add_argument("--only", nargs="+", choices=_PARTS, default=_PARTS)
    parser.add_argument("--systems", nargs="+", choices=systems.NAMES, default=systems.NAMES)
    parser.add_argument("--pages", type=int, help="most pages of each set")
    parser.add_argument("--folds", type=Path, help="what `python -m training --folds` wrote")
    options = parser.parse_args()
    for folder in options.corpus, options.folds:
        if folder and not folder.is_dir():
            parser.error(f"{folder} is not a folder")
    names = list(filter(systems.is_installed, options.systems))
    if missing := [name for name in options.systems if name not in names]:
        print("Not installed, so left out:", ", ".join(missing))
    logging.disable()  # the peers log and warn on many pages
    warnings.simplefilter("ignore")
    if "accuracy" in options.only:
        accuracy.report(options.corpus, names, options.pages, options.folds)
        if systems.OURS in names:
            accuracy.report_ours(options.corpus, options.pages, options.folds)
    if "speed" in options.only:
        speed.report(options.corpus, names, options.pages)
    if "footprint" in options.only:
        footprint.report(options.corpus, names)
    if "limits" in options.only:
        limits.report()


if __name__ == "__main__":
    main()
