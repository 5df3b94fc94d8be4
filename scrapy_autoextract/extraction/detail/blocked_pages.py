"""Recognises pages that stand in for the one asked for: challenges, logins, paywalls and errors."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ..document.markup import articles, is_article, meta_tags
from ..names import named
from .headline import likely_headline, title_tag
from .title import title_parts

if TYPE_CHECKING:
    from ..document.tree import Tree
    from ..results import Status
    from .body import Body

_LONGEST_BLOCK_PAGE = 1500
_LONGEST_ERROR = 500
_LONGEST_TEASER = 2500
_BARE_PAGE_LINKS = 15

# These patterns are compiled on first use, which a page with an ample body never comes to.
_BLOCK_HEADING = (
    r"just a moment|one moment|one more step|attention required|access (?:to this page has been )?denied"
    r"|(?:403 )?forbidden|(?:security|browser|bot|human) (?:check|verification)"
    r"|are you (?:a )?(?:robot|human)|(?:please )?(?:verify|confirm)(?:ing)? (?:that )?you.{0,20}"
    r"|checking your browser.{0,40}|captcha|pardon our interruption|too many requests"
    r"|request (?:blocked|rejected)|you have been blocked|before you continue.{0,30}"
    r"|(?:please )?(?:log|sign) ?in(?: required| to .{1,30})?|zugriff verweigert|anmelden|accès refusé"
    r"|acceso denegado|доступ (?:запрещ[её]н|ограничен)|вы не робот|вход|安全验证|人机验证|访问验证|验证码"
    r"|访问被拒绝|访问受限|环境异常|(?:用户|请先?)?登录|ログイン|アクセスが拒否されました"
)
_BLOCK_TEXT = (
    r"(?:verify|confirm|prove|sure|check)\w* (?:that )?you(?: a|['’])re (?:a )?(?:human|not a|real)"
    r"|not a (?:ro)?bot\b|checking (?:your browser|if the site)|unusual (?:traffic|activity)"
    r"|automated (?:requests|traffic|access|queries)|enable (?:javascript and )?cookies to"
    r"|complete the (?:security check|captcha|challenge)|press (?:&|and) hold"
    r"|(?:have been|has been|was|is) blocked (?:by|for|from|due)|ray id|permission to access|kein roboter"
    r"|pas un robot|no eres un robot|не робот|完成(?:安全)?验证|拖动.{0,4}滑块|输入验证码后|访问.{0,4}频繁"
    r"|异常(?:访问|流量)|ロボットでは"
)
_LOGIN_TEXT = (
    r"(?:log|sign)(?:ged|ed)? ?in to (?:continue|view|see|read|access)|must (?:be )?(?:log|sign|regist)"
    r"|password.protected|登录后(?:才能|方可|即可|可)?(?:查看|继续|访问|阅读|浏览)|需要先?登录"
    r"|ログインが必要|ログインしてください"
)
_CONSENT_TEXT = r"accept all|reject all|our partners|your consent|alle akzeptieren|einwilligung|tout accepter"
_ERROR_HEADING = (
    r"(?:(?:oops|sorry|error|http|fehler|erreur|ошибка"
    r"|抱歉|对不起|很抱歉)\W{0,3})?(?:40[4]|410)?\W{0,3}(?:(?:error"
    r"|错误|页面|错误页面)|(?:(?:the|this|that) )?(?:\w+ )?(?:(?:was "
    r"|is )?not found|(?:can.?t|cannot|could ?n.t) be found"
    r"|does ?n.t exist|(?:is )?no longer (?:exists|available))"
    r"|nothing (?:was )?found|(?:we )?c\w+.t find .{0,40}"
    r"|(?:\w+ )?nicht gefunden|page (?:introuvable|non trouvée)"
    r"|p[áa]gina n\w+ (?:encontrada|trovata)|страница не найдена"
    r"|.{0,10}(?:不存在|未找到|找不到了?|已被?删除|走丢了).{0,8}"
    r"|.{0,14}見つかりません.{0,3}|.{0,9}찾을 수 없습니다)?"
)
_ERROR_TEXT = (
    r"(?:page|article|url|post|content) (?:that )?(?:you.{0,25} )?(?:was not found"
    r"|(?:can.?t|cannot|could ?n.t) be found|does ?n.t exist|no longer exists)"
    r"|(?:页面|文章|内容|网页).{0,4}(?:不存在|已被.{0,3}删除)|ページ[はが].{0,20}見つかりません"
)
_PAYWALL_TEXT = (
    r"(?:subscribe|subscription|member|register|sign (?:in"
    r"|up)|log in)\b.{0,30}\bto (?:continue|keep|read the|unlock|read this)"
    r"|to (?:continue|keep) reading.{0,40}(?:subscri|sign|log|regist)|already a (?:paid )?subscriber"
    r"|subscribers only|(?:for|to) (?:paid |paying )?(?:subscribers|members)(?: only|\W?$)"
    r"|free articles?\b.{0,20}(?:limit|this month)|weiterlesen mit|(?:sind|schon|bereits).{0,12}abonnent"
    r"|réservée? aux abonnés|déjà abonné|(?:solo|exclusivo) para suscriptores|riservato agli abbonati"
    r"|только для подписчиков|(?:付费|订阅|开通会员|购买).{0,8}(?:阅读|查看|解锁)|有料(?:会員|記事)|会員限定"
)


def blocked_status(body: Body) -> Status | None:
    tree = body.tree
    if body.length > _LONGEST_TEASER:
        return None
    if body.length <= _LONGEST_BLOCK_PAGE and _is_blocked(body):
        return "blocked"
    if body.length <= _LONGEST_ERROR and _is_error_page(body):
        return "not_found"
    return "paywalled" if tree.line_texts and _is_paywalled(body) else None


def _headings(tree: Tree) -> list[str]:
    shown = [tree.short_text(node, 120) for node in (tree.find("h1") or tree.find("h2"))[:2]]
    parts = (
        part.lower().strip(" .!?…。！")
        for text in (title_tag(tree), *shown)
        for part in title_parts(text)[:4]
    )
    return [part for part in parts if 1 < len(part) < 80]


def _is_published(tree: Tree) -> bool:
    """An article about captchas or error pages is not one."""
    dated = (thing for thing in tree.once(articles) if is_article(thing) and "datePublished" in thing)
    return any(dated) or "article:published_time" in tree.once(meta_tags) or bool(tree.find("time"))


def _page_text(tree: Tree) -> str:
    return " ".join(text[:600] for text in tree.line_texts[:60]).lower()


def _is_blocked(body: Body) -> bool:
    tree = body.tree
    is_bare = len(tree.find("a")) <= _BARE_PAGE_LINKS
    is_slight = body.length < 300 or body.sureness < 0.5
    if not (is_bare or is_slight):
        return False
    text = _page_text(tree) if is_bare else body.opening_text().lower()
    if is_slight and body.length < 200 and re.search(_LOGIN_TEXT, body.opening_text().lower() or text):
        return True
    if _is_published(tree):
        return False
    if any(re.fullmatch(_BLOCK_HEADING, heading) for heading in tree.once(_headings)):
        return True
    signs = set(re.findall(_BLOCK_TEXT, text))
    has_password = any(tree.attr(node, "type").lower() == "password" for node in tree.find("input")[:50])
    is_consent = "cookie" in body.opening_text().lower() or body.sureness < 0.5
    return is_bare and (
        len(signs) >= (1 if is_slight or len(tree.find("a")) <= 4 else 2)
        or (has_password and body.length < 150)
        or (is_consent and bool(tree.find("button", "form")) and bool(re.search(_CONSENT_TEXT, text)))
    )


def _is_error_page(body: Body) -> bool:
    if _is_published(body.tree) and body.length > 150:
        return False
    is_named = any(
        re.fullmatch(_ERROR_HEADING, heading) and heading not in ("sorry", "oops", "http")
        for heading in body.tree.once(_headings)
    )
    text = body.opening_text().lower() or _page_text(body.tree)[:600]
    return is_named or (body.length < 200 and bool(re.search(_ERROR_TEXT, text)))


def _is_paywalled(body: Body) -> bool:
    tree, end = body.tree, body.span[1]
    is_declared = any(
        str(thing.get("isAccessibleForFree")).lower() == "false" for thing in tree.once(articles)
    )
    gates = named(tree, "paywall", "regwall", "subscriber-only").take(tree.lines.block[end + 1 : end + 6])
    if body.length < 700 and (is_declared or gates.any()) and tree.once(likely_headline)[1]:
        return True
    after = tree.line_texts[max(end - 1, 0) : end + 7]
    return any(len(text) < 300 and re.search(_PAYWALL_TEXT, text.lower()) for text in after)
