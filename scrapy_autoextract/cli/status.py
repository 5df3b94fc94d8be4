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
    from collections.abc import Mapping

    from ..crawling.health import Health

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
    parser.add_argument("--strict", action="store_true", help="Exit with 3 if any start URL is not OK.")
    parser.set_defaults(run=_status)


def _status(options: argparse.Namespace) -> int:
    from ..outputs.health_loading import condition, load_health
    from ..outputs.health_page import health_page

    try:
        sites = load_health(state_address(options.state) or "", {})
    except ValueError as error:
        raise error if isinstance(error, SettingError) else SettingError(f"expected {error}") from None
    if not sites:
        raise NothingUsable("the state holds no run's figures yet; they are stored when the next crawl ends")
    if options.output:
        path = Path(options.output)
        try:
            path.write_text(health_page(sites, path.parent), encoding="utf-8", errors="replace")
        except OSError as error:
            raise NothingUsable(f"cannot write to {path}: {error.strerror}") from None
    elif options.json:
        print_json(
            {start: {"condition": condition(health), **asdict(health)} for start, health in sites.items()}
        )
    else:
        print(printable(_table(sites)))
    return 3 if options.strict and any(condition(health) != "ok" for health in sites.values()) else 0


def _table(sites: Mapping[str, Health]) -> str:
    from ..outputs.health_loading import broken_first, condition
    from ..outputs.health_page import when

    row = "{:<9}  {:<16}  {:<14}  {:>6}  {}"
    lines = [row.format("condition", "last success", "items by run", "last", "start URL")]
    for start, health in broken_first(sites):
        counts = [run["items"] for run in health.runs[-_RUNS_SHOWN:]] or [0]
        chart = "".join(_BARS[(len(_BARS) - 1) * count // (max(counts) or 1)] for count in counts)
        lines.append(row.format(condition(health), when(health.last_success), chart, counts[-1], start))
        lines += (f"  warning: {warning}" for warning in health.warnings)
        lines += (
            f"  {why} ({found['count']}): {' '.join(found['urls'][:3])}"
            for why, found in health.failures.items()
        )
    return "\n".join(lines)
