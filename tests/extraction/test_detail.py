import json

import pytest

from scrapy_autoextract import extract_detail
from scrapy_autoextract.extraction.types.results import DETAIL_FIELDS

URL = "https://gazette.example/town/ferry.html"
FIRST = (
    "The island ferry will run twice an hour from May, the harbour board said, after a winter of long queues."
)
SECOND = (
    "Fares stay as they are, and bicycles will travel free on the first and the last crossing of each day."
)
BODY = f"<p>{FIRST}</p><p>{SECOND}</p>"


def page(body=BODY, *, head="", byline="", after=""):
    return f"""<html lang="en"><head><title>More ferries from May | Harbour Gazette</title>{head}</head><body>
    <nav><a href="/">Home</a> <a href="/town/">Town</a> <a href="/sport/">Sport</a></nav>
    <article><h1>More ferries from May</h1>{byline}<div class="article-body">{body}</div>{after}</article>
    <footer><p>© Harbour Gazette. All rights reserved.</p></footer></body></html>"""


def json_ld(value):
    return f'<script type="application/ld+json">{json.dumps(value)}</script>'


def test_plain_article():
    detail = extract_detail(page(byline='<p class="byline">By Ana Ruiz, 5 July 2020 18:54</p>'), URL)

    assert tuple(detail) == DETAIL_FIELDS
    assert detail["title"] == "More ferries from May"
    assert detail["content"] == f"{FIRST}\n{SECOND}"
    assert detail["datetime"] == "2020-07-05 18:54:00"
    assert detail["authors"] == ["Ana Ruiz"]
    assert (detail["site_name"], detail["language"], detail["status"]) == ("Harbour Gazette", "en", "ok")
    assert detail["confidence"] > 0.7


def test_fields_not_asked_for_stay_blank():
    detail = extract_detail(page(), URL, fields=["title"])

    assert (detail["title"], detail["content"], detail["language"]) == ("More ferries from May", None, None)
    assert detail["status"] == "ok"


def test_markup_gives_seconds_zone_and_the_last_change():
    head = json_ld(
        {
            "@type": "NewsArticle",
            "datePublished": "2020-07-05T18:54:15+08:00",
            "dateModified": "2020-07-07T09:00:30+08:00",
        }
    )
    detail = extract_detail(page(head=head, byline="<p>5 July 2020 18:54</p>"), URL)

    assert detail["datetime"] == "2020-07-05 18:54:15+08:00"
    assert detail["modified"] == "2020-07-07 09:00:30+08:00"


def test_midnight_in_markup_is_no_time():
    head = '<meta property="article:published_time" content="2020-07-05T00:00:00">'

    assert extract_detail(page(head=head, byline="<p>5 July 2020</p>"), URL)["datetime"] == "2020-07-05"


def test_date_without_a_year_takes_it_from_the_markup():
    head = '<meta name="pubdate" content="2019-07-05">'

    assert (
        extract_detail(page(head=head, byline="<p>July 5, 18:54</p>"), URL)["datetime"]
        == "2019-07-05 18:54:00"
    )


@pytest.mark.parametrize(
    ("byline", "names"),
    [
        ("By Ana Ruiz and Tom Reed", ["Ana Ruiz", "Tom Reed"]),
        ("By Ana Ruiz, Senior Transport Correspondent", ["Ana Ruiz"]),
        ("By Ana Ruiz | Harbour Gazette", ["Ana Ruiz"]),
        ("<span>Von Ana Ruiz</span><span>Stand: 05.07.2020</span>", ["Ana Ruiz"]),
        ("作者：王岚 李承宇 责任编辑：孙宁", ["王岚", "李承宇"]),
        ("来源：江城日报 责任编辑：孙宁", []),
    ],
)
def test_authors_are_clean_names(byline, names):
    assert extract_detail(page(byline=f'<div class="meta">{byline}</div>'), URL)["authors"] == names


def test_outlet_in_the_author_tag_is_no_author():
    head = '<meta property="og:site_name" content="Harbour Gazette"><meta name="author" content="Harbour Gazette">'

    assert extract_detail(page(head=head), URL)["authors"] == []


def test_declared_fields():
    trail = [{"position": 2, "item": {"name": "Town"}}, {"position": 1, "name": "Home"}]
    head = f"""<meta name="description" content="Twice an hour &amp;amp; no dearer."><link rel="canonical" href="/ferry">
    <meta property="og:image" content="/boat.jpg"><meta name="keywords" content="ferry, harbour">
    {json_ld({"@type": "BreadcrumbList", "itemListElement": trail})}"""
    detail = extract_detail(page(head=head), URL)

    assert detail["description"] == "Twice an hour & no dearer."
    assert detail["canonical_url"] == "https://gazette.example/ferry"
    assert detail["image"] == "https://gazette.example/boat.jpg"
    assert (detail["tags"], detail["breadcrumbs"]) == (["ferry", "harbour"], ["Home", "Town"])


def test_media_and_links_come_from_the_body_only():
    body = f"""<p>{FIRST} <a href="times.html">See the times</a>.</p>
    <figure><img src="/img/loading.gif" data-src="/img/boat.jpg"><noscript><img src="/img/boat.jpg"></noscript></figure>
    <picture><source srcset="/s.webp 400w, /l.webp 1200w"><img></picture><img src="/dot.png" width="1" height="1">
    <video><source src="/crossing.mp4"></video><iframe src="https://maps.example/embed/7"></iframe><p>{SECOND}</p>"""
    after = '<div class="related"><a href="/other.html"><img src="/other.jpg">Pier to be painted</a></div>'
    detail = extract_detail(page(body, after=after), URL)

    assert detail["images"] == ["https://gazette.example/img/boat.jpg", "https://gazette.example/l.webp"]
    assert detail["videos"] == ["https://gazette.example/crossing.mp4"]
    assert detail["embeds"] == ["https://maps.example/embed/7"]
    assert detail["links"] == ["https://gazette.example/town/times.html"]


def test_body_only_in_json_ld():
    head = json_ld({"@type": "NewsArticle", "articleBody": f"{FIRST}\n{SECOND}"})
    detail = extract_detail(page("", head=head), URL)

    assert (detail["content"], detail["status"]) == (f"{FIRST}\n{SECOND}", "ok")


@pytest.mark.parametrize(
    "shape",
    [
        '<script type="application/json">{}</script>',
        "<script>window.__STATE__ = {};</script>",
        '<script>(self["queue"] = self["queue"] || []).push({});</script>',
        "<div data-page='{}'></div>",
    ],
)
def test_body_only_in_page_state(shape):
    post = {"title": "More ferries from May", "publishedAt": "2020-07-05", "content": BODY}
    other = {"title": "Terms of use", "content": BODY.replace("ferry", "terms") * 3}
    state = json.dumps({"props": [other, post]})
    detail = extract_detail(
        f'<title>More ferries from May</title><a href="/">{"Home " * 20}</a>{shape.format(state)}', URL
    )

    assert detail["content"] == f"{FIRST}\n{SECOND}"
    assert (detail["title"], detail["datetime"]) == ("More ferries from May", "2020-07-05")


def test_signature_on_a_line_of_its_own():
    assert extract_detail(page(byline="<p>Ana Ruiz | 05.07.2020</p>"), URL)["authors"] == ["Ana Ruiz"]


def test_writer_of_a_personal_site_is_its_author():
    head = '<meta property="og:site_name" content="Ana Ruiz">'

    assert extract_detail(page(head=head, byline='<p class="byline">By Ana Ruiz</p>'), URL)["authors"] == [
        "Ana Ruiz"
    ]


def test_page_with_no_title_is_given_none():
    detail = extract_detail(BODY, URL)

    assert (detail["title"], detail["content"]) == (None, f"{FIRST}\n{SECOND}")


def test_half_a_surrogate_pair_in_markup_is_dropped():
    head = json_ld({"@type": "Article", "description": "Ferries \ud83d \U0001f6a2"})

    assert extract_detail(page(head=head), URL)["description"] == "Ferries \U0001f6a2"


def test_day_of_another_publication_in_the_text_is_not_the_pages():
    body = f"<p>{FIRST} A study published on 4 June had asked for it.</p><p>{SECOND}</p>"

    assert extract_detail(page(body), URL)["datetime"] is None


def test_time_named_as_that_of_publication_beats_an_unnamed_one():
    head = """<meta name="render-time" content="2020-07-05 21:30:50">
    <script>var story = {"pubtime": "2020-07-05 19:02:26"};</script>"""

    assert extract_detail(page(head=head), URL)["datetime"] == "2020-07-05 19:02:26"


def test_title_in_a_field_that_ends_the_page():
    html = """<title>Ticket 12: Export drops a row</title><p>2024-05-02</p><p>Subject</p>
    <input name="title" value="Export drops a row">"""

    assert "Export drops a row" in extract_detail(html)["title"]


def test_deadline_in_an_undated_notice_is_not_its_date():
    page = """<title>Tender for the north pier | Harbour Board</title><article><h1>Tender for the north pier</h1><div>
    <p>The harbour board invites offers to mend the deck of the north pier, which the winter storms have damaged.</p>
    <p>Deadline: 14 August 2020</p>
    <p>The work has to be done between tides, and the ferries must be able to use the pier on every day of it.</p></div></article>"""

    assert extract_detail(page, "https://harbour.example/tender.html")["datetime"] is None
