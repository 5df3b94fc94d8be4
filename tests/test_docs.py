"""The docs' examples run, and their tables say what the code declares."""

import json
import re
import shlex
from pathlib import Path

import pytest

import scrapy_autoextract as auto
from scrapy_autoextract.cli import build_parser
from scrapy_autoextract.demo import DemoServer
from scrapy_autoextract.extraction.document import limits
from scrapy_autoextract.extraction.hints.files import read_file
from scrapy_autoextract.extraction.kernels import form
from scrapy_autoextract.extraction.types.results import STATUSES
from scrapy_autoextract.options.items import SELECTABLE_FIELDS
from scrapy_autoextract.options.settings import DECLARED
from tests.sites import FAST

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/**/*.md")])
# test_guides.py runs the commands of the guides.
REFERENCE = [page for page in PAGES if page.parent.name != "guides"]
DEMO_URL = "http://127.0.0.1:8000"


def text_of(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def blocks(language, pages=PAGES):
    return [
        pytest.param(code, id=f"{page.name}-{number}")
        for page in pages
        for number, code in enumerate(
            re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)
        )
    ]


def commands(text):
    lines = re.findall(r"^autoextract (.*)", text.replace("\\\n", ""), re.M)
    return [shlex.split(re.split(r" [<>|] ", line)[0], comments=True) for line in lines]


@pytest.fixture(scope="module")
def demo():
    with DemoServer() as server:
        yield server.url


@pytest.mark.parametrize("code", blocks("python", REFERENCE))
def test_python_example_runs(code, demo, run, monkeypatch):
    if re.search(r"^class \w+Spider", code, re.M):
        result = run.spider(code.replace(DEMO_URL, demo))
        assert result.items and all(item.get("title") or item["headline"] for item in result.items)
        assert "ERROR" not in result.log
    else:
        monkeypatch.chdir(run.folder)
        exec(code.replace(DEMO_URL, demo), {})


@pytest.mark.parametrize("code", [block for block in blocks("sh", REFERENCE) if DEMO_URL in block.values[0]])
def test_command_on_the_demo_site_succeeds(code, demo, run):
    for command in commands(code.replace(DEMO_URL, demo)):
        assert run.command(*command, *FAST).status == 0


@pytest.mark.parametrize("code", blocks("toml"))
def test_hints_example_is_valid(code, tmp_path):
    (tmp_path / "hints.toml").write_text(code, encoding="utf-8")

    assert read_file(tmp_path / "hints.toml") != DECLARED["AUTOEXTRACT_HINTS"].default


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_settings_and_links_exist(page):
    text = page.read_text(encoding="utf-8")

    for command in commands(text):
        build_parser().parse_args(command)
    assert set(re.findall(r"AUTOEXTRACT_[A-Z_]+", text)) <= {*DECLARED, form.SWITCH}
    for path, anchor in re.findall(r"\]\((?!https?:)([\w./-]*)#?([\w-]*)\)", text):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
            ]


@pytest.mark.parametrize("name", DECLARED)
def test_setting_is_documented_as_declared(name):
    assert settings_row(name) in text_of("settings.md").splitlines()


def settings_row(name):
    default = DECLARED[name].default
    if isinstance(default, tuple):
        default = ",".join(default) or None
    shown = f"`{default}`" if isinstance(default, (str, int, float)) else "none"
    return f"| `{name}` | {shown} | {DECLARED[name].metadata['doc']} |"


def test_every_public_name_field_and_status_is_documented():
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    fields = [*SELECTABLE_FIELDS, *auto.Product.__annotations__, *STATUSES]

    assert [name for name in auto.__all__ if name not in manual and name != "__version__"] == []
    assert [name for name in fields if f"`{name}`" not in text_of("items.md")] == []


def test_sample_item_is_what_its_command_writes(demo, run):
    text = text_of("items.md").replace(DEMO_URL, demo)
    shown = json.loads(re.search(r"```json\n(.*?)```", text, re.S)[1])

    (item,) = run.command(*commands(text)[0], *FAST).items

    # The id depends on the server's port, and the confidence on the weights.
    varying = dict.fromkeys(("id", "confidence", "fetched_at"))
    assert (item.keys(), item | varying) == (shown.keys(), shown | varying)


def test_page_limits_are_documented_as_declared():
    assert f"| {limits.MAX_BYTES >> 20} MiB |" in text_of("limits.md")
    assert (
        f"{limits.MAX_ELEMENTS:,} elements, {limits.MAX_LINES:,} lines of text, "
        f"{limits.MAX_LINKS:,} links or {limits.MAX_PAGE_ATTRIBUTES:,} HTML attributes"
    ) in text_of("limits.md")


def test_architecture_names_every_folder():
    package = ROOT / "scrapy_autoextract"
    modules = [*package.glob("*/__init__.py"), *package.glob("*/*/__init__.py")]

    assert {f"{module.parent.name}/" for module in modules} <= set(
        re.findall(r"`(\w+/)`", text_of("development/architecture.md"))
    )


def test_ci_calls_the_test_command_of_the_readme():
    last_line = (ROOT / ".ci/run").read_text().splitlines()[-1]

    assert f"&& {last_line}\n" in (ROOT / "README.md").read_text(encoding="utf-8")
