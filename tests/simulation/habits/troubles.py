"""A site's bad days."""

from tests.simulation import pages
from tests.simulation.habits.base import Trouble
from tests.simulation.habits.changes import AddressReused, Deleted, a_place, delete, edit
from tests.simulation.messages import Dropped, answer, redirect
from tests.simulation.plans import HOLD_DAYS, a_run, one_of


def _failure(site, how):
    if how == "dropped":
        raise Dropped(site.host)
    if how == "404":
        return pages.not_found(site)
    return answer(" ") if how == "blank" else pages.apology(site, 200 if how == "message" else int(how))


def _cut(response, share):
    """Cut the body within its entries or its text."""
    body = response.body
    start, end = max(body.find(b"</h1>"), 0), max(body.rfind(b"</main>"), body.rfind(b'<div class="footer">'))
    return response._replace(body=body[: start + int(((len(body) if end < 0 else end) - start) * share)])


def _is_list_page(site, request, page):
    return site.section_of(request) == "news" and request.page == min(page, len(site.paged()))


class Down(Trouble):
    lasts: int = one_of(1, 2, 4)
    part: str = one_of("site", "later pages", "articles")
    how: str = one_of("500", "dropped", "403", "404", "blank", "message")
    withholds = True

    def fits(self, plan, scenario):
        # Such answers, if they last, say that the entries are gone or that the list ends sooner.
        is_believable = self.how in ("404", "blank", "message") and (
            (self.lasts - 1) * scenario.gap >= HOLD_DAYS or (self.part == "later pages" and self.lasts > 2)
        )
        has_part = {"site": True, "later pages": plan.is_paged, "articles": scenario.each == "page"}[
            self.part
        ]
        return has_part and not is_believable

    def spoil(self, site, request):
        entry = site.entry_at(request)
        if not {"site": True, "later pages": request.page > 1, "articles": entry}[self.part]:
            return None
        site.spoiled.add(entry)
        return _failure(site, self.how)


class NewEntryFails(Trouble):
    """A new entry is listed, but its page fails for a long time."""

    lasts: int = one_of(6, 2, 12)
    how: str = one_of("500", "404", "dropped", "blank")
    adds = True

    def fits(self, plan, scenario):
        return scenario.each == "page" and not plan.latest_only

    def begin(self, site):
        if site.run == self.run:
            site.notes[self] = site.publish()

    def spoil(self, site, request):
        return _failure(site, self.how) if site.entry_at(request) is site.notes[self] else None


class NotFoundOnce(Trouble):
    """An article's address says "not found" to one request."""

    place: int = a_place()

    def fits(self, plan, scenario):
        return scenario.each == "page"

    def spoil(self, site, request):
        if self in site.notes or site.entry_at(request) not in site.pick(self.place):
            return None
        site.notes[self] = True
        return pages.not_found(site)


class TextWithheld(Trouble):
    """Articles answer with status 200, and without their text."""

    how: str = one_of("paywall", "teaser", "apology", "apology under title", "cut", "other article")
    everywhere: bool = one_of(True, False)
    place: int = a_place()
    lasts: int = one_of(1, 3)
    withholds = True

    def fits(self, plan, scenario):
        # One page that stays short has been confirmed as an edit.
        return scenario.each == "page" and scenario.recheck and (self.everywhere or self.lasts == 1)

    def spoil(self, site, request):
        entry, chosen = site.entry_at(request), site.pick(self.place)
        if not entry or entry.deleted or not (self.everywhere or entry in chosen):
            return None
        shown = site.show(entry)
        if self.how == "other article":
            other = next((other for other in site.listed() if other not in chosen), entry)
            if other is entry:
                return None
            response = redirect(other.path)
        elif self.how == "apology":
            response = pages.apology(site)
        elif self.how == "cut":
            response = _cut(pages.article(site, shown), 0.4)
        else:
            start = f"<p>{entry.values['first']}</p>"
            shown.lines = {
                "paywall": [start, f'<div class="paywall"><p>{site.words["paywall"]}</p></div>'],
                "teaser": [start],
                "apology under title": [f"<p>{site.words['apology']}</p>"],
            }[self.how]
            response = pages.article(site, shown)
        site.spoiled.add(entry)
        site.must_warn |= self.everywhere and site.run == self.run and len(site.spoiled) > 3
        return response


class StaleCopy(Trouble):
    """A cache serves pages as they were two runs ago. An entry has been edited since, and another added."""

    run: int = one_of(3, 4, 6, 9)
    part: str = one_of("everything", "first page", "second page", "articles")
    says_age: bool = one_of(True, False)
    place: int = a_place()
    adds = True

    def fits(self, plan, scenario):
        # A copy that does not say its age shows a removed entry just as if it had come back.
        revives = any(isinstance(h, Deleted | AddressReused) and h.run == self.run - 1 for h in plan.habits)
        has_part = {"second page": plan.is_paged, "articles": scenario.each == "page"}.get(self.part, True)
        return has_part and (self.says_age or not revives)

    def begin(self, site):
        if site.run == self.run - 1:
            for entry in site.pick(self.place):
                edit(site, entry, "quantity" if site.each == "row" else "sentence")
        elif site.run == self.run:
            site.publish()

    def observe(self, site):
        if site.run != self.run - 2:
            return
        lists = [f"/news/?page={n + 1}" for n in range(len(site.paged()))]
        articles = [entry.path for entry in site.listed()]
        addresses = {
            "everything": lists + articles,
            "first page": lists[:1],
            "second page": lists[1:2],
            "articles": articles,
        }[self.part]
        site.notes[self] = {
            (site.address_of(request), request.page): site.stamped(request, site.serve(request))
            for request in map(site.request_for, addresses)
        }

    def spoil(self, site, request):
        old = site.notes[self].get((site.address_of(request), request.page))
        if not old:
            return None
        today = site.stamped(request, redirect("/")).headers["Date"]
        return old._replace(
            headers=old.headers | ({"Age": str(2 * site.gap * 86400)} if self.says_age else {"Date": today})
        )


class ListCut(Trouble):
    """A list page ends in mid-markup."""

    run: int = a_run(0)
    page: int = one_of(1, 2, 3)
    share: float = one_of(0.6, 0.3, 0.45, 0.8)

    def spoil(self, site, request):
        return _cut(site.serve(request), self.share) if _is_list_page(site, request, self.page) else None


class ListShort(Trouble):
    """A list or thread is well formed, but for a day it has only its first entries."""

    count: int = one_of(2, 3, 5)

    def spoil(self, site, request):
        return (
            site.list_page("news", 1, site.listed()[: self.count])
            if _is_list_page(site, request, 1)
            else None
        )


class PagerLoops(Trouble):
    """A later page leads back to the first."""

    run: int = a_run(0)
    how: str = one_of("redirect", "copy")
    lasts: int = one_of(1, 2)

    def fits(self, plan, scenario):
        return plan.is_paged

    def spoil(self, site, request):
        if site.section_of(request) != "news" or request.page < 2:
            return None
        site.must_warn = True
        return redirect("/news/") if self.how == "redirect" else site.list_page("news", 1)


class ShiftsWhileRead(Trouble):
    """An entry of a list page is deleted once that page is served, so that another moves up unseen."""

    run: int = a_run(0)
    page: int = one_of(1, 2)
    count: int = one_of(1, 2)

    @property
    def deletes(self):
        return self.count

    def fits(self, plan, scenario):
        return plan.is_paged

    def spoil(self, site, request):
        if self in site.notes or not _is_list_page(site, request, self.page):
            return None
        response = site.serve(request)
        site.notes[self] = delete(site, (request.page - 1) * site.plan.page_size + 1, self.count)
        return response
