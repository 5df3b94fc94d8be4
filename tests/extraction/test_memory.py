import gc

import pytest

import scrapy_autoextract as auto
from scrapy_autoextract.extraction.details.body import choice
from scrapy_autoextract.extraction.document import limits
from scrapy_autoextract.extraction.document.page import parse
from scrapy_autoextract.extraction.document.tree import Tree
from tests.extraction.test_any_input import PAGES, everything
from tests.sites import article, teasers


def test_page_is_freed_without_the_garbage_collector():
    def count_trees():
        return sum(isinstance(each, Tree) for each in gc.get_objects())

    gc.collect()
    gc.disable()
    try:
        before = count_trees()
        for html in PAGES.values():
            everything(html)
        assert count_trees() == before
    finally:
        gc.enable()


@pytest.mark.parametrize(
    ("limit", "piece", "count"),
    [
        ("MAX_ELEMENTS", "<b>A word</b> ", 1),
        ("MAX_LINES", "<p>One line.</p>And one more.", 2),
        ("MAX_LINKS", '<a href="/a">A link</a> ', 1),
        ("MAX_LINKS", "<i onclick=\"open('/a')\">A link</i> ", 1),
        ("MAX_PAGE_ATTRIBUTES", "<p a b='1' c>Text.</p>", 3),
    ],
)
def test_page_past_a_limit_is_refused(monkeypatch, limit, piece, count):
    monkeypatch.setattr(limits, limit, 50 * count)

    assert auto.extract_detail(piece * 50)["status"] != "too_large"
    assert auto.extract_detail(piece * 51)["status"] == "too_large"


def test_very_long_page_may_have_half_as_many_elements(monkeypatch):
    page = "<b>A word</b> " * 30
    monkeypatch.setattr(limits, "MAX_ELEMENTS", 50)
    assert auto.extract_detail(page)["status"] != "too_large"

    monkeypatch.setattr(limits, "MAX_BYTES", len(page) + 1)
    assert auto.extract_detail(page)["status"] == "too_large"


def test_huge_pages_way_of_scoring_gives_the_same_chances(monkeypatch):
    page = article(1, after=teasers(range(9)))
    usual = choice.find_body(parse(page, None), None).chance
    monkeypatch.setattr(choice, "_MANY_LINES", 0)

    assert choice.find_body(parse(page, None), None).chance.tolist() == usual.tolist()
