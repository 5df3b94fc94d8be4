"""Reading a hints file, and applying what it says."""

import json
import tempfile
from pathlib import Path

from scrapy_autoextract.extraction.document.page import parse
from scrapy_autoextract.extraction.hints import HintError
from scrapy_autoextract.extraction.hints.files import read_file
from scrapy_autoextract.extraction.page_result import ExtractionRequest, read
from scrapy_autoextract.extraction.types.results import DETAIL_FIELDS

from .texts import texts

_URL = "https://news.example/news/"
_TREE = parse(
    """<title>News</title><meta name=a content=0001-01-01T00:00><h1>News</h1><ul id=a><li><a href=/1>Ferry fares</a>
    <li><a class=b href=/2><img src=/i.jpg>Mill</a></ul><p>Day: 2024-03-05 10:00<button>Go</button></html><p>Late""",
    _URL,
)
_KEYS = "list next content drop title datetime authors image extra.a site url timezone render".split()  # noqa: SIM905
_WORDS = """a li p meta html #a .b * :root :not( :is( :has( :nth-child( :contains(' :lang( ') [href ^= 2n+1
\\0 \\d800 (?i) {99999999999} UTC+ Asia/ Shanghai ../ [[hint]] version= extra. {css= after=
attribute= true 1979-05-27""".split()  # noqa: SIM905
_FOLDER = tempfile.TemporaryDirectory()


def check(data: bytes) -> None:
    value, more = texts(data[1:], _WORDS, 2)
    key = _KEYS[sum(data[:1]) % len(_KEYS)]
    path = Path(_FOLDER.name, "hints.toml")
    path.write_text(
        f"version = 1\n[[hint]]\n{key} = {json.dumps(value, ensure_ascii=False)}\n{more}", "utf-8"
    )
    try:
        hint = read_file(path).for_page(_URL)
    except HintError:
        return
    read(_TREE, ExtractionRequest("list", frozenset(), hint=hint))
    read(_TREE, ExtractionRequest("detail", frozenset({*DETAIL_FIELDS, "extra"}), hint=hint))
