"""Fills in a search form or a login form, and builds the request that a browser would send."""

from __future__ import annotations

import re
from datetime import date, timedelta
from typing import TYPE_CHECKING
from urllib.parse import urlencode, urlsplit

from ..extraction.document.forms import Field
from .model import RequestSpec
from .urls import digest

if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..extraction.document.forms import Form, Pairs
    from ..extraction.types.findings import PagerForm

_RELATIVE_DAY = re.compile(r"(?i)today(?: ?([+-]) ?(\d{1,5}) ?([dw]))?")
_PATTERN = re.compile(r"(?i)([yjatdm]{1,4})([-/.年])([yjatdm]{1,4})([-/.月])([yjatdm]{1,4})(日?)")
_EXAMPLE = re.compile(r"(\d{1,4})([-/.年])(\d\d?)([-/.月])(\d{1,4})(日?)")
_YES, _NO = ("1", "yes", "on", "true"), ("", "0", "no", "off", "false")
_USER = re.compile(r"(?i)user|login|mail|account|name|用户|账号|帳號|ユーザ|아이디")
_MOST_LISTED = 25


class FormError(ValueError):
    """The form cannot be filled in as the user asked. The message says what it offers."""


def has_relative_day(values: Pairs) -> bool:
    return any(_RELATIVE_DAY.fullmatch(value.strip()) for _, value in values)


def search_request(forms: Sequence[Form], values: Pairs, today: date) -> RequestSpec:
    """Submit the form that has all the fields in *values*, each named by its name or its label."""
    forms = [form for form in forms if form.url and not form.is_login]
    fitting = [form for form in forms if all(_field(form, name) for name, _ in values)]
    if not fitting:
        known = dict.fromkeys(_described(field) for form in forms for field in form.fields if field.name)
        unknown = next((name for name, _ in values if not any(_field(form, name) for form in forms)), None)
        problem = f"no form has the field {unknown!r}" if unknown else "no one form has all the fields"
        raise FormError(f"{problem}; the page has {_listed(list(known)) or 'no form to fill in'}")
    # A page's own search form has more fields than the box in its header.
    form = max(fitting, key=lambda one: len(one.fields))
    if form.has_robot_check:
        raise FormError("its form has a robot check, which a crawl does not bypass")
    filled: dict[str, list[str]] = {}
    for name, value in values:
        if field := _field(form, name):
            filled.setdefault(field.name, []).extend(_sent_values(field, value, today))
    return _submitted(form, filled)


def login_request(form: Form, user: str, password: str) -> RequestSpec | None:
    """Return ``None`` if only a script can send the form."""
    place = next(n for n, field in enumerate(form.fields) if field.kind == "password")
    texts = [field for field in form.fields[:place] if field.kind in ("text", "email", "tel") and field.name]
    # A form that wraps the whole page may have a search box too.
    named = [field for field in texts if _USER.search(" ".join([field.name, field.kind, *field.labels]))]
    if form.has_handler or form.method != "POST" or not form.fields[place].name:
        return None
    return _submitted(
        form, {field.name: [user] for field in (named or texts)[-1:]} | {form.fields[place].name: [password]}
    )


def pager_request(form: PagerForm) -> RequestSpec:
    return _encoded(form.url, form.method, form.fields, form.encoding)


def _submitted(form: Form, filled: dict[str, list[str]]) -> RequestSpec:
    left = dict(filled)
    pairs = [
        (name, one)
        for name, value in form.entries
        for one in (left.pop(name, []) if name in filled else [value])
    ]
    pairs += [*((name, value) for name, values in left.items() for value in values), *form.button]
    return _encoded(form.url, form.method, pairs, form.encoding, is_multipart=form.is_multipart)


def _encoded(
    url: str, method: str, pairs: Sequence[tuple[str, str]], encoding: str, *, is_multipart: bool = False
) -> RequestSpec:
    query = urlencode(pairs, encoding=encoding, errors="xmlcharrefreplace")
    if method == "GET":
        return RequestSpec(urlsplit(url)._replace(query=query).geturl())
    if not is_multipart:
        return RequestSpec(url, method, query, "application/x-www-form-urlencoded")
    boundary, escapes = (
        f"----autoextract{digest(query)}",
        {ord('"'): "%22", ord("\r"): "%0D", ord("\n"): "%0A"},
    )
    parts = (
        f'--{boundary}\r\nContent-Disposition: form-data; name="{name.translate(escapes)}"\r\n\r\n{value}\r\n'
        for name, value in pairs
    )
    body = f"{''.join(parts)}--{boundary}--\r\n".encode(encoding, "xmlcharrefreplace")
    return RequestSpec(url, method, body.decode("latin-1"), f"multipart/form-data; boundary={boundary}")


def _field(form: Form, written: str) -> Field | None:
    fields = [field for field in form.fields if field.name]
    by_label = (one for one in fields if _plain(written) in map(_plain, (one.name, *one.labels)))
    found = next((field for field in fields if field.name == written), None) or next(by_label, None)
    hidden = (Field(name, "hidden", (), value) for name, value in form.entries if name == written)
    return found or next(hidden, None)


def _sent_values(field: Field, written: str, today: date) -> list[str]:
    if match := _RELATIVE_DAY.fullmatch(written.strip()):
        days = int(match[2] or 0) * (7 if match[3] in ("w", "W") else 1)
        if not any(_plain(written) in map(_plain, option) for option in field.options):
            return [_formatted(today + timedelta(-days if match[1] == "-" else days), field)]
    if not field.options:
        return [written]
    exact = [value for value, _ in field.options if value == written]
    if chosen := exact or [
        value for value, text in field.options if _plain(written) in (_plain(text), _plain(value))
    ]:
        return chosen[:1]
    if field.kind == "checkbox" and len(field.options) == 1 and written.strip().lower() in (*_YES, *_NO):
        return [field.options[0][0]] * (written.strip().lower() in _YES)
    choices = _listed([text or value for value, text in field.options])
    raise FormError(f"the field {_described(field)} has no choice {written!r}; it has {choices}")


def _formatted(day: date, field: Field) -> str:
    """Write *day* as the field's type, its placeholder or its present value show.

    >>> _formatted(date(2025, 3, 4), Field("from", "text", ("From (DD.MM.YYYY)",), ""))
    '04.03.2025'
    """
    if field.kind in ("date", "datetime-local", "month"):
        return {"date": f"{day}", "datetime-local": f"{day}T00:00", "month": f"{day:%Y-%m}"}[field.kind]
    shown = " ".join([field.hints, *field.labels, field.value]).replace("%", "")
    if match := _PATTERN.search(shown):
        parts = [match[n].lower() for n in (1, 3, 5)]
        kinds = [
            "y" if part[0] in "ya" or len(part) == 4 else "m" if part[0] == "m" else "d" for part in parts
        ]
    elif match := _EXAMPLE.search(shown):
        is_month_first = int(match[3]) > 12
        kinds = list("ymd" if len(match[1]) == 4 else "mdy" if is_month_first else "dmy")
    else:
        return str(day)
    numbers = {"y": f"{day.year}", "m": f"{day.month:02}", "d": f"{day.day:02}"}
    return "".join(numbers[kind] + match[2 * n + 2] for n, kind in enumerate(kinds))


def _plain(text: str) -> str:
    return " ".join(re.sub(r"[(（][^()（）]*[)）]|[:：*]", " ", text.casefold()).split()) or text.casefold()


def _described(field: Field) -> str:
    label = next((label for label in field.labels if label != field.name), None)
    return f"{field.name} ({label})" if label else field.name


def _listed(names: list[str]) -> str:
    return ", ".join(names[:_MOST_LISTED]) + f" and {len(names) - _MOST_LISTED} more" * (
        len(names) > _MOST_LISTED
    )
