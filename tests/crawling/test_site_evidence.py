"""What a crawl concludes about one page from the site's other pages."""

import pytest

from tests.crawling.test_bad_days import NOTICE, good
from tests.sites import TOPICS, frame, news, paragraphs, title

STATE = "--state", "state.db"
RECHECK = *STATE, "--recheck", "all"
ORDER = '<form method="post"><input type="number" name="n" value="1">{}</form>'
BASKET = ORDER.format("<button>Add to basket</button>")
DISABLED = ORDER.format("<button disabled>Add to basket</button>")
UNKNOWN_WORDS = '<form method="post"><button>Weka kikapuni</button></form>'
SIZES = "<form><select><option>Small<option>Large</select><button disabled>Add to basket</button></form>"


def shop(orders):
    """*orders* has the markup under each product's price."""
    cards, pages = "", {}
    for n, order in enumerate(orders, 1):
        name, path = f"Model of the {TOPICS[n % 12]} {n}", f"/product/{n}.html"
        price = f'<p class="price">£{10 + n}.50</p>'
        cards += f'<li class="card"><a href="{path}"><img src="/{n}.jpg"><h2>{name}</h2></a>{price}</li>'
        text = f'<div class="description"><p>{" ".join(paragraphs(n))}</p></div>'
        main = f'<div class="product"><img src="/{n}.jpg"><h1>{name}</h1>{price}{order}{text}</div>'
        pages[path] = frame(main, name)
    return pages | {"/shop/": frame(f'<h1>Models</h1><ul class="products">{cards}</ul>', "Models")}


def stock(result):
    return {int(item["title"].split()[-1]): item["product"]["availability"] for item in result.items}


@pytest.mark.parametrize(
    ("orders", "expected"),
    [
        (["", DISABLED, SIZES, *[BASKET] * 7], ["OutOfStock", "OutOfStock", None, *["InStock"] * 7]),
        (["", *[UNKNOWN_WORDS] * 5], ["OutOfStock", *[None] * 5]),
        ([BASKET, *[""] * 5], ["InStock", *[None] * 5]),
    ],
    ids=["basket buttons", "buttons in an unknown language", "catalogue with few buttons"],
)
def test_product_without_the_shops_usual_button_is_sold_out(serve, run, orders, expected):
    result = run.crawl(serve(shop(orders)).url + "/shop/")

    assert stock(result) == dict(enumerate(expected, 1))


def test_only_a_change_on_the_products_own_page_is_an_edit(serve, run):
    site = serve(shop(["", BASKET, BASKET, "", ""]))
    start = site.url + "/shop/"
    assert stock(run.crawl(start, *STATE))[1] is None
    site.pages |= shop(["", BASKET, BASKET, "", "", *[BASKET] * 7])
    run.crawl(start, *STATE)

    assert run.crawl(start, *RECHECK).items == []

    site.pages |= shop([BASKET, "", BASKET, "", "", *[BASKET] * 7])
    changes = {item["title"][-1]: item["changes"] for item in run.crawl(start, *RECHECK).items}
    sold_out, in_stock = {"availability": "OutOfStock"}, {"availability": "InStock"}
    assert {number: change["product"] for number, change in changes.items()} == {
        "1": {"old": sold_out, "new": in_stock},
        "2": {"old": in_stock, "new": sold_out},
    }


def test_lone_page_that_equals_the_sites_missing_page_is_no_article(serve, run):
    def notice(handler):
        return NOTICE.replace("本日は", f"{handler.path} は")

    site = serve(news(4) | {"/story/4.html": notice, "*": notice, "/robots.txt": "User-agent: *"})

    assert good(run.crawl(site.url + "/news/", *STATE)) == [1, 2, 3]
    assert site.paths.count("/story/987654321.html") == 1
    site.pages |= news(4)
    assert good(run.crawl(site.url + "/news/", *STATE)) == [4]


def test_short_article_with_another_title_stays_when_the_missing_page_differs(serve, run):
    short = frame(
        "<h1>Notice 4</h1><p>The pier is shut until Monday, while the deck is mended.</p>", "Notice 4"
    )
    site = serve(news(4) | {"/story/4.html": short, "*": NOTICE, "/robots.txt": "User-agent: *"})

    assert good(run.crawl(site.url + "/news/")) == [1, 2, 3, 4]


def test_no_address_is_made_up_when_every_page_has_its_listed_title(serve, run):
    site = serve(news(4))

    assert title(4) in str(run.crawl(site.url + "/news/").items)
    assert set(site.paths) <= {*site.pages, "/robots.txt"}
