"""Tells a link that does something, such as "Log out" or "Delete", from one that shows a page."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import TYPE_CHECKING
from urllib.parse import parse_qsl, unquote, urlsplit

from ..models import vocabulary

if TYPE_CHECKING:
    from collections.abc import Iterable

    from ..document.tree import Tree

_LOGOUT = vocabulary.pattern("actions.logout")
_DESTRUCTION = vocabulary.pattern("actions.destruction")
# These also name pages, as "/watch?v=1" does, so they count only where a session could be harmed.
_COMMAND = vocabulary.pattern("actions.command")
_LOGIN = vocabulary.pattern("actions.login")
_IS_LOGOUT, _IS_LOGIN = (re.compile(rf"(?i)(?:user |do |wp )?(?:{words})") for words in (_LOGOUT, _LOGIN))
_IS_DESTRUCTION, _IS_COMMAND = (re.compile(rf"(?i)(?:{words})") for words in (_DESTRUCTION, _COMMAND))
_ITS_OBJECT = re.compile(
    r"(?i) (?:this|it|all|now)(?: \w+)?$| (?:item|post|comment|entry|page|file|account|topic|\d+)$"
)
_COMMAND_PARAMETER = re.compile(
    r"(?i)(?:\w{0,20}[_.@]|@)?(?:action|act|a|op|do|cmd|command|method|task|mode|event)"
)
_PROOF_OF_INTENT = re.compile(r"(?i)_?(?:wp)?nonce|sesskey|@?csrf\w{0,20}|xsrf\w{0,10}|authenticity_token")
_METHODS = ("data-method", "data-turbo-method", "data-ajax-method")
_SENDING = ("data-confirm", "data-turbo-confirm", "hx-post", "hx-put", "hx-patch", "hx-delete", "hx-confirm")
_ASKS_FIRST = re.compile(r"\bconfirm\s?\(")
_SEPARATORS = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])")
_LONGEST_BUTTON, _LONGEST_LABEL, _MOST_LINKS = 24, 40, 5000


@lru_cache(4096)
def address_acts(url: str, *, has_session: bool) -> bool:
    """Return whether the address names an action.

    A manual may have a page called "delete", so with no session a verb alone at the end of a path does not count.

    >>> [address_acts(url, has_session=False) for url in ("/t/7/delete", "/w?action=logout", "/sql/delete")]
    [True, True, False]
    """
    parts = urlsplit(url)
    for name, value in parse_qsl(parts.query[:2000], keep_blank_values=True):
        # A wiki logs out with "?title=Special:UserLogout".
        if _IS_LOGOUT.fullmatch(_words(name)) or (
            ":" in value and _IS_LOGOUT.fullmatch(_words(value.split(":")[-1]))
        ):
            return True
        if _COMMAND_PARAMETER.fullmatch(name) and _is_action(_words(value), has_session=has_session):
            return True
        if has_session and (_PROOF_OF_INTENT.fullmatch(name) or _IS_DESTRUCTION.fullmatch(_words(name))):
            return True
    *_, before, last = [
        "",
        "",
        *(_words(name.partition(".")[0]) for name in unquote(parts.path).split("/") if name),
    ]
    if _IS_LOGOUT.fullmatch(last):
        return True
    if last.isdecimal():
        return has_session and _is_action(before, has_session=True)
    return bool(has_session or parts.query or before.isdecimal()) and _is_action(
        last, has_session=has_session
    )


def acting_links(tree: Tree, nodes: Iterable[int], *, has_session: bool) -> set[str]:
    """Return the addresses of those of the links *nodes* that act. A spider may have logged in by itself."""
    found = set()
    for node in nodes:
        url = tree.absolute(tree.attr(node, "href"))
        if (
            url
            and _acts(tree, node, url, has_session=True)
            and (has_session or _acts(tree, node, url, has_session=False) or shows_logout(tree))
        ):
            found.add(url)
    return found


def shows_logout(tree: Tree) -> bool:
    """Return whether the page offers to log out, which it does only to someone who is logged in."""
    return tree.once(_shows_logout)


def login_links(tree: Tree) -> list[str]:
    nodes = (node for node in tree.find("a")[:_MOST_LINKS] if _is_named(tree, node, _IS_LOGIN))
    return [url for node in nodes if (url := tree.absolute(tree.attr(node, "href")))]


def _shows_logout(tree: Tree) -> bool:
    return any(_is_named(tree, node, _IS_LOGOUT) for node in tree.find("a", "button", "form")[:_MOST_LINKS])


def _is_named(tree: Tree, node: int, words: re.Pattern[str]) -> bool:
    address = tree.attr(node, "href") or tree.attr(node, "action")
    ends = (
        address.rstrip("/").rpartition("/")[2].partition("?")[0].partition(".")[0],
        address.rpartition("=")[2],
    )
    return any(words.fullmatch(_words(text)) for text in (*_labels(tree, node), *ends))


def _acts(tree: Tree, node: int, url: str, *, has_session: bool) -> bool:
    attrs = tree.attrs(node)
    if any(attrs.get(name, "get").lower() != "get" for name in _METHODS) or not attrs.keys().isdisjoint(
        _SENDING
    ):
        return True
    # A link that shows a headline is no button, whatever verb its address has.
    is_button = has_session and tree.measures.length[node] <= _LONGEST_BUTTON
    if _ASKS_FIRST.search(attrs.get("onclick", "")) or address_acts(url, has_session=is_button):
        return True
    # "Log out (ann)" and "Log out [ann]" name the user too.
    labels = [_words(re.split(r"[(\[（]", label.lstrip("([（"))[0]) for label in _labels(tree, node)]
    return has_session and any(_is_action(label, has_session=True) for label in labels)


def _labels(tree: Tree, node: int) -> list[str]:
    is_short = tree.measures.length[node] <= _LONGEST_LABEL
    pictures = tree.find("img", within=node)[:1] if is_short else []
    texts = [
        tree.short_text(node) if is_short else "",
        tree.attr(node, "title"),
        tree.attr(node, "aria-label"),
    ]
    return [text for text in (*texts, *(tree.attr(picture, "alt") for picture in pictures)) if text]


def _is_action(words: str, *, has_session: bool) -> bool:
    verb = _ITS_OBJECT.sub("", words)
    is_grave = _IS_LOGOUT.fullmatch(words) or _IS_DESTRUCTION.fullmatch(verb)
    return bool(is_grave or (has_session and _IS_COMMAND.fullmatch(verb)))


def _words(text: str) -> str:
    return _SEPARATORS.sub(" ", text).strip() if len(text) <= _LONGEST_LABEL else "?"
