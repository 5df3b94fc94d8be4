import ast
import json
import subprocess
import sys
from pathlib import Path

import pytest
from scrapy.http import HtmlResponse

import scrapy_autoextract as auto
from tests.sites import article, listing, title

PACKAGE = Path(auto.__file__).parent
FUNCTIONS = [
    name
    for name in auto.__all__
    if name.startswith(("extract_", "is_", "probability_")) and name != "extract_record"
]


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            package = path.relative_to(PACKAGE.parent).parts[: -node.level] if node.level else ()
            yield from (".".join(filter(None, [*package, node.module, alias.name])) for alias in node.names)


def test_each_layer_imports_only_those_below_it():
    for path in PACKAGE.rglob("*.py"):
        layer = path.relative_to(PACKAGE).parts[0]
        for name in imports(path):
            if layer == "extraction":
                ours = name.startswith("scrapy_autoextract.extraction")
                assert ours or not name.startswith(
                    ("scrapy", "twisted", "playwright", "itemadapter", "socket")
                ), (path, name)
            elif layer not in ("cli", "__main__.py"):
                assert not name.startswith("scrapy_autoextract.cli"), (path, name)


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
