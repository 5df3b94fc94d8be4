"""Converts what formats 1 and 2 stored. Nothing else in the package knows those formats."""

from __future__ import annotations

import json
import time
from dataclasses import replace
from typing import TYPE_CHECKING, Any
from urllib.parse import quote, urlsplit

from ..crawling.identity import entry_mark, text_marks
from ..crawling.model import Collection, History, Page, Record, RequestSpec, SourceState, Task, page_key
from ..crawling.urls import site_of, url_key
from ..options.secrets import without_login
from .store import packed, packed_page, packed_record

if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

    from ..crawling.sources import Sources
    from .store import Backend, Shelf

_TASK_FIELDS = ("found_via", "parent", "number", "position", "hops", "entry", "date", "json_list")
_PURPOSES: dict[str, Any] = {"walk": "read", "removals": "restart"}


class Migration:
    """Give it pages first, then records, then notes. It never overwrites, so two workers may run it at once."""

    def __init__(self, backend: Backend, sources: Sources) -> None:
        self._backend, self._sources, self._decoded = backend, sources, backend.breaker.decoded
        self._starts_by_site: dict[str, list[str]] = {}
        for source in sources:
            self._starts_by_site.setdefault(source.site, []).append(source.url)
        self._started: set[str] = set()
        self._lists: dict[str, set[tuple[str, str]]] = {}

    def page_1(self, key: str, start: str, state: Any, run: int, visit: str | bytes) -> None:
        if state != "done":
            self.page_2("", state, run, packed(self._decoded(visit, _format_2_page)))
        elif key.startswith("item "):
            # Only the key was kept, so the URL is rebuilt from that. In Redis, not even the start URL was.
            address = key.removeprefix("item ")
            site = site_of(f"//{address}")
            start = without_login(start) or self._starts_by_site.get(site, [f"https://{site}/"])[0]
            scheme, netloc = urlsplit(start)[:2]
            address = netloc + address.removeprefix(site) if site == site_of(start) else address
            spec = RequestSpec(f"{scheme}://{quote(address, safe=':/?&=#!@+,;[]')}")
            history = History(first_stored=int(time.time()), outcome="stored", was_unread=True)
            self._put(
                Page(Task(key, spec, "detail", url_key(start), start, start, "list"), "done", history, run),
                start,
            )

    def page_2(self, key: str, state: Any, run: int, stored: str | bytes) -> None:
        page, task, history = self._decoded(
            stored, lambda old: (old, task_from(old, self._sources), _history(old))
        )
        if not page["start"]:  # format 2 had taken it from format 1, and not yet found its start URL
            return self.page_1(key, "", "done", run, b"")
        if state == "done" and task.kind == "detail" and history.failures and history.first_stored is None:
            state = "later"  # an entry is no longer given up while it is listed
        task = replace(task, key=key) if task.kind == "detail" and key else task
        return self._put(Page(task, state, history, run), page["start"])

    def _put(self, page: Page, start: str) -> None:
        task = page.task
        self._backend.put_page(
            task.key, task.source, page.rank, (page.state, page.run, packed_page(page)), "any"
        )
        self._note_start(start, task.landing)
        if task.found_via == "list":
            self._lists.setdefault(task.collection, set()).add((task.source, task.root))
        if task.entry and task.entry["title"]:
            self._claim("lookups", "mark", entry_mark(site_of(start), "", task.entry), task.key.encode())

    def _note_start(self, start: str, landing: str) -> None:
        if start not in self._started:
            self._started.add(start)
            self._claim("notes", "source", url_key(start), packed(vars(SourceState(start, landing))))

    def record(self, owner: str, record_id: str, stored: bytes) -> None:
        def build(old: dict[str, Any]) -> Record:
            del old["digest"]
            old["values"].pop("stock_signs", None)
            return Record(owner, record_id, **old)

        record = self._decoded(stored, build, is_compressed=True)
        self._claim("records", owner, record_id, packed_record(record))
        for mark in text_marks("", record.values) if owner.startswith("item ") else ():
            self._claim("lookups", "mark", mark, owner.encode())

    def note(self, name: str, value: str) -> None:
        """What is not copied told how far each list had been read. The first run reads each whole."""
        kind, _, rest = name.partition(" ")
        if kind in ("url", "text", "canonical"):
            self._claim("lookups", "claim", name, value.encode())
        elif kind == "title":
            self._claim("lookups", "title", rest, value.encode())
        elif name == "run":
            self._claim("notes", "run", "", value.encode())
        elif name.startswith("count items "):
            self._backend.count(rest, self._decoded(value, int))
        elif kind == "memory":
            self._claim(
                "notes",
                "memory",
                rest,
                self._decoded(value, lambda old: packed({"pages": old[0], "shapes": old[1]})),
            )
        elif kind == "start" and value:
            self._note_start(rest, rest)
            health = packed(self._decoded(value, dict) | {"name": rest})
            self._backend.put("notes", "health", {url_key(rest): health})
        elif kind == "health" and len(starts := self._starts_by_site.get(rest, [])) == 1:
            # Format 1 kept the figures by site. They are a start URL's only if the site has no other.
            self._claim(
                "notes",
                "health",
                url_key(starts[0]),
                packed({"name": starts[0], "usual": self._decoded(value, dict)}),
            )
        elif kind == "list":
            old = self._decoded(value, dict)
            kept = {
                key: old[key]
                for key in ("newest_first", "numbering", "last_number", "last_is_repeat")
                if key in old
            }
            for source_id, root in self._lists.get(rest, ()):
                self._claim(
                    "collections", source_id, rest, packed(vars(Collection(source_id, rest, root, **kept)))
                )

    def _claim(self, shelf: Shelf, owner: str, key: str, value: bytes) -> None:
        self._backend.claim(shelf, owner, key, value)


def task_from(page: Mapping[str, Any], sources: Sources) -> Task:
    """Return the task of a page of format 2."""
    spec, kind, source_id = RequestSpec.from_dict(page["spec"]), page["kind"], url_key(page["start"])
    purpose: Any = "read" if kind == "detail" else _PURPOSES.get(old := page.get("purpose", "walk"), old)
    name = (
        f"{url_key(page['root'])} {page.get('number', 1)}"
        if spec.body and page.get("found_via") == "list"
        else spec.key
    )
    is_shared = source_id in sources and sources[source_id].explores
    key = (
        f"item {spec.key}" if kind == "detail" else page_key(name, None if is_shared else source_id, purpose)
    )
    kept = {name: page[name] for name in _TASK_FIELDS if name in page}
    return Task(key, spec, kind, source_id, page["landing"], page["root"], purpose=purpose, **kept)


def _history(page: Mapping[str, Any]) -> History:
    history = History(**{name: value for name, value in page["history"].items() if name != "first_fetched"})
    return (
        replace(history, outcome="stored", was_unread=True) if history.outcome == "guessed_url" else history
    )


def _format_2_page(visit: Mapping[str, Any]) -> dict[str, Any]:
    return {
        **{name: without_login(visit[name]) for name in ("start", "landing", "root")},
        **{name: visit[name] for name in ("kind", "position", "hops", "date")},
        "spec": {"url": without_login(visit["url"])},
        "found_via": visit["lead"],
        "parent": visit["parent"] and without_login(visit["parent"]),
        "number": visit["page"],
        "entry": visit["entry"] and {**visit["entry"], "url": without_login(visit["entry"]["url"])},
        "history": {"failures": visit["attempts"]},
    }


def upgraded_meta(stored: Mapping[str, Any], sources: Sources) -> dict[str, Any]:
    """Return the ``meta`` of a request that an earlier release left in a job folder, without its version."""
    is_first = stored["version"] == 1
    page = stored.get("visit") and _format_2_page(stored["visit"]) if is_first else stored.get("page")
    options, start = stored.get("own" if is_first else "options"), without_login(stored["start"])
    return {
        "source": url_key(start),
        "start": start,
        "home": without_login(stored["home"]),
        "is_start": stored.get("made_for") is None and stored["home"] == stored["start"],
        "made_for": stored.get("made_for"),
        "landing": stored.get("landing") and without_login(stored["landing"]),
        "kind": stored.get("role" if is_first else "kind"),
        "task": page and task_from(page, sources).to_dict(),
        "options": options and {**options, "home": without_login(options["home"])},
    }


def older_healths(notes: Iterable[tuple[str, str]]) -> list[bytes]:
    """Return each start URL's health from the notes of format 2, for a reader that must not change the state."""
    starts = ((name.removeprefix("start "), value) for name, value in notes if name.startswith("start "))
    return [packed(json.loads(value) | {"name": start}) for start, value in starts]
