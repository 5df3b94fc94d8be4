import json
import subprocess
import sys

import pytest
from scrapy.http import HtmlResponse

import scrapy_autoextract as auto
from tests.sites import article, listing, title

FUNCTIONS = [
    name
    for name in auto.__all__
    if name.startswith(("extract_", "is_", "probability_")) and name != "extract_record"
]


def test_functions_do_not_import_scrapy():
    code = f"import sys, scrapy_autoextract as auto\nfor name in {FUNCTIONS}: getattr(auto, name)({article(1).encode()})\nprint('scrapy' in sys.modules)"

    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


@pytest.mark.parametrize("name", FUNCTIONS)
@pytest.mark.parametrize("html", [article(1), listing([3, 2, 1], "?page=2")], ids=["detail", "list"])
def test_every_form_of_input_gives_the_same_plain_data(name, html):
    function, url = getattr(auto, name), "https://news.example/news/"
    expected = function(html, url)

    assert json.loads(json.dumps(expected)) == expected
    assert (
        function(html.encode(), url)
        == function(auto.Page(html), url)
        == function(auto.Page(html, url))
        == expected
    )
    assert function(HtmlResponse(url, body=html.encode())) == expected


def test_fields_not_asked_for_are_present_and_empty():
    detail = auto.extract_detail(article(1), fields=["title"])

    assert set(detail) == set(auto.Detail.__annotations__)
    assert (detail["title"], detail["content"], detail["authors"]) == (title(1), None, [])
    with pytest.raises(ValueError, match="unknown field 'titel'"):
        auto.extract_detail(article(1), fields=["titel"])


def test_page_has_no_public_attributes():
    assert [name for name in dir(auto.Page("<p>text")) if not name.startswith("_")] == []
