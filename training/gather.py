"""Finds the pages of our labels in clones of their sources: ``python -m training.gather CORPUS CLONE...``."""

from __future__ import annotations

import argparse
import gzip
import json
import sys
import zlib
from collections import Counter
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Iterator

    from .corpus import Label

LABELS = Path(__file__).parent / "labels"
_LARGEST_PAGE = 20 << 20


def gather(corpus: Path, clones: list[Path], labels: Path = LABELS) -> list[Label]:
    """Add to *corpus* each labelled page that is in one of *clones*. Return the labels whose page it still lacks."""
    sets = {
        path.stem: list(map(json.loads, path.read_bytes().splitlines())) for path in labels.glob("*.jsonl")
    }
    wanted = {label["sha256"] for rows in sets.values() for label in rows}
    pages = {digest: page for page in _files(clones) if (digest := sha256(page).hexdigest()) in wanted}
    missing = []
    for name, rows in sorted(sets.items()):
        (corpus / name / "pages").mkdir(parents=True, exist_ok=True)
        with (corpus / name / "labels.jsonl").open("w", encoding="utf-8") as out:
            for label in rows:
                path = corpus / name / "pages" / f"{label['id']}.html.gz"
                if label["sha256"] in pages:
                    path.write_bytes(gzip.compress(pages[label["sha256"]], mtime=0))
                if path.exists():
                    print(json.dumps(label, ensure_ascii=False), file=out)
                else:
                    missing.append(label)
    return missing


def _files(clones: list[Path]) -> Iterator[bytes]:
    """Yield each file, unpacked if it is gzipped, and also with the line ends that Git may have changed."""
    for path in (path for clone in clones for path in clone.rglob("*")):
        if ".git" in path.parts or not path.is_file() or path.stat().st_size > _LARGEST_PAGE:
            continue
        data = path.read_bytes()
        if path.suffix == ".gz":
            try:
                data = zlib.decompressobj(wbits=31).decompress(data, _LARGEST_PAGE)
            except zlib.error as error:
                print(f"{path} is left out: {error}", file=sys.stderr)
        yield data
        if b"\r\n" in data:
            yield data.replace(b"\r\n", b"\n")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.gather", description=__doc__)
    parser.add_argument("corpus", type=Path, help="where to write the sets `lists` and `boards`")
    parser.add_argument(
        "clones", type=Path, nargs="*", help="folders to search; with none, the sources are listed"
    )
    options = parser.parse_args()
    for clone in options.clones:
        if not clone.is_dir():
            parser.error(f"{clone} is not a folder")
    missing = gather(options.corpus, options.clones)
    sources = Counter((label["source"]["repo"], label["source"]["commit"]) for label in missing)
    for (repo, commit), count in sources.most_common():
        print(f"https://github.com/{repo} {commit}: {count} missing")
    sys.exit(f"{len(missing)} labelled pages were not found." if missing else None)


if __name__ == "__main__":
    main()
