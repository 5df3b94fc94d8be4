"""Each guide's commands run in order on the demo site, and give what the guide promises."""

import csv
import gzip
import json
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import feedparser
import pytest

from scrapy_autoextract.demo import STATIC_SECTIONS, DemoServer
from tests.cli.test_archives import stories as archived_stories
from tests.sites import ENVIRONMENT, FAST, read_items
from tests.test_docs import DEMO_URL, commands, text_of


@pytest.fixture
def demo():
    with DemoServer() as server:
        yield server


@pytest.fixture
def follow(demo, run):
    """Run a page's commands, or only its last one, and return the last result."""

    def run_page(name, *, again=False):
        script = "".join(code_blocks(name, "sh")).replace(DEMO_URL, demo.url)
        for urls, file in re.findall(r"^printf '%s\\n' (.*) > (.*)", script, re.M):
            (run.folder / file).write_text(urls.replace(" ", "\n"))
        for command in commands(script)[-1 if again else 0 :]:
            result = run.command(*command, *(FAST if command[0] != "status" else ()))
            assert result.status == 0
        return result

    return run_page


def code_blocks(name, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text_of(name), re.M | re.S)


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def query(path, sql):
    with closing(sqlite3.connect(path)) as database:
        return database.execute(sql).fetchall()


def edit(demo, path, old, new):
    assert old in demo.pages[path]
    demo.pages[path] = demo.pages[path].replace(old, new)


def test_news_guide_collects_the_recent_articles_of_both_lists(follow, run, demo):
    status = follow("guides/news.md")

    stories = [story for section in STATIC_SECTIONS for story in section.stories]
    assert sorted(item["title"] for item in read_items(run.folder / "news.jsonl")) == sorted(
        story.title for story in stories if str(story.day) >= "2024-03-10"
    )
    assert len(rows(run.folder / "sample.csv")) == 3
    assert f"{demo.url}/zh/" in status.out


def test_notices_guide_gives_the_cells_and_the_typed_fields(follow, run):
    follow("guides/notices.md")

    references = [row["attributes.Reference"] for row in rows(run.folder / "rows.csv")]
    assert sorted(references) == [f"HT/{number}" for number in range(101, 109)]
    table = re.findall(r"^\| (.*) \|$", text_of("guides/notices.md"), re.M)
    shown = dict(zip(*(line.split(" | ") for line in table), strict=True))
    assert shown in [{name: row[name] for name in shown} for row in rows(run.folder / "notices.csv")]
    assert query(run.folder / "notices.db", "SELECT count(*) FROM items") == [(8,)]


def test_prices_guide_records_a_change_of_price(follow, run, demo):
    follow("guides/prices.md")
    edit(demo, "/shop/harbour-wall-map/", "24.00", "19.50")
    follow("guides/prices.md", again=True)

    current, history = (
        query(run.folder / "prices.db", sql) for sql in code_blocks("guides/prices.md", "sql")
    )
    assert len(current) == 6
    assert ("Harbour wall map", 19.5, "GBP", "InStock") in current
    assert [(old, new) for title, _, old, new in history if title == "Harbour wall map"] == [
        (None, "24.00"),
        ("24.00", "19.50"),
    ]


def test_forum_guide_collects_a_new_reply(follow, run, demo):
    follow("guides/forum.md")
    reply = (
        '<div class="post" id="post-4"><div class="meta"><a class="username" href="/account/gull">gull</a> '
        '<time>2024-03-28 08:00</time></div><div class="message"><p>It opened today, at long last.</p></div></div>'
    )
    edit(demo, "/forum/topic/50-night-ferry/", "</div></main>", reply + "</div></main>")
    follow("guides/forum.md", again=True)

    assert [len(thread["posts"]) for thread in read_items(run.folder / "threads.jsonl")] == [3] * 5
    assert {row["authors"] for row in rows(run.folder / "posts.csv")} == {"tern_42", "old_pilot", "quayside"}
    posts = query(run.folder / "posts.db", "SELECT content FROM items ORDER BY datetime")
    assert (len(posts), posts[-1]) == (16, ("It opened today, at long last.",))


def test_markdown_guide_mirrors_the_pages_and_updates_them(follow, run, demo):
    follow("guides/markdown.md")
    edit(demo, "/docs/api/limits/", "sixty", "ninety")
    follow("guides/markdown.md", again=True)

    (folder,) = run.folder.glob("manual/*/docs")
    pages = {path.parent.name: path.read_text(encoding="utf-8") for path in folder.rglob("index.md")}
    assert set(pages) == {"docs", "feeds", "search", "limits"}
    assert "ninety requests" in pages["limits"]
    assert "## Example" in pages["search"]
    assert "Most read" not in pages["search"]


def test_example_project_reads_the_notices_and_the_shop(run, demo):
    shutil.copytree(Path(__file__).parents[1] / "example_project", run.folder, dirs_exist_ok=True)
    scrapy = "-m", "scrapy", "crawl", "-s", "TELNETCONSOLE_ENABLED=0", "-s", "REMOTE_CONTROL_ENABLED=0"

    run.run(*scrapy, "notices", "-s", f"AUTOEXTRACT_START_URLS={demo.url}/notices/", "-O", "notices.csv")
    run.run(*scrapy, "prices", "-s", f"AUTOEXTRACT_START_URLS={demo.url}/shop/")

    assert "2024-04-24" in [row["extra.closes"] for row in rows(run.folder / "notices.csv")]
    assert query(run.folder / "prices.db", "SELECT count(price) FROM items") == [(6,)]


ENGLISH, CHINESE = (sorted(story.title for story in section.stories) for section in STATIC_SECTIONS)


def script(run, code):
    (run.folder / "script.py").write_text(code, encoding="utf-8")
    result = run.run("script.py")
    assert result.status == 0
    return result.out.splitlines()


def test_scripts_guide_prints_items(run, demo):
    frame, preview, prices, titles = (
        script(run, code.replace(DEMO_URL, demo.url)) for code in code_blocks("guides/scripts.md", "python")
    )

    assert (len(frame), len(preview)) == (4, len(CHINESE))
    assert ("24.00" in prices, prices[-1]) == (True, "True")
    assert len(set(titles) & set(ENGLISH)) == 2


def test_preview_needs_no_entry(follow, run, demo):
    for path in [path for path, page in demo.pages.items() if any(f">{t}</h1>" in page for t in CHINESE)]:
        del demo.pages[path]

    result = follow("guides/scripts.md")

    assert sorted(row["title"] for row in rows(run.folder / "preview.csv")) == CHINESE
    assert "404" not in result.log
    assert run.crawl(demo.url + "/zh/").items == []


def test_feeds_guide_publishes_for_each_customer(follow, run):
    follow("guides/feeds.md")

    def titles(name):
        return sorted(entry.title for entry in feedparser.parse((run.folder / name).read_bytes()).entries)

    assert titles("news.atom") == titles("out/Acme.atom") == ENGLISH
    assert titles("out/Bolt.atom") == sorted(ENGLISH + CHINESE)
    count, dearest = script(run, *code_blocks("guides/feeds.md", "python"))
    assert (count, float(dearest) >= 24) == ("6", True)


def test_archives_guide_extracts_again_and_runs_on_dask(follow, run):
    (run.folder / "pages.warc.gz").write_bytes(b"".join(map(gzip.compress, archived_stories(3))))
    (run.folder / "paths.txt").write_text("pages.warc.gz\n")

    printed = follow("guides/archives.md").out
    script(run, *code_blocks("guides/archives.md", "python"))

    again = read_items(run.folder / "again.jsonl")
    assert sorted(item["title"] for item in again if item["content_markdown"]) == ENGLISH
    assert len(printed.splitlines()) == 3
    assert [item["title"] for item in read_items(run.folder / "articles/0.jsonl")] == [
        json.loads(line)["title"] for line in printed.splitlines()
    ]


def test_login_guide_reads_the_members_pages(follow, run, monkeypatch):
    monkeypatch.setitem(ENVIRONMENT, "GAZETTE_PASSWORD", "harbour-light")

    follow("guides/login.md")

    items = read_items(run.folder / "minutes.jsonl")
    assert [(item["title"][:10], item["status"]) for item in items] == [("Minutes of", "ok")] * 4


def test_search_guide_gives_the_matching_stories(follow, run):
    follow("guides/search.md")

    assert sorted(item["title"] for item in read_items(run.folder / "found.jsonl")) == sorted(
        story.title
        for story in STATIC_SECTIONS[0].stories
        if "spring" in story.title and str(story.day) >= "2024-03-10"
    )


def test_archive_guide_goes_down_to_the_articles(follow, run):
    follow("guides/levels.md")

    trails = [item["trail"] for item in read_items(run.folder / "archive.jsonl")]
    assert (len(trails), trails.count(["Volume 2022", "Spring issue 2022"])) == (36, 4)
