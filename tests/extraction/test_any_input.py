"""Whatever a page holds, the result has the contract's shape."""

import json
import random
import re
from pathlib import Path

import pytest

from scrapy_autoextract import extract_product
from scrapy_autoextract.extraction.context import Context
from scrapy_autoextract.extraction.detail import find_detail
from scrapy_autoextract.extraction.page import parse
from scrapy_autoextract.extraction.results import DETAIL_FIELDS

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


def everything(html, url=None):
    return find_detail(parse(html, url), Context(), frozenset(DETAIL_FIELDS)).detail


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
        html, url = any_page(seed), "https://a.example/2020/07/05/" if seed % 2 else None
        results = [everything(html, url), extract_product(html, url)]

        assert json.loads(json.dumps(results, ensure_ascii=False, allow_nan=False).encode()) == results
        assert 0 <= results[0]["confidence"] <= 1


@pytest.mark.parametrize(
    "page",
    sorted(Path(__file__).parents[1].glob("cases/body-*/page.html")),
    ids=lambda path: path.parent.name,
)
def test_white_space_and_tag_case_change_nothing(page):
    html = page.read_text(encoding="utf-8")
    shouted = re.sub(r"</?\w+", lambda match: match[0].upper(), html).replace("\n", "\r\n")

    assert everything(shouted) == everything(html)
    if "<pre" not in html:
        assert everything(" ".join(html.split())) == everything(html)
