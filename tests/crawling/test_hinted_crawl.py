import csv

import pytest

from tests.sites import article, day, frame, listing, news, paragraphs, story, teasers, title

SPIDER = """
    class Hinted(auto.AutoSpider):
        name = "hinted"
        start_urls = [{url!r}]
        custom_settings = {{"AUTOEXTRACT_HINTS": {hints!r}}}
"""
FILE = """\
version = 1
[[hint]]
site = "127.0.0.1"
list = "#picks"
next = "a.go"
timezone = "Asia/Shanghai"

[[hint]]
url = '/story/'
title = ".real"
content = ".content"
drop = ".content p:last-child"
extra.case = { css = ".facts", after = "Case:" }
"""
TABLES = [
    {"site": "127.0.0.1", "list": "#picks", "next": "a.go", "timezone": "Asia/Shanghai"},
    {
        "url": "/story/",
        "title": ".real",
        "content": ".content",
        "drop": ".content p:last-child",
        "extra": {"case": {"css": ".facts", "after": "Case:"}},
    },
]


def misleading_site():
    """The wanted links are in a side box, which pages by a link that says nothing."""

    def picks(numbers, turn=""):
        links = "".join(f'<li><a href="/story/{n}.html">Pick {n}</a></li>' for n in numbers)
        return listing([24, 23, 22, 21], after=f'<aside><ul id="picks">{links}</ul>{turn}</aside>')

    def page(n):
        facts = f'<div class="real">Ruling {n}</div><div class="facts">Case: CV-{n}</div>'
        return article(n, after=facts).replace(day(n), f"{day(n)} 09:30")

    return {"/news/": picks([4, 3], '<a class="go" href="/beta">Onward</a>'), "/beta": picks([2, 1])} | {
        f"/story/{n}.html": page(n) for n in (1, 2, 3, 4)
    }


def write_hints(run, *lines):
    (run.folder / "hints.toml").write_text("\n".join(["version = 1", "[[hint]]", *lines]))
    return "--hints", "hints.toml"


@pytest.mark.parametrize("given", ["file", "setting"])
def test_hints_correct_the_lists_and_articles_of_a_crawl(serve, run, given):
    url = serve(misleading_site()).url + "/news/"
    if given == "file":
        (run.folder / "hints.toml").write_text(FILE)
        result = run.crawl(url, "--hints", "hints.toml", "--workers", "1")
    else:
        result = run.spider(SPIDER.format(url=url, hints={"version": 1, "hint": TABLES}))

    assert sorted((i["title"], i["datetime"], i["content"], i["extra"]["case"]) for i in result.items) == [
        (f"Ruling {n}", f"{day(n)} 09:30:00+08:00", "\n".join(paragraphs(n)[:2]), f"CV-{n}")
        for n in (1, 2, 3, 4)
    ]
    assert not result.site["warnings"]


def test_extra_field_is_a_csv_column(serve, run):
    (run.folder / "hints.toml").write_text(FILE)

    run.crawl(serve(misleading_site()).url + "/news/", "--hints", "hints.toml", "-O", "items.csv")

    with (run.folder / "items.csv").open(encoding="utf-8-sig", newline="") as file:
        assert sorted(row["extra.case"] for row in csv.DictReader(file)) == ["CV-1", "CV-2", "CV-3", "CV-4"]


def test_each_stale_hint_is_reported_once_and_the_crawl_is_whole(serve, run):
    lines = ['list = "#gone"', 'next = ".gone"', 'title = "h6"', 'drop = ".ad"']

    result = run.crawl(serve(news(12)).url + "/news/", *write_hints(run, *lines))

    assert result.numbers == list(range(1, 13))
    assert len(result.site["warnings"]) == len(lines)
    log, _, closing_table = result.log.partition("paging stopped")
    for text in log, closing_table:
        assert [text.count(f"the hint {line} match") for line in lines] == [1, 1, 1, 1]


def test_render_hint_is_for_its_pages_only(serve, run, chromium):
    scripted = frame(f'<div id="app"></div><script>app.innerHTML = `{story(3)}`</script>')
    hints = write_hints(
        run, "url = '/story/1'", 'render = "always"', "[[hint]]", "url = '/story/3'", 'render = "never"'
    )

    result = run.crawl(serve(news(3) | {"/story/3.html": scripted}).url + "/news/", *hints)

    assert [result.item(f"/{n}.html")["rendered"] for n in (1, 2, 3)] == [True, False, False]


def test_next_hint_names_a_button_for_the_browser(serve, run, chromium):
    script = (
        "go.onclick = async () => { posts.innerHTML += await (await fetch('/rows')).text(); go.remove(); }"
    )
    first = listing([6, 5, 4], after=f'<span id="go">Onward</span><script>{script}</script>')
    site = serve(news(6) | {"/news/": first, "/rows": teasers([3, 2, 1])})

    assert run.crawl(site.url + "/news/", *write_hints(run, 'next = "#go"')).numbers == [1, 2, 3, 4, 5, 6]


def test_bad_hints_stop_the_crawl_before_any_request(serve, run):
    site = serve(news(3))

    result = run.crawl(site.url + "/news/", *write_hints(run, 'lsit = "ul"'))

    assert (result.status, site.paths) == (2, [])
    assert "hints.toml, line 3: unknown key 'lsit'; did you mean list?" in result.log


def test_crawl_explains_its_doubtful_pages_up_to_a_limit(serve, run):
    blank = {f"/story/{n}.html": frame(f"<h1>{title(n)}</h1>", title(n)) for n in (1, 2, 3)}
    flags = ["-s", "AUTOEXTRACT_EXPLAIN_DIR=views", "-s", "AUTOEXTRACT_EXPLAIN_MAX=2"]

    run.crawl(serve(news(8) | blank).url + "/news/", *flags, "-s", "AUTOEXTRACT_EXPLAIN_BELOW=0")

    views = [path.read_text(encoding="utf-8") for path in (run.folder / "views").glob("*/*.html")]
    assert ["status empty" in view for view in views] == [True, True]


def test_crawl_explains_a_start_page_with_no_list(serve, run):
    run.crawl(serve({"/news/": frame("")}).url + "/news/", "-s", "AUTOEXTRACT_EXPLAIN_DIR=views")

    assert len(list((run.folder / "views").glob("*/no_list-*.html"))) == 1


def test_hint_that_applies_to_no_page_is_warned_of(serve, run):
    (run.folder / "hints.toml").write_text('version = 1\n[[hint]]\nurl = "/jobs/"\ntitle = "h1"\n')

    result = run.crawl(serve(news(4)).url + "/news/", "--hints", "hints.toml")

    assert result.report["warnings"] == ['hint 1 (url = "/jobs/") applied to no page of this crawl']
