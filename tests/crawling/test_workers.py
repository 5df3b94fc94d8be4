"""Extraction in other processes."""

import os

import pytest

from scrapy_autoextract.plugin.workers import usable_cores
from tests.sites import news


@pytest.mark.parametrize(
    ("files", "cores"),
    [
        ({}, 8),
        ({"cpu.max": "max 100000"}, 8),
        ({"cpu.max": "250000 100000"}, 2),
        ({"cpu.max": "50000 100000"}, 1),
        ({"cpu/cpu.cfs_quota_us": "300000", "cpu/cpu.cfs_period_us": "100000"}, 3),
        ({"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 8),
    ],
)
def test_containers_limit_is_respected(tmp_path, monkeypatch, files, cores):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(8), raising=False)
    (tmp_path / "cpu").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text + "\n")

    assert usable_cores(tmp_path) == cores


def test_small_crawl_starts_no_worker_and_workers_change_no_item(serve, run):
    code = f"""
        from scrapy_autoextract.plugin import workers
        exchange = workers.Workers._exchange
        workers.Workers._exchange = lambda *given: print("worker") or exchange(*given)
        class Own(auto.AutoSpider):
            name, start_urls = "own", ["{serve(news(8)).url}/news/"]
    """

    alone, shared = run.spider(code), run.spider(code, "-a", "workers=2")

    items = [
        sorted(({**item, "fetched_at": None} for item in result.items), key=lambda item: item["id"])
        for result in (alone, shared)
    ]
    assert (len(items[0]), items[0]) == (8, items[1])
    assert (alone.out.count("worker"), shared.out.count("worker")) == (0, 10)
