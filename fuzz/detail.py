"""Detail pages, with their posts, attributes, product and typed record."""

import json

from scrapy_autoextract import Page, extract_detail, extract_product, extract_record

from .texts import texts

_WORDS = """<h1>|</h1>|<p>|<div class="comment">|</div>|<article>|<a href="/user/1">ana</a>|<time datetime=|>
|2024-03-05 10:15|<table>|<tr>|<th>|<td rowspan=|<td colspan=|<dt>|<dd>|<li>|<ol start=|<pre>|<sup>|<b>
|<math>|<img src=|Salary: |£41,000|:|The pier is shut until Monday, while its deck is mended. |By Ana Ruiz
|<span class="price">|$5|12.500|<button>Buy</button>|<select>|<option>
|<div itemscope itemtype="https://schema.org/Product">|<i itemprop="price" content="|">|<i typeof=
|<script type="application/ld+json">|</script>|{"@type":"Product",|{"@type":"JobPosting",|{"@type":"Recipe",
|"offers":|"@id":|"hasVariant":|"price":|"name":|"baseSalary":|"totalTime":"PT|"a"|1e999|[|]|{|}|,
|<meta property="og:type" content="article">
""".replace("\n", "").split("|")
_SCHEMA = {"salary": "decimal", "closing_date": "date", "count": int, "ingredients": list[str], "name": str}


def check(data: bytes) -> None:
    page = Page(texts(data, _WORDS, 1)[0], "https://forum.example/t/1")
    detail = extract_detail(page, formats=["html", "markdown"])
    assert 0 <= detail["confidence"] <= 1
    json.dumps([detail, extract_product(page)], allow_nan=False, ensure_ascii=False).encode()
    assert extract_record(page, schema=_SCHEMA).keys() == _SCHEMA.keys()
