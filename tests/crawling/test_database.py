"""SQLite and PostgreSQL as outputs, and the notification."""

import json
from datetime import datetime

import pytest
import sqlalchemy

from scrapy_autoextract.options.settings import SettingError
from scrapy_autoextract.outputs.database import Database
from tests.sites import FAST, Reply, article, day, news, paragraphs


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request, tmp_path):
    return (
        f"sqlite:///{tmp_path}/items.db"
        if request.param == "sqlite"
        else request.getfixturevalue("postgresql_url")
    )


def execute(url, statement):
    engine = sqlalchemy.create_engine(url.replace("postgresql:", "postgresql+psycopg:"))
    with engine.begin() as connection:
        result = connection.exec_driver_sql(statement)
        rows = [tuple(row) for row in result] if result.returns_rows else None
    engine.dispose()
    return rows


def store(url, *items):
    output = Database(url, {}, ())
    for item in items:
        output.write(item, None)
    output.close()


@pytest.mark.integration
def test_crawl_keeps_one_row_for_each_item_with_its_changes(serve, run, database):
    site = serve(news(8))
    command = "crawl", site.url + "/news/", *FAST, "-o", database, "--state", "state.db", "--recheck", "all"
    run.command(*command)
    site.pages |= {"/story/2.html": article(2, lines=paragraphs(2)[:2]), "/story/3.html": Reply(status=404)}

    result = run.command(*command, "-v")

    assert result.status == 0 and "madeup" not in result.log
    assert execute(database, "SELECT count(*), count(removed), count(content) FROM items") == [(8, 1, 8)]
    assert execute(
        database, "SELECT change, field, old FROM changes WHERE change != 'new' ORDER BY change"
    ) == [
        ("edited", "content", paragraphs(2)[2]),
        ("removed", None, None),
    ]
    ((newest,),) = execute(database, "SELECT max(datetime) FROM items")
    assert datetime.fromisoformat(str(newest)) == datetime.fromisoformat(day(8))


def test_repeats_do_no_harm_and_a_price_history_is_one_query(database):
    first = {
        "id": "a",
        "title": "Kettle\0'); --",
        "status": "ok",
        "product": {"price": "24.00"},
        "change": "new",
        "desk": 1,
    }
    cut = first | {"product": {"price": "19.50"}, "change": "edited"}
    cut["changes"] = {"product": {"old": {"price": "24.00"}, "new": {"price": "19.50"}}}

    for items in [first, first], [first, cut], [cut], [{"id": "a", "status": "blocked"}]:
        store(database, *items)

    history = execute(database, "SELECT new FROM changes WHERE field = 'product.price' ORDER BY number")
    assert history == [("24.00",), ("19.50",)]
    assert execute(database, "SELECT title, price FROM items WHERE price < 20") == [("Kettle'); --", 19.5)]


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("CREATE TABLE items (mine TEXT)", "not ours"),
        ("UPDATE autoextract_tables SET version = 9", "upgrade"),
    ],
)
def test_table_that_is_not_ours_is_refused(database, statement, message):
    if "UPDATE" in statement:
        store(database)
    execute(database, statement)

    with pytest.raises(SettingError, match=message):
        store(database, {"id": "a"})
    assert execute(database, "SELECT * FROM items") == []


def test_item_is_not_done_until_it_is_committed(serve, run, tmp_path):
    site, url = serve(news(4)), f"sqlite:///{tmp_path}/items.db"
    store(url)
    execute(url, "CREATE TRIGGER full BEFORE INSERT ON items BEGIN SELECT RAISE(ABORT, 'disk is full'); END")

    failed = run.command("crawl", site.url + "/news/", *FAST, "-O", "items.db", "--state", "state.db")

    assert failed.status == 1 and "cannot write to items.db: disk is full" in failed.log
    assert run.crawl(site.url + "/news/", "--state", "state.db").numbers == [1, 2, 3, 4]


def test_database_in_feeds_and_its_password(serve, run, free_port):
    def crawl(url):
        code = f"class S(auto.AutoSpider):\n    name = 's'\n    start_urls = ['{serve(news(4)).url}/news/']"
        return run.spider(code, "-s", "FEEDS=" + json.dumps({url: {"table": "news"}}))

    refused = crawl(f"postgresql://reader:madeup@127.0.0.1:{free_port}/x")

    assert (
        not refused.items
        and "cannot write to postgresql://reader:***@" in refused.log
        and "madeup" not in refused.log
    )
    assert len(crawl("a.db").items) == 4
    assert execute(f"sqlite:///{run.folder}/a.db", "SELECT count(*) FROM news") == [(4,)]


@pytest.mark.integration
def test_one_notification_after_a_run_with_news(serve, run):
    sent = []
    hook = serve(
        {"/hook": lambda h: sent.append(json.loads(h.rfile.read(int(h.headers["Content-Length"])))) or "ok"}
    )
    site = serve(news(4))
    flags = site.url + "/news/", "--state", "state.db", "--notify", hook.url.replace("http", "json") + "/hook"

    for _ in range(2):
        run.crawl(*flags)
    site.pages["/news/"] = Reply(status=404)
    run.crawl(*flags)
    site.pages, hook.pages = news(5), {}
    unsent = run.crawl(*flags)

    assert [message["title"] for message in sent] == ["autoextract: 4 new", "autoextract: 1 broken"]
    assert (unsent.status, unsent.numbers) == (0, [5]) and "could not be sent" in unsent.report["warnings"][0]
