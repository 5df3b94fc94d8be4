"""scrapy-poet, web-poet and proxy services."""

import base64
import gzip
import http.client
import json
from urllib.parse import urlsplit

import pytest
import web_poet

import scrapy_autoextract as auto
from tests.rendering.pages import shell
from tests.sites import Reply, article, listing, news, redirect, title

URL = "https://gazette.example/news/"
RESPONSES = {
    "http": lambda html: web_poet.HttpResponse(URL, html.encode()),
    "browser": lambda html: web_poet.BrowserResponse(URL, html),
    "any http": lambda html: web_poet.AnyResponse(RESPONSES["http"](html)),
    "any browser": lambda html: web_poet.AnyResponse(RESPONSES["browser"](html)),
}


@pytest.mark.parametrize("kind", RESPONSES)
def test_functions_take_web_poets_responses(kind):
    page, entries = article(1), listing(range(5), "2/")

    assert auto.extract_detail(RESPONSES[kind](page)) == auto.extract_detail(page, URL)
    assert auto.extract_list(RESPONSES[kind](entries)) == auto.extract_list(entries, URL)
    assert auto.extract_next_page(RESPONSES[kind](entries)) == URL + "2/"


def test_spider_runs_beside_scrapy_poet_and_may_use_page_objects(serve, run):
    result = run.spider(
        f"""
        import web_poet

        class Story(web_poet.WebPage):
            def to_item(self):
                return auto.extract_detail(self.response)

        class News(auto.AutoSpider):
            name, start_urls = "news", ["{serve(news(7)).url}/news/"]

            def parse_detail(self, response, page: Story):
                yield page.to_item()
        """,
        *("-s", 'ADDONS={"scrapy_poet.Addon": 300}'),
    )

    assert (result.numbers, "ERROR" in result.log) == (list(range(1, 8)), False)


def zyte_api(handler):
    """Answer as Zyte API does, and mark the request that the site gets."""
    asked = json.loads(handler.rfile.read(int(handler.headers["Content-Length"])))
    url, headers = (
        urlsplit(asked["url"]),
        {h["name"]: h["value"] for h in asked.get("customHttpRequestHeaders", ())},
    )
    connection = http.client.HTTPConnection(url.netloc)
    connection.request("GET", url.path, headers=headers | {"Via": "service"})
    response = connection.getresponse()
    answer = {
        "url": asked["url"],
        "statusCode": response.status,
        "httpResponseBody": base64.b64encode(response.read()).decode(),
        "httpResponseHeaders": [{"name": name, "value": value} for name, value in response.getheaders()],
    }
    connection.close()
    return Reply(json.dumps(answer), type="application/json")


def test_browser_reaches_the_site_only_through_the_proxy_service(serve, run, chromium):
    socket = "<script>new WebSocket(`ws://${location.host}/live`)</script>"
    site = serve({"/story": socket + shell("/old"), "/old": redirect("/data"), "/data": article(1)})
    settings = {
        "ZYTE_API_KEY": "madeup",
        "ZYTE_API_URL": serve({"/extract": zyte_api}).url + "/",
    }

    result = run.spider(
        f"""
        class News(auto.AutoSpider):
            name, start_urls, custom_settings = "news", ["{site.url}/story"], {settings}
        """,
        *("-s", 'ADDONS={"scrapy_zyte_api.Addon": 500}'),
    )

    assert [(item["title"], item["rendered"]) for item in result.items] == [(title(1), True)]
    assert {seen.headers.get("via") for seen in site.seen} == {"service"}


def test_page_keeps_its_cookies_and_posts_through_a_handler_of_the_users(serve, run, chromium):
    def data(handler):
        sent = handler.headers["Cookie"], handler.rfile.read(int(handler.headers["Content-Length"]))
        return Reply(gzip.compress(article(1).encode()), headers={"Content-Encoding": "gzip"}) if sent == ("visit=1", b"n=1") else Reply("No", 403)  # fmt: skip

    page = shell("/data").replace('fetch("/data")', 'fetch("/visit").then(() => fetch("/data", {method: "POST", body: "n=1"}))')  # fmt: skip
    site = serve({"/story": page, "/visit": Reply("ok", headers={"Set-Cookie": "visit=1"}), "/data": data})

    result = run.spider(
        f"""
        from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler

        class Service(HTTP11DownloadHandler):
            async def download_request(self, request):
                request.headers["Via"] = "service"
                return await super().download_request(request)

        class News(auto.AutoSpider):
            name, start_urls = "news", ["{site.url}/story"]
            custom_settings = {{"DOWNLOAD_HANDLERS": {{"http": Service}}}}
        """
    )

    assert [item["title"] for item in result.items] == [title(1)]
    assert {seen.headers.get("via") for seen in site.seen} == {"service"}
