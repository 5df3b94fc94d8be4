"""What commit c8390ff stored opens with nothing lost or repeated. See tests/released/write.py."""

import csv
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.sites import FAST, news

FORMAT_1 = Path(__file__).parents[1] / "released" / "format_1"
START = "http://gazette.test/news/"


def restore(run, name):
    shutil.copytree(FORMAT_1 / name, run.folder, dirs_exist_ok=True)


def go_on(run, site, *flags, start=START, launcher=("-m", "scrapy_autoextract")):
    command = "crawl", start, *FAST, "-o", "items.csv", *flags
    return run.run(*launcher, *command, env={"http_proxy": site.url})


def stories(run):
    with (run.folder / "items.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file, strict=True))
    assert all(None not in row and row["status"] == "ok" for row in rows)
    return sorted(int(row["title"].split()[-1]) for row in rows)


@pytest.mark.parametrize("name", ["finished", "killed", "redis_finished", "redis_killed"])
def test_state_goes_on(serve, run, request, name):
    restore(run, name)
    state = request.getfixturevalue("redis_url") if "redis" in name else "state.db"

    result = go_on(run, serve(news(33)), "--state", state)

    assert (result.status, stories(run)) == (0, list(range(1, 34)))
    assert "items.csv has no column for" in result.log and "id" in result.log
    assert go_on(run, serve(news(33)), "--state", state).status == 0
    assert stories(run) == list(range(1, 34))


def test_paused_job_resumes(serve, run):
    restore(run, "paused_job")

    assert go_on(run, serve(news(30)), "-s", "JOBDIR=job").status == 0
    assert stories(run) == [n for n in range(1, 31) if n != 27]  # which had failed in the same run


def test_stored_password_is_removed(serve, run):
    restore(run, "password")
    assert b"madeup123" in (run.folder / "state.db").read_bytes()

    go_on(run, serve(news(30)), "--state", "state.db", start=START.replace("//", "//reader:madeup123@"))

    assert stories(run) == list(range(1, 31))
    assert b"madeup123" not in (run.folder / "state.db").read_bytes()


def test_site_that_had_been_healthy_is_warned_of(serve, run):
    restore(run, "finished")

    assert "used to yield" in go_on(run, serve({"/news/": "<p>Closed</p>"}), "--state", "state.db").log


@pytest.mark.parametrize("name", ["killed", "redis_killed"])
def test_migration_that_is_killed_runs_again(serve, run, request, name):
    restore(run, name)
    state, site = request.getfixturevalue("redis_url") if "redis" in name else "state.db", serve(news(30))
    dying = (
        "import os, sys; from scrapy_autoextract import cli; from scrapy_autoextract.state import migrations;"
        "migrations.Migration.note = lambda *_: os._exit(9); cli.main(sys.argv[1:])"
    )

    assert go_on(run, site, "--state", state, launcher=("-c", dying)).status == 9
    assert go_on(run, site, "--state", state).status == 0
    assert stories(run) == list(range(1, 31))


def test_migrated_state_says_its_format(serve, run):
    restore(run, "finished")
    go_on(run, serve(news(30)), "--state", "state.db")

    with closing(sqlite3.connect(run.folder / "state.db")) as database:
        assert database.execute("PRAGMA user_version").fetchone() == (3,)
