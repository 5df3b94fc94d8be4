"""What the table models see: how a row, or the first column, differs from the cells that follow it."""

from __future__ import annotations

import re
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

from ...kernels import arrays
from ...models import vocabulary
from .grid import table_parts

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from ...document.tree import Tree
    from ...types.arrays import Mask

_WIDEST = 12
_LONGEST_TEXT = 80
_WORDS = re.compile(r"[^\W\d]+(?: [^\W\d]+)*")
_FIGURES = re.compile(r"-?\d[\d,.]*")
_YEAR = re.compile(r"\D{0,4}(?:19|20)\d\d(?:[-/–]\d\d)?\D{0,2}")
_SHARES = (
    "marked",
    "in_head",
    "bold",
    "filled",
    "figure",
    "numbered",
    "year",
    "linked",
    "pictured",
    "named",
    "colon",
)


def cell_facts(tree: Tree, rows: list[list[int]]) -> dict[str, NDArray[Any]]:
    """Describe the cells of *rows*, by row and column. A short row's last cell fills it up."""
    width = min(max(map(len, rows)), _WIDEST)
    nodes = np.array([(row + row[-1:] * width)[:width] for row in rows])
    flat, measures = nodes.ravel().tolist(), tree.measures
    texts = [tree.short_text(node, _LONGEST_TEXT) for node in flat]
    looks = [_look(tree, node) for node in flat]
    length, digits = measures.length[nodes], measures.digits[nodes]
    in_head, bold, pictures = tree.once(_emphasis)
    is_figure = 2 * digits > length - measures.symbols[nodes] - measures.commas[nodes]
    facts = {
        "node": nodes,
        "text": arrays.numbered([text or str(node) for text, node in zip(texts, flat, strict=True)]),
        "look": arrays.numbered(looks),
        "length": np.log1p(length),
        "marked": tree.once(table_parts).is_header[nodes],
        "in_head": in_head[nodes],
        "bold": (2 * bold[nodes] > length),
        "filled": length > 0,
        "figure": is_figure & (digits > 0),
        "numbered": digits > 0,
        "linked": measures.link_length[nodes] > 0,
        "pictured": pictures[nodes],
        "year": np.array([bool(_YEAR.fullmatch(text)) for text in texts]),
        "named": np.array([len(text) < 30 and bool(_column_name().search(text.lower())) for text in texts]),
        "colon": np.array([text.endswith((":", "：")) for text in texts]),
        "form": arrays.numbered([_form(text) for text in texts]),
    }
    return {name: values.reshape(nodes.shape) for name, values in facts.items()}


def header_features(facts: dict[str, NDArray[Any]], place: int) -> dict[str, float]:
    """Describe the row at *place* against the rows further down."""
    nodes = facts["node"]
    count, width = nodes.shape
    first = max(place + 1, min(count // 2, 3))
    body = np.arange(first, count) if first < count else np.array([max(place - 1, 0)])
    own, rest = ({name: values[rows] for name, values in facts.items()} for rows in (place, body))
    is_worded = own["filled"] & ~own["numbered"]
    is_uniform = (rest["form"] == rest["form"][-1]).mean(axis=0) > 0.7
    breaks_form = is_uniform & own["filled"] & (own["form"] != rest["form"][-1])
    is_repetitive = (rest["text"][1:, None] == rest["text"][:-1]).sum(axis=(0, 1)) > len(body)
    recurs = (rest["text"] == own["text"]).any(axis=0)
    above = max(place - 1, 0)
    features = {
        "place": min(place, 5),
        "rows_below": count - place - 1,
        "width": width,
        "words_over_digits": (is_worded & (rest["numbered"].mean(axis=0) > 0.7)).sum(),
        "digits_over_digits": (own["numbered"] & (rest["numbered"].mean(axis=0) > 0.7)).sum(),
        "plain_over_links": (own["filled"] & ~own["linked"] & rest["linked"].all(axis=0)).sum(),
        "words_over_blanks": (own["filled"] & ~rest["filled"].any(axis=0)).sum(),
        "breaks_form": breaks_form.mean(),
        "keeps_form": (is_uniform & own["filled"] & ~breaks_form).mean(),
        "keeps_number_form": (own["numbered"] & (rest["form"] == own["form"]).any(axis=0)).mean(),
        "recurs": recurs.mean(),
        "new_among_repeats": (is_repetitive & ~recurs).mean(),
        "looks_apart": (~(rest["look"] == own["look"]).any(axis=0)).mean(),
        "length": own["length"].mean(),
        "longest": own["length"].max(),
        "shorter": (rest["length"].mean(axis=0) - own["length"]).mean(),
        "out_of_range": (abs(own["length"] - rest["length"]).min(axis=0) > 0.25).mean(),
        "length_distance": abs(own["length"] - rest["length"].mean(axis=0)).mean(),
        "length_spread": rest["length"].std(axis=0).mean(),
        "uniform": is_uniform.mean(),
        "distinct": len(set(own["text"].tolist())) / width,
        "first_is_empty": not own["filled"][0],
        "spans_columns": (nodes[place, 1:] == nodes[place, :-1]).sum(),
        "spans_down": (nodes[place] == nodes[min(place + 1, count - 1)]).mean() * (place + 1 < count),
        "spanned_from_above": (nodes[place] == nodes[above]).mean() * bool(place),
        "above_spans_columns": (nodes[above, 1:] == nodes[above, :-1]).sum() if place else -1,
        "above_numbered": facts["numbered"][:place].mean() if place else -1,
        "above_named": facts["named"][above].mean() if place else -1,
        "above_marked": (facts["marked"] | facts["bold"])[above].mean() if place else -1,
    }
    for name in _SHARES:
        features[name] = share = own[name].sum() / width
        features[f"more_{name}"] = share - rest[name].sum() / rest[name].size
    return features


def orientation_features(facts: dict[str, NDArray[Any]]) -> dict[str, float]:
    """Describe the first row as a header, and the first column as one."""
    features: dict[str, float] = {}
    for side, turned in ("row", facts), ("column", {name: values.T for name, values in facts.items()}):
        features |= {f"{side}_{name}": value for name, value in header_features(turned, 0).items()}
        inner = {name: turned[name][1:, 1:] for name in ("form", "length", "numbered", "text")}
        for name in "form", "numbered", "text":
            features[f"{side}_{name}_holds"] = (inner[name][1:] == inner[name][:-1]).mean()
        features[f"{side}_inner_spread"] = inner["length"].std(axis=0).mean()
    for name in "form_holds", "numbered_holds", "text_holds", "inner_spread", "named", "marked", "bold":
        features[f"more_{name}_in_column"] = features[f"column_{name}"] - features[f"row_{name}"]
    return features


def _form(text: str) -> str:
    """Return what the values of one column tend to share.

    >>> _form("12 May 2024"), _form("£1,200.50"), _form("Old Town")
    ('0 a 0', '£0', 'a')
    """
    return _FIGURES.sub("0", _WORDS.sub("a", text))[:8] if any(map(str.isdecimal, text)) else "a" * bool(text)


def _look(tree: Tree, cell: int) -> str:
    names = ("class", "style", "bgcolor", "align")
    return "|".join(tree.attr(node, name)[:40] for node in (cell, tree.parents[cell]) for name in names)


def _emphasis(tree: Tree) -> tuple[Mask, NDArray[Any], Mask]:
    """Return for each node: whether it is in a ``thead``, its length in bold, and whether it has a picture."""
    bold = tree.total(tree.measures.length * tree.tagged("b", "strong"))
    return tree.inside(tree.tagged("thead")), bold, tree.total(tree.tagged("img", "svg", "input")) > 0


@cache
def _column_name() -> re.Pattern[str]:
    return re.compile(vocabulary.pattern("lists.column_name"))
