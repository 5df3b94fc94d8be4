"""``autoextract list`` and ``autoextract detail``."""

from __future__ import annotations

import os
import sys
import zlib
from collections import Counter
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from ..extraction.api.hint_watch import HintWatch
from ..extraction.details.files import file_kind
from ..extraction.lists.feeds import BadFeed, is_feed, read_feed
from ..extraction.page_result import read, read_document
from ..extraction.types.results import USABLE_STATUSES
from ..options.items import only_wanted
from ..options.settings import RunOptions, SettingError
from .arguments import NothingUsable, add_settings, settings_of
from .loading import load
from .terminal import detail_text, entries_table, print_json, say

if TYPE_CHECKING:
    import argparse

    from ..extraction.page_result import PageResult
    from .loading import Loaded

_EXAMPLES = """\
examples:
  autoextract {0} https://news.example/world/{1}
  autoextract {0} saved.html --base-url https://news.example/world/{1}
  autoextract {0} < saved.html > result.json
"""


def register(commands: Any) -> None:
    for name, summary, example, flags in (
        ("list", "show the entries of a list page", "", ()),
        (
            "detail",
            "show the fields of a detail page",
            "story.html",
            ("fields", "formats", "schema", "ocr", "workers"),
        ),
    ):
        parser = commands.add_parser(name, help=summary, epilog=_EXAMPLES.format(name, example))
        parser.add_argument("sources", nargs="*", metavar="URL|FILE", help="Default: standard input.")
        parser.add_argument("--base-url", metavar="URL", help="A saved page's own URL, to resolve its links.")
        parser.add_argument(
            "--json", action="store_true", help="Print JSON, a line a page, on a terminal too."
        )
        add_settings(parser, (*flags, "hints", "login", "cookies", "header", "form", "render", "browser"))
        parser.set_defaults(run=_show)


def _show(options: argparse.Namespace) -> int:
    settings = settings_of(options)
    config = RunOptions.read(settings)
    if not options.sources and sys.stdin.isatty():
        raise SettingError("give a URL or a file, or pipe a page in")
    readable = sys.stdout.isatty() and not options.json
    usable, watch = False, HintWatch(lambda _, message: say(message))
    archives = [source for source in options.sources if _is_archive(source)]
    if archives and options.command == "list":
        raise SettingError(f"{archives[0]} is a web archive; try `autoextract detail`")
    sources = [source for source in options.sources or ["-"] if source not in archives]
    for page in load(sources, options.command, options.base_url, settings, options.verbose):
        if options.command == "list" and is_feed(page.file):
            usable |= _show_feed(page, readable=readable)
            continue
        asked = page.question(options.command, config)
        result = (
            read_document(page.file, page.tree.url, asked)
            if file_kind(page.file)
            else read(page.tree, asked, page.boxes)
        )
        if result.advice:
            say(f"{page.name}: {result.advice}")
        watch.see("", page.name, result)
        if readable and len(options.sources) > 1:
            say(f"\n== {page.name}")
        if options.command == "list":
            usable |= _show_list(page.name, result, readable=readable)
        else:
            usable |= _show_detail(page.name, result, config, readable=readable)
    are_whole = True
    for archive in archives:
        try:
            usable |= _show_archive(archive, config, watch)
        except NothingUsable as error:
            say(str(error))
            are_whole = False
    watch.close()
    return 0 if usable and are_whole else 1


def _is_archive(source: str) -> bool:
    """A file is told by its content. Anything else, such as a pipe, can be read only once, so its name decides."""
    if not os.path.isfile(source):
        return "://" not in source and source.lower().endswith((".warc", ".warc.gz"))
    with suppress(OSError, zlib.error), open(source, "rb") as file:
        start = file.read(4096)
        is_compressed = start.startswith(b"\x1f\x8b")
        return (zlib.decompressobj(wbits=31).decompress(start, 5) if is_compressed else start)[:5] == b"WARC/"
    return False


def _show_archive(path: str, config: RunOptions, watch: HintWatch) -> bool:
    from .archives import read_archive  # asyncio is slow to import

    statuses: Counter[str] = Counter()
    for page, result in read_archive(path, config):
        watch.see("", page.url, result)
        statuses[result.detail["status"]] += 1
        found = only_wanted(
            {**result.detail, "product": result.product, "extra": result.extra}, config.wanted
        )
        print_json({"url": page.url, **found, "fetched_at": page.fetched_at and str(page.fetched_at)})
    counts = ", ".join(f"{status} ({count})" for status, count in statuses.most_common())
    say(f"{path}: {counts or 'holds no page'}")
    return any(status in USABLE_STATUSES for status in statuses)


def _show_feed(page: Loaded, *, readable: bool) -> bool:
    try:
        feed = read_feed(page.file, page.tree.url)
    except BadFeed as error:
        say(f"{page.name}: holds no list ({error})")
        return False
    if not feed.is_list:
        say(f"{page.name}: is a sitemap; try `autoextract crawl`")
    elif readable:
        print(entries_table(feed.entries))
        say(f"next page: {feed.next_page or 'none'}")
    else:
        print_json(feed.entries)
    if feed.is_cut:
        say(f"{page.name}: ends early, so entries may be missing")
    return feed.is_list


def _show_list(name: str, result: PageResult, *, readable: bool) -> bool:
    if not readable:
        print_json(result.entries)
    elif result.entries:
        print(entries_table(result.entries))
        say(f"next page: {result.next_page or 'none'}")
    if not result.entries:
        status = result.detail["status"]
        say(
            f"{name}: holds no list"
            + ("; try `autoextract detail`" if status == "ok" else f" (status {status})")
        )
    return bool(result.entries)


def _show_detail(name: str, result: PageResult, config: RunOptions, *, readable: bool) -> bool:
    found = {**result.detail, "product": result.product, "extra": result.extra}
    fields = only_wanted(found, config.wanted)
    if readable:
        print(detail_text(fields))
    else:
        print_json(fields)
    status = result.detail["status"]
    if status != "ok":
        say(f"{name}: status {status}" + ("; try `autoextract list`" if status == "list" else ""))
    return status in USABLE_STATUSES
