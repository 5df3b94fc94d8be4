"""Runs one harness: ``python -m fuzz NAME [libFuzzer arguments]``."""

import importlib
import sys

import atheris  # type: ignore[import-not-found, import-untyped, unused-ignore]

if len(sys.argv) < 2:
    sys.exit("name one of the harnesses in fuzz/README.md")
with atheris.instrument_imports(include=["scrapy_autoextract", "urllib", "cssselect"]):
    harness = importlib.import_module(f"fuzz.{sys.argv.pop(1)}")
atheris.Setup(sys.argv, harness.check)
atheris.Fuzz()
