"""Code that few pages need is loaded when one does."""

import subprocess
import sys

from tests.sites import article, news

FILES = {
    "pypdfium2",
    "anydoc",
    "scrapy_autoextract.extraction.details.files.pdf",
    "scrapy_autoextract.extraction.details.files.office",
}
DATES_AND_LANGUAGES = {"dateparser", "convertdate", "babel", "py3langid", "price_parser"}
SERVERS = {"sqlalchemy", "psycopg", "redis", "playwright", "scrapy_playwright"}
HEAVY = FILES | DATES_AND_LANGUAGES | SERVERS


def modules_after(code, folder=None):
    code = f"import sys; sys.path[:] = {sys.path!r}\n{code}\nprint(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", code], text=True, cwd=folder).split())


def test_reading_an_article_loads_nothing_heavy():
    loaded = modules_after(f"import scrapy_autoextract as auto; auto.extract_detail({article(1)!r})")

    assert "lxml.etree" in loaded
    assert loaded & {*HEAVY, "scrapy", "sqlite3", "scrapy_autoextract.extraction.details.product"} == set()


def test_crawl_of_articles_loads_nothing_heavy(serve, tmp_path):
    arguments = ["crawl", serve(news(2)).url + "/news/", "-O", "items.jsonl", "-s", "AUTOTHROTTLE_ENABLED=0"]
    arguments += "--fields", "title,datetime,content,language"  # looking for a price would need Babel

    loaded = modules_after(f"from scrapy_autoextract.cli import main; main({arguments!r})", tmp_path)

    assert (tmp_path / "items.jsonl").read_bytes().count(b"\n") == 2
    assert loaded & HEAVY == set()
