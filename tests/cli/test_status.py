"""`autoextract status`."""

import json
import threading

import pytest

from tests.sites import Reply, article, news, wait_until


def conditions(run, address):
    sites = json.loads(run.command("status", address, "--json").out)
    return {start: site["condition"] for start, site in sites.items()}


def test_table_gives_the_cause_and_the_next_step(serve, run, state):
    good, bad = serve(news(4)), serve({"/news/": Reply("<h1>Closed for works</h1>", 502)})
    run.crawl(good.url + "/news/", bad.url + "/news/", *state)

    table = run.command("status", state[1], "--strict")

    rows = [(line.split()[0], line.split()[-1]) for line in table.out.splitlines()[1:] if line[0] != " "]
    assert (table.status, rows) == (3, [("broken", bad.url + "/news/"), ("ok", good.url + "/news/")])
    assert "the site's server has a fault (HTTP 502)" in table.out and "Closed for works" in table.out
    assert f"autoextract detail {bad.url}/news/" in table.out


def test_start_url_that_is_no_longer_crawled_does_not_count(serve, run, state):
    site = serve(news(4))
    run.crawl(site.url + "/nwes/", *state)
    run.crawl(site.url + "/news/", *state)

    assert conditions(run, state[1]) == {site.url + "/nwes/": "retired", site.url + "/news/": "ok"}
    assert run.command("status", state[1], "--strict").status == 0


def test_jobs_that_take_turns_on_one_state_both_count(serve, run):
    site = serve(news(4))
    for path in ("/gone/", "/news/") * 2:
        run.crawl(site.url + path, "--state", "state.db")

    assert conditions(run, "state.db") == {site.url + "/gone/": "broken", site.url + "/news/": "ok"}


def test_running_crawl_shows_its_progress_and_a_killed_one_leaves_a_trace(serve, run, state):
    released = threading.Event()
    site = serve(news(4) | {"/story/1.html": Reply(status=403)})
    site.pages["/story/2.html"] = lambda _: released.wait(90) and article(2)
    crawl = run.start_crawl(site.url + "/news/", *state, "--hold-time", "0")

    def status():
        return run.command("status", state[1]).out

    try:
        wait_until(lambda: "this run so far: 1 list page, 2 items, 1 failure" in status())
        assert "A crawl has been running" in status()
    finally:
        crawl.kill()
        crawl.wait()
        released.set()
    wait_until(lambda: "was killed" in status())
    assert run.command("status", state[1], "--strict").status == 3

    site.pages = news(4)
    run.crawl(site.url + "/news/", *state)
    after = run.command("status", state[1], "--strict")
    assert after.status == 0 and "1 earlier run did not finish" in after.out


def test_failed_output_belongs_to_the_run_and_its_items_are_not_counted(serve, run):
    site = serve(news(4))
    assert run.start_crawl(site.url + "/news/", "--state", "state.db", output="/dev/full:jsonl").wait() == 1

    result = run.command("status", "state.db", "--json", "--strict")

    (row,) = json.loads(result.out).values()
    assert (result.status, row["condition"], row["runs"][-1]["items"]) == (3, "ok", 0)
    assert "No space left" in row["last_run"]["errors"][0]


@pytest.mark.parametrize("name", ["notes.db", "missing.db"])
def test_status_of_something_else_is_refused(run, name):
    (run.folder / "notes.db").write_text("my notes\n" * 200)

    assert run.command("status", name).status == 2
    assert [path.name for path in run.folder.iterdir()] == ["notes.db"]
