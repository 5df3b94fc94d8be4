from pathlib import Path

import pytest

from tests.sites import Reply, news, paragraphs, title

PLAIN = "class S(auto.AutoSpider):\n    name = 's'"


def test_spider_arguments_steer_it(serve, run):
    site = serve(news(15))

    result = run.spider(
        PLAIN, "-a", f"start_urls={site.url}/news/", "-a", "max_pages=2", "-a", "deny=/7", "-a", "max_item=1"
    )

    assert result.numbers == [6, *range(8, 16)]
    assert "did you mean max_items?" in result.log
    assert "Deprecat" not in result.log and "ERROR" not in result.log


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (
            ["-s", "AUTOEXTRACT_MAX_PAGE=2"],
            "AUTOEXTRACT_MAX_PAGE is not a setting; did you mean AUTOEXTRACT_MAX_PAGES?",
        ),
        (["-a", "max_items=many"], "AUTOEXTRACT_MAX_ITEMS is 'many'; expected a whole number, 0 or more"),
        ([], "S has nothing to crawl"),
    ],
)
def test_wrong_set_up_stops_the_start(run, flags, message):
    result = run.spider(PLAIN, *flags)

    assert result.status != 0 and message in result.log


def test_own_start_headers_cookies_and_hooks_are_kept(serve, run):
    site = serve(news(8))
    code = f"""
    class S(auto.AutoExtractMixin, scrapy.Spider):
        name = "s"

        async def start(self):
            yield scrapy.Request("{site.url}/news/", self.parse_list, headers={{"X-Key": "k"}}, cookies={{"user": "u"}}, meta={{"desk": "town"}})

        def filter_link(self, entry, response):
            return not entry["title"].endswith("2")

        def amend_item(self, item, response):
            if item["title"].endswith("4"):
                raise KeyError("a fault of the user's")
            return None if item["title"].endswith("3") else item | {{"desk": response.meta["desk"]}}
    """

    result = run.spider(code)

    assert result.numbers == [1, 5, 6, 7, 8]
    assert {item["desk"] for item in result.items} == {"town"}
    assert {(seen.headers["x-key"], seen.headers["cookie"]) for seen in site.seen} == {("k", "user=u")}
    assert result.site["failures"] == {"error": {"count": 1, "urls": [site.url + "/story/4.html"]}}


@pytest.mark.integration
def test_crawl_spider_keeps_its_rules(serve, run):
    site = serve(news(8) | {"/story/2.html": Reply(status=404)})
    code = f"""
    from scrapy.linkextractors import LinkExtractor
    from scrapy.spiders import CrawlSpider, Rule

    class S(auto.AutoExtractMixin, CrawlSpider):
        name = "s"
        start_urls = ["{site.url}/about/"]
        rules = [
            Rule(LinkExtractor(allow="/news/"), follow=True),
            Rule(LinkExtractor(allow="/tag/"), callback="parse_list"),
            Rule(LinkExtractor(allow="/story/"), callback="parse_detail"),
        ]
    """

    result = run.spider(code)

    assert result.numbers == [1, *range(3, 9)]
    assert result.site["failures"]["http_404"]["count"] == 1


@pytest.mark.integration
def test_sitemap_spider_keeps_its_start(serve, run):
    site = serve(news(4))
    rows = "".join(f"<url><loc>{site.url}/story/{n}.html</loc></url>" for n in (1, 3))
    site.pages["/sitemap.xml"] = Reply(f"<urlset>{rows}</urlset>", type="text/xml")
    code = f"""
    class S(auto.AutoExtractMixin, scrapy.spiders.SitemapSpider):
        name = "s"
        sitemap_urls = ["{site.url}/sitemap.xml"]
    """

    assert run.spider(code).numbers == [1, 3]


@pytest.mark.integration
def test_pipeline_fills_the_empty_fields_of_every_kind_of_item(serve, run):
    site = serve(news(1))
    code = f"""
    import dataclasses, attrs, pydantic

    class Classic(scrapy.Item):
        title, body, datetime = scrapy.Field(), scrapy.Field(), scrapy.Field()

    class Fields:
        title: str = ""
        body: str | None = None
        datetime: str | None = None

    def copy(*bases):
        return type("Copy", bases, {{"__annotations__": Fields.__annotations__, "title": "", "body": None, "datetime": None}})

    class S(scrapy.Spider):
        name = "s"
        start_urls = ["{site.url}/story/1.html"]
        custom_settings = {{"ITEM_PIPELINES": {{"scrapy_autoextract.AutoExtractPipeline": 1}}, "AUTOEXTRACT_FIELD_MAP": "content=body"}}

        def parse(self, response):
            for kind in Classic, dataclasses.dataclass(copy()), attrs.define(copy()), copy(pydantic.BaseModel), dict:
                yield kind(datetime="mine")
    """

    items = sorted(run.spider(code).items, key=len)

    expected = {"title": title(1), "body": "\n".join(paragraphs(1)), "datetime": "mine"}
    assert items[:4] == [expected] * 4
    assert items[4].items() > expected.items() and not {"html", "content"} & set(items[4])


def test_other_spiders_are_left_as_they_were(serve, run):
    code = f"""
    class S(scrapy.Spider):
        name = "s"
        start_urls = ["{serve(news(1)).url}/story/1.html"]

        def parse(self, response):
            ours = [name for name, value in self.settings.copy_to_dict().items() if "scrapy_autoextract" in str(value)]
            yield {{"ours": ours, "meta": [key for key in response.meta if "autoextract" in key]}}
    """

    assert run.spider(code).items == [{"ours": ["ADDONS"], "meta": []}]


def test_own_download_handler_and_fingerprinter_are_used_and_each_page_is_parsed_once(serve, run):
    site = serve(news(4))
    code = f"""
    import sys
    from collections import Counter
    from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
    from scrapy_autoextract.extraction.document import page

    parses, real_parse = Counter(), page.parse
    page.parse = lambda html, url, encoding: parses.update([url]) or real_parse(html, url, encoding)

    class Handler(HTTP11DownloadHandler):
        async def download_request(self, request):
            request.headers["X-Mine"] = "yes"
            return await super().download_request(request)

    class Fingerprinter:
        def fingerprint(self, request):
            return b"mine"

    class S(auto.AutoSpider):
        name = "s"
        start_urls = ["{site.url}/news/"]
        custom_settings = {{"DOWNLOAD_HANDLERS": {{"http": Handler}}, "REQUEST_FINGERPRINTER_CLASS": Fingerprinter}}

        def closed(self, reason):
            plain, routed = (self.crawler.request_fingerprinter.fingerprint(scrapy.Request("http://a.test/" + end)) for end in ("#top", "#/p/2"))
            print(plain, plain != routed, list(parses.values()), "playwright" in sys.modules)
    """

    result = run.spider(code)

    assert result.out == "b'mine' True [1, 1, 1, 1, 1] False\n"
    assert {seen.headers["x-mine"] for seen in site.seen} == {"yes"}


def test_example_project_crawls_the_demo_site(run):
    from scrapy_autoextract.demo import STATIC_SECTIONS, DemoServer

    project = Path(__file__).parents[2] / "example_project"
    with DemoServer() as demo:
        scrapy = "-m", "scrapy", "crawl", "-O", run.items
        stories = run.run(*scrapy, "news", "-a", f"start_urls={demo.url}/zh/", cwd=project).items
        headlines = run.run(*scrapy, "headlines", "-a", f"url={demo.url}/news/", cwd=project).items

    english, chinese = STATIC_SECTIONS
    assert {item["title"] for item in stories} == {story.title for story in chinese.stories}
    assert {item["headline"] for item in headlines} == {story.title for story in english.stories[:5]}


@pytest.mark.parametrize("keyword", ["def", "async def"])
def test_amend_item_may_give_several_items_with_ids_of_their_own(serve, run, keyword):
    code = f"""
    class S(auto.AutoSpider):
        name = "s"
        start_urls = ["{serve(news(4)).url}/news/"]

        {keyword} amend_item(self, item, response):
            for line in item["content"].splitlines():
                yield item | {{"content": line}}
    """

    first, second = (run.spider(code, "-a", "state=state.db") for _ in range(2))

    assert len({item["id"] for item in first.items}) == first.site["items"] == 12
    assert second.items == []


@pytest.mark.parametrize(
    "body",
    [
        "yield {'title': response.css('h1::text').get()}",
        "async for item in super().parse_detail(response): yield {'title': item['title']}",
    ],
)
def test_overridden_parse_detail_keeps_state_and_counts(serve, run, body):
    code = f"""
    class S(auto.AutoSpider):
        name = "s"
        start_urls = ["{serve(news(7)).url}/news/"]

        async def parse_detail(self, response):
            {body}
    """

    first = run.spider(code, "-a", "state=state.db", "-a", "max_items=4")
    second = run.spider(code, "-a", "state=state.db")

    assert (first.numbers, first.site["items"], second.numbers) == ([4, 5, 6, 7], 4, [1, 2, 3])


def test_required_component_that_is_switched_off_stops_the_start(serve, run):
    off = 'SPIDER_MIDDLEWARES={"scrapy_autoextract.plugin.middlewares.SpiderMiddleware": null}'
    site = serve(news(4))

    result = run.spider(PLAIN, "-a", f"start_urls={site.url}/news/", "-s", off)

    assert site.paths == [] and "SpiderMiddleware, which is required" in result.log


def write_project(run, site, settings=""):
    (run.folder / "scrapy.cfg").write_text("[settings]\ndefault = project\n")
    (run.folder / "project.py").write_text(
        f"import scrapy_autoextract as auto\n{PLAIN}\n    start_urls = ['{site.url}/news/']\n"
        "SPIDER_MODULES = ['project']\nADDONS = {'scrapy_autoextract.plugin.addon.Addon': 500}\n"
        f"AUTOEXTRACT_STATE = 'state.db'\nTELNETCONSOLE_ENABLED = REMOTE_CONTROL_ENABLED = False\n{settings}"
    )


def test_later_addons_download_handler_is_used(serve, run):
    site = serve(news(4))
    addon = """
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
class Handler(HTTP11DownloadHandler):
    async def download_request(self, request):
        request.headers["X-Mine"] = "yes"
        return await super().download_request(request)
class Later:
    def update_settings(self, settings):
        settings["DOWNLOAD_HANDLERS"]["http"] = Handler
ADDONS[Later] = 900
"""
    write_project(run, site, addon)

    assert run.run("-m", "scrapy", "crawl", "s", "-O", run.items).numbers == [1, 2, 3, 4]
    assert {seen.headers["x-mine"] for seen in site.seen} == {"yes"}


def test_parse_and_shell_work_and_leave_the_state_alone(serve, run):
    site = serve(news(4))
    write_project(run, site)

    parsed = run.run("-m", "scrapy", "parse", "--spider", "s", "-d", "2", site.url + "/news/")
    shell = run.run("-m", "scrapy", "shell", "--spider", "s", site.url + "/news/", "-c", "response.status")

    assert title(3) in parsed.out and shell.out == "200\n"
    assert "Traceback" not in parsed.log + shell.log and not (run.folder / "state.db").exists()


def test_workers_need_no_main_guard(serve, run):
    (run.folder / "script.py").write_text(
        f"import scrapy_autoextract as auto\nfrom scrapy.crawler import AsyncCrawlerProcess\n{PLAIN}\n"
        "process = AsyncCrawlerProcess({'AUTOEXTRACT_WORKERS': 2, 'FEEDS': {'items.jsonl': {'format': 'jsonlines'}}})\n"
        f"task = process.crawl(S, start_urls='{serve(news(4)).url}/news/')\nprocess.start()\ntask.result()"
    )

    assert run.run("script.py").numbers == [1, 2, 3, 4]


def test_overridden_parse_detail_gets_only_changed_pages_on_a_recheck(serve, run):
    site = serve(news(5))
    code = f"""
        class Own(auto.AutoSpider):
            name, start_urls = "own", ["{site.url}/news/"]
            def parse_detail(self, response):
                yield {{"title": response.css("h1::text").get()}}
    """
    flags = "-a", "state=state.db", "-a", "recheck=all"
    run.spider(code, *flags)
    site.pages["/story/2.html"] = site.pages["/story/2.html"].replace("on Tuesday", "on Friday")

    assert [run.spider(code, *flags).numbers for _ in range(2)] == [[2], []]
