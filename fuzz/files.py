"""PDF and DOCX files, feeds and sitemaps. The bytes go inside a valid frame, so that they reach our own code."""

import io
import zipfile
from contextlib import suppress

import docx

from scrapy_autoextract import extract_detail
from scrapy_autoextract.extraction.lists.feeds import BadFeed, read_feed

from .texts import texts

_DRAWING = """BT | ET |/F 10 Tf |/F 0 Tf |/F 1e9 Tf | Td | Tm | TL | T* | Tz | cm |60 700|0 -12|0 1 -1 0
|9999 | re | m | l | S | f |-|(Pier shut) Tj|(5 July 2020) Tj |(1. Ferries leave-) Tj |(Page 1) Tj |<00> Tj
""".replace("\n", "").split("|")
_DOCUMENT = """<w:p>|</w:p>|<w:p><w:r><w:t>Pier shut</w:t></w:r></w:p>|<w:p><w:r><w:t>|</w:t></w:r></w:p>
|<w:p/>|5 July 2020|<w:tbl><w:tr><w:tc>|</w:tc></w:tr></w:tbl>|</w:tc><w:tc>|</w:tc></w:tr><w:tr><w:tc>
|<w:tcPr><w:gridSpan w:val="|"/></w:tcPr>|<w:tcPr><w:vMerge/></w:tcPr>|<w:p><w:pPr><w:pStyle w:val="|Heading1
|"/></w:pPr></w:p>|<w:p><w:r><w:rPr><w:sz w:val="|"/></w:rPr><w:t>x</w:t></w:r></w:p>|<w:sdt><w:sdtContent>
|</w:sdtContent></w:sdt>
""".replace("\n", "").split("|")
_FEED = """<item>|</item>|<link>|</link>|<title>|</title>|<pubDate>|</pubDate>|<url><loc>|</loc>|</url>
|<lastmod>|</lastmod>|https://a.example/|2024-03-05|Tue, 05 Mar 2024 |<![CDATA[|]]>|&amp;|&#xD800;
""".replace("\n", "").split("|")
docx.Document().save(_BLANK := io.BytesIO())


def check(data: bytes) -> None:
    kind, rest = sum(data[:1]) % 4, data[1:]
    if kind < 2:
        file = _pdf(*texts(rest, _DRAWING, 1)) if kind else _docx(*texts(rest, _DOCUMENT, 1))
        detail = extract_detail(file, formats=["html", "markdown"])
        assert detail["status"] != "ok" or detail["content"]
    else:
        opening = "<rss><channel>" if kind == 2 else "<urlset>"
        with suppress(BadFeed):
            read_feed((opening + texts(rest, _FEED, 1)[0]).encode(), "https://a.example/feed")


def _pdf(drawing: str) -> bytes:
    fonts = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Courier>>>>>>"
    objects = (
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Count 1/Kids[3 0 R]>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]{fonts}/Contents 4 0 R>>",
        f"<<>>\nstream\nBT /F 10 Tf {drawing}\nendstream",
    )
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF".encode()


def _docx(body: str) -> bytes:
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    document = f'<w:document xmlns:w="{namespace}"><w:body>{body}</w:body></w:document>'
    with zipfile.ZipFile(_BLANK) as blank, zipfile.ZipFile(file := io.BytesIO(), "w") as made:
        for name in blank.namelist():
            made.writestr(name, document if name == "word/document.xml" else blank.read(name))
    return file.getvalue()
