import json

import pytest

from scrapy_autoextract import extract_product

URL = "https://shop.example/kettle"


def shop(offer, head=""):
    return f"""<html lang="en"><title>Copper kettle | Potshop</title>{head}<header><a href="/cart">Basket $0.00</a></header>
    <main><h1>Copper kettle</h1>{offer}<button>Add to cart</button></main>
    <div class="related"><a href="/pan">Pan</a><span class="price">$12.00</span></div>"""


def declared(**offer):
    product = {
        "@type": "Product",
        "name": "Copper kettle",
        "sku": "K-7",
        "gtin13": "4006381333931",
        "offers": offer,
    }
    product |= {"brand": {"name": "Hob"}, "image": "/k.jpg", "description": "Holds two litres."}
    return f'<script type="application/ld+json">{json.dumps(product)}</script>'


def test_json_ld():
    head = declared(price=39.5, priceCurrency="EUR", availability="https://schema.org/OutOfStock")

    assert extract_product(shop("", head), URL) == {
        "name": "Copper kettle",
        "price": "39.5",
        "regular_price": None,
        "currency": "EUR",
        "sku": "K-7",
        "gtin": "4006381333931",
        "brand": "Hob",
        "availability": "OutOfStock",
        "images": ["https://shop.example/k.jpg"],
        "description": "Holds two litres.",
        "variants": [],
    }


def test_microdata_leaves_out_a_neighbour():
    scope = 'itemscope itemtype="https://schema.org/Product"'
    html = f"""<div {scope}><h1 itemprop="name">Copper kettle</h1><div {scope}><b itemprop="price">12,00 €</b></div>
    <b itemprop="price">1.039,50 €</b><i itemprop="sku">K-7</i></div>"""
    product = extract_product(html, URL)

    assert (product["price"], product["currency"], product["sku"]) == ("1039.50", "EUR", "K-7")


@pytest.mark.parametrize(
    ("offer", "regular"),
    [
        ('<p class="price"><del>$49.00</del> <ins>$39.50</ins></p>', "49.00"),
        ("<p>Was: $49.00</p><p>Now $39.50</p><p>You save $9.50</p>", "49.00"),
        ('<p class="price">$19.75 / kg</p><p class="price">$39.50</p>', None),
        ('<p class="price"><span>$79.00 per litre</span><span>$39.50</span></p>', None),
        ('<p>Free delivery over $60</p><p class="price">$39<sup>50</sup></p>', None),
        ('<p class="price">$39.50 ($19.75/kg) with free delivery</p>', None),
    ],
)
def test_selling_price_from_the_visible_page(offer, regular):
    product = extract_product(shop(offer), URL)

    assert (product["price"], product["regular_price"], product["currency"]) == ("39.50", regular, "USD")
    assert (product["name"], product["availability"]) == ("Copper kettle", "InStock")


def test_markup_that_gives_the_crossed_out_price_is_overruled():
    product = extract_product(shop('<p class="price"><s>$49.00</s> $39.50</p>', declared(price="49.00")), URL)

    assert (product["price"], product["regular_price"]) == ("39.50", "49.00")


def test_labelled_codes_in_chinese():
    html = "<title>铜壶</title><h1>铜壶</h1><p>价格：268元</p><p>品牌：炉记</p><p>商品编号：TH2207</p><a>加入购物车</a>"
    product = extract_product(html, URL)

    assert [product[key] for key in ("price", "currency", "brand", "sku")] == ["268", "CNY", "炉记", "TH2207"]


def test_listing_is_no_product():
    card = '<li class="card"><a href="/{0}"><img src="/{0}.jpg">Pan {0}</a><p class="price">${0}.00</p><button>Add to cart</button></li>'

    assert (
        extract_product(
            f"<title>Pans</title><h1>Pans</h1><ul>{''.join(map(card.format, range(20, 26)))}</ul>", URL
        )
        is None
    )


def test_article_that_names_a_price_is_no_product():
    assert (
        extract_product("<title>Fares rise</title><h1>Fares rise</h1><p>A ticket now costs $4.50.</p>", URL)
        is None
    )


def test_unmarked_shop_whose_button_is_a_picture():
    cards = "".join(
        f'<li><a href="/p/{n}">Teapot</a> <span class="price">{n},00 €</span></li>' for n in (7, 8, 9)
    )
    html = f"""<title>Copper kettle</title><h1>Copper kettle</h1><ul>{cards}</ul>
    <p>You save:</p><p class="price">5,00 €</p><p class="price">24,90 €</p>
    <button class="btn-add-to-cart"><img src="/basket.png"></button>"""

    assert extract_product(html, URL)["price"] == "24.90"


def test_page_chooses_among_the_prices_that_markup_states():
    offers = [{"price": "18.00"}, {"price": "17.10"}]
    html = f"""<script type="application/ld+json">{json.dumps({"@type": "Product", "offers": offers})}</script>
    <h1>Copper kettle</h1><p class="price">€ 17,10</p><p class="price">€ 18,00</p>
    <p>It holds two litres, and it whistles when the water boils.</p>"""

    assert extract_product(html, URL)["price"] == "17.10"


def marked_up(*things, url=URL):
    script = f'<script type="application/ld+json">{json.dumps({"@graph": things})}</script>'
    return extract_product(f"<title>Copper kettle</title>{script}<h1>Copper kettle</h1>", url)


KETTLE = {"@type": "Product", "name": "Copper kettle"}
OFFER = {"@type": "Offer", "price": "12.500", "priceCurrency": "KWD"}


@pytest.mark.parametrize(
    "things",
    [
        [KETTLE | {"offers": OFFER}],
        [
            KETTLE | {"@id": "#p", "offers": {"@id": "#o"}},
            OFFER | {"@id": "#o", "itemOffered": {"@id": "#p"}},
        ],
        [OFFER | {"itemOffered": KETTLE}],
        [
            {
                "@type": "schema:Product",
                "schema:offers": {"schema:price": "12.500", "schema:priceCurrency": "KWD"},
            }
        ],
        [
            {
                "@type": "Product",
                "offers": OFFER,
                "isVariantOf": {"@type": "ProductGroup", "name": "Copper kettle"},
            }
        ],
    ],
    ids=["point", "references", "itemOffered", "prefixes", "isVariantOf"],
)
def test_json_ld_by_its_specification(things):
    product = marked_up(*things)

    assert (product["name"], product["price"], product["currency"]) == ("Copper kettle", "12.500", "KWD")
    assert product["availability"] is None


def test_price_types():
    prices = [
        {"price": 50, "priceType": "https://schema.org/ListPrice"},
        {"price": 40, "priceType": "SalePrice"},
    ]
    product = marked_up(KETTLE | {"offers": {"priceSpecification": prices}})

    assert (product["price"], product["regular_price"]) == ("40", "50")


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (
            "BackOrder InStock InStoreOnly LimitedAvailability MadeToOrder OnlineOnly PreOrder PreSale",
            "InStock",
        ),
        ("Discontinued OutOfStock Reserved SoldOut", "OutOfStock"),
    ],
)
def test_every_availability_value(values, expected):
    offers = [OFFER | {"availability": {"@id": f"https://schema.org/{value}"}} for value in values.split()]

    assert {marked_up(KETTLE | {"offers": offer})["availability"] for offer in offers} == {expected}


def test_address_selects_a_variant():
    members = [{"sku": f"K-{n}", "offers": {"price": n, "url": f"?size={n}"}} for n in (20, 30)]
    product = marked_up(KETTLE | {"@type": "ProductGroup", "hasVariant": members}, url=URL + "?size=30")

    assert (product["price"], product["sku"], len(product["variants"])) == ("30", "K-30", 2)


def test_rdfa():
    html = """<div vocab="https://schema.org/" typeof="Product"><h1 property="name">Copper kettle</h1>
    <div property="offers" typeof="Offer"><meta property="schema:price" content="39.50">
    <meta property="priceCurrency" content="CHF"><link property="availability" href="https://schema.org/SoldOut">"""
    product = extract_product(html, URL)

    assert (product["price"], product["currency"], product["availability"]) == ("39.50", "CHF", "OutOfStock")


@pytest.mark.parametrize(
    ("language", "shown", "price", "currency"),
    [
        ("en", "BHD 4.250", "4.250", "BHD"),
        ("en-ZA", "R 349.00", "349.00", "ZAR"),
        ("ar", "٢٬١٥٠٫٧٥ د.إ", "2150.75", "AED"),
        ("de", "€ 19 <sup>99</sup>", "19.99", "EUR"),
    ],
)
def test_shown_price_in_a_local_form(language, shown, price, currency):
    product = extract_product(shop(f'<p class="price">{shown}</p>').replace('"en"', f'"{language}"'), URL)

    assert (product["price"], product["currency"]) == (price, currency)


def test_class_names_are_read_as_whole_words():
    assert extract_product(shop('<p class="price folder washed">$39.50</p>'), URL)["price"] == "39.50"


def test_codes_come_from_labels_and_not_from_the_address():
    price = '<p class="price">$39.50</p>'
    labelled = extract_product(shop(f"{price}<p>Item no. 77-120</p><p>EAN-13: 4006381333931</p>"), URL)

    assert (labelled["sku"], labelled["gtin"]) == ("77-120", "4006381333931")
    assert extract_product(shop(price), URL + "/8812345")["sku"] is None


@pytest.mark.parametrize(
    "notice",
    [
        '<p class="outOfStock">Ekki til</p><form method="post"><input type="email"><button>Senda</button></form>',
        '<p>Vyprodáno</p><button class="add-to-cart" disabled>Do košíku</button>',
        '<button class="add-to-cart">Sold out</button>',
    ],
)
def test_sold_out_with_no_markup(notice):
    html = f'<title>Copper kettle</title><h1>Copper kettle</h1><img src="/k.jpg"><p class="price">€39.50</p>{notice}'

    assert extract_product(html, URL)["availability"] == "OutOfStock"


def test_button_of_a_recently_viewed_product_does_not_put_this_one_in_stock():
    html = """<title>Blue kettle</title><main><h1>Blue kettle</h1><img src="k.jpg"><p class="price">£24.00</p><p class="availability">Out of stock</p>
    <p>SKU: K-100</p><h2>Recently viewed</h2><div><a href="/toaster">Red toaster</a> £31.00 <button>Add to basket</button></div></main>"""

    assert extract_product(html, "https://shop.example/product/kettle")["availability"] == "OutOfStock"


def test_sold_out_product_that_shows_no_price():
    page = """<title>Copper kettle | Potshop</title><main class="{}"><h1>Copper kettle</h1><p>{}</p>
    <p>It holds two litres, and whistles when the water boils.</p></main>"""

    product = extract_product(page.format("product", "Currently unavailable"), URL)

    assert (product["price"], product["availability"]) == (None, "OutOfStock")
    assert extract_product(page.format("product", "The first batch sold out in an hour"), URL) is None
    assert extract_product(page.format("story", "Sold out"), URL) is None


@pytest.mark.parametrize(("name", "expected"), [("overflow-hidden", "OutOfStock"), ("hidden", None)])
def test_notice_counts_unless_its_class_hides_it(name, expected):
    page = (
        f'{declared(price=39.5)}<h1>Copper kettle</h1><p>$39.50</p><div class="{name}"><p>Sold out</p></div>'
    )

    assert extract_product(page, URL)["availability"] == expected


def test_declared_price_of_zero_is_not_replaced_by_the_cost_of_delivery():
    page = f'{declared(price=0)}<h1>Copper kettle</h1><p>Ask us</p><p class="shipping-price">Parcel service: $4</p>'

    assert extract_product(page, URL)["price"] is None


def test_reference_price_is_told_by_the_saving_whatever_its_label():
    rows = [("Guide value", "$64.00"), ("Today", "$39.50"), ("You keep", "$24.50")]
    table = "".join(f"<dt>{label}</dt><dd>{amount}</dd>" for label, amount in rows)

    assert extract_product(shop(f'<dl class="prices">{table}</dl>'), URL)["price"] == "39.50"


def test_sku_under_an_unknown_label_is_confirmed_by_the_address():
    offer = '<p class="price">$39.50</p><p>Gerð: TK-20431</p><p>Vörunúmer: 8812345</p>'

    assert extract_product(shop(offer), URL + "/8812345")["sku"] == "8812345"


def test_sold_out_in_words_that_no_list_has():
    html = f"""{declared(price=39.5)}<h1>Copper kettle</h1><p class="price">€39.50</p><p>Uppselt í bili</p>
    <button disabled>Setja í körfu</button><script>sizes = [{{"available": false}}]</script>"""

    assert extract_product(html, URL)["availability"] == "OutOfStock"


@pytest.mark.parametrize("order", [(0, 1, 2), (1, 2, 0)])
def test_reference_price_is_told_by_the_percentage_off(order):
    parts = ['<span class="price">$39.50</span>', '<span class="price">$50.00</span>', "<span>-21%</span>"]

    assert extract_product(shop(" ".join(parts[n] for n in order)), URL)["price"] == "39.50"


def test_badge_above_the_headline_says_that_the_product_is_sold_out():
    page = (
        declared(price=39.5)
        + '<img src="/k.jpg"><div>{}</div><h1>Copper kettle</h1><p class="price">€39.50</p>'
    )

    assert extract_product(page.replace("{}", "Sold out"), URL)["availability"] == "OutOfStock"
    assert (
        extract_product(page.replace("{}", "Our spring range sold out in a day"), URL)["availability"]
        != "OutOfStock"
    )
