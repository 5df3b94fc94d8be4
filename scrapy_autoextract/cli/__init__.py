"""The ``autoextract`` command. Data goes to standard output, messages to standard error."""

from __future__ import annotations

import io
import os
import sys
from typing import TYPE_CHECKING

from ..extraction.kernels import FORM
from ..options.settings import SettingError
from ..version import __version__
from . import crawl, explain, learn, pages, status
from .arguments import NothingUsable, Parser
from .terminal import printable

if TYPE_CHECKING:
    from collections.abc import Sequence

_EXAMPLES = """\
examples:
  autoextract demo
  autoextract crawl https://news.example/world/ -O items.jsonl
  autoextract status state.db
  autoextract list https://news.example/world/
  autoextract detail saved.html
  autoextract explain https://news.example/world/ -o page.html
  autoextract learn https://jobs.example/job/17 --field salary="£41,000"
"""


def build_parser() -> Parser:
    parser = Parser(
        prog="autoextract", description="Crawl list-to-detail sites with no selectors.", epilog=_EXAMPLES
    )
    parser.add_argument(
        "--version", action="version", version=f"scrapy-autospider {__version__} ({FORM.description})"
    )
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for module in crawl, pages, explain, learn, status:
        module.register(commands)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    """Return 0 when done, 1 when nothing was usable or stored, 2 on wrong usage, 130 after a signal."""
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    # Without this, Scrapy's cookie handling downloads the Public Suffix List, of which tldextract has a copy.
    os.environ.setdefault("TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS", "")
    options = build_parser().parse_args(arguments)
    try:
        return int(options.run(options))
    except (SettingError, NothingUsable) as error:
        print(f"autoextract: {printable(str(error))}", file=sys.stderr)
        return 2 if isinstance(error, SettingError) else 1
    except BrokenPipeError:
        # The reading program has exited, as `head` does.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return 130
