"""Turns a page's label into a target for each of its lines."""

from __future__ import annotations

import re
import unicodedata
from typing import TYPE_CHECKING

import numpy as np

from scrapy_autoextract.extraction.details.body.outline import meeting_points

if TYPE_CHECKING:
    from scrapy_autoextract.extraction.details.body.outline import Floats
    from scrapy_autoextract.extraction.document.tree import Tree

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\u0e00-\u0e7f"
_TOKEN = re.compile(f"[{_UNSPACED}]|[^\\W{_UNSPACED}]+")
_SURE_LENGTH = 30
_MAX_PLACES = 12


def tokens(text: str | None) -> list[str]:
    return _TOKEN.findall(unicodedata.normalize("NFKC", text or "").lower())


def key(text: str | None) -> str:
    return "".join(tokens(text))


def targets_from_content(tree: Tree, content: str) -> Floats:
    """Return the share of each line that is in *content*; NaN for a line with no word."""
    wanted, keys = key(content), [key(text) for text in tree.line_texts]
    targets = np.array([0.0 if line else np.nan for line in keys])
    used = np.zeros(len(wanted), np.bool_)
    for line, start in _longest_chain(keys, wanted):
        targets[line] = 1
        used[start : start + len(keys[line])] = True
    # A label may reorder the page or reword a line. Each part of it counts for one line only.
    for line in sorted(range(len(keys)), key=lambda line: -len(keys[line])):
        if targets[line] == 0 and len(keys[line]) >= _SURE_LENGTH:
            pieces = [keys[line][start : start + 15] for start in range(0, len(keys[line]) - 14, 15)]
            places = [wanted.find(piece) for piece in pieces]
            fresh = [place for place in places if place >= 0 and not used[place + 7]]
            if len(fresh) >= 0.4 * len(pieces):
                targets[line] = min(1.0, 1.2 * len(fresh) / len(pieces))
                for place in fresh:
                    used[place : place + 15] = True
    return _without_strays(targets, keys)


def targets_from_phrases(tree: Tree, kept: list[str], dropped: list[str]) -> tuple[Floats, Floats]:
    """Return the targets that the phrases state, and those with what follows from them. Others are NaN."""
    keys = [key(text) for text in tree.line_texts]
    stated = np.full(len(keys), np.nan)
    for phrase in filter(None, map(key, dropped)):
        stated[
            [line for line, text in enumerate(keys) if phrase in text and len(text) < len(phrase) + 300]
        ] = 0
    for phrase in filter(None, map(key, kept)):
        holders = [line for line, text in enumerate(keys) if phrase in text]
        if len(holders) == 1:
            stated[holders] = 1
    implied, body = stated.copy(), np.flatnonzero(stated == 1)
    if len(body) >= 2:
        block, line = tree.lines.block, np.arange(len(keys))
        container = meeting_points(tree, int(block[body[0]]))[block[body[-1]]]
        is_sibling = np.isin(tree.parent[block], tree.parent[block[body]]) | np.isin(block, block[body])
        implied[np.isnan(stated) & is_sibling & (line > body[0]) & (line < body[-1])] = 1
        is_far = (line < body[0] - 8) | (line > body[-1] + 8)
        around = tree.parents[container]
        implied[np.isnan(stated) & is_far & ((block < around) | (block >= tree.ends[around]))] = 0
    return stated, implied


def _longest_chain(keys: list[str], wanted: str) -> list[tuple[int, int]]:
    """Return the lines, each with its place in *wanted*, that cover the most of it in order."""
    matches = [(line, start) for line, text in enumerate(keys) if text for start in _places(text, wanted)]
    if not matches:
        return []
    line, start = np.array(matches).T
    size = np.array([len(keys[number]) for number in line])
    stop, best, previous = start + size, size.astype(float), np.full(len(line), -1)
    for match in range(1, len(line)):
        near = slice(max(0, match - 1500), match)
        fits = (line[near] < line[match]) & (stop[near] <= start[match])
        # Of two copies of a line, the one among the other body lines wins.
        gains = np.where(fits, best[near] - 0.7 * np.log(np.maximum(line[match] - line[near], 1)), 0)
        if gains.max() > 0:
            previous[match] = near.start + gains.argmax()
            best[match] += gains.max()
    chain, match = [], int(best.argmax())
    while match >= 0:
        chain.append(matches[match])
        match = previous[match]
    return chain


def _places(text: str, wanted: str) -> list[int]:
    places = [wanted.find(text)]
    while places[-1] >= 0 and len(places) <= _MAX_PLACES:
        places.append(wanted.find(text, places[-1] + 1))
    return places[:-1]


def _without_strays(targets: Floats, keys: list[str]) -> Floats:
    """Unmark a short line that matched by chance, and leave open one that recurs too often to place."""
    padded = np.pad(np.nan_to_num(targets) > 0.5, 3)
    near = np.convolve(padded, [1, 1, 1, 0, 1, 1, 1], "valid")
    size = np.array(list(map(len, keys)))
    if (size[targets == 1] >= 20).any():
        targets[(targets == 1) & (size < 12) & (near == 0)] = 0
    targets[(targets == 0) & (size < 4) & (near >= 4)] = np.nan
    return targets
