import io
import zipfile

import docx
import pytest
from scrapy.http import Response

from scrapy_autoextract import extract_detail, extract_list, extract_rows
from scrapy_autoextract.extraction.page_result import ExtractionRequest, read_document

RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
SHEETS = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
TABLE = [
    ["Contract", "Published", "Value"],
    ["Repair of the café roof", "2021-02-03", "900"],
    ["New lamps for the pier", "2021-02-04", "1200"],
    ["Painting of the railings", "2021-02-08", "450"],
]


def packed(parts):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def relations(**targets):
    links = "".join(
        f'<Relationship Id="{k}" Type="{RELATIONS}/{k}" Target="{v}"/>' for k, v in targets.items()
    )
    return f'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{links}</Relationships>'


def workbook(cells, shared=""):
    return packed(
        {
            "_rels/.rels": relations(officeDocument="xl/workbook.xml"),
            "xl/_rels/workbook.xml.rels": relations(worksheet="sheet.xml", sharedStrings="sharedStrings.xml"),
            "xl/workbook.xml": f'<workbook xmlns="{SHEETS}" xmlns:r="{RELATIONS}"><sheets>'
            '<sheet name="A" sheetId="1" r:id="worksheet"/></sheets></workbook>',
            "xl/sheet.xml": f'<worksheet xmlns="{SHEETS}"><sheetData>{cells}</sheetData></worksheet>',
            "xl/sharedStrings.xml": f'<sst xmlns="{SHEETS}"><si><t>{shared}</t></si></sst>',
        }
    )


def xlsx(rows):
    cells = ("".join(f'<c t="inlineStr"><is><t>{text}</t></is></c>' for text in row) for row in rows)
    return workbook("".join(f"<row>{row}</row>" for row in cells))


def ods(rows, repeats=1):
    space = "urn:oasis:names:tc:opendocument:xmlns"
    cells = ("".join(f"<t:table-cell><x:p>{text}</x:p></t:table-cell>" for text in row) for row in rows)
    table = "".join(f'<t:table-row t:number-rows-repeated="{repeats}">{row}</t:table-row>' for row in cells)
    return packed(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "content.xml": f'<o:document-content xmlns:o="{space}:office:1.0" xmlns:t="{space}:table:1.0" '
            f'xmlns:x="{space}:text:1.0"><o:body><o:spreadsheet><t:table>{table}</t:table></o:spreadsheet>'
            "</o:body></o:document-content>",
        }
    )


def csv(rows, delimiter=",", encoding="utf-8", end="\n"):
    return end.join(map(delimiter.join, rows)).encode(encoding)


FILES = {
    "xlsx": xlsx(TABLE),
    "xlsx with a title": xlsx([["Contracts of the year"], [], *TABLE]),
    "ods": ods(TABLE),
    "csv": csv(TABLE),
    "csv from Excel": csv([["sep=;"], *TABLE], ";", "cp1252", "\r\n"),
    "csv with a mark and blank rows": csv([TABLE[0], [], *TABLE[1:], ["", "", ""]], encoding="utf-8-sig"),
    "csv with a title": csv([["Contracts of the year"], [], *TABLE]),
    "csv with a stray NUL": csv(TABLE).replace(b"pier", b"pi\0er"),
    "tabs in UTF-16": csv(TABLE, "\t", "utf-16"),
}


@pytest.mark.parametrize("data", FILES.values(), ids=FILES)
def test_spreadsheet_gives_its_rows_and_its_text(data):
    rows = extract_rows(data)

    assert [row["title"] for row in rows] == [row[0] for row in TABLE[1:]]
    assert (rows[0]["datetime"], rows[0]["attributes"]) == (
        "2021-02-03",
        {"Published": "2021-02-03", "Value": "900"},
    )
    assert extract_detail(data)["content"] == "\n".join(map("\t".join, TABLE))


def test_crawl_gets_rows_only_if_it_asks_for_them():
    def read(role, with_rows):
        result = read_document(csv(TABLE), None, ExtractionRequest(role, frozenset(), with_rows=with_rows))
        return result.is_list, len(result.rows), result.detail["status"]

    assert read("list", True) == read("auto", True) == (True, 3, "list")
    assert read("auto", False) == read("detail", True) == (False, 0, "ok")


def test_row_has_a_link_only_if_no_other_row_has_the_same():
    rows = [[*row, "https://town.example/", f"https://town.example/{row[2]}"] for row in TABLE[1:]]

    assert [entry["url"] for entry in extract_list(csv(rows))] == [row[-1] for row in rows]


def test_csv_in_the_encoding_that_the_server_declares():
    headers = {"Content-Type": "text/csv; charset=gbk"}
    body = csv([["项目", "金额"], ["码头维修", "900"]], encoding="gbk")

    assert (
        extract_detail(Response("https://town.example/1", body=body, headers=headers))["content"]
        == "项目\t金额\n码头维修\t900"
    )


def test_rtf_gives_its_text_and_not_its_source():
    detail = extract_detail(rb"{\rtf1\ansi {\b Pier shut}\par The caf\'e9 stays open.\par}")

    assert (detail["title"], detail["content"], detail["status"]) == (
        "Pier shut",
        "The café stays open.",
        "ok",
    )


def test_list_numbers_and_merged_cells_of_a_word_file():
    document = docx.Document()
    document.add_heading("Terms", 1)
    for term in "Pay on time", "Keep the receipt":
        document.add_paragraph(term, "List Number")
    table = document.add_table(2, 2)
    table.cell(0, 0).merge(table.cell(1, 0)).text = "Fees"
    table.cell(0, 1).text, table.cell(1, 1).text = "Adults", "Children"
    document.save(file := io.BytesIO())

    detail = extract_detail(file.getvalue(), formats=["markdown"])

    assert detail["content"].startswith("1. Pay on time\n2. Keep the receipt\n")
    assert detail["content_markdown"].startswith("1. Pay on time\n2. Keep the receipt\n")
    assert "| Fees | Children |" in detail["content_markdown"]
    assert detail["datetime"] is None  # the file's properties have the day on which it was created


TOO_LARGE = {
    "repeated rows": lambda: ods(TABLE, repeats=300_000),
    "far cell": lambda: workbook('<row r="150000"><c r="Z150000"><v>1</v></c></row>'),
    "shared string": lambda: workbook('<row><c t="s"><v>0</v></c></row>' * 1000, "x" * 30_000),
    "csv": lambda: b"a,b\n" * 100_001,
}


@pytest.mark.parametrize("make", TOO_LARGE.values(), ids=TOO_LARGE)
def test_file_with_too_many_cells_is_refused(make):
    assert extract_detail(make())["status"] == "too_large"
