"""Writes the health page: one file that loads nothing else."""

from __future__ import annotations

import base64
import hashlib
import os
import time
from collections import Counter
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from ..crawling.health import RUNS_KEPT
from .health_loading import broken_first, condition

if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

    from ..crawling.health import Health

_HERE = Path(__file__).parent
_LABELS = {"broken": "Broken", "failures": "Some failures", "ok": "OK"}
_BAR_WIDTH, _CHART_HEIGHT = 4, 24


def health_page(sites: Mapping[str, Health], folder: Path) -> str:
    """*folder* is where the page will be, for its links to explain views."""
    style, script = (
        (_HERE / name).read_text(encoding="utf-8") for name in ("health_page.css", "health_page.js")
    )
    policy = f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; base-uri 'none'"
    counts = Counter(map(condition, sites.values()))
    rows = "\n".join(_row(start, health, folder) for start, health in broken_first(sites))
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="referrer" content="no-referrer"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>Crawl health: {counts["broken"]} of {len(sites)} broken</title><style>{style}</style></head>
<body><header><h1>Crawl health</h1>
<p>{len(sites)} start URLs: {counts["broken"]} broken, {counts["failures"]} with some failures, {counts["ok"]} OK.
Written {when(time.time())}.</p>
<p class="controls"><label>Filter <input id="filter" type="search" placeholder="URL, warning or failure"></label>
<label><input id="troubled" type="checkbox"> Hide those that are OK</label>
<span id="shown" role="status"></span></p></header>
<main><div class="headings" aria-hidden="true">
<span>Condition</span><span>Start URL</span><span>Items in each run</span>
<span>Last success</span></div>
{rows}</main><script>{script}</script></body></html>
"""


def when(moment: float | None) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(moment)) if moment else "never"


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def _row(start: str, health: Health, folder: Path) -> str:
    state, last = condition(health), health.runs[-1] if health.runs else {}
    failed = ", ".join(f"{why} ({found['count']})" for why, found in health.failures.items())
    note = health.warnings[0] if health.warnings else failed
    failures = (
        f"{escape(why)} ({int(found['count'])}){_list(map(_link, found['urls']))}"
        for why, found in health.failures.items()
    )
    sections = {
        "Warnings": _list(map(escape, health.warnings)),
        "Failures in the last run": _list(failures),
        "Items with each field": _list(
            (
                f'{escape(name)} <meter value="{share:.2f}"></meter> {share:.0%}'
                for name, share in health.coverage.items()
            ),
            "coverage",
        ),
        "Recent changes": _list(map(_change, reversed(health.changes))),
        "Explain views": _list(_file_link(Path(path), folder) for path in health.explained),
    }
    details = "".join(f"<h2>{heading}</h2>{markup}" for heading, markup in sections.items() if markup)
    return f"""<details class="{state}"><summary><span class="condition">{_LABELS[state]}</span>
<span class="start">{escape(start)}<small>{escape(note)}</small></span>
<span class="runs">{_chart(health.runs)} {last.get("items", 0):,}</span>
<span class="success"><span class="label">Last success: </span>{when(health.last_success)}</span></summary>
<div><p>{_link(start)}, last crawled {when(last.get("time"))}</p>{details}</div></details>"""


def _chart(runs: list[dict[str, int]]) -> str:
    most = max((run["items"] for run in runs), default=0) or 1
    bars = {"good": "", "bad": ""}
    for place, run in enumerate(runs, RUNS_KEPT - len(runs)):
        height = max(2, round(_CHART_HEIGHT * run["items"] / most))
        bars["bad" if run["broken"] else "good"] += (
            f"M{place * _BAR_WIDTH} {_CHART_HEIGHT}v-{height}h3v{height}z"
        )
    label = "Items in each run, oldest first: " + ", ".join(str(int(run["items"])) for run in runs)
    paths = "".join(f'<path class="{name}" d="{shape}"/>' for name, shape in bars.items() if shape)
    size = f'width="{RUNS_KEPT * _BAR_WIDTH}" height="{_CHART_HEIGHT}"'
    return f'<svg role="img" {size}><title>{label}</title>{paths}</svg>'


def _change(change: Mapping[str, Any]) -> str:
    lines = []
    for name, difference in (change["changes"] or {}).items():
        if "added" in difference:
            lines += [f"<del>{escape(line)}</del>" for line in difference["removed"]]
            lines += [f"<ins>{escape(line)}</ins>" for line in difference["added"]]
            continue
        old, new = difference["old"], difference["new"]
        pairs = {key: (old[key], new[key]) for key in new} if isinstance(new, dict) else {name: (old, new)}
        lines += (
            f"{escape(key)}: <del>{_value(a)}</del> → <ins>{_value(b)}</ins>" for key, (a, b) in pairs.items()
        )
    heading = (
        f"{when(change['time'])}, {escape(change['change'])}: {_link(change['url'] or '', change['title'])}"
    )
    return heading + _list(lines)


def _value(value: Any) -> str:
    return escape(
        ", ".join(map(str, value)) if isinstance(value, list) else "(none)" if value is None else str(value)
    )


def _link(url: str, text: str | None = None) -> str:
    shown = escape(text or url)
    return f'<a href="{escape(url)}">{shown}</a>' if url.startswith(("http://", "https://")) else shown


def _file_link(path: Path, folder: Path) -> str:
    same_drive = path.anchor == folder.absolute().anchor
    href = "./" + quote(Path(os.path.relpath(path, folder)).as_posix()) if same_drive else path.as_uri()
    return f'<a href="{escape(href)}">{escape(path.name)}</a>'


def _list(items: Iterable[str], name: str = "") -> str:
    markup = "".join(f"<li>{item}</li>" for item in items)
    return markup and f'<ul class="{name}">{markup}</ul>'
