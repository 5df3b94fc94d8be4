import json
import pickle
import random
from dataclasses import dataclass
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal

import attrs
import pydantic
import pytest
import scrapy

from scrapy_autoextract import extract_record
from scrapy_autoextract.explain.marks import marks_of
from scrapy_autoextract.explain.offers import Offers
from scrapy_autoextract.explain.panel import panel
from scrapy_autoextract.extraction.document.context import Context
from scrapy_autoextract.extraction.document.page import parse
from scrapy_autoextract.extraction.extractor import PageExtractor
from scrapy_autoextract.extraction.page_result import ExtractionRequest, read_with
from scrapy_autoextract.extraction.schema import file_record, plain_value, row_record
from scrapy_autoextract.extraction.types.results import blank_detail
from scrapy_autoextract.options.schemas import parse_schema

URL = "https://jobs.example/job/17"
TEXT = "<p>The harbour trust is looking for someone to guide ships in, by day and by night, all the year round.</p>"
FACTS = "<dl><dt>Employer</dt><dd>Harbour Trust</dd><dt>Pay</dt><dd>£41,000</dd><dt>Apply by</dt><dd>5 July 2026</dd></dl>"
JOB = {"company": "Harbour Trust", "salary": Decimal(41000), "closes": date(2026, 7, 5)}


def page(markup, head="", language="en"):
    return (
        f'<html lang="{language}"><head><title>Harbour pilot</title>{head}</head>'
        f"<body><article><h1>Harbour pilot</h1>{markup}{TEXT * 3}</article></body></html>"
    )


def declaring(*things):
    return page("", f'<script type="application/ld+json">{json.dumps({"@graph": things})}</script>')


def table(pairs):
    return (
        "<table>"
        + "".join(f"<tr><th>{label}</th><td>{text}</td></tr>" for label, text in pairs.items())
        + "</table>"
    )


def value_of(field, html):
    (value,) = extract_record(html, URL, schema=field).values()
    return value


@dataclass
class DataJob:
    company: str
    salary: Decimal | None
    closes: "date | None" = None


@attrs.define
class AttrsJob:
    company: str
    salary: Decimal
    closes: date


class PydanticJob(pydantic.BaseModel):
    company: str
    salary: Decimal | None = None
    closes: date | None = None


class ScrapyJob(scrapy.Item):
    company = scrapy.Field()
    salary = scrapy.Field(type=Decimal)
    closes = scrapy.Field(type="date")


@pytest.mark.parametrize(
    "schema",
    [
        {"company": str, "salary": Decimal, "closes": date},
        "company, salary:decimal, closes:date",
        '{"company": "str", "salary": "decimal", "closes": "date"}',
        f"{__name__}.DataJob",
        DataJob,
        AttrsJob,
        PydanticJob,
        ScrapyJob,
    ],
)
def test_every_form_of_schema_gives_the_same_typed_values(schema):
    parsed = parse_schema(schema)

    assert extract_record(page(FACTS), URL, schema=schema) == JOB
    assert {pickle.loads(pickle.dumps(parsed)), parsed} == {parsed}


@pytest.mark.parametrize(
    ("schema", "message"),
    [
        ("salary:money", "type of salary is 'money'; expected str, int"),
        ({"pay": dict}, "type of pay"),
        ({"pay": list[list[str]]}, "type of pay"),
        ({"pay": int | str}, "type of pay"),
        ("", "0 fields"),
        (":int", "name is ''"),
        ("pay,pay", "twice"),
        ("{pay", "not valid JSON"),
        ("nowhere.Job", "cannot import nowhere.Job"),
        ("json.loads", "declares no fields"),
        (dict, "declares no fields"),
        (7, "expected an item class"),
    ],
)
def test_bad_schema_says_what_was_expected(schema, message):
    with pytest.raises(ValueError, match=message):
        extract_record(page(""), schema=schema)


@pytest.mark.parametrize(
    ("language", "pairs"),
    [
        ("de", {"Arbeitgeber": "Harbour Trust", "Gehalt": "41.000 €", "Bewerbungsfrist": "05.07.2026"}),
        ("fr", {"Société": "Harbour Trust", "Rémunération": "41 000 €", "Date limite": "5 juillet 2026"}),
        ("zh", {"公司名称": "Harbour Trust", "薪资（万元）": "4.1", "截止日期": "2026年7月5日"}),
        ("ja", {"会社名": "Harbour Trust", "給与": "4.1万円", "応募締切": "2026年7月5日"}),
        ("ru", {"Работодатель": "Harbour Trust", "Зарплата": "41 000 руб.", "Срок подачи": "05.07.2026"}),
    ],
)
def test_labels_are_understood_in_other_languages(language, pairs):
    assert extract_record(page(table(pairs), language=language), URL, schema=DataJob) == JOB


@pytest.mark.parametrize(
    "markup",
    [
        "<p>Hull material: Oak</p>",
        "<table><tr><th>Masts</th><th>Material of the hull</th></tr><tr><td>2</td><td>Oak</td></tr></table>",
        "<p><b>Hull Material</b> Oak</p>",
        "<h3>Hull material</h3><p>Oak</p>",
        '<span class="boat__hull-material">Oak</span>',
        '<div itemscope itemtype="https://schema.org/Vehicle"><meta itemprop="hullMaterial" content="Oak"></div>',
    ],
)
def test_name_with_no_known_synonym_is_found_by_its_own_words(markup):
    assert value_of("hull_material", page(markup)) == "Oak"


def test_json_ld_is_followed_through_references_and_nested_objects():
    place = {"address": {"addressLocality": "Hull", "addressCountry": "GB"}}
    html = declaring(
        {"@type": "Organization", "@id": "#trust", "name": "Harbour Trust", "telephone": "0100 200 300"},
        {
            "@type": "JobPosting",
            "hiringOrganization": {"@id": "#trust"},
            "baseSalary": {"currency": "GBP", "value": {"value": 41000, "unitText": "YEAR"}},
            "validThrough": "2026-07-05T12:00:00+01:00",
            "jobLocation": place,
            "additionalProperty": [{"name": "Tide shifts", "value": True}],
        },
    )

    assert extract_record(html, URL, schema=DataJob) == JOB
    assert extract_record(html, URL, schema="name,location,city,tide_shifts:bool,closes:datetime,phone") == {
        "name": "Harbour pilot",
        "location": "Hull, GB",
        "city": "Hull",
        "tide_shifts": True,
        "closes": datetime(2026, 7, 5, 12, tzinfo=timezone(timedelta(hours=1))),
        "phone": None,
    }


def test_declared_lists_are_flattened_and_durations_are_minutes():
    steps = [{"name": "Dough", "itemListElement": [{"text": "<p>Mix.</p><p>Knead &amp; rest.</p>"}]}, "Bake."]
    html = declaring({"@type": "Recipe", "recipeInstructions": steps, "cookTime": "PT1H5M"})

    assert value_of("steps:list", html) == ["Mix.", "Knead & rest.", "Bake."]
    assert value_of("cooking_time:int", html) == 65


def test_list_under_a_heading_stops_at_the_next_heading():
    html = page("<h2>Aufgaben</h2><ul><li>Lotsen</li><li>Funken</li></ul><h2>Wir</h2><ul><li>Hafen</li></ul>")

    assert value_of("responsibilities:list[str]", html) == ["Lotsen", "Funken"]


@pytest.mark.parametrize(
    ("field", "text", "expected"),
    [
        ("x:int", "1,250 seats", 1250),
        ("x:int", "2.5", None),
        ("x:float", "4.5 out of 5", 4.5),
        ("x:float", "205 lb (93 kg)", 205.0),
        ("x:float", "-3.125 °C", -3.125),
        ("x:float", "85 m²", 85.0),
        ("x:float", "6 ft 5 in", None),
        ("x:float", "1.2.3", None),
        ("x:decimal", "$1.2 million", Decimal(1200000)),
        ("x:decimal", "EUR1,299.50", Decimal("1299.50")),
        ("x:decimal", "£40k - £45k", None),
        ("x_min:decimal", "£40 - £45k", Decimal(40000)),
        ("x_max:decimal", "£40,000 to £45,000", Decimal(45000)),
        ("x:decimal", "Competitive", None),
        ("x:decimal", "37 hours, £41,000 a year", Decimal(41000)),
        ("x:decimal", "£40 - 45k for 37 hours", None),
        ("x:int", "1 h 45 min", 105),
        ("x:bool", "No", False),
        ("x:bool", "Sometimes", None),
        ("x:date", "July 2026", None),
        ("x:date", "5 July 2026 to 9 July 2026", None),
        ("x:datetime", "5 July 2026 18:30", datetime(2026, 7, 5, 18, 30)),
        ("x:list", "Oak, Ash; Elm", ["Oak", "Ash", "Elm"]),
        ("x:list[int]", "36, 38", [36, 38]),
        ("x", "N/A", None),
    ],
)
def test_text_becomes_its_type_or_none(field, text, expected):
    assert value_of(field.replace("x", "draught", 1), page(table({"Draught": text, "Crew": "4"}))) == expected


@pytest.mark.parametrize(
    ("field", "markup"),
    [
        ("weight", table({"Shipping weight": "3 kg", "Crew": "4"})),
        ("phone", "<div class='site-footer'><p>Phone: 0100 200 300</p></div>"),
        ("phone", table({"Phone": "on request", "Crew": "4"})),
        ("salary", "".join(f"<div><a href='/{n}'>Job</a><p>Salary: £4{n},000</p></div>" for n in range(4))),
        ("team", "<p>Team: <select><option>North</option><option>South</option></select></p>"),
        (
            "team",
            "<table><tr><td>Year</td><td>Team</td><td>Games</td></tr>"
            + "<tr><td>2020</td><td>A</td><td>3</td></tr>" * 3,
        ),
        ("company_name", table({"Name": "Ann", "Crew": "4"})),
    ],
)
def test_value_that_may_be_something_else_is_none(field, markup):
    assert value_of(field, page(markup)) is None


def test_phone_number_is_cut_out_of_its_sentence():
    assert value_of("phone", page("<p>Tel.: (0100) 200 300 on weekdays</p>")) == "(0100) 200 300"


def test_counts_durations_and_links_are_read_as_such():
    html = page(
        "<ul><li>3 beds</li><li>5 years</li></ul><p>Duration: 2 hours</p><p>Web: <a href='/w'>Visit</a></p>"
    )

    assert extract_record(html, URL, schema="bedrooms:int,year:int,duration:int,website") == {
        "bedrooms": 3,
        "year": None,
        "duration": 120,
        "website": "https://jobs.example/w",
    }


def test_missing_list_is_empty_and_refused_page_has_no_values():
    assert extract_record(b"\x89PNG", schema="title,tags:list") == {"title": None, "tags": []}


def test_row_fills_what_its_page_lacks_and_the_page_wins():
    row = {"title": "Pilot", "url": URL, "attributes": {"Pay": "£40,000", "Ref. no.": "H-17"}}
    schema = parse_schema("salary:decimal,reference")

    assert row_record(row, schema) == {"salary": 40000, "reference": "H-17"}
    assert PageExtractor(parse(page(FACTS), URL), Context(entry=row), None).record(schema) == {
        "salary": 41000,
        "reference": "H-17",
    }


def test_hint_of_the_same_name_decides_even_when_it_matches_nothing():
    hints = {"version": 1, "hint": [{"extra": {"salary": "b.total", "company": "b.gone"}}]}

    record = extract_record(page(FACTS + '<b class="total">£45,500</b>'), URL, schema=DataJob, hints=hints)

    assert record == JOB | {"salary": 45500, "company": None}


def test_lines_of_a_document_are_read_as_labels():
    content = "Employer\tHarbour Trust\nPay: £41,000\nClosing date: 5 July 2026"

    assert (
        file_record(blank_detail("ok") | {"content": content}, URL, Context(), parse_schema(DataJob)) == JOB
    )


def test_plain_values_fit_in_json():
    assert plain_value(list(JOB.values())) == ["Harbour Trust", "41000", "2026-07-05"]


def test_no_markup_or_text_makes_it_raise():
    rng = random.Random(1)
    keys = [
        "@id",
        "@type",
        "name",
        "value",
        "offers",
        "price",
        "address",
        "itemListElement",
        "additionalProperty",
    ]
    pieces = [
        "1",
        "0",
        ",",
        ".",
        " ",
        "-",
        "k",
        "万",
        "$",
        "EUR",
        "(",
        ")",
        "PT",
        "H",
        "٣",
        "²",
        "9" * 30,
        "#a",
    ]

    def text():
        return "".join(rng.choices(pieces, k=rng.randrange(7)))

    def value(depth):
        if not depth or rng.random() < 0.3:
            return rng.choice([None, True, 1e300, "#a", "Product", text()])
        members = [value(depth - 1) for _ in range(3)]
        return members if rng.random() < 0.3 else dict(zip(rng.sample(keys, 3), members, strict=True))

    for _ in range(60):
        html = declaring(
            {"@type": "Event", "@id": "#a", "offers": {"@id": "#a"}, "price": value(4)}, value(4)
        )
        html = html.replace("</h1>", "</h1>" + table({"Size": text(), "Year": text(), "Ends": text()}))
        schema = parse_schema("price:decimal,size:list[float],year:int,ends:date,address")

        assert tuple(extract_record(html, URL, schema=schema)) == schema.names


def test_explain_view_says_where_each_value_came_from():
    extractor = PageExtractor(parse(page(FACTS), URL), Context(), None)
    result = read_with(extractor, ExtractionRequest("detail", frozenset()))
    extractor.record(parse_schema("salary:decimal,<court>"))

    shown = panel(extractor, result, Offers(extractor, []))

    assert "from the label “Pay”" in shown
    assert '<dt>&lt;court&gt;</dt><dd class="none">no sure value' in shown
    assert "salary" in [mark.label for mark in marks_of(extractor, result).nodes.values()]
