"""The stock phrases of challenges, logins and error pages, as features for the notice models."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ...document.headline import title_tag
from ...models import vocabulary
from ..fields.title import title_parts

if TYPE_CHECKING:
    from ...document.tree import Tree

# These patterns are compiled on first use, which a page with an ample body never comes to.
_BLOCK_HEADING = vocabulary.pattern("stock_phrases.block_heading")
_BLOCK_TEXT = vocabulary.pattern("stock_phrases.block_text")
_LOGIN_TEXT = vocabulary.pattern("stock_phrases.login_text")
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
_ERROR_TEXT = vocabulary.pattern("stock_phrases.error_text")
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
