"""Pages that need no model give what the models give."""

import json

import pytest

from scrapy_autoextract import extract_detail, extract_list
from scrapy_autoextract.extraction.details import finder
from scrapy_autoextract.extraction.details.posts import choice
from scrapy_autoextract.extraction.document.context import Context
from scrapy_autoextract.extraction.document.page import parse
from scrapy_autoextract.extraction.lists.rows import title_choice

URL = "https://gazette.example/2020/pier.html"
TITLE = "The north pier is shut until Monday"
STORY = "".join(
    f"<p>The pier is shut while part {n} of its deck is mended. Ferries leave from the north quay instead, at the usual times, and tickets stay valid.</p>"
    for n in range(6)
)


def article(heading=TITLE, after=""):
    markup = {"@type": "NewsArticle", "headline": TITLE, "author": {"@type": "Person", "name": "Ana Ruiz"}}
    return f"""<title>{TITLE} | Gazette</title><meta property="og:title" content="{TITLE} | Gazette">
    <script type="application/ld+json">{json.dumps(markup)}</script>
    <article><h1>{heading}</h1><p>By Ana Ruiz, 5 July 2020</p>{STORY}</article>{after}"""


def refuse(*arguments):
    raise AssertionError("a model was asked")


def test_plain_article_needs_no_title_author_or_post_model(monkeypatch):
    for module, name in (finder, "find_titles"), (finder, "find_authors"), (choice, "propose_spans"):
        monkeypatch.setattr(module, name, refuse)

    detail = extract_detail(article(), URL)

    assert (detail["title"], detail["authors"], detail["posts"]) == (TITLE, ["Ana Ruiz"], [])


def test_explained_page_still_has_runner_ups_behind_the_same_choice():
    finding = finder.find_detail(parse(article(), URL), Context(), frozenset({"title"}))

    assert finding.candidates["title"][0].value == finding.detail["title"] == TITLE
    assert len(finding.candidates["title"]) > 1


def test_heading_with_a_kicker_is_left_to_the_model():
    assert extract_detail(article(f"<span>Harbour</span> <span>{TITLE}</span>"), URL)["title"] == TITLE


@pytest.mark.parametrize(("heading", "name"), [("", "comment"), ("<h3>2 comments</h3>", "x")])
def test_comments_under_a_declared_article_are_found(heading, name):
    texts = (
        "I took the ferry on Sunday, and it was half an hour late.",
        "The north quay has no shelter, so bring a coat.",
    )
    comments = "".join(
        f'<li class="{name}"><div>reader{n}</div><div><time>6 July 2020 at 10:1{n}</time></div><p>{text}</p><a href="#r">Reply</a></li>'
        for n, text in enumerate(texts)
    )

    posts = extract_detail(article(after=f"<section>{heading}{comments}</section>"), URL)["posts"]

    assert tuple(post["content"] for post in posts) == texts


def test_list_of_headlines_needs_no_title_model(monkeypatch):
    monkeypatch.setattr(title_choice, "title_options", refuse)
    titles = [f"The {place} is shut until Monday" for place in ("pier", "mill", "library", "ferry", "pool")]
    rows = "".join(
        f'<li><a href="/news/{n}.html">{title}</a> 2020-07-05</li>' for n, title in enumerate(titles)
    )

    assert [entry["title"] for entry in extract_list(f"<h1>News</h1><ul>{rows}</ul>", URL)] == titles
