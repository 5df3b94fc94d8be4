"""Every setting, declared once. Checks, spider arguments, flags and the docs follow from these classes."""

from __future__ import annotations

import difflib
import re
from dataclasses import dataclass, field, fields
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from ..extraction.hints import Hint, HintError, Hints
from ..extraction.types.results import FORMATS
from . import values
from .items import ALWAYS_FILLED, SELECTABLE_FIELDS
from .secrets import redacted

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping

    from ..extraction.schema import Schema
    from .cookie_file import CookieFile

T = TypeVar("T")
PREFIX = "AUTOEXTRACT_"
SECRET_SETTINGS = ("login", "header")
RENDER_MODES = ("auto", "always", "never")

Group = Literal["everyday", "scope", "items", "outputs", "access", "browser", "checking", "tuning"]
GROUP_TITLES: dict[Group, str] = {
    "everyday": "everyday settings",
    "scope": "which pages to read",
    "items": "what items hold, and which to keep",
    "outputs": "outputs and alerts",
    "access": "logins and forms",
    "browser": "the browser",
    "checking": "checking and extracting again",
    "tuning": "tuning",
}
"""The headings of ``--help``, in order."""


class SettingError(ValueError):
    """The crawl cannot start as it is set up. The message says what to change."""

    def __init__(self, message: str = "", *more: object) -> None:
        super().__init__(redacted(message), *more)


def setting(default: T, parse: Callable[[Any], T], doc: str, group: Group = "tuning") -> T:
    return field(default=default, metadata={"parse": parse, "doc": doc, "group": group})


@dataclass(frozen=True)
class SiteOptions:
    """The settings that a row of the file of start URLs, or a request's ``meta``, can set for itself."""

    mode: str = setting(
        "list",
        values.one_of("list", "site", "pages"),
        "`list` reads the given list and its pages. `site` also finds sections, feeds and sitemaps. "
        "`pages` reads every page under the start URL's folder.",
        "everyday",
    )
    each: str = setting(
        "page",
        values.one_of("page", "row", "post"),
        "What one item is: a `page`, a list's `row` (no entry is fetched), or a `post` of a thread or comment section.",
        "everyday",
    )
    max_pages: int = setting(
        0,
        values.whole_number(0),
        "Most pages to read of each list, the first included. 0 reads them all.",
        "everyday",
    )
    max_items: int = setting(
        0, values.whole_number(0), "Most items from each site. 0 is no limit.", "everyday"
    )
    max_parts: int = setting(
        50, values.whole_number(1), "Most pages to join into one article. A longer one is `partial`.", "scope"
    )
    depth: int = setting(
        3,
        values.whole_number(0),
        "How many levels of lists to go down from the start URL. 0 goes down none.",
        "scope",
    )
    login: str | None = setting(
        None,
        values.account,
        "`USER:PASSWORD` to fill in the site's login form, and again when the session ends.",
        "access",
    )
    cookies: CookieFile | None = setting(
        None, values.cookie_file, "A browser's `cookies.txt`, or Playwright's storage state.", "access"
    )
    header: tuple[tuple[str, str], ...] = setting(
        (), values.headers, "Headers for the start URL's host, each as `Name: value`.", "access"
    )
    form: tuple[tuple[str, str], ...] = setting(
        (),
        values.form_values,
        "Submit the start page's form with these values, each as `FIELD=VALUE`, and crawl the result.",
        "access",
    )
    allow: tuple[re.Pattern[str], ...] = setting(
        (), values.patterns, "Regular expressions. If given, an article's URL must match one.", "scope"
    )
    deny: tuple[re.Pattern[str], ...] = setting(
        (), values.patterns, "Regular expressions. A link that matches one is not followed.", "scope"
    )
    domains: tuple[str, ...] = setting(
        (), values.domains, "Domains to follow links to, besides the start URL's own. `*` is any.", "scope"
    )
    since: str | None = setting(
        None,
        values.moment_or_age,
        "Leave out articles dated before this day or time, or older than an age such as `7d`. Undated ones are kept.",
        "everyday",
    )
    until: str | None = setting(
        None,
        values.moment,
        "Leave out articles dated after this day or time. Undated ones are kept.",
        "scope",
    )
    time_zone: str | None = setting(
        None,
        values.time_zone,
        "The zone of times that a site states with none, such as `Asia/Shanghai` or `+08:00`.",
        "items",
    )
    schema: Schema | None = setting(
        None,
        values.schema,
        "Typed fields to find by name: an item class, or text such as `company,salary:decimal,closes:date`.",
        "items",
    )
    match: tuple[re.Pattern[str], ...] = setting(
        (),
        values.caseless_patterns,
        "Regular expressions. If given, only items whose title, body, attributes or files match one are output.",
        "items",
    )
    read_attachments: bool = setting(
        False, values.boolean, "Read each item's attachments into `files`.", "items"
    )
    ocr: str = setting(
        "auto",
        values.one_of("auto", "never"),
        "`auto` reads scanned pages with Tesseract, if it is installed.",
        "items",
    )
    hints: Hints = setting(
        Hints(),
        values.hints,
        "A TOML file of hints that correct single sites, or the same as a dict.",
        "items",
    )
    render: str = setting(
        "auto",
        values.one_of(*RENDER_MODES),
        "When to open a page in a browser: `auto`, `always` or `never`.",
        "browser",
    )
    recheck: float | None = setting(
        None,
        values.age,
        "With state, also fetch known entries again and emit what changed: `all`, or those first seen within "
        "an age such as `30d`.",
        "everyday",
    )

    def __post_init__(self) -> None:
        if self.since and self.until and self.since[: len(self.until)] > self.until:
            raise SettingError(f"{PREFIX}SINCE is {self.since}; expected no later than {self.until}")

    def rechecks(self, first_seen: float, now: float) -> bool:
        return self.recheck is not None and now - first_seen <= self.recheck

    @property
    def extra_fields(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*self.hints.extra_fields, *(self.schema.names if self.schema else ()))))

    def hint_for(self, url: str | None) -> Hint | None:
        hint = self.hints.for_page(url)
        return Hint(timezone=self.time_zone).then(hint or Hint()) if self.time_zone else hint


@dataclass(frozen=True)
class RunOptions(SiteOptions):
    """Every setting. Those of `SiteOptions` hold for each site that does not set its own."""

    start_urls: tuple[str, ...] = setting(
        (), values.web_addresses, "URLs to start from, in place of the spider's `start_urls`.", "scope"
    )
    urls: Path | None = setting(None, values.path, "A text or CSV file of further start URLs.", "everyday")
    private_hosts: tuple[str, ...] = setting(
        (),
        values.domains,
        "Hosts that may be reached at a loopback or private address, besides the start URLs. `*` is any.",
        "scope",
    )
    fields: tuple[str, ...] = setting(
        (),
        values.some_of(*SELECTABLE_FIELDS),
        "Fields to fill besides `id`, `url`, `status`, `confidence` and the change; the others stay empty. "
        "By default, all but the page's raw `html`.",
        "items",
    )
    formats: tuple[str, ...] = setting(
        (), values.some_of(*FORMATS), "Further forms of the body: `html`, `markdown`.", "items"
    )
    field_map: tuple[tuple[str, str], ...] = setting(
        (),
        values.renaming(*SELECTABLE_FIELDS),
        "Our field names to yours, as a dict or `title=headline,content=body`.",
        "items",
    )
    columns: tuple[str, ...] = setting(
        (), values.names, "The columns of a CSV feed, in order, such as `url,title,product.price`.", "outputs"
    )
    min_confidence: float = setting(
        0.0,
        values.number(0, 1),
        "Drop items whose `confidence` is lower. They are counted and logged.",
        "items",
    )
    keep_failed: bool = setting(
        True,
        values.boolean,
        "Keep items whose `status` is not `ok`. Either way they are counted and logged.",
        "items",
    )
    state: str | None = setting(
        None,
        values.state_address,
        "An SQLite file or a `redis://` URL that remembers what earlier runs delivered.",
        "everyday",
    )
    lease_time: float = setting(
        30.0, values.number(1, 3600), "Seconds until a silent Redis worker's pages go to the others."
    )
    hold_time: float = setting(
        15.0,
        values.number(0, 600),
        "Most seconds to hold a site's first items while its repeated text is learned.",
    )
    drop_repeated: bool | None = setting(
        None,
        values.boolean,
        "Drop text that repeats across a site's articles. It is on by default, except in `pages` mode.",
        "items",
    )
    report: Path | None = setting(
        None,
        values.path,
        "Write the crawl's report to this JSON file, or the health page if its name ends in `.html`.",
        "everyday",
    )
    notify: tuple[str, ...] = setting(
        (),
        values.service_urls,
        "Apprise URLs that get one message after a run in which something is new, changed or broken.",
        "outputs",
    )
    markdown_dir: Path | None = setting(
        None, values.path, "Also write each item to this folder, as Markdown with front matter.", "outputs"
    )
    markdown_names: str = setting(
        "auto",
        values.one_of("auto", "title", "path"),
        "Name Markdown files by date and `title`, or mirror each URL's `path`. `auto` mirrors in `pages` mode.",
        "outputs",
    )
    feed_entries: int = setting(
        100, values.whole_number(1), "How many of the latest entries an Atom feed keeps.", "outputs"
    )
    cache: Path | None = setting(
        None,
        values.path,
        "Keep every response in this folder, so that an offline run can extract it again.",
        "checking",
    )
    offline: bool = setting(
        False, values.boolean, "Read pages only from the cache, and download nothing.", "checking"
    )
    explain_dir: Path | None = setting(
        None, values.path, "Write the explain view of each doubtful page to this folder.", "checking"
    )
    explain_below: float = setting(
        0.5,
        values.number(0, 1),
        "A page is doubtful if its `confidence` is lower, or its `status` is not `ok`.",
        "checking",
    )
    explain_max: int = setting(
        5, values.whole_number(1), "Most explain views to write for each site.", "checking"
    )
    browser: str | None = setting(
        None,
        values.text,
        "A browser's executable, or the CDP URL of a remote one. By default one is found.",
        "browser",
    )
    render_wait: float = setting(
        10.0, values.number(0.1, 600), "Most seconds to wait for a page's content to settle.", "browser"
    )
    render_timeout: float = setting(
        30.0,
        values.number(1, 3600),
        "Seconds after which a page that hangs in the browser is given up.",
        "browser",
    )
    render_max_pages: int = setting(
        500,
        values.whole_number(1),
        "Most pages to scroll or click through in one list in the browser.",
        "browser",
    )
    render_tabs: int = setting(
        4, values.whole_number(1), "Most pages open in the browser at once.", "browser"
    )
    render_skip: tuple[str, ...] = setting(
        ("image", "font", "media"),
        values.some_of("image", "font", "media", "stylesheet"),
        "What the browser does not load: any of `image`, `font`, `media`, `stylesheet`.",
        "browser",
    )
    workers: int | None = setting(
        None,
        values.whole_number(0),
        "Processes that extract. 0 extracts in the crawl's own process. By default, up to 4 are started once "
        "extraction is what slows the crawl down.",
    )

    @classmethod
    def read(cls, settings: Mapping[Any, Any]) -> RunOptions:
        """Check and parse the ``AUTOEXTRACT_`` entries of *settings*."""
        found = {}
        for name in settings:
            if not (isinstance(name, str) and name.upper().startswith(("AUTOEXTRACT", "AUTO_EXTRACT"))):
                continue
            if name not in DECLARED:
                raise SettingError(f"{name} is not a setting; {suggestion(name.upper(), DECLARED)}")
            if (value := settings[name]) is not None:
                found[DECLARED[name].name] = parsed(DECLARED[name].name, value, name)
        return cls(**found)

    @property
    def uses_redis(self) -> bool:
        return (self.state or "").startswith(values.REDIS_SCHEMES)

    @property
    def mirrors_paths(self) -> bool:
        return self.markdown_names == "path" or (self.markdown_names == "auto" and self.mode == "pages")

    @cached_property
    def wanted(self) -> frozenset[str]:
        """The item fields to fill."""
        by_name_only = {"html", *(f"content_{name}" for name in FORMATS)}
        formats = [*self.formats, *(["markdown"] if self.markdown_dir else [])]
        chosen = {*ALWAYS_FILLED, *(self.fields or set(SELECTABLE_FIELDS) - by_name_only)}
        chosen.update(["extra"] * bool(self.schema), ["posts"] * (self.each == "post"))
        chosen.update(["attachments", "files"] * self.read_attachments)
        return frozenset({*chosen, *(f"content_{name}" for name in formats)})


DECLARED = {PREFIX + declared.name.upper(): declared for declared in fields(RunOptions)}
SITE_SETTINGS = tuple(declared.name for declared in fields(SiteOptions))


def parsed(name: str, value: Any, place: str) -> Any:
    """Return *value* as the setting *name* takes it. *place* tells the user where the value was written."""
    try:
        return DECLARED[PREFIX + name.upper()].metadata["parse"](value)
    except HintError as error:
        raise SettingError(f"{place}: {error}") from None
    except ValueError as error:
        shown = "not valid" if name in SECRET_SETTINGS else repr(value)
        raise SettingError(f"{place} is {shown}; expected {error}") from None


def suggestion(name: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(name, list(known), 1)
    return f"did you mean {close[0]}?" if close else f"expected one of {', '.join(known)}"
