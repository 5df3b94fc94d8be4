"""Gets the pages that a command names: from files, standard input or the web."""

from __future__ import annotations

import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..extraction.details.files import MAX_FILE_BYTES, file_kind
from ..extraction.document.page import parse
from ..extraction.lists.feeds import is_feed
from ..extraction.page_result import ExtractionRequest
from ..options.secrets import redacted
from ..options.settings import RunOptions, SettingError
from ..options.values import web_address
from .terminal import say

if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping, Sequence

    from ..extraction.document.layout import Box
    from ..extraction.document.tree import Tree
    from ..extraction.page_result import Role


@dataclass(frozen=True)
class Loaded:
    name: str
    """As the user wrote it."""
    tree: Tree
    boxes: Sequence[Box] = field(default_factory=list)
    """Empty unless the page was rendered."""
    file: bytes = b""
    """The bytes of a document or a feed."""

    def question(self, role: Role, config: RunOptions) -> ExtractionRequest:
        hint = config.hint_for(self.tree.url)
        if config.hints and not (hint or self.tree.url):
            say(f"{self.name}: no hint applies to a page with no URL; give its own with --base-url")
        return ExtractionRequest(
            role, config.wanted, hint=hint, schema=config.schema, ocr=config.ocr == "auto"
        )


def load(
    sources: Sequence[str],
    role: Role,
    base_url: str | None,
    settings: Mapping[str, Any],
    verbosity: int,
    *,
    siblings: bool = False,
) -> Iterator[Loaded]:
    """Yield the pages in order. One that cannot be downloaded is reported and left out.

    With *siblings*, a few pages like those downloaded come last.
    """
    urls = {source: url for source in sources if (url := as_url(source))}
    fetched = {}
    if urls:
        from .fetching import fetch  # saved pages need no Scrapy

        fetched = fetch(list(urls.values()), role, settings, verbosity, siblings=siblings)
    for source in sources:
        if source not in urls:
            data = _read(source)
            yield Loaded(
                source, parse(data, base_url), file=data if file_kind(data) or is_feed(data) else b""
            )
        elif urls[source] in fetched:
            yield Loaded(redacted(source), *fetched[urls[source]])
    yield from (Loaded(url, *page) for url, page in fetched.items() if url not in urls.values())


def as_url(source: str) -> str | None:
    """Return the URL that *source* means, or ``None`` if it means a file."""
    if source == "-" or ("://" not in source and Path(source).exists()):
        return None
    looks_like_file = "://" not in source and source.partition("/")[0].lower().endswith(
        (".html", ".htm", ".")
    )
    try:
        if not looks_like_file:
            return web_address(source)
    except ValueError:
        pass
    raise SettingError(f"{source} is neither a file nor an http or https URL")


def _read(source: str) -> bytes:
    if source == "-":
        return sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
    try:
        with open(source, "rb") as file:
            return file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise SettingError(f"cannot read {source}: {error.strerror}") from None
