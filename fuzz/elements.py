"""Reads any markup with the compiled tree walk and with the plain one."""

from lxml import etree

from scrapy_autoextract.extraction.document.excess_attributes import attribute_counts
from scrapy_autoextract.extraction.kernels.compiled import elements, markup  # type: ignore[attr-defined]
from scrapy_autoextract.extraction.kernels.plain.elements import Elements

from .kernels import is_same
from .texts import texts

_WORDS = """<p>|</p>|<div|<a href=|<x-y|<svg>|<o:p>|</html>|</body>|<body|<head>|<html |<table>|<td>|<li>
|<script>|</script>|<style>|<title>|<textarea>|<!--|-->|<![CDATA[|<?|<!DOCTYPE | class=| id="| a b c |"|'|>
|/>|&amp;|&#0;|&#x1F600;|<br>|text
""".replace("\n", "").split("|")
_FEW_ATTRIBUTES = 3


def check(data: bytes) -> None:
    html = texts(data, _WORDS, 1)[0].encode().replace(b"\0", b"")
    if not markup.may_have_crowded_tag(html, _FEW_ATTRIBUTES):
        assert max(attribute_counts(html), default=0) <= _FEW_ATTRIBUTES, html
    root = etree.fromstring(html, etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True))
    if root is not None:
        assert is_same(readings(Elements(root)), readings(elements.Elements(root))), html


def readings(page: Elements) -> list[object]:
    nodes, is_read = range(len(page.tags)), page.depth >= 0
    found: list[object] = [page.tags, page.parents, page.ends, page.parent, page.depth, page.end]
    found += page.tagged("p", "a"), page.slots(is_read, is_read), page.names(nodes, {"class", "id"})
    for name in "href", "class", "b":
        found += page.with_attr(name), page.attr_of_each(nodes, name)
    return found + [
        (page.attrs(node), page.raw_text(node), page.find("p", "a", within=node)) for node in nodes
    ]
