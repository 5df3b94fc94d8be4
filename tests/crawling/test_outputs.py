"""An item is done only once it is stored, and what is stored can be read."""

import csv
import gzip
import json
import resource
import socket
import subprocess
from xml.etree import ElementTree

import pytest

from scrapy_autoextract.options.settings import SettingError
from scrapy_autoextract.outputs.appending import prepare_for_appending
from tests.sites import FAST, article, news, paragraphs, read_items, wait_until

DAILY = "--state", "state.db"


def rows(path, **options):
    csv.field_size_limit(10**6)
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, **options))


def size_limit(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def test_full_disk_stops_the_crawl_with_one_message(serve, run):
    site, output = serve(news(60)), run.folder / "all.jsonl"
    output.write_text(json.dumps({"title": "old 0", "padding": "x" * 2_000_000}) + "\n")
    options = {"output": output, "stderr": subprocess.PIPE, "text": True, "preexec_fn": size_limit(2_003_000)}

    with run.start_crawl(site.url + "/news/", *DAILY, **options) as crawl:
        log = crawl.stderr.read()

    assert (crawl.returncode, log.count("cannot write to"), "Traceback" in log) == (1, 1, False)
    assert run.start_crawl(site.url + "/news/", *DAILY, output=output).wait() == 0
    assert {int(item["title"].split()[-1]) for item in read_items(output)} == set(range(61))


def test_closed_pipe_marks_nothing_done(serve, run):
    site = serve(news(6))
    with run.start_crawl(site.url + "/news/", *DAILY, output="-", stdout=subprocess.PIPE) as crawl:
        crawl.stdout.close()

    assert crawl.returncode == 1
    assert run.crawl(site.url + "/news/", *DAILY).numbers == list(range(1, 7))


def test_item_that_the_feed_cannot_encode_comes_again(serve, run):
    site = serve(
        news(4)
        | {"/story/2.html": article(2, lines=[*paragraphs(2), "It passed at last \N{GRINNING FACE}."])}
    )
    flags = "crawl", site.url + "/news/", *FAST, *DAILY, "-o", "a.csv", "-s", "FEED_EXPORT_ENCODING=gbk"

    first = run.command(*flags)

    assert first.status == 1 and "story/2.html: its item cannot be written" in first.log
    assert run.crawl(site.url + "/news/", *DAILY).numbers == [2]


@pytest.mark.parametrize(
    "flags",
    [
        ["-O", "nowhere://bucket/a.jsonl"],
        ["-s", "FEED_EXPORT_BATCH_ITEM_COUNT=2"],
        ["-O", "file/a.jsonl"],
        ["--report", "file/report.json"],
    ],
)
def test_output_that_cannot_work_is_refused_before_the_crawl(serve, run, flags):
    site = serve(news(4))
    (run.folder / "file").write_text("")

    result = run.crawl(site.url + "/news/", *DAILY, *flags)

    assert (result.status, site.paths, "Traceback" in result.log) == (2, [], False)


def test_report_that_cannot_be_written_fails_the_run(serve, run):
    assert run.crawl(serve(news(4)).url + "/news/", "--report", "/dev/full").status == 1


def test_full_state_stops_the_crawl_and_loses_nothing(serve, run):
    site = serve(news(300, size=100))
    options = {
        "stdout": subprocess.PIPE,
        "stderr": subprocess.PIPE,
        "text": True,
        "preexec_fn": size_limit(150_000),
    }
    with run.start_crawl(site.url + "/news/", *DAILY, output="-", **options) as crawl:
        out, log = crawl.communicate()

    assert (crawl.returncode, log.count("as crawl state"), "Traceback" in log) == (1, 1, False)
    items = [*map(json.loads, out.splitlines()), *run.crawl(site.url + "/news/", *DAILY).items]
    assert len({item["id"] for item in items}) == 300


def test_damaged_state_is_refused(serve, run):
    site, path = serve(news(40)), run.folder / "state.db"
    run.crawl(site.url + "/news/", *DAILY)
    data = path.read_bytes()
    path.write_bytes(data[:8192] + b"\xff" * 8192 + data[16384:])

    result = run.crawl(site.url + "/news/", *DAILY)

    assert result.status == 2 and result.log.count("\n") == 1 and "as crawl state" in result.log


@pytest.mark.parametrize("comes_back", [True, False])
def test_redis_outage_is_waited_out_or_fails_the_run(serve, run, redis_server, comes_back):
    site = serve(news(40, size=20))
    launcher = (
        "-c",
        "import sys; from scrapy_autoextract import cli; from scrapy_autoextract.state import redis;"
        f"redis.OUTAGE_SECONDS = {60 if comes_back else 1}; sys.exit(cli.main(sys.argv[1:]))",
    )
    flags = site.url + "/news/", "--state", redis_server.url, "--lease-time", "3", "-s", "DOWNLOAD_DELAY=0.05"
    with run.start_crawl(*flags, launcher=launcher, stderr=subprocess.PIPE, text=True) as crawl:
        wait_until(lambda: len(site.seen) > 10)
        redis_server.stop()
        assert "Redis does not answer" in crawl.stderr.readline()
        if comes_back:
            redis_server.start()
        log = crawl.stderr.read()

    assert (crawl.returncode, "Traceback" in log) == (0 if comes_back else 1, False)
    assert len({item["id"] for item in read_items(run.items)}) == 40 or "has not answered" in log


def test_state_address_with_an_unknown_scheme_is_refused(run):
    with socket.create_server(("127.0.0.1", 0)) as unused:
        place = f"127.0.0.1:{unused.getsockname()[1]}"
        result = run.crawl(f"http://{place}/", "--state", f"valkey://:madeup@{place}/0")

    assert (result.status, "redis://" in result.log, "madeup" in result.log) == (2, True, False)
    assert list(run.folder.iterdir()) == []


def test_appended_csv_follows_its_own_header_and_separator(serve, run):
    path = run.folder / "a.csv"
    path.write_text("Note;Title;URL\r\nmine;old;x", encoding="utf-8-sig", newline="")

    result = run.command("crawl", serve(news(1)).url + "/story/1.html", *FAST, "-o", path)

    old, new = rows(path, delimiter=";")
    assert (old["Note"], new["Note"], new["Title"][-1], new["URL"][-7:]) == ("mine", "", "1", "/1.html")
    assert result.log.count("has no column for datetime") == 2  # in the log and in the table


def test_columns_are_chosen_and_long_cells_warned_of(serve, run):
    site = serve({"/story/1.html": article(1, lines=[f"{n} {paragraphs(1)[0]}" for n in range(400)])})

    result = run.crawl(site.url + "/story/1.html", "-O", "a.csv", "--columns", "content,product,url")

    columns = list(rows(run.folder / "a.csv")[0])
    assert (columns[:3], columns[-1]) == (["content", "product.name", "product.price"], "url")
    assert ["32,767" in warning for warning in result.report["warnings"]] == [True]


@pytest.mark.parametrize(
    ("tail", "kept"),
    [
        (b'3,"cut in\r\na quoted', b""),
        (b'3,"cut after a line\n', b""),
        (b"3", b""),
        (b'3,"a ""b"""', b'3,"a ""b"""\r\n'),
    ],
)
def test_csv_cut_in_a_row_is_mended(tmp_path, tail, kept):
    path, whole = tmp_path / "a.csv", b'n,text\r\n1,"two\r\nlines"\r\n2,plain\r\n'
    path.write_bytes(whole + tail)

    prepare_for_appending(path, {"format": "csv", "encoding": "utf-8"})

    assert path.read_bytes() == whole + kept


@pytest.mark.parametrize(
    ("data", "options"),
    [
        (b"[]", {"format": "json"}),
        (b"<items/>", {"format": "xml"}),
        (gzip.compress(b"a,b\r\n"), {"format": "csv", "postprocessing": ["gzip"]}),
        (gzip.compress(b"{}\n")[:-6], {"format": "jsonl", "postprocessing": ["gzip"]}),
    ],
    ids=["json", "xml", "gzipped csv", "cut gzip"],
)
def test_appending_that_would_break_a_file_is_refused(tmp_path, data, options):
    (tmp_path / "a").write_bytes(data)

    with pytest.raises(SettingError, match="cannot append"):
        prepare_for_appending(tmp_path / "a", options)
    assert (tmp_path / "a").read_bytes() == data


def test_xml_survives_control_characters(serve, run):
    site = serve(
        {"/story/1.html": article(1, lines=[*paragraphs(1), "Pasted\x08 from a word processor, as it was."])}
    )

    run.crawl(site.url + "/story/1.html", "-O", "a.xml")

    assert "Pasted from a word" in ElementTree.parse(run.folder / "a.xml").findtext("item/content")
