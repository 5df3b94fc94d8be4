"""``autoextract explain``."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..extraction.hints.watching import HintWatch
from ..settings import Config, SettingError
from .arguments import NothingUsable, add_settings, settings_of
from .loading import load
from .terminal import say

if TYPE_CHECKING:
    import argparse

    from ..extraction.page_result import Role

_EXAMPLES = """\
examples:
  autoextract explain https://news.example/world/ -o page.html
  autoextract explain saved.html --base-url https://news.example/world/ --png page.png
  autoextract explain https://news.example/world/ --hints hints.toml -o page.html
"""


def register(commands: Any) -> None:
    parser = commands.add_parser(
        "explain", help="show what is taken from a page and why, and get hints", epilog=_EXAMPLES
    )
    parser.add_argument("source", nargs="?", default="-", metavar="URL|FILE", help="Default: standard input.")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="Write the view to this HTML file.")
    parser.add_argument("--png", type=Path, metavar="FILE", help="Save a picture of it; needs a browser.")
    parser.add_argument(
        "--as", dest="role", choices=("list", "detail"), help="Read the page as this kind. Default: judge it."
    )
    parser.add_argument("--base-url", metavar="URL", help="A saved page's own URL, for its links and hints.")
    add_settings(parser, ("hints", "schema", "render", "browser"))
    parser.set_defaults(run=_explain)


def _explain(options: argparse.Namespace) -> int:
    from ..explain import explain

    role: Role = options.role or "auto"
    settings = settings_of(options)
    config = Config.read(settings)
    _check_usage(options)
    page = next(load([options.source], role, options.base_url, settings, options.verbose), None)
    if page is None or page.tree.refusal:
        cause = f"status {page.tree.refusal}" if page else "not downloaded"
        raise NothingUsable(f"{options.source}: nothing to show ({cause}); give an HTML page")
    view = explain(page.tree, page.question(role, config), page.boxes, page.name)
    watch = HintWatch(lambda _, message: say(message))
    watch.see("", page.name, view.result)
    watch.close()
    say(f"{page.name}: {view.summary}")
    if options.output:
        _write(options.output, view.html.encode())
    elif not options.png:
        sys.stdout.write(view.html)
    if options.png:
        _write(options.png, _picture(view.html, config.browser))
    return 0


def _check_usage(options: argparse.Namespace) -> None:
    if options.source == "-" and sys.stdin.isatty():
        raise SettingError("give a URL or a file, or pipe a page in")
    if not (options.output or options.png) and sys.stdout.isatty():
        raise SettingError("say where to write the view: -o page.html, or --png page.png")
    for path in options.output, options.png:
        if path and path.resolve() == Path(options.source).resolve():
            raise SettingError(f"{path} is the page itself; choose another name for its view")


def _picture(html: str, browser: str | None) -> bytes:
    from ..explain.picture import picture_of
    from ..rendering.job import NoBrowser

    try:
        return picture_of(html, browser)
    except NoBrowser as error:
        raise NothingUsable(
            f"no picture was taken ({error}); run `playwright install chromium`, or name a browser with --browser"
        ) from None


def _write(path: Path, data: bytes) -> None:
    try:
        path.write_bytes(data)
    except OSError as error:
        raise SettingError(f"cannot write {path}: {error.strerror}") from None
    say(f"wrote {path}")
