import json
import subprocess
import sys

import pytest

from scrapy_autoextract import extract_detail, extract_list, extract_next_page, extract_rows
from scrapy_autoextract.extraction.lists.feeds import BadFeed, is_feed, read_feed

URL = "https://a.example/feed"
ITEM = "<item><title>Café shut</title><link>/1</link></item>"


def rss(items):
    return f'<?xml version="1.0"?><rss version="2.0"><channel><title>G</title>{items}</channel></rss>'


def test_dc_date_is_the_date_of_publication():
    feed = """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/"
    xmlns:dc="http://purl.org/dc/elements/1.1/"><item rdf:about="https://a.example/1"><link>/1</link>
    <dc:date>2021-02-03T09:00:00+09:00</dc:date></item></rdf:RDF>"""

    (entry,) = extract_list(feed, URL)

    assert (entry["datetime"], entry["modified"]) == ("2021-02-03 09:00:00+09:00", None)


def test_atom_updated_is_the_date_of_modification():
    feed = """<feed xmlns="http://www.w3.org/2005/Atom"><link rel="next" href="?page=2"/>
    <entry><link href="/1"/><updated>2021-02-03T09:00:00Z</updated></entry></feed>"""

    (entry,) = extract_list(feed, URL)

    assert (entry["datetime"], entry["modified"]) == (None, "2021-02-03 09:00:00+00:00")
    assert extract_next_page(feed, URL) == URL + "?page=2"


def test_entry_with_no_link_is_a_row():
    feed = rss(ITEM + "<item><title>Lamps</title><guid>4711</guid></item>")

    assert [row["url"] for row in extract_rows(feed, URL)] == ["https://a.example/1", None]
    assert len(extract_list(feed, URL)) == 1


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("start", ["", "\r\n" * 300, "<!-- note -->" * 60], ids=["none", "space", "comments"])
def test_what_stands_before_the_root(start, encoding):
    (entry,) = extract_list((start + rss(ITEM)).encode(encoding), URL)

    assert entry["title"] == "Café shut"


def test_page_that_starts_with_many_comments_is_no_feed():
    assert not is_feed(b"<!-- note -->" * 200 + b"<html><p>Hi")


def test_json_feed_gives_the_url_and_not_the_id():
    item = {"id": "https://a.example/?p=1", "url": "/1", "title": "Pier", "date_modified": "2021-02-03"}
    feed = json.dumps({"items": [item], "version": "https://jsonfeed.org/version/1.1"})

    (entry,) = extract_list(feed, URL)

    assert (entry["url"], entry["modified"]) == ("https://a.example/1", "2021-02-03")


def test_empty_feed_is_a_list_and_a_cut_one_says_so():
    empty, whole = read_feed(rss("").encode(), URL), rss(ITEM * 2).encode()

    assert (empty.is_list, empty.entries, empty.is_cut) == (True, [], False)
    assert (read_feed(whole, URL).is_cut, read_feed(whole[:-40], URL).is_cut) == (False, True)
    with pytest.raises(BadFeed, match="damaged feed"):
        read_feed(whole[:60], URL)


def test_comment_is_no_part_of_a_sitemap_line():
    feed = read_feed(b"Sitemap: https://a.example/all.xml # stories\n", "https://a.example/robots.txt")

    assert list(feed.sitemaps) == ["https://a.example/all.xml"]


def test_list_command_reads_a_feed():
    command = [sys.executable, "-m", "scrapy_autoextract", "list", "--base-url", URL]

    (entry,) = json.loads(subprocess.check_output(command, input=rss(ITEM).encode()))

    assert entry["url"] == "https://a.example/1"


@pytest.mark.parametrize("extract", [extract_detail, extract_list])
def test_url_in_place_of_a_page_is_an_error(extract):
    with pytest.raises(ValueError, match="autoextract detail URL"):
        extract("https://a.example/story/1")
