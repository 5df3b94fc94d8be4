"""Lists and sites as running software serves them, over plain HTTP."""

import json
from urllib.parse import parse_qs, urlsplit

import pytest

from scrapy_autoextract.extraction.lists.feeds import read_feed
from tests.sites import Reply, article, day, frame, listing, news, paragraphs, teasers, title

STORIES = {f"/story/{n}.html": article(n) for n in range(1, 31)}


def as_json(data, **headers):
    return Reply(json.dumps(data), type="application/json", headers=headers)


def query(handler):
    return {name: values[0] for name, values in parse_qs(urlsplit(handler.path).query).items()}


def postback_site(count, token):
    """A grid whose pager is numbers alone. A post with another token is refused."""

    def grid(handler):
        form = parse_qs(handler.rfile.read(int(handler.headers.get("Content-Length", 0))).decode())
        if form and form.get("__VIEWSTATE") != [token]:
            return Reply(status=400)
        page = int(form["__EVENTARGUMENT"][0][5:]) if form else 1
        pager = " ".join(
            f"<span>{n}</span>"
            if n == page
            else f"<a href=\"javascript:__doPostBack('Grid','Page${n}')\">{n}</a>"
            for n in range(1, (count + 4) // 5 + 1)
        )
        return frame(
            f'<form method="post" action="/news/" id="f"><input type="hidden" name="__VIEWSTATE" value="{token}">'
            '<input type="hidden" name="__EVENTTARGET"><input type="hidden" name="__EVENTARGUMENT">'
            "<script>function __doPostBack(t, a) { f.__EVENTTARGET.value = t; f.__EVENTARGUMENT.value = a; f.submit() }</script>"
            f'<h1>News</h1>{teasers(range(count, 0, -1)[5 * page - 5 :][:5])}<div class="pager">{pager}</div></form>'
        )

    return STORIES | {"/news/": grid}


def test_form_pager_is_turned_and_reached_again_once_its_token_has_expired(serve, run):
    site = serve(postback_site(18, "monday"))
    flags = site.url + "/news/", "--state", "state.db", "--render", "never"
    assert run.crawl(*flags, "--max-pages", "2").numbers == list(range(9, 19))
    site.pages |= postback_site(20, "tuesday")

    result = run.crawl(*flags)

    assert (result.numbers, result.site["failures"]) == ([*range(1, 9), 19, 20], {})


def rows(numbers):
    return [{"id": n, "title": title(n), "link": f"/story/{n}.html", "published_at": day(n)} for n in numbers]


def window(first):
    return rows(range(12, 0, -1)[first : first + 5])


def by_cursor(handler):
    at = int(query(handler).get("cursor", "c0")[1:])
    return as_json({"results": window(at), "next_cursor": f"c{at + 5}" if at < 7 else None})


def by_link_header(handler):
    at = int(query(handler).get("at", 0))
    return as_json(window(at), **({"Link": f'</api?at={at + 5}>; rel="next"'} if at < 7 else {}))


@pytest.mark.parametrize(
    ("start", "answer"),
    [
        (
            "/api?page=1",
            lambda handler: as_json({"data": {"list": window(5 * int(query(handler)["page"]) - 5)}}),
        ),
        (
            "/api?offset=0",
            lambda handler: as_json({"total": 12, "rows": window(int(query(handler)["offset"]))}),
        ),
        ("/api", by_cursor),
        ("/api", by_link_header),
    ],
    ids=["page", "offset", "cursor", "link header"],
)
def test_json_list_works_as_a_start_url(serve, run, start, answer):
    result = run.crawl(serve(STORIES | {"/api": answer}).url + start, "--strict")

    assert (result.status, result.numbers) == (0, list(range(1, 13)))
    assert result.item("/3.html")["attributes"]["id"] == "3"


def test_json_feed_is_read_to_its_end(serve, quick):
    def feed(numbers, **more):
        items = [
            {"id": str(n), "url": f"/story/{n}.html", "title": title(n), "date_published": day(n)}
            for n in numbers
        ]
        return as_json(
            {"version": "https://jsonfeed.org/version/1.1", "title": "Gazette", "items": items, **more}
        )

    site = serve(STORIES | {"/feed": feed([4, 3], next_url="/older"), "/older": feed([2, 1])})

    assert quick.crawl(site.url + "/feed").numbers == [1, 2, 3, 4]


@pytest.mark.parametrize(
    ("item", "expected"),
    [
        (
            "<title>A&nbsp;B & C</title><link>/a?x=1&amp;y=2</link>",
            {"title": "A B & C", "url": "https://a.example/a?x=1&y=2"},
        ),
        ('<guid isPermaLink="true">https://a.example/b</guid>', {"url": "https://a.example/b"}),
        (
            "<link>/a</link><pubDate>Fri, 05 Jul 24 18:00:00 GMT</pubDate>",
            {"datetime": "2024-07-05 18:00:00+00:00"},
        ),
        (
            "<link>/a</link><pubDate>Fri, 05 Jul 2024 01:00:00 +0800</pubDate>",
            {"datetime": "2024-07-05 01:00:00+08:00"},
        ),
        ("<title>朱镕基视察</title><link>/a</link>", {"title": "朱镕基视察"}),
    ],
    ids=["stray entities", "permalink", "two-digit year", "zone", "GBK called gb2312"],
)
def test_feeds_as_sites_write_them(item, expected):
    body = f'<?xml version="1.0" encoding="gb2312"?><rss version="2.0"><channel><item>{item}</item></channel></rss>'

    (entry,) = read_feed(body.encode("gbk"), "https://a.example/feed", "text/html").entries

    assert entry.items() >= expected.items()


def test_atom_feed_with_a_base_and_a_next_page_under_a_wrong_type(serve, quick):
    def atom(numbers, more=""):
        entries = "".join(f'<entry><title>{title(n)}</title><link href="{n}.html"/></entry>' for n in numbers)
        return f'<feed xmlns="http://www.w3.org/2005/Atom" xml:base="/story/">{more}{entries}</feed>'

    pages = {
        "/feed": atom([4, 3], '<link rel="next" href="/older"/>'),
        "/older": Reply(atom([2, 1]), type="text/plain"),
    }

    assert quick.crawl(serve(STORIES | pages).url + "/feed").numbers == [1, 2, 3, 4]


def test_text_sitemap_is_read_and_lastmod_spares_requests(serve, run):
    site = serve(STORIES | {"/": frame("<h1>Welcome</h1>")})
    dated = "".join(f"<url><loc>/story/{n}.html</loc><lastmod>{day(n)}</lastmod></url>" for n in (1, 8))
    site.pages |= {
        "/robots.txt": Reply("Sitemap: /map.txt", type="text/plain"),
        "/map.txt": Reply(f"{site.url}/story/9.html\r\n\r\n", type="text/plain"),
        "/sitemap.xml": Reply(f"<urlset>{dated}</urlset>", type="text/xml"),
    }

    assert run.crawl(site.url + "/", "--mode", "site", "--since", day(5)).numbers == [8, 9]
    assert "/story/1.html" not in site.paths


def test_robots_txt_that_fails_forbids_the_site(serve, run):
    site = serve(news(4) | {"/robots.txt": Reply(status=500)})

    result = run.crawl(site.url + "/news/")

    assert (result.status, set(site.paths), list(result.site["failures"])) == (
        1,
        {"/robots.txt"},
        ["robots_unreachable"],
    )


def test_crawl_delay_is_kept(serve, run):
    site = serve(news(4) | {"/robots.txt": Reply("User-agent: *\nCrawl-delay: 0.5", type="text/plain")})

    assert run.crawl(site.url + "/news/").numbers == [1, 2, 3, 4]
    assert site.seen[-1].time - site.seen[0].time >= 5 * 0.5


def test_refreshes_and_partial_answers(serve, run):
    pages = {
        "/story/1.html": article(1, head='<meta http-equiv="refresh" content="30; url=/story/1.html">'),
        "/story/2.html": Reply("<p>Moved</p>", headers={"Refresh": "0; url=/moved/2.html"}),
        "/moved/2.html": article(2),
        "/story/3.html": Reply(article(3), 206, {"Content-Range": "bytes 0-999/5000"}),
    }

    result = run.crawl(serve(news(4) | pages).url + "/news/")

    assert [result.item(end)["status"] for end in ("/1.html", "/moved/2.html", "/3.html")] == [
        "ok",
        "ok",
        "partial",
    ]


@pytest.mark.parametrize(
    ("after", "warning"),
    [
        ('<div class="pagination">Showing 1–5 of 45</div>', "says that it has 45 entries, but 5 were found"),
        ('<div class="pagination"><button onclick="turn()">Next page</button></div>', "shows a further page"),
    ],
)
def test_what_was_not_reached_is_warned_of(serve, run, after, warning):
    site = serve(STORIES | {"/news/": listing(range(5, 0, -1), after=after)})

    result = run.crawl(site.url + "/news/", "--render", "never", "--strict")

    assert result.status == 3 and [warning in said for said in result.site["warnings"]] == [True]


def manual_page(n, links=""):
    return frame(
        f"<article><h1>{title(n)}</h1><p>{'</p><p>'.join(paragraphs(n))}</p></article><nav>{links}</nav>",
        title(n),
    )


def test_pages_mode_reads_a_folder_once_and_mirrors_it(serve, run):
    names = {1: "", 2: "guide/", 3: "guide/search.html", 4: "releases/1.2/"}
    menu = "".join(f'<a href="{{0}}{name}">Page {n}</a>' for n, name in names.items())
    others = '<a href="/docs/1.0/">1.0</a> <a href="/blog/">Blog</a> <a href="/docs/guide/?print=1">Print</a> <a href="/docs/draft" rel="nofollow">Draft</a>'
    pages = {f"/docs/{name}": manual_page(n, menu.format("/docs/") + others) for n, name in names.items()}
    pages |= {
        f"/docs/1.0/{name}": manual_page(n + 10, menu.format("/docs/1.0/")) for n, name in names.items()
    }
    site = serve(pages | {"/blog/": manual_page(20), "/docs/draft": manual_page(21)})
    flags = site.url + "/docs/", "--mode", "pages", "--state", "state.db"

    assert run.crawl(*flags, "-O", "manual/").numbers == [1, 2, 3, 4]
    written = {path.as_posix().partition("/docs/")[2] for path in run.folder.glob("manual/**/*.md")}
    assert written == {"index.md", "guide/index.md", "guide/search.md", "releases/1.2/index.md"}
    assert not {"/blog/", "/docs/draft", "/docs/1.0/guide/"} & set(site.paths)

    site.pages |= {
        "/docs/guide/search.html": manual_page(3, '<a href="new">New</a>'),
        "/docs/guide/new": manual_page(5),
    }
    assert run.crawl(*flags).numbers == [5]


def test_site_mode_leaves_out_what_is_added_to_an_articles_address(serve, quick):
    def page(handler):
        n, added = int(handler.path.split("/")[2]), handler.path.split("/", 3)[3]
        if not added:
            actions = "".join(
                f'<a href="/story/{n}/{end}">{end}</a> ' for end in ("?vue=source", "versions/", f"?msg={n}7")
            )
            return article(n, after=f"<footer>{actions}</footer>")
        return article(n, lines=paragraphs(n + 40)).replace("<h1>", f"<h1>{added}: ")

    links = {n: f"/story/{n}/" for n in range(20, 0, -1)}
    site = serve(
        {
            "/": listing(links, links=links),
            "*": lambda h: page(h) if h.path.startswith("/story/") else Reply(status=404),
        }
    )

    result = quick.crawl(site.url + "/", "--mode", "site")

    assert result.numbers == list(range(1, 21))
    assert sum("/story/" in path for path in site.paths) < 20 + 3 * 8


def test_url_that_allow_names_is_an_article(serve, quick):
    site = serve({"/": frame('<a href="/terms/7">Terms</a>'), "/terms/7": manual_page(7)})

    assert quick.crawl(site.url + "/", "--mode", "site", "--allow", "/terms/").numbers == [7]
