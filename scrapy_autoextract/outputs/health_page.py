"""Writes the health page: one file that loads nothing else."""

from __future__ import annotations

import os
import time
from collections import Counter
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from ..crawling.excerpts import excerpt
from ..crawling.health import RUNS_KEPT, failures_of
from . import advice
from .templates import asset, policy_hash, templates

if TYPE_CHECKING:
    from ..crawling.health import Health
    from .overview import Overview

_BAR_WIDTH, _CHART_HEIGHT = 4, 24


def health_page(overview: Overview, folder: Path) -> str:
    """*folder* is where the page will be, for its links to explain views."""
    style, script = asset(__package__, "health_page.css"), asset(__package__, "health_page.js")
    rows = overview.rows
    return (
        templates(__package__)
        .get_template("health_page.html")
        .render(
            style=style,
            script=script,
            policy_hash=policy_hash,
            rows=[row for row in rows if not row.is_retired],
            retired=[row for row in rows if row.is_retired],
            counts=Counter(row.condition for row in rows),
            notices=[notice for runs in overview.crawls for notice in advice.run_notices(runs)],
            now=time.time(),
            advice=advice,
            failures_of=failures_of,
            bars=_bars,
            chart_size=(RUNS_KEPT * _BAR_WIDTH, _CHART_HEIGHT),
            changes_of=_changes,
            changes_not_shown=_changes_not_shown,
            file_link=partial(_file_link, folder),
        )
    )


def _bars(runs: list[dict[str, int]]) -> dict[str, str]:
    """Return an SVG path for the good runs and one for the bad."""
    most = max((run["items"] for run in runs), default=0) or 1
    bars = {"good": "", "bad": ""}
    for place, run in enumerate(runs, RUNS_KEPT - len(runs)):
        height = max(2, round(_CHART_HEIGHT * run["items"] / most))
        bars["bad" if run["broken"] else "good"] += (
            f"M{place * _BAR_WIDTH} {_CHART_HEIGHT}v-{height}h3v{height}z"
        )
    return bars


def _changes(health: Health) -> list[dict[str, Any]]:
    """The latest comes first. Earlier releases stored the item's own `changes`."""
    return [one if "edits" in one else one | excerpt(one["changes"]) for one in reversed(health.changes)]


def _changes_not_shown(health: Health) -> int:
    """Return how many more there have been since the oldest one that is shown."""
    oldest = health.changes[0]["time"]
    count = sum(run.get("changes", 0) for run in health.runs if run["time"] >= oldest)
    return max(0, count - len(health.changes))


def _file_link(folder: Path, file: str) -> tuple[str, str]:
    path = Path(file)
    same_drive = path.anchor == folder.absolute().anchor
    href = "./" + quote(Path(os.path.relpath(path, folder)).as_posix()) if same_drive else path.as_uri()
    return href, path.name
