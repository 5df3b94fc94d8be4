"""Finds dates that count back from now: "3 hours ago", "昨天"."""

from __future__ import annotations

import re
from datetime import timedelta
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from collections.abc import Iterator

_HOUR, _DAY = 3600, 86400
_UNITS = {
    1: "s sec secs second seconds sekunde sekunden seconde secondes segundo segundos secondi секунду секунды"
    " секунд 秒 秒钟 초",
    60: "m min mins minute minutes minuten minuto minutos minuti минуту минуты минут 分 分钟 分鐘 분",
    _HOUR: "h hr hrs hour hours std stunde stunden heure heures hora horas ora ore uur час часа часов 小时 小時"
    " 時間 시간",
    _DAY: "d day days tag tagen jour jours día días dia dias giorno giorni dag dagen день дня дней 天 日 일",
    7
    * _DAY: "w week weeks woche wochen semaine semaines semana semanas settimana settimane weken неделю недели"
    " недель 周 週 週間 星期 주",
    30
    * _DAY: "mo month months monat monaten mois mes meses mês mese mesi maand maanden месяц месяца месяцев 月"
    " ヶ月 か月 カ月 개월",
    365 * _DAY: "y yr yrs year years jahr jahren an ans año años ano anos anno anni jaar год года лет 年 년",
}
UNIT_SECONDS = {name: seconds for seconds, names in _UNITS.items() for name in names.split()}
_DAYS_BACK = {
    name: days
    for days, names in enumerate(
        (
            "today heute aujourd'hui aujourd’hui hoy hoje oggi vandaag сегодня 今天 今日 本日 오늘",
            "yesterday gestern ayer ontem ieri gisteren вчера 昨天 昨日 어제",
            "vorgestern anteayer позавчера 前天 一昨日",
        )
    )
    for name in names.split()
}
_COUNT = r"\d{1,3}|an?|one|eine[mr]|un[ea]?|uma?"
_HINT = re.compile(rf"ago|[前전刚剛今]|vor |il y a|hace|há| fa\b|geleden|назад|now|{'|'.join(_DAYS_BACK)}")
_COUNTED = [
    re.compile(pattern)
    for pattern in (
        rf"\b(?P<count>{_COUNT}) ?(?P<unit>[^\W\d]{{1,9}})\.? (?:ago|fa|geleden|назад)\b",
        rf"\b(?:vor|il y a|hace|há) (?P<count>{_COUNT}) ?(?P<unit>[^\W\d]{{1,9}})",
        r"(?<![\d月年/-])(?P<count>\d{1,3}|半) ?[个個]?(?P<unit>[^\W\d前전]{1,2}) ?[前전]",
    )
]
_JUST_NOW = re.compile(r"^(?:just now|刚刚|剛剛|たった今|방금 전)$")
# Alone or with a time: elsewhere "today" is a word of a sentence.
_DAY_WORD = re.compile(
    rf"(?:{'|'.join(_DAYS_BACK)})(?=,? ?(?:\w{{1,4}} ?)?\d\d?[:：]\d\d)|^(?:{'|'.join(_DAYS_BACK)})$"
)


class Ago(NamedTuple):
    start: int
    stop: int
    span: timedelta
    has_time: bool


def counted_back(text: str) -> Iterator[Ago]:
    lowered = text.replace("İ", "I").lower()  # the one letter that grows when lowered
    if not _HINT.search(lowered):
        return
    for pattern in _COUNTED:
        for match in pattern.finditer(lowered):
            if unit := UNIT_SECONDS.get(match["unit"]):
                count = (
                    int(match["count"]) if match["count"].isdecimal() else 1 - (match["count"] == "半") / 2
                )
                if count * unit < 40 * 365 * _DAY:
                    yield Ago(*match.span(), timedelta(seconds=count * unit), unit < _DAY)
    for match in _DAY_WORD.finditer(lowered):
        yield Ago(*match.span(), timedelta(days=_DAYS_BACK[match[0]]), False)
    if _JUST_NOW.match(lowered):
        yield Ago(0, len(text), timedelta(), True)
