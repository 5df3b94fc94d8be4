"""What `crawl` adds to the command, and how a WARC file's cost grows: ``python -m benchmarks.delivery``."""

from __future__ import annotations

import argparse
import io
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import psutil
from warcio import StatusAndHeaders, WARCWriter

from scrapy_autoextract.demo import DemoServer

from .harness import count_lines, memory_of

_COMMAND = [sys.executable, "-m", "scrapy_autoextract"]
_SCRIPT = (
    "import sys, scrapy_autoextract as auto\nfor item in auto.crawl(sys.argv[1]): print(item, flush=True)"
)


def seconds_to_first_line(command: list[str]) -> float:
    began = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        assert process.stdout and process.stdout.readline()
        seconds = time.perf_counter() - began
        process.communicate()
    return seconds


def first_item(url: str) -> None:
    commands = [*_COMMAND, "crawl", url], [sys.executable, "-c", _SCRIPT, url]
    rounds = [[seconds_to_first_line(command) for command in commands] for _ in range(3)]
    command, script = map(median, zip(*rounds, strict=True))
    print(f"first item: the command {command:.1f} s, crawl() {script:.1f} s, ratio {script / command:.2f}")


def archive(pages: list[str], count: int, folder: Path) -> tuple[float, float]:
    """Return the seconds and the most megabytes that it takes to read an archive of *count* pages."""
    path, output = folder / "pages.warc.gz", folder / "pages.jsonl"
    with path.open("wb") as file:
        writer = WARCWriter(file)
        for n in range(count):
            headers = StatusAndHeaders("200 OK", [("Content-Type", "text/html")], "HTTP/1.1")
            body = io.BytesIO(pages[n % len(pages)].encode())
            url = f"https://gazette.example/{n}"
            writer.write_record(writer.create_warc_record(url, "response", body, http_headers=headers))
    began, memory = time.perf_counter(), 0.0
    with output.open("wb") as lines, psutil.Popen([*_COMMAND, "detail", path], stdout=lines) as process:
        while process.poll() is None:
            memory = max(memory, memory_of(process))
            time.sleep(0.2)
    seconds = time.perf_counter() - began
    print(f"{count_lines(output)} of {count} pages in {seconds:.1f} s and {memory:.0f} MB", flush=True)
    return seconds, memory


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=2000, help="of the smaller archive")
    count = parser.parse_args().pages
    with DemoServer() as demo, tempfile.TemporaryDirectory() as name:
        first_item(demo.url + "/news/")
        pages = [page for path, page in demo.pages.items() if path.startswith("/news/20")]
        small, large = (archive(pages, size, Path(name)) for size in (count, 10 * count))
    print(
        f"ten times the pages: {large[0] / small[0]:.1f} times the time, {large[1] / small[1]:.2f} the memory"
    )


if __name__ == "__main__":
    main()
