"""Search forms are filled in, and sent as a browser would send them."""

from datetime import date
from urllib.parse import parse_qsl

import pytest

from scrapy_autoextract.crawling.forms import FormError, search_request
from scrapy_autoextract.extraction.document.forms import page_forms
from scrapy_autoextract.extraction.document.page import parse
from tests.sites import Reply, article, frame, listing, paragraphs

URL = "https://town.example/search"
WARD = '<label>Ward <select name="w"><option disabled selected>Choose</option><option value="7">North</option></select></label>'


def sent(markup, *values, encoding="utf-8"):
    forms = page_forms(parse(markup.encode(encoding), URL, encoding))
    spec = search_request(forms, tuple(value.partition("=")[::2] for value in values), date(2025, 3, 14))
    return spec.body or spec.url.partition("?")[2]


@pytest.mark.parametrize(
    ("fields", "value", "expected"),
    [
        (WARD, "ward=north", "w=7"),
        (WARD + '<input name="q"><input name="off" value="1" disabled>', "q=a b", "q=a+b"),
        ('<table><tr><td>Keyword:</td><td><input name="k"></td></tr></table>', "Keyword=x", "k=x"),
        ('<input name="f" type="date">', "f=today-7d", "f=2025-03-07"),
        ('<input name="f" placeholder="TT.MM.JJJJ">', "f=today", "f=14.03.2025"),
        ('<input name="f" value="12/31/2024">', "f=today+1w", "f=03%2F21%2F2025"),
        ('<label><input type="checkbox" name="open"> Open only</label>', "Open only=yes", "open=on"),
        (
            '<input name="q"><button name="go" value="1">Go</button><button name="clear">Clear</button>',
            "q=x",
            "q=x&go=1",
        ),
    ],
)
def test_field_is_filled_in(fields, value, expected):
    assert sent(f'<form method="post">{fields}</form>', value) == expected


def test_form_is_sent_in_its_encoding_with_the_fields_that_name_it():
    outside = '<input type="hidden" form="s" name="in" value="1">'

    assert sent(f'<form id="s"><input name="q"></form>{outside}', "q=公", encoding="gbk") == "q=%B9%AB&in=1"
    assert sent('<form accept-charset="shift_jis"><input name="q"></form>', "q=公") == "q=%8C%F6"


@pytest.mark.parametrize(("value", "message"), [("Place=North", r"w \(Ward\)"), ("Ward=South", "North")])
def test_unknown_field_or_choice_is_refused_with_those_on_offer(value, message):
    with pytest.raises(FormError, match=message):
        sent(f"<form>{WARD}</form>", value)


def portal(results):
    tokens = []

    def search(handler):
        if handler.command == "GET":
            tokens.append(f"t{len(tokens)}")
            token = f'<input type="hidden" name="token" value="{tokens[-1]}">'
            form = f'<form method="post">{token}<input name="q"><input name="from" type="date"><button>Go</button></form>'
            return frame(f"<h1>Search</h1><p>{paragraphs(1)[0]}</p>{form}")
        asked = dict(parse_qsl(handler.rfile.read(int(handler.headers["Content-Length"])).decode()))
        if asked["token"] not in tokens:
            return Reply(status=403)
        tokens[tokens.index(asked["token"])] = None
        return listing(results[asked["q"]], "/more" if asked["q"] == "roads" else None)

    return {"/search": search, "/more": listing([3, 2, 1])} | {
        f"/story/{n}.html": article(n) for n in range(30)
    }


def test_two_searches_on_one_url_give_only_their_new_results_later(serve, run):
    results = {"roads": [6, 5, 4], "parks": [23, 22, 21]}
    url = serve(portal(results)).url + "/search"
    (run.folder / "sites.csv").write_text(f"url,form\n{url},q=roads; from=today-7d\n{url},q=parks\n")
    first = run.crawl("--urls", "sites.csv", "--state", "state.db")
    results["parks"].insert(0, 24)

    second = run.crawl("--urls", "sites.csv", "--state", "state.db")

    assert (first.numbers, second.numbers) == ([1, 2, 3, 4, 5, 6, 21, 22, 23], [24])
    assert len(second.report["start_urls"]) == 2


def test_search_page_is_no_item_and_names_the_flag(serve, run):
    result = run.crawl(serve(portal({})).url + "/search")

    assert (result.status, result.items) == (1, [])
    assert "--form" in result.log
