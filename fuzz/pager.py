"""Lists and their pagers."""

from scrapy_autoextract import Page, extract_list, extract_next_page, extract_rows, is_list
from scrapy_autoextract.extraction.document.context import Context
from scrapy_autoextract.extraction.document.page import tree_of
from scrapy_autoextract.extraction.lists.pager import find_next_page, find_next_part, stated_total

from .texts import texts

_WORDS = """<a>|</a>|<a href="|<a href="?page=|<a rel=next href="/p/|">|<a href=/s/1>Ferry fares rise</a>|<li>|<td>|<h2>
|<a href=?page=2>|<a href=?page=3>|<a href=#/2>|<a href=/news/>|<b class=current>|</b>|<div class=pager>|</div>|<button>
|<select onchange="location='/p/'+this.value">|<option value=|<option selected>|<option>1<option value=2>2|<base href="
|<link rel=next href="|<i onclick="open('|')">|<div data-href=/s/|<img src=|<time datetime=|</html>|<main>|<template>
|<table>|<tr>|<th>|<td rowspan=|<td colspan=|<font>|<dt>|<dd>|Ward: |10/07/20|17 Feb 17| of |共|条|1-10|...|<span>
|<form method=post>|<input name=p |<input type=submit value=Next name=|<a href="javascript:|__doPostBack('a','b')|go(2)
|<script>function go(n){|f.p.value=n;|f.submit()|location.href=|}</script>
|next|下一页|older posts|load more|previous|»|/page/|index_|http://|//|$5|2024-03-05|Mar 5|1|2|3""".replace(
    "\n", ""
).split("|")


def check(data: bytes) -> None:
    html, path = texts(data, _WORDS, 2)
    url = f"https://news.example/news/{path}"
    page = Page(html, url)
    following = extract_next_page(page)
    assert following is None or (following != url and following.lower().startswith("http")), following
    urls = [entry["url"] for entry in extract_list(page)]
    assert len(set(urls)) == len(urls)
    assert {row["url"] for row in extract_rows(page)} - {None} == set(urls)
    pager = find_next_page(tree_of(page), Context())
    assert pager.has_more or (pager.url, pager.control) == (None, None)
    assert pager.form is None or pager.control is not None
    stated_total(tree_of(page))
    is_list(page)
    find_next_part(tree_of(page), Context())
