"""One simulated site: its entries, and its answers."""

import random
import zlib
from datetime import date, timedelta, timezone
from email.utils import format_datetime, parsedate_to_datetime
from functools import partial
from itertools import product
from urllib.parse import parse_qsl, urlencode

from tests.simulation import pages
from tests.simulation.entries import Entry, Look, Shown
from tests.simulation.messages import Request, Response, answer, redirect
from tests.simulation.words import LANGUAGES

SHORTEST_PAGE = 3  # fewer entries join the page before, since one or two do not look like a list
FEWEST_ENTRIES = 4


class Site:
    def __init__(self, plan, scenario, host, now):
        self.plan, self.each, self.gap, self.host = plan, scenario.each, scenario.gap, host
        self.words, self.dice = LANGUAGES[plan.language], random.Random(plan.seed)
        self.run, self.now, self.requests = 0, now, 0
        self.look, self.order = Look(form=plan.form), plan.order
        self.sections, self.start_urls = ["news"], [f"http://{host}/news/"]
        self.address, self.has_links = "/story/{}.html", plan.linked
        self.entries, self.pinned, self.pins_every_page = [], [], False
        self.redirects = {}  # old path: response
        self.notes = {}  # what each habit remembers
        self.spoiled = set()  # entries whose page was served without its text in this run
        self.must_warn = False  # in this run
        self.asked, self.withheld = set(), set()  # in this run, as `subject_of` names them
        self._revisions = {}
        self._topics = self.dice.sample(list(product(self.words.subjects, self.words.places)), 120)
        for habit in plan.habits:
            habit.prepare(self)
        if scenario.mode == "site":
            self.start_urls = [f"{self.origin}/"]
        total = plan.count * len(self.sections) + (FEWEST_ENTRIES if plan.latest_only else 0)
        for age in range(total, 0, -1):
            self.publish(days_ago=2 * age - 1)

    @property
    def origin(self):
        return f"http://{self.host}"

    @property
    def is_troubled(self):
        return any(self.run in habit.troubled for habit in self.plan.habits)

    @property
    def delivers_nothing(self):
        """In this run it has withheld its start page, or each of several articles that were asked for."""
        articles = self.asked - {None, "start"}
        return "start" in self.withheld or (len(articles) >= 3 and articles <= self.withheld)

    def subject_of(self, request):
        entry = self.entry_at(request)
        if entry:
            return None if entry.deleted else entry
        return "start" if request.page == 1 and self.origin + request.path in self.start_urls else None

    def begin(self, run, now):
        self.run, self.now, self.requests, self.must_warn = run, now, 0, False
        self.spoiled.clear()
        self.asked, self.withheld = set(), set()
        for habit in self.plan.habits:
            habit.begin(self)
        for habit in self.plan.habits:
            habit.observe(self)

    # The truth

    def publish(self, days_ago=0):
        number, words = len(self.entries) + 1, self.words
        subject, place = self._topics[number]
        name = words.title.format(subject=subject, place=place)
        sentences = [
            line.format(subject=subject, place=place) for line in self.dice.sample(words.sentences, 6)
        ]
        visit, quantity = self.visit_day(number), words["units"].format(100 + 7 * number)
        values = {
            "page": {
                "title": name,
                "first": sentences[0],
                "visit": visit,
                "second": sentences[1],
                "quantity": quantity,
                "third": sentences[2],
                "shares": str(3000 + 7 * number),
                "last": sentences[3],
            },
            "row": {"title": name, "visit": visit, "quantity": quantity, "status": words["pending"]},
            "post": {
                "first": f"{name}{words['colon']}{sentences[0]}",
                "visit": visit,
                "second": sentences[1],
            },
        }[self.each]
        published = (self.now - timedelta(days=days_ago)).replace(hour=8) + timedelta(minutes=number)
        path, section = self.address.format(1000 + number), self.sections[number % len(self.sections)]
        link = path if self.has_links else None
        self.entries.append(
            Entry(number, name, published, path, link, sentences, [values], section, published.timestamp())
        )
        return self.entries[-1]

    def visit_day(self, number):
        """A day of two digits late in the year, so that it is part of no other date that the site shows."""
        return self.words.date(self.words.day_and_month, date(2025, 10 + number // 19 % 3, 10 + number % 19))

    def listed(self, section="news"):
        alive = [e for e in self.entries if e.section == section and not (e.deleted or e.is_replaced)]
        if self.order == "title":
            alive.sort(key=lambda entry: entry.name)
        else:
            alive.sort(key=lambda entry: entry.rank, reverse=self.order == "newest")
        return alive[: self.plan.count] if self.plan.latest_only else alive

    def pick(self, place, count=1):
        """Return *count* listed entries from *place* on. A negative place counts from the end."""
        listed = [entry for entry in self.listed() if entry.is_editable]
        start = min(place % len(listed), len(listed) - count) if listed else 0
        return listed[max(start, 0) :][:count]

    def paged(self, section="news"):
        listed, size = self.listed(section), self.plan.page_size
        pinned = [entry for entry in self.pinned if entry in listed]
        rest = [entry for entry in listed if entry not in pinned]
        repeated, rest = (pinned, rest) if self.pins_every_page else ([], pinned + rest)
        count = max(1, (len(rest) - SHORTEST_PAGE) // size + 1) if self.plan.is_paged else 1
        return [repeated + rest[n * size : None if n == count - 1 else (n + 1) * size] for n in range(count)]

    # How it is shown

    def local_time(self, entry):
        return entry.published.astimezone(timezone(timedelta(hours=self.look.zone or 0)))

    def show(self, entry, position=0):
        values, when = entry.values, self.local_time(entry)
        text = {
            "iso": f"{when:%Y-%m-%d}",
            "slashes": f"{when:%Y/%m/%d}",
            "words": self.words.date(self.words.full_date, when),
        }[self.look.date_style] + f" {when:%H:%M}"
        stamp = (when.replace(tzinfo=None) if self.look.zone is None else when).isoformat()
        # An article's row shows nothing that an edit changes, so that the edit is one event.
        columns = (
            {"status": self.words["pending"]} if self.each == "page" else values if self.each == "row" else {}
        )
        shown = Shown(
            entry,
            position,
            values.get("title", entry.name if position else self.words["heading"]),
            entry.link,
            *((text, stamp) if self.plan.dated else ("", None)),
            cells={name: text for name, text in columns.items() if name != "title"},
            lines=[
                f"<p>{pages.labelled(self, name, text) if name in ('visit', 'quantity', 'shares') else text}</p>"
                for name, text in values.items()
                if name not in ("title", "status")
            ],
        )
        if self.plan.referenced:
            shown.first_cells["reference"] = f"RC/25/{entry.number:03}"
        for habit in self.plan.habits:
            habit.dress(self, shown)
        return shown

    def list_page(self, section, number, entries=None):
        """*entries* replace the page's own, and end the list."""
        paged = self.paged(section)
        if number > len(paged):
            return pages.not_found(self)
        has_next = number < len(paged) and entries is None
        first = sum(map(len, paged[: number - 1])) + 1
        rows = [self.show(entry, place) for place, entry in enumerate(entries or paged[number - 1], first)]
        return pages.listing(
            self, rows, f"/{section}/?page={number + 1}{self.look.pager_query}" if has_next else None
        )

    # Its answers

    def request_for(self, address):
        path, _, query = address.partition("?")
        return Request(self.host, path, dict(parse_qsl(query)), {})

    def section_of(self, request):
        path = "/news/" if request.path == "/latest/" else request.path
        return next((name for name in self.sections if path == f"/{name}/"), None)

    def address_of(self, request):
        """Without the tokens that the site ignores."""
        query = urlencode(
            {name: value for name, value in request.query.items() if f"?{name}=" in self.address}
        )
        path = request.path.partition(";")[0]
        path = "/" + path.split("/", 3)[3] if path.startswith("/s/") and path.count("/") > 2 else path
        return f"{path}?{query}" if query else path

    def entry_at(self, request):
        address = self.address_of(request)
        return next((entry for entry in reversed(self.entries) if entry.path == address), None)

    def respond(self, request):
        self.requests += 1
        self.asked.add(self.subject_of(request))
        serve = self.serve
        for habit in self.plan.habits:
            serve = partial(habit.answer, self, serve=serve)
        response = self.stamped(request, serve(request))
        return Response(304, response.headers, b"") if _is_unmodified(request, response) else response

    def serve(self, request):
        """Answer as on a good day."""
        if section := self.section_of(request):
            return self.list_page(section, request.page)
        if moved := self.redirects.get(self.address_of(request)):
            return moved
        if entry := self.entry_at(request):
            return self._gone(entry.deleted) if entry.deleted else pages.article(self, self.show(entry))
        if request.path == "/robots.txt":
            return answer("User-agent: *\nDisallow: /user/\n", content_type="text/plain")
        if request.path.strip("/") in self.sections:
            return redirect(request.path + "/", 301)
        if request.path in (f"/guide/{n}" for n in range(pages.GUIDES)):
            return pages.guide(self, int(request.path[-1]))
        return pages.home(self) if request.path == "/" else pages.not_found(self)

    def _gone(self, how):
        if how in ("list", "home"):
            return redirect("/news/" if how == "list" else "/", 301 if self.plan.seed % 2 else 302)
        return pages.not_found(self, 200 if how == "soft" else int(how))

    def stamped(self, request, response):
        """Add the date and the validators, unless a cache has kept older ones."""
        if "Date" in response.headers:
            return response
        now = self.now + timedelta(seconds=self.requests)
        headers = response.headers | {"Date": format_datetime(now, usegmt=True)}
        if response.status == 200:
            key, checksum = (request.host, self.address_of(request), request.page), zlib.crc32(response.body)
            known, revision, since = self._revisions.get(key, (None, 0, None))
            if known != checksum:
                _, revision, since = self._revisions[key] = checksum, revision + 1, headers["Date"]
            headers |= {
                "none": {},
                "hash": {"ETag": f'"{checksum:x}"'},
                "revision": {"ETag": f'"{revision}"'},
                "date": {"Last-Modified": since},
            }[self.plan.validators]
        return response._replace(headers=headers)


def _is_unmodified(request, response):
    if "ETag" in response.headers:
        return request.headers.get("if-none-match") == response.headers["ETag"]
    since, modified = request.headers.get("if-modified-since"), response.headers.get("Last-Modified")
    return bool(since and modified) and parsedate_to_datetime(modified) <= parsedate_to_datetime(since)
