"""Text and lines where they stand on a page. Positions are in points, and grow rightwards and downwards."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

if TYPE_CHECKING:
    from collections.abc import Iterable

    from ..blocks import Grid


class Word(NamedTuple):
    text: str
    left: float
    right: float
    top: float
    size: float
    is_spaced: bool = True
    """Whether a space parts it from the word that was drawn before it."""


@dataclass(eq=False, slots=True)
class Fragment:
    """Words on one line with no wide gap, or a whole table."""

    text: str
    left: float
    right: float
    top: float
    size: float
    words: list[Word] = field(default_factory=list)
    grid: Grid | None = None


class Rule(NamedTuple):
    """A ruling line, or the edge of a shaded area."""

    place: float
    start: float
    stop: float


class Rules(NamedTuple):
    across: list[Rule]
    down: list[Rule]


@dataclass
class PdfPage:
    words: list[Word]
    top: float
    bottom: float
    rules: Rules = field(default_factory=lambda: Rules([], []))
    is_scan: bool = False
    """What it shows is a picture, whose text has not been read."""
    is_cut: bool = False
    confidence: float = 1.0


Line: TypeAlias = list[Fragment]
Column: TypeAlias = list[Line]


def turned(boxes: Any, quarters: int) -> tuple[Any, Any, Any, Any]:
    """Return the left, top, right and bottom of *boxes*, for text that runs that many quarter turns clockwise.

    Each box is left, bottom, right and top, and grows upwards as in a PDF.
    """
    left, bottom, right, top = boxes.T
    return (
        (left, -top, right, -bottom),
        (-top, -right, -bottom, -left),
        (-right, bottom, -left, top),
        (bottom, left, top, right),
    )[quarters]


def usual_size(texts: Iterable[Fragment | Word]) -> float:
    """Return the height of line that most of the text has."""
    sizes: Counter[float] = Counter()
    for each in texts:
        sizes[round(each.size, 1)] += len(each.text)
    return max(sizes, key=sizes.__getitem__, default=1.0) or 0.1


def lines_of(fragments: Iterable[Fragment]) -> list[Line]:
    lines: list[Line] = []
    for fragment in sorted(fragments, key=lambda each: each.top + each.size / 2):
        first = lines[-1][0] if lines else None
        middle = fragment.top + fragment.size / 2
        if (
            first
            and not (first.grid or fragment.grid)
            and middle - first.top - first.size / 2 < 0.5 * min(first.size, fragment.size)
        ):
            lines[-1].append(fragment)
        else:
            lines.append([fragment])
    return [sorted(line, key=lambda each: each.left) for line in lines]
