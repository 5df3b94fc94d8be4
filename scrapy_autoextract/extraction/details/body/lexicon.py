"""What a word, in a class name or in a line, says about being in the body."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache, cached_property
from typing import TYPE_CHECKING

import numpy as np

from ...document.names import names_of
from ...kernels import arrays
from ...models import forest
from .words import Words, words_of

if TYPE_CHECKING:
    from pathlib import Path

    from numpy.typing import NDArray

    from ...document.tree import Tree

_LINE_START = 64


@dataclass(frozen=True, eq=False)
class Table:
    hashes: NDArray[np.uint32]
    """Sorted."""
    values: NDArray[np.float16]
    """A row for each kind of value, and a column for each word."""

    def look_up(self, words: Words) -> NDArray[np.float32]:
        """Return the sums, the highest and the lowest of the words' values, each by kind of value and string."""
        return arrays.look_up(self.hashes, self._wide_values, words.hashes, words.counts)

    @cached_property
    def _wide_values(self) -> NDArray[np.float32]:
        return self.values.astype(np.float32)


@dataclass(frozen=True, eq=False)
class Lexicon:
    names: Table
    """For a word of a class or id: how far its elements lean towards the body, and how well they match it."""
    text: Table
    """For a word of the text: how far lines with it lean towards the body."""


def load_lexicon() -> Lexicon:
    return _load(forest.WEIGHTS)


@cache
def _load(folder: Path) -> Lexicon:
    with np.load(folder / "body_lexicon.npz") as stored:
        if stored["probe"].tolist() != probe().tolist():
            raise ValueError("this lexicon was built with another word hash; run python -m training")
        return Lexicon(
            *(Table(stored[f"{part}_hashes"], stored[f"{part}_values"]) for part in ("names", "text"))
        )


def probe() -> NDArray[np.uint32]:
    """Return the hashes of some fixed words. A lexicon stores them, since it knows its words by hash alone."""
    return words_of(["mainNav side-bar été 正文"]).hashes


def name_words(tree: Tree) -> Words:
    return words_of(tree.once(names_of).distinct)


def line_words(tree: Tree) -> Words:
    """Read the start of each line, where words such as "Share" or "Related" stand."""
    return words_of([text[:_LINE_START].lower() for text in tree.line_texts])
