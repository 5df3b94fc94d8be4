"""Ways to write a file that keep no handle open, so that a crawl may have any number of them."""

from __future__ import annotations

import io
import os
import shutil
from contextlib import contextmanager
from typing import IO, TYPE_CHECKING, Any

from .writing import OutputError

if TYPE_CHECKING:
    from collections.abc import Iterator
    from pathlib import Path


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OutputError(f"cannot write to {path}: {error.strerror or error}") from None


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Yield a file that takes the place of *path* once it is whole. Until then its name is hidden."""
    with writing_to(path):
        target = path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".{target.name[:50]}.{os.getpid()}.part")
        try:
            with draft.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


class AppendedFile(io.RawIOBase):
    """Opens its file for each write."""

    def __init__(self, path: Path, *, overwrite: bool) -> None:
        self._path, self.name = path, str(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.open("wb" if overwrite else "ab").close()

    def writable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True  # the exporters ask this before they call `tell`

    def tell(self) -> int:
        return self._path.stat().st_size

    def write(self, data: Any) -> int:
        with self._path.open("ab") as file:
            return file.write(data)

    def sync(self) -> None:
        with self._path.open("ab") as file:
            os.fsync(file.fileno())
