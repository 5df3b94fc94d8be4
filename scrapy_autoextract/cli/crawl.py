"""``autoextract crawl`` and ``autoextract demo``."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..extraction.types.results import USABLE_STATUSES
from ..options.settings import DECLARED, RunOptions, SettingError
from ..options.values import web_address
from .arguments import add_settings, settings_of
from .terminal import say

if TYPE_CHECKING:
    import argparse
    from collections.abc import Mapping

    from scrapy.settings import Settings

    from ..crawling.report import Report

_CRAWL_EXAMPLES = """\
examples:
  autoextract crawl https://news.example/world/ -O items.jsonl
  autoextract crawl https://news.example/ --mode site --since 2024-07-01 -O items.csv
  autoextract crawl --urls sites.csv --state state.db -o items.jsonl --report report.json
  autoextract crawl https://blog.example/ --max-items 20 -O articles/
"""
_DEMO_EXAMPLES = """\
examples:
  autoextract demo -O items.jsonl
  autoextract demo --scripted -O items.jsonl
  autoextract demo --serve 8000
"""


def register(commands: Any) -> None:
    crawl = commands.add_parser(
        "crawl",
        help="crawl lists and write an item for each entry",
        usage="%(prog)s [URL ...] [-o FILE | -O FILE] [settings]",
        epilog=_CRAWL_EXAMPLES,
    )
    crawl.add_argument("start", nargs="*", metavar="URL", help="A list page, an article or a feed.")
    crawl.set_defaults(run=_crawl)
    demo = commands.add_parser(
        "demo",
        help="serve a small site on loopback and crawl it",
        usage="%(prog)s [--scripted] [--serve PORT] [-o FILE | -O FILE] [settings]",
        epilog=_DEMO_EXAMPLES,
    )
    demo.add_argument("--scripted", action="store_true", help="Also crawl the sections that need a browser.")
    demo.add_argument("--serve", type=int, metavar="PORT", help="Only serve the site, until Ctrl-C.")
    demo.set_defaults(run=_demo)
    for parser in crawl, demo:
        outputs = parser.add_mutually_exclusive_group()
        where = (
            "items.jsonl, .csv, .json, .xml, .atom, .parquet, .db, a database URL, URI:FORMAT, or a FOLDER/ of "
            "Markdown. %%(site)s or %%(LABEL)s in the name gives one for each. Default: standard output."
        )
        outputs.add_argument(
            "-O", "--overwrite-output", action="append", metavar="FILE", help=f"Write to {where}"
        )
        outputs.add_argument("-o", "--output", action="append", metavar="FILE", help="The same, but append.")
        parser.add_argument(
            "--strict", action="store_true", help="Exit with 3 if the report has any failure or warning."
        )
        add_settings(parser, (declared.name for declared in DECLARED.values()), grouped=True)


def _crawl(options: argparse.Namespace) -> int:
    overrides = settings_of(options)
    config = RunOptions.read(overrides)
    try:
        urls = [*map(web_address, options.start), *config.start_urls]
    except ValueError as error:
        raise SettingError(f"expected {error}") from None
    if not (urls or config.urls):
        raise SettingError("nothing to crawl; give a URL, or a file of them with --urls")
    return _run(options, overrides | {"AUTOEXTRACT_START_URLS": urls})


def _demo(options: argparse.Namespace) -> int:
    from ..demo import SCRIPTED_SECTIONS, STATIC_SECTIONS, DemoServer

    overrides = settings_of(options)
    try:
        server = DemoServer(options.serve or 0)
    except (OSError, OverflowError) as error:
        raise SettingError(f"cannot serve on port {options.serve} ({error}); choose another") from None
    with server:
        say(f"The demo site is at {server.url}/")
        if options.serve is not None:
            server.wait()
        os.environ["no_proxy"] = "127.0.0.1"  # a proxy could not reach our loopback
        sections = STATIC_SECTIONS + (SCRIPTED_SECTIONS if options.scripted else ())
        start_urls = [server.url + section.path for section in sections]
        unthrottled = {
            "AUTOTHROTTLE_ENABLED": False,
            "DOWNLOAD_DELAY": 0,
            "AUTOEXTRACT_START_URLS": start_urls,
        }
        return _run(options, unthrottled | overrides)


def _run(options: argparse.Namespace, overrides: dict[str, Any]) -> int:
    from ..crawling.report import Report
    from ..plugin.component import built_by_addon
    from ..spiders import AutoSpider
    from .running import base_settings, run_spider

    settings = base_settings(overrides)
    _set_outputs(
        settings, options.overwrite_output or options.output or [], overwrite=bool(options.overwrite_output)
    )
    crawler = run_spider(AutoSpider, settings, options.verbose, name="autoextract")
    report = built_by_addon(crawler, Report)
    if not options.verbose:
        say(report.table())
    status = exit_status(report, crawler.stats.get_stats(), RunOptions.read(settings))
    return 3 if options.strict and not status and report.has_trouble else status


def exit_status(report: Report, stats: Mapping[str, Any], config: RunOptions) -> int:
    def count(name: str) -> int:
        return int(stats.get(f"autoextract/{name}", 0))

    if report.errors or any(key.startswith("feedexport/failed_count") for key in stats):
        return 1
    if report.close_reason in (None, "shutdown"):
        return 130
    is_usable = any(count(f"status/{status}") for status in (*USABLE_STATUSES, "not_html"))
    has_known = count("links") > count("new_links") or count("skipped/duplicate") or count("rechecked")
    has_known = has_known or count("skipped/match")
    has_failures = any(tally.failures for tally in report.starts.values())
    # With Redis, the other workers may have read every page, the start page too.
    has_read = count("links") or count("empty_feeds") or config.uses_redis
    nothing_new = config.state and (has_known or (has_read and not has_failures))
    return 0 if (is_usable and count("items")) or nothing_new else 1


def _set_outputs(settings: Settings, outputs: list[str], *, overwrite: bool) -> None:
    from scrapy.exceptions import UsageError
    from scrapy.utils.conf import feed_process_params_from_cli

    from ..outputs.database_feeds import is_database
    from ..plugin.file_feeds import OWN_FORMATS

    folders = [output for output in outputs if output.endswith(("/", os.sep)) or Path(output).is_dir()]
    if len(folders) > 1:
        raise SettingError(f"{folders[1]}: expected one folder of Markdown files at most")
    if folders:
        settings.set("AUTOEXTRACT_MARKDOWN_DIR", folders[0], "cmdline")
    files = ["-:jsonlines" if output == "-" else output for output in outputs if output not in folders]
    databases: dict[str, Any] = {output: {} for output in files if is_database(output)}
    files = [output for output in files if output not in databases]
    if not (outputs or settings["FEEDS"] or settings["AUTOEXTRACT_MARKDOWN_DIR"]):
        files = ["-:jsonlines"]
    known = settings.copy()
    known["FEED_EXPORTERS"].update(dict.fromkeys(OWN_FORMATS, "ours"))
    try:
        feeds = feed_process_params_from_cli(known, files)
    except UsageError:
        raise SettingError(
            f"{' '.join(files)}: unknown format; expected .jsonl, .csv, .json, .xml, .atom, .parquet, .db, "
            "FILE:FORMAT or FOLDER/"
        ) from None
    for uri, feed in feeds.items():
        if uri != "stdout:":
            feed.setdefault("overwrite", overwrite)
    settings.set("FEEDS", {**feeds, **databases}, "cmdline")
