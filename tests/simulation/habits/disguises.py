"""What makes known entries look new, edited or gone, or new ones look known."""

import zlib

from tests.simulation import pages
from tests.simulation.habits.base import Event, Habit
from tests.simulation.habits.changes import a_place, move
from tests.simulation.messages import redirect
from tests.simulation.plans import one_of


def _ticks(site, pace):
    return site.run * 5 + (site.requests if pace == "request" else 0)


def _insert(shown, position, line):
    shown.lines.insert({"top": 0, "middle": 1, "bottom": len(shown.lines)}[position], line)


def _add_value(site, shown, name, value, position, line):
    """Show a value as a column of a list, beside a post's author, or as a line of an article."""
    if shown.position:
        (shown.first_cells if position == "top" and site.each != "post" else shown.cells)[name] = value
    else:
        _insert(shown, position, f"<p>{line}</p>")


class Pinned(Event):
    run: int = one_of(0, 2, 4)
    count: int = one_of(1, 2, 4)
    on_every_page: bool = one_of(False, True)

    def fits(self, plan, scenario):
        return not plan.latest_only and (scenario.each != "post" or self.count == 1)

    def happen(self, site):
        site.pinned = sorted(site.listed(), key=lambda entry: entry.rank)[: self.count]
        site.pins_every_page = self.on_every_page


class Bumped(Event):
    """An old entry moves to where the new ones are."""

    place: int = one_of(4, 7, -1)

    def fits(self, plan, scenario):
        return scenario.each != "post" and not plan.latest_only

    def happen(self, site):
        for entry in site.pick(self.place):
            entry.rank = site.now.timestamp()


class Reordered(Event):
    order: str = one_of("oldest", "newest", "title")

    def fits(self, plan, scenario):
        return not plan.latest_only and (scenario.each != "post" or self.order != "title")

    def happen(self, site):
        site.order = self.order


class TellingParameter(Habit):
    """Entries differ only in a parameter that is named like a token."""

    name: str = one_of("session_id", "sid", "ref", "utm_content", "PHPSESSID")

    def fits(self, plan, scenario):
        return scenario.each != "post" and plan.linked

    def prepare(self, site):
        site.address = f"/view?{self.name}={{}}"


class TokenInLinks(Habit):
    where: str = one_of("token", "k", "position", "jsessionid", "path")
    pace: str = one_of("day", "request")
    in_pager: bool = one_of(False, True)
    last_run = 1

    def fits(self, plan, scenario):
        return scenario.each != "post" and plan.linked

    def begin(self, site):
        if self.in_pager:
            site.look.pager_query = f"&token={zlib.crc32(bytes([site.run])):08x}"

    def dress(self, site, shown):
        token = f"{zlib.crc32(f'{_ticks(site, self.pace)} {shown.entry.number}'.encode()):08x}"
        path, mark, query = shown.link.partition("?")
        if self.where == "path":
            shown.link = f"/s/{token}{shown.link}"
        elif self.where == "jsessionid":
            shown.link = f"{path};jsessionid={token}{mark}{query}"
        else:
            parameter = f"pos={shown.position}" if self.where == "position" else f"{self.where}={token}"
            shown.link += ("&" if mark else "?") + parameter


class Moved(Event):
    place: int = a_place()
    count: int = one_of(1, 3, 12)
    status: int = one_of(301, 308)
    relinks: bool = one_of(True, False)

    def fits(self, plan, scenario):
        return scenario.each != "post" and plan.linked

    def happen(self, site):
        for entry in site.pick(self.place, self.count):
            move(site, entry, self.status, self.relinks)


class SiteMoves(Event):
    to: str = one_of("www.{}", "new-{}", "news.{}")
    status: int = one_of(301, 308)

    def happen(self, site):
        site.host = self.to.format(site.host)

    def answer(self, site, request, serve):
        if site.run < self.run or request.host == site.host:
            return serve(request)
        query = "&".join(map("=".join, request.query.items()))
        return redirect(site.origin + request.path + (query and f"?{query}"), self.status)


class StartUrlRespelled(Event):
    """The user writes the start URL in another way."""

    how: str = one_of("no slash", "fragment", "capitals", "query", "other path")

    def fits(self, plan, scenario):
        # Rows and posts at another address may be those of another list.
        return scenario.mode == "list" and (
            scenario.each == "page" or self.how not in ("query", "other path")
        )

    def happen(self, site):
        url = site.start_urls[0]
        site.start_urls[0] = {
            "no slash": url.rstrip("/"),
            "query": url + "?view=all",
            "other path": url.replace("/news/", "/latest/"),
            "fragment": url + "#top",
            "capitals": url.replace("site", "SITE"),
        }[self.how]


class TwoLists(Habit):
    """In `site` mode both are under one start URL."""

    def fits(self, plan, scenario):
        return scenario.each != "post" and not plan.latest_only

    def prepare(self, site):
        site.sections = ["news", "tenders"]
        site.start_urls = [f"{site.origin}/{name}/" for name in site.sections]


class Advert(Habit):
    """A line in every article, or in the frame, that keeps changing."""

    wording: str = one_of("advert", "most read")
    position: str = one_of("middle", "top", "bottom", "frame")
    markup: str = one_of(
        "<p>{}</p>", "<div>{}</div>", '<p><a href="/">{}</a></p>', '<p class="promo"><em>{}</em></p>'
    )
    pace: str = one_of("day", "request")
    differs_by_page: bool = one_of(False, True)
    last_run = 1

    def fits(self, plan, scenario):
        return plan.is_html if self.position == "frame" else scenario.each == "page"

    def _line(self, site, offset):
        places = site.words.places
        return self.markup.format(
            site.words[self.wording].format(places[(_ticks(site, self.pace) + offset) % len(places)])
        )

    def answer(self, site, request, serve):
        if self.position == "frame":
            site.look.banner = self._line(site, 0)
        return serve(request)

    def dress(self, site, shown):
        if self.position != "frame":
            _insert(shown, self.position, self._line(site, shown.entry.number * self.differs_by_page))


class Countdown(Habit):
    wording: str = one_of("closes", "left")
    position: str = one_of("top", "middle", "bottom")
    last_run = 1

    def fits(self, plan, scenario):
        return scenario.each != "post"

    def dress(self, site, shown):
        days = 400 + shown.entry.number - site.run * site.gap
        text = site.words[self.wording].format(days)
        _add_value(site, shown, "countdown", text, self.position, text)


class Counter(Habit):
    name: str = one_of("views", "score", "followers")
    position: str = one_of("top", "middle", "bottom")
    pace: str = one_of("day", "request")
    last_run = 1

    def dress(self, site, shown):
        number = shown.entry.number
        value = 10 * number + (1 + number % 3) * (site.run * 9 + _ticks(site, self.pace)) % 2000
        _add_value(site, shown, self.name, value, self.position, pages.labelled(site, self.name, value))


class NumberedRows(Habit):
    def fits(self, plan, scenario):
        return scenario.each == "row" and plan.form in ("table", "json")

    def dress(self, site, shown):
        shown.first_cells = {"position": shown.position} | shown.first_cells


class Badge(Habit):
    """The word "New" stands beside an entry's title for its first days."""

    markup: str = one_of(' <span class="badge">{}</span>', " <sup>{}</sup>", " <b>[{}]</b>")
    days: int = one_of(4, 6)

    @property
    def last_run(self):
        return self.days

    def fits(self, plan, scenario):
        return plan.is_html or scenario.each == "page"

    def dress(self, site, shown):
        if (site.now - shown.entry.published).days < self.days:
            shown.badge = self.markup.format(site.words["new"])


class RelativeDates(Habit):
    """A date reads "3 days ago" until it is old."""

    until: int = one_of(7, 30)
    has_stamp: bool = one_of(False, True)
    last_run = 1

    def fits(self, plan, scenario):
        return plan.dated and plan.is_html

    def dress(self, site, shown):
        days = (site.now - shown.entry.published).days
        if 1 < days < self.until:
            shown.date, shown.stamp = site.words["ago"].format(days), shown.stamp if self.has_stamp else None


class DatesRestyled(Event):
    style: str = one_of("words", "slashes", "iso")
    zones: tuple = one_of((None, None), (0, 2), (8, -5), (None, 0))  # before and after

    def fits(self, plan, scenario):
        return plan.dated

    def prepare(self, site):
        site.look.zone = self.zones[0]

    def happen(self, site):
        site.look.date_style, site.look.zone = self.style, self.zones[1]


class ColumnRenamed(Event):
    column: str = one_of("quantity", "status", "title", "reference")

    def fits(self, plan, scenario):
        return scenario.each == "row" and plan.form in ("table", "json")

    def happen(self, site):
        site.look.renamed = self.column


class GainsLink(Event):
    place: int = a_place()
    count: int = one_of(1, 3, 12)

    def fits(self, plan, scenario):
        return scenario.each == "row" and not plan.linked

    def happen(self, site):
        for entry in site.pick(self.place, self.count):
            entry.link = entry.path


class Redesign(Event):
    adds_line: bool = one_of(False, True)  # to every article
    form: str = one_of("", "bullets", "table")

    def fits(self, plan, scenario):
        return (plan.is_html or not self.form) and (
            scenario.each == "page" or not (self.adds_line or self.form)
        )

    def happen(self, site):
        site.look.theme, site.look.form = 1, self.form or site.look.form

    def dress(self, site, shown):
        if self.adds_line and site.look.theme:
            shown.lines.append(f"<p>{site.words['share']}</p>")
