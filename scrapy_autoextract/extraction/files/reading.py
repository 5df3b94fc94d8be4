"""Turns a PDF or DOCX file into a `Detail`, by way of a small page that holds its text."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any, cast

from ..dates import find_moments, machine_moment
from ..detail import find_detail
from ..detail.date_candidates import label_role
from ..detail.headline import MAX_TITLE, letters
from ..detail.title import agrees_with_list
from ..document.page import parse
from ..language import date_locale
from ..results import blank_detail
from .blocks import Block, FileText, UnreadFile, as_page
from .kinds import file_kind

if TYPE_CHECKING:
    from ..context import Context
    from ..dates import Moment
    from ..results import Detail

MAX_FILE_BYTES = 64 * 1024 * 1024

_OWN_FIELDS = frozenset({"title", "datetime", "modified", "posts", "site_name", "breadcrumbs"})
_FILE_NAME = re.compile(
    r"(?i)\.(?:pdf|docx?|rtf|indd|odt|wps|tex|dvi)\b|^(?:microsoft word|untitled|document\d*$)"
)
_OPENING, _CLOSING = 12, 5
_LEAST_LISTED_BYTES = 12
_LONGEST_DATE_LINE = 80
_CONFIDENCE = 0.9


def read_file(data: bytes, url: str | None, context: Context, wanted: frozenset[str]) -> Detail:
    """Fill the *wanted* keys from a PDF or DOCX file. Other bytes are ``not_html``."""
    listed = " ".join(((context.entry and context.entry["title"]) or "").split())
    try:
        text = _text_of(data)
    except UnreadFile as error:
        # The list's row still says what the file is.
        known = {"title": listed or None, "datetime": context.entry and context.entry["datetime"]}
        return _with(blank_detail(error.status), known, wanted)
    title, shown = _title(text, listed)
    blocks = [block for block in text.blocks if block is not shown] or text.blocks
    tree = parse(as_page(title or "", blocks), url)
    detail = find_detail(tree, context, wanted - _OWN_FIELDS, region=tree.find("main")).detail
    if detail["status"] == "ok":
        detail["status"], detail["confidence"] = ("partial", 0.3) if text.is_partial else ("ok", _CONFIDENCE)
    when = _published(text, context, date_locale(tree)) if "datetime" in wanted else None
    return _with(detail, {"title": title, "datetime": when and str(when)}, wanted)


def _text_of(data: bytes) -> FileText:
    kind = file_kind(data)
    if kind is None:
        raise UnreadFile("not_html")
    if len(data) > MAX_FILE_BYTES:
        raise UnreadFile("too_large")
    # Most crawls meet no file, so the readers are loaded here.
    from .docx import read_docx
    from .pdf import read_pdf

    text = read_pdf(data) if kind == "pdf" else read_docx(data)
    if not text.blocks:
        raise UnreadFile("no_text")
    return text


def _with(detail: Detail, values: dict[str, Any], wanted: frozenset[str]) -> Detail:
    return cast("Detail", {**detail, **{name: value for name, value in values.items() if name in wanted}})


def _title(text: FileText, listed: str) -> tuple[str | None, Block | None]:
    """Return the title, and the block that shows it. The largest type is often a letterhead, so the list wins."""
    opening = [
        block for block in text.blocks[:_OPENING] if len(block.text) <= MAX_TITLE and block.tag != "tr"
    ]
    stated = "" if _FILE_NAME.search(text.title) else " ".join(text.title[:MAX_TITLE].split())
    for block in opening:
        if agrees_with_list(block.text, listed):
            return block.text, block
    if len(letters(listed).encode()) >= _LEAST_LISTED_BYTES and not _FILE_NAME.search(listed):
        return listed, None
    worded = [block for block in opening if sum(map(str.isalpha, block.text)) > 2]
    shown = next((block for block in worded if letters(block.text) == letters(stated)), None)
    shown = shown or max(
        (block for block in worded if block.prominence), key=lambda b: b.prominence, default=None
    )
    if not shown and worded and worded[0] is text.blocks[0] and len(text.blocks) > 1:
        is_sentence = worded[0].text.endswith((".", "。")) or len(worded[0].text) > 150
        shown = None if is_sentence else worded[0]
    return (shown.text if shown else stated or listed or None), shown


def _published(text: FileText, context: Context, language: str | None) -> Moment | None:
    """Prefer the list's date, then one on a line of its own at either end, then the file's properties."""
    ends = text.blocks[:_OPENING] + text.blocks[_OPENING:][-_CLOSING:]
    ranked = []
    for line in (block.text for block in ends if len(block.text) <= _LONGEST_DATE_LINE):
        for moment in find_moments(line, context.now, language)[:1]:
            role, rest = label_role(line[: moment.start]), len(line) - moment.stop + moment.start
            is_told = rest > 20 and line.endswith((".", "。"))
            if moment.form == "full" and (role["published"] or not (is_told or any(role.values()))):
                ranked.append((not role["published"], rest > 12, moment))
    shown = [moment for *_, moment in sorted(ranked, key=lambda row: row[:2])]
    if listed := machine_moment((context.entry and context.entry["datetime"]) or ""):
        same = [moment for moment in shown if moment.day == listed.day]
        return max([listed, *same], key=lambda moment: moment.precision)
    return shown[0] if shown else machine_moment(text.created)
