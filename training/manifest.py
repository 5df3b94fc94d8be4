"""Writes ``manifest.json``, which says what the weights beside it were made from and how they score."""

from __future__ import annotations

import json
import platform
from hashlib import file_digest, sha256
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from . import boosting
from .probing import feature_sums

if TYPE_CHECKING:
    from pathlib import Path

LIBRARIES = ("babel", "dateparser", "lightgbm", "lxml", "numpy", "price-parser", "py3langid", "w3lib")
"""Those whose release can change a feature or a fit."""
SETS = (
    "boards",
    "bylines",
    "chinese",
    "lists",
    "mixed",
    "news",
    "notices",
    "products",
    "sites",
    "snippets",
    "threads",
)


def write_manifest(corpus: Path, weights: Path, figures: dict[str, float]) -> None:
    with boosting.using(weights):
        sums = feature_sums()
    manifest: dict[str, Any] = {
        "corpus": {name: _folder_digest(corpus / name) for name in SETS},
        "python": platform.python_version(),
        "libraries": {name: version(name) for name in LIBRARIES},
        "figures": figures,
        "models": {
            path.stem: {"sha256": digest_of(path), "feature_sum": sums.get(path.stem)}
            for path in sorted(weights.glob("*.npz"))
        },
    }
    (weights / "manifest.json").write_text(json.dumps(manifest, indent=1) + "\n", encoding="utf-8")


def _folder_digest(folder: Path) -> str:
    names = sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    return sha256("".join(f"{digest_of(folder / name)}  {name}\n" for name in names).encode()).hexdigest()


def digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()
