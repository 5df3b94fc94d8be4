"""Memory, crashes and workers on a large generated site: ``python -m benchmarks.large_crawl``."""

from __future__ import annotations

import argparse
import os
import random
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import sqlalchemy

from .harness import count_lines, generated_site, good_urls, start_crawl, wait_for_lines


def peak_memory(articles: int, url: str, folder: Path) -> float:
    output = folder / f"{articles}.jsonl"
    peak = _peak_megabytes(start_crawl(url, output, "--state", folder / f"{articles}.db"))
    print(f"{articles} articles: {_tally(output)}, peak memory {peak:.0f} MB", flush=True)
    return peak


def recheck(articles: int, url: str, folder: Path) -> None:
    state, output = folder / f"{articles}.db", folder / "rechecked.jsonl"
    size = state.stat().st_size // articles
    peak = _peak_megabytes(start_crawl(url, output, "--state", state, "--recheck", "all"))
    print(
        f"recheck: {count_lines(output)} items, peak memory {peak:.0f} MB; state {size} bytes a page",
        flush=True,
    )


def _peak_megabytes(crawl: subprocess.Popen[bytes]) -> float:
    return os.wait4(crawl.pid, 0)[2].ru_maxrss * 1024 / 1e6


def killed_five_times(articles: int, folder: Path, postgresql: str | None) -> None:
    output, url = folder / "killed.jsonl", generated_site(articles).url + "/list/1"
    databases = [f"sqlite:///{folder}/items.db", *filter(None, [postgresql])]
    flags = ["--state", folder / "killed.db", *(part for database in databases for part in ("-o", database))]
    chance = random.Random(0)
    for lines in sorted(chance.sample(range(articles * 9 // 10), 5)):
        with start_crawl(url, output, *flags) as crawl:
            wait_for_lines(output, lines, crawl)
            time.sleep(chance.random())
            crawl.kill()
    start_crawl(url, output, *flags).wait()
    print(f"killed five times: {_tally(output)}", flush=True)
    for database in databases:
        with sqlalchemy.create_engine(database).connect() as connection:
            rows = connection.exec_driver_sql("SELECT count(*) FROM items").scalar()
        print(f"  {database.partition(':')[0]}: {rows} rows", flush=True)


def one_of_two_workers_killed(articles: int, folder: Path) -> None:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    outputs, url = [folder / "one.jsonl", folder / "two.jsonl"], generated_site(articles).url + "/list/1"
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as redis:
        time.sleep(1)
        victim, survivor = (start_crawl(url, out, "--state", f"redis://127.0.0.1:{port}") for out in outputs)
        wait_for_lines(outputs[0], articles // 5, victim)
        victim.kill()
        survivor.wait()
        redis.terminate()
    print(f"two Redis workers, one killed after {len(good_urls(outputs[0]))}: {_tally(*outputs)}", flush=True)


def _tally(*outputs: Path) -> str:
    urls = good_urls(*outputs)
    return f"{len(set(urls))} distinct items, {len(urls) - len(set(urls))} repeats"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--articles", type=int, default=20_000)
    parser.add_argument(
        "--postgresql", metavar="URL", help="An empty database, such as postgresql+psycopg://..."
    )
    parser.add_argument("--only", choices=["memory", "kills", "workers"])
    options = parser.parse_args()
    articles = options.articles
    with tempfile.TemporaryDirectory() as name:
        if options.only in (None, "memory"):
            urls = {count: generated_site(count).url + "/list/1" for count in (articles // 10, articles)}
            small, large = (peak_memory(count, url, Path(name)) for count, url in urls.items())
            print(f"memory ratio: {large / small:.2f}", flush=True)
            recheck(articles, urls[articles], Path(name))
        if options.only in (None, "kills"):
            killed_five_times(articles, Path(name), options.postgresql)
        if options.only in (None, "workers"):
            one_of_two_workers_killed(articles, Path(name))


if __name__ == "__main__":
    main()
