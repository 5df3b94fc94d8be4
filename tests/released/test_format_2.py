"""What commit 0c731e1 stored opens with nothing lost, repeated or given a new id. See write.py."""

import csv
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.released import gazette
from tests.sites import Reply, article, news, paragraphs

FORMAT_2 = Path(__file__).parent / "format_2"
ARTICLES = *gazette.CRAWL, gazette.NEWS


def number(item):
    """Of a post, or else of the story that an article or row is about."""
    return int((re.match(r"Reply (\d+)", item["content"] or "") or re.search(r"(\d+)$", item["title"]))[1])


def ids_given(name):
    with (FORMAT_2 / name / "items.csv").open(encoding="utf-8-sig", newline="") as file:
        return {number(row): row["id"] for row in csv.DictReader(file)}


class Upgraded:
    """Today's code, in a copy of a folder that the release left."""

    def __init__(self, run, site, command, ids):
        self.run, self.site, self.command, self.ids = run, site, command, ids

    def crawl(self, pages, *flags):
        self.site.pages = pages
        result = self.run.run(*self.command, "-O", self.run.items, *flags, env={"http_proxy": self.site.url})
        assert result.status == 0 and "Traceback" not in result.log
        return result.items

    def recheck(self, pages, *flags):
        """Return what two runs report, since a removal may need a second one."""
        items = [
            item for _ in range(2) for item in self.crawl(pages, "-s", "AUTOEXTRACT_RECHECK=all", *flags)
        ]
        assert [item["id"] for item in items] == [self.ids[number(item)] for item in items]
        return sorted((number(item), item["change"]) for item in items)


@pytest.fixture
def upgrade(serve, run, request):
    def restore(name, *command):
        shutil.copytree(FORMAT_2 / name, run.folder, dirs_exist_ok=True)
        state = request.getfixturevalue("redis_url") if "redis" in name else "state.db"
        memory = "JOBDIR=job" if name == "paused_job" else f"AUTOEXTRACT_STATE={state}"
        return Upgraded(run, serve({}), (*command, "-s", memory), ids_given(name))

    return restore


def numbers(items):
    return sorted(map(number, items))


def with_edit_and_removal(count, edited, removed):
    return news(count) | {
        f"/story/{edited}.html": article(edited, lines=paragraphs(edited)[:2]),
        f"/story/{removed}.html": Reply(status=404),
    }


@pytest.mark.parametrize("name", ["finished", "killed", "redis_finished", "redis_killed"])
def test_articles_go_on_under_their_ids(upgrade, name):
    crawl = upgrade(name, *ARTICLES)

    items = crawl.crawl(news(33))

    assert sorted([*crawl.ids, *numbers(items)]) == list(range(1, 34))
    given = crawl.ids | {number(item): item["id"] for item in items}
    assert given.items() >= ids_given("finished").items()
    assert crawl.recheck(with_edit_and_removal(33, 29, 28)) == [(28, "removed"), (29, "edited")]


def test_edit_made_before_the_upgrade_is_reported(upgrade):
    crawl = upgrade("finished", *ARTICLES)
    pages = with_edit_and_removal(30, 3, 4) | {"/story/27.html": Reply(status=500)}

    assert crawl.recheck(pages) == [(3, "edited"), (4, "removed")]


def test_paused_job_resumes_with_the_same_ids(upgrade):
    crawl = upgrade("paused_job", *ARTICLES)

    items = crawl.crawl(news(30) | {"/story/27.html": Reply(status=500)})

    given = [*crawl.ids.items(), *((number(item), item["id"]) for item in items)]
    assert items and sorted(given) == sorted(ids_given("finished").items())


def test_database_keeps_its_rows_and_history(upgrade, run):
    def query(statement):
        with closing(sqlite3.connect(run.folder / "items.db")) as database:
            return database.execute(statement).fetchall()

    crawl = upgrade("database", *ARTICLES, "-O", "items.db")
    rows = "SELECT id, title, first_seen FROM items"
    history = "SELECT number, item_id, change FROM changes ORDER BY number"
    old_rows, old_history = query(rows), query(history)

    assert numbers(crawl.crawl(news(7))) == [7]
    assert crawl.recheck(with_edit_and_removal(7, 2, 3)) == [(2, "edited"), (3, "removed")]

    assert len(query(rows)) == 7 and set(query(rows)) > set(old_rows)
    assert query(history)[:6] == old_history
    assert {row[1:] for row in query(history)[7:]} == {(crawl.ids[2], "edited"), (crawl.ids[3], "removed")}
    assert query("SELECT id FROM items WHERE removed IS NOT NULL") == [(crawl.ids[3],)]


@pytest.mark.parametrize("name", ["rows", "redis_rows"])
def test_rows_go_on_under_their_ids(upgrade, name):
    crawl, added = upgrade(name, *gazette.ROWS), [9, 19, 29]

    assert (len(crawl.ids), numbers(crawl.crawl(gazette.tables(added)))) == (24, added)
    assert crawl.recheck(gazette.tables(added, closed=[2, 12, 22], deleted=[3, 13, 23])) == [
        (n + offset, change) for n in (2, 12, 22) for offset, change in enumerate(["edited", "removed"])
    ]


def test_row_deleted_before_the_upgrade_is_reported(upgrade):
    crawl, pages = upgrade("rows", *gazette.ROWS), gazette.tables(deleted=[3])

    assert crawl.recheck(pages) + crawl.recheck(pages) == [(3, "removed")]


def test_posts_go_on_under_their_ids(upgrade):
    crawl = upgrade("posts", *gazette.POSTS)
    texts = {n: f"{gazette.post_text(n)} I have since changed my mind." for n in (2, 12)}

    items = crawl.crawl(gazette.threads(range(1, 8)), "--recheck", "all")

    assert (len(crawl.ids), numbers(items)) == (12, [7])
    changed = gazette.threads([1, 2, 4, 5, 6, 7], range(11, 16), texts)
    assert sorted(crawl.recheck(changed) + crawl.recheck(changed)) == [
        (2, "edited"),
        (3, "removed"),
        (12, "edited"),
        (16, "removed"),
    ]


@pytest.fixture
def two_lists(upgrade, run):
    (run.folder / "spider.py").write_text(gazette.TWO_LISTS_SPIDER, encoding="utf-8")
    return upgrade("two_lists", *gazette.TWO_LISTS)


def test_two_lists_under_one_start_url_go_on(two_lists):
    assert (len(two_lists.ids), numbers(two_lists.crawl(gazette.tables([9, 19])))) == (16, [9, 19])


def test_two_lists_under_one_start_url_report_only_their_own_changes(two_lists):
    pages = gazette.tables(closed=[2, 12], deleted=[3, 13])

    assert sorted(two_lists.recheck(pages) + two_lists.recheck(pages)) == [
        (2, "edited"),
        (3, "removed"),
        (12, "edited"),
        (13, "removed"),
    ]
