"""An output for each site or label."""

import csv
import gzip
import json
import sqlite3
from contextlib import closing

import pytest

from scrapy_autoextract.outputs.splitting import file_name
from tests.sites import FAST, Reply, listing, news, read_items, title


def customers(run, rows):
    with (run.folder / "sites.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("url", "Customer"), *rows])
    return "crawl", "--urls", "sites.csv", *FAST


def numbers(path):
    return sorted(int(item["title"].split()[-1]) for item in read_items(path))


def test_entry_on_two_customers_lists_reaches_both_once(serve, run, state):
    site = serve(news(9) | {"/a/": listing([5, 4, 3, 2, 1]), "/b/": listing([8, 7, 6, 5, 4])})
    command = *customers(run, [(site.url + "/a/", "Acme"), (site.url + "/b/", "Bolt")]), *state
    run.command(*command, "-o", "out/%(Customer)s.jsonl")
    site.pages.update({"/a/": listing([9, 5, 4, 3, 2, 1]), "/b/": listing([9, 8, 7, 6, 5, 4])})

    assert run.command(*command, "-o", "out/%(Customer)s.jsonl").status == 0

    assert numbers(run.folder / "out/Acme.jsonl") == [1, 2, 3, 4, 5, 9]
    assert numbers(run.folder / "out/Bolt.jsonl") == [4, 5, 6, 7, 8, 9]


@pytest.mark.parametrize("each", ["page", "row"])
def test_every_kind_of_file_is_split(serve, run, each):
    url = serve(news(5)).url + "/news/"
    command = customers(run, [(url, "Acme"), (url, "../Bolt"), (url, "")])
    endings = ".csv", ".json", ".xml", ".db", ".atom", ".parquet", "/"

    result = run.command(*command, "--each", each, *(f"-Oout/%(Customer)s{ending}" for ending in endings))

    assert result.status == 0
    names = "Acme", file_name("../Bolt"), "_"
    out = run.folder / "out"
    assert set(out.iterdir()) == {out / (name + ending) for name in names for ending in endings}
    for name in names:
        assert len(json.loads((out / f"{name}.json").read_bytes())) == 5
        assert len(list(csv.DictReader((out / f"{name}.csv").read_text("utf-8-sig").splitlines(True)))) == 5
        assert len(list((out / name).rglob("*.md"))) == 5
        with closing(sqlite3.connect(out / f"{name}.db")) as database:
            assert database.execute("SELECT count(*) FROM items").fetchone() == (5,)


def test_csv_of_each_site_is_appended_to_under_one_header(serve, run):
    sites = serve(news(2)), serve(news(3))
    for _ in range(2):
        run.command(
            "crawl",
            *(site.url + "/news/" for site in sites),
            *FAST,
            "--columns",
            "title",
            "-o",
            "%(site)s.csv",
        )

    lines = (run.folder / f"127.0.0.1_{sites[0].server_port}.csv").read_text("utf-8-sig").splitlines()
    assert sorted(lines) == [title(1), title(1), title(2), title(2), "title"]


def test_project_feed_keeps_its_options_and_a_spiders_own_site(serve, run):
    site = serve(news(2))
    feeds = {"%(name)s-%(site)s.jsonl.gz": {"format": "jsonl", "fields": ["title"], "postprocessing": ["scrapy.extensions.postprocessing.GzipPlugin"]}}  # fmt: skip
    code = f"class S(auto.AutoSpider):\n name = 'n'; start_urls = ['{site.url}/news/']\n"

    for own in "", " site = 'mine'":
        run.spider(code + own, "-s", f"FEEDS={json.dumps(feeds)}")

    for name in f"127.0.0.1_{site.server_port}", "mine":
        lines = gzip.decompress((run.folder / f"n-{name}.jsonl.gz").read_bytes()).splitlines()
        assert sorted(map(json.loads, lines), key=str) == [{"title": title(1)}, {"title": title(2)}]


def test_outputs_may_outnumber_the_file_handles(serve, run):
    url = serve(news(1)).url + "/story/1.html"
    command = customers(run, [(url, f"c{n}") for n in range(200)])
    outputs = [f"-oout/%(Customer)s.{ending}" for ending in ("jsonl", "atom", "parquet", "db")]
    code = "import resource, sys; resource.setrlimit(resource.RLIMIT_NOFILE, (150, 150))\n"

    result = run.run(
        "-c", code + "from scrapy_autoextract.cli import main; sys.exit(main())", *command, *outputs
    )

    assert (result.status, len(list((run.folder / "out").iterdir()))) == (0, 800)
    assert all(numbers(path) == [1] for path in run.folder.glob("out/*.jsonl"))


def test_items_of_an_output_that_failed_come_again(serve, run):
    site = serve(news(4))
    command = (
        *customers(run, [(site.url + "/news/", "Acme")]),
        "--state",
        "s.db",
        "-o",
        "out/%(Customer)s.jsonl",
    )
    page, blocker = site.pages["/news/"], run.folder / "out"
    site.pages["/news/"] = lambda _: blocker.touch() or Reply(page)
    assert run.command(*command).status == 1
    blocker.unlink()
    site.pages["/news/"] = page

    run.command(*command)

    assert numbers(run.folder / "out/Acme.jsonl") == [1, 2, 3, 4]


def test_any_label_is_one_short_name_of_its_own():
    labels = [
        "..",
        ".",
        "a/b",
        "a\\b",
        "a:b",
        "a-b",
        "/etc",
        "nul",
        "a.",
        "_",
        "",
        "%(site)s",
        "长" * 300,
        "a\n",
        "a",
    ]

    names = list(map(file_name, labels))

    assert len(set(names)) == len(labels)
    assert not [n for n in names if set(n) & set("/\\:%\n") or n.strip(".") != n or len(n.encode()) > 200]
