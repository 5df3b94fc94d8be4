import json
from html import escape

import pytest

from scrapy_autoextract import extract_product

URL = "https://shop.example/kettle"
ROWS = [("Small", "K-1", "24.90", True), ("Large", "K-2", "31.50", False)]
WANTED = [(name, sku, price, "InStock" if stocked else "OutOfStock") for name, sku, price, stocked in ROWS]


def variants(extra):
    html = f'<title>Copper kettle</title><h1>Copper kettle</h1><p class="price">€24.90</p><button>Add to cart</button>{extra}'
    return extract_product(html, URL)["variants"]


def values(extra):
    return [(each["name"], each["sku"], each["price"], each["availability"]) for each in variants(extra)]


def json_ld(**product):
    return f'<script type="application/ld+json">{json.dumps({"name": "Copper kettle", **product})}</script>'


def offer(price, stocked, **more):
    return {
        "price": price,
        "availability": f"https://schema.org/{'InStock' if stocked else 'OutOfStock'}",
        **more,
    }


GROUP = [
    {"name": "Copper kettle", "size": n, "sku": s, "offers": offer(p, a, url=f"?v={s}")}
    for n, s, p, a in ROWS
]
IN_CENTS = [{"title": n, "sku": s, "price": int(p.replace(".", "")), "available": a} for n, s, p, a in ROWS]
IN_FORM = [{"attributes": {"size": n}, "sku": s, "display_price": p, "is_in_stock": a} for n, s, p, a in ROWS]
MICRODATA = "".join(
    f"""<div itemprop="offers" itemscope itemtype="https://schema.org/Offer"><meta itemprop="name" content="{n}">
    <meta itemprop="sku" content="{s}"><meta itemprop="price" content="{p}"><link itemprop="availability" href="https://schema.org/{a}"></div>"""
    for n, s, p, a in WANTED
)
SOURCES = {
    "group": json_ld(**{"@type": "ProductGroup"}, hasVariant=GROUP),
    "offers": json_ld(**{"@type": "Product"}, offers=[offer(p, a, name=n, sku=s) for n, s, p, a in ROWS]),
    "microdata": f'<div itemscope itemtype="https://schema.org/Product">{MICRODATA}</div>',
    "script": f"<script>var shop = {json.dumps({'product': {'variants': IN_CENTS}})};</script>",
    "attribute": f'<form data-product_variations="{escape(json.dumps(IN_FORM))}"></form>',
    "options": """<select name="id"><option value="">Choose</option><option data-sku="K-1">Small - €24,90</option>
    <option data-sku="K-2">Large - €31,50 (sold out)</option></select>""",
    "radios": """<label><input type="radio" name="size" data-sku="K-1">Small</label>
    <input type="radio" name="size" id="l" data-sku="K-2" disabled><label for="l">Large (+€6.60)</label>""",
}


@pytest.mark.parametrize("source", SOURCES)
def test_each_variant_has_its_own_price_and_stock(source):
    found = values(SOURCES[source])

    assert [row[:3] for row in found] == [row[:3] for row in WANTED]
    assert found[1][3] == "OutOfStock"
    assert found[0][3] == "InStock"


def test_variant_has_its_own_address():
    assert [variant["url"] for variant in variants(SOURCES["group"])] == [f"{URL}?v=K-1", f"{URL}?v=K-2"]


def test_price_that_the_page_does_not_give_is_unknown():
    assert values('<select name="colour"><option>Red</option><option>Blue</option></select>') == [
        ("Red", None, None, None),
        ("Blue", None, None, None),
    ]


@pytest.mark.parametrize(
    "extra",
    [
        '<select name="quantity"><option>1</option><option>2</option></select>',
        '<select name="shipping"><option>Post €3.00</option><option>Courier €9.00</option></select>',
        '<script>related = {"variants": [{"title": "Red mug", "price": 500}, {"title": "Blue mug", "price": 500}]}</script>',
        json_ld(**{"@type": "Product"}, offers=[offer("24.90", True), offer("26.00", True)]),
    ],
    ids=["quantity", "shipping", "another product", "sellers"],
)
def test_other_choices_are_not_variants(extra):
    assert variants(extra) == []
