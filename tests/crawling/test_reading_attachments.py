"""`--read-attachments` fills `files`."""

import pytest

from scrapy_autoextract.crawling.attachments import MOST_FILES
from tests.sites import Reply, article, news, paragraphs

FLAGS = "--read-attachments", "--state", "state.db", "--recheck", "all"


def terms(day, **headers):
    text = rf"{{\rtf1\ansi The works include the removal of asbestos.\par Bids must arrive by {day} May.\par Deposit: 500\par}}"
    return Reply(text, type="application/rtf", headers=headers)


@pytest.fixture
def site(serve):
    links = '<a href="/files/terms.rtf">Terms</a> <a href="/files/plan.pdf">Plan</a>'
    return serve(
        news(3) | {"/story/2.html": article(2, lines=[*paragraphs(2), links]), "/files/terms.rtf": terms(12)}
    )


def test_match_and_schema_look_in_files_and_a_dead_file_costs_no_item(site, run):
    result = run.crawl(
        site.url + "/news/", "--read-attachments", "--match", "ASBESTOS", "--schema", "deposit:int"
    )

    (item,) = result.items
    assert [(file["name"], file["status"]) for file in item["files"]] == [
        ("terms.rtf", "ok"),
        ("plan.pdf", "http_404"),
    ]
    assert (item["status"], item["extra"], list(result.site["failures"])) == (
        "ok",
        {"deposit": 500},
        ["attachment"],
    )


def test_replaced_file_is_an_edit_and_a_failing_one_is_not(site, quick):
    quick.crawl(site.url + "/news/", *FLAGS)
    site.pages["/files/terms.rtf"] = Reply(status=503)
    assert quick.crawl(site.url + "/news/", *FLAGS).items == []
    site.pages["/files/terms.rtf"] = terms(19)

    (item,) = quick.crawl(site.url + "/news/", *FLAGS).items

    assert item["changes"] == {
        "files": {"added": ["Bids must arrive by 19 May."], "removed": ["Bids must arrive by 12 May."]}
    }


def test_unchanged_file_costs_a_conditional_request(site, quick):
    site.pages["/files/terms.rtf"] = lambda handler: (
        Reply(status=304) if handler.headers["If-None-Match"] == "v1" else terms(12, ETag="v1")
    )

    runs = [quick.crawl(site.url + "/news/", *FLAGS).numbers for _ in range(3)]

    conditions = [seen.headers.get("if-none-match") for seen in site.seen if seen.path == "/files/terms.rtf"]
    assert (runs, conditions) == ([[1, 2, 3], [], []], [None, "v1", "v1"])


def test_file_that_was_down_is_delivered_by_the_next_run(site, quick):
    flags = site.url + "/news/", "--read-attachments", "--state", "state.db", "--match", "asbestos"
    site.pages["/files/terms.rtf"] = Reply(status=503)
    assert quick.crawl(*flags).items == []
    site.pages["/files/terms.rtf"] = terms(12)

    assert quick.crawl(*flags).numbers == [2]


def test_files_past_the_limit_are_named_and_not_fetched(site, quick):
    links = " ".join(f'<a href="/files/{n}.rtf">Part {n}</a>' for n in range(MOST_FILES + 1))
    site.pages |= {"/story/2.html": article(2, lines=[*paragraphs(2), links]), "*": terms(12)}

    result = quick.crawl(site.url + "/news/", "--read-attachments")

    assert [file["status"] for file in result.item("/2.html")["files"]] == ["ok"] * MOST_FILES + ["too_many"]
    assert result.site["warnings"] and f"/files/{MOST_FILES}.rtf" not in site.paths
