import pytest

from scrapy_autoextract import extract_posts

URL = "https://talk.example/thread/81"
POSTS = [
    (
        "wren",
        "2024-05-02",
        "The pump hums but moves no water, and the filter is clean. What should I look at next?",
    ),
    (
        "halden",
        "2024-05-03",
        "Take the cover off and turn the rotor by hand, because a small stone can block it.",
    ),
    (
        "wren",
        "2024-05-06",
        "It was a piece of gravel, as you guessed. The pond is clear again, so thank you.",
    ),
    (
        "osk",
        "2024-05-09",
        "A coarse net over the inlet keeps that from happening again, and it costs very little.",
    ),
]


def read(posts):
    html = f'<html lang="en"><title>Pond pump hums - Garden talk</title><h1>Pond pump hums</h1>{posts}'
    return [(post["author"], post["datetime"][:10], post["content"]) for post in extract_posts(html, URL)]


def test_each_post_is_two_rows_of_one_table():
    rows = "".join(
        f'<tr><th><a href="/m{number}">m{number}</a></th><th>Author: {name}</th><th>Date: {day} 09:15</th></tr>'
        f'<tr><td colspan="3"><pre>{text}</pre></td></tr>'
        for number, (name, day, text) in enumerate(POSTS)
    )

    assert read(f'<table><tr><th colspan="3">Messages</th></tr>{rows}</table>') == POSTS


@pytest.mark.parametrize(
    "post",
    [
        "<dt>{number} <b>Anonymous</b> {day} 09:15:02 ID:f3a{number}c</dt><dd>{text}</dd>",
        "<div><details open><summary>{number} <b>Anonymous</b></summary>{day} 09:15:02.44</details><div>{text}</div></div>",
    ],
    ids=["terms", "folded"],
)
def test_anonymous_board(post):
    posts = "".join(post.format(number=n, day=day, text=text) for n, (_, day, text) in enumerate(POSTS, 1))

    assert read(f"<dl>{posts}</dl>") == [("Anonymous", day, text) for _, day, text in POSTS]


def test_reply_keeps_its_own_author_and_date_beside_those_that_it_quotes():
    quote = "<div>{} wrote on {} 09:15:</div><blockquote>{}</blockquote>"
    quotes = ["", *(quote.format(*post) for post in POSTS)]
    posts = "".join(
        f'<div class="post"><div><a href="/user/{name}">{name}</a></div><div class="text">{quoted}<p>{text}</p></div>'
        f"<div>Posted: {day} 09:15</div></div>"
        for (name, day, text), quoted in zip(POSTS, quotes, strict=False)
    )

    assert [post[:2] for post in read(posts)] == [post[:2] for post in POSTS]


def test_ticket_with_one_message():
    name, day, text = POSTS[0]
    html = f"""<title>Issue 7: Pond pump hums - Tracker</title><h2>Issue 7</h2>
    <table><tr><th>Title</th><td>Pond pump hums</td></tr><tr><th>Status</th><td>open</td></tr></table>
    <table><tr><th colspan="3">Messages</th></tr>
    <tr><th><a href="/m1">m1</a></th><th>Author: {name}</th><th>Date: {day} 09:15</th></tr>
    <tr><td colspan="3"><pre>{text}</pre></td></tr></table>"""

    posts = extract_posts(html, "https://tracker.example/issue7")

    assert [(post["author"], post["content"]) for post in posts] == [(name, text)]
