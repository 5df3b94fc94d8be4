import re

import feedparser
import pytest
from lxml import etree

from scrapy_autoextract.options.settings import RunOptions, SettingError
from scrapy_autoextract.outputs.atom import AtomFeed
from scrapy_autoextract.outputs.writing import OutputError
from tests.sites import FAST, article, news, paragraphs, title

# The grammar of RFC 4287, appendix B, for the elements that we write. It is stricter about times and IRIs.
GRAMMAR = r"""
<grammar xmlns="http://relaxng.org/ns/structure/1.0" ns="http://www.w3.org/2005/Atom"
         datatypeLibrary="http://www.w3.org/2001/XMLSchema-datatypes">
  <start><element name="feed">
    <interleave><ref name="common"/><oneOrMore><ref name="author"/></oneOrMore><element name="generator"><text/></element></interleave>
    <zeroOrMore><element name="entry">
      <optional><attribute name="xml:lang"><data type="language"/></attribute></optional>
      <interleave>
        <ref name="common"/>
        <zeroOrMore><ref name="author"/></zeroOrMore>
        <zeroOrMore><element name="category"><attribute name="term"/></element></zeroOrMore>
        <optional><element name="published"><ref name="time"/></element></optional>
        <optional><element name="summary"><text/></element></optional>
        <element name="content"><attribute name="type"><choice><value>text</value><value>html</value></choice></attribute><text/></element>
      </interleave>
    </element></zeroOrMore>
  </element></start>
  <define name="common"><interleave>
    <element name="id"><ref name="iri"/></element>
    <element name="title"><text/></element>
    <element name="updated"><ref name="time"/></element>
    <zeroOrMore><element name="link"><attribute name="rel"/><attribute name="href"><ref name="iri"/></attribute></element></zeroOrMore>
  </interleave></define>
  <define name="author"><element name="author"><element name="name"><text/></element></element></define>
  <define name="time"><data type="dateTime"><param name="pattern">.*Z</param></data></define>
  <define name="iri"><data type="string"><param name="pattern">[a-z]+:[^ &lt;&gt;"]+</param></data></define>
</grammar>"""


def read(path):
    etree.RelaxNG(etree.fromstring(GRAMMAR)).assertValid(etree.parse(path))
    feed = feedparser.parse(path.read_bytes())
    assert (feed.bozo, feed.version) == (False, "atom10")
    return feed


def item(n, **fields):
    found = {
        "id": str(n),
        "url": f"https://a.example/{n}",
        "title": f"Story {n}",
        "content": "Text",
        "status": "ok",
    }
    return found | {"datetime": f"2024-03-{n:02}", "fetched_at": "2024-04-01 08:00:00+00:00"} | fields


@pytest.fixture
def path(tmp_path):
    return tmp_path / "news.atom"


@pytest.fixture
def publish(path):
    def one_run(*items, **options):
        feed = AtomFeed(
            path, RunOptions(**options), "News", ["https://a.example/"], warnings.append, overwrite=False
        )
        for one in items:
            feed.write(one, None)
        feed.close()
        return read(path).entries

    warnings = one_run.warnings = []
    return one_run


def test_crawl_keeps_whole_articles_across_runs_and_dates_an_edit(serve, run, path):
    site = serve(news(3))
    command = "crawl", site.url + "/news/", "--state", "s.db", "--recheck", "all", "-o", path, *FAST
    run.command(*command)
    before = read(path)
    site.pages.update(
        news(4) | {"/story/1.html": article(1, lines=[*paragraphs(1), "The vote was later annulled."])}
    )

    assert run.command(*command).status == 0

    after = read(path)
    assert [entry.title for entry in after.entries] == [title(n) for n in (1, 4, 3, 2)]
    assert (after.feed.id, after.entries[0].id) == (before.feed.id, before.entries[-1].id)
    assert after.entries[0].updated > before.entries[-1].updated == after.entries[0].published
    assert re.findall("<p>(.*)</p>", after.entries[1].content[0].value) == paragraphs(4)


def test_only_the_latest_are_kept_and_a_later_overflow_is_reported(publish):
    assert [e.title for e in publish(item(2), item(3), item(1), feed_entries=2, state="s")] == [
        "Story 3",
        "Story 2",
    ]
    assert [e.title for e in publish(item(4), feed_entries=2, state="s")] == ["Story 4", "Story 3"]
    assert publish.warnings == []

    publish(item(5), item(6), item(7), feed_entries=2, state="s")

    assert "leaves out" in publish.warnings[0]


def test_same_item_or_a_failed_copy_changes_nothing(publish, path):
    publish(item(1, datetime=None))
    before = path.read_bytes()

    publish(
        item(1, datetime=None, fetched_at="2024-05-01"), item(1, status="blocked", content="Are you a robot?")
    )

    assert path.read_bytes() == before


def test_removed_item_leaves_the_feed(publish):
    publish(item(1))

    assert publish(item(1, change="removed")) == []


def test_odd_values_stay_text_in_a_valid_feed(publish):
    odd = {
        "title": "<b>A</b> & \x00B",
        "url": "https://a.example/é é",
        "language": "en us",
        "authors": ["<i>"],
    }

    first, second = publish(item(1, **odd, tags=['"'], datetime="2999-01-01"), item(2, url=None, title=None))

    assert (first.title, first.title_detail.type) == ("<b>A</b> & B", "text/plain")
    assert (first.link, first.updated) == ("https://a.example/%C3%A9%20%C3%A9", "2024-04-01T08:00:00Z")
    assert second.content[0].value == "Text"


@pytest.mark.parametrize("text", ["url,title", '<feed xmlns="http://www.w3.org/2005/Atom"/>'])
def test_another_file_is_not_replaced(publish, path, text):
    path.write_text(text)

    with pytest.raises(SettingError, match="cannot add to"):
        publish(item(1))


def test_failed_write_leaves_the_old_feed_whole(publish, path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    publish(item(1))
    monkeypatch.setattr("os.fsync", full)

    with pytest.raises(OutputError, match="No space"):
        publish(item(2))

    assert (len(read(path).entries), list(path.parent.iterdir())) == (1, [path])
