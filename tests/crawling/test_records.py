"""Rows, posts and documents as items."""

import asyncio
import csv
import io
import os
import time
from xml.etree import ElementTree

import docx
import pytest

from scrapy_autoextract.extraction.page_result import ExtractionRequest, Job
from scrapy_autoextract.plugin.workers import ReaderDied, Workers
from tests.sites import Reply, article, day, frame, listing, news, paragraphs, title

NAMES = ["Ash", "Birch", "Cedar", "Damson"]


def table(numbers, following=None, values=None, linked=False):
    rows = "".join(
        f"<tr><td>{place}</td><td>RC/{n:03}</td><td>{f'<a href=/story/{n}.html>{title(n)}</a>' if linked else title(n)}</td>"
        f"<td>{day(n)}</td><td>{(values or {}).get(n, 'Open')}</td></tr>"
        for place, n in enumerate(numbers, 1)
    )
    pager = (
        f'<div class="pagination"><a rel="next" href="{following}">Next page</a></div>' if following else ""
    )
    head = "<tr><th>No.</th><th>Reference</th><th>Title</th><th>Published</th><th>=State of play</th></tr>"
    return frame(f"<h1>Tenders</h1><table>{head}{rows}</table>{pager}")


def thread(numbers, following=None, texts=None):
    posts = "".join(
        f'<div class="post" id="p{n}"><div class="post-meta"><a class="author" href="/user/{n % 4}">{NAMES[n % 4]}</a> '
        f'<a href="#p{n}"><time>{day(n)} 10:00</time></a></div><div class="post-body"><p>{(texts or {}).get(n, paragraphs(n)[n % 3])}</p></div></div>'
        for n in numbers
    )
    pager = (
        f'<div class="pagination"><a rel="next" href="{following}">Next page</a></div>' if following else ""
    )
    return frame(f'<h1>{title(1)}</h1><div class="thread">{posts}</div>{pager}', title(1))


def test_rows_come_from_the_lists_alone_into_every_format(serve, run):
    site = serve(
        {"/news/": table(range(9, 4, -1), "/news/2"), "/news/2": table(range(4, 0, -1), values={2: "=1+1"})}
    )

    result = run.crawl(site.url + "/news/", "--each", "row", "-O", "a.csv", "-O", "a.xml")

    assert (result.numbers, site.paths) == (list(range(1, 10)), ["/robots.txt", "/news/", "/news/2"])
    with (run.folder / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        row = next(row for row in csv.DictReader(file) if row["title"] == title(2))
    assert (row["attributes.Reference"], row["attributes.=State of play"]) == ("RC/002", "'=1+1")
    assert "=State of play" in [name.text for name in ElementTree.parse(run.folder / "a.xml").iter("name")]


def test_rows_keep_their_ids_and_a_limit_leaves_no_gap(serve, quick):
    site = serve({"/news/": table(range(8, 0, -1))})
    flags = site.url + "/news/", "--each", "row", "--state", "state.db"
    assert quick.crawl(*flags, "--max-items", "3").numbers == [6, 7, 8]
    site.pages["/news/"] = table(range(10, 0, -1), values={7: "Closed"})

    assert quick.crawl(*flags).numbers == [1, 2, 3, 4, 5, 9, 10]


def test_item_has_the_rows_attributes(serve, quick):
    result = quick.crawl(serve(news(5) | {"/news/": table(range(5, 0, -1), linked=True)}).url + "/news/")

    assert result.item("/2.html")["attributes"]["Reference"] == "RC/002"


def test_posts_come_from_all_of_a_threads_pages(serve, quick):
    site = serve({"/t/1": thread(range(1, 6), "/t/1?page=2"), "/t/1?page=2": thread(range(6, 10))})

    (whole,) = quick.crawl(site.url + "/t/1").items
    flags = site.url + "/t/1", "--each", "post", "--state", "state.db"
    first = quick.crawl(*flags, "--max-items", "4").items
    posts = first + quick.crawl(*flags).items
    assert len(first) == 4

    texts = [paragraphs(n)[n % 3] for n in range(1, 10)]
    assert [post["content"] for post in whole["posts"]] == [post["content"] for post in posts] == texts
    assert all(text in whole["content"] for text in texts)
    assert (posts[6]["authors"], posts[6]["url"], len({post["id"] for post in posts})) == (
        ["Damson"],
        site.url + "/t/1?page=2#p7",
        9,
    )


def test_comments_come_from_all_their_pages_and_stay_out_of_the_body(serve, quick):
    def page(numbers, other):
        comments = thread(numbers).partition("</h1>")[2].partition("</main>")[0].replace("post", "comment")
        return article(
            20,
            after=f'<section id="comments"><h2>Comments</h2>{comments}<a href="{other}">More comments</a></section>',
        )

    site = serve(
        {"/a/": page(range(5, 9), "/a/comment-page-1/"), "/a/comment-page-1/": page(range(1, 5), "/a/")}
    )

    (item,) = quick.crawl(site.url + "/a/").items

    assert (len(item["posts"]), item["content"]) == (8, "\n".join(paragraphs(20)))


def word_file(n):
    document, data = docx.Document(), io.BytesIO()
    document.add_heading(title(n))
    for line in paragraphs(n):
        document.add_paragraph(line)
    document.save(data)
    return data.getvalue()


def test_document_entries_are_read_and_a_broken_one_says_so(serve, run):
    files = {
        "/get/1": Reply(word_file(1), type="application/octet-stream"),
        "/get/2": Reply(b"%PDF-1.7 cut", type="application/pdf"),
    }
    site = serve(news(4) | files | {"/news/": listing([4, 3, 2, 1], links={1: "/get/1", 2: "/get/2"})})

    result = run.crawl(site.url + "/news/")

    read, broken = result.item("/get/1"), result.item("/get/2")
    assert (read["status"], read["datetime"], read["content"]) == ("ok", day(1), "\n".join(paragraphs(1)))
    assert (broken["status"], broken["title"]) == ("broken", title(2))


class Call:
    """Runs *function* in the reader's process, as it is unpickled there."""

    def __init__(self, *call):
        self.call = call

    def __reduce__(self):
        return self.call


@pytest.mark.parametrize(
    ("job", "cause"), [(Call(os._exit, (1,)), "crashed"), (Call(time.sleep, (600,)), "took more than")]
)
def test_file_that_crashes_or_hangs_the_reader_costs_only_itself(job, cause):
    async def read_both():
        reader = Workers(1, 60 if cause == "crashed" else 0.5)
        with pytest.raises(ReaderDied, match=cause):
            await reader.read(job)
        reader.seconds = 60
        result = await reader.read(
            Job(word_file(1), "https://a.example/1", None, ExtractionRequest("detail", frozenset()), [])
        )
        reader.close()
        return result.detail["title"]

    assert asyncio.run(read_both()) == title(1)


def test_named_fields_go_to_extra_or_to_the_users_item(serve, run):
    facts = "<dl><dt>Employer</dt><dd>Harbour Trust</dd><dt>Salary</dt><dd>£41,000</dd></dl>"
    site = serve(
        news(5) | {"/news/": table(range(5, 0, -1), linked=True), "/story/2.html": article(2, after=facts)}
    )
    code = f"""
    import dataclasses, decimal

    @dataclasses.dataclass
    class Job:
        id: str | None = None
        salary: decimal.Decimal | None = None

    class S(scrapy.Spider):
        name = "s"
        start_urls = ["{site.url}/story/2.html"]
        custom_settings = {{"ITEM_PIPELINES": {{auto.AutoExtractPipeline: 1}}, "AUTOEXTRACT_SCHEMA": Job}}

        def parse(self, response):
            yield Job()
    """

    crawled = run.crawl(site.url + "/news/", "--schema", "reference,employer,salary:int").item("/2.html")
    rows = run.crawl(site.url + "/news/", "--schema", "reference", "--each", "row").item("/2.html")

    assert crawled["extra"] == {"reference": "RC/002", "employer": "Harbour Trust", "salary": 41000}
    assert rows["extra"] == {"reference": "RC/002"}
    assert run.spider(code).items == [{"id": None, "salary": "41000"}]
