"""Which link, title, date and attributes belong to each entry."""

from datetime import datetime

import pytest

from scrapy_autoextract import extract_list

URL = "https://town.example/news/"
TITLES = [
    "Ferry timetable changes in May",
    "New roof for the swimming baths",
    "Library opens on Sundays",
    "Bridge closed for painting",
    "Choir seeks more tenors",
    "Compost is free this spring",
]
URLS = [f"{URL}{8100 - n}" for n in range(6)]
DAYS = [f"2025-03-{20 - n}" for n in range(6)]
PROSE = "The committee met in the old hall, and talked the matter over for most of the evening. " * 3


def entries(template, wrapper="<div>{}</div>", **columns):
    rows = "".join(
        template.format(
            title=TITLES[n], url=URLS[n], day=DAYS[n], n=n, **{k: v[n] for k, v in columns.items()}
        )
        for n in range(6)
    )
    menu = "<nav><a href='/'>Home</a> <a href='/about/'>About</a> <a href='/contact/'>Contact</a></nav>"
    page = f"{menu}<main><h1>News</h1>{wrapper.format(rows)}</main><footer>Town council</footer>"
    return extract_list(page, URL, now=datetime(2025, 3, 20, 16))


def summary(found):
    return [(entry["url"], entry["title"], (entry["datetime"] or "")[:10]) for entry in found]


EXPECTED = list(zip(URLS, TITLES, DAYS, strict=True))


@pytest.mark.parametrize(
    "template",
    [
        '<h3>{title}</h3><p>Filed {day}</p><p><a href="{url}">View notice No. 25-01{n}</a></p>',
        '<span class="day">{day}</span><h2><a href="{url}">{title}</a></h2><p>A word on it, part {n}.</p><hr>',
        '<h2><a href="{url}">{title}</a></h2><p>{day}</p>',
        '<div class="card"><h4>{title}</h4><div>{day}</div><p>What was said.</p><a href="{url}">Read more</a></div>',
        '<div><a href="{url}"><h4>Topics</h4><span>{day}</span><p>{title}</p></a></div>',
        '<div><a href="{url}"><span class="k">Notice</span> <span>{title}</span> <span>View</span></a> {day}</div>',
        '<div><a href="{url}"><div class="by-date__date">{day}</div><div class="by-date__txt">{title}</div></a></div>',
        '<div><h3><a href="{url}"><span>{title}</span><span>{title}</span></a></h3><time>{day}</time></div>',
        '<div><a href="{url}">{title}</a> <span>{day} ~ 2025-04-30</span></div>',
        '<div><h2><a href="{url}">{title}</a></h2><p>On 2 May 2024 we promised to tell you more...</p><p>{day}</p></div>',
    ],
)
def test_entry_has_its_own_link_title_and_date(template):
    assert summary(entries(template)) == EXPECTED


def test_title_in_the_table_row_above_its_link():
    above = '<tr><td class="no">25-01{n}</td><td class="case">{title}</td></tr>'
    below = '<tr><td></td><td class="order">Decided {day}. Read the <a href="{url}">ruling</a>.</td></tr>'

    assert [entry["title"] for entry in entries(above + below, "<table>{}</table>")] == TITLES


def test_job_is_the_entry_and_not_its_company():
    job = '<div class="job"><a href="{url}">{title}</a> <a href="/company/{n}7">{firm} and Daughters Trading Company Limited</a> <span>{day}</span></div>'

    assert summary(entries(job, firm=["Holm", "Reed", "Vane", "Pike", "Marsh", "Tull"])) == EXPECTED


def test_archive_links_are_no_entries():
    months = "".join(
        f'<li><a href="/news/2024/{month:02}/index.html">2024年{month}月</a></li>' for month in range(1, 9)
    )

    found = entries('<li><a href="{url}">{title}</a> {day}</li>', f"<ul>{{}}</ul><ul>{months}</ul>")

    assert summary(found) == EXPECTED


def test_time_alone_is_today_where_other_rows_have_a_day():
    found = entries(
        '<li><a href="{url}">{title}</a> <span>{when}</span></li>', when=["14:05", "9:30", *DAYS[2:]]
    )

    assert [entry["datetime"] for entry in found[:3]] == [
        "2025-03-20 14:05:00",
        "2025-03-20 09:30:00",
        DAYS[2],
    ]


def test_length_of_a_video_is_no_time():
    found = entries('<li><a href="{url}">{title}</a> <span>1{n}:30</span></li>')

    assert [entry["datetime"] for entry in found] == [None] * 6


def test_text_of_whole_posts_gives_neither_date_nor_attributes():
    bodies = [
        f"<p><b>Released:</b> 4 March 2019</p><p>{PROSE}</p>" * (n % 2)
        + f"<p>{PROSE}</p><p>Verdict {n}</p>" * (n + 2)
        for n in range(6)
    ]
    post = '<article><h2><a href="{url}">{title}</a></h2><div class="m">{day}</div><div class="t">{body}</div><div class="f">Desk {n}</div></article>'

    found = entries(post, body=bodies)

    assert summary(found) == EXPECTED
    assert [list(entry["attributes"].values()) for entry in found] == [
        [DAYS[n], f"Desk {n}"] for n in range(6)
    ]
    assert len({tuple(entry["attributes"]) for entry in found}) == 1


def test_value_keeps_its_name_when_another_is_missing():
    badges = ['<span class="pin">Pinned</span>'] + [""] * 5
    found = entries(
        '<li>{badge}<a href="{url}">{title}</a> <span class="w">Ward {n}</span></li>', badge=badges
    )

    assert [entry["attributes"] for entry in found] == [{"column 2": f"Ward {n}"} for n in range(6)]


def test_entry_whose_number_looks_like_a_year_is_no_archive():
    found = entries('<li><b>{title}</b> {day} <a href="/notice/{id}">PDF</a></li>', id=range(2002, 1996, -1))

    assert [entry["title"] for entry in found] == TITLES
