"""Makes up a table's content, and writes any content in the many ways in which sites mark a header."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from .writer import Writer

if TYPE_CHECKING:
    from collections.abc import Callable
    from random import Random

_NAMES = {
    "en": "Name Title Date Type Status No. Price Location Company Notes",
    "zh": "名称 姓名 日期 类别 状态 序号 金额 地点 单位 备注",
    "ja": "件名 氏名 日時 区分 番号 料金 会場 備考",
    "ru": "Название Дата Номер Цена Адрес Статус",
    "ko": "제목 번호 일자 장소 구분 비고",
}
_PLAIN, _MARKED, _BOLD = "<td{span}>{}</td>", "<th{span}>{}</th>", "<td{span}><b>{}</b></td>"
_HEADER_CELLS = (_MARKED, _MARKED, _MARKED, _BOLD, _BOLD, _PLAIN, _PLAIN, '<td class="h"{span}>{}</td>')


@dataclass(frozen=True)
class Content:
    header: list[str]
    body: list[list[str]]

    @property
    def has_varied_columns(self) -> bool:
        forms = {re.sub(r"[^\W\d]+", "a", re.sub(r"[-\d.,% ]+", "0", cell)) for cell in self.body[0][1:]}
        return len({form.strip("0")[:2] for form in forms}) > 1


def generated_content(seed: int) -> Content:
    w = Writer(4_000_000 + seed)

    def figure() -> Callable[[], str]:
        form, most = (
            w.choice(["{}", "{}", "{:,}", "{}.5", "${}", "{}%", "{} kg"]),
            w.choice([9, 99, 999, 99999]),
        )
        return lambda: form.format(w.randint(0, most))

    def category() -> Callable[[], str]:
        values = [w.words(1, 2) for _ in range(w.randint(2, 5))]
        return lambda: w.choice(values)

    def column() -> Callable[[], str]:
        plain = [w.date, w.code, w.title, w.issuer, lambda: w.words(1, 2), lambda: w.words(2, 3)]
        rare = [lambda: '<img src="t.png">', lambda: w.prose(1), lambda: f'<a href="/x">{w.title()}</a>']
        return w.choice([figure(), figure(), figure(), category(), category(), *plain, w.choice(rare)])

    width, is_figures = w.randint(2, 8), w.chance(0.25)
    makers = [figure()] * width if is_figures else [column() for _ in range(width)]
    if is_figures or w.chance(0.5):
        makers[0] = w.choice([w.title, lambda: w.words(1, 2), lambda: f'<a href="/x">{w.title()}</a>'])
    known = w.choice([0, 0, 0.4, 0.8])
    header = [
        w.pick(_NAMES[w.language]) if w.chance(known) else w.words(1, w.choice([1, 1, 2, 3])) for _ in makers
    ]
    if is_figures and w.chance(0.35):
        header[1:] = [str(2015 + number) for number in range(1, width)]
    elif w.chance(0.15):
        header[-1] += w.choice([" 2024", " (m2)", " 1", " (%)"])
    body = [[make() for make in makers] for _ in range(w.choice([1, 2, 3, 5, 8, 12, 12]))]
    if w.chance(0.2):
        header, body = [w.words(1, 1), *header], [[str(n), *row] for n, row in enumerate(body, 1)]
    return Content(header, body)


def upright(content: Content, chance: Random) -> tuple[str, set[int]]:
    """Return a table with a record in each row, and the places of its header rows."""
    form, start = chance.choice(_HEADER_CELLS), chance.randrange(max(len(content.body) - 4, 1))
    first = chance.choice([_PLAIN] * 5 + [_MARKED, _BOLD])
    rows = [_row(cells, _PLAIN, first) for cells in content.body[start:]]
    if chance.random() < 0.22:
        return f"<table>{''.join(rows)}</table>", set()
    header = ["", *content.header[1:]] if chance.random() < 0.1 else content.header
    is_grouped = len(header) > 2 and chance.random() < 0.25
    head = _grouped(header, form, chance) if is_grouped else [_row(header, form, form)]
    places = set(range(len(head)))
    if chance.random() < 0.04:
        return f"<table>{''.join(head)}</table>", places
    totals = [cell if re.fullmatch(r"\W?[\d.,]+\W?", cell) else "" for cell in content.body[-1][1:]]
    if any(totals) and chance.random() < 0.3:
        head.append(_row([chance.choice(content.body)[0], *totals], form, form))
    elif chance.random() < 0.04:
        head.append(_row(["<input>"] * len(header), form, form))
    if len(rows) > 2 and chance.random() < 0.2:
        place = chance.randint(2, min(len(rows) - 1, 8))
        places.add(len(head) + place)
        rows.insert(place, _row(header[:: chance.choice([1, -1]) if form == _MARKED else 1], form, form))
    if any(totals) and len(rows) > 4 and chance.random() < 0.15:
        rows.append(_row([header[0], *totals], _MARKED, _MARKED))
    top = f"<thead>{''.join(head)}</thead>" if chance.random() < 0.35 else "".join(head)
    return f"<table>{top}{''.join(rows)}</table>", places


def turned(content: Content, chance: Random) -> str:
    """Return a table with a record in each column."""
    form, top = chance.choice(_HEADER_CELLS), chance.choice([_PLAIN, _PLAIN, _PLAIN, _MARKED, _BOLD])
    head, *rest = map(list, zip(content.header, *content.body[: chance.randint(2, 7)], strict=True))
    if top != _PLAIN and chance.random() < 0.4:
        head[0] = ""
    colon = ":" * (chance.random() < 0.1)
    first = _row(head, top, _MARKED if top == _MARKED else form)
    first = f"<thead>{first}</thead>" if top == _MARKED and chance.random() < 0.5 else first
    return f"<table>{first}{''.join(_row([row[0] + colon, *row[1:]], _PLAIN, form) for row in rest)}</table>"


def _grouped(header: list[str], form: str, chance: Random) -> list[str]:
    """Return two header rows, of which the upper has cells that span columns."""
    upper, lower, place, spans_down = "", "", 0, chance.random() < 0.75
    while place < len(header):
        width = min(chance.choice([1, 2, 2, 3]) if place > 1 else place + 1, len(header) - place)
        if width == 1 and spans_down:
            upper += form.format(header[place], span=' rowspan="2"')
        else:
            name = chance.choice([*header, *header, "2024"]) if width > 1 else ""
            upper += form.format(name, span=f' colspan="{width}"')
            start = 1 if chance.random() < 0.5 and width > 1 else place
            lower += "".join(form.format(each, span="") for each in header[start : start + width])
        place += width
    return [f"<tr>{upper}</tr>", f"<tr>{lower}</tr>"]


def _row(cells: list[str], form: str, first: str) -> str:
    return (
        "<tr>"
        + "".join((form if n else first).format(cell, span="") for n, cell in enumerate(cells))
        + "</tr>"
    )
