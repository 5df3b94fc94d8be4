"""No name that the user gives destroys a file or loses an item."""

import pytest

from tests.sites import FAST, news


def test_report_page_and_view_replace_only_their_own_kind(serve, run):
    start = serve(news(4)).url + "/news/"
    run.command("crawl", start, *FAST, "--state", "state.db", "-o", "items.db", "-o", "items.json")
    (run.folder / "saved.html").write_text("<!doctype html><title>My page</title>")
    before = {path: path.read_bytes() for path in run.folder.iterdir()}

    commands = [
        ("status", "state.db", "-o", "items.db"),
        ("status", "state.db", "-o", "state.db"),
        ("crawl", start, "--report", "items.json"),
        ("crawl", start, "--report", "saved.html"),
        ("crawl", start, "--state", "state.db", "-O", "state.db:jsonl"),
        ("crawl", start, "--report", "both.json", "-O", "both.json"),
        ("crawl", start, "--report", "both.db", "--state", "both.db"),
        ("explain", start, "-o", "items.db"),
        ("explain", start, "--png", "saved.html"),
    ]

    assert [run.command(*command).status for command in commands] == [2] * len(commands)
    assert {path: path.read_bytes() for path in run.folder.iterdir()} == before
    for command in ("status", "state.db", "-o", "health.html"), ("explain", start, "-o", "view.html"):
        assert [run.command(*command).status for _ in range(2)] == [0, 0]


@pytest.mark.parametrize("name", ["out/%(nonsense)s.jsonl", "%(nonsense)s.db"])
def test_name_that_cannot_be_filled_in_is_refused(serve, run, name):
    site = serve(news(4))

    result = run.command("crawl", site.url + "/news/", "--state", "state.db", "-o", name)

    assert (result.status, site.paths) == (2, []) and "%(nonsense)s" in result.log


def test_parameter_in_the_name_of_a_database_is_filled_in(serve, run):
    run.command("crawl", serve(news(4)).url + "/news/", *FAST, "-o", "%(name)s.db")

    assert [path.name for path in run.folder.iterdir()] == ["autoextract.db"]


def test_item_is_not_done_if_scrapy_could_not_open_its_feed(serve, run):
    code = f"""
        class News(auto.AutoSpider):
            name, start_urls = "news", ["{serve(news(4)).url}/news/"]

            @classmethod
            def from_crawler(cls, crawler, **arguments):
                crawler.signals.connect(cls.forget_the_folder, scrapy.signals.spider_opened)
                return super().from_crawler(crawler, **arguments)

            @staticmethod
            def forget_the_folder(spider):
                if spider.folder == "lost":
                    del spider.folder
    """
    flags = "-a", "state=state.db", "-O", "%(folder)s/items.jsonl"

    lost = run.spider(code, *flags, "-a", "folder=lost")
    again = run.spider(code, *flags, "-a", "folder=kept")

    assert "could not be opened" in lost.report["errors"][0] and again.numbers == [1, 2, 3, 4]
