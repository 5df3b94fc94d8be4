"""Takes hints into the public functions, and learns new ones."""

from __future__ import annotations

import logging
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from ..document.context import Context
from ..document.page import tree_of
from ..extractor import PageExtractor
from ..hints import Hints
from ..hints.model import VERSION, site_name

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from datetime import datetime

    from ..document.page import Source

logger = logging.getLogger(__name__)

HintSource: TypeAlias = str | PathLike[str] | Mapping[str, Any]


def learn_hints(
    html: Source,
    base_url: str | None = None,
    *,
    examples: Mapping[str, str | Sequence[str]],
    siblings: Iterable[Source] = (),
) -> dict[str, Any]:
    """Return hints that find each example, to pass as ``hints=``. An example that the page lacks is left out.

    *examples* is ``{name: text on the page}``. Several texts teach a list, and a name such as ``entry.salary``
    teaches a field of each entry. Rules are checked on *siblings*, which are pages of the same template.
    """
    from ..hints.files import as_tables
    from ..teaching.examples import checked_examples, learn_field

    if isinstance(siblings, (str, bytes)):
        raise TypeError("siblings must be a list of pages, not one page")
    checked, tree = checked_examples(examples), tree_of(html, base_url)
    pages = [PageExtractor(page, Context(), None) for page in (tree, *map(tree_of, siblings))]
    lessons = {key: learn_field(key, example, pages[0], pages[1:]) for key, example in checked.items()}
    tables = as_tables({key: lesson.rule for key, lesson in lessons.items() if lesson})
    scope = {"site": site} if (site := site_name(tree.url or "")) else {}
    return {"version": VERSION, "hint": [scope | tables] if tables else []}


def read_hints(source: HintSource | Hints | None) -> Hints:
    if source is None or isinstance(source, Hints):
        return source or Hints()
    from ..hints.files import read_file, read_tables  # only hints need the TOML reader

    if not isinstance(source, (str, PathLike, Mapping)):
        raise TypeError(f"hints must be a path or a dict, not {type(source).__name__}")
    return read_tables(source) if isinstance(source, Mapping) else read_file(Path(source))


def extractor_of(
    html: Source, base_url: str | None, hints: HintSource | Hints | None, now: datetime | None = None
) -> PageExtractor:
    known, tree = read_hints(hints), tree_of(html, base_url)
    hint = known.for_page(tree.url)
    if known and not (hint or tree.url):
        logger.warning("No hint applies to a page with no URL; give its own as base_url")
    return PageExtractor(tree, Context(now=now, with_candidates=False), hint, with_runner_ups=False)
