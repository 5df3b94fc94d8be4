"""A database that other programs use, or that cannot hold our text."""

import sqlite3
import time
from contextlib import closing

import pytest

from scrapy_autoextract.options.settings import SettingError
from scrapy_autoextract.outputs.database import Database
from tests.sites import news, wait_until


def test_reader_of_sqlite_does_not_stop_the_writer(tmp_path):
    output = Database(str(tmp_path / "items.db"), {}, ())
    with closing(sqlite3.connect(tmp_path / "items.db")) as reader:
        reader.execute("BEGIN").execute("SELECT * FROM items").fetchall()
        output.write({"id": "1"}, None)
        output.close()
        reader.rollback()

        assert reader.execute("SELECT id FROM items").fetchall() == [("1",)]


@pytest.mark.parametrize("ending", ["released", "signal"])
def test_locked_table_loses_no_item(serve, run, postgresql_url, ending):
    import psycopg

    site = serve(news(4))
    flags, listed = (site.url + "/news/", "--state", "state.db"), site.pages["/news/"]
    with psycopg.connect(postgresql_url) as other:
        site.pages["/news/"] = lambda _: other.execute("LOCK TABLE items") and listed
        crawl = run.start_crawl(*flags, output=postgresql_url)
        wait_until(lambda: other.execute("SELECT 1 FROM pg_locks WHERE NOT granted").fetchone())
        time.sleep(1)
        if ending == "signal":
            crawl.terminate()
            assert crawl.wait(20) == 1
        other.commit()
        site.pages["/news/"] = listed
        if ending == "signal":
            crawl = run.start_crawl(*flags, output=postgresql_url)

        assert crawl.wait(60) == 0 and other.execute("SELECT count(*) FROM items").fetchone() == (4,)
    assert run.crawl(*flags).items == []


@pytest.mark.parametrize("encoding", ["LATIN1", "SQL_ASCII"])
def test_postgresql_in_another_encoding_is_refused(postgresql_server, encoding):
    import psycopg

    with psycopg.connect(postgresql_server + "postgres", autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE in_{encoding} ENCODING '{encoding}' TEMPLATE template0")

    with pytest.raises(SettingError, match=f"its encoding is {encoding}"):
        Database(f"{postgresql_server}in_{encoding.lower()}", {}, ())
