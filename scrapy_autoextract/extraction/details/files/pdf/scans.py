"""Reads scanned pages with Tesseract, if it is installed."""

from __future__ import annotations

import os
import shutil
import subprocess
import time
from functools import cached_property
from itertools import groupby
from statistics import median
from typing import TYPE_CHECKING, Any

import numpy as np

from .drawing import grey_pixels
from .geometry import PdfPage, Word, turned
from .text import IS_UNSPACED, RIGHT_TO_LEFT

if TYPE_CHECKING:
    from collections.abc import Sequence

MAX_SCANNED_PAGES = 20
MAX_SCAN_SECONDS = 90

_SCALE, _MOST_PIXELS = 300 / 72, 12_000_000
_LEAST_CONFIDENCE = 0.5  # below it, Tesseract has read a picture or a script that it does not know
_MOST_LANGUAGES = 3
_CHINESE = {"chi_sim": "zh", "chi_tra": "zh-Hant"}
_INSTALL = "install Tesseract to read it, for example with `apt-get install tesseract-ocr`"


class Scanner:
    """Reads the scans of one file, within its budget. *languages* are tags, the likeliest first."""

    def __init__(self, languages: Sequence[str]) -> None:
        self.advice: str | None = None
        self._suggested = languages
        self._pages_left, self._deadline = MAX_SCANNED_PAGES, time.monotonic() + MAX_SCAN_SECONDS

    def read(self, page: Any) -> PdfPage | None:
        """Return ``None`` if the page's text stays unknown. `advice` then says why."""
        if not shutil.which("tesseract"):
            self.advice = f"The file has a scanned page; {_INSTALL}."
            return None
        self._pages_left -= 1
        try:
            if self._pages_left < 0 or time.monotonic() > self._deadline:
                raise subprocess.TimeoutExpired("tesseract", MAX_SCAN_SECONDS)
            pixels, scale = grey_pixels(page, _SCALE, _MOST_PIXELS)
            picture = b"P5 %d %d 255\n" % pixels.shape[::-1] + pixels.tobytes()
            # Mode 1 also finds which way up the page is.
            options = "-l", self._languages, "--psm", "1", "--dpi", str(round(72 * scale))
            table = self._run("stdin", "stdout", *options, "-c", "tessedit_create_tsv=1", data=picture)
        except subprocess.TimeoutExpired:
            self.advice = (
                f"Scans are read for up to {MAX_SCANNED_PAGES} pages and {MAX_SCAN_SECONDS} seconds a file."
            )
            return None
        except (OSError, subprocess.CalledProcessError) as error:
            said = getattr(error, "stderr", b"").decode("utf-8", "replace").strip().splitlines()
            self.advice = f"Tesseract failed: {said[0] if said else error}"
            return None
        found = _page_of(table, scale, pixels.shape)
        if found.confidence < _LEAST_CONFIDENCE:
            self.advice = (
                self.advice
                or f"Tesseract could not read a scan as {self._languages}; install its data for the right language."
            )
            return None
        return found

    @cached_property
    def _languages(self) -> str:
        from babel.core import get_global  # slow to import

        aliases: dict[str, Any] = {**get_global("language_aliases"), **_CHINESE}
        names = self._run("--list-langs").splitlines()[1:]
        installed = {str(aliases.get(name, name)): name for name in names if name != "osd"}
        codes = [_code(tag) for tag in self._suggested]
        if codes and codes[0] not in installed:
            self.advice = f"A scan may be in the language {codes[0]!r}; install Tesseract's data for it."
        chosen = [installed[code] for code in codes if code in installed]
        # With nothing to go by, the few languages that someone installed are the likely ones.
        if not chosen and len(installed) <= _MOST_LANGUAGES:
            chosen = sorted(installed.values(), key=lambda name: name != "eng")
        chosen = list(dict.fromkeys(chosen))[:_MOST_LANGUAGES] + (["eng"] if "en" in installed else [])
        return "+".join(list(dict.fromkeys(chosen))[:_MOST_LANGUAGES]) or "eng"

    def _run(self, *arguments: str, data: bytes = b"") -> str:
        done = subprocess.run(
            ["tesseract", *arguments],
            input=data,
            capture_output=True,
            check=True,
            timeout=max(self._deadline - time.monotonic(), 1),
            # Its threads wait for each other by spinning, which is very slow on a busy machine.
            env=os.environ | {"OMP_THREAD_LIMIT": "1"},
        )
        return done.stdout.decode("utf-8", "replace")


def _code(tag: str) -> str:
    code, *rest = tag.replace("_", "-").split("-")
    if code == "zh" and {"Hant", "TW", "HK", "MO"}.intersection(rest):
        return "zh-Hant"
    return "no" if code in ("nb", "nn") else code


def _page_of(table: str, scale: float, shape: tuple[int, int]) -> PdfPage:
    """*table* has a row for each word: its level, four numbers for its line, its own, its box, confidence and text."""
    rows = [row for line in table.splitlines() if len(row := line.split("\t")) == 12 and row[0] == "5"]
    rows = [row for row in rows if row[11].strip(" |")]  # a table's lines are read as bars
    if not rows:
        return PdfPage([], 0, 0)
    x, y, width, height = np.array([row[6:10] for row in rows] + [[0, 0, *shape[::-1]]], float).T / scale
    lines = [list(run) for _, run in groupby(range(len(rows)), lambda number: rows[number][1:5])]
    across, down = (sum(each[line[-1]] - each[line[0]] for line in lines) for each in (x, y))
    is_right_to_left = sum(bool(RIGHT_TO_LEFT.search(row[11])) for row in rows) * 2 > len(rows)
    quarters = (0 if across >= 0 else 2) if abs(across) >= abs(down) else (1 if down > 0 else 3)
    boxes = np.column_stack((x, -y - height, x + width, -y))
    left, top, right, bottom = turned(boxes, (quarters + 2 * is_right_to_left) % 4)
    # A box fits its letters closely, so a line's height depends on whether it has tall ones.
    heights = [float((bottom - top)[line].max()) for line in lines]
    usual, words = median(heights), []
    for line, tallest in zip(lines, heights, strict=True):
        size = 1.2 * (tallest if tallest > 1.4 * usual else usual)
        middle = float(np.median((top + bottom)[line])) / 2
        for number in line:
            text = rows[number][11].strip()
            is_joined = (
                number > line[0] and IS_UNSPACED.match(text) and IS_UNSPACED.match(rows[number - 1][11][-1])
            )
            words.append(
                Word(text, float(left[number]), float(right[number]), middle - size / 2, size, not is_joined)
            )
    confidence = np.average([float(row[10]) for row in rows], weights=[len(row[11]) for row in rows]) / 100
    return PdfPage(words, float(top[-1]), float(bottom[-1]), confidence=float(confidence))
