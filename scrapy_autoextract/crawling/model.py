"""The crawl's types. Those that are stored in state or a job folder need a default for each new field."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from .urls import digest, url_key

if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from ..extraction.types.entries import Entry, Row

DAY = 86_400

Kind = Literal["detail", "list", "auto", "feed", "review"]
"""A ``review`` fetches nothing. It reports the rows of a source that are gone, once its lists have been read."""
FoundVia = Literal["user", "list", "link", "sitemap", "guess", "deferred"]
Purpose = Literal["read", "restart", "browser", "last_page", "confirm"]
"""Why a page is fetched.

A list is read once in a run. It may be read again from its first page, or again in the browser, or only its last
page may be looked at. A known page that seems edited or gone is fetched again to ``confirm`` that.
"""
State = Literal["pending", "leased", "done", "later"]
"""``later``: failed, or outside this run's limits. The next run takes it up again."""

# The ranks that order the queue. Pages left over from earlier runs have the first four plus BACKLOG.
DETAIL_RANK, LIST_RANK, LINK_RANK, SITEMAP_RANK = range(4)
BACKLOG = 4
RECHECK_RANK, CONFIRM_RANK = 8, 9

Step = tuple[str, str]
"""An action in the browser and its target. ``("open", name)`` clicks the list's row with that name."""


@dataclass(frozen=True)
class RequestSpec:
    """How to get a page."""

    url: str
    method: str = "GET"
    body: str = ""
    """The bytes decoded as Latin-1, so that JSON can hold any of them."""
    content_type: str | None = None
    steps: tuple[Step, ...] = ()

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> RequestSpec:
        return cls(**{**stored, "steps": tuple(map(tuple, stored.get("steps", ())))})

    @property
    def is_plain(self) -> bool:
        """Whether the URL alone leads to the page."""
        return not (self.body or self.steps)

    @cached_property
    def address(self) -> str:
        """The URL, with a fragment that tells apart the pages that share it."""
        if self.is_plain:
            return self.url
        parts = [self.body.encode("latin-1").hex(), *(word for step in self.steps for word in step)]
        page, _, fragment = self.url.partition("#")
        return f"{page}#!{digest(*parts, *[fragment] * bool(self.steps))}"

    @property
    def key(self) -> str:
        return url_key(self.address)


def row_names(row: Row) -> tuple[str, str]:
    """Return a name for each row with no link: its title and day, or else all of its text."""
    name = f"{row['title']}\n{(row['datetime'] or '')[:10]}"
    return name, "\n".join([name, *row["attributes"].values()])


def opening_steps(rows: Sequence[Row]) -> list[tuple[Step, ...]]:
    counts = Counter(row_names(row)[0] for row in rows)
    return [(("open", names[counts[names[0]] > 1]),) for names in map(row_names, rows)]


@dataclass(frozen=True)
class Task:
    """A page to fetch, and why. A request's ``meta`` carries it."""

    key: str
    """A detail page keeps its key for good, also when its address changes. Other keys last for one run."""
    spec: RequestSpec
    kind: Kind
    source: str
    """The id of its `Source`."""
    landing: str
    """Where the start URL ended up after redirects, which sets the scope."""
    root: str
    """The first page of the list."""
    found_via: FoundVia = "user"
    is_start: bool = False
    parent: str | None = None
    number: int = 1
    """The page's number in its list. For an entry, the number of the list page that linked to it."""
    position: int = 0
    hops: int = 0
    """Links followed since the last page that gave something new."""
    entry: Entry | None = None
    date: str | None = None
    """The page's date, once known, or when a sitemap says that it last changed."""
    purpose: Purpose = "read"
    json_list: dict[str, Any] | None = None
    """The `JsonList` that says how to read it."""
    list_name: str | None = None
    """The start URL, if that led to `root`. The list is known by it, wherever it redirects."""
    trail: tuple[str, ...] = ()
    """The titles of the entries that led to its list."""
    is_probe: bool = False
    """The user's patterns leave it out as an article, but it may be a list."""
    language: str | None = None
    """Of the list that linked to it."""
    root_request: dict[str, Any] | None = None
    """On a list's pages, the `RequestSpec` of its first page, if that is a form's."""

    @property
    def url(self) -> str:
        return self.spec.url

    @property
    def collection(self) -> str:
        """The id of the list that this page belongs to, or that linked to it."""
        return collection_id(self.list_name or self.root)

    @property
    def root_spec(self) -> RequestSpec:
        return RequestSpec.from_dict(self.root_request) if self.root_request else RequestSpec(self.root)

    def is_list_or_home(self, url: str) -> bool:
        """Return whether *url* is a list that led to this page, or a site's home page."""
        lists = map(url_key, filter(None, (self.landing, self.root, self.parent)))
        return url_key(url) in lists or "/" not in url_key(url)

    def leading_to(self, key: str, spec: RequestSpec, kind: Kind, **changes: Any) -> Task:
        """Return a page found on this one."""
        blank: dict[str, Any] = {
            "entry": None,
            "date": None,
            "position": 0,
            "json_list": None,
            "purpose": "read",
            "is_probe": False,
        }
        blank["list_name"] = None if "root" in changes else self.list_name
        blank["root_request"] = self.root_request if kind == "list" and "root" not in changes else None
        return replace(self, key=key, spec=spec, kind=kind, is_start=False, **(blank | changes))

    def to_dict(self) -> dict[str, Any]:
        return without_defaults(self) | {"spec": without_defaults(self.spec)}

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> Task:
        spec, trail = RequestSpec.from_dict(stored["spec"]), tuple(stored.get("trail", ()))
        return cls(**{**stored, "spec": spec, "trail": trail})


def collection_id(root: str) -> str:
    return digest(url_key(root))


def page_key(name: str, source_id: str | None, purpose: Purpose = "read") -> str:
    """Return the key of a page that is not a detail page. With no *source_id*, all sources share the page."""
    return f"page {name}" + (f"\n{source_id}" if source_id else "") + (f"\n{purpose}" * (purpose != "read"))


def record_id(key: str, part: str | None = None) -> str:
    """Return the ``id`` of a page's record, or of one *part* of it, such as a row or a post.

    An entry has the same id for every audience.
    """
    return digest(key.partition("\n")[0]) + (f"-{digest(part)[:12]}" if part else "")


@dataclass(frozen=True)
class History:
    """The results of fetching a page so far. Times are seconds since 1970."""

    first_stored: int | None = None
    last_fetched: int | None = None
    last_run: int = 0
    outcome: str | None = None
    """``stored``, or why the page gave no good record."""
    etag: str | None = None
    last_modified: str | None = None
    fingerprint: str | None = None
    """Of the stored page's bytes. It serves as a validator where the server sends none."""
    files: dict[str, dict[str, str]] | None = None
    """By the URL of each attachment that was read, its validators and a digest of its bytes."""
    parts: int = 1
    """How many pages the stored article or thread had."""
    is_closed: bool = False
    """The stored page ended with its closing tags."""
    failures: int = 0
    failing_since: int | None = None
    emitted_status: str | None = None
    """The status of the last failed item that was output, so that the same failure is not output again."""
    doubts: int = 0
    """In how many rechecks in a row the answer could not be believed."""
    missing_since: int | None = None
    first_look: str = ""
    """Until an edit is confirmed, the checksums of the lines that its first fetch had."""
    was_unread: bool = False
    """The page was delivered by a release that kept no values, so its next fetch has nothing to compare with."""


@dataclass(frozen=True)
class Page:
    """A task as the store holds it."""

    task: Task
    state: State = "pending"
    history: History = History()
    run: int = 0
    """The run that last queued it. The store sets this."""

    @property
    def is_stored(self) -> bool:
        """Whether the page has given its record, so that fetching it now is a recheck."""
        return self.history.first_stored is not None

    @property
    def rank(self) -> int:
        task = self.task
        if task.purpose == "confirm" or task.kind == "review":
            return CONFIRM_RANK
        if self.is_stored:
            return RECHECK_RANK
        if task.kind == "auto" or task.is_probe:
            return SITEMAP_RANK if task.found_via in ("sitemap", "deferred") else LINK_RANK
        return DETAIL_RANK if task.kind == "detail" else LIST_RANK

    @property
    def validators(self) -> dict[str, str]:
        """The headers that make its recheck a conditional request."""
        headers = {"If-None-Match": self.history.etag, "If-Modified-Since": self.history.last_modified}
        is_recheck = self.is_stored and self.task.purpose != "confirm"
        return {name: value for name, value in headers.items() if value and is_recheck}

    def without_validators(self) -> Page:
        """Return the page so that its next fetch is read, whether or not the server has changed it."""
        return replace(self, history=replace(self.history, etag=None, last_modified=None, fingerprint=None))

    def with_history(self, **changes: Any) -> Page:
        return replace(self, history=replace(self.history, **changes))

    def with_task(self, **changes: Any) -> Page:
        return replace(self, task=replace(self.task, **changes))


@dataclass(frozen=True)
class Record:
    """One item that every output has stored."""

    owner: str
    """The key of its page. For a row, the name under which its source keeps rows."""
    id: str
    values: dict[str, Any]
    """As the user last received them."""
    lines: str
    """A checksum of each line of the page, packed."""
    extractor: str
    """Which code and models read it."""
    first_seen: int
    is_removed: bool = False
    seen: dict[str, Any] = field(default_factory=dict)
    """The values that were last read, where noise makes them differ from `values`."""
    read_at: int = 0
    ticking: list[list[Any]] = field(default_factory=list)
    """Texts that moved as a countdown would: the field, the key, the old and the new text, and when to expect the
    next move. That time is 0 once the text has moved twice."""
    edits: list[str] = field(default_factory=list)
    """Checksums of what its recent edits took away and brought, by which an older copy is recognised."""
    edited_at: int = 0
    doubts: int = 0
    """For a row or a post, in how many runs in a row it looked like an older copy."""

    @property
    def latest(self) -> dict[str, Any]:
        return self.values | self.seen


@dataclass
class Collection:
    """A list: what earlier runs learned of it, and how far this run has read it."""

    source: str
    id: str
    root: str = ""
    is_feed: bool = False
    newest_first: bool = False
    """Judged by the dates on its first page, or by those of its articles."""

    # The last whole reading
    whole_run: int = 0
    limits: list[Any] = field(default_factory=lambda: [0, None, ""])
    """Its ``max_pages``, its ``since``, and a digest of the other settings that leave rows out."""
    ended_run: int = 0
    """The last run that read it to its end, with no limit in the way."""
    lengths: list[int] = field(default_factory=list)
    """At the last few of those runs."""
    last_url: str | None = None
    last_number: int = 0
    last_digest: str = ""
    last_is_repeat: bool = False
    """The last page had no entries of its own."""
    is_owed: bool = False
    """A later reading was cut short or saw something odd, so the next one must be whole."""
    early_ends: int = 0
    """How many readings in a row seemed to end too early."""

    # As a level of an archive
    news_run: int = 0
    """The last run, but for the first, in which it had a new entry."""
    sublists_run: int = 0
    """The oldest whole reading among the lists below it."""

    # Its first page
    head: list[str] = field(default_factory=list)
    """The keys of its entries."""
    title: str = ""
    places: list[int] = field(default_factory=list)
    """Where its entries stood."""
    frame: list[int] = field(default_factory=list)
    """Where its other links stood."""
    is_closed: bool = False

    # Its links and columns
    telling: list[str] = field(default_factory=list)
    """Parameters that look like tracking ones, but tell its entries apart."""
    numbering: list[str] = field(default_factory=list)
    """The columns that only number the rows, and so change whenever a row is added."""
    counters: dict[str, list[int]] = field(default_factory=dict)
    """The kinds of change that most of its rows have had at once, each with the last two runs in which they did."""

    # The latest reading
    run: int = 0
    purpose: Purpose = "read"
    pages: int = 0
    found: int = 0
    last_found: int = 0
    most_found: int = 0
    """How many entries the latest page that had any, and the fullest page, added to `found`."""
    arrivals: int = 0
    """How many of its entries no earlier run had seen."""
    earlier_head: list[str] = field(default_factory=list)
    is_odd: bool = False


@dataclass(frozen=True)
class Member:
    """An entry, a row or a post, as its list or thread last showed it."""

    first_run: int
    run: int
    place: int
    """Counted from the start of the list."""
    page: str = ""
    """Names the reading and the page that showed it."""
    earlier: tuple[int, int] = (0, 0)
    """Its `run` and `place` before those."""
    absences: int = 0
    """How many runs have read the whole list without it since."""
    absent_run: int = 0
    absent_since: int = 0
    is_inside: bool = False
    """It went missing from between members that stayed."""
    pushed_off_at: int = 0
    """The length of the list when it seemed to push this member off its end."""


@dataclass
class SourceState:
    """What a source took over from one that is no longer crawled, such as the same list at its old address."""

    url: str = ""
    landing: str = ""
    inherits: list[str] = field(default_factory=list)
    """The sources whose pages it rechecks."""
    rows_owner: str = ""
    hints: str = ""
    """A digest of the hints that its pages were last read with."""


@dataclass(frozen=True)
class Failure:
    """Why a fetch gave no page."""

    reason: str
    """One of a fixed set of words, because it becomes part of a stat's name."""
    message: str
    lasting: bool = False
    """Another try is unlikely to help."""

    @classmethod
    def of_status(cls, status: int) -> Failure:
        lasting = status < 500 and status not in (408, 429)
        return cls(f"http_{status}", f"the server answered HTTP {status}", lasting)

    @property
    def is_gone(self) -> bool:
        return self.reason in ("http_404", "http_410")

    @property
    def is_not_modified(self) -> bool:
        return self.reason == "http_304"

    @property
    def is_of_the_page(self) -> bool:
        """Whether this counts as one of the page's failed attempts. Failures of the run or the whole host do not."""
        return self.reason not in (
            "dropped",
            "error",
            "not_cached",
            "output",
            "retry_after",
            "robots_unreachable",
        )


class Refusal(Exception):
    """A guard stopped a request."""

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(message)
        self.reason = reason


Table = Literal["address", "browser", "claim", "mark", "noise", "notice", "title"]
"""The look-up tables of the store.

``address`` gives the page that now has an address, where that is not the page named after it. ``claim`` gives the
first page that had a URL or a text. ``mark`` gives the latest page with a title and day, or with a long line.
``browser`` marks the start pages, or their patterns, to which a browser has added nothing.
``noise`` gives the last runs in which most of a site's pages had a kind of change.
``notice`` gives the pages that showed a doubtful text. ``title`` gives the title of a page that no list linked to.
"""


@dataclass
class Outcome:
    """All that one visit changes. `Queue.commit` writes it."""

    page: Page
    """As the visit leaves it."""
    is_forgotten: bool = False
    """The page is deleted, because another stands for it."""
    items: list[dict[str, Any]] = field(default_factory=list)
    records: list[Record] = field(default_factory=list)
    added: list[Page] = field(default_factory=list)
    """Pages to queue, unless the crawl has them already."""
    updated: list[Page] = field(default_factory=list)
    """Other known pages."""
    collection: Collection | None = None
    members: dict[str, dict[str, Member | None]] = field(default_factory=dict)
    """By the name of their list or thread, and their key. ``None`` deletes one."""
    entries: dict[tuple[Table, str], str | None] = field(default_factory=dict)
    """For the look-up tables."""
    source_state: SourceState | None = None
    stored_items: int = 0
    """How many items the outputs have confirmed. A hook may make several of one, or none."""

    def split(self) -> tuple[Outcome, Outcome]:
        """Return what can be written at once, and what must wait until every output has stored the items."""
        now = replace(self, page=replace(self.page, state="leased"), items=[], records=[])
        return now, Outcome(self.page, items=self.items, records=self.records)


def without_defaults(value: Any) -> dict[str, Any]:
    fields = value.__dataclass_fields__
    return {
        name: held for name, declared in fields.items() if (held := getattr(value, name)) != declared.default
    }
