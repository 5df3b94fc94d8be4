"""`--recheck` reports real changes, and nothing else."""

import itertools
import json

import pytest

from tests.crawling.test_records import table, thread
from tests.crawling.test_released_formats import START, restore
from tests.sites import FAST, Reply, article, day, frame, listing, news, paragraphs, redirect, title

RECHECK = "--recheck", "all"


def told(result):
    return {int(item["title"].split()[-1]): item["change"] for item in result.items}


def test_edits_removals_and_returns_are_reported_once(serve, run, state):
    site = serve(news(12))
    flags = site.url + "/news/", *state
    ids = {item["title"]: item["id"] for item in run.crawl(*flags).items}
    edited = [
        *paragraphs(3)[:2],
        "The opponents have since withdrawn their objection to the plan, the clerk said.",
    ]
    site.pages |= news(13) | {"/story/3.html": article(3, lines=edited), "/story/5.html": Reply(status=410)}
    site.pages |= {"/story/6.html": Reply(status=500), "/story/7.html": Reply(" ")}
    site.pages["/story/8.html"] = article(8).replace("About us", "Served to visitor 81")

    result = run.crawl(*flags, *RECHECK)

    assert (result.status, told(result)) == (0, {3: "edited", 5: "removed", 13: "new"})
    assert result.item("/3.html")["changes"] == {
        "content": {"added": edited[2:], "removed": paragraphs(3)[2:]}
    }
    assert result.item("/5.html")["id"] == ids[title(5)]
    assert run.crawl(*flags, *RECHECK).items == []
    site.pages["/story/5.html"] = article(5)
    assert run.crawl(*flags).items == []
    assert told(run.crawl(*flags, "--recheck", "30d")) == {5: "new"}


def test_validators_are_sent(serve, run):
    def cached(n):
        return lambda h: (
            Reply(status=304)
            if h.headers["If-None-Match"] == '"v1"'
            else Reply(article(n), headers={"ETag": '"v1"'})
        )

    site = serve(news(4) | {f"/story/{n}.html": cached(n) for n in range(1, 5)})
    flags = site.url + "/news/", "--state", "state.db", "--strict"
    run.crawl(*flags)

    result = run.crawl(*flags, *RECHECK, "-v")

    assert (result.status, result.items) == (0, []) and "'autoextract/not_modified': 4" in result.log


def test_many_removals_at_once_are_held_back(serve, quick):
    site = serve(news(8))
    flags = site.url + "/news/", "--state", "state.db"
    quick.crawl(*flags)
    site.pages |= {f"/story/{n}.html": Reply(status=404) for n in range(1, 7)}

    result = quick.crawl(*flags, *RECHECK)

    assert result.items == [] and "6 of 8 known entries seem to be gone" in result.site["warnings"][0]


def test_advert_in_the_body_is_no_edit(serve, quick):
    adverts = itertools.cycle(
        f"This story is brought to you by the {name} shop on the high street, open daily."
        for name in ("bread", "shoe", "book")
    )
    site = serve(
        {"/story/1.html": lambda _: article(1, lines=[paragraphs(1)[0], next(adverts), *paragraphs(1)[1:]])}
    )
    flags = site.url + "/story/1.html", "--state", "state.db"
    assert "bread" in quick.crawl(*flags).items[0]["content"]

    assert quick.crawl(*flags, *RECHECK).items == []
    site.pages.clear()
    assert told(quick.crawl(*flags, *RECHECK)) == {1: "removed"}


def test_price_change_gives_old_and_new(serve, quick):
    def product(price):
        offer = {"@type": "Product", "name": "Kettle 1", "offers": {"price": price, "priceCurrency": "GBP"}}
        body = f'<h1>Kettle 1</h1><p class="price">£{price}</p><button>Add to basket</button><p>{" ".join(paragraphs(1))}</p>'
        return frame(body, "Kettle 1", f'<script type="application/ld+json">{json.dumps(offer)}</script>')

    site = serve({"/kettle": product("24.00")})
    flags = site.url + "/kettle", "--state", "state.db"
    quick.crawl(*flags)
    site.pages["/kettle"] = product("19.50")

    (item,) = quick.crawl(*flags, *RECHECK).items

    assert item["changes"]["product"] == {"old": {"price": "24.00"}, "new": {"price": "19.50"}}


def test_rows_are_edited_and_removed_only_by_a_whole_list(serve, run, state):
    site = serve({"/news/": table(range(9, 4, -1), "/news/2"), "/news/2": table(range(4, 0, -1))})
    flags = site.url + "/news/", "--each", "row", *state, *RECHECK
    run.crawl(*flags)
    site.pages = {"/news/": table([10, 9, 8, 6, 5], "/news/2", {8: "Closed"}), "/news/2": Reply(status=500)}

    cut = run.crawl(*flags)
    site.pages["/news/2"] = table(range(4, 0, -1))
    after = [told(run.crawl(*flags)) for _ in range(3)]

    assert told(cut) == {10: "new", 8: "edited"}
    (edit,) = [item["changes"] for item in cut.items if item["changes"]]
    assert edit == {"attributes": {"old": {"=State of play": "Open"}, "new": {"=State of play": "Closed"}}}
    assert after == [{}, {}, {7: "removed"}]


def test_posts_are_new_edited_and_removed(serve, quick):
    site = serve({"/t/1": thread(range(1, 6))})
    flags = site.url + "/t/1", "--each", "post", "--state", "state.db", *RECHECK
    quick.crawl(*flags)
    site.pages["/t/1"] = thread(
        [1, 2, 4, 5, 6], texts={2: "I take back what I said about the plan, having now read it in full."}
    )

    changes = [
        {item["url"].rpartition("#")[2]: item["change"] for item in quick.crawl(*flags).items}
        for _ in range(2)
    ]

    assert changes == [{"p2": "edited", "p6": "new"}, {"p3": "removed"}]


@pytest.mark.parametrize("name", ["finished", "redis_finished"])
def test_first_recheck_of_format_1_only_records(serve, run, request, name):
    restore(run, name)
    state = request.getfixturevalue("redis_url") if "redis" in name else "state.db"
    site = serve(news(30) | {"/story/3.html": article(3, lines=paragraphs(50))})

    def recheck():
        return told(run.crawl(START, "--state", state, *RECHECK, env={"http_proxy": site.url}))

    assert recheck() == {27: "new"}  # which had failed
    site.pages["/story/3.html"] = article(3)
    assert recheck() == {3: "edited"}


def test_rows_of_a_page_that_fails_for_days_are_not_removed(serve, quick):
    pages = {"/news/": table(range(12, 7, -1), "/news/2"), "/news/2": table(range(7, 3, -1), "/news/3")}
    site = serve(pages | {"/news/3": table(range(3, 0, -1))})
    flags = site.url + "/news/", "--each", "row", "--state", "state.db", *RECHECK
    quick.crawl(*flags)
    site.pages["/news/3"] = Reply(status=500)

    results = [quick.crawl(*flags) for _ in range(3)]

    assert [(result.items, result.site["paging_stopped"]) for result in results] == [([], {"failed": 1})] * 3


def test_rows_beyond_the_period_are_not_removed(serve, run, state):
    site = serve(news(12))
    flags = site.url + "/news/", "--each", "row", *state
    run.crawl(*flags)

    results = [run.crawl(*flags, "--since", day(7), *RECHECK) for _ in range(3)]

    assert [result.items for result in results] == [[]] * 3
    assert [result.site["paging_stopped"] for result in results] == [{"date": 1}] * 3


@pytest.mark.parametrize(
    ("limit", "reason"), [(("--since", day(11)), "date"), (("--max-pages", 2), "max_pages")]
)
def test_recheck_says_which_limit_stopped_it(serve, quick, limit, reason):
    flags = serve(news(17)).url + "/news/", "--state", "state.db", *limit
    quick.crawl(*flags)

    assert quick.crawl(*flags, *RECHECK).site["paging_stopped"] == {reason: 1}


def test_removed_page_keeps_its_markdown_file(serve, run):
    code = "<h2>Example</h2><pre>def check_all(site):\n    return site.load()</pre>"
    head = '<meta name="description" content="The plan in brief">'
    site = serve(
        news(5) | {"/story/3.html": article(3, head, lines=[*paragraphs(3), code, paragraphs(4)[0]])}
    )
    flags = "crawl", *FAST, site.url + "/news/", "--state", "state.db", "-o", "copy/", *RECHECK
    run.command(*flags)
    (path,) = run.folder.glob("copy/*/*number-3-*.md")
    body = path.read_text(encoding="utf-8").partition("\n---\n")[2]
    site.pages["/story/3.html"] = Reply(status=404)

    run.command(*flags)

    front_matter, _, after = path.read_text(encoding="utf-8").partition("\n---\n")
    assert "## Example\n\n```\ndef check_all" in after == body
    assert [line for line in front_matter.split("\n") if line.startswith(("change", "description"))] == [
        'description: "The plan in brief"',
        'change: "removed"',
    ]


def test_page_that_comes_back_unchanged_is_new_again(serve, run):
    def with_etag(handler):
        is_known = handler.headers["If-None-Match"] == '"v1"'
        return Reply(status=304) if is_known else Reply(article(3), headers={"ETag": '"v1"'})

    site, changes = serve(news(5)), []
    for reply in with_etag, Reply(status=404), with_etag:
        site.pages["/story/3.html"] = reply
        changes.append(told(run.crawl(site.url + "/news/", "--state", "state.db", *RECHECK)).get(3))

    assert changes == ["new", "removed", "new"]


def test_article_with_a_new_title_still_has_one_markdown_file(serve, run):
    site = serve(news(5))
    flags = "crawl", *FAST, site.url + "/news/", "--state", "state.db", "-o", "copy/", *RECHECK
    run.command(*flags)
    site.pages = {path: page.replace(title(3), "Market plan is withdrawn") for path, page in news(5).items()}

    run.command(*flags)

    names = [path.name for path in run.folder.glob("copy/*/*.md")]
    assert (len(names), sum("is-withdrawn" in name for name in names)) == (5, 1)


def test_edit_that_could_not_be_stored_is_not_hidden_by_a_validator(serve, run):
    def version(tag, lines):
        return lambda handler: (
            Reply(status=304)
            if handler.headers["If-None-Match"] == tag
            else Reply(article(3, lines=lines), headers={"ETag": tag})
        )

    def crawl(*pipelines):
        code = f"""
        class Down:
            def process_item(self, item):
                raise RuntimeError("the database is down")

        class News(auto.AutoSpider):
            name, start_urls = "news", ["{site.url}/news/"]
            custom_settings = {{"ITEM_PIPELINES": dict.fromkeys([{", ".join(pipelines)}], 400)}}
        """
        return run.spider(code, "-a", "state=state.db", "-a", "recheck=all")

    site = serve(news(5) | {"/story/3.html": version('"v1"', paragraphs(3))})
    crawl()
    site.pages["/story/3.html"] = version('"v2"', [*paragraphs(3), "The plan has since been withdrawn."])

    assert [told(crawl("Down")), told(crawl())] == [{}, {3: "edited"}]


def test_page_that_redirects_to_the_home_page_is_not_edited(serve, quick):
    site = serve(news(4) | {"/": listing([4, 3, 2, 1])})
    flags = site.url + "/", "--mode", "pages", "--state", "state.db", *RECHECK
    quick.crawl(*flags)
    site.pages["/story/3.html"] = redirect("/")

    result = quick.crawl(*flags)

    assert (result.items, result.site["failures"]["notice"]["urls"]) == ([], [site.url + "/story/3.html"])


def test_edits_are_reported_after_a_site_has_moved_its_articles(serve, quick):
    site = serve(news(4) | {"/": listing([4, 3, 2, 1])})
    flags = site.url + "/", "--mode", "site", "--state", "state.db", *RECHECK
    quick.crawl(*flags)
    site.pages = {path: page.replace("/story/", "/article/") for path, page in site.pages.items()}
    for n in range(1, 5):
        site.pages |= {f"/story/{n}.html": redirect(f"/article/{n}.html"), f"/article/{n}.html": article(n)}
    moved = quick.crawl(*flags)
    site.pages["/article/3.html"] = article(3, lines=[*paragraphs(3), "The plan has since been withdrawn."])

    assert [told(moved), told(quick.crawl(*flags))] == [{}, {3: "edited"}]


def test_column_that_a_list_gains_edits_none_of_its_entries(serve, quick):
    site = serve(news(15))
    flags = site.url + "/news/", "--state", "state.db", "--recheck", "all"
    quick.crawl(*flags)
    site.pages["/news/"] = site.pages["/news/"].replace("</time>", "</time><div>Ward: North</div>")

    assert quick.crawl(*flags).items == []
