"""The markup and the words of pagers."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from .writer import Writer


class Style(NamedTuple):
    """Templates with ``{label}``, ``{go}`` for the attributes that lead somewhere, and ``{role}`` for a class."""

    wrapper: str
    link: str
    current: str
    disabled: str


class Words(NamedTuple):
    first: str
    previous: str
    next: str
    last: str


_WORDS = """First|Previous|Next|Last
First|Prev|Next|Last
« First|‹ Previous|Next ›|Last »
First page|Previous page|Next page|Last page
Newest|← Newer posts|Older posts →|Oldest
Newest|Newer|Older|Oldest
首页|上一页|下一页|尾页
首页|上页|下页|末页
第一頁|上一頁|下一頁|最後一頁
最初|前へ|次へ|最後
先頭|前のページ|次のページ|最後へ
처음|이전|다음|마지막
Erste|Zurück|Weiter|Letzte
Première|Précédent|Suivant|Dernière
Primera|Anterior|Siguiente|Última
Primeira|Anterior|Próxima|Última
Prima|Precedente|Successiva|Ultima
Eerste|Vorige|Volgende|Laatste
Pierwsza|Poprzednia|Następna|Ostatnia
Первая|Назад|Далее|Последняя
İlk|Önceki|Sonraki|Son
الأولى|السابق|التالي|الأخيرة
Đầu|Trang trước|Trang sau|Cuối
Pirmas|Ankstesnis|Kitas|Paskutinis
Esimene|Eelmine|Järgmine|Viimane
Kwanza|Iliyotangulia|Inayofuata|Mwisho
«|‹|›|»
&lt;&lt;|&lt;|&gt;|&gt;&gt;
«|«|»|»
←|←|→|→""".splitlines()
MORE = (
    "Load more|Show more|More|View more|More stories|加载更多|查看更多|もっと見る|더보기"
    "|Mehr laden|Voir plus|Ver más|Показать ещё"
)
_ICONS = (
    '<i class="fa fa-angle-{side}"></i>',
    '<svg class="icon chevron-{side}"><path/></svg>',
    '<img src="/img/btn_{role}.gif">',
    '<img src="/i/7.gif" alt="{word}">',
    "<svg><path/></svg>",
)

_LINKS = (
    Style(
        "<div{name}>{}</div>",
        "<a{go}{role}>{label}</a> ",
        '<span class="current">{label}</span> ',
        "<span{role}>{label}</span> ",
    ),
    Style("<div{name}>{}</div>", "<a{go}{role}>{label}</a> ", "<b>{label}</b> ", "{label} "),
    Style("<p{name}>{}</p>", "[<a{go}>{label}</a>] ", "[{label}] ", "[{label}] "),
    Style(
        "<div{name}>{}</div>",
        "<a{go}{role}>{label}</a>",
        '<a{go} class="on">{label}</a>',
        "<a{role}>{label}</a>",
    ),
    Style(
        "<div{name}>{}</div>",
        "<a{go}>{label}</a> | ",
        "<a{go}><font color=red>{label}</font></a> | ",
        '<a disabled="disabled">{label}</a>',
    ),
    Style(
        "<div{name}>{}</div>",
        "<a{go}{role}>{label}</a>",
        '<a href="#" class="cur">{label}</a>',
        '<a href="javascript:;"{role}>{label}</a>',
    ),
    Style(
        "<table{name}><tr>{}</tr></table>",
        "<td><a{go}>{label}</a></td>",
        "<td><span>{label}</span></td>",
        "<td><span>{label}</span></td>",
    ),
    Style(
        "<nav><ul{name}>{}</ul></nav>",
        '<li{role}><a class="link"{go}>{label}</a></li>',
        '<li class="item active"><a class="link"{go}>{label}</a></li>',
        '<li class="item disabled"><a class="link" href="#">{label}</a></li>',
    ),
    Style(
        "<ul{name}>{}</ul>",
        "<li{role}><a{go}>{label}</a></li>",
        '<li><a{go} aria-current="page">{label}</a></li>',
        "<li{role}><span>{label}</span></li>",
    ),
    Style(
        "<div{name}>{}</div>",
        '<a{go} class="px-3 border">{label}</a>',
        '<a{go} class="px-3 bg-blue">{label}</a>',
        '<span class="px-3 opacity-50">{label}</span>',
    ),
)
_BUTTONS = (
    Style(
        "<div{name}>{}</div>",
        "<button{go}{role}>{label}</button>",
        "<button disabled>{label}</button>",
        "<button disabled{role}>{label}</button>",
    ),
    Style(
        "<div{name}>{}</div>",
        '<button{go} class="x7f">{label}</button>',
        '<button{go} class="k2p">{label}</button>',
        '<button disabled class="x7f">{label}</button>',
    ),
    Style(
        "<nav><ul{name}>{}</ul></nav>",
        "<li><button{go}{role}>{label}<span></span></button></li>",
        '<li><button{go} class="is-selected" aria-current="true">{label}<span></span></button></li>',
        "<li><button disabled{role}>{label}</button></li>",
    ),
)
_INPUTS = (
    Style(
        "<div{name}>{}</div>",
        '<input type="submit"{go}{role} value="{label}">',
        "<span>{label}</span>",
        '<input type="submit" disabled value="{label}">',
    ),
)
_PLAIN = (
    Style(
        "<ul{name}>{}</ul>",
        "<li{go}{role}>{label}</li>",
        '<li class="number is-active">{label}</li>',
        '<li class="is-disabled">{label}</li>',
    ),
    Style(
        "<ul{name}>{}</ul>",
        '<li{role} tabindex="0"><a{go} rel="nofollow">{label}</a></li>',
        '<li class="item-active"><a rel="nofollow">{label}</a></li>',
        '<li aria-disabled="true"><a>{label}</a></li>',
    ),
    Style(
        "<ul{name}>{}</ul>",
        "<li{role}><a{go}>{label}</a></li>",
        '<li class="item-active"><a>{label}</a></li>',
        '<li class="disabled"><a>{label}</a></li>',
    ),
    Style(
        "<div{name}>{}</div>",
        "<span{go}{role}>{label}</span>",
        '<span class="active">{label}</span>',
        '<span class="disabled">{label}</span>',
    ),
    Style(
        "<div{name}>{}</div>",
        '<div role="button"{go}{role}>{label}</div>',
        '<div role="button" class="selected">{label}</div>',
        '<div role="button" aria-disabled="true">{label}</div>',
    ),
)
STYLES = {
    "address": _LINKS,
    "script": _LINKS + _BUTTONS + _PLAIN[:1],
    "submit": _BUTTONS + _INPUTS,
    "listener": _LINKS[3:4] + _LINKS[7:9] + _BUTTONS * 2 + _PLAIN,
}


def pick_words(w: Writer, *, with_icons: bool) -> Words:
    words = Words(*w.choice(_WORDS).split("|"))
    if not with_icons or w.chance(0.8):
        return words
    icon, sides = w.choice(_ICONS), ("left", "left", "right", "right")
    parts = zip(words, Words._fields, sides, strict=True)
    return Words(*(icon.format(word=word, role=role, side=side) for word, role, side in parts))
