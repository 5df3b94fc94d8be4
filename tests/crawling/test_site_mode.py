import gzip

import pytest

from scrapy_autoextract.extraction.lists import feeds
from tests.sites import Reply, article, frame, listing, news, title


def xml(text):
    return Reply(text, type="application/xml")


def test_sections_feeds_and_sitemaps_are_found_and_traps_escaped(serve, run):
    def trap(handler):
        if ";" in handler.path:
            return article(1)
        number = sum(map(ord, handler.path))
        onward = (f"/calendar/?month={number}{k}&f{number % 7}=1" for k in range(5))
        return frame(
            "".join(
                f'<a href="{url}">»</a>' for url in (*onward, "deeper/", f"/story/1.html;jsessionid={number}")
            )
        )

    pages = news(12) | {f"/story/{n}.html": article(n) for n in (20, 21)}
    pages |= {
        "/": frame(
            '<h1>Welcome</h1><a href="/calendar/">Events</a>',
            head='<link rel="alternate" type="application/atom+xml" href="/atom">',
        ),
        "/atom": xml(
            f'<feed xmlns="http://www.w3.org/2005/Atom"><entry><title>{title(20)}</title><link href="/story/20.html"/></entry></feed>'
        ),
        "/robots.txt": Reply("Sitemap: /maps.xml", type="text/plain"),
        "/maps.xml": xml("<sitemapindex><sitemap><loc>/one.xml.gz</loc></sitemap></sitemapindex>"),
        "/one.xml.gz": Reply(
            gzip.compress(
                b"<urlset><url><loc>/story/21.html</loc></url><url><loc>/about/</loc></url><url><loc>file:///nowhere</loc></url></urlset>"
            ),
            type="application/gzip",
        ),
        "*": trap,
    }
    site = serve(pages)

    result = run.crawl(site.url + "/", "--mode", "site")

    assert result.numbers == [*range(1, 13), 20, 21]
    assert len(site.paths) < 150


def test_lists_of_tags_and_of_dead_links_give_no_items(serve, quick):
    tags = {n: f"/archive/tag/topic-{n}/" for n in range(30, 36)}
    files = {n: f"/download/build-{n}/" for n in range(100, 900)}
    pages = news(4) | {url: article(n) for n, url in tags.items()}
    pages |= {"/": frame('<a href="/topics/">Topics</a> <a href="/builds/">Builds</a>')}
    site = serve(pages | {"/topics/": listing(tags, links=tags), "/builds/": listing(files, links=files)})

    result = quick.crawl(site.url + "/", "--mode", "site")

    assert result.numbers == [1, 2, 3, 4]
    assert result.site["skipped"]["dead_links"] > len(files) / 2 > len(site.paths)


def test_article_numbered_like_a_year_is_kept(serve, quick):
    links = {n: f"/archives/{2097 + n}" for n in range(1, 8)}
    site = serve({"/": listing(links, links=links)} | {url: article(n) for n, url in links.items()})

    assert quick.crawl(site.url + "/", "--mode", "site").numbers == list(links)


def test_second_run_finds_only_the_new_article(serve, quick):
    site = serve(news(8) | {"/": listing([8, 7, 6, 5])})
    quick.crawl(site.url + "/", "--mode", "site", "--state", "state.db")
    site.pages |= news(9)

    assert quick.crawl(site.url + "/", "--mode", "site", "--state", "state.db").numbers == [9]


@pytest.mark.parametrize(
    "shape",
    [
        "<rss><item><title>&{0};</title><link>/a</link></item></rss>",
        "<urlset><url><loc>/a&{0};</loc></url></urlset>",
    ],
)
@pytest.mark.parametrize("entity", ["inner", "outer"])
def test_entities_are_not_expanded(tmp_path, shape, entity):
    (tmp_path / "secret").write_text("SECRET")
    doctype = (
        f'<!DOCTYPE x [<!ENTITY inner "SECRET"><!ENTITY outer SYSTEM "{(tmp_path / "secret").as_uri()}">]>'
    )

    feed = feeds.read_feed((doctype + shape.format(entity)).encode(), "https://news.example/feed")

    assert "https://news.example/a" in repr(feed) and "SECRET" not in repr(feed)


def test_sitemap_past_the_size_limit_is_refused():
    bomb = gzip.compress(b"<urlset>" + b" " * feeds.MAX_FEED_BYTES, 1)

    with pytest.raises(feeds.BadFeed, match="larger than 50 MiB"):
        feeds.read_feed(bomb, "https://news.example/sitemap.xml.gz")


def test_sitemap_with_half_a_surrogate_pair_is_refused_with_its_reason():
    body = b"<urlset><url><loc>https://news.example/&#xD800;</loc></url></urlset>"

    with pytest.raises(feeds.BadFeed, match="damaged sitemap"):
        feeds.read_feed(body, "https://news.example/sitemap.xml")
