"""What rendering costs, and whether it lasts: ``python -m benchmarks.rendering``."""

from __future__ import annotations

import argparse
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import median

import psutil

from .harness import count_lines, generated_site, good_urls, memory_of, start_crawl, timed


def auto_against_always(articles: int, folder: Path) -> None:
    url = generated_site(articles, scripted=("list",)).url + "/list/1"
    seconds = {}
    for mode in "auto", "always":
        seconds[mode], _ = timed(partial(start_crawl, url, folder / f"{mode}.jsonl", "--render", mode))
        print(
            f"{mode}: {len(good_urls(folder / f'{mode}.jsonl'))} items in {seconds[mode]:.1f} s", flush=True
        )
    print(f"auto is {seconds['always'] / seconds['auto']:.1f} times as fast", flush=True)


def long_run(articles: int, folder: Path) -> None:
    output = folder / "long.jsonl"
    crawl = start_crawl(generated_site(articles, scripted=("list", "story")).url + "/list/1", output)
    process, killed = psutil.Process(crawl.pid), False
    by_tenth: dict[int, list[float]] = {}
    while crawl.poll() is None:
        done = count_lines(output)
        if 0 < done < articles:
            by_tenth.setdefault(10 * done // articles, []).append(memory_of(process))
        if not killed and done > articles // 2:
            (driver,) = process.children()
            driver.children()[0].kill()
            killed = True
        time.sleep(1)
    print("median MB in each tenth of the run:", *(f"{median(samples):.0f}" for samples in by_tenth.values()))
    print(f"browser killed: {killed}; {len(set(good_urls(output)))} of {articles} items", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=1000)
    parser.add_argument("--only", choices=["speed", "long"], help="run one of the two")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        if options.only != "long":
            auto_against_always(options.pages // 5, Path(name))
        if options.only != "speed":
            long_run(options.pages, Path(name))


if __name__ == "__main__":
    main()
