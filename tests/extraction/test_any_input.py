"""Whatever a page holds, the result has the contract's shape."""

import json
import random
import re
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from pathlib import Path

import pytest
from scrapy.http import HtmlResponse

import scrapy_autoextract as auto
from scrapy_autoextract.extraction.types.results import DETAIL_FIELDS
from tests.sites import article, listing

TAGS = "div p h1 h2 a b pre code table tr td ul li br img time figure video source del span button title script noscript"
ATTRIBUTES = [
    *(
        "",
        "",
        "hidden",
        'href="#"',
        'href="/tag/a.pdf"',
        'src="/a.jpg"',
        'srcset=", 1.x ,"',
        'datetime="0000-00-00"',
    ),
    *('class="price author date"', 'class="crumb comment"', 'itemprop="price"', 'colspan="0"', 'width="²"'),
]
TEXTS = [
    *(
        "",
        " ",
        "#",
        "$5",
        "²³ €",
        "By ",
        "By Ana Ruiz",
        "2020-02-30 25:61",
        "十十年十十月十十十日",
        "0001-01-01 +19:00",
    ),
    *(
        "3 days ago",
        "Add to cart",
        "İ",
        "\ud800",
        "\u2028",
        "\x85",
        "来源：",
        "a | b",
        "A whole sentence, of a kind. " * 4,
    ),
]
KEYS = """@graph @id @value mainEntity headline name author articleBody datePublished offers price priceSpecification
hasVariant image url keywords publisher itemListElement item position breadcrumb sku gtin title content""".split()  # noqa: SIM905
TYPES = ["NewsArticle", "Product", "BreadcrumbList", "WebSite", ["Person", 1], None]


URL = "https://a.example/2020/07/05/"
NOW = datetime(2024, 7, 1)
PAGES = {
    path.parent.name: path.read_text(encoding="utf-8")
    for path in sorted(Path(__file__).parents[1].glob("cases/*/page.html"))
} | {"article": article(1), "listing": listing([3, 2, 1], "?page=2")}


def everything(html, url=URL):
    return {
        "detail": auto.extract_detail(html, url, now=NOW, formats=["html", "markdown"]),
        "entries": auto.extract_list(html, url, now=NOW),
        "next": auto.extract_next_page(html, url),
        "product": auto.extract_product(html, url),
        "is_list": auto.probability_of_list(html, url),
    }


def assert_plain(results):
    assert json.loads(json.dumps(results, ensure_ascii=False, allow_nan=False).encode()) == results
    assert tuple(results["detail"]) == DETAIL_FIELDS
    assert all(set(entry) == set(auto.Entry.__annotations__) for entry in results["entries"])
    assert 0 <= results["detail"]["confidence"] <= 1
    assert 0 <= results["is_list"] <= 1


def any_json(chance, depth=0):
    kind = chance.randrange(4) if depth else 0
    if depth > 3 or kind > 1:
        return chance.choice([*TEXTS, None, True, -1, 1e308, float("nan"), 10**30])
    if kind:
        return [any_json(chance, depth + 1) for _ in range(chance.randrange(3))]
    return {"@type": chance.choice(TYPES)} | {
        key: any_json(chance, depth + 1) for key in chance.sample(KEYS, 9 - 2 * depth)
    }


def any_page(seed):
    chance = random.Random(seed)
    parts = [
        f'<script type="application/{chance.choice(["ld+", ""])}json">{json.dumps(any_json(chance))}</script>'
    ]
    for _ in range(chance.choice([0, 2, 6, 40])):
        tag = chance.choice(TAGS.split())
        parts += (
            f"<{tag} {chance.choice(ATTRIBUTES)}>",
            chance.choice(TEXTS),
            f"</{tag}>" * chance.randrange(2),
        )
    return "".join(parts)


@pytest.mark.parametrize("first_seed", range(0, 300, 100))
def test_any_markup_gives_plain_data(first_seed):
    for seed in range(first_seed, first_seed + 100):
        assert_plain(everything(auto.Page(any_page(seed)), URL if seed % 2 else None))


def test_any_bytes_give_plain_data():
    chance = random.Random(0)
    for _ in range(150):
        page = bytearray(chance.choice([*PAGES.values(), ""]).encode())
        for _ in range(chance.randrange(1, 12)):
            start = chance.randrange(len(page) + 1)
            page[start : start + chance.randrange(40)] = chance.randbytes(chance.randrange(40))

        assert_plain(everything(auto.Page(bytes(page))))


@pytest.mark.parametrize("html", PAGES.values(), ids=PAGES)
def test_white_space_and_tag_case_change_nothing(html):
    shouted = re.sub(r"</?\w+", lambda match: match[0].upper(), html).replace("\n", "\r\n")

    assert everything(shouted) == everything(html)
    if "<pre" not in html:
        assert everything(" ".join(html.split())) == everything(html)


@pytest.mark.parametrize("encoding", ["gb18030", "shift_jis", "windows-1252", "utf-16"])
def test_encoding_changes_nothing(encoding):
    for html in PAGES.values():
        response = HtmlResponse(URL, body=html.encode(encoding, "xmlcharrefreplace"), encoding=encoding)

        assert everything(response) == everything(html)


def test_extraction_leaves_the_callers_page_as_it_was():
    for html in PAGES.values():
        page, response = auto.Page(html, URL), HtmlResponse(URL, body=html.encode(), encoding="utf-8")
        before = response.selector.get()

        assert everything(page) == everything(page) == everything(response)
        assert response.selector.get() == before


def test_threads_get_the_same_results_from_their_own_or_a_shared_page():
    expected = [everything(html) for html in PAGES.values() for _ in range(4)]
    sources = [source for html in PAGES.values() for source in (html, *[auto.Page(html, URL)] * 3)]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(everything, sources)) == expected
