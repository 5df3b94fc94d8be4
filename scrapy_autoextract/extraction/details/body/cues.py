"""Words that mark boilerplate, in many languages, so that what is learned in one carries over to the rest."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from ...models import vocabulary
from .lexicon import Table, line_words
from .words import words_of

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from ...document.tree import Tree

# A Chinese, Japanese or Korean cue is a pair of characters.
_CUES = {cue: vocabulary.listed(f"boilerplate.{cue}") for cue in vocabulary.concepts("boilerplate")}


def cue_counts(tree: Tree) -> dict[str, NDArray[np.float32]]:
    """Return for each kind of cue how many of its words each line starts with."""
    return dict(zip(_CUES, _cue_table().look_up(tree.once(line_words))[0].copy(), strict=True))


@cache
def _cue_table() -> Table:
    """Return a table with a row for each kind of cue."""
    cues = [(row, word) for row, words in enumerate(_CUES.values()) for word in words]
    words = words_of([word for _, word in cues])
    first_words = np.unique(words.owner, return_index=True)[1]
    hashes, column = np.unique(words.hashes[first_words], return_inverse=True)
    values = np.zeros((len(_CUES), len(hashes)), np.float16)
    values[[row for row, _ in cues], column] = 1
    return Table(hashes, values)
