"""``autoextract explain``."""

from __future__ import annotations

import argparse
import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..extraction.api.hint_watch import HintWatch
from ..options.secrets import login_of, redacted
from ..options.settings import RunOptions, SettingError
from ..outputs.replacing import check_replaceable
from .arguments import NothingUsable, add_settings, settings_of
from .learn import known_hints
from .loading import as_url, load
from .terminal import say

if TYPE_CHECKING:
    from ..extraction.page_result import Role
    from .loading import Loaded

_EXAMPLES = """\
examples:
  autoextract explain https://news.example/world/ --serve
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
    parser.add_argument(
        "--serve",
        action="store_true",
        help="Serve the view to this machine, and save each click to the hints file. Default file: hints.toml.",
    )
    parser.add_argument("--port", type=_port, help="The port for --serve. Default: any free one.")
    parser.add_argument("--png", type=Path, metavar="FILE", help="Save a picture of it; needs a browser.")
    parser.add_argument(
        "--as", dest="role", choices=("list", "detail"), help="Read the page as this kind. Default: judge it."
    )
    parser.add_argument("--base-url", metavar="URL", help="A saved page's own URL, for its links and hints.")
    add_settings(parser, ("hints", "schema", "login", "cookies", "header", "form", "render", "browser"))
    parser.set_defaults(run=_explain)


def _port(written: str) -> int:
    if not (written.isdecimal() and int(written) < 2**16):
        raise argparse.ArgumentTypeError("expected a number up to 65535")
    return int(written)


def _explain(options: argparse.Namespace) -> int:
    from ..explain import explain

    _check_usage(options)
    if options.serve:
        return _serve(options)
    role: Role = options.role or "auto"
    settings = settings_of(options)
    config = RunOptions.read(settings)
    page = _page(options, settings)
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


def _page(options: argparse.Namespace, settings: dict[str, Any]) -> Loaded:
    role: Role = options.role or "auto"
    page = next(load([options.source], role, options.base_url, settings, options.verbose), None)
    if page is None or page.tree.refusal:
        cause = f"status {page.tree.refusal}" if page else "not downloaded"
        raise NothingUsable(f"{redacted(options.source)}: nothing to show ({cause}); give an HTML page")
    return page


def _serve(options: argparse.Namespace) -> int:
    from ..explain.editing import Editor
    from ..explain.hints_file import HintsFile
    from ..explain.other_pages import Page, Pages
    from ..explain.server import ViewServer
    from .like_pages import download

    # The hints file may not be there yet, which the setting would refuse.
    named, options.AUTOEXTRACT_HINTS = options.AUTOEXTRACT_HINTS, None
    settings = settings_of(options)
    set_path = settings.pop("AUTOEXTRACT_HINTS", None)
    path = Path(named or set_path or "hints.toml").expanduser()
    if not path.parent.is_dir():
        raise SettingError(f"cannot write {path}: there is no folder {path.parent}")
    config = RunOptions.read(settings)

    def with_hints() -> dict[str, Any]:
        return settings | ({"AUTOEXTRACT_HINTS": str(path)} if known_hints(path) else {})

    url = as_url(options.source)
    entrance = url if url and (config.login or config.form or login_of(url)) else None

    def fetch(urls: list[str], role: Role) -> dict[str, Page]:
        return download(urls, role, with_hints(), options.verbose, entrance)

    page = _page(options, with_hints())
    # Scrapy leaves its own handlers behind, and they would stop nothing now.
    for number in signal.SIGINT, signal.SIGTERM:
        signal.signal(number, signal.default_int_handler)
    first = Page(page.name, page.tree, page.boxes, options.role or "auto")
    editor = Editor(Pages(first, config, fetch if url else None), HintsFile(path))
    try:
        server = ViewServer(editor, options.port or 0)
    except OSError as error:
        raise SettingError(f"cannot listen on port {options.port}: {error.strerror}") from None
    with server, suppress(KeyboardInterrupt):
        scope = "" if page.tree.url else " for every site, as no --base-url names one"
        say(f"open this address; each click is saved to {path}{scope}. Stop with Ctrl+C")
        print(server.url, flush=True)
        server.serve_forever()
    if path.exists():
        say(f"crawl with --hints {path}")
    return 0


def _check_usage(options: argparse.Namespace) -> None:
    if options.serve and (options.output or options.png):
        raise SettingError("--serve writes no view; leave out -o and --png")
    if options.port is not None and not options.serve:
        raise SettingError("--port needs --serve")
    if options.source == "-" and sys.stdin.isatty():
        raise SettingError("give a URL or a file, or pipe a page in")
    if not (options.output or options.png or options.serve) and sys.stdout.isatty():
        raise SettingError("say how to show the view: --serve, -o page.html or --png page.png")
    for path in options.output, options.png:
        if path and path.resolve() == Path(options.source).resolve():
            raise SettingError(f"{path} is the page itself; choose another name for its view")
    if options.output:
        check_replaceable(options.output, "explain view")
    if options.png:
        check_replaceable(options.png, "picture")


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
