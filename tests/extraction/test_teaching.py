import json

import pytest

import scrapy_autoextract as auto
from scrapy_autoextract.extraction.api.hinting import extractor_of
from tests.sites import article

URL = "https://jobs.example/job/1"


def job(markup, n=1):
    return article(n, after=markup)


def extra(markup, hints):
    return auto.extract_detail(job(markup, 2), URL, hints=hints)["extra"]


def hint(**keys):
    return {"version": 1, "hint": [keys]}


def board(first=1):
    cards = (
        f'<li><h3><a href="/job/{n}">Harbour pilot wanted for dock {n}</a></h3>'
        + (f'<span class="pay">£4{n},000</span>' if n != 3 else "")
        + f"<p><i>North {n}</i> <i>{n} June 2026</i></p><u>sea</u> <u>shift {n}</u></li>"
        for n in range(first, first + 6)
    )
    return f'<h1>Jobs</h1><span class="pay">£1</span><ul>{"".join(cards)}</ul><a class="on" href="?p=2">Onward</a>'


def test_learned_hints_are_plain_data_for_the_site_and_leave_out_what_the_page_lacks():
    hints = auto.learn_hints(job('<b class="pay">£41,000</b>'), URL, examples={"title": "£41,000", "x": "£9"})

    assert json.loads(json.dumps(hints)) == hint(site="jobs.example", extra={"title": "b.pay"})
    assert extra('<b class="pay">£52,000</b>', hints) == {"title": "£52,000"}
    assert auto.extract_detail(job('<b class="pay">£5</b>'), "https://other.example/", hints=hints)[
        "extra"
    ] == {"title": None}


@pytest.mark.parametrize(
    ("markup", "first", "second"),
    [
        ('<span class="{0} state">{1}</span>', ("state-in-review", "In review"), ("state-done", "Done")),
        ('<span class="{0} badge">{1}</span>', ("green", "Offen"), ("red", "Geschlossen")),
        (
            '<div class="{0}"><b>{1}</b></div><div><b>x</b></div>',
            ("issueOpen", "Open"),
            ("issueShut", "Shut"),
        ),
    ],
)
def test_class_that_depends_on_the_value_is_not_used(markup, first, second):
    hints = auto.learn_hints(job(markup.format(*first)), URL, examples={"state": first[1]})

    assert extra(markup.format(*second), hints) == {"state": second[1]}


@pytest.mark.parametrize(
    ("around", "member"),
    [
        ('<ul class="skills">{}</ul><ul><li>Other</li></ul>', "<li>{}</li>"),
        ("<h3>Skills</h3><ul>{}</ul><h3>Perks</h3><ul><li>Other</li></ul>", "<li><b>{}</b></li>"),
        ("<dl><dt>Skills</dt>{}<dt>Perks</dt><dd>Other</dd></dl>", "<dd>{}</dd>"),
    ],
)
def test_some_members_teach_the_whole_list(around, member):
    def skills(*names):
        return around.format("".join(map(member.format, names)))

    hints = auto.learn_hints(
        job(skills("Radio", "Knots", "Charts")), URL, examples={"skills": ["Knots", "Charts"]}
    )

    assert extra(skills("Diving", "Tides", "Law", "Radar"), hints) == {
        "skills": ["Diving", "Tides", "Law", "Radar"]
    }
    assert extra("", hints) == {"skills": []}


@pytest.mark.parametrize("function", [auto.extract_list, auto.extract_rows])
def test_field_is_learned_inside_each_entry(function):
    examples = {"entry.pay": "£41,000", "entry.area": "North 1", "entry.tags": ["sea", "shift 1"]}
    hints = auto.learn_hints(board(), URL, examples=examples)

    found = [row["attributes"] for row in function(board(2), URL, hints=hints)[:2]]

    assert [[row.get(name) for name in ("pay", "area", "tags")] for row in found] == [
        ["£42,000", "North 2", "sea, shift 2"],
        [None, "North 3", "sea, shift 3"],
    ]


def test_entry_hint_corrects_a_standard_field_and_is_reported_when_stale():
    hints = hint(entry={"title": "p > i:first-child", "price": ".pay", "gone": ".gone"})
    extractor = extractor_of(board(), URL, hints)

    first = extractor.rows[0].row

    assert (first["title"], first["price"]) == ("North 1", "41000")
    assert extractor.stale_for_list == ['entry.gone = ".gone"']


def test_every_function_takes_a_hints_file(tmp_path):
    path = tmp_path / "hints.toml"
    path.write_text('version = 1\n[[hint]]\ntitle = "b"\ndatetime = "i"\ncontent = "q"\nnext = "a.on"\n')
    html = job("<b>Pilot</b><i>5 July 2026</i><p><q>Guide the ships in.</q></p>")

    assert auto.extract_title(html, URL, hints=path) == "Pilot"
    assert auto.extract_record(html, URL, schema="name", hints=path) == {"name": "Pilot"}
    assert auto.extract_datetime(html, URL, hints=str(path)) == "2026-07-05"
    assert auto.extract_content(html, URL, hints=path) == "Guide the ships in."
    assert auto.extract_next_page(board(), URL, hints=path) == URL + "?p=2"
    assert auto.extract_detail(html, URL, hints=path)["extra"] == {}
    assert "extra" not in auto.extract_detail(html, URL)


def test_hints_for_a_site_warn_when_the_page_has_no_url(caplog):
    auto.extract_title(job(""), hints=hint(site="jobs.example", title="b"))

    assert "give its own as base_url" in caplog.text


@pytest.mark.parametrize(
    ("hints", "error", "message"),
    [
        ("missing.toml", ValueError, "cannot read missing.toml"),
        (hint(extra={"a": {"css": "b", "many": "yes"}}), ValueError, "true or false for many"),
        (hint(entry="b"), ValueError, "entry.NAME"),
        (7, TypeError, "a path or a dict"),
    ],
)
def test_bad_hints_say_what_was_expected(hints, error, message):
    with pytest.raises(error, match=message):
        auto.extract_detail(job(""), URL, hints=hints)


def test_bad_examples_say_what_was_expected():
    with pytest.raises(ValueError, match="expected one word"):
        auto.learn_hints(job(""), examples={"a b": "x"})
    with pytest.raises(TypeError, match="expected text"):
        auto.learn_hints(job(""), examples={"a": 7})


@pytest.mark.parametrize(
    ("markup", "first", "second"),
    [
        ('<p class="office">{}<br>{}</p>', ("Dock Road", "0100 200"), ("Quay Street", "0100 300")),
        ("<p><b>Phase 1:</b> {}<br><b>Phase 2:</b> {}</p>", ("May", "June"), ("April", "July")),
    ],
)
def test_value_is_cut_from_its_lines_without_the_help_of_its_neighbour(markup, first, second):
    siblings = [job(markup.format("Pier Lane", "0100 400"), 3)]
    hints = auto.learn_hints(job(markup.format(*first)), URL, examples={"x": first[1]}, siblings=siblings)

    assert extra(markup.format(*second), hints) == {"x": second[1]}
