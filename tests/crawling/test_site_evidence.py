"""What a crawl concludes about one page from the site's other pages."""

from tests.crawling.test_bad_days import NOTICE, good
from tests.sites import frame, news, title

STATE = "--state", "state.db"
RECHECK = *STATE, "--recheck", "all"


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
