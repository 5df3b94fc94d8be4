"""Layouts of a register: a table of notices or rulings whose link need not be the title."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .records import Layout
    from .writer import Writer

# The headers of the title, the reference, the issuer, the date and the file; then what the file's link says.
_WORDS = {
    "en": "Title,Subject,Name,Description|No.,Reference,ID|Department,Buyer name,Author"
    "|Date,Published|File|PDF,Download,View,Details",
    "zh": "标题,项目名称,名称|序号,文号,编号|发布机构,采购人名称,来源|发布日期,时间|附件|下载,查看,详情,PDF",
    "ja": "件名,タイトル,案件名|番号|担当部署,機関名|公告日,掲載日|資料|PDF,詳細,ダウンロード",
    "ru": "Наименование,Название|Номер|Орган,Заказчик|Дата|Файл|Скачать,Открыть,PDF",
    "ko": "제목,공고명|번호|담당부서,작성자|등록일|첨부|다운로드,보기",
}


def register(w: Writer) -> Layout:
    title, code, issuer, date, file, call = (
        w.choice(each.split(",")) for each in _WORDS[w.language].split("|")
    )
    linked = w.pick("title title code code file file")
    label = w.choice([call, call, '<img src="/i/pdf.gif">', call + " ({n} KB)"])
    cells = [
        (title, _linked("{title}", linked == "title")),
        *[(code, _linked("{code}", linked == "code"))] * (linked == "code" or w.chance(0.7)),
        *[(issuer, "{issuer}")] * w.chance(0.55),
        *[(date, "{date}")] * w.chance(0.9),
        *[(w.words(1, 1), w.pick("{n} {word} {summary} ${n}"))] * w.chance(0.4),
    ]
    if w.chance(0.6):
        cells[:2] = reversed(cells[:2])
    if w.chance(0.25):
        cells.insert(0, cells.pop())
    if linked == "file":
        cells.append((file, _linked(label, True) + w.maybe(0.25, ' <a href="{url}.doc">DOC</a>')))
    elif w.chance(0.2):
        cells.append((file, f'<a href="/files/{{n}}{{n}}.pdf">{label}</a>'))
    if w.chance(0.25):
        cells = [(w.words(1, 2), cell) for _, cell in cells]
    return w.choice([_table, _table, _table, _grid, _labelled, _lines])(w, cells)


def _linked(text: str, is_link: bool) -> str:
    return f'<a href="{{url}}">{text}</a>' if is_link else text


def _table(w: Writer, cells: list[tuple[str, str]]) -> Layout:
    tag, inner = w.pick("th th th td"), w.choice(["{}", "{}", '<div class="cell">{}</div>'])
    head = w.maybe(
        0.85, "<tr>" + "".join(f"<{tag}>{inner.format(name)}</{tag}>" for name, _ in cells) + "</tr>"
    )
    row = "<tr>" + "".join(f"<td>{inner.format(cell)}</td>" for _, cell in cells) + "</tr>"
    if w.chance(0.2):
        return (
            f"<div><div><table><thead>{head}</thead></table></div><div><table><tbody>{{}}</tbody></table></div></div>",
            row,
        )
    return f"<table{w.name('list table results')}>{head}{{}}</table>", row


def _grid(w: Writer, cells: list[tuple[str, str]]) -> Layout:
    outer, inner, name = w.pick("div div li"), w.pick("div span"), w.name("row item")
    head = w.maybe(
        0.7,
        f"<div{w.name('head thead')}>"
        + "".join(f"<{inner}>{name}</{inner}> " for name, _ in cells)
        + "</div>",
    )
    row = "".join(f"<{inner}{w.name('col cell')}>{cell}</{inner}> " for _, cell in cells)
    box = "ul" if outer == "li" else "div"
    return f"{head}<{box}{w.name('list rows')}>{{}}</{box}>", f"<{outer}{name}>{row}</{outer}>"


def _labelled(w: Writer, cells: list[tuple[str, str]]) -> Layout:
    line = w.choice(["<p><b>{}:</b> {}</p>", "<div><div>{}</div><div>{}</div></div>", "{}：{}<br>"])
    row = "".join(line.format(*cell) for cell in cells)
    return f"<div{w.name('list results')}>{{}}</div>", f"<div{w.name('item result card')}>{row}</div>"


def _lines(w: Writer, cells: list[tuple[str, str]]) -> Layout:
    line = w.choice([" - ", " | ", " "]).join(
        cell if "<a" in cell else f"<span>{cell}</span>" for _, cell in cells
    )
    return w.choice([("<ul>{}</ul>", f"<li>{line}</li>"), ("<div>{}</div>", f"<p>{line}</p>")])


def title_above(w: Writer) -> Layout:
    """The title stands in a heading or a table row above the link, which may be a few words of a sentence."""
    link = f'<a href="{{url}}">{w.call()}{w.maybe(0.4, " {code}")}</a>'
    text = w.choice([link, f"{{summary}} {{issuer}} {link}"])
    if w.chance(0.5):
        level = w.pick("h2 h3 h4")
        return "<div>{}</div>", f"<{level}>{{title}}</{level}>{w.maybe(0.7, '<p>{date}</p>')}<p>{text}</p>"
    above = f'<tr><td class="{w.slug()}">{{code}}</td><td class="{w.slug()}">{{title}}</td></tr>'
    return "<table>{}</table>", f"{above}<tr><td></td><td>{text}</td></tr>"
