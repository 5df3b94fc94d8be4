import pytest

from scrapy_autoextract import extract_detail
from scrapy_autoextract.extraction.details.finder import find_detail
from scrapy_autoextract.extraction.document.context import Context
from scrapy_autoextract.extraction.document.page import parse
from scrapy_autoextract.extraction.lists.entries import find_list

MENU = (
    "<nav>"
    + "".join(f'<a href="/{name}/">{name}</a> ' for name in ("Home", "Town", "Sport", "Arts", "Jobs"))
    + "</nav>"
)
FOOTER = '<footer><p>© Harbour Gazette. All rights reserved.</p></footer><script src="/site.js"></script>'
PROSE = "<p>The island ferry will run twice an hour from May, the harbour board said, after a winter of long queues.</p>"
TEASERS = "".join(
    f'<li><h2><a href="/town/{n}.html">Harbour board holds meeting number {n}</a></h2><p>2020-07-{n}</p></li>'
    for n in range(10, 22)
)


def framed(title, main):
    return f"<title>{title} | Harbour Gazette</title>{MENU}<main>{main}</main>{FOOTER}"


PAGES = {
    "ok": [
        framed("Pier shut", "<article><h1>Pier shut</h1><p>The pier is shut until Monday.</p></article>"),
        framed(
            "Pier shut",
            '<h1>Pier shut</h1><p>The pier is shut until Monday.</p><div id="comments">Loading…</div>',
        ),
        framed(
            "Sunset",
            '<article><h1>Sunset</h1><div class="entry-content"><img src="/sunset.jpg"></div></article>',
        ),
        framed("停水通知", '<h1>停水通知</h1><div class="content"><p>明日上午城东片区停水三小时。</p></div>'),
        framed("Why a 404 is not found", f"<h1>Why a 404 is not found</h1>{PROSE * 2}"),
        framed(
            "Captcha",
            f"<h1>Captcha</h1><time>2020-07-05</time><p>Sites ask you to verify you are human.</p>{PROSE}",
        ),
    ],
    "empty": ["", "<html><body> </body></html>", MENU + FOOTER.partition("<script")[0]],
    "needs_rendering": [
        '<div id="app"></div><script src="/app.js"></script>',
        '<noscript>You need to enable JavaScript to run this app.</noscript><div id="root"></div><script src="/a.js"></script>',
        framed("Town", '<div id="app"></div>'),
        framed("Pier shut", '<h1>Pier shut</h1><div class="article-body"></div>'),
        framed("Pier shut", '<h1>Pier shut</h1><div class="content"><p>Loading…</p></div>'),
        framed("新闻", "<div>正在加载，请稍候...</div>"),
        framed("Town", "<h1>{{ post.title }}</h1><p>{{ post.body }}</p>"),
    ],
    "blocked": [
        "<title>Just a moment...</title><p>This takes a few seconds.</p><script>run()</script>",
        "<title>gazette.example</title><p>Please confirm that you are not a robot before you go on.</p>",
        "<title>安全验证</title><p>请拖动滑块完成验证。</p>",
        framed("Log in", '<h1>Log in</h1><form><label>Name</label><input type="password"></form>'),
        "<title>Gazette</title><p>We and our partners use cookies to measure visits.</p><button>Accept all</button>",
    ],
    "paywalled": [
        framed(
            "More ferries", f"<h1>More ferries</h1>{PROSE}<div><p>Subscribe to continue reading.</p></div>"
        ),
        framed("More ferries", f"<h1>More ferries</h1>{PROSE}")
        + '<script type="application/ld+json">{"@type": "NewsArticle", "isAccessibleForFree": false}</script>',
    ],
    "not_found": [
        framed("Page not found", "<h1>Sorry</h1><p>Try the search box, or go back to the front page.</p>"),
        framed("404", "<h1>404</h1>"),
        framed("提示", "<p>您访问的页面不存在或已被删除。</p>"),
    ],
    "list": [framed("Town", f"<h1>Town</h1><ul>{TEASERS}</ul>")],
    "broken": [b"%PDF-1.7 binary"],
    "not_html": [b"GIF89a binary", '{"title": "More ferries"}'],
    "partial": [framed("More ferries", f"<h1>More ferries</h1>{PROSE * 3}{'<div>' * 3000}")],
    "too_large": ["<div>" * 3000 + PROSE],
}


@pytest.mark.parametrize(
    ("status", "html"),
    [
        pytest.param(status, html, id=f"{status}-{n}")
        for status, pages in PAGES.items()
        for n, html in enumerate(pages)
    ],
)
def test_status(status, html):
    detail = extract_detail(html, "https://gazette.example/town/page")

    assert detail["status"] == status
    assert (detail["confidence"] > 0.3) <= (status == "ok")


def test_picture_post_has_its_picture_and_no_text():
    detail = extract_detail(PAGES["ok"][2], "https://gazette.example/sunset")

    assert (detail["content"], detail["images"]) == (None, ["https://gazette.example/sunset.jpg"])


def test_list_page_holds_its_entries_text():
    lines = extract_detail(PAGES["list"][0], "https://gazette.example/town/")["content"].splitlines()

    assert sum(line.startswith("Harbour board holds") for line in lines) == 12


def test_body_in_the_wrong_encoding_is_garbled():
    story = "<h1>码头关闭</h1><p>码头因维修桥面关闭至下周一。期间渡轮改从北岸发船，班次不变，请乘客提前安排出行。</p>"
    stray = "<h1>Pier shut</h1><p>The pier and its café are shut until Monday, while the deck is mended.</p>"

    assert extract_detail(b'<meta charset="utf-8">' + story.encode("gbk"))["status"] == "garbled"
    assert extract_detail(b'<meta charset="utf-8">' + stray.encode("latin-1"))["status"] == "ok"


@pytest.mark.parametrize(
    ("status", "heading", "text"),
    [
        ("not_found", "Sivua ei löytynyt", "Valitettavasti etsimääsi sivua ei löydy. Palaa etusivulle."),
        ("not_found", "Sayfa bulunamadı", "Aradığınız sayfa taşınmış olabilir. Ana sayfaya dönün."),
        (
            "blocked",
            "Tu privacidad",
            "Con nuestros socios usamos cookies para mostrar publicidad.<button>Aceptar</button>",
        ),
        (
            "blocked",
            "メンテナンス中",
            "ただいまメンテナンス中です。しばらくしてから再度アクセスしてください。",
        ),
        ("blocked", "Произошла ошибка", "Извините, сервис временно недоступен. Повторите попытку позже."),
        (
            "ok",
            "Shop fined over its cookie banner",
            "5 July 2020</p><p>The shop set advertising cookies without consent.",
        ),
        (
            "ok",
            "Bank's site is down for six hours",
            f"Customers saw an error, and had to try again later.</p>{PROSE * 2}",
        ),
    ],
)
def test_notices_in_any_language(status, heading, text):
    html = framed(heading, f"<h1>{heading}</h1><p>{text}</p>")

    assert extract_detail(html, "https://gazette.example/town/41")["status"] == status


def test_page_with_the_title_that_its_list_gave_is_no_notice():
    heading, text = (
        "Site maintenance",
        "The site is down for maintenance tonight. Sorry, and please try again later.",
    )
    tree = parse(framed(heading, f"<h1>{heading}</h1><p>{text}</p>"), "https://gazette.example/town/41")
    contexts = Context(), Context(entry={"title": heading, "datetime": None})

    assert [find_detail(tree, each, frozenset()).detail["status"] for each in contexts] == ["blocked", "ok"]


def test_rows_with_no_link_are_a_list():
    rows = "".join(f"<tr><td>2020-07-{n}<td>Permit {n} for Mill Lane<td>Granted" for n in range(10, 28))
    html = framed("Permits", f"<h1>Permits</h1><table><tr><th>Date<th>Permit<th>State{rows}</table>")

    assert extract_detail(html, "https://gazette.example/permits/")["status"] == "list"


@pytest.mark.parametrize(
    ("status", "call"),
    [
        ("paywalled", "Word abonnee om verder te lezen."),
        ("paywalled", "Prenumerera för att läsa vidare."),
        ("paywalled", "Artykuł dostępny tylko dla prenumeratorów."),
        ("ok", "Abonneer je op onze nieuwsbrief."),
        ("ok", "Zaloguj się, aby dodać komentarz."),
    ],
)
def test_call_to_pay_in_any_language(status, call):
    html = framed("More ferries", f"<h1>More ferries</h1><article>{PROSE * 2}</article><div>{call}</div>")

    assert extract_detail(html, "https://gazette.example/town/41")["status"] == status


def test_article_that_ends_on_the_subject_of_logins_is_whole():
    text = "Parents can now log in with their password to read school reports, the head teacher said."

    assert extract_detail(framed("New portal", f"<h1>New portal</h1><p>{text}</p>"))["status"] == "ok"


@pytest.mark.parametrize(
    ("main", "status"),
    [
        (f"<div><h1>Pier shut</h1><p>Published 2020-07-05</p>{PROSE}</div><ul>{TEASERS}</ul>", "ok"),
        (f"<div><h1>Pier shut</h1>{PROSE}<ul>{TEASERS}</ul></div>", "list"),
    ],
    ids=["own date and box", "introduction"],
)
def test_short_notice_beside_many_links_is_no_list(monkeypatch, main, status):
    monkeypatch.setattr("scrapy_autoextract.extraction.details.finder.status_of", lambda *_, **__: "list")

    assert extract_detail(framed("Pier shut", main), "https://gazette.example/town/41")["status"] == status


@pytest.mark.parametrize(
    "main",
    [
        "<p>The pier is shut until Monday.</p>",
        "".join(f'<p><a href="/{n}/">Issue {n}</a></p>' for n in range(3)),
    ],
)
def test_sign_in_link_of_a_footer_is_no_paywall(main):
    page = f'<main><h1>Harbour</h1>{main}</main><footer>© Gazette · <a href="/account/">Sign in</a></footer>'

    assert extract_detail(page, "https://gazette.example/harbour/")["status"] != "paywalled"


def test_short_notice_with_one_link_back_to_its_board_is_no_list(monkeypatch):
    monkeypatch.setattr("scrapy_autoextract.extraction.details.finder.status_of", lambda *_, **__: "list")
    # The link model need not choose this link, so it is given as the page's one entry.
    monkeypatch.setattr(
        "scrapy_autoextract.extraction.details.status.short_notices.find_list",
        lambda tree, context: find_list(tree, context, links=tree.find("a")),
    )
    page = f'<title>Pier shut</title><h1>Pier shut</h1><p>Published 2020-07-05</p>{PROSE}<a href="/notices/40">Mill Lane closed for repairs</a>'

    assert extract_detail(page, "https://gazette.example/notices/41")["status"] == "ok"
