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

from .harness import generated_site, good_urls, start_crawl, wait_for_lines


def peak_memory(articles: int, folder: Path) -> float:
    output, url = folder / f"{articles}.jsonl", generated_site(articles).url + "/list/1"
    crawl = start_crawl(url, output, "--state", folder / f"{articles}.db")
    peak = os.wait4(crawl.pid, 0)[2].ru_maxrss * 1024 / 1e6
    print(f"{articles} articles: {_tally(output)}, peak memory {peak:.0f} MB", flush=True)
    return peak


def killed_five_times(articles: int, folder: Path) -> None:
    output, url = folder / "killed.jsonl", generated_site(articles).url + "/list/1"
    chance = random.Random(0)
    for lines in sorted(chance.sample(range(articles * 9 // 10), 5)):
        with start_crawl(url, output, "--state", folder / "killed.db") as crawl:
            wait_for_lines(output, lines, crawl)
            time.sleep(chance.random())
            crawl.kill()
    start_crawl(url, output, "--state", folder / "killed.db").wait()
    print(f"killed five times: {_tally(output)}", flush=True)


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
    articles = parser.parse_args().articles
    with tempfile.TemporaryDirectory() as name:
        small, large = (peak_memory(count, Path(name)) for count in (articles // 10, articles))
        print(f"memory ratio: {large / small:.2f}", flush=True)
        killed_five_times(articles, Path(name))
        one_of_two_workers_killed(articles, Path(name))


if __name__ == "__main__":
    main()
