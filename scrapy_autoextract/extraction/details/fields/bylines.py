"""Turns a byline into clean names."""

from __future__ import annotations

import re

from ...models import vocabulary
from ...values.dates import date_span

_BY = (
    r"(?:(?:written|posted|submitted|published|story|words|reporting|text|article|geschrieben|verfasst|ein \w{4,12}"
    r"|écrit|publié|escrito|publicado|scritto) )?(?:by|von|par|por|door|av|af|di|przez)"
)
_LABEL = rf"(?:{vocabulary.pattern('bylines.author_label')})"
_CJK_LABEL = vocabulary.pattern("bylines.unspaced_author_label")
_CREDIT = re.compile(
    rf"(?i:(?<!\w)(?:{_BY}:? |{_LABEL} ?: ?|^(?:{_LABEL}/)?{_LABEL} ))|(?:{_CJK_LABEL})[ :：/／|｜丨]{{1,3}}"
)
_LEADING = re.compile(
    rf"^(?:(?i:{_BY}|{_LABEL}|about|and|und)(?: ?: ?| )|(?:\w{{0,6}}(?:{_CJK_LABEL}))[ :：/／|｜丨]{{0,3}})"
)
_RUN_IN_BY = re.compile(r"^(?:By|Von)(?=[A-Z][a-z]+ |by )")
_NOT_WRITING = re.compile(
    r"(?i)(?:photo|foto|image|picture|illustrat|edit|review|check|power|sponsor|design|host|translat|theme|present)"
    r"[\w ]{0,9}$"
)
_SIGNATURE = re.compile(r"[^\W\d]{2,20}(?:[ /.-]{1,3}[^\W\d]{1,20}){1,5}(?:$|,| [|·•–\d-])")
_KOREAN_REPORTER = re.compile(r"([가-힣]{2,4}) ?(?:\w{0,3}기자|특파원)")
_END = re.compile(
    r"(?i: (?:on|am|le|el|in|at|for|für|via|from) |\b(?:updated|published|posted|last|follow|view|share)\b)"
    r"|[(（【\[]| [-–—] |(?<=[a-zà-ž]) \| |\d{2}|[\w.]{1,40}@|https?:| [^\W\d]{2,20} ?:"
    r"|(?:责任)?编辑|责编|来源|來源|摄影|发布|时间|日期|浏览|点击|审核|字号|阅读|[^\s:：]{1,6}："
)
_BETWEEN = re.compile(r"[,;，、；|｜/／·•&]| (?:and|und|et|y|e|en|og|och|и|with|mit) ")
_HAN_NAMES = re.compile(r"[\u4e00-\u9fff]{2,3}(?: [\u4e00-\u9fff]{2,3})+")
_JOB = re.compile(
    r"(?i)\b(?:(?:senior|staff|chief|contributing|political|deputy|associate|managing|special|guest) ){0,2}"
    r"(?:writer|editor|reporter|correspondent|contributor|columnist|journalist|producer|analyst|director|manager"
    r"|founder|ceo|ph\.?d|redakteur(?:in)?|korrespondent(?:in)?|journaliste|periodista)s?\b|기자$|特派员$|报道$"
)
_NOT_A_NAME = re.compile(
    r"(?i)^(?:authors?|autor(?:in)?|(?:\w+ )?by|von|name|facebook|mon|tue|wed|thu|fri|sat"
    r"|unknown|anonymous|null|none|undefined|staff|admin(?:istrator)?"
    r"|佚名|未知|本站|原创|管理员)$"
    r"|\b(?:the author|e-?mail|comments?|kommentare?|read|more|min|all posts|articles"
    r"|alle artikel|veröffentlicht|profile|subscribe|reply|twitter)\b"
    r"|[:：?!。{}<>=©#]"
)
_PARTICLES = frozenset(
    {"de", "del", "der", "den", "van", "von", "da", "di", "la", "le", "al", "bin", "dos", "du"}
)

_INSIDE_NAME = re.compile(
    r"(?:^|(?<=, )|(?<= and ))[^\W\d][\w.-]{0,20}(?: [^\W\d]\.){0,2} \([^\W\d][\w. -]{0,14}\)(?= (?!and |und )[^\W\d])"
    r"|\((?:[^\W\d]\. ?){1,4}\)(?= (?!and |und )[^\W\d])|, (?:Jr|Sr|II|III)\b"
)
_SET_ASIDE, _PUT_BACK = str.maketrans("(),", "\ue000\ue001\ue002"), str.maketrans("\ue000\ue001\ue002", "(),")


def credited(text: str, *, kana: bool = False) -> tuple[list[str], int]:
    """Return the names that follow "By" or the like in a line of *text*, and where that word stands."""
    for match in _CREDIT.finditer(text):
        if not _NOT_WRITING.search(text, max(0, match.start() - 20), match.start()):
            names = names_in(text[match.end() :], kana=kana)
            # In "the shop by the old bridge", nobody is credited.
            if match.start() and names and " " in names[0] and names[0].islower():
                continue
            return names, match.start()
    return _KOREAN_REPORTER.findall(text) if "기자" in text or "특파원" in text else [], 0


def names_in(byline: str, *, kana: bool = False) -> list[str]:
    """Return the names in *byline*. In Japanese (*kana*), a space parts the halves of one name.

    >>> names_in("By Ana Ruiz, Senior Editor and Tom Reed | 5 July 2020")
    ['Ana Ruiz', 'Tom Reed']
    >>> names_in("本报记者 王岚 李承宇 责任编辑：孙宁")
    ['王岚', '李承宇']
    """
    byline = _LEADING.sub("", _RUN_IN_BY.sub("", " ".join(byline[:300].split())))
    # A name is often there twice: once for the eye, and once for screen readers.
    if " " in (half := byline[: len(byline) // 2]) and byline in (half * 2, f"{half} {half}"):
        byline = half
    if any(map(str.isdigit, byline)) and (span := date_span(byline)):
        byline = byline[: span[0]] + " " if span[0] else byline[span[1] :]
    # Brackets and commas inside a name are set aside, so that they do not part it.
    byline = _INSIDE_NAME.sub(lambda match: match[0].translate(_SET_ASIDE), byline)
    byline = re.sub(r" ?[(（][^()（）]{0,60}[)）]", ",", byline)
    # Digits end a byline, but belong to a user name.
    if (end := _END.search(byline)) and not (
        end[0].isdigit() and " " not in byline.strip() and byline.isascii()
    ):
        byline = byline[: end.start()]
    names = []
    for part in _BETWEEN.split(byline):
        part = _LEADING.sub("", part.strip()).strip(" -–—:*\"'“”@")
        names += part.split() if _HAN_NAMES.fullmatch(part) and not kana else [_without_job(part)]
    return [name.translate(_PUT_BACK) for name in names if _is_name(name)]


def signature(text: str) -> list[str]:
    """Return the names in a line that holds nothing else, but perhaps a date.

    >>> signature("Ana Ruiz/Tom Reed | 05.07.2020"), signature("More ferries")
    (['Ana Ruiz', 'Tom Reed'], [])
    """
    if not _SIGNATURE.match(text):
        return []
    names = names_in(text)
    return names if all(0 < name.count(" ") < 3 and is_capitalised(name) for name in names) else []


def is_capitalised(name: str) -> bool:
    return all(not word[0].islower() or word in _PARTICLES for word in name.split())


def _without_job(part: str) -> str:
    job = _JOB.search(part)
    if job is None:
        return part.removesuffix(".") if len(part.rpartition(" ")[2]) > 3 else part
    before, after = part[: job.start()].split(), part[job.end() :].split()
    if not job[0].isascii():
        return " ".join(before)
    # "Ana Ruiz Science Editor" and "Editor Ana Ruiz" hold a name; "Science Editor" does not.
    if len(before) >= 3 or (len(before) == 2 and " " in job[0]):
        return " ".join(before[:2])
    return " ".join(after) if len(after) == 2 and not before and is_capitalised(" ".join(after)) else ""


def _is_name(name: str) -> bool:
    return (
        1 < len(name) <= 50
        and name.count(" ") < 6
        and any(map(str.isalpha, name))
        and not _NOT_A_NAME.search(name)
    )
