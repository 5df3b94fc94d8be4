"""Rows in a JSON answer, and pages filled from one."""

import json

from scrapy_autoextract.extraction.lists.json_api.page_template import PageTemplate
from scrapy_autoextract.extraction.lists.json_api.rows import guess_layout, learn_layout

from .texts import texts

_VALUES = """"Ferry fares rise in March"|"/story/1.html"|"2024-03-05"|1700000000000|1e999|-1|null|true|[]|{}
|"<p>Pier shut</p>"|["One line of text","Another line of text"]|{"rendered":"Mill reopens today"}|"\\ud800"
|"http://["
""".replace("\n", "")
_KEYS = "title", "url", "id", "date", "content", "image", "a.b", ""
_MARKUP = "<h1>|</h1>|<p>|</p>|<a href=/story/1.html>|Ferry fares rise in March|Pier shut|One line of text|2024-03-05"
_URL = "https://news.example/api/"


def check(data: bytes) -> None:
    values = [json.loads(value) for value in _VALUES.split("|")]
    cells = [(_KEYS[byte % len(_KEYS)], values[byte // len(_KEYS) % len(values)]) for byte in data[:16]]
    rows = [dict(cells[start::3]) for start in range(3)]
    answer = {"data": rows}
    if layout := guess_layout(answer):
        learn_layout(answer, layout.read(answer, _URL) or [], _URL)
    template = PageTemplate(texts(data[16:], _MARKUP.split("|"), 1)[0], [], rows[0])
    for row in rows:
        template.fill(rows[0] | row)
