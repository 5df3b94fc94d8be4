"""``autoextract status``."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..options.settings import SettingError
from ..options.values import state_address
from .arguments import NothingUsable
from .terminal import print_json, printable

if TYPE_CHECKING:
    import argparse
    from collections.abc import Iterator

    from ..outputs.advice import Finding
    from ..outputs.overview import Overview, Row

_EXAMPLES = """\
examples:
  autoextract status state.db
  autoextract status redis://queue.example:6379/0 -o health.html
"""
_BARS = "▁▂▃▄▅▆▇█"
_RUNS_SHOWN = 14


def register(commands: Any) -> None:
    parser = commands.add_parser(
        "status", help="show each start URL's health, with no crawl", epilog=_EXAMPLES
    )
    parser.add_argument("state", metavar="STATE", help="The file or Redis URL that the crawl has as --state.")
    parser.add_argument(
        "-o", "-O", "--output", "--report", metavar="FILE", help="Write the health page to FILE."
    )
    parser.add_argument("--json", action="store_true", help="Print JSON in place of the table.")
    parser.add_argument(
        "--strict", action="store_true", help="Exit with 3 if the last run or any start URL is not OK."
    )
    parser.set_defaults(run=_status)


def _status(options: argparse.Namespace) -> int:
    from ..outputs.overview import load_overview

    try:
        overview = load_overview(state_address(options.state) or "", {})
    except ValueError as error:
        raise error if isinstance(error, SettingError) else SettingError(f"expected {error}") from None
    if not (overview.sites or any(runs.past or runs.running for runs in overview.crawls)):
        raise NothingUsable("the state holds no run's figures yet; they are stored by the next crawl")
    if options.output:
        _write_page(overview, Path(options.output))
    elif options.json:
        print_json({start: _as_data(row) for start, row in overview.sites.items()})
    else:
        print(printable("\n".join(_table(overview))))
    return 3 if options.strict and overview.has_trouble else 0


def _write_page(overview: Overview, path: Path) -> None:
    from ..outputs.health_page import health_page
    from ..outputs.replacing import check_replaceable

    check_replaceable(path, "health page")
    try:
        path.write_text(health_page(overview, path.parent), encoding="utf-8", errors="replace")
    except OSError as error:
        raise NothingUsable(f"cannot write to {path}: {error.strerror}") from None


def _as_data(row: Row) -> dict[str, Any]:
    runs = row.runs
    return {
        "condition": row.condition,
        **asdict(row.health),
        "last_run": asdict(runs.past[-1]) if runs.past else None,
        "running": asdict(runs.running) if runs.running else None,
        "progress": row.progress.to_dict() if row.progress else None,
    }


def _table(overview: Overview) -> Iterator[str]:
    from ..crawling.health import failures_of
    from ..outputs import advice

    for runs in overview.crawls:
        yield from (f"{kind}: {text}" for kind, text in advice.run_notices(runs))
    line = "{:<9}  {:<16}  {:<14}  {:>6}  {}"
    yield line.format("condition", "last success", "items by run", "last", "start URL")
    for row in overview.rows:
        health, url = row.health, advice.readable_url(row.health.name)
        counts = [run["items"] for run in health.runs[-_RUNS_SHOWN:]] or [0]
        chart = "".join(_BARS[(len(_BARS) - 1) * count // (max(counts) or 1)] for count in counts)
        yield line.format(row.condition, advice.when(health.last_success), chart, counts[-1], url)
        yield from _lines([] if row.is_retired else advice.findings(health), "  ")
        if row.progress:
            yield f"  {'this run so far' if row.runs.running else 'the killed run'}: {advice.so_far(row.progress)}"
            yield from _lines(advice.failure_findings(failures_of(row.progress)), "    ")


def _lines(findings: list[Finding], indent: str) -> Iterator[str]:
    from ..outputs.advice import counted, readable_url

    for found in findings:
        yield indent + found.cause + (f": {counted(found.count, 'page')}" if found.count else "")
        example = found.urls and f"for example {readable_url(found.urls[0])}"
        details = found.message, example, f"{found.step} {found.command}".strip()
        yield from (f"{indent}  {detail}" for detail in details if detail)
