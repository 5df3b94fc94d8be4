"""An Atom feed (RFC 4287) of the latest items, kept from run to run."""

from __future__ import annotations

import re
import uuid
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Any

from itemadapter import ItemAdapter
from lxml import etree
from w3lib.url import safe_url_string

from ..extraction.types.results import USABLE_STATUSES
from ..options.settings import SettingError
from .appending import check_writable
from .exporters import NOT_IN_XML
from .files import replacing, writing_to
from .times import utc_time
from .writing import OutputError

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from pathlib import Path

    from ..options.settings import RunOptions

    Element = etree._Element

_NAMESPACE = "http://www.w3.org/2005/Atom"
_ATOM = f"{{{_NAMESPACE}}}"
_GENERATOR = "scrapy-autospider"
_LANGUAGE = re.compile(r"[A-Za-z]{1,8}(-[A-Za-z0-9]{1,8})*")
_SHOWN = ("title", "content")


class AtomFeed:
    """Implements `Output`. Each `flush` merges the waiting items into the file, which is all that it remembers.

    *title* and *start_urls* describe a new feed. One that exists keeps its own heading.
    """

    streamed = True

    def __init__(
        self,
        path: Path,
        options: RunOptions,
        title: str,
        start_urls: Sequence[str],
        warn: Callable[[str], None],
        *,
        overwrite: bool,
    ) -> None:
        check_writable(path)
        self._path, self._title, self._start_urls, self._warn = path, title, start_urls, warn
        self._most, self._starts_afresh = options.feed_entries, overwrite
        self._our_names = {theirs: ours for ours, theirs in options.field_map}
        self._waiting: list[tuple[Element, dict[str, Any]]] = []
        self._added: set[str] = set()
        try:
            is_followed = bool(_entries(self._stored()))
        except OutputError as error:
            raise SettingError(str(error)) from None
        # A first run is expected to find more than a feed holds, and so is every run with no state.
        self._must_show_all = is_followed and bool(options.state)

    def write(self, item: Any, response: Any) -> None:
        fields = {self._our_names.get(name, name): value for name, value in ItemAdapter(item).items()}
        self._waiting.append((_entry(fields), fields))

    def flush(self, *, to_disk: bool) -> None:
        if self._waiting:
            self._save()

    def close(self) -> None:
        if self._waiting or self._starts_afresh or not self._path.exists():
            self._save()

    def _save(self) -> None:
        feed, waiting, self._waiting = self._stored(), self._waiting, []
        entries = _entries(feed)
        for entry in feed.findall(_ATOM + "entry"):
            feed.remove(entry)
        changed = [_merge(entries, entry, fields) for entry, fields in waiting]
        if not (any(changed) or self._starts_afresh) and self._path.exists():
            return
        latest = sorted(entries, key=lambda key: _text(entries[key], "updated"), reverse=True)
        if self._must_show_all:
            self._added.update(_text(entry, "id") for entry, _ in waiting)
            if self._added.intersection(latest[self._most :]):
                self._warn(
                    f"{self._path} keeps the latest {self._most} entries, which leaves out some of this "
                    "run's; raise AUTOEXTRACT_FEED_ENTRIES"
                )
            self._added.intersection_update(latest[: self._most])
        feed.extend(entries[key] for key in latest[: self._most])
        _set_time(feed, datetime.now(UTC))
        etree.indent(feed)
        with replacing(self._path) as file:
            file.write(etree.tostring(feed, encoding="utf-8", xml_declaration=True))
        self._starts_afresh = False

    def _stored(self) -> Element:
        with writing_to(self._path):
            data = b"" if self._starts_afresh or not self._path.exists() else self._path.read_bytes()
        if not data.strip():
            return self._new_feed()
        try:
            feed = etree.fromstring(data, etree.XMLParser(resolve_entities=False, huge_tree=True))
        except etree.XMLSyntaxError as error:
            raise OutputError(f"cannot add to {self._path}, as it is not valid XML ({error.msg})") from None
        if feed.tag != _ATOM + "feed" or _text(feed, "generator") != _GENERATOR:
            raise OutputError(f"cannot add to {self._path}, as it is not a feed of ours; choose another name")
        return feed

    def _new_feed(self) -> Element:
        feed = etree.Element(_ATOM + "feed", nsmap={None: _NAMESPACE})
        _add(feed, "id", _urn(" ".join([self._path.name, self._title, *self._start_urls[:1]])))
        _add(feed, "title", self._title)
        _add(feed, "updated")
        _add(_add(feed, "author"), "name", self._title)  # stands in for each entry that names none
        for url in self._start_urls if len(self._start_urls) == 1 else ():
            _add(feed, "link", rel="alternate", href=safe_url_string(url))
        _add(feed, "generator", _GENERATOR)
        return feed


def _entries(feed: Element) -> dict[str, Element]:
    return {_text(entry, "id"): entry for entry in feed.findall(_ATOM + "entry")}


def _merge(entries: dict[str, Element], entry: Element, fields: dict[str, Any]) -> bool:
    """Put *entry* among *entries*, and return whether that changed them."""
    key = _text(entry, "id")
    earlier, is_edited = entries.get(key), fields.get("change") == "edited"
    if fields.get("change") == "removed":
        return entries.pop(key, None) is not None
    if earlier is not None:
        is_same = all(_text(entry, name) == _text(earlier, name) for name in _SHOWN)
        if (is_same and not is_edited) or (_text(earlier, "content") and not _text(entry, "content")):
            return False
        # A reader shows an edit only if the time has moved on.
        before = utc_time(_text(earlier, "updated")) or _fetched(fields)
        _set_time(entry, max(_fetched(fields), before + timedelta(seconds=1)))
    elif is_edited:
        _set_time(entry, _fetched(fields))
    entries[key] = entry
    return True


def _entry(fields: dict[str, Any]) -> Element:
    entry, url = etree.Element(_ATOM + "entry"), fields.get("url")
    if _LANGUAGE.fullmatch(language := str(fields.get("language"))) and fields.get("language"):
        entry.set("{http://www.w3.org/XML/1998/namespace}lang", language)
    _add(entry, "id", _urn(str(fields.get("id") or url or fields)))
    _add(entry, "title", fields.get("title") or url or "")
    published, fetched = utc_time(fields.get("datetime")), _fetched(fields)
    # A date in the future, such as an event's, would keep its entry at the top.
    _add(entry, "updated", _written(min(utc_time(fields.get("modified")) or published or fetched, fetched)))
    if published:
        _add(entry, "published", _written(published))
    if url:
        _add(entry, "link", rel="alternate", href=safe_url_string(url))
    for attachment in _listed(fields.get("attachments")):
        _add(entry, "link", rel="related", href=safe_url_string(attachment))
    for name in _listed(fields.get("authors")):
        _add(_add(entry, "author"), "name", name)
    for tag in _listed(fields.get("tags")):
        _add(entry, "category", term=tag)
    # The text of a robot check or an error page is not the article.
    body = fields if fields.get("status") in (*USABLE_STATUSES, None) else {}
    if body.get("description"):
        _add(entry, "summary", body["description"])
    if body.get("content_html"):
        _add(entry, "content", body["content_html"], type="html")
    else:
        _add(entry, "content", body.get("content") or "", type="text")
    return entry


def _fetched(fields: dict[str, Any]) -> datetime:
    return utc_time(fields.get("fetched_at")) or datetime.now(UTC)


def _listed(value: Any) -> list[Any]:
    return [value] if isinstance(value, str) else list(value or ())


def _add(parent: Element, name: str, text: object = "", **attributes: object) -> Element:
    cleaned = {key: NOT_IN_XML.sub("", str(value)) for key, value in attributes.items()}
    element = etree.SubElement(parent, _ATOM + name, cleaned)
    element.text = NOT_IN_XML.sub("", str(text)) or None
    return element


def _text(parent: Element, name: str) -> str:
    return parent.findtext(_ATOM + name) or ""


def _set_time(parent: Element, time: datetime) -> None:
    for element in parent.findall(_ATOM + "updated"):
        element.text = _written(time)


def _written(time: datetime) -> str:
    return time.isoformat(timespec="seconds").replace("+00:00", "Z")


def _urn(name: str) -> str:
    return uuid.uuid5(uuid.NAMESPACE_URL, name).urn
