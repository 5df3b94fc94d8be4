"""Reads the paragraphs and tables of a DOCX file. Headers, footers and comments are other parts of it."""

from __future__ import annotations

import re
import zipfile
import zlib
from html import escape
from io import BytesIO
from itertools import groupby
from statistics import median
from typing import TYPE_CHECKING

from lxml import etree

from .blocks import Block, FileText, UnreadFile
from .kinds import OLE_SIGNATURE

if TYPE_CHECKING:
    from collections.abc import Iterator

    from docx.document import Document
    from lxml.etree import _Element

MAX_UNPACKED_BYTES = 128 * 1024 * 1024
MAX_XML_BYTES = 24 * 1024 * 1024
MAX_PARTS = 5000

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_LINK_ID = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_MARKS = {f"{_W}tab": " ", f"{_W}br": "\n", f"{_W}cr": "\n", f"{_W}noBreakHyphen": "-"}
_HEADING_STYLE = re.compile(r"heading ([1-9])")
_TITLE_PROMINENCE = 100
# What python-docx and the libraries under it raise for a damaged file.
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, etree.LxmlError, OSError, EOFError),
    *(LookupError, ValueError, RuntimeError, AttributeError, TypeError),
)


def read_docx(data: bytes) -> FileText:
    if data.startswith(OLE_SIGNATURE):
        raise UnreadFile("encrypted")
    import docx  # slow to import, and most crawls meet no such file
    from docx.exceptions import PythonDocxError
    from docx.opc.exceptions import OpcError

    try:
        _check_sizes(data)
        document = docx.Document(BytesIO(data))
        blocks = list(_DocxReader(document).blocks(document.element.body))
        # For a file with no properties, python-docx makes some up.
        has_properties = any(
            link.reltype.endswith("core-properties") for link in document.part.package.rels.values()
        )
        if not has_properties:
            return FileText(blocks)
        properties = document.core_properties
        return FileText(blocks, properties.title or "", str(properties.created or ""))
    except (*_DAMAGE, OpcError, PythonDocxError) as error:
        raise UnreadFile("broken") from error


def _check_sizes(data: bytes) -> None:
    """The archive's index is enough to go by, as `zipfile` unpacks no more than it declares."""
    with zipfile.ZipFile(BytesIO(data)) as archive:
        parts = archive.infolist()
        if any(part.flag_bits & 1 for part in parts):
            raise UnreadFile("encrypted")
        if len(parts) > MAX_PARTS or sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
            raise UnreadFile("too_large")
        if sum(part.file_size for part in parts if _is_xml(archive, part)) > MAX_XML_BYTES:
            raise UnreadFile("too_large")


def _is_xml(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> bool:
    """XML takes many times its size once parsed, and a part may have any name."""
    with archive.open(part) as file:
        return file.read(8).lstrip(b" \t\r\n\0\xef\xbb\xbf\xfe\xff")[:1] in (b"<", b"")


class _DocxReader:
    def __init__(self, document: Document) -> None:
        body = document.element.body
        # A text box is stored twice, the second time for older programs. Ruby text only annotates its base
        # text.
        etree.strip_elements(body, _FALLBACK, f"{_W}moveFrom", f"{_W}del", f"{_W}rt", with_tail=False)
        self.styles = {style.style_id: (style.name or "").lower() for style in document.styles}
        self.links = {name: link.target_ref for name, link in document.part.rels.items() if link.is_external}
        self.usual_size = median([_size(run) for run in body.iter(f"{_W}r")] or [0]) or 22

    def blocks(self, parent: _Element) -> Iterator[Block]:
        for child in parent:
            if child.tag == f"{_W}p":
                yield from self._paragraph(child)
            elif child.tag == f"{_W}tr":
                yield from self._row(child)
            else:
                yield from self.blocks(child)

    def _row(self, row: _Element) -> Iterator[Block]:
        cells = [list(self.blocks(cell)) for cell in row.iterfind(f"{_W}tc")]
        if len(cells) < 2:
            yield from self.blocks(row) if not cells else cells[0]
        elif any(cells):
            yield Block("tr", "\t".join(" ".join(" ".join(b.text for b in cell).split()) for cell in cells))

    def _paragraph(self, paragraph: _Element) -> Iterator[Block]:
        boxes = paragraph.findall(f".//{_W}txbxContent")
        for box in boxes:
            yield from self.blocks(box)
            box.clear()
        runs = [(run, text) for run in paragraph.iter(f"{_W}r") if (text := _text(run))]
        text = " ".join("".join(text for _, text in runs).split())
        if not text:
            return
        style = self.styles.get(_value(paragraph, f"{_W}pPr/{_W}pStyle"), "")
        size = min(_size(run) for run, _ in runs) / self.usual_size
        if heading := _HEADING_STYLE.fullmatch(style):
            yield Block(f"h{min(int(heading[1]) + 1, 6)}", text, 10 - int(heading[1]))
        elif style == "title" or (size > 1.15 and len(text) < 200):
            yield Block("h2", text, _TITLE_PROMINENCE if style == "title" else 10 * size)
        else:
            is_item = style.startswith("list ") or _value(paragraph, f"{_W}pPr/{_W}numPr/{_W}numId") not in (
                "",
                "0",
            )
            yield Block("li" if is_item else "p", text, html=self._html(runs))

    def _html(self, runs: list[tuple[_Element, str]]) -> str:
        parts = []
        for (link, is_bold, is_italic), alike in groupby(runs, lambda pair: self._format(pair[0])):
            html = escape("".join(text for _, text in alike)).replace("\n", "<br>")
            html = f"<em>{html}</em>" if is_italic else html
            html = f"<strong>{html}</strong>" if is_bold else html
            parts.append(f'<a href="{escape(link)}">{html}</a>' if link else html)
        return "".join(parts)

    def _format(self, run: _Element) -> tuple[str, bool, bool]:
        parent = run.getparent()
        link = "" if parent is None else self.links.get(parent.get(_LINK_ID, ""), "")
        return link, _is_on(run, "b"), _is_on(run, "i")


def _text(run: _Element) -> str:
    if _is_on(run, "vanish"):
        return ""
    return "".join(
        child.text or "" if child.tag == f"{_W}t" else _MARKS.get(str(child.tag), "") for child in run
    )


def _value(element: _Element, path: str) -> str:
    found = element.find(path)
    return "" if found is None else found.get(f"{_W}val", "true")


def _is_on(run: _Element, name: str) -> bool:
    return _value(run, f"{_W}rPr/{_W}{name}") in ("true", "1", "on")


def _size(run: _Element) -> int:
    """Return the font size that a run sets itself, in half points, or 0."""
    size = _value(run, f"{_W}rPr/{_W}sz")
    return int(size) if size.isdecimal() and len(size) < 5 else 0
