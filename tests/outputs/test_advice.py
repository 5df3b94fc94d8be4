"""The words and commands that a row offers."""

import re
import shlex
from pathlib import Path

import pytest

from scrapy_autoextract.cli import build_parser
from scrapy_autoextract.crawling.excerpts import excerpt
from scrapy_autoextract.extraction.types.results import STATUSES
from scrapy_autoextract.outputs.advice import failure_findings

SETTINGS = (Path(__file__).parents[2] / "docs/settings.md").read_text(encoding="utf-8")
ROWS = SETTINGS.partition("| `failed/` |")[2].partition("\n\n")[0]
REASONS = re.findall(r"`(\w+)`", "".join(re.findall(r"^\|[^|]*", ROWS, re.M)))


@pytest.mark.parametrize("reason", sorted({*REASONS, *STATUSES, "http_403", "http_418", "http_503"} - {"ok"}))
def test_each_reason_has_words_and_a_command_that_exists(reason):
    (found,) = failure_findings({reason: {"count": 1, "urls": ["https://town.example/a?b=c&d"]}})

    assert found.cause != reason.replace("_", " ") and found.step
    if found.command.startswith("autoextract"):
        build_parser().parse_args(shlex.split(found.command)[1:])


def test_edit_in_a_script_without_spaces_shows_the_characters_that_changed():
    line = "市政府今天召开新闻发布会，宣布地铁三号线将于{}正式开通运营。" + "沿线共设车站二十座。" * 30

    ((_, parts),) = excerpt({"content": {"removed": [line.format("五月")], "added": [line.format("六月")]}})[
        "edits"
    ]

    assert [part for part in parts if part[0] != "same"] == [("old", "五"), ("new", "六")]


def test_huge_edit_is_cut_and_counted():
    lines = [[f"{word}{n} " * 2000 for n in range(50)] for word in ("old", "new")]

    shown = excerpt({"content": {"removed": lines[0], "added": lines[1]}})

    assert (len(shown["edits"]), shown["more"]) == (6, 94) and len(str(shown)) < 3000
