"""Reads a page's forms as plain data, and lists what a browser would send of one (HTML Standard, "entry list")."""

from __future__ import annotations

import codecs
import re
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Iterator

    from .tree import Tree

_MOST_FORMS, _MOST_CONTROLS, _MOST_OPTIONS = 30, 1000, 2000
_BUTTONS = ("submit", "image", "button", "reset")
_ROBOT_CHECK = re.compile(r"(?i)captcha|turnstile|验证码|\byzm\b|(?:verify|check|valid(?:ate)?)_?code")
_ONE_TIME = re.compile(
    r"(?i)one-time-code|\bt?otp|[_-]t?otp|2fa|mfa|two_?factor|(?:verification|sms|auth)_?code"
)

Pairs = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Field:
    name: str
    kind: str
    """An input's ``type``, or ``select`` or ``textarea``."""
    labels: tuple[str, ...]
    value: str
    options: Pairs = ()
    """The value and the text of each choice."""
    hints: str = ""
    """What its placeholder and its attributes say of the format."""


@dataclass(frozen=True)
class Form:
    url: str
    method: str
    encoding: str
    is_multipart: bool
    entries: Pairs
    """What the untouched form sends, without a button."""
    button: Pairs
    """What its first button adds."""
    fields: tuple[Field, ...]
    """Those that a person can fill in."""
    has_handler: bool
    """A script sends it, or changes it first."""
    has_robot_check: bool

    @property
    def is_login(self) -> bool:
        """A form with two passwords is there to choose one."""
        return sum(field.kind == "password" for field in self.fields) == 1

    @property
    def asks_for_code(self) -> bool:
        return any(_ONE_TIME.search(f"{field.name} {field.hints}") for field in self.fields)


def page_forms(tree: Tree) -> list[Form]:
    return [_form(tree, form) for form in tree.find("form")[:_MOST_FORMS]]


def has_password_field(tree: Tree) -> bool:
    """Return whether the page asks for one password, also outside a form, as a script's login does."""
    passwords = [node for node in tree.find("input")[:_MOST_CONTROLS] if _kind(tree, node) == "password"]
    return len(passwords) == 1 or any(form.is_login for form in (page_forms(tree) if passwords else ()))


def controls_of(tree: Tree, form: int) -> list[int]:
    """Return the enabled controls that *form* owns: those inside it, and those that name it."""
    own_id, owned = tree.attr(form, "id"), []
    # Old pages open a form between the rows of a table, where a parser closes it at once.
    is_closed_early = tree.ends[form] == form + 1
    end = (
        next((other for other in tree.find("form") if other > form), tree.size)
        if is_closed_early
        else tree.ends[form]
    )
    off = [node for node in tree.find("fieldset")[:_MOST_CONTROLS] if "disabled" in tree.attrs(node)]
    for node in tree.find("input", "select", "textarea", "button")[: 10 * _MOST_CONTROLS]:
        attrs = tree.attrs(node)
        is_owned = attrs["form"] == own_id if "form" in attrs else form < node < end
        if is_owned and "disabled" not in attrs and not any(box < node < tree.ends[box] for box in off):
            owned.append(node)
    return owned


def entry_list(tree: Tree, form: int) -> Iterator[tuple[str, str]]:
    """Yield what a browser would send of the untouched form, but for the button."""
    for node in controls_of(tree, form):
        attrs, kind = tree.attrs(node), _kind(tree, node)
        if not (name := attrs.get("name")) or kind in (*_BUTTONS, "file"):
            continue
        if kind == "select":
            options = tree.find("option", within=node)
            chosen = [option for option in options if "selected" in tree.attrs(option)]
            first = [option for option in options if "disabled" not in tree.attrs(option)][:1]
            for option in chosen if "multiple" in attrs else chosen[-1:] or first:
                if "disabled" not in tree.attrs(option):
                    yield name, _option(tree, option)[0]
        elif kind == "textarea":
            yield name, re.sub(r"\r\n?|\n", "\r\n", tree.raw_text(node).removeprefix("\n"))
        elif kind not in ("checkbox", "radio"):
            yield name, attrs.get("value", "")
        elif "checked" in attrs:
            yield name, attrs.get("value", "on")


def form_encoding(tree: Tree, form: int) -> str:
    for label in (*tree.attr(form, "accept-charset").replace(",", " ").split(), tree.encoding):
        with suppress(LookupError, ValueError):
            if "a".encode(name := codecs.lookup(label).name) == b"a":
                return name
    return "utf-8"


def _form(tree: Tree, form: int) -> Form:
    controls = controls_of(tree, form)[:_MOST_CONTROLS]
    buttons = [node for node in controls if _kind(tree, node) in ("submit", "image")]
    button = tree.attrs(buttons[0]) if buttons else {}
    pressed: Pairs = ((button["name"], button.get("value", "")),) if button.get("name") else ()
    if pressed and _kind(tree, buttons[0]) == "image":
        pressed = (f"{button['name']}.x", "1"), (f"{button['name']}.y", "1")
    action = (button.get("formaction") or tree.attr(form, "action")).strip()
    url = tree.absolute(action) if action.partition("#")[0] else tree.url
    method = (button.get("formmethod") or tree.attr(form, "method")).strip().upper()
    names = " ".join(tree.names(range(form, min(tree.ends[form], form + _MOST_CONTROLS))))
    fields = _fields(
        tree, [node for node in controls if _kind(tree, node) not in (*_BUTTONS, "hidden", "file")]
    )
    return Form(
        (url or "").partition("#")[0],
        "POST" if method == "POST" else "GET",
        form_encoding(tree, form),
        "multipart" in (button.get("formenctype") or tree.attr(form, "enctype")).lower(),
        tuple(entry_list(tree, form)),
        pressed,
        fields,
        not url or bool(tree.attr(form, "onsubmit") or button.get("onclick")) or not (buttons or action),
        bool(
            _ROBOT_CHECK.search(
                " ".join([names, *(text for one in fields for text in (one.name, *one.labels))])
            )
        ),
    )


def _fields(tree: Tree, nodes: list[int]) -> tuple[Field, ...]:
    labels = tree.find("label")[:_MOST_CONTROLS]
    by_id = {tree.attr(label, "for"): label for label in labels if tree.attr(label, "for")}
    fields: dict[str, Field] = {}
    for node in nodes:
        attrs, kind = tree.attrs(node), _kind(tree, node)
        label = by_id.get(attrs.get("id", "")) or next(
            (one for one in labels if one < node < tree.ends[one]), None
        )
        shown = (
            tree.short_text(label).replace(tree.short_text(node) or "\0", "")
            if label
            else _text_before(tree, node)
        )
        texts = (shown, *(attrs.get(name, "") for name in ("aria-label", "placeholder", "title", "id")))
        named = tuple(filter(None, (text.strip(" :：*\xa0") for text in texts)))
        name, value = attrs.get("name", ""), attrs.get("value", "")
        options: Pairs = ()
        if kind == "select":
            options = tuple(
                _option(tree, option) for option in tree.find("option", within=node)[:_MOST_OPTIONS]
            )
        elif kind in ("radio", "checkbox"):
            earlier = fields.get(name)
            options = (*(earlier.options if earlier else ()), (value or "on", shown.strip()))
            named = () if earlier else named
        hints = " ".join(
            text for key, text in attrs.items() if key in ("placeholder", "autocomplete") or "format" in key
        )
        fields[name or str(node)] = Field(name, kind, named, value, options, hints)
    return tuple(fields.values())


def _text_before(tree: Tree, node: int) -> str:
    """Return the short text that stands just before a field with no label, as in the cell to its left."""
    start = int(tree.opening[node])
    texts = (" ".join(text.split()) for text in reversed(tree.slots[max(0, start - 8) : start]))
    return next((text for text in texts if text), "")[-60:]


def _option(tree: Tree, node: int) -> tuple[str, str]:
    text = " ".join((tree.text(node) or tree.raw_text(node)).split())
    return tree.attrs(node).get("value", text), text


def _kind(tree: Tree, node: int) -> str:
    tag = tree.tags[node]
    default = "submit" if tag == "button" else "text"
    return tag if tag in ("select", "textarea") else tree.attr(node, "type").strip().lower() or default
