"""Crawls behind a login, with cookies and with headers."""

import json
from urllib.parse import parse_qsl, urlsplit

import pytest

from scrapy_autoextract.options.cookie_file import read_cookies
from scrapy_autoextract.options.settings import RunOptions, SettingError
from scrapy_autoextract.plugin.logins import may_see_password
from tests.sites import Reply, frame, news, redirect

PASSWORD = "made-up-wörd"
FIELDS = '<input name="who"><input type="password" name="secret">'
FORM = f'<form method="post" action="/login"><input type="hidden" name="token" value="t">{FIELDS}<button>Go</button></form>'
SCRIPTED_FORM = f"""<div>{FIELDS}<button>Go</button></div><script>
document.querySelector("button").onclick = async () => {{
  const [who, secret] = [...document.querySelectorAll("input")].map((field) => field.value);
  await fetch("/login", {{method: "POST", body: new URLSearchParams({{token: "t", who, secret}})}});
  location.href = "/news/";
}}</script>"""


class Members:
    """Serves `news` to those who have logged in. A session ends after *lifetime* requests."""

    def __init__(self, form=FORM, lifetime=1000, redirects=True):
        self.form, self.lifetime, self.redirects = form, lifetime, redirects
        self.pages, self.sessions, self.tries = news(12), {}, []

    def __call__(self, handler):
        path, session = urlsplit(handler.path).path, handler.headers.get("Cookie", "").partition("sid=")[2]
        if handler.command == "POST":
            self.tries.append(
                dict(parse_qsl(handler.rfile.read(int(handler.headers["Content-Length"])).decode()))
            )
            if self.tries[-1] != {"token": "t", "who": "reader", "secret": PASSWORD}:
                return frame(f"<p>Try again.</p>{self.form}", "Sign in")
            self.sessions[session := f"s{len(self.tries)}"] = self.lifetime
            return Reply(
                status=303, headers={"Location": "/news/", "Set-Cookie": f"sid={session}; Path=/; HttpOnly"}
            )
        if path == "/robots.txt":
            return Reply(status=404)
        if path == "/login" or self.sessions.get(session, 0) <= 0:
            return redirect("/login") if self.redirects and path != "/login" else frame(self.form, "Sign in")
        self.sessions[session] -= 1
        links = '<nav><a href="/news/bye">Abmelden</a> <a href="/news/x" data-method="delete">×</a>'
        return self.pages.get(path, "").replace("<nav>", links) or Reply(status=404)


def written(run, result):
    files = b"".join(path.read_bytes() for path in run.folder.rglob("*") if path.is_file())
    return files + (result.out + result.log).encode()


@pytest.mark.parametrize("redirects", [True, False], ids=["redirect", "in_place"])
def test_login_is_repeated_when_the_session_ends_and_the_password_is_stored_nowhere(serve, run, redirects):
    members = Members(lifetime=6, redirects=redirects)
    site = serve({"*": members})
    stores = "--state", "state.db", "-s", "JOBDIR=job", "--cache", "cache", "--explain-dir", "views", "-vv"

    result = run.crawl(site.url + "/news/", "--login", "reader:${WORD}", *stores, env={"WORD": PASSWORD})

    assert (result.numbers, result.site["failures"], len(members.tries) > 2) == (list(range(1, 13)), {}, True)
    assert b"made-up-w" not in written(run, result)


def test_login_is_sent_again_if_the_connection_closes_before_any_answer(serve, run):
    members, dropped = Members(), []

    def answer(handler):
        if handler.command == "POST" and not dropped:
            return dropped.append(handler.rfile.read(int(handler.headers["Content-Length"])))
        return members(handler)

    result = run.crawl(serve({"*": answer}).url + "/news/", "--login", f"reader:{PASSWORD}")

    assert (len(result.items), len(dropped), len(members.tries)) == (12, 1, 1)


def test_refused_password_is_tried_once_for_all_start_urls(serve, run):
    members = Members()
    site = serve({"*": members})

    result = run.crawl(site.url + "/news/", site.url + "/tag/town/", "--login", "reader:mistyped")

    assert (result.status, result.items, len(members.tries)) == (1, [], 1)
    assert "tried once" in result.log


def test_login_that_needs_scripts_is_filled_in_the_browser(serve, run, chromium):
    members = Members(SCRIPTED_FORM)

    result = run.crawl(serve({"*": members}).url + "/news/", "--login", f"reader:{PASSWORD}")

    assert (result.numbers, len(members.tries)) == (list(range(1, 13)), 1)


def test_robot_check_and_form_on_another_site_get_no_password(serve, run):
    other = serve({})
    checked = Members(FORM.replace("<button>", '<div class="g-recaptcha"></div><button>'))
    sites = [serve({"*": checked}), serve({"*": Members(FORM.replace("/login", other.url + "/login"))})]

    result = run.crawl(*(site.url + "/news/" for site in sites), "--login", f"reader:{PASSWORD}")

    assert (result.status, checked.tries, other.seen) == (1, [], [])
    assert "robot check" in result.log and "only to the start URL's site" in result.log


def test_login_page_is_no_item_and_names_the_flag(serve, quick):
    result = quick.crawl(serve({"*": Members()}).url + "/news/")

    assert (result.items, list(result.site["failures"])) == ([], ["login"])


def test_cookies_are_used_and_no_link_that_acts_is_followed(serve, run):
    members = Members()
    members.sessions["mine"] = 1000
    site = serve({"*": members})
    (run.folder / "cookies.txt").write_text("#HttpOnly_127.0.0.1\tFALSE\t/\tFALSE\t0\tsid\tmine\n")

    result = run.crawl(site.url + "/news/", "--cookies", "cookies.txt", "--mode", "site")

    assert result.numbers == list(range(1, 13))
    assert not {"/news/bye", "/news/x"} & set(site.paths)


def test_each_site_gets_its_own_secrets_and_no_other_does(serve, run):
    other = serve(news(3))
    site = serve(news(3) | {"/story/1.html": redirect(other.url + "/story/1.html")})
    rows = f"url,header\n{site.url}/news/?api_key=key-1,X-Key: key-2\n"
    rows += f"{site.url.replace('//', '//b:key-3@')}/tag/town/,\n"
    (run.folder / "sites.csv").write_text(rows)

    run.crawl("--urls", "sites.csv", "--private-hosts", "*")

    by_path = {seen.path: seen.headers for seen in site.seen}
    assert [
        ("x-key" in by_path[p], "authorization" in by_path[p]) for p in ("/news/?api_key=key-1", "/tag/town/")
    ] == [
        (True, False),
        (False, True),
    ]
    assert "/story/1.html" in other.paths
    assert not any("key-" in str(seen.headers) or "authorization" in seen.headers for seen in other.seen)


def test_login_in_meta_stays_out_of_the_job_folder(serve, run):
    site = serve({"*": Members()})
    code = f"""
        import os
        class Own(auto.AutoSpider):
            name = "own"
            async def start(self):
                yield scrapy.Request("{site.url}/news/", meta={{"autoextract": {{"login": "reader:" + os.environ["WORD"]}}}})
    """
    limits = (
        "-s",
        "JOBDIR=job",
        "-s",
        "CLOSESPIDER_ITEMCOUNT=1",
        "-s",
        "CONCURRENT_REQUESTS=1",
        "-s",
        "AUTOEXTRACT_HOLD_TIME=0",
    )

    result = run.spider(code, *limits, env={"WORD": PASSWORD})

    assert 0 < len(result.items) < 12
    assert b"made-up-w" not in written(run, result)


@pytest.mark.parametrize(
    ("url", "start", "is_allowed"),
    [
        ("https://login.news.example/", "https://www.news.example/", True),
        ("https://news.example/", "http://news.example/", True),
        ("http://news.example/", "https://news.example/", False),
        ("https://news.example:8443/", "https://news.example/", False),
        ("https://other.example/", "https://news.example/", False),
    ],
)
def test_where_a_password_may_go(url, start, is_allowed):
    assert may_see_password(url, start) == is_allowed


@pytest.mark.parametrize(
    ("name", "value"), [("LOGIN", "made-up"), ("HEADER", "made-up"), ("HEADER", ["A: made-up\r\nB: c"])]
)
def test_wrong_secret_is_refused_without_showing_it(name, value):
    with pytest.raises(SettingError, match="expected") as error:
        RunOptions.read({f"AUTOEXTRACT_{name}": value})

    assert "made-up" not in str(error.value)


LINE = "#HttpOnly_.news.example\tTRUE\t/\tTRUE\t0\tsid\tmine"
COOKIE = {
    "name": "sid",
    "value": "mine",
    "domain": ".news.example",
    "path": "/",
    "expires": -1,
    "secure": True,
    "httpOnly": True,
}


@pytest.mark.parametrize(
    "data",
    [
        f"\ufeff# Netscape HTTP Cookie File\r\n\r\n{LINE}\r\n".encode(),
        LINE.replace("\t", "  ").replace("TRUE", "true").encode("utf-16"),
        json.dumps({"cookies": [COOKIE], "origins": []}).encode(),
        json.dumps([COOKIE]).encode("utf-8-sig"),
    ],
)
def test_cookie_file_as_people_save_it(tmp_path, data):
    (tmp_path / "cookies").write_bytes(data)

    assert read_cookies(tmp_path / "cookies").cookies == [COOKIE]
