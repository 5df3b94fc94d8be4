from datetime import datetime

import pytest

from scrapy_autoextract.extraction.api.details import extract_detail, extract_posts
from scrapy_autoextract.extraction.details.finder import find_detail
from scrapy_autoextract.extraction.details.posts import Discussion, choice
from scrapy_autoextract.extraction.document.context import Context
from scrapy_autoextract.extraction.document.page import parse

ARTICLE_URL, THREAD_URL = "https://blog.example/pier", "https://boats.example/forum/topic/41"
STORY = "The pier is shut until Monday, while its deck is mended. Ferries leave from the north quay instead."
TEXTS = [
    "My outboard stalls as soon as it is warm. I changed the plugs and the filter, and it still stalls. Any ideas?",
    "Check the vent on the fuel tank first. Mine was blocked with salt, and it did exactly the same thing.",
    "Thanks!",
    "It could also be the coil, which often fails when hot. Borrow one and swap it before you buy anything.",
]
NAMES = ["tern_42", "Mira Holt", "tern_42", "oldsalt"]


def page(main, language="en"):
    menu = "".join(f'<li><a href="/{name}">{name}</a></li>' for name in ("Home", "Boats", "About"))
    return f'<html lang="{language}"><title>Pier and engine</title><nav><ul>{menu}</ul></nav>{main}<footer>© Boats</footer>'


def article(
    comments, byline='<div class="meta">By <a href="/ana">Ana Ruiz</a>, <time>5 July 2020</time></div>'
):
    return page(f"<article><h1>Pier and engine</h1>{byline}<p>{STORY}</p></article>{comments}")


def comment(number, replies=""):
    return f"""<li id="comment-{number + 10}" class="comment"><div class="comment-meta"><b class="fn">{NAMES[number]}</b> says:
    <a href="#comment-{number + 10}">July {number + 7}, 2020 at 9:15 am</a></div>
    <div class="comment-content"><p>{TEXTS[number]}</p></div><a href="?reply={number}#respond">Reply</a>{replies}</li>"""


def thread(count=4):
    posts = "".join(
        f"""<div class="post" id="p{70 + number}"><div class="profile"><a href="/member/{NAMES[number]}">{NAMES[number]}</a>
        <div>Posts: {number * 31 + 2}</div><div>Joined: 1{number} March 201{7 - number}</div></div>
        <div class="postbody"><div class="head">Posted: {number + 5} July 2020, 18:0{number}</div>
        <div class="content">{TEXTS[number]}</div><a href="/quote/{number}">Quote</a></div></div>"""
        for number in range(count)
    )
    return page(f"<h1>Pier and engine</h1><div>{posts}</div>")


def is_thread(html, url):
    return find_detail(parse(html, url), Context(), frozenset({"content"})).is_thread


def test_thread_gives_each_post_with_its_author_time_and_anchor():
    assert extract_posts(thread(), THREAD_URL) == [
        {
            "author": NAMES[n],
            "datetime": f"2020-07-0{n + 5} 18:0{n}:00",
            "content": TEXTS[n],
            "url": f"{THREAD_URL}#p7{n}",
        }
        for n in range(4)
    ]


def test_thread_has_every_reply_in_its_content_and_the_date_of_its_first_post():
    detail = extract_detail(thread(), THREAD_URL)

    assert [text for text in TEXTS if text in detail["content"]] == TEXTS
    assert (detail["datetime"][:10], detail["status"], detail["attributes"]) == ("2020-07-05", "ok", {})
    assert is_thread(thread(), THREAD_URL)


def test_nested_comments_are_posts_of_their_own_and_no_part_of_the_content():
    nested = comment(0, f"<ol>{comment(1, f'<ol>{comment(2)}</ol>')}</ol>") + comment(3)
    html = article(f"<h2>4 comments</h2><ol>{nested}</ol>")
    detail = extract_detail(html, ARTICLE_URL)

    assert [(post["author"], post["content"]) for post in detail["posts"]] == list(
        zip(NAMES, TEXTS, strict=True)
    )
    assert [post["url"] for post in detail["posts"]] == [f"{ARTICLE_URL}#comment-1{n}" for n in range(4)]
    assert detail["content"] == STORY
    assert not is_thread(html, ARTICLE_URL)


def test_one_comment_is_found_and_lends_the_page_neither_date_nor_author():
    detail = extract_detail(article(f"<h2>1 comment</h2><ol>{comment(1)}</ol>", byline=""), ARTICLE_URL)

    assert [post["datetime"] for post in detail["posts"]] == ["2020-07-08 09:15:00"]
    assert (detail["datetime"], detail["authors"], detail["content"]) == (None, [], STORY)


def test_comments_with_no_class_names_in_another_language():
    story = "码头因维修桥面关闭至下周一。期间渡轮改从北岸发船，班次不变，请乘客提前安排出行。"
    said = {
        "海风": "早就该修了，上个月就有木板松动，走上去很不安全。",
        "老陈": "北岸停车不方便，希望能加开一班接驳车。",
        "小雨": "请问周末的夜班船还开吗？",
    }
    comments = "".join(
        f"<div><div><span>{name}</span> <span>{hours}小时前</span></div><p>{text}</p><a href='#'>回复</a></div>"
        for hours, (name, text) in enumerate(said.items(), 1)
    )
    html = f"<title>码头关闭</title><div><h1>码头关闭</h1><p>2020-07-05</p><div><p>{story}</p></div></div><div><h3>网友评论</h3>{comments}</div>"
    detail = extract_detail(html, ARTICLE_URL, now=datetime(2020, 7, 6, 12))

    assert {post["author"]: post["content"] for post in detail["posts"]} == said
    assert (detail["posts"][1]["datetime"], detail["posts"][1]["url"]) == ("2020-07-06 10:00:00", None)
    assert (detail["content"], detail["datetime"]) == (story, "2020-07-05")


def test_post_made_of_sibling_elements():
    comments = "".join(
        f'<dt id="c{n + 500}"><a href="/profile/{n}">{NAMES[n]}</a> said...</dt><dd><p>{TEXTS[n]}</p></dd>'
        f'<dd class="when"><a href="/pier?show={n}#c{n + 500}">{n + 7} July 2020 at 10:00</a></dd>'
        for n in range(4)
    )
    posts = extract_posts(article(f"<h4>4 comments:</h4><dl>{comments}</dl>"), ARTICLE_URL)

    assert posts[1] == {
        "author": NAMES[1],
        "datetime": "2020-07-08 10:00:00",
        "content": TEXTS[1],
        "url": f"{ARTICLE_URL}?show=1#c501",
    }
    assert len(posts) == 4


def test_ticket_has_each_reply_once_though_its_source_is_hidden_beside_it():
    items = "".join(
        f"""<div class="item comment" id="note-{n + 1}"><div class="header"><a class="author" href="/{NAMES[n]}">{NAMES[n]}</a>
        commented <time datetime="2020-07-0{n + 5}T08:00:00Z">last week</time></div>
        <div class="body"><div class="markup"><p>{TEXTS[n]}</p></div><div class="raw hidden">{TEXTS[n]}</div></div></div>"""
        for n in range(4)
    )
    detail = extract_detail(
        page(f"<h1>Pier and engine</h1><div>{items}</div>"), "https://code.example/boat/issues/3"
    )

    assert [post["content"] for post in detail["posts"]] == TEXTS
    assert detail["posts"][3]["datetime"] == "2020-07-08 08:00:00+00:00"
    assert [detail["content"].count(text) for text in TEXTS] == [1, 1, 1, 1]


TEASERS = "".join(
    f'<li><h3><a href="/story/{n}">Harbour plan number {n} goes to the council</a></h3><p>By Ana Ruiz, {n} July 2020</p><p>{STORY}</p></li>'
    for n in range(1, 6)
)


@pytest.mark.parametrize(
    "html",
    ["", article(""), article(f"<h2>More news</h2><ul>{TEASERS}</ul>"), page(f"<ul>{TEASERS}</ul>")],
    ids=["blank", "article", "teasers", "list"],
)
def test_page_with_no_posts(html):
    assert extract_posts(html, ARTICLE_URL) == []


def test_posts_fields_are_read_only_when_asked_for(monkeypatch):
    whole = extract_detail(thread(), THREAD_URL)
    monkeypatch.delattr(Discussion, "posts")
    detail = extract_detail(thread(), THREAD_URL, fields=["title", "datetime", "content"])

    assert (detail["content"], detail["posts"]) == (whole["content"], [])


def test_dated_sections_of_an_article_stay_in_its_content():
    updates = "".join(
        f"<div><div>5 July 2020, 1{n}:30</div><p>{TEXTS[n]} {STORY}</p></div>" for n in (3, 1, 0)
    )
    detail = extract_detail(
        page(f"<article><h1>Pier and engine</h1><p>{STORY}</p>{updates}</article>"), ARTICLE_URL
    )

    assert (detail["posts"], detail["content"].count(STORY)) == ([], 4)


def test_thread_with_no_replies_has_its_opening_post():
    assert [post["content"] for post in extract_posts(thread(1), THREAD_URL)] == TEXTS[:1]


@pytest.mark.parametrize(("path", "count"), [("forum/topic/7", 3), ("notes/7", 0)])
def test_doubtful_posts_count_only_on_a_page_that_says_that_it_is_a_forums(monkeypatch, path, count):
    page = "<h1>Ferry times</h1>" + "".join(
        f'<div class="post"><div><a href="/user/{n}">reader{n}</a> <time>6 July 2020 10:1{n}</time></div><p>{text}</p></div>'
        for n, text in enumerate(
            [
                "Is the ferry running on Sunday, or not?",
                "It ran last week, but late.",
                "Take the bus instead, I would say.",
            ]
        )
    )
    real = choice.chances_of

    def doubting(name, rows):
        chances = real(name, rows)
        return 0.3 * chances / chances.max() if name == "post_spans" else chances

    monkeypatch.setattr(choice, "chances_of", doubting)

    assert len(extract_posts(page, f"https://harbour.example/{path}")) == count
