"""The hints file of a served view, with the earlier states that Undo goes back to."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..extraction.hints.files import bytes_of, encoded, read_if_any, text_of, write

if TYPE_CHECKING:
    from pathlib import Path


class HintsFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.start_again()

    def start_again(self) -> None:
        """Take the file as it is now, and forget its earlier states."""
        self.hints = self.first_hints = read_if_any(self.path)
        self._states = [self._content()]

    @property
    def text(self) -> str:
        return text_of(self._states[-1] or b"")

    @property
    def saves(self) -> int:
        return len(self._states) - 1

    @property
    def was_edited(self) -> bool:
        """Whether another program has changed the file."""
        return self._content() != self._states[-1]

    def save(self, text: str) -> None:
        self._put([*self._states, encoded(text, like=self._states[-1] or b"")])

    def undo(self, *, everything: bool) -> None:
        self._put(self._states[: 1 if everything else max(self.saves, 1)])

    def _put(self, states: list[bytes | None]) -> None:
        if states[-1] is None:
            self.path.unlink(missing_ok=True)
        else:
            write(self.path, states[-1])
        self._states, self.hints = states, read_if_any(self.path)

    def _content(self) -> bytes | None:
        return bytes_of(self.path) if self.path.exists() else None
