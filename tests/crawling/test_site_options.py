"""Each start URL has its own options and labels."""

import csv
import sqlite3
from contextlib import closing

import pytest

from scrapy_autoextract.options.settings import SettingError
from scrapy_autoextract.options.start_file import read_starts
from tests.sites import article, frame, listing, news, paragraphs, title


def test_columns_set_options_and_labels_in_every_output(serve, run):
    site = serve(news(8))
    rows = f"Depot;URL;Max items;EACH\n#2 Depot;{site.url}/news/;2;\nPort;{site.url}/tag/town/;;row\n"
    (run.folder / "sites.csv").write_text(rows)

    result = run.crawl("--urls", "sites.csv", "-O", "items.csv", "-O", "items.db")

    expected = [("#2 Depot", site.url + "/news/")] * 2 + [("Port", site.url + "/tag/town/")] * 4
    assert sorted((item["labels"]["Depot"], item["start_url"]) for item in result.items) == expected
    with (run.folder / "items.csv").open(encoding="utf-8-sig") as file:
        assert sorted((row["labels.Depot"], row["start_url"]) for row in csv.DictReader(file)) == expected
    with closing(sqlite3.connect(run.folder / "items.db")) as database:
        assert (
            sorted(database.execute("SELECT json_extract(labels, '$.Depot'), start_url FROM items"))
            == expected
        )


@pytest.mark.parametrize(
    ("column", "value", "message"),
    [
        ("Max pages", "many", "a whole number"),
        ("state", "a.db", "cannot differ by site"),
        ("Time zone", "Mars", "a zone"),
    ],
)
def test_wrong_column_is_refused_with_its_place(tmp_path, column, value, message):
    (tmp_path / "sites.csv").write_text(f"url,{column}\nhttps://a.example/,\nhttps://b.example/,{value}\n")

    with pytest.raises(SettingError, match=rf"line 3, column 2 \({column}\).*{message}"):
        read_starts(tmp_path / "sites.csv")


def test_meta_takes_the_same_options(serve, run):
    code = f"""
        class Own(auto.AutoSpider):
            name = "own"
            async def start(self):
                own = {{"max_pages": 1, "labels": {{"Customer": "Port"}}}}
                yield scrapy.Request("{serve(news(8)).url}/news/", meta={{"autoextract": own}})
    """

    result = run.spider(code)

    assert (result.numbers, result.items[0]["labels"]) == ([4, 5, 6, 7, 8], {"Customer": "Port"})


def test_relative_date_counts_from_the_download(serve, quick):
    page = frame(
        f"<article><h1>{title(1)}</h1><p>Posted 3 days ago</p><p>{' '.join(paragraphs(1))}</p></article>"
    )
    site = serve({"/news/": listing([3, 2, 1], dated=False), "/story/1.html": page, "*": article(2)})

    past, today = (quick.crawl(site.url + "/news/", days_later=n).item("/1.html") for n in (-3, 0))

    assert past["datetime"] < today["datetime"] == past["fetched_at"][:10]


def test_row_of_notes_under_the_header_and_a_number_as_pandas_writes_it(tmp_path):
    (tmp_path / "sites.csv").write_text("url,Max items\n(required),(optional)\nhttps://a.example/,20.0\n")

    assert read_starts(tmp_path / "sites.csv")[0].settings == {"max_items": 20}
