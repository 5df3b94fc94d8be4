"""``autoextract learn``."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..extraction.hints import Hint, HintError, Hints
from ..extraction.hints.model import site_name
from ..extraction.page_result import extractor_for
from ..options.secrets import redacted
from ..options.settings import RunOptions, SettingError
from .arguments import NothingUsable, add_settings, settings_of
from .loading import load
from .terminal import fitted, printable, say

if TYPE_CHECKING:
    import argparse

    from ..extraction.teaching.examples import Key
    from ..extraction.teaching.learning import Lesson
    from .loading import Loaded

_EXAMPLES = """\
examples:
  autoextract learn https://jobs.example/job/17 --field salary="£41,000"
  autoextract learn 17.html 18.html 19.html --base-url https://jobs.example/ --field salary="£41,000"
  autoextract crawl https://jobs.example/ --hints hints.toml -O jobs.csv
"""


def register(commands: Any) -> None:
    parser = commands.add_parser(
        "learn", help="teach a new field by an example of its text", epilog=_EXAMPLES
    )
    parser.add_argument("source", metavar="URL|FILE", help="The page that shows the examples.")
    parser.add_argument(
        "siblings", nargs="*", metavar="SIBLING", help="Like pages to check on. Default: found from the URL."
    )
    parser.add_argument(
        "--field",
        action="append",
        required=True,
        metavar="NAME=TEXT",
        help="A field, and its text on the page. Repeat a name for a list; entry.NAME is a field of each entry.",
    )
    parser.add_argument(
        "--hints",
        type=Path,
        default="hints.toml",
        metavar="FILE",
        help="The file to add to. Default: hints.toml.",
    )
    parser.add_argument("--base-url", metavar="URL", help="The site that saved pages are from.")
    add_settings(parser, ("login", "cookies", "header", "form", "render", "browser"))
    parser.set_defaults(run=_learn)


def _learn(options: argparse.Namespace) -> int:
    from ..extraction.hints.files import append, as_written
    from ..extraction.hints.writing import table_text
    from ..extraction.teaching.examples import learn_field

    examples, settings = _examples(options.field), settings_of(options)
    known = known_hints(options.hints)
    if known:
        settings["AUTOEXTRACT_HINTS"] = options.hints
    pages = _pages(options, settings, has_extra=any(table == "extra" for table, _ in examples))
    config = RunOptions(hints=known)
    first, *siblings = (
        extractor_for(page.tree, page.question("detail", config), page.boxes) for page in pages
    )
    tree, rules = first.tree, {}
    for key, example in examples.items():
        if not (lesson := learn_field(key, example, first, siblings)):
            place = "no element in an entry" if key[0] == "entry" else "no element"
            raise NothingUsable(
                f"{pages[0].name}: {place} gives {example!r}; copy the whole value as the page shows it"
                + (", or try --render always" if tree.find("script") and not pages[0].boxes else "")
            )
        _report(".".join(key).removeprefix("extra."), lesson, pages[1:])
        rules[key] = lesson.rule
    earlier = known.for_page(tree.url) or Hint()
    if all((name, rule) in getattr(earlier, table) for (table, name), rule in rules.items()):
        say(f"{options.hints} already says so")
        return 0
    written = {".".join(key): as_written(rule) for key, rule in rules.items()}
    table = table_text({"site": site_name(tree.url or ""), **written})
    try:
        append(options.hints, table)
    except HintError as error:
        raise SettingError(str(error)) from None
    print(printable(table), end="")
    scope = "" if tree.url else " for every site, as no --base-url names one"
    say(f"added to {options.hints}{scope}; crawl with --hints {options.hints}")
    return 0


def _examples(written: list[str]) -> dict[Key, str | list[str]]:
    from ..extraction.teaching.examples import key_of

    examples: dict[Key, list[str]] = {}
    for pair in written:
        name, _, text = (part.strip() for part in pair.partition("="))
        if not ((key := key_of(name)) and text):
            raise SettingError(
                f'--field {pair}: expected NAME="text on the page", with one word for the name'
            )
        examples.setdefault(key, []).append(text)
    return {key: texts if len(texts) > 1 else texts[0] for key, texts in examples.items()}


def known_hints(path: Path) -> Hints:
    from ..extraction.hints.files import read_if_any

    try:
        return read_if_any(path)
    except HintError as error:
        raise SettingError(f"--hints: {error}") from None


def _pages(options: argparse.Namespace, settings: dict[str, Any], *, has_extra: bool) -> list[Loaded]:
    """Return the page with the examples, then its siblings."""
    sources = [options.source, *options.siblings]
    found = load(
        sources,
        "detail" if has_extra else "list",
        options.base_url,
        settings,
        options.verbose,
        siblings=has_extra and not options.siblings,
    )
    pages = list(found)
    if not pages or pages[0].name not in (options.source, redacted(options.source)):
        raise NothingUsable(
            f"{redacted(options.source)} was not downloaded; check the URL, or save the page and give that"
        )
    return pages


def _report(name: str, lesson: Lesson, siblings: list[Loaded]) -> None:
    found = sum(map(bool, lesson.on_siblings))
    if siblings:
        say(f"{name}: found on {found} of {len(siblings)} sibling pages")
    else:
        say(f"{name}: not checked, for want of sibling pages; name some after the first page")
    for page, value in zip(siblings, lesson.on_siblings, strict=True):
        say(f"  {fitted(value or '(nothing)', 32)}  {page.name}")
    if lesson.is_positional:
        say(f"{name}: has no name or label on the page, so it goes by position, which breaks more easily")
