"""Every server here is on loopback, and every name is looked up in a table."""

import asyncio

import pytest

from scrapy_autoextract.plugin.private_network import AddressGuard, Refused
from tests.sites import Reply, article, listing, news, redirect

HOSTS = dict.fromkeys(["news.gazette.test", "sports.gazette.test", "other.test"], "127.0.0.1")


def spider(url, **settings):
    return f"""
    class S(auto.AutoSpider):
        name = "s"
        custom_settings = {settings}

        async def start(self):
            yield scrapy.Request("{url}", headers={{"Authorization": "Bearer secret", "X-Key": "secret"}}, cookies={{"a": "secret"}})
    """


def test_links_stay_in_the_registered_domain_and_credentials_on_their_host(serve, run):
    site = serve(news(7))
    at = f"http://{{}}:{site.server_port}".format
    links = {2: at("sports.gazette.test") + "/story/2.html", 3: at("other.test") + "/story/3.html"}
    site.pages |= {
        "/news/": listing(range(1, 8), links=links),
        "/story/4.html": redirect(at("other.test") + "/away/4"),
        "/story/5.html": redirect(at("sports.gazette.test") + "/moved/5"),
        "/away/4": article(4),
        "/moved/5": article(5),
    }
    settings = {"DEFAULT_REQUEST_HEADERS": {"X-Default": "secret"}, "ROBOTSTXT_OBEY": True}
    start = at("news.gazette.test") + "/news/"

    result = run.spider(spider(start, **settings), hosts=HOSTS)

    assert (result.numbers, result.site["skipped"]) == ([1, 2, 5, 6, 7], {"offsite": 2})
    assert "are not followed, such as http://other.test" in result.log
    assert not any("other.test" in seen.headers["host"] for seen in site.seen)
    assert run.spider(
        spider(start, AUTOEXTRACT_DOMAINS="other.test", **settings), hosts=HOSTS
    ).numbers == list(range(1, 8))
    assert all(
        ("secret" in str(seen.headers)) == seen.headers["host"].startswith("news.") for seen in site.seen
    )


def test_no_way_in_reaches_a_private_address_that_the_user_did_not_start_at(serve, run):
    inner = serve({"*": article(9)})
    named = f"http://sports.gazette.test:{inner.server_port}"
    links = {
        1: inner.url + "/story/1.html",
        2: named + "/story/2.html",
        3: f"http://2130706433:{inner.server_port}/story/3.html",
    }
    pages = {
        "/news/": listing(range(1, 8), links=links),
        "/story/4.html": redirect(named + "/4"),
        "/story/5.html": f'<meta http-equiv="refresh" content="0; url={named}/5">',
        "/robots.txt": redirect(named + "/robots.txt"),
        "/sitemap.xml": Reply(f"<urlset><url><loc>{named}/mapped</loc></url></urlset>", type="text/xml"),
        "/about/": listing([6, 7]).replace(
            "</head>", f'<link rel="alternate" type="application/rss+xml" href="{named}/rss"></head>'
        ),
    }
    site = serve(news(7) | pages)
    settings = {"AUTOEXTRACT_DOMAINS": "*", "AUTOEXTRACT_MODE": "site", "ROBOTSTXT_OBEY": True}

    result = run.spider(spider(site.url + "/news/", **settings), hosts=HOSTS)

    assert (inner.seen, result.numbers) == ([], [6, 7])
    assert result.site["failures"]["private_address"]["count"] == 6
    run.spider(spider(site.url + "/news/", AUTOEXTRACT_PRIVATE_HOSTS="gazette.test", **settings), hosts=HOSTS)
    assert {"/story/2.html", "/4", "/5", "/mapped"} <= set(inner.paths)


def test_rule_cannot_follow_a_link_to_a_local_file(serve, run):
    (run.folder / "secret.html").write_text(article(1))
    site = serve({"/": f'<a href="{(run.folder / "secret.html").as_uri()}">file</a>'})
    code = f"""
    from scrapy.spiders import CrawlSpider, Rule

    class S(auto.AutoExtractMixin, CrawlSpider):
        name = "s"
        start_urls = ["{site.url}/"]
        rules = [Rule(callback="parse_detail")]
    """

    result = run.spider(code)

    assert (result.items, list(result.site["failures"])) == ([], ["scheme"])


@pytest.mark.parametrize(
    "host", ["localhost", "a.localhost", "[::1]", "[::ffff:127.0.0.1]", "0x7f.1", "inside.test"]
)
def test_spellings_of_loopback_are_refused(host):
    async def resolve(name):
        return ["127.0.0.9"]

    with pytest.raises(Refused):
        asyncio.run(AddressGuard((), resolve).check(f"http://{host}/", proxied=False))


@pytest.mark.parametrize(
    ("host", "addresses"), [("a.example", ["10.0.0.5"]), ("wiki", []), ("db.internal", [])]
)
def test_proxy_does_not_hide_a_private_host(host, addresses):
    async def resolve(name):
        return addresses if name == host else []

    guard = AddressGuard((), resolve)

    assert asyncio.run(guard.check("http://only-the-proxy-knows.example/", proxied=True)) == []
    with pytest.raises(Refused):
        asyncio.run(guard.check(f"http://{host}/", proxied=True))
