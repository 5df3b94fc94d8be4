"""Reads what a click handler would submit or open, for the few forms of script that need no interpreter."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING
from urllib.parse import unquote

if TYPE_CHECKING:
    from ...document.tree import Tree

_LONGEST_HANDLER = 2000
_LONGEST_FUNCTION = 1500
_STRING = r"""'[^'\n]*'|"[^"\n]*\""""
_TERM = re.compile(
    rf"\s*(?:({_STRING})|(?:parseInt|Number|encodeURIComponent)\(\s*(\w+)\s*\)|([\w$]+))\s*(\+|$)"
)
_CALL = re.compile(r"([\w$]{1,60})\s?\(([^()]*)\)")
_ARGUMENT = re.compile(rf"""(?:{_STRING}|[^,'"])+""")
_POSTBACK = re.compile(rf"(?:__doPostBack|WebForm_PostBackOptions)\(\s*({_STRING})\s*,\s*({_STRING})")
_FACES = re.compile(r"(?:jsfcljs|\.cljs|oam\.?[sS]ubmitForm|addSubmitParam)\((.*)", re.DOTALL)
_FACES_PAIR = re.compile(rf"[{{,]\s*({_STRING})\s*:\s*({_STRING})|\[\s*({_STRING})\s*,\s*({_STRING})\s*\]")
# What is set or submitted: "document.f.page", "f['page']", "getElementById('page')" or "$('[name=page]')".
_SUBJECT = r"""(?:(?<![\w$])([\w$]{1,60})(?:\[\d\])?|['"#=]([\w$:.-]{1,80})[\]'")\s]{2,6}(?:\[0\])?)"""
_VALUE = rf"((?:{_STRING}|[^;\n}}'\"])+)"
_SETS = re.compile(rf"{_SUBJECT}\.(?:value\s*=(?!=)\s*{_VALUE}|val\(([^();\n]+)\))")
_SETS_PROPERTY = re.compile(
    rf"""\.(action|method)\s*=(?!=)\s*{_VALUE}|\.(?:attr|prop)\(['"](action|method)['"],([^();\n]+)\)"""
)
_SUBMITS = re.compile(rf"{_SUBJECT}\.submit\(\)")
_OPENS = re.compile(rf"location(?:\.href)?\s*=(?!=)\s*{_VALUE}")
_DECLARES = re.compile(rf"\b(?:var|let|const)\s+([\w$]+)\s*=\s*{_VALUE}")
_SENDS_ITSELF = re.compile(r"ajax|fetch\(|XMLHttpRequest|\$\.(?:get|post)|\.load\(|confirm\(", re.IGNORECASE)


@dataclass(frozen=True)
class Effect:
    """What a handler does: it opens `address`, or else submits a form."""

    address: str | None = None
    form: str | None = None
    """The name or id of the form, if the handler gives one."""
    values: dict[str, str] = field(default_factory=dict)
    """By the name or id of the field."""
    adds_fields: bool = False
    """The form need not have these fields yet."""
    action: str | None = None
    method: str | None = None


def handler_of(tree: Tree, node: int) -> str:
    href = tree.attr(node, "href").strip()[:_LONGEST_HANDLER]
    script = unquote(href[11:]) if href[:11].lower() == "javascript:" else ""
    return ";".join(filter(None, (tree.attr(node, "onclick")[:_LONGEST_HANDLER], script)))


def effect_of(tree: Tree, handler: str) -> Effect | None:
    """Return what *handler* does, or ``None`` unless every value that it sets is known."""
    handler = handler.replace("\\'", "'")
    if postback := _POSTBACK.search(handler):
        values = {"__EVENTTARGET": postback[1][1:-1], "__EVENTARGUMENT": postback[2][1:-1]}
        return Effect(values=values, adds_fields=True)
    if faces := _FACES.search(handler):
        return _faces_effect(faces[0], faces[1])
    if effect := _run(handler, {}):
        return effect
    for call in list(_CALL.finditer(handler))[:3]:
        if function := function_named(tree, call[1]):
            arguments = (_evaluate(argument, {}) for argument in _ARGUMENT.findall(call[2]))
            known = {
                name: value for name, value in zip(function[0], arguments, strict=False) if value is not None
            }
            return _run(function[1], known)
    return None


def function_named(tree: Tree, name: str) -> tuple[list[str], str] | None:
    """Return the parameters and the body of a short function in one of the page's own scripts."""
    name = re.escape(name)
    head = re.compile(rf"(?:function\s+{name}|{name}\s*[=:]\s*function)\s*\(([\w$,\s]{{0,200}})\)\s*\{{")
    for script in tree.find("script"):
        code = tree.raw_text(script)
        if found := head.search(code):
            body, depth = code[found.end() : found.end() + _LONGEST_FUNCTION], 1
            for brace in re.finditer("[{}]", body):
                depth += 1 if brace[0] == "{" else -1
                if not depth:
                    lines = re.sub(r"(?ms)/\*.*?\*/|(?:^|(?<=[\s;]))//[^\n]*", "", body[: brace.start()])
                    return re.findall(r"[\w$]+", found[1]), lines
    return None


def _faces_effect(call: str, arguments: str) -> Effect | None:
    """Read the calls by which JavaServer Faces adds a link's parameters to its form."""
    strings = [text[1:-1] for text in re.findall(_STRING, arguments)]
    if len(strings) < 2:
        return None
    pairs = ([text[1:-1] for text in pair if text] for pair in _FACES_PAIR.findall(arguments))
    values = {pair[0]: pair[1] for pair in pairs}
    if call.startswith("oam"):
        values[f"{strings[0]}:_idcl"] = strings[1]
    elif not values:
        parts = strings[1].split(",")
        values = dict(zip(parts[::2], parts[1::2], strict=False))
    return Effect(form=strings[0], values=values, adds_fields=True) if values else None


def _run(code: str, known: dict[str, str]) -> Effect | None:
    if _SENDS_ITSELF.search(code):
        return None
    for name, expression in _DECLARES.findall(code):
        if (value := _evaluate(expression, known)) is not None:
            known[name] = value
    # A variable that the code goes on to change is not known after all.
    body = _DECLARES.sub("", re.sub(_STRING, "''", code))
    changed = re.findall(r"(?<![\w$.])([\w$]+)\s*(?:[-+*]?=(?!=)|\+\+|--)", body)
    known = {name: value for name, value in known.items() if name not in changed}
    submits = _SUBMITS.search(code)
    if not submits:
        addresses = {_evaluate(expression, known) for expression in _OPENS.findall(code)}
        return Effect(address=address) if len(addresses) == 1 and (address := addresses.pop()) else None
    values, properties = _assigned(_SETS.findall(code), known), _assigned(_SETS_PROPERTY.findall(code), known)
    if values is None or properties is None or not (values or "action" in properties):
        return None
    return Effect(
        None, submits[1] or submits[2], values, False, properties.get("action"), properties.get("method")
    )


def _assigned(matches: list[tuple[str, ...]], known: dict[str, str]) -> dict[str, str] | None:
    """Return the value given to each name; ``None`` if one is unknown or depends on a condition."""
    values: dict[str, str] = {}
    for match in matches:
        name, expression = filter(None, match)
        value = _evaluate(expression, known)
        if value is None or values.setdefault(name, value) != value:
            return None
    return values


def _evaluate(expression: str, known: dict[str, str]) -> str | None:
    """Return the value of strings, numbers and known names joined by ``+``.

    >>> _evaluate("'list_' + n + '.html'", {"n": "2"}), _evaluate("n + 1", {"n": "2"})
    ('list_2.html', None)
    """
    parts: list[str] = []
    position = 0
    while position < len(expression):
        term = _TERM.match(expression, position)
        if not term:
            return None
        name = term[2] or term[3]
        value = term[1][1:-1] if term[1] else name if name.isdecimal() else known.get(name)
        # Two numbers may be added or joined, depending on types that are not known here.
        if value is None or (len(parts) == 1 and parts[0].isdecimal() and value.isdecimal()):
            return None
        parts.append(value)
        position = term.end()
    return "".join(parts) if parts else None
