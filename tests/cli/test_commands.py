import csv
import json
import os
import pty
import subprocess
import sys

import pytest

from scrapy_autoextract.cli import main
from scrapy_autoextract.demo import SCRIPTED_SECTIONS, STATIC_SECTIONS
from tests.sites import ENVIRONMENT, FAST, article, listing, news, paragraphs, title


def on_terminal(*arguments):
    ours, theirs = pty.openpty()
    with subprocess.Popen(
        [sys.executable, "-m", "scrapy_autoextract", *map(str, arguments)],
        stdout=theirs,
        stderr=theirs,
        env=ENVIRONMENT,
    ):
        os.close(theirs)
        shown = b""
        try:
            while chunk := os.read(ours, 65536):
                shown += chunk
        except OSError:  # how Linux says that the other end has closed
            pass
    os.close(ours)
    return shown.decode()


def stories(sections):
    return {
        (story.title, "\n".join(story.paragraphs), f"{story.day} 09:30:00")
        for section in sections
        for story in section.stories
    }


def test_demo_writes_every_article_as_unescaped_utf8(run):
    result = run.command("demo", env={"PYTHONIOENCODING": "ascii"})

    items = list(map(json.loads, result.out.splitlines()))
    assert {(item["title"], item["content"], item["datetime"]) for item in items} == stories(STATIC_SECTIONS)
    assert (result.status, "港口图书馆" in result.out) == (0, True)


def test_demo_renders_its_scripted_sections(run, chromium):
    items = run.command("demo", "--scripted", "-O", run.items).items

    assert {(item["title"], item["content"], item["datetime"]) for item in items} == stories(
        STATIC_SECTIONS + SCRIPTED_SECTIONS
    )


def test_list_and_detail_read_urls_files_and_standard_input(serve, run):
    site = serve(news(4))
    (run.folder / "saved.html").write_text(article(2))

    details = run.command("detail", site.url + "/story/1.html", "saved.html", "-", stdin=article(3))
    entries = run.command("list", "--base-url", "https://news.example/", stdin=listing([3, 2, 1]))

    assert [json.loads(line)["title"] for line in details.out.splitlines()] == [title(1), title(2), title(3)]
    assert [entry["url"] for entry in json.loads(entries.out)] == [
        f"https://news.example/story/{n}.html" for n in (3, 2, 1)
    ]
    assert (details.status, details.log, entries.status) == (0, "", 0)


def test_detail_renders_when_needed(serve, run, chromium):
    from tests.rendering.pages import shells

    site = serve(shells({"/story/1.html": article(1)}))

    assert json.loads(run.command("detail", site.url + "/story/1.html").out)["title"] == title(1)


def test_nothing_usable_is_status_one(serve, run):
    assert run.command("list", stdin=article(1)).status == 1
    assert run.command("detail", serve({}).url + "/gone").status == 1


def test_terminal_gets_text_with_no_escape_sequence_of_the_page(serve, tmp_path):
    (tmp_path / "a.html").write_text(article(1).replace("Council", "Council&#27;[2J"))
    (tmp_path / "l.html").write_text(listing([3, 2, 1]))

    detail, table = on_terminal("detail", tmp_path / "a.html"), on_terminal("list", tmp_path / "l.html")
    progress = on_terminal("crawl", serve(news(3)).url + "/news/", *FAST, "-O", tmp_path / "items.jsonl")

    assert paragraphs(1)[0] in detail and "\x1b" not in detail and "{" not in detail
    assert table.splitlines()[1].split() == ["1", "2024-01-10", *title(3).split(), "/story/3.html"]
    assert "items/s" in progress and "INFO" not in progress


def test_csv_opens_in_a_spreadsheet_and_holds_no_formula(serve, run):
    site = serve(news(3) | {"/story/2.html": article(2).replace("Council", "=SUM(A1) 地铁")})
    for _ in range(2):
        run.command("crawl", site.url + "/news/", *FAST, "-o", "items.csv")

    data = (run.folder / "items.csv").read_bytes()
    with (run.folder / "items.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert data.startswith(b"\xef\xbb\xbfurl,title,") and data.count(b"\xef\xbb\xbf") == 1
    assert len(rows) == 6 and rows[0]["product.price"] == ""
    assert {row["title"] for row in rows} == {
        title(1),
        title(3),
        "'" + title(2).replace("Council", "=SUM(A1) 地铁"),
    }


def test_markdown_files_stay_in_their_folder(serve, run):
    site = serve(news(3) | {"/story/2.html": article(2).replace("Council", '../../up "quoted": ')})

    run.command("crawl", site.url + "/news/", *FAST, "-O", "out/")

    files = sorted(run.folder.rglob("*.md"))
    assert len(files) == 3 and {file.parent.parent for file in files} == {run.folder / "out"}
    _, front_matter, body = files[1].read_text(encoding="utf-8").split("---\n")
    fields = {
        name: json.loads(value) for name, value in (line.split(": ", 1) for line in front_matter.splitlines())
    }
    assert fields["title"].startswith('../../up "quoted":') and paragraphs(2)[0] in body


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["crawl"], "give a URL"),
        (["crawl", "ftp://127.0.0.1/"], "expected an http or https URL"),
        (["crawl", "localhost:9", "--max-pages", "two"], "--max-pages is 'two'; expected a whole number"),
        (["crawl", "localhost:9", "--allow", "("], "expected regular expressions"),
        (["crawl", "localhost:9", "--since", "07/05/2024"], "a day such as"),
        (["crawl", "localhost:9", "--since", "2024-02-02", "--until", "2024-02-01"], "no later than"),
        (["crawl", "localhost:9", "--fields", "titel"], "not 'titel'"),
        (["crawl", "localhost:9", "-s", "AUTOEXTRACT_RENDR=never"], "did you mean AUTOEXTRACT_RENDER?"),
        (["crawl", "localhost:9", "-O", "items.xls"], "unknown format"),
        (["crawl", "localhost:9", "-O", f"{__file__}/items.jsonl"], "cannot write"),
        (["detail", "missing.html"], "neither a file nor"),
    ],
)
def test_wrong_usage_is_one_line_and_status_two(capsys, arguments, message):
    assert main(arguments) == 2

    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1) and message in err


def test_command_does_not_download_the_public_suffix_list(serve, run):
    script = f"""
import os
del os.environ["TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS"]
from scrapy_autoextract.cli import main
main(["detail", "{serve(news(1)).url}/story/1.html"])
from scrapy.downloadermiddlewares import cookies
raise SystemExit(len(cookies._split_domain.suffix_list_urls))
"""
    result = run.run("-c", script)

    assert (result.status, title(1) in result.out) == (0, True)


def test_help_groups_the_settings_and_begins_with_the_everyday_ones(run):
    text = run.command("crawl", "--help").out

    marks = (
        "everyday settings:",
        "  --state ",
        "which pages to read:",
        "  --deny ",
        "the browser:",
        "  --render-tabs ",
    )
    assert sorted(marks, key=text.index) == list(marks)
