"""What the readers of both formats return, and its form as a page."""

from __future__ import annotations

from dataclasses import dataclass, field
from html import escape
from itertools import groupby
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..results import Status


class UnreadFile(Exception):
    """The file gives no text, for the reason that `status` names."""

    def __init__(self, status: Status) -> None:
        super().__init__(status)
        self.status = status


@dataclass(frozen=True)
class Block:
    tag: str
    """``p``, ``h2`` to ``h6``, ``li``, or ``tr`` for a table's row."""
    text: str
    """A row's cells are separated by tabs."""
    prominence: float = 0
    """Above 0 for a heading. The title is the most prominent block near the start."""
    html: str | None = None
    """The text with its links and emphasis, where the format has them."""


@dataclass(frozen=True)
class FileText:
    blocks: list[Block] = field(default_factory=list)
    title: str = ""
    created: str = ""
    """With `title`, what the file's properties say."""
    is_partial: bool = False


def as_page(title: str, blocks: list[Block]) -> str:
    """Return a page whose ``<main>`` holds *blocks*."""
    parts = []
    for tag, run in groupby(blocks, lambda block: block.tag):
        written = "".join(f"<{tag}>{_inner(block)}</{tag}>" for block in run)
        wrapper = {"li": "ul", "tr": "table"}.get(tag)
        parts.append(f"<{wrapper}>{written}</{wrapper}>" if wrapper else written)
    return f"<html><title>{escape(title)}</title><body><h1>{escape(title)}</h1><main>{''.join(parts)}</main>"


def _inner(block: Block) -> str:
    if block.tag == "tr":
        return "".join(f"<td>{escape(cell)}</td>" for cell in block.text.split("\t"))
    return block.html or escape(block.text)
