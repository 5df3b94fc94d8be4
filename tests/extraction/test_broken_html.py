import pytest

from scrapy_autoextract import extract_content

ONE = "The island ferry will run twice an hour from May, the harbour board said."
TWO = "Fares stay as they are, and bicycles will travel free on every crossing."

BROKEN = {
    "unclosed": f"<div><p><b>{ONE}<p><font>{TWO}",
    "misnested": f"<div><p><b><i>{ONE}</b></i></p><b><p>{TWO}</b></p></div>",
    "stray closers": f"</div></span><div><p>{ONE}</p></td></table></b><p>{TWO}</p></div></div>",
    "attributes": f"<div class=text class=other id=><p title=a'b>{ONE}</p><p =x>{TWO}</p></div>",
    "after the end": f"<html><body></body></html><div><p>{ONE}</p><p>{TWO}</p></div>",
    "after the body": f"<html><body><p>{ONE}</p></body><p>{TWO}</p></html>",
    "cut off": f'<html><body><div><p>{ONE}</p><p>{TWO}</p><a href="/ne',
    "nul": f"<div><p>{ONE[:9]}\0{ONE[9:]}</p><p>{TWO}</p></div>",
    "xml declaration": f'<?xml version="1.0" encoding="utf-8"?><html><body><p>{ONE}</p><p>{TWO}</p></body></html>',
    "comment": f"<div><p>{ONE}</p><!-- <p>An old draft, long since withdrawn.</p></div> --><p>{TWO}</p></div>",
    "deep": "<div>" * 600 + f"<p>{ONE}</p><p>{TWO}</p>",
    "unclosed head": f"<html><head><title>Ferries</title><div><p>{ONE}</p><p>{TWO}</p></div>",
    "hidden words": f'<div><p>{ONE}<span style="display: none">copied from us</span></p><p>{TWO}</p></div>',
}


@pytest.mark.parametrize("html", BROKEN.values(), ids=BROKEN)
def test_text_is_what_a_browser_shows(html):
    assert extract_content(html) == f"{ONE}\n{TWO}"


def test_broken_entities():
    assert (
        extract_content(f"<p>{ONE} Fish &amp chips &bogus; &#163;4 & more.</p>")
        == f"{ONE} Fish & chips &bogus; £4 & more."
    )


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("gbk", "轮渡从五月起每半小时一班，票价保持不变。"),
        ("shift_jis", "フェリーは五月から三十分ごとに運航します。"),
    ],
)
def test_declared_encoding(encoding, text):
    assert extract_content(f'<meta charset="{encoding}"><p>{text}</p>'.encode(encoding)) == text
