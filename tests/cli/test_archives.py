"""``autoextract detail`` on WARC files."""

import gzip
import io
import json

import pytest
from warcio import StatusAndHeaders, WARCWriter

from tests.sites import article, day, title


def record(url, body, status="200 OK", headers=None, warc=None):
    """Return one uncompressed record."""
    writer = WARCWriter(file := io.BytesIO(), gzip=False)
    http = StatusAndHeaders(
        status, list(({"Content-Type": "text/html"} | (headers or {})).items()), "HTTP/1.1"
    )
    fields = {"WARC-Date": "2024-07-05T12:00:00Z"} | (warc or {})
    writer.write_record(
        writer.create_warc_record(
            url, "response", io.BytesIO(body), len(body), http_headers=http, warc_headers_dict=fields
        )
    )
    return file.getvalue()


def stories(count):
    return [record(f"https://gazette.example/{n}", article(n).encode()) for n in range(count)]


@pytest.fixture
def read(run):
    def detail(data):
        (run.folder / "pages").write_bytes(data)
        result = run.command("detail", "pages")
        return result, [json.loads(line) for line in result.out.splitlines()]

    return detail


FORMS = {
    "plain": b"".join,
    "each record compressed": lambda records: b"".join(map(gzip.compress, records)),
    "compressed whole": lambda records: gzip.compress(b"".join(records)),
}


@pytest.mark.parametrize("form", FORMS)
def test_pages_come_in_order(read, form):
    result, pages = read(FORMS[form](stories(30)))

    assert (result.status, [page["title"] for page in pages]) == (0, list(map(title, range(30))))


@pytest.mark.parametrize("form", FORMS)
def test_cut_archive_gives_its_whole_pages_and_fails(read, form):
    result, pages = read(FORMS[form](stories(3))[:-60])

    assert (result.status, len(pages), "damaged after 2 records" in result.log) == (1, 2, True)


@pytest.mark.integration
def test_each_page_has_its_own_address_encoding_and_time(read):
    text = article(1, after='<p>Читайте <a href="plan.pdf">план</a> на сайте.</p>').replace(
        f' datetime="{day(1)}"', ""
    )
    text = text.replace(title(1), "Совет одобрил план")
    body = gzip.compress(text.replace(day(1), "2 days ago").replace("©", "").encode("koi8-r"))
    headers = {"Content-Type": "text/html; charset=koi8-r", "Content-Encoding": "gzip"}
    records = [
        record("https://a.example/moved", b"<h1>Moved</h1>", "301 Moved"),
        record("https://a.example/logo", b"\x89PNG", headers={"Content-Type": "image/png"}),
        record("https://a.example/news/1", body, headers=headers),
        record("https://a.example/news/2", article(2).encode(), warc={"WARC-Truncated": "length"}),
    ]

    _, (page, cut) = read(b"".join(records))

    assert (page["url"], page["fetched_at"]) == ("https://a.example/news/1", "2024-07-05 12:00:00+00:00")
    assert (page["datetime"][:10], page["attachments"]) == ("2024-07-03", ["https://a.example/news/plan.pdf"])
    assert (page["title"], cut["status"]) == ("Совет одобрил план", "partial")
