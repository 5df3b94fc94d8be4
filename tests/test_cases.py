"""Runs each folder of tests/cases: a small `page.html` and, in `case.json`, its URL and what is expected."""

import json
from datetime import datetime
from pathlib import Path

import pytest

import scrapy_autoextract as auto

FOLDERS = sorted(path.parent for path in (Path(__file__).parent / "cases").glob("*/case.json"))
EXPECTATIONS = [
    pytest.param(folder, case, key, id=f"{folder.name}-{key}")
    for folder in FOLDERS
    for case in [json.loads((folder / "case.json").read_text(encoding="utf-8"))]
    for key in case["expect"]
]


@pytest.mark.parametrize(("folder", "case", "key"), EXPECTATIONS)
def test_case(folder, case, key):
    page = auto.Page((folder / "page.html").read_bytes(), case["url"])
    now = datetime.fromisoformat(case["now"]) if "now" in case else None
    expected = case["expect"][key]

    if key == "entries":
        entries = auto.extract_list(page, now=now)
        assert [entry["url"] for entry in entries] == [entry["url"] for entry in expected]
        assert [
            {name: got[name] for name in want} for got, want in zip(entries, expected, strict=True)
        ] == expected
    elif key == "next":
        assert auto.extract_next_page(page) == expected
    elif key == "is_list":
        assert auto.is_list(page) == expected
    elif key == "product":
        product = auto.extract_product(page)
        assert (expected and product and {name: product[name] for name in expected}) == expected
        assert (product is None) == (expected is None)
    elif key in ("keeps", "drops"):
        content = auto.extract_content(page) or ""
        assert [phrase for phrase in expected if phrase in content] == (expected if key == "keeps" else [])
    else:
        assert auto.extract_detail(page, now=now, fields=[key])[key] == expected
