from datetime import datetime, timedelta, timezone

import pytest

from scrapy_autoextract.extraction.values.dates import date_span, find_date, machine_moment

NOW = datetime(2026, 3, 10, 12, 0)


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("2020-07-05T18:54:15.123+08:00", None, "2020-07-05 18:54:15+08:00"),
        ("2020-07-05T18:54-0500", None, "2020-07-05 18:54:00-05:00"),
        ("Sun, 05 Jul 2020 18:54:15 GMT", None, "2020-07-05 18:54:15+00:00"),
        ("2020-07-05 10:00-12:00", None, "2020-07-05 10:00:00"),
        ("2020-07-0518:54", "zh", "2020-07-05 18:54:00"),
        ("2020年7月5日 星期日 下午6:54", "zh", "2020-07-05 18:54:00"),
        ("２０２０年７月５日（日）18時54分", "ja", "2020-07-05 18:54:00"),
        ("二〇二〇年十二月二十五日", "zh", "2020-12-25"),
        ("令和2年7月5日", "ja", "2020-07-05"),
        ("令和元年5月1日", "ja", "2019-05-01"),
        ("民國109年7月5日", "zh-TW", "2020-07-05"),
        ("2020. 7. 5. 오후 6:54", "ko", "2020-07-05 18:54:00"),
        ("7月 5, 2020", "ja", "2020-07-05"),
        ("5 กรกฎาคม 2563", "th", "2020-07-05"),
        ("5 ก.ค. 2563", "th", "2020-07-05"),
        ("5 Ιουλίου 2020", "el", "2020-07-05"),
        ("5 июля 2020 г. в 18:54", "ru", "2020-07-05 18:54:00"),
        ("5 de julio de 2020 a las 8:45", "es", "2020-07-05 08:45:00"),
        ("5. Juli 2020, 18.54 Uhr", "de", "2020-07-05 18:54:00"),
        ("July 5th, 2020 at 12:05 a.m.", "en", "2020-07-05 00:05:00"),
        ("1:18 PM PST · March 3, 2026", "en", "2026-03-03 13:18:00-08:00"),
        ("05/02/2026", "en", "2026-05-02"),
        ("05/02/2026", "en-GB", "2026-02-05"),
        ("25/02/2026", "en", "2026-02-25"),
        ("05.02.26", "de", "2026-02-05"),
        ("12月30日", "zh", "2025-12-30"),
        ("[03-02]", "zh", "2026-03-02"),
        ("Mar 4", "en", "2026-03-04"),
        ("3小时前", "zh", "2026-03-10 09:00:00"),
        ("昨天 18:54", "zh", "2026-03-09 18:54:00"),
        ("an hour ago", "en", "2026-03-10 11:00:00"),
        ("il y a 2 jours", "fr", "2026-03-08"),
        ("2 dni temu", "pl", "2026-03-08"),
    ],
)
def test_date_is_read(text, language, expected):
    assert find_date(text, NOW, language) == expected


@pytest.mark.parametrize(
    "text", ["version 1.2.10", "2020-13-45", "© 2020", "today we may 5 times", "5 min read", "10.0.12.20", ""]
)
def test_other_numbers_are_no_date(text):
    assert find_date(text, NOW, "en") is None


def test_relative_date_takes_the_zone_of_now():
    now = NOW.replace(tzinfo=timezone(timedelta(hours=8)))

    assert find_date("昨天 18:54", now) == "2026-03-09 18:54:00+08:00"
    assert find_date("2020-07-05 18:54", now) == "2020-07-05 18:54:00"


def test_span_covers_the_time():
    text = "通知 2020-07-05 18:54 来源"

    assert text[slice(*date_span(text))] == "2020-07-05 18:54"


def test_markup_values():
    assert str(machine_moment("1593975255000")) == "2020-07-05 18:54:15+00:00"
    assert str(machine_moment("20200705")) == "2020-07-05"
    assert machine_moment("1970-01-01T00:00:00Z") is None


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("5 ก.ค. 63", "th"),
        ("๕/๗/๒๕๖๓", "th"),
        ("05/07/63", "th"),
        ("發布日期：109.07.05", "zh-TW"),
        ("۱۵ تیر ۱۳۹۹", "fa"),
        ("۱۳۹۹/۰۴/۱۵", "fa"),
        ("5 تموز/يوليو 2020", "ar"),
        ("5 جويلية 2020", "ar"),
        ("14 ذو القعدة 1441 هـ", "ar"),
        ("١٥ ذو القعدة ١٤٤١ هـ - ٥ يوليو ٢٠٢٠ م", "ar"),
        ("৫ জুলাই ২০২০", "bn"),
        ("५ जुलै, २०२०", "mr"),
    ],
)
def test_other_digits_and_calendars(text, language):
    assert find_date(text, NOW, language) == "2020-07-05"
