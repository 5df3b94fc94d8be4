"""What the label of a pager's link means."""

from __future__ import annotations

import re
from enum import Enum, auto
from functools import cache, lru_cache


class LabelKind(Enum):
    NEXT_PAGE = auto()
    NEXT = auto()
    """The word "next" alone, which may also mean the next post or slide."""
    OLDER = auto()
    MORE = auto()
    ARROW = auto()
    BACK = auto()
    LAST = auto()
    OTHER_POST = auto()
    GAP = auto()
    """Dots that stand for the numbers left out."""


_PAGE = (
    r"(?:pages?|seite|p[aá]gina|sida|side|sivu|stron[ay]|str[aá]n[ak]a?|sayfa|oldal|страниц[ауы]"
    r"|сторінка|halaman)"
)
_NEXT = (
    r"(?:next|weiter|vor|vorwärts|nächste[rs]?|suivante?s?|siguientes?|pr[oó]xim[ao]s?|seguinte"
    r"|successiv[aoi]|avanti|prossima|volgende|nästa|neste|næste|seuraava|następn[aey]|dalej|další"
    r"|ďalši[ae]|ďalej|nasledujúca|následující|következő|următoare[a]?|înainte|sonraki|ileri|далее"
    r"|дальше|впер[её]д|след(?:ующ(?:ая|ие|ий))?|далі|наступна|следваща|επόμεν[ηο]|berikutnya"
    r"|selanjutnya|seterusnya|tiếp(?: theo)?|sau|التالي[ة]?|بعدی?|הבא|ถัดไป|ต่อไป|अगला|পরবর্তী|次へ?"
    r"|つぎへ|다음|下一[个個])"
)
_POSTS = r"(?:posts|entries|articles|stories|news|items|results|products|topics|threads|events|jobs)"
_MEANINGS = {
    LabelKind.NEXT_PAGE: (
        rf"(?:go ?to )?(?:the )?(?:{_NEXT} {_PAGE}|{_PAGE} {_NEXT})(?: .{{0,40}})?"
        rf"|{_NEXT} \d+(?: \w+)?|{_NEXT} {_NEXT} {_PAGE}|next {_POSTS}|[下后後]一?[页頁]|次の?(?:ページ|頁)へ?(?:進む)?"
        r"|次の? ?\d+ ?件へ?(?:を表示)?|다음 ?페이지(?:로)?(?: 이동)?"
        r"|trang (?:sau|tiếp|kế)(?: theo)?|หน้า(?:ถัดไป|ต่อไป)|الصفحة التالية|अगला पृष्ठ"
    ),
    LabelKind.OLDER: (
        rf"(?:(?:load|view|see|show) )?(?:older|earlier)(?: \w+)?|(?:previous|past) {_POSTS}"
        r"|ältere(?: \w+)?|(?:\w+ )?(?:plus anciens|más antigu[ao]s|mais antig[ao]s|meno recenti"
        r"|più vecchi)|oudere(?: \w+)?|(?:entradas|artículos|posts) (?:antigu[ao]s|anteriores)"
        r"|articles précédents|starsze(?: \w+)?|starši[ae](?: \w+)?|starší(?: \w+)?|äldre(?: \w+)?"
        r"|(?:предыдущие|старые|более ранние) (?:записи|посты|статьи|новости)|раньше"
        r"|(?:更早|较早|較早|较旧|較舊|更旧|早期|旧|舊)的?(?:文章|日志|内容)?"
        r"|(?:過去|以前|古い)の?(?:投稿|記事)へ?|이전 글들"
    ),
    LabelKind.MORE: (
        rf"(?:load|show|view|see) more(?: {_POSTS})?|more(?: \w+)? {_POSTS}|more"
        r"|mehr (?:laden|anzeigen)"
        r"|weitere \w+(?: laden| anzeigen)?|(?:voir|charger|afficher) plus(?: d.{1,15})?"
        r"|(?:cargar|ver|mostrar) más|(?:carregar|ver) mais|(?:carica|mostra) altr[io]|meer laden"
        r"|(?:показать|загрузить) (?:ещ[её]|больше)|(?:点击|點擊)?(?:加载|載入|加載|查看"
        r"|显示)更多\w{0,2}|もっと(?:見る|みる|読み込む)|さらに(?:表示|読み込む)|더 ?보기|xem thêm"
    ),
    LabelKind.NEXT: rf"{_NEXT}(?: {_NEXT})?|chevron right|navigate next|arrow (?:right|forward)",
    LabelKind.OTHER_POST: (
        r"(?:next|previous|older|newer) (?:post|article|story|entry|thread|topic|image|photo|slide"
        r"|product|chapter|month|year|week|day)(?: .*)?|[上下]一[篇条條张張章则则].*"
        r"|[次前]の(?:記事|投稿|写真)[^一]*|(?:다음|이전) ?글.*|nächster (?:beitrag|artikel).*"
        r"|article suivant.*|следующая (?:запись|статья|новость).*"
    ),
    LabelKind.BACK: (
        r"(?:go ?to )?(?:the )?(?:prev|previous|newer|first|back|zurück|vorherige|neuere"
        r"|précédente?|anterior|precedente|vorige|poprzednia|назад|предыдущая)(?: .*)?"
        r"|[上前]一?[页頁]|首[页頁]|前へ|前の.*|이전.*|较新.*|新しい.*"
    ),
    LabelKind.LAST: (
        r"(?:go ?to )?(?:the )?(?:last|end|letzte|dernière|[uú]ltim[ao]|laatste|ostatnia"
        r"|posledn[áí]|последняя|в конец)(?: .*)?|[末尾][页頁]|最[后後].*|마지막.*|맨 ?끝.*"
    ),
}
_DECORATION = re.compile(
    r"[\s!-/:-@\[-`{-¿\u2010-\u2bff\u3000-\u303f\ue000-\uf8ff\uff01-\uff0f\uff1a-\uff20]+"
)
_FORWARD_ARROW = re.compile(r"\[? ?(?:[>›»→⇒⟩❯▶►▸➔➜＞〉》⟶]|>>|-{1,2}>|››)\ufe0f? ?\]?")
_GAP = re.compile(r"\.{2,4}|…|[•·]{3}")
_LAST_ARROW = re.compile(r"(?:[>›»]{1,2}) ?\||⇥|⏭")
_RANGE = re.compile(r"[\[(]? ?(\d{1,6}) ?(?:[-–—~〜～]|\.\.|to|bis|à) ?(\d{1,6}) ?件?[\])]?")
_BACK_ARROW = re.compile(r"\[? ?(?:[<‹«←⇐⟨❮◀◄◂＜〈《⟵]|<<|<-{1,2})\ufe0f? ?\]?")
_NUMBER = re.compile(
    rf"(?:go ?to |current )?(?:{_PAGE} ?|pagination |第 ?)?(\d{{1,5}}) ?(?:页|頁|ページ目?|페이지|current(?: page)?)?"
)
_ARROW_NAME = re.compile(r"(?:arrow|chevron|angle|caret|icon|double)s?[-_ ]?(right|forward|left|back)")
_NAME_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")


@cache
def _any_meaning() -> re.Pattern[str]:
    """Compiled at first use, since it would be a tenth of the time that importing takes."""
    return re.compile("|".join(f"(?P<{kind.name}>{pattern})" for kind, pattern in _MEANINGS.items()))


@lru_cache(maxsize=4096)
def label_kind(label: str) -> LabelKind | None:
    """Return what a label says.

    >>> label_kind("« Older posts").name, label_kind("下一页 >").name, label_kind("Next steps for the port")
    ('OLDER', 'NEXT_PAGE', None)
    """
    if _FORWARD_ARROW.fullmatch(label):
        return LabelKind.ARROW
    if _BACK_ARROW.fullmatch(label):
        return LabelKind.BACK
    if _GAP.fullmatch(label):
        return LabelKind.GAP
    if _LAST_ARROW.fullmatch(label):
        return LabelKind.LAST
    found = _any_meaning().fullmatch(_bare(label))
    return LabelKind[found.lastgroup] if found and found.lastgroup else None


def page_number(label: str) -> int | None:
    """Return the number of a label such as ``[3]``, ``Page 3`` or ``第3页``."""
    found = _NUMBER.fullmatch(_bare(label))
    return int(found[1]) if found else None


def numbers_of(label: str) -> tuple[int, int] | None:
    """Return the first and last number that a label stands for.

    >>> numbers_of("[3]"), numbers_of("21–40"), numbers_of("2019-2020")
    ((3, 3), (21, 40), None)
    """
    if found := _RANGE.fullmatch(label):
        first, last = int(found[1]), int(found[2])
        # A range of entries starts just after a round number.
        return (
            (first, last)
            if first % 5 <= 1 and first <= last and not (first > 1900 and last - first < 4)
            else None
        )
    number = page_number(label)
    return None if number is None else (number, number)


def name_kind(name: str) -> LabelKind | None:
    """Return what a class name, an id or an icon's file name says."""
    words = {word.lower() for word in _NAME_WORD.findall(name[:300])}
    lower = name[:300].lower()
    if words & {"last", "end"} and not words & {"next", "justify", "flex", "text", "items"}:
        return LabelKind.LAST
    if "older" in words:
        return LabelKind.OLDER
    if words & {"prev", "previous", "newer"} and "next" not in words:
        return LabelKind.BACK
    if words & {"next", "nextpage", "pagenext", "nextpostslink", "nxt"} and "prev" not in words:
        return LabelKind.NEXT
    if re.search(r"(?:load|show)[-_]?more", lower):
        return LabelKind.MORE
    arrow = _ARROW_NAME.search(lower)
    return None if not arrow else LabelKind.ARROW if arrow[1] in ("right", "forward") else LabelKind.BACK


def _bare(label: str) -> str:
    return _DECORATION.sub(" ", label[:100].lower()).strip()
