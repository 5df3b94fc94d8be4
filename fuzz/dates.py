"""Reading dates from text, markup and addresses."""

from datetime import UTC, datetime

from scrapy_autoextract.extraction.hints.zones import in_zone, zone_named
from scrapy_autoextract.extraction.values.dates import date_span, find_date, machine_moment, url_day

from .texts import texts

_WORDS = """2024|0001|9999|1970|02|29|31|12|00|24|60|99|-|/|.|:|T|Z| |+08:00|-23:59|+99|GMT|UTC+|EST|am|pm
|March|Feb|mars|марта|年|月|日|时|分|下午|令和|民國|二〇二四|十|昨天|小时前|年前| years ago
| days ago|vor |yesterday|Monday|1700000000|2024-03-05|10:15|5 March""".replace("\n", "").split("|")
_LANGUAGES = None, "en", "en-GB", "zh", "ja", "de", "ru", "th", "fa", "ar", "xx"
_NOWS = datetime(2024, 2, 29, 0, 30), datetime(2026, 1, 1, tzinfo=UTC)


def check(data: bytes) -> None:
    (text,), choice = texts(data[1:], _WORDS, 1), sum(data[:1])
    language = _LANGUAGES[choice % len(_LANGUAGES)]
    for found in find_date(text, _NOWS[choice % 2], language), machine_moment(text, language):
        if found:
            datetime.fromisoformat(in_zone(str(found), zone_named("+08:00")) or "")
    span = date_span(text)
    assert span is None or 0 <= span[0] < span[1] <= len(text), text
    url_day(text)
