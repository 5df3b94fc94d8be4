"""A whole crawl of real pages beside a hand-written XPath spider: ``python -m benchmarks.throughput CORPUS``.

The site is the corpus's `news` pages, several times over, behind generated lists. Both spiders run
unthrottled with the same settings for concurrency, and write title, date and body. Times are of whole processes.
"""

from __future__ import annotations

import argparse
import html
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from training import corpus

from .harness import ENVIRONMENT, UNTHROTTLED, Server, count_lines, start_crawl, timed

_PAGE_SIZE = 40
_XPATH_SPIDER = """
import scrapy

class Manual(scrapy.Spider):
    name = "manual"

    async def start(self):
        yield scrapy.Request(self.url)

    def parse(self, response):
        yield from response.follow_all(xpath="//li/h2/a", callback=self.story)
        yield from response.follow_all(xpath="//a[@rel='next']")

    def story(self, response):
        yield {
            "url": response.url,
            "title": response.xpath("normalize-space(//h1)").get(),
            "datetime": response.xpath("//meta[@property='article:published_time']/@content").get(),
            "content": "\\n".join(p.xpath("normalize-space()").get() for p in response.xpath("//p")),
        }
"""


def real_site(folder: Path, copies: int) -> Server:
    labels = corpus.labels(folder, "news")
    pages = [corpus.page_bytes(folder, "news", label) for label in labels]
    # Under titles that are not theirs, the copies would rightly be taken for one notice.
    titles = [html.escape(label["title"] or "Story of the day") for label in labels]
    total = len(pages) * copies

    def page_at(path: str) -> bytes | None:
        kind, _, number = path.strip("/").partition("/")
        if not number.isdecimal():
            return None
        if kind == "story":
            # With their canonical links, the copies would rightly come out as one item.
            return stories[int(number) % len(pages)]
        numbers = range((int(number) - 1) * _PAGE_SIZE, min(int(number) * _PAGE_SIZE, total))
        rows = "".join(
            f'<li><h2><a href="/story/{n}">{titles[n % len(pages)]}</a></h2></li>' for n in numbers
        )
        pager = f'<a rel="next" href="/list/{int(number) + 1}">Next page</a>' if numbers.stop < total else ""
        return f"<h1>News</h1><ul>{rows}</ul>{pager}".encode()

    stories = [page.replace(b"canonical", b"x").replace(b"og:url", b"x") for page in pages]
    return Server(page_at)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--copies", type=int, default=6)
    options = parser.parse_args()
    url = real_site(options.corpus, options.copies).url + "/list/1"
    with tempfile.TemporaryDirectory() as name:
        spider, output = Path(name, "manual.py"), Path(name, "items.jsonl")
        spider.write_text(_XPATH_SPIDER)
        manual = [
            sys.executable,
            "-m",
            "scrapy",
            "runspider",
            spider,
            "-a",
            f"url={url}",
            "-o",
            output,
            "-L",
            "ERROR",
            "-s",
            "CONCURRENT_ITEMS=1",
        ]
        ours = partial(start_crawl, url, output, "--render", "never")
        rates = []
        for label, start in {
            "XPath spider": partial(subprocess.Popen, [*map(str, manual), *UNTHROTTLED], env=ENVIRONMENT),
            "the same three fields": partial(ours, "--fields", "title,datetime,content"),
            "all fields": ours,
            "all fields, no workers": partial(ours, "--workers", 0),
            "all fields, no compiled code": partial(ours, environment={"AUTOEXTRACT_COMPILED": "0"}),
        }.items():
            output.unlink(missing_ok=True)
            seconds, processor = timed(start)
            items = count_lines(output)
            rates.append((items / seconds, items / processor))
            print(
                f"{label}: {items} items, {rates[-1][0]:.0f} a second, ratio {rates[-1][0] / rates[0][0]:.2f};",
                f"by processor time {rates[-1][1]:.0f}, ratio {rates[-1][1] / rates[0][1]:.2f}",
                flush=True,
            )


if __name__ == "__main__":
    main()
