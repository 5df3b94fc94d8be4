"""The crawl's decisions, as tables."""

import pytest

from scrapy_autoextract.crawling import removals
from scrapy_autoextract.crawling.classify import ListPage
from scrapy_autoextract.crawling.compare import Comparison, changes_of, snapshot
from scrapy_autoextract.crawling.context import is_retry_due
from scrapy_autoextract.crawling.identity import RowIndex, row_traits
from scrapy_autoextract.crawling.model import DAY, Collection, History, RequestSpec, Task
from scrapy_autoextract.crawling.paging import Follow, Recall, limits_of, next_step
from scrapy_autoextract.crawling.ports import Download
from scrapy_autoextract.crawling.sources import Sources
from scrapy_autoextract.crawling.unchanged import fingerprint, is_unchanged
from scrapy_autoextract.options.settings import RunOptions
from scrapy_autoextract.options.start_file import Start
from tests.sites import article, day, paragraphs

URL = "https://news.example/news/"
NOW = 1_750_000_000


def source_with(**options):
    return next(iter(Sources(RunOptions(**options), [Start(URL)])))


@pytest.mark.parametrize(
    ("known", "run", "facts", "expected"),
    [
        ("yyyy", 2, {}, "known"),
        ("nyyy", 2, {}, "follow"),
        ("yyyy", 7, {}, "known"),
        ("yyyy", 8, {}, "follow"),
        ("yyyy", 2, {"is_owed": True}, "follow"),
        ("yyyy", 2, {"is_odd": True}, "follow"),
        ("yyyy", 2, {"limits": [1, None, ""]}, "follow"),
    ],
)
def test_whether_to_read_the_second_page(known, run, facts, expected):
    source = source_with()
    collection = Collection(source.id, "list", **{"whole_run": 1, "limits": limits_of(source), **facts})
    task = Task("key", RequestSpec(URL), "list", source.id, URL, URL)
    rows = [{"datetime": day(n)} for n in (4, 3, 2, 1)]
    listed = ListPage(Download(URL, b"", NOW), URL, rows, RequestSpec(URL + "?page=2"))

    step = next_step(collection, source, task, listed, Recall("abcd", [mark == "y" for mark in known]), run)

    assert ("follow" if isinstance(step, Follow) else step.reason) == expected


def row(title, url=None, when="2025-03-01", **cells):
    return row_traits({"title": title, "url": url, "datetime": when, "attributes": cells}, "Ref", (), ())


@pytest.mark.parametrize(
    ("stored", "shown", "is_same"),
    [
        (row("Pier repair", Views="10"), row("Pier repair", Views="11"), True),
        (row("Pier repair"), row("Pier repair", URL + "1"), True),
        (row("Pier repair", URL + "1?t=a"), row("Pier repair", URL + "1?t=b"), True),
        (row("Pier repair", Ref="T-1"), row("Repair of the pier", Ref="T-1"), True),
        (row("Pier repair", Ref="T-1"), row("Pier repair", Ref="T-2"), False),
        (row("Bulletin 1", URL + "latest"), row("Harvest notes", URL + "latest", "2025-04-01"), False),
    ],
)
def test_which_record_a_row_is(stored, shown, is_same):
    index = RowIndex()
    index.add("id", stored)

    assert index.match([shown], (), lambda _: None) == ["id" if is_same else None]


def compared(old, new):
    def record(lines, now):
        found = {
            "id": "1",
            "url": URL,
            "list_url": None,
            "title": "Pier",
            "datetime": None,
            "content": "\n".join(lines),
        }
        return snapshot("key", found, lines, {"content"}, now)

    return Comparison(record(old, NOW - DAY), record(new, NOW), new)


@pytest.mark.parametrize(
    ("old", "new", "is_edit"),
    [
        ("Site visit: 12 May", "Site visit: 19 May", True),
        ("Quantity: 200", "Quantity: 2000", True),
        ("Status: open", "Status: closed", True),
        ("Closes in 5 days", "Closes in 19 days", True),
        ("Closes in 12 days", "Closes in 11 days", False),
        ("41 views", "58 views", False),
        ("Posted 3 hours ago", "Posted yesterday", False),
        ("Posted today", "Posted yesterday", False),
        ("发布于 昨天", "发布于 2025-03-01", False),
        ("Closes today", "Closes 19 May 2026", True),
        ("Published 2025-03-01", "Published 1 March 2025", False),
    ],
)
def test_what_changed(old, new, is_edit):
    comparison = compared([*paragraphs(1), old], [*paragraphs(1), new])

    assert changes_of(comparison.differences, {}) == (
        {"content": {"added": [new], "removed": [old]}} if is_edit else {}
    )


@pytest.mark.parametrize(
    ("new", "damage"),
    [
        ([paragraphs(1)[0], "Subscribe to keep reading."], "teaser"),
        (["We are sorry."], "shrunk"),
        (paragraphs(1)[:2], None),
    ],
)
def test_whether_a_reading_can_be_believed(new, damage):
    found = compared(paragraphs(1), new).damage(is_redirected=False, is_partial=False)

    assert (found and found[0]) == damage


@pytest.mark.parametrize(
    ("readings", "expected"),
    [
        (["abcdef", "abdef"], ""),
        (["abcdef", "abdef", "abdef"], "c"),
        (["abcdef", "abdef", "abcdef", "abdef"], ""),
        (["abcdef", "abcde", "abcde"], ""),
        (["abcdef", "abcde", "abcde", "abcde"], "f"),
        (["abcdef", "xabcde", "yxabcd", "yxabcd", "yxabcd"], ""),
        (["abcdef", "af", "af", "af"], ""),
        (["abcdef", *["af"] * 8], "bcde"),
    ],
)
def test_what_is_gone_after_daily_readings(readings, expected):
    members, collection = {}, Collection("source", "list")
    for run, shown in enumerate(readings, 1):
        members |= {key: removals.seen(members.get(key), run, place) for place, key in enumerate(shown)}
        members |= removals.absent(members, run, NOW + run * DAY, collection)
        collection.ended_run, collection.lengths = run, [*collection.lengths, len(shown)][-3:]

    gone, _ = removals.gone({key: [member] for key, member in members.items()}, NOW + len(readings) * DAY)

    assert "".join(gone) == expected


@pytest.mark.parametrize(
    ("failures", "runs", "is_due"), [(3, 1, True), (4, 1, False), (4, 2, True), (30, 7, False), (30, 8, True)]
)
def test_when_a_failed_entry_is_tried_again(failures, runs, is_due):
    assert is_retry_due(History(failures=failures, last_run=1, last_fetched=NOW), 1 + runs, NOW) == is_due


@pytest.mark.parametrize(
    ("old", "new", "is_same"),
    [
        ("<script>id = 1</script>", "<script>id = 2</script>", True),
        ('<input type="hidden" value="a1">', '<input type="hidden" value="b2">', True),
        ("<!-- 0.1 s -->", "<!-- 0.2 s -->", True),
        ("<p>12 May</p>", "<p>19 May</p>", False),
        *(
            (around.format("12 May"), around.format("19 May"), False)
            for around in (
                "<script-note>{}</script-note>",
                "<!-- <script src=old.js> --><p>{}</p><script></script>",
                "<i onclick=\"write('<script src=a.js><\\/script>')\">{}</i><script></script>",
                '<script type="application/json">["<script>a()<\\/script>", "{}"]</script>',
            )
        ),
        ('<a href="a.pdf">Terms</a>', '<a href="b.pdf">Terms</a>', False),
        (
            '<script type="application/ld+json">1</script>',
            '<script type="application/ld+json">2</script>',
            False,
        ),
    ],
)
def test_whether_a_page_must_be_read_again(old, new, is_same):
    stored = fingerprint(source_with(), URL, article(1, after=old).encode(), uses_scripts=False)

    assert is_unchanged(stored, source_with(), URL, article(1, after=new).encode()) == is_same
    assert not is_unchanged(stored, source_with(formats=("html",)), URL, article(1, after=old).encode())
