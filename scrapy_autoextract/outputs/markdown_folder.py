"""A folder of Markdown files as an output."""

from __future__ import annotations

import json
import os
import re
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote, urlsplit

from itemadapter import ItemAdapter

from ..crawling.urls import digest, site_of, url_key
from ..extraction.document.urls import is_route
from .appending import check_writable
from .writing import OutputError

if TYPE_CHECKING:
    from collections.abc import Collection
    from pathlib import Path

_NOT_IN_NAMES = re.compile(r"[\W_]+")
# JSON leaves these as they are, but YAML reads them as line ends or refuses them.
_NOT_IN_YAML = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_PAGE_ENDING = re.compile(r"(?i)\.(?:s?html?|php|aspx?|jsp|md)$")
# Also what Windows reserves, and a folder's name that would be taken for one of our files.
_UNSAFE = re.compile(r"(?i)[^\w.-]+|^\.+|\.+$|\.(?=md$)|^(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))")
_FILE = re.compile(r"--- *\n(.*?\n)--- *\n\n?(.*)", re.DOTALL)
_FRONT_MATTER_LINE = re.compile(r'^(\w+|"(?:[^"\\\n]|\\.)*"): (.*)', re.MULTILINE)
_DEEPEST = 12
_BODY_FIELDS = ("content_markdown", "content", "content_html", "html")


class MarkdownFolder:
    """Implements `Output`. It writes each item to ``SITE/DATE-TITLE-ID.md``, or with *mirrors* to ``SITE/PATH.md``."""

    streamed = True

    def __init__(self, folder: Path, field_map: Collection[tuple[str, str]], *, mirrors: bool) -> None:
        check_writable(folder / "item.md")
        self._folder, self._mirrors = folder, mirrors
        self._our_names = {theirs: ours for ours, theirs in field_map}
        self._unsynced: list[Path] = []

    def write(self, item: Any, response: Any) -> None:
        values = ItemAdapter(item).asdict()
        fields = {self._our_names.get(name, name): value for name, value in values.items()}
        front_matter = {
            key if key.isidentifier() else _scalar(key): _scalar(value)
            for key, value in values.items()
            if self._our_names.get(key, key) not in _BODY_FIELDS and value not in (None, [], {})
        }
        body = (fields.get("content_markdown") or _escaped(fields.get("content") or "")) + "\n"
        try:
            path = self._path(fields)
            # A removed item has only the plain text that the state keeps, so the file is the better copy.
            if fields.get("change") == "removed" and (last := _last_copy(path)):
                front_matter, body = last[0] | front_matter, last[1]
            lines = "".join(f"{key}: {value}\n" for key, value in front_matter.items())
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(f"---\n{lines}---\n\n{body}", encoding="utf-8")
            if (earlier := self._path(fields | _before_edit(fields))) != path:
                earlier.unlink(missing_ok=True)
        except OSError as error:
            raise OutputError(f"cannot write to {self._folder}: {error.strerror}") from None
        self._unsynced.append(path)

    def _path(self, fields: dict[str, Any]) -> Path:
        """Addresses such as ``/a``, ``/a.html`` and ``/a.php`` share a name, which the first of them keeps."""
        path, url = self._folder / self._name(fields), str(fields.get("url") or "")
        if not (self._mirrors and url):
            return path
        own = path.with_stem(f"{path.stem}-{digest(url_key(url))[:8]}")
        last = _last_copy(path)
        owner = last and next((v for k, v in last[0].items() if self._our_names.get(k, k) == "url"), None)
        return own if own.exists() or (owner and url_key(owner.strip('"')) != url_key(url)) else path

    def _name(self, fields: dict[str, Any]) -> str:
        url = str(fields.get("url") or "")
        name = _slug(f"{str(fields.get('datetime') or '')[:10]} {fields.get('title') or ''}")
        # Where a page gives several records, their ids differ after a hyphen.
        part = str(fields.get("id") or "").partition("-")[2]
        if self._mirrors and url:
            return _mirrored(url, part)
        return (
            f"{_slug(site_of(url))}/{name}-{digest(url or part or str(fields), *[part] * bool(part))[:10]}.md"
        )

    def flush(self, *, to_disk: bool) -> None:
        paths, self._unsynced = self._unsynced, []
        try:
            for path in paths if to_disk else ():
                with path.open("ab") as file:
                    os.fsync(file.fileno())
        except OSError as error:
            raise OutputError(f"cannot write to {self._folder}: {error.strerror}") from None

    def close(self) -> None:
        """Each file is closed as it is written."""


def _before_edit(fields: dict[str, Any]) -> dict[str, Any]:
    """Return the old values of the edited fields that a file is named after."""
    changes = fields.get("changes") or {}
    return {name: changes[name]["old"] for name in ("title", "datetime") if name in changes}


def _last_copy(path: Path) -> tuple[dict[str, str], str] | None:
    """Return the front matter and the body of a file that an earlier run wrote."""
    found = path.exists() and _FILE.fullmatch(path.read_text(encoding="utf-8-sig", errors="replace"))
    return (dict(_FRONT_MATTER_LINE.findall(found[1])), found[2]) if found else None


def _mirrored(url: str, part: str) -> str:
    """Return a file path for the URL's path. If more than its ending must change, a digest keeps the name unique.

    >>> _mirrored("https://a.example/guide/intro.html", ""), _mirrored("https://a.example/guide/", "")
    ('a-example/guide/intro.md', 'a-example/guide/index.md')
    >>> _mirrored("https://a.example/%2E%2E/w?title=Mill", "")
    'a-example/_/w-title_Mill-50b9a2f9.md'
    """
    parts = urlsplit(url)
    *folders, last = unquote(parts.path).lstrip("/").split("/")
    rest = " ".join(filter(None, (unquote(parts.query), parts.fragment * is_route(parts.fragment), part)))
    written = [*folders, "-".join(filter(None, (_PAGE_ENDING.sub("", last) or "index", rest)))]
    names = [_UNSAFE.sub("_", name)[:60] or "_" for name in written[-_DEEPEST:]]
    ending = f"-{digest(url_key(url), part)[:8]}" if names != written or rest else ""
    return f"{_slug(site_of(url))}/{'/'.join(names)}{ending}.md"


def _slug(text: str) -> str:
    """Return letters, digits and hyphens only, so that a page cannot choose a path.

    >>> _slug("../../etc/地铁 3号线")
    'etc-地铁-3号线'
    """
    return _NOT_IN_NAMES.sub("-", text.lower())[:50].strip("-") or "untitled"


def _escaped(text: str) -> str:
    """Return plain text, such as a post's, as Markdown that shows it unchanged."""
    return re.sub(r"[!#&()*+<=>\[\\\]_`|~-]", r"\\\g<0>", text).replace("\n", "\n\n")


def _scalar(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False, default=str)
    return _NOT_IN_YAML.sub(lambda match: f"\\u{ord(match[0]):04x}", text)
