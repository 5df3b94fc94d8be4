"""Writing selectors for a page's elements, and learning a field from it."""

import tempfile
from pathlib import Path

from scrapy_autoextract.extraction.document.page import parse
from scrapy_autoextract.extraction.hints.css import select
from scrapy_autoextract.extraction.hints.files import append, hint_text
from scrapy_autoextract.extraction.hints.next_link import next_selector, next_selectors
from scrapy_autoextract.extraction.hints.selectors import Selectors
from scrapy_autoextract.extraction.teaching.learning import learn

from .texts import texts

_WORDS = """<div>|</div>|<p>|<a>|</a>|<dt>|<dd>|<b>|</b>|<o:p>|</html>|<head>|<body>|<i class="|<i id="|<i itemprop="
|<a rel="next|">|<meta name="|story|Pay:|£41|&#1;|&#12;|next""".replace("\n", "").split("|")
_FOLDER = tempfile.TemporaryDirectory()


def check(data: bytes) -> None:
    html, example = texts(data, _WORDS, 2)
    tree = parse(html, None)
    selectors = Selectors(tree)
    for node in range(min(tree.size, 30)):
        assert select(tree, selectors.only(node)) == [node], (html, selectors.only(node))
    for node in tree.find("a"):
        assert any(node in select(tree, selector) for selector in next_selectors(tree, node)), html
        next_selector(tree, node)
    if lesson := learn(tree, example or "£41", [tree]):
        path = Path(_FOLDER.name, "hints.toml")
        path.unlink(missing_ok=True)
        append(path, hint_text("", {("extra", "pay"): lesson.rule}))
