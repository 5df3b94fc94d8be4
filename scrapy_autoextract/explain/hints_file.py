"""Keeps the clicks of a served view at the end of the hints file."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..extraction.hints.files import bytes_of, read_if_any, replace_end

if TYPE_CHECKING:
    from pathlib import Path


class HintsFile:
    """What the file held before the first click is never rewritten."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.start_again()

    def start_again(self) -> None:
        """Treat everything now in the file as the user's own text, which is never rewritten."""
        self.hints = read_if_any(self.path)
        self._original = self._written = self._content()

    @property
    def was_edited(self) -> bool:
        """Whether another program has changed the file."""
        return self._content() != self._written

    def save(self, tables: str) -> None:
        """Put *tables* in place of those that were last saved."""
        if tables or self._original is not None:
            replace_end(self.path, self._original or b"", tables)
        else:
            self.path.unlink(missing_ok=True)
        self._written, self.hints = self._content(), read_if_any(self.path)

    def _content(self) -> bytes | None:
        return bytes_of(self.path) if self.path.exists() else None
