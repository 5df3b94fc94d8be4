"""The start URLs of a run, each with its own options and labels."""

from __future__ import annotations

from collections import defaultdict, deque
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ..options.secrets import login_of, without_login
from ..options.settings import SECRET_SETTINGS, SITE_SETTINGS, SettingError, parsed, suggestion
from ..options.start_file import Start
from .scope import Period, Scope
from .urls import digest, site_of, url_key

if TYPE_CHECKING:
    from collections.abc import Collection, Iterable, Iterator

    from ..options.settings import RunOptions, SiteOptions
    from .model import Task


@dataclass(frozen=True, eq=False)
class Source:
    """One start URL as the user gave it."""

    id: str
    """The same for every spelling of the URL. The state files pages under it."""
    url: str
    name: str
    """In the report. It is the URL, with a fragment if the run has that URL twice."""
    options: SiteOptions
    wanted: frozenset[str]
    """The item fields to fill."""
    scope: Scope
    labels: dict[str, str] = field(default_factory=dict)
    own_settings: dict[str, Any] = field(default_factory=dict)
    audience: str = ""
    """Stands for the labels that choose an output. Each audience gets its own copy of an entry."""
    password: bytes | None = field(default=None, repr=False)
    """``user:password`` from the URL. It stays in memory."""

    @cached_property
    def site(self) -> str:
        return site_of(self.url)

    @cached_property
    def period(self) -> Period:
        return Period(self.options.since, self.options.until)

    @cached_property
    def page_period(self) -> Period:
        """A thread's own date says nothing of its replies, so there each post is judged by itself."""
        return Period(None, None) if self.options.each == "post" else self.period

    @property
    def explores(self) -> bool:
        return self.options.mode != "list"

    @property
    def has_session(self) -> bool:
        return bool(self.options.login or self.options.cookies or self.options.header)

    @property
    def item_counter(self) -> str:
        """What `max_items` counts by."""
        return self.id if "max_items" in self.own_settings else self.site

    def item_fields(self, fetched_at: float, task: Task | None) -> dict[str, Any]:
        return {
            "start_url": self.url,
            "labels": dict(self.labels),
            "fetched_at": str(datetime.fromtimestamp(int(fetched_at), UTC)),
            "trail": list(task.trail if task else ()),
            "files": [],
        }

    def item_key(self, address: str) -> str:
        """Return the key of the detail page whose `url_key` is *address*."""
        return f"item {address}" + (f"\n{self.audience}" if self.audience else "")


class Sources:
    """*audience_labels* are the labels that the name of an output holds."""

    def __init__(
        self,
        options: RunOptions,
        starts: Iterable[Start] = (),
        allowed_domains: Iterable[str] = (),
        audience_labels: Collection[str] = (),
    ) -> None:
        self._options, self._audience_labels = options, audience_labels
        self._allowed_domains = tuple(allowed_domains)
        self._by_id: dict[str, Source] = {}
        self.by_site: dict[str, Source] = {}
        """The first source of each site."""
        self._marks: dict[str, str] = {}
        self._names: set[str] = set()
        self._restored: set[str] = set()
        self._unstarted: defaultdict[str, deque[Source]] = defaultdict(deque)
        for start in starts:
            self._unstarted[url_key(start.url)].append(self._add(start))

    def __iter__(self) -> Iterator[Source]:
        return iter(list(self._by_id.values()))

    def __contains__(self, source_id: str) -> bool:
        return source_id in self._by_id

    def __getitem__(self, source_id: str) -> Source:
        return self._by_id[source_id]

    def started(self, url: str, meta: Any = None) -> Source:
        """Return the source of a start request. *meta* is its ``meta["autoextract"]``."""
        settings, labels = _read_meta(meta)
        waiting = self._unstarted.get(url_key(url))
        if not waiting or "form" in settings:
            return self._add(Start(url, settings, labels))
        source = waiting.popleft()
        own, labels = source.own_settings | settings, source.labels | labels
        if meta or login_of(url):
            self._by_id[source.id] = self._built(source.id, source.name, Start(url, own, labels))
        return self._by_id[source.id]

    def derived(self, parent: Source, meta: Any) -> Source:
        """Return the source of a later request, whose *meta* may set options of its own."""
        settings, labels = _read_meta(meta)
        settings.pop("render", None)  # each request inherits this one through its meta
        own, labels = parent.own_settings | settings, parent.labels | labels
        if (own, labels) == (parent.own_settings, parent.labels):
            return parent
        source_id = f"{parent.id} {digest(repr(sorted(without_secrets(meta).items())))[:8]}"
        if source_id not in self._by_id:
            built = self._built(source_id, parent.name, Start(parent.url, own, labels))
            self._by_id[source_id] = replace(built, password=parent.password)
        return self._by_id[source_id]

    def restored(self, source_id: str, url: str, meta: Any) -> Source:
        """Return the source of a request that a job folder or another worker may have made."""
        if source_id not in self._by_id:
            parent = self._by_id.get(source_id.rpartition(" ")[0])
            settings, labels = _read_meta(meta)
            settings, labels = (
                (parent.own_settings | settings, parent.labels | labels) if parent else (settings, labels)
            )
            self._by_id[source_id] = self._built(source_id, url, Start(url, settings, labels))
            self._restored.add(source_id)
        return self._by_id[source_id]

    def _add(self, start: Start) -> Source:
        source_id, name = url_key(start.url), without_login(start.url)
        if form := start.settings.get("form", self._options.form):
            source_id += f" {digest(repr(sorted(form)))[:8]}"
            name += "#" + "&".join(f"{field}={value}" for field, value in form)
        account = start.settings.get("login") or (login_of(start.url) or b"").decode("latin-1")
        user = account.partition(":")[0]
        mark = digest(
            repr(sorted(start.labels.items())), start.settings.get("each"), user, start.url.partition("?")[2]
        )
        if self._marks.setdefault(source_id, mark) != mark:
            source_id = f"{source_id} {mark[:8]}"
        # A request from a job folder may have brought the source first, without its secrets.
        if source_id not in self._by_id or source_id in self._restored:
            self._restored.discard(source_id)
            if name in self._names:
                name += f"#{'-'.join(start.labels.values()) or source_id[-8:]}"
            name += f"-{source_id[-8:]}" * (name in self._names)
            self._names.add(name)
            self._by_id[source_id] = self._built(source_id, name, start)
        return self._by_id[source_id]

    def _built(self, source_id: str, name: str, start: Start) -> Source:
        try:
            options = replace(self._options, **start.settings) if start.settings else self._options
        except SettingError as error:
            raise SettingError(f"{start.place or name}: {error}") from None
        if options.recheck is not None and not options.state and "recheck" in start.settings:
            raise SettingError(
                f"{start.place or name}: recheck needs AUTOEXTRACT_STATE (--state) to compare with"
            )
        audience = [start.labels.get(label) for label in sorted(self._audience_labels)]
        source = Source(
            source_id,
            without_login(start.url),
            name,
            options,
            options.wanted,
            Scope(options, self._allowed_domains),
            start.labels,
            start.settings,
            digest(*audience)[:8] if any(audience) else "",
            login_of(start.url),
        )
        self.by_site.setdefault(source.site, source)
        return source


def without_secrets(meta: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in meta.items() if name not in SECRET_SETTINGS}


def _read_meta(meta: Any) -> tuple[dict[str, Any], dict[str, str]]:
    if meta is None:
        return {}, {}
    if not (isinstance(meta, dict) and isinstance(meta.get("labels", {}), dict)):
        raise SettingError(f'meta["autoextract"] is {meta!r}; expected a dict such as {{"render": "always"}}')
    settings = {}
    for name, value in meta.items():
        place = f'meta["autoextract"]["{name}"]'
        if name not in (*SITE_SETTINGS, "labels"):
            raise SettingError(
                f"{place} is not an option of one site; {suggestion(str(name), SITE_SETTINGS)}"
            )
        if name != "labels" and value is not None:
            settings[name] = parsed(name, value, place)
    return settings, {str(name): str(text) for name, text in meta.get("labels", {}).items()}
