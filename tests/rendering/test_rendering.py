import json
import shutil
import subprocess
import threading
import time
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import psutil
import pytest

from tests.rendering.pages import LISTS, shell, shells
from tests.sites import (
    Reply,
    article,
    frame,
    listing,
    news,
    paragraphs,
    read_items,
    redirect,
    story,
    teasers,
    title,
    wait_until,
)

pytestmark = pytest.mark.usefixtures("chromium")


def with_script(n, script):
    """A story that arrives by script, followed by *script*."""
    return f'<div id="app"></div><script>app.innerHTML = `{story(n)}`; {script}</script>'


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize("kind", LISTS)
def test_scripted_list_gives_all_its_entries(serve, run, kind):
    result = run.crawl(serve(LISTS[kind]).url + "/news/")

    assert result.numbers == list(range(1, 21))
    assert {item["rendered"] for item in result.items} == {kind == "routes"}


@pytest.mark.parametrize(("limit", "count"), [(["--max-pages", "2"], 10), (["--max-items", "7"], 7)])
def test_paging_in_the_browser_obeys_the_limits(serve, run, limit, count):
    site = serve(LISTS["load more"])

    assert run.crawl(site.url + "/news/", *limit).numbers == list(range(21 - count, 21))
    assert "/rows/2" not in site.paths


def test_paging_in_the_browser_stops_at_known_entries_and_leaves_no_gap(serve, run):
    site = serve(LISTS["load more"])
    flags = site.url + "/news/", "--state", "state.db"

    assert run.crawl(*flags, "--max-pages", "2").numbers == list(range(11, 21))
    assert run.crawl(*flags).numbers == list(range(1, 11))
    site.seen.clear()
    again = run.crawl(*flags)

    assert (again.items, again.site["paging_stopped"]) == ([], {"known": 1})
    assert "/rows/1" not in site.paths


@pytest.mark.parametrize("memory", [["--state", "state.db"], ["-s", "JOBDIR=job"]])
def test_crawl_stopped_during_a_render_resumes_with_whole_items(serve, run, memory):
    pages = {
        f"/story/{n}.html": shell(f"/late/{n}", delay=2500) + "<script>fetch('/open')</script>"
        for n in range(1, 5)
    }
    site = serve(news(4) | pages | {f"/late/{n}": article(n) for n in range(1, 5)})
    flags = site.url + "/news/", *memory, "-s", "CONCURRENT_REQUESTS=2", "--render-wait", "60"
    with run.start_crawl(*flags) as crawl:
        wait_until(lambda: "/open" in site.paths)
        crawl.terminate()
    assert run.start_crawl(*flags).wait() == 0

    assert sorted(item["content"] or "" for item in read_items(run.items)) == [
        "\n".join(paragraphs(n)) for n in range(1, 5)
    ]


def test_job_stopped_while_paging_in_the_browser_reads_the_rest_on_resuming(serve, run):
    pages, released = LISTS["load more"], threading.Event()
    site = serve(
        pages
        | {"/first/": listing(range(25, 20, -1), "/news/")}
        | {f"/story/{n}.html": article(n) for n in range(21, 26)}
        | {"/rows/1": lambda _: released.wait(90) and pages["/rows/1"]}
    )
    flags = site.url + "/first/", "-s", "JOBDIR=job"
    with run.start_crawl(*flags) as crawl:
        wait_until(lambda: "/rows/1" in site.paths)
        crawl.terminate()
        released.set()
    assert "/rows/3" not in site.paths

    assert run.start_crawl(*flags).wait() == 0
    assert sorted(item["title"] for item in read_items(run.items)) == sorted(map(title, range(1, 26)))


def test_site_built_on_vue(serve, run, npm, tmp_path):
    for name in "package.json", "index.html":
        shutil.copy(Path(__file__).parent / "vue_site" / name, tmp_path)
    subprocess.run([npm, "install", "--no-audit", "--no-fund", "--ignore-scripts"], cwd=tmp_path, check=True)
    vue = (tmp_path / "node_modules/vue/dist/vue.global.prod.js").read_bytes()
    site = serve(
        {
            "/vue.js": Reply(vue, type="text/javascript"),
            "/robots.txt": Reply(status=404),
            "*": (tmp_path / "index.html").read_text(),
        }
    )

    result = run.crawl(site.url + "/")

    assert result.numbers == list(range(1, 13))
    assert all(item["status"] == "ok" and "{{" not in item["content"] for item in result.items)


@pytest.mark.integration
def test_shells_are_rendered_and_no_page_is_fetched_twice_and_the_cache_replays_them(serve, run):
    site = serve(shells(news(6)))
    cached = "-s", "HTTPCACHE_ENABLED=1"

    first = run.crawl(site.url + "/news/", *cached)
    fetched = list(site.paths)
    replayed = run.crawl(site.url + "/news/", *cached, "--browser", "/no/such/browser")

    assert first.item("/3.html")["content"] == "\n".join(paragraphs(3))
    assert (first.numbers, first.site["rendered"]) == (list(range(1, 7)), 8)
    assert len(fetched) == len(set(fetched)) and site.paths == fetched
    assert sorted(map(str, replayed.items)) == sorted(map(str, first.items))


def test_shape_that_gains_nothing_stops_being_rendered(serve, run):
    hollow = '<div id="app"></div><script src="/app.js"></script>'
    site = serve(news(10) | {f"/story/{n}.html": hollow for n in range(1, 11)})

    result = run.crawl(site.url + "/news/", "--render-wait", "0.5")

    assert (len(result.items), result.site["rendered"]) == (10, 3)


@pytest.mark.parametrize(
    ("flags", "warnings"), [(["--browser", "/no/such/browser"], 1), (["--render", "never"], 0)]
)
def test_with_no_browser_pages_are_marked_and_the_crawl_goes_on(serve, run, flags, warnings):
    site = serve(news(5) | shells({f"/story/{n}.html": article(n) for n in (1, 2, 3)}))

    result = run.crawl(site.url + "/news/", *flags)

    assert sorted(item["status"] for item in result.items) == ["needs_rendering"] * 3 + ["ok"] * 2
    assert result.log.count("playwright install chromium") == warnings


def test_request_chooses_its_own_mode(serve, run):
    site = serve(news(2))
    code = f"""
    class S(auto.AutoSpider):
        name = "s"

        async def start(self):
            yield scrapy.Request("{site.url}/story/1.html", meta={{"autoextract": {{"render": "always"}}}})
            yield scrapy.Request("{site.url}/story/2.html")
    """

    result = run.spider(code)

    assert (result.item("/1.html")["rendered"], result.item("/2.html")["rendered"]) == (True, False)


def test_late_content_is_awaited_but_clocks_and_polling_are_not(serve, run):
    restless = "setInterval(() => fetch('/poll'), 50); fetch('/never'); (function tick() { clock.textContent = Date.now(); setTimeout(tick, 20); })();"
    pages = {
        "/story/1.html": '<span id="clock"></span><img src="/photo.jpg">' + with_script(1, restless),
        "/never": lambda _: time.sleep(60),
        "/story/2.html": shell("/late", delay=2500),
        "/late": article(2),
    }
    site = serve(news(3) | pages)

    result = run.crawl(
        site.url + "/news/", "--render-wait", "600"
    )  # reaching this cap would outlast the runner

    assert [item["status"] for item in result.items] == ["ok"] * 3
    assert "/photo.jpg" not in site.paths


def test_what_css_hides_is_not_read_and_boxes_leave_no_trace(serve, run):
    secret = "This paragraph is hidden by a style sheet, although it reads just like the rest of the story."
    page = article(
        1,
        head="<style>.content p:nth-child(2) { display: none }</style>",
        lines=[paragraphs(1)[0], secret, *paragraphs(1)[1:]],
    )
    site = serve({"/story/1.html": page})
    flags = site.url + "/story/1.html", "--formats", "html"

    (plain,), (rendered,) = run.crawl(*flags).items, run.crawl(*flags, "--render", "always").items

    assert secret in plain["content"] and rendered["content"] == "\n".join(paragraphs(1))
    assert "".join(rendered["content_html"].split()) == "".join(
        plain["content_html"].replace(f"<p>{secret}</p>", "").split()
    )


def columns(side, centre):
    """The markup says nothing of which column is which."""
    style = "<style>body > div { position: absolute; top: 0; left: 100px; width: 800px } body > div:first-child { left: 960px; width: 240px }</style>"
    return f"<!doctype html><title>Gazette</title>{style}<body>{side}{centre}</body>"


def test_layout_finds_the_list_that_markup_alone_misses(serve, run):
    rows = "".join(f'<li><a href="/story/{n}.html">{title(n)}</a></li>' for n in range(1, 6))
    side = teasers(range(6, 11), links={n: f"/side/{n}.html" for n in range(6, 11)})
    url = serve({"/": columns(f"<div>{side}</div>", f"<div><ul>{rows}</ul></div>")}).url

    def titles(mode):
        return [entry["title"] for entry in json.loads(run.command("list", url, "--render", mode).out)]

    assert titles("always") == [title(n) for n in range(1, 6)] != titles("never")


def test_layout_finds_the_body_that_markup_alone_misses(serve, run):
    side, centre = (
        "".join(f"<p>{line}</p>" for line in lines)
        for lines in (paragraphs(2) + paragraphs(3), paragraphs(1))
    )
    url = serve({"/": columns(f'<div class="content">{side}</div>', f"<div>{centre}</div>")}).url

    plain, rendered = (
        json.loads(run.command("detail", url, "--render", mode).out)["content"]
        for mode in ("never", "always")
    )

    assert paragraphs(2)[0] in plain
    assert rendered.startswith(paragraphs(1)[0]) and paragraphs(2)[0] not in rendered


def test_misbehaving_page_costs_itself_alone(serve, run):
    pages = {
        "/story/1.html": with_script(1, "while (true) {}"),
        "/story/2.html": with_script(2, "setTimeout(() => { while (true) {} }, 30)"),
        "/story/3.html": with_script(3, "alert('hello'); confirm('sure?'); open('/about/')"),
        "/story/4.html": with_script(
            4, "Object.assign(document.createElement('a'), {href: '/file', download: 'a.bin'}).click()"
        ),
        "/story/5.html": with_script(5, ""),
    }

    site = serve(news(5) | pages)

    result = run.crawl(site.url + "/news/", "--render-timeout", "10")

    assert [result.item(f"/{n}.html")["status"] for n in range(1, 6)] == ["needs_rendering"] * 2 + ["ok"] * 3
    assert result.site["failures"]["render"]["count"] == 2 and "/file" not in site.paths


@pytest.mark.parametrize("victim", ["browser", "driver", "tab"])
def test_killed_process_is_replaced_and_none_outlives_the_crawl(serve, run, victim):
    site = serve(shells(news(16, size=16)))
    with run.start_crawl(site.url + "/news/", "--render-timeout", "15") as crawl:
        wait_until(lambda: sum(path.startswith("/data/story") for path in site.paths) > 3)
        (driver,) = psutil.Process(crawl.pid).children()
        family = [driver, *driver.children(recursive=True)]
        for process in {"driver": [driver], "browser": driver.children(), "tab": family}[victim]:
            with suppress(psutil.NoSuchProcess):  # tabs come and go
                if victim != "tab" or "--type=renderer" in " ".join(process.cmdline()):
                    process.kill()
        wait_until(lambda: sum(path.startswith("/data/story") for path in site.paths) > 14)
        family += psutil.Process(crawl.pid).children(recursive=True)
        assert crawl.wait(120) == 0

    assert [item["status"] for item in read_items(run.items)] == ["ok"] * 16
    wait_until(lambda: not any(map(is_alive, family)))


@pytest.mark.parametrize("memory", [["--state", "state.db"], ["-s", "JOBDIR=job"]])
def test_signal_to_every_process_leaves_unfinished_pages_for_the_next_run(serve, run, memory):
    released = threading.Event()
    held = {f"/data/story/{n}.html": lambda _, n=n: released.wait(90) and article(n) for n in range(1, 7)}
    site = serve(shells(news(6, size=6)) | held)
    flags = site.url + "/news/", *memory, "--render-wait", "60", "--render-tabs", "2"
    with run.start_crawl(*flags, "-v", stderr=subprocess.PIPE, text=True) as crawl:
        wait_until(lambda: sum(path in held for path in site.paths) == 2)
        (driver,) = psutil.Process(crawl.pid).children()
        family = [driver, *driver.children(recursive=True)]
        for process in crawl, *family:
            with suppress(psutil.NoSuchProcess):
                process.terminate()
        log = crawl.communicate(timeout=60)[1]
    released.set()

    assert (crawl.returncode, run.stored(), log.count("Browser chromium launched")) == (130, [], 1)
    wait_until(lambda: not any(map(is_alive, family)))
    assert run.start_crawl(*flags).wait() == 0
    assert sorted(item["content"] for item in run.stored()) == sorted(
        "\n".join(paragraphs(n)) for n in range(1, 7)
    )


def test_reused_tab_keeps_nothing_of_the_page_before(serve, run):
    report_and_store = """<script>
    const found = [Object.keys(localStorage), Object.keys(sessionStorage), name, history.length - 2];
    if (window === top) found.push(document.cookie);  // the frame differs by its port alone, so it shares them
    const store = () => { localStorage.a = sessionStorage.a = name = "left"; document.cookie = "a=left"; };
    store(); addEventListener("pagehide", store); setInterval(store, 5);
    const done = Promise.all([indexedDB.databases(), caches.keys()]).then(async (more) => {
      await Promise.all([new Promise((opened) => indexedDB.open("left").onsuccess = opened), caches.open("left")]);
      await fetch(`/found/${[...found, ...more].flat().filter(Boolean)}`);
    });</script>"""
    other = serve({"/frame": report_and_store + "<script>done.then(() => top.postMessage('', '*'))</script>"})
    rest = f'<link rel="icon" href="/icon.png"><iframe src="{other.url}/frame"></iframe><div id="app"></div>'
    show = "<script>onmessage = () => done.then(() => app.innerHTML = `{}`)</script>"
    pages = {f"/story/{n}.html": report_and_store + show.format(story(n)) + rest for n in (1, 2, 3)}
    site = serve(news(3) | pages)
    settings = "-s", "COOKIES_ENABLED=0", "-s", "AUTOEXTRACT_PRIVATE_HOSTS=127.0.0.1"

    result = run.crawl(site.url + "/news/", "--render-tabs", "1", "-v", *settings)

    assert result.numbers == [1, 2, 3] and "'playwright/context_count': 1," in result.log
    for server in site, other:
        assert [path for path in server.paths if "found" in path] == ["/found/"] * 3
    assert "/icon.png" not in site.paths


def test_cookies_and_credentials_reach_their_own_site_alone(serve, run):
    other = serve({"*": Reply("hello", headers={"Access-Control-Allow-Origin": "*"})})
    away = f"http://other.test:{other.server_port}"
    script = f"document.cookie = 'scripted=yes; path=/'; fetch('/api/' + encodeURIComponent(navigator.userAgent)); fetch('/hop'); fetch('{away}/xhr');"
    listed = news(3)["/news/"].replace(
        "</main>", f'<iframe src="{away}/frame"></iframe><script>{script}</script></main>'
    )
    site = serve(news(3) | {"/news/": listed, "/hop": redirect(away + "/landing")})
    code = f"""
    class S(auto.AutoSpider):
        name = "s"
        custom_settings = {{"USER_AGENT": "Watcher", "AUTOEXTRACT_PRIVATE_HOSTS": "other.test", "AUTOEXTRACT_RENDER": "always"}}

        async def start(self):
            yield scrapy.Request("{site.url}/news/", headers={{"Authorization": "secret"}}, cookies=[{{"name": "user", "value": "secret", "path": "/"}}])
    """

    assert run.spider(code, hosts={"other.test": "127.0.0.1"}).numbers == [1, 2, 3]

    headers = {seen.path: seen.headers for seen in site.seen}
    assert (
        headers["/api/Watcher"]["authorization"] == "secret"
        and "user=secret" in headers["/api/Watcher"]["cookie"]
    )
    assert "scripted=yes" in headers["/story/1.html"]["cookie"]
    assert set(other.paths) == {"/xhr", "/frame", "/landing"} and "secret" not in str(other.seen)


def test_page_cannot_reach_a_private_address_or_a_forbidden_path(serve, run):
    inner = serve({"*": "private"})
    named = f"inner.test:{inner.server_port}"
    script = f"""fetch('{inner.url}/direct'); fetch('http://{named}/named'); fetch('/hop'); new WebSocket('ws://{named}/socket'); fetch('/secret/data');
    new Worker(URL.createObjectURL(new Blob(["fetch('http://{named}/worker')"])));"""
    pages = {
        "/robots.txt": Reply("User-agent: *\nDisallow: /secret/", type="text/plain"),
        "/hop": redirect(inner.url + "/redirected"),
        "/story/1.html": with_script(1, script),
        "/story/2.html": with_script(2, f"location = '{inner.url}/left'"),
        "/story/3.html": with_script(3, "location = '/secret/page'"),
        "/story/4.html": '<div id="app"></div><script>location = "/moved"</script>',
        "/moved": article(4),
    }
    site = serve(news(4) | pages)
    code = f"class S(auto.AutoSpider):\n    name = 's'\n    start_urls = ['{site.url}/news/']"

    result = run.spider(
        code, "-s", "ROBOTSTXT_OBEY=1", "-a", "render=always", hosts={"inner.test": "127.0.0.1"}
    )

    assert (result.numbers, inner.seen) == ([1, 4], [])
    assert "/hop" in site.paths and not any(path.startswith("/secret") for path in site.paths)
    assert set(result.site["failures"]) == {"private_address", "robots"}


@pytest.mark.parametrize("way", ["meta", "environment"])
def test_proxy_is_never_bypassed(serve, run, way):
    direct, proxy = serve({}), serve(shells({"/story/1.html": article(1)}))
    address = proxy.url.replace("//", "//me:word@")
    code = f"""
    class S(auto.AutoSpider):
        name = "s"

        async def start(self):
            yield scrapy.Request("{direct.url}/story/1.html", meta={{"proxy": "{address}"}} if {way == "meta"} else {{}})
    """

    result = run.spider(code, env={"http_proxy": address} if way == "environment" else {})

    assert (result.numbers, direct.seen) == ([1], [])
    assert direct.url + "/data/story/1.html" in proxy.paths
    assert {seen.headers["proxy-authorization"] for seen in proxy.seen} == {"Basic bWU6d29yZA=="}


def test_remote_browser_over_cdp_reaches_no_private_address(serve, run, chromium, free_port):
    private = serve({})
    site = serve(shells({"/story/1.html": article(1)}) | {"/away": redirect(private.url + "/secret")})
    site.pages["/story/1.html"] += f'<script>fetch("/away"); new WebSocket("ws{private.url[4:]}/")</script>'
    quiet = "--headless --no-sandbox --no-first-run --disable-background-networking --disable-component-update --disable-sync"
    command = [
        chromium,
        *quiet.split(),
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        f"--remote-debugging-port={free_port}",
        f"--user-data-dir={run.folder}/profile",
    ]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as browser:
        try:
            next(line for line in browser.stderr if "DevTools listening" in line)
            result = run.crawl(site.url + "/story/1.html", "--browser", f"http://127.0.0.1:{free_port}")
        finally:
            browser.terminate()

    assert (result.numbers, "/away" in site.paths, private.seen) == ([1], True, [])


def test_users_own_playwright_handler_and_settings_are_respected(serve, run, chromium):
    site = serve(
        {
            "/mine": frame("<p id=x></p><script>x.textContent = 'by script'</script>"),
            "/story/1.html": with_script(1, "fetch('/blocked'); fetch('/' + innerWidth)"),
        }
    )
    code = f"""
    class S(auto.AutoSpider):
        name = "s"
        custom_settings = {{
            "DOWNLOAD_HANDLERS": {{"http": "scrapy_playwright.handler.ScrapyPlaywrightDownloadHandler"}},
            "PLAYWRIGHT_LAUNCH_OPTIONS": {{"executable_path": "{chromium}"}},
            "PLAYWRIGHT_CONTEXTS": {{"default": {{"viewport": {{"width": 777, "height": 600}}}}}},
            "PLAYWRIGHT_ABORT_REQUEST": lambda request: "blocked" in request.url,
        }}

        async def start(self):
            yield scrapy.Request("{site.url}/mine", self.mine, meta={{"playwright": True}})
            yield scrapy.Request("{site.url}/story/1.html")

        def mine(self, response):
            yield {{"title": response.css("#x::text").get()}}
    """

    assert {item["title"] for item in run.spider(code).items} == {"by script", title(1)}
    assert "/777" in site.paths and "/blocked" not in site.paths


def test_playwright_on_a_thread_of_its_own(serve, run):
    """As it always is on Windows."""
    site = serve(
        LISTS["load more"] | {"/robots.txt": Reply("User-agent: *\nDisallow: /rows/3", type="text/plain")}
    )

    result = run.crawl(site.url + "/news/", "--state", "state.db", "-s", "_PLAYWRIGHT_THREADED_LOOP=1")

    assert (result.status, result.numbers) == (0, list(range(6, 21)))


def test_renders_keep_the_download_delay(serve, run):
    site = serve(
        news(4)
        | {f"/story/{n}.html": shell(f"/data/{n}") for n in range(1, 5)}
        | {f"/data/{n}": article(n) for n in range(1, 5)}
    )
    code = f"""
    import time

    class S(auto.AutoSpider):
        name = "s"
        start_urls = ["{site.url}/news/"]
        custom_settings = {{"DOWNLOAD_DELAY": 0.5, "RANDOMIZE_DOWNLOAD_DELAY": False}}

        @classmethod
        def from_crawler(cls, crawler):
            from scrapy_autoextract.plugin.downloading import DownloadHandler

            download = DownloadHandler.download_request

            async def timed(self, request):
                print(time.monotonic())
                return await download(self, request)

            DownloadHandler.download_request = timed
            return super().from_crawler(crawler)
    """

    result = run.spider(code)

    sent = list(map(float, result.out.split()))[1:]  # the start URL has a download slot of its own
    assert (result.numbers, len(sent)) == ([1, 2, 3, 4], 8)
    assert min(later - earlier for earlier, later in pairwise(sent)) > 0.2


@pytest.mark.parametrize("name", ["infinite scroll", "load more"])
def test_list_whose_data_fails_for_a_day_is_reported_and_read_later(serve, run, name):
    site = serve(LISTS[name] | {"/rows/1": Reply(status=500)})
    bad_day = run.crawl(site.url + "/news/", "--state", "state.db", "--render", "always")
    site.pages = LISTS[name]

    later = run.crawl(site.url + "/news/", "--state", "state.db", "--render", "always")

    assert (bad_day.site["paging_stopped"], len(bad_day.site["warnings"])) == ({"failed": 1}, 1)
    assert sorted(bad_day.numbers + later.numbers) == list(range(1, 21))


def test_error_that_a_script_shows_in_place_of_an_article_is_not_its_body(serve, run):
    error = Reply("<p>Something went wrong. Please try again later.</p>", status=500)
    site = serve(news(3) | shells({"/story/2.html": error}))
    bad_day = run.crawl(site.url + "/news/", "--state", "state.db")
    site.pages["/data/story/2.html"] = article(2)

    later = run.crawl(site.url + "/news/", "--state", "state.db")

    assert (bad_day.item("/2.html")["content"], "render" in bad_day.site["failures"]) == (None, True)
    assert later.item("/2.html")["content"].split("\n") == paragraphs(2)
