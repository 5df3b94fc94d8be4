"""Builds the request that a pager's button or script would send, and refuses any that could change something."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from ...document.forms import entry_list, form_encoding
from ...types.findings import PagerForm
from .handlers import Effect, effect_of, handler_of
from .page_numbers import Address

if TYPE_CHECKING:
    from ...document.tree import Tree

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")
_COMMANDS = frozenset(
    "del delete remove destroy erase trash buy checkout save logout logoff signout unsubscribe".split()  # noqa: SIM905
)
# Beside "list" or "page" these say what is listed or shown, as in "voteList" and "updatePage".
_LIKELY_COMMANDS = frozenset(
    """purchase pay cart basket vote upvote downvote like follow unfollow subscribe login logon signin signup
    register update insert create edit approve reject cancel confirm send upload reply wizard""".split()  # noqa: SIM905
)
_COMMAND_FIELD = re.compile(
    r"(?:\w*[_.])?(?:action|act|op|do|cmd|command|method|task|mode|event)", re.IGNORECASE
)
_IDLE_HANDLER = re.compile(r"[\s;]*(?:(?:void ?\(?0\)?|return true)[\s;]*)*")


def could_change_something(tree: Tree, node: int) -> bool:
    """Return whether a click on *node* looks like a command, or sends a form that a person fills in."""
    handler = handler_of(tree, node)
    effect = effect_of(tree, handler)
    if effect and effect.adds_fields:
        names = list(map(_command_part, effect.values.values()))
    else:
        names = [*re.findall(r"[\w$]+(?=\s?\()", handler), *(effect.values.values() if effect else ())]
    names += (_command_part(tree.attr(node, name)) for name in ("name", "value"))
    if any(map(_is_command, names)):
        return True
    form = _form_of(tree, node, effect) if effect or _submits(tree, node) else None
    if form is None or (effect and effect.address):
        return False
    action, method = _target(tree, node, form, effect)
    if action and Address.of(action).path != Address.of(tree.url).path:
        path = urlsplit(action).path
        if _is_command(path.rstrip("/").rpartition("/")[2]):
            return True
    query = (pair.partition("=")[::2] for pair in urlsplit(action or "").query.split("&"))
    fields = dict([*query, *entry_list(tree, form)]) | (effect.values if effect else {})
    if any(_COMMAND_FIELD.fullmatch(name[:80]) and _is_command(value) for name, value in fields.items()):
        return True
    # Where one form wraps the whole page, the server acts only on the control that is named.
    is_whole_page = (effect and effect.adds_fields) or "__VIEWSTATE" in fields
    return method == "POST" and not is_whole_page and _is_filled_in(tree, form)


def request_of(tree: Tree, node: int) -> PagerForm | str | None:
    """Return the form that a click on *node* submits, or the address that its script opens."""
    handler = handler_of(tree, node)
    effect = effect_of(tree, handler)
    if effect and effect.address:
        return tree.absolute(effect.address)
    if not effect and not (_submits(tree, node) and _IDLE_HANDLER.fullmatch(handler)):
        return None
    form = _form_of(tree, node, effect)
    if form is None:
        return None
    values = _by_field_name(tree, form, effect) if effect else _button_values(tree, node, form)
    action, method = _target(tree, node, form, effect)
    if values is None or not action or method not in ("GET", "POST"):
        return None
    fields = [(name, value) for name, value in entry_list(tree, form) if name not in values]
    return PagerForm(action, method, (*fields, *values.items()), form_encoding(tree, form))


def _command_part(name: str) -> str:
    """Return the last worded part of a name such as ``Votes$Delete$2``; the parts before it name what is listed."""
    return re.split(r"[$:]", name[-200:].rstrip("0123456789$:"))[-1]


def _is_command(name: str) -> bool:
    words = [word.lower() for word in _WORD.findall(name[:200])]
    terms = {*words, *map(str.__add__, words, words[1:])}
    return bool(terms & _COMMANDS or (terms & _LIKELY_COMMANDS and not terms & {"list", "page"}))


def _submits(tree: Tree, node: int) -> bool:
    kind = tree.attr(node, "type").lower()
    return kind in {"button": ("", "submit"), "input": ("submit", "image")}.get(tree.tags[node], ())


def _form_of(tree: Tree, node: int, effect: Effect | None) -> int | None:
    forms = tree.find("form")
    if name := (effect and effect.form) or tree.attr(node, "form"):
        for form in forms:
            if name in (tree.attr(form, "id"), tree.attr(form, "name")):
                return form
    around = [form for form in forms if form < node < tree.ends[form]]
    if not effect:
        return around[-1] if around else None
    # The script holds the form in a variable, so find the form that has its fields.
    holding = [form for form in (*around, *forms[:20]) if _by_field_name(tree, form, effect) is not None]
    return holding[0] if holding and (holding[0] in around or len(holding) == 1) else None


def _target(tree: Tree, node: int, form: int, effect: Effect | None) -> tuple[str | None, str]:
    action = (effect and effect.action) or tree.attr(node, "formaction") or tree.attr(form, "action").strip()
    method = (effect and effect.method) or tree.attr(node, "formmethod") or tree.attr(form, "method") or "GET"
    url = tree.absolute(action) if action.partition("#")[0] else tree.url
    return url and url.partition("#")[0], method.strip().upper()


def _by_field_name(tree: Tree, form: int, effect: Effect) -> dict[str, str] | None:
    """Return the script's values under the names that are sent; ``None`` if the form lacks one of the fields."""
    if effect.adds_fields:
        return effect.values
    inputs = [node for node in tree.find("input", "select", within=form) if tree.attr(node, "name")]
    names = {tree.attr(node, key): tree.attr(node, "name") for key in ("id", "name") for node in inputs}
    if not effect.values.keys() <= names.keys():
        return None
    return {names[key]: value for key, value in effect.values.items()}


def _button_values(tree: Tree, node: int, form: int) -> dict[str, str] | None:
    if name := tree.attr(node, "name"):
        is_image = tree.attr(node, "type").lower() == "image"
        return {f"{name}.x": "1", f"{name}.y": "1"} if is_image else {name: tree.attr(node, "value")}
    # A button with no name turns the page only if the form is its own; otherwise a script does the work.
    buttons = [each for each in tree.find("button", "input", within=form) if _submits(tree, each)]
    return {} if buttons == [node] or tree.attr(node, "formaction") else None


def _is_filled_in(tree: Tree, form: int) -> bool:
    return bool(tree.find("textarea", within=form)) or any(
        tree.attr(node, "type").lower() in ("password", "file", "email") or "required" in tree.attrs(node)
        for node in tree.find("input", within=form)
    )
