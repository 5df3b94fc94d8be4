"""The stock phrases of challenges, logins and error pages, as features for the notice models."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ...document.headline import title_tag
from ..fields.title import title_parts

if TYPE_CHECKING:
    from ...document.tree import Tree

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
PHRASES = ("block_heading", "block_phrases", "login_phrase", "error_heading", "error_phrase")


def phrase_features(tree: Tree, text: str) -> dict[str, float]:
    """Return the `PHRASES` that are the whole of a page's title or heading, or a part of *text*."""
    headings, text = _headings(tree), text.lower()
    found = (
        any(re.fullmatch(_BLOCK_HEADING, heading) for heading in headings),
        len(set(re.findall(_BLOCK_TEXT, text))),
        bool(re.search(_LOGIN_TEXT, text)),
        any(
            re.fullmatch(_ERROR_HEADING, each) and each not in ("sorry", "oops", "http") for each in headings
        ),
        bool(re.search(_ERROR_TEXT, text)),
    )
    return dict(zip(PHRASES, found, strict=True))


def _headings(tree: Tree) -> list[str]:
    shown = [tree.short_text(node, 120) for node in (tree.find("h1") or tree.find("h2"))[:2]]
    parts = (
        part.lower().strip(" .!?…。！")
        for text in (title_tag(tree), *shown)
        for part in title_parts(text)[:4]
    )
    return [part for part in parts if 1 < len(part) < 80]
