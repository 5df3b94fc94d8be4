import json

import pytest

from scrapy_autoextract import extract_list, extract_next_page, probability_of_list
from scrapy_autoextract.extraction.document.context import Context
from scrapy_autoextract.extraction.document.layout import Layout
from scrapy_autoextract.extraction.document.page import parse
from scrapy_autoextract.extraction.lists.entries import find_list
from tests.sites import article

SITE = "https://news.example"
TITLES = [
    "Ferry fares rise in spring",
    "The old mill finds a buyer",
    "School roof is mended at last",
    "Market moves to the quay",
    "Council backs a new bridge",
]
MENU = (
    "<nav><ul>"
    + "".join(f'<li><a href="/{name}/">{name}</a></li>' for name in ("world", "sport", "arts", "about"))
    + "</ul></nav>"
)


def repeated(template, folder="story"):
    return "".join(
        template.format(url=f"/{folder}/{n}.html", title=title, n=n) for n, title in enumerate(TITLES, 1)
    )


def page(main):
    return f"<html><body>{MENU}<main><h1>Town news</h1>{main}</main><footer><a href='/privacy'>Privacy</a></footer></body></html>"


def entries(main):
    return extract_list(page(main), SITE + "/town/")


@pytest.mark.parametrize(
    "template",
    [
        '<h2><a href="{url}">{title}</a></h2><p>2025-03-0{n}</p><p>Some words on what happened, and on why.</p><hr>',
        '2025-03-0{n} <a href="{url}">{title}</a><br>',
        '<div><a href="{url}"><span class="rank">{n}</span>{title}<span>2025-03-0{n}</span></a></div>',
        '<article><img src="/{n}.jpg"><h3>{title}</h3><time>2025-03-0{n}</time><a href="{url}">Read more</a></article>',
        '<div><a href="{url}" title="{title}">{title:.12}...</a><span>2025-03-0{n}</span></div>',
        """<div onclick="location.href='{url}'"><p>{title}</p><p>2025-03-0{n}</p></div>""",
        '<a href="{url}"><div>2025-03-0{n}</div><div>#harbour-and-coast #town-council</div><div>{title}</div></a>',
        '<div><a href="{url}"><img src="/{n}.jpg"><span>Picture by the harbour board press office</span></a> <a href="{url}"><span>{title}</span></a> 2025-03-0{n}</div>',
        '<div data-href="{url}"><h3>{title}</h3><span>2025-03-0{n}</span></div>',
        '<article><a href="/author/{n}/">Ann</a><h2><a href="{url}">{title}</a></h2><time>2025-03-0{n}</time> <a href="{url}#comments">3 comments</a></article>',
    ],
)
def test_layout_gives_titles_urls_and_dates(template):
    found = [(entry["title"], entry["url"], entry["datetime"]) for entry in entries(repeated(template))]

    assert found == [(title, f"{SITE}/story/{n}.html", f"2025-03-0{n}") for n, title in enumerate(TITLES, 1)]


def test_card_gives_its_picture_summary_and_current_price():
    card = '<li><a href="{url}"><img src="/blank.gif" data-src="/{n}.jpg"></a><h3><a href="{url}">{title}</a></h3><p>A framed print of the front page, ready to hang.</p><del>$30.00</del> <b>$2{n}.50</b></li>'

    assert entries(f"<ul>{repeated(card)}</ul>")[0] == {
        "title": TITLES[0],
        "url": SITE + "/story/1.html",
        "datetime": None,
        "summary": "A framed print of the front page, ready to hang.",
        "attributes": {"column 3": "$30.00 $21.50"},
        "image": SITE + "/1.jpg",
        "price": "21.50",
        "currency": "USD",
    }


def test_archive_dates_take_the_year_above_them():
    row = '<li><span>03-0{n}</span><a href="{url}">{title}</a></li>'
    found = entries("".join(f"<h2>{year}</h2><ul>{repeated(row, year)}</ul>" for year in (2019, 2018)))

    assert [entry["datetime"] for entry in found] == [
        f"{year}-03-0{n}" for year in (2019, 2018) for n in range(1, 6)
    ]


@pytest.mark.parametrize(
    ("head", "href", "url", "expected"),
    [
        ('<base href="https://cdn.example/x/">', "a{n}.html", SITE, "https://cdn.example/x/a1.html"),
        ("", "#/story/{n}", SITE + "/", SITE + "/#/story/1"),
        ("", "/story/{n}", None, "/story/1"),
    ],
)
def test_addresses(head, href, url, expected):
    markup = head + page(
        repeated(f'<article><h2><a href="{href}">{{title}}</a></h2><time>2025-03-01</time></article>')
    )

    assert extract_list(markup, url)[0]["url"] == expected


def test_item_list_markup_adds_an_entry_that_looks_like_no_other():
    urls = [f"{SITE}/story/{n}.html" for n in range(1, 6)] + [SITE + "/arts/"]
    declared = json.dumps({"@type": "ItemList", "itemListElement": [{"url": url} for url in urls]})
    main = repeated('<article><h2><a href="{url}">{title}</a></h2></article>')

    assert {
        entry["url"] for entry in entries(f'<script type="application/ld+json">{declared}</script>{main}')
    } == set(urls)


def test_ranking_takes_in_the_ranks_that_are_laid_out_differently():
    winner = '<div><p><b>1</b><a href="/story/0.html"><img src="/0.jpg" alt="Pier reopens"></a></p><p><b>2</b><a href="/story/9.html"><img src="/9.jpg" alt="Gale warning"></a></p></div>'
    rest = "".join(
        f'<li><b>{n + 2}</b><a href="/story/{n}.html">{title}</a> 2025-03-01</li>'
        for n, title in enumerate(TITLES, 1)
    )

    assert [entry["title"] for entry in entries(f"{winner}<ol>{rest}</ol>")] == [
        "Pier reopens",
        "Gale warning",
        *TITLES,
    ]


def two_columns():
    rich = repeated(
        '<article><h2><a href="{url}">{title}</a></h2><time>2025-03-0{n}</time><p>Some words on what happened, and why.</p></article>',
        "side",
    )
    bare = repeated('<li><a href="{url}">{title}</a></li>')
    return parse(f"<body><div>{rich}</div><div><ul>{bare}</ul></div></body>", SITE + "/town/")


def folders(finding):
    return [found.entry["url"].split("/")[3] for found in finding]


def test_layout_prefers_the_wide_central_column():
    tree = two_columns()
    side, centre = tree.find("div")
    boxes = [
        (
            tag,
            *(
                (0, 0, 1200)
                if node < side
                else (960, 10 * node, 220)
                if node < centre
                else (100, 10 * (node - centre), 820)
            ),
            40,
            16,
            False,
        )
        for node, tag in enumerate(tree.tags)
    ]

    assert folders(find_list(tree, Context()).entries) == ["side"] * 5
    assert folders(find_list(tree, Context(layout=Layout.align(tree, boxes))).entries) == ["story"] * 5


def test_group_that_lost_is_a_runner_up():
    assert folders(find_list(two_columns(), Context(), with_runner_ups=True).runner_ups[0]) == ["story"] * 5


def test_given_links_are_the_entries():
    tree = two_columns()
    found = find_list(tree, Context(), links=tree.find("a")[5:]).entries

    assert folders(found) == ["story"] * 5
    assert [each.entry["title"] for each in found] == TITLES


def test_unread_links_are_not_entries():
    tree = two_columns()

    assert folders(find_list(tree.without(tree.find("div")[:1]), Context()).entries) == ["story"] * 5


def test_white_space_and_tag_case_change_nothing():
    main = repeated('<article><h2><a href="{url}">{title}</a></h2><p>2025-03-0{n}</p></article>')

    assert entries(main.replace("><", ">\n  <").replace("article", "ARTICLE")) == entries(main) != []


@pytest.mark.parametrize(
    "markup",
    [
        "",
        "<a>",
        '<a href="http://[">x</a>',
        "<div>" * 1500 + '<a href="/">x</a>',
        '<a href="?page=' + "9" * 6000 + '">²</a>',
    ],
    ids=["empty", "no address", "broken address", "deep", "long number"],
)
def test_odd_page_is_read_and_has_no_next_page(markup):
    assert len(extract_list(markup, SITE + "/")) <= 1
    assert extract_next_page(markup, SITE + "/") is None
    assert 0 <= probability_of_list(markup, SITE + "/") <= 1


def test_brand_and_name_in_adjacent_elements_are_parted():
    main = repeated('<h2><a href="{url}"><span>Gazette</span><span>{title}</span></a></h2>')

    assert [entry["title"] for entry in entries(main)] == [f"Gazette {title}" for title in TITLES]


def test_page_with_an_empty_main_element_has_no_list():
    frame = f"<header>{MENU}</header><main></main><footer><a href='/about-us/'>About us</a></footer>"

    assert extract_list(frame, SITE + "/news/") == []


def test_unclosed_cards_do_not_take_in_the_text_of_those_after_them():
    tree = parse("".join(f'<div data-href="/story/{n}">Ferry story {n}' for n in range(30)), SITE)

    found = find_list(tree, Context(), links=tree.find("div")).entries

    assert [each.entry["title"] for each in found] == [f"Ferry story {n}" for n in range(30)]


def test_line_break_in_the_pages_own_address_loses_no_link():
    html = page(
        '<a href="http://">Home</a><a href="http://http://">Help</a>'
        + repeated('<h2><a href="{url}">{title}</a></h2>')
    )

    assert [entry["title"] for entry in extract_list(html, "http://\nhttp://")] == TITLES


def test_lone_link_in_an_articles_footer_is_no_list():
    assert extract_list(article(1)) == []


@pytest.mark.parametrize(("width", "count"), [(700, 7), (1200, 5)], ids=["in one column", "with no styles"])
def test_aligned_boxes_join_the_list_unless_they_span_the_page(width, count):
    more = "".join(f'<li><a href="/story/{n}.html">Older story</a></li>' for n in (8, 9))
    rows = repeated('<li><a href="{url}">{title}</a> 2025-03-0{n}</li>')
    tree = parse(
        f"<main><h1>News</h1><ul>{rows}</ul></main><aside><h3>Popular</h3><ul>{more}</ul></aside>", SITE
    )
    boxes = [
        (tag, 0, 40 * node, width if node > 1 else 1200, 40, 16, False) for node, tag in enumerate(tree.tags)
    ]

    assert len(find_list(tree, Context()).entries) == 5
    assert len(find_list(tree, Context(layout=Layout.align(tree, boxes))).entries) == count
