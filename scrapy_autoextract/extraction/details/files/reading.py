"""Turns a file into a `Detail`, by way of a small page that holds its text."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, cast

from ...document.headline import MAX_TITLE, letters
from ...document.language import country_of, date_locale, languages_of_script
from ...document.page import parse
from ...types.results import USABLE_STATUSES, blank_detail
from ...values.dates import find_moments, machine_moment
from ..fields.date_candidates import label_role
from ..fields.title import agrees_with_list
from ..finder import find_detail
from .blocks import Block, FileText, UnreadFile, as_page
from .kinds import file_kind
from .sheet_rows import sheet_rows

if TYPE_CHECKING:
    from ...document.context import Context
    from ...types.entries import Row
    from ...types.results import Detail
    from ...values.dates import Moment

MAX_FILE_BYTES = 64 * 1024 * 1024

_OWN_FIELDS = frozenset({"title", "datetime", "modified", "posts", "site_name", "breadcrumbs"})
_FILE_NAME = re.compile(
    r"(?i)\.(?:pdf|docx?|xlsx?|pptx?|csv|rtf|indd|odt|wps|tex|dvi)\b|^(?:microsoft word|untitled|document\d*$)"
)
_OPENING, _CLOSING = 12, 5
_LEAST_LISTED_BYTES = 12
_LONGEST_DATE_LINE = 80
_PARTIAL_CONFIDENCE = 0.3
_MARKUP_FIELDS = frozenset({"content_html", "content_markdown"})
_LIST_NUMBER = re.compile(r"<label>\d+\. </label>")
_UNKNOWN_CHARACTER = re.compile("[\0-\x08\ufffd\ue000-\uf8ff]")


@dataclass(frozen=True)
class FileOptions:
    ocr: bool = True
    """Whether to read scanned pages with Tesseract, if it is installed."""
    language: str | None = None
    """Of the page that links to the file, as a tag such as ``de-AT``."""
    encoding: str | None = None
    """The one that the server declared, which only a CSV file needs."""
    with_rows: bool = False


@dataclass(frozen=True)
class ReadFile:
    detail: Detail
    rows: list[Row] = field(default_factory=list)
    """Of a spreadsheet or a CSV file, if they were asked for."""
    advice: str | None = None
    """What the user can do to get the text that is missing."""


def read_file(
    data: bytes, url: str | None, context: Context, wanted: frozenset[str], options: FileOptions
) -> ReadFile:
    """Fill the *wanted* keys from a file. Bytes that `file_kind` does not know are ``not_html``."""
    listed = " ".join(((context.entry and context.entry["title"]) or "").split())
    try:
        text = _text_of(data, url, listed, options)
        detail = _detail(text, url, context, wanted, listed)
        sheets = text.sheets if options.with_rows and detail["status"] in USABLE_STATUSES else []
        rows = [row for name, grid in sheets for row in sheet_rows(name, grid, url, context)]
    except UnreadFile as error:
        # The list's row still says what the file is.
        known = {"title": listed or None, "datetime": context.entry and context.entry["datetime"]}
        return ReadFile(_with(blank_detail(error.status), known, wanted), advice=error.advice)
    return ReadFile(detail, rows, text.advice)


def _text_of(data: bytes, url: str | None, listed: str, options: FileOptions) -> FileText:
    kind = file_kind(data)
    if kind is None:
        raise UnreadFile("not_html")
    if len(data) > MAX_FILE_BYTES:
        raise UnreadFile("too_large")
    # Most crawls meet no file, so the readers are loaded here.
    if kind == "pdf":
        from .pdf import read_pdf

        text = read_pdf(data, ocr=options.ocr, languages=_likely_languages(url, listed, options.language))
    else:
        from .office import read_csv, read_office

        text = read_office(data) if kind == "office" else read_csv(data, options.encoding)
    if not text.blocks:
        raise UnreadFile("no_text", text.advice)
    return text


def _likely_languages(url: str | None, listed: str, language: str | None) -> list[str]:
    """Return the linking page's language, that of the entry's script, and that of the address's country."""
    from babel.languages import get_official_languages  # slow to import

    country = country_of(url).upper()
    official = get_official_languages(country, de_facto=True) if country else ()
    return [*filter(None, [language]), *languages_of_script(listed)[:1], *official[:2]]


def _detail(text: FileText, url: str | None, context: Context, wanted: frozenset[str], listed: str) -> Detail:
    title, shown = _title(text, listed)
    page = as_page(title or "", [block for block in text.blocks if block is not shown] or text.blocks)
    tree = parse(page, url)
    if tree.refusal:
        raise UnreadFile(tree.refusal)
    detail = find_detail(tree, context, wanted - _OWN_FIELDS, region=tree.find("main")).detail
    if wanted & _MARKUP_FIELDS and _LIST_NUMBER.search(page):
        # The plain text needs a list's numbers written out, but HTML and Markdown count for themselves.
        bare = parse(_LIST_NUMBER.sub("", page), url)
        marked = find_detail(bare, context, wanted & _MARKUP_FIELDS, region=bare.find("main")).detail
        detail = _with(detail, dict(marked), wanted & _MARKUP_FIELDS)
    if detail["status"] == "ok":
        detail["status"] = "partial" if text.is_partial else "ok"
        detail["confidence"] = round(min(_confidence(text), _PARTIAL_CONFIDENCE if text.is_partial else 1), 2)
    when = _published(text, context, date_locale(tree)) if "datetime" in wanted else None
    return _with(detail, {"title": title, "datetime": when and str(when)}, wanted)


def _confidence(text: FileText) -> float:
    """A font with no table of its characters gives ones that mean nothing, and each spoils a word."""
    words = [word for block in text.blocks for word in block.text.split()]
    return text.confidence * (
        1 - sum(bool(_UNKNOWN_CHARACTER.search(word)) for word in words) / max(len(words), 1)
    )


def _with(detail: Detail, values: dict[str, Any], wanted: frozenset[str]) -> Detail:
    return cast("Detail", {**detail, **{name: value for name, value in values.items() if name in wanted}})


def _title(text: FileText, listed: str) -> tuple[str | None, Block | None]:
    """Return the title, and the block that shows it. The largest type is often a letterhead, so the list wins."""
    opening = [
        block
        for block in text.blocks[:_OPENING]
        if len(block.text) <= MAX_TITLE and block.tag not in ("table", "div")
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
    """Prefer the list's date, then one on a line of its own at either end. A file's date of creation says nothing."""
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
    return shown[0] if shown else None
