from datetime import UTC, datetime

import pytest

from scrapy_autoextract import extract_detail

NOW = datetime(2026, 3, 10, 12, 0, tzinfo=UTC)
PROSE = (
    "The island ferry will run twice an hour from May, the harbour board said, after a winter of long queues."
)


def article(byline, head="", text=PROSE):
    html = f"<title>More ferries</title>{head}<article><h1>More ferries</h1>{byline}<p>{text}</p><p>{text}</p></article>"
    return extract_detail(html, "https://gazette.example/ferries", now=NOW)


@pytest.mark.parametrize(("other", "day"), [("25/02/2025", "2025-03-04"), ("02/25/2025", "2025-04-03")])
def test_other_dates_settle_the_order_of_day_and_month(other, day):
    aside = f'<aside><a href="/pier">Pier shut</a> {other}</aside>'

    assert article('<p class="date">Posted on 04/03/2025</p>', aside)["datetime"] == day


def test_publication_beats_the_last_change():
    head = '<meta property="article:modified_time" content="2025-06-01T10:00:00Z">'
    detail = article(
        '<time datetime="2025-06-01">1 June 2025</time><p>First published 4 March 2024</p>', head
    )

    assert (detail["datetime"], detail["modified"][:10]) == ("2024-03-04", "2025-06-01")


@pytest.mark.parametrize(
    ("stamp", "expected"),
    [("2026-03-10T11:59:58Z", None), ("2026-03-10 20:00:01", None), ("2026-03-01", "2026-03-01")],
)
def test_created_at_the_time_of_the_request_is_no_date(stamp, expected):
    assert article("", f'<meta name="created" content="{stamp}">')["datetime"] == expected


@pytest.mark.parametrize(
    ("byline", "names"),
    [
        ("Ana (A.M.) Ruiz", ["Ana (A.M.) Ruiz"]),
        ("T.J. (Tom) de Wit and Ana Ruiz", ["T.J. (Tom) de Wit", "Ana Ruiz"]),
        ("Tom Reed, Jr. and Ana Ruiz (Madrid)", ["Tom Reed, Jr.", "Ana Ruiz"]),
    ],
)
def test_names_stay_whole(byline, names):
    assert article(f'<p class="byline">By {byline}</p>')["authors"] == names


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Пором ходитиме двічі на годину з травня, повідомила рада після зими довгих черг.", "uk"),
        ("کشتی جزیره از ماه آینده هر ساعت دو بار حرکت می‌کند و مسافران می‌توانند بلیت بخرند.", "fa"),
        ("Lautta kulkee toukokuusta alkaen kahdesti tunnissa, kertoi sataman johtokunta tiistaina.", "fi"),
        (PROSE, "en"),
    ],
)
def test_undeclared_language(text, language):
    assert article("", text=text)["language"] == language


@pytest.mark.parametrize("byline", ["<b>By</b><b>Ana Ruiz</b>", "<b>Ana Ruiz</b><b>Ana Ruiz</b>"])
def test_elements_run_together_in_a_byline(byline):
    assert article(f'<p class="byline">{byline}</p>')["authors"] == ["Ana Ruiz"]


def test_date_that_a_script_prints_in_the_byline():
    assert article('<p><script>show("2025/03/04 09:30")</script></p>')["datetime"] == "2025-03-04 09:30:00"


def test_day_in_a_standfirst_is_not_the_date():
    standfirst = (
        "The new timetable follows the trial that began on 3 February between the two quays of the island"
    )

    assert article(f"<div>4 March 2025</div><h2>{standfirst}</h2>")["datetime"] == "2025-03-04"


def test_name_with_spaces_is_preferred_to_its_handle():
    head = '<meta name="author" content="AnaRuiz">'

    assert article('<p class="byline">By Ana Ruiz</p>', head)["authors"] == ["Ana Ruiz"]


@pytest.mark.parametrize(("byline", "names"), [('<p class="author">Ana Ruiz</p>', ["Ana Ruiz"]), ("", [])])
def test_writer_whose_site_has_her_name_needs_a_byline(byline, names):
    head = '<meta property="og:site_name" content="Ana Ruiz"><meta name="author" content="Ana Ruiz">'

    assert article(byline, head)["authors"] == names


def test_change_on_the_day_of_publication_keeps_its_own_time():
    detail = article("<div>2025-03-04 09:25 来源：港报</div><div>最后更新：2025-03-04 11:40</div>")

    assert (detail["datetime"], detail["modified"]) == ("2025-03-04 09:25:00", "2025-03-04 11:40:00")


def test_place_after_by_in_a_sentence_is_no_author():
    assert article("<p>Save 12 per cent at the shop by the footbridge in Alder Quay.</p>")["authors"] == []
