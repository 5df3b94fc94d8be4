"""``autoextract crawl`` and ``autoextract demo``."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..settings import DECLARED, Config, SettingError
from ..values import web_address
from .arguments import add_settings, settings_of
from .terminal import say

if TYPE_CHECKING:
    import argparse

    from scrapy.settings import Settings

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
        "crawl", help="crawl lists and write an item for each entry", epilog=_CRAWL_EXAMPLES
    )
    crawl.add_argument("start", nargs="*", metavar="URL", help="A list page, an article or a feed.")
    crawl.set_defaults(run=_crawl)
    demo = commands.add_parser(
        "demo", help="serve a small site on loopback and crawl it", epilog=_DEMO_EXAMPLES
    )
    demo.add_argument("--scripted", action="store_true", help="Also crawl the sections that need a browser.")
    demo.add_argument("--serve", type=int, metavar="PORT", help="Only serve the site, until Ctrl-C.")
    demo.set_defaults(run=_demo)
    for parser in crawl, demo:
        outputs = parser.add_mutually_exclusive_group()
        where = (
            "items.jsonl, .csv, .json, .xml, URI:FORMAT, or a FOLDER/ of Markdown. Default: standard output."
        )
        outputs.add_argument(
            "-O", "--overwrite-output", action="append", metavar="FILE", help=f"Write to {where}"
        )
        outputs.add_argument("-o", "--output", action="append", metavar="FILE", help="The same, but append.")
        add_settings(parser, (declared.name for declared in DECLARED.values()))


def _crawl(options: argparse.Namespace) -> int:
    overrides = settings_of(options)
    config = Config.read(overrides)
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
    from ..crawling.runtime import Runtime
    from ..spiders import AutoSpider
    from .running import base_settings, run_spider

    settings = base_settings(overrides)
    _set_outputs(
        settings, options.overwrite_output or options.output or [], overwrite=bool(options.overwrite_output)
    )
    crawler = run_spider(AutoSpider, settings, options.verbose, name="autoextract")
    runtime, stats = Runtime.of(crawler), crawler.stats.get_stats()
    if not options.verbose:
        say(runtime.report.table())
    if any(key.startswith("feedexport/failed_count") for key in stats):
        return 1
    usable = any(
        stats.get(f"autoextract/status/{status}") for status in ("ok", "partial", "paywalled", "not_html")
    )
    known = stats.get("autoextract/links") or stats.get("autoextract/skipped/duplicate")
    nothing_new = (
        runtime.config.state and known and not any(key.startswith("autoextract/failed/") for key in stats)
    )
    return 0 if (usable and stats.get("autoextract/items")) or nothing_new else 1


def _set_outputs(settings: Settings, outputs: list[str], *, overwrite: bool) -> None:
    from scrapy.exceptions import UsageError
    from scrapy.utils.conf import feed_process_params_from_cli

    folders = [output for output in outputs if output.endswith(("/", os.sep)) or Path(output).is_dir()]
    if len(folders) > 1:
        raise SettingError(f"{folders[1]}: expected one folder of Markdown files at most")
    if folders:
        settings.set("AUTOEXTRACT_MARKDOWN_DIR", folders[0], "cmdline")
        _check_writable(Path(folders[0], "item.md"))
    files = ["-:jsonlines" if output == "-" else output for output in outputs if output not in folders]
    if not (outputs or settings["FEEDS"] or settings["AUTOEXTRACT_MARKDOWN_DIR"]):
        files = ["-:jsonlines"]
    try:
        feeds = feed_process_params_from_cli(settings, files)
    except UsageError:
        raise SettingError(
            f"{' '.join(files)}: unknown format; expected .jsonl, .csv, .json, .xml, FILE:FORMAT or FOLDER/"
        ) from None
    for uri, feed in feeds.items():
        if uri != "stdout:":
            feed.setdefault("overwrite", overwrite)
            if "://" not in uri and "%(" not in uri:
                _check_writable(Path(uri))
    settings.set("FEEDS", feeds, "cmdline")


def _check_writable(path: Path) -> None:
    """Scrapy would find out only at the first item, and crawl on."""
    nearest = next(place for place in (path, *path.absolute().parents) if os.path.exists(place))
    if not os.access(nearest, os.W_OK) or (nearest != path and not nearest.is_dir()):
        raise SettingError(f"cannot write to {path}; choose another place")
