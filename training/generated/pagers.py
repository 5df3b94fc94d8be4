"""Made-up pages with a pager, and with the things that are mistaken for one."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from scrapy_autoextract.extraction.document.page import parse

from ..examples import NO_FOLD, PagerExample, canonical
from .pager_styles import MORE, STYLES, pick_words
from .pages import article, whole_page
from .records import LAYOUTS, fill
from .writer import Writer

if TYPE_CHECKING:
    from collections.abc import Iterator

_SITE = "https://site.example"
_MARK = "k0"
"""The id of each control that leads to the next page. No feature depends on it."""
# The first page's address, and that of the others: by page number, from 0, by offset, counted down, or by cursor.
_ADDRESSES = """/{s}/ /{s}/page/{n}/
/ /page/{n}/
/{s} /{s}?page={n}
/{s}?page=1 /{s}?page={n}
/{s} /{s}?page={zero}
/{s}/ /{s}/index_{n}.html
/{s}/index.html /{s}/index_{zero}.html
/{s}/ /{s}/list_7_{n}.html
/{s}/ /{s}/{n}/
/{s}/ /archives/{n}
/{s}.htm /{s}/{down}.htm
/forum-12-1.html /forum-12-{n}.html
/list.php?c=3 /list.php?c=3&{key}={n}
/list.php?c=3 /list.php?c=3&start={offset}
/list.php?c=3 /list.php?c=3&{key}={offset}&size=20
/{s} /{s}/{offset}
/{s}/ /search.do?cat=4&pageNo={n}&sort=date
/{s}-1/ /{s}-all-1/?page={n}
/a.html /{s}{cursor}.html
/{s}/a.html?page=1 /{s}/a{cursor}.html?page={n}
/{s}/a.html?page=1 /{s}/{cursor}.html?page={n}
/{s}/1-20/all.html /{s}/{range}/all.html
/{s} /{s}?after={cursor}
/{s} /{s}?{key}={cursor}
/#/{s} /#/{s}?page={n}""".splitlines()
_MISLEADING = (
    "Next steps|Next 5 years|More news|More|Older adults|Older people|Next|Weitere Informationen|Next page of history"
    "|下一个|更多|查看更多|次へ|Load more|Show more|More local jobs|Next page|下一页"
)


def generated_pagers(count: int) -> Iterator[PagerExample]:
    for seed in range(count):
        w = Writer(1_000_000 + seed)
        pager, is_list = _Pager(w), seed % 7 > 0
        if is_list:
            markup = w.maybe(0.85, pager.markup())
            path, main = pager.address(pager.page), _listing(w, markup * (markup[:5] != "<link"))
        else:
            markup, path = "", "/" + w.entry_url().lstrip("./")
            main = _post(w, path)
        html = whole_page(
            w, w.words(1, 3), w.maybe(0.2, _distractor(w)) + main + w.maybe(0.25, _distractor(w)), is_list
        )
        if markup.startswith("<link"):
            html = html.replace("</head>", markup + "</head>")
        is_marked = f'id="{_MARK}"' in markup
        tree = parse(html, None if w.chance(0.03) else _SITE + path)
        url = (
            canonical(tree.absolute(pager.address(pager.page + 1)))
            if is_marked and pager.mode == "address"
            else None
        )
        controls = frozenset(node for node, name in tree.with_attr("id").items() if name == _MARK)
        yield PagerExample("generated", NO_FOLD, tree, url, controls)


class _Pager:
    def __init__(self, w: Writer) -> None:
        self._w = w
        self.mode = w.pick("address address address address script script submit listener listener")
        self.pages = w.choice([1, 2, 2, 3, 4, 5, 8, 13, 40, 250])
        self.page = w.choice(
            [1, 1, min(2, self.pages), w.randint(1, self.pages), min(10, self.pages), self.pages, self.pages]
        )
        self._first, self._other = w.choice(_ADDRESSES).split()
        self._names = {"s": w.slug(), "key": w.choice(["p", "pn", "pageIndex", w.slug()])}
        self._style = w.choice(STYLES[self.mode])
        self._has_roles, self._has_rel, self._has_titles = w.chance(0.45), w.chance(0.2), w.chance(0.2)
        self._script = w.choice(
            [
                ' href="javascript:goPage({})"',
                ' href="#" onclick="turn({});return false"',
                " href=\"javascript:__doPostBack('ctl00$Grid','Page${}')\"",
                " href=\"javascript:__doPostBack('ctl00$Pager$ctl0{}','')\"",
                ' href="javascript:;" data-page="{}"',
            ]
        )

    def address(self, page: int) -> str:
        is_first = page == 1 or self.mode != "address"
        offset = 20 * (page - 1)
        return (self._first if is_first else self._other).format(
            n=page,
            zero=page - 1,
            offset=offset,
            down=self.pages + 1 - page,
            range=f"{offset + 1}-{offset + 20}",
            cursor=f"c{page * 7919:x}Qz",
            **self._names,
        )

    def markup(self) -> str:
        w, page, pages = self._w, self.page, self.pages
        name = w.name("pagination pager pages paging page-nav")
        if self.mode == "address" and w.chance(0.16):
            return self._declared() if w.chance(0.6) else self._select()
        if w.chance(0.13):
            more = self._link(w.choice(MORE.split("|")), page + 1, "load-more") if page < pages else ""
            return self._wrapped(more, w.name("more load-more actions"))
        words = pick_words(w, with_icons="value=" not in self._style.link)
        has_numbers = "cursor" not in self._other and w.chance(0.72)
        # An icon with no name says nothing, and neither does an unknown word with nothing else to go on.
        has_arrows, has_ends = not has_numbers or w.chance(0.7), w.chance(0.4)
        is_by_block, size = has_numbers and w.chance(0.12), w.choice([5, 10, 10, max(page, 4)])
        start = (page - 1) // size * size + 1
        onward = start + size if is_by_block else page + 1
        parts = [
            self._arrow(words.first, 1, "first") * has_ends,
            self._arrow(words.previous, start - 1 if is_by_block else page - 1, "prev") * has_arrows,
            self._numbers(range(start, start + size) if is_by_block or w.chance(0.25) else None)
            * has_numbers,
            self._arrow(words.next, onward, "next") * has_arrows,
            self._arrow(words.last, pages, "last") * has_ends,
        ]
        if not has_numbers and w.chance(0.2):
            parts.reverse()
        total = 20 * pages - 3
        shown = f"{20 * page - 19}–{min(20 * page, total)} of {total}"
        info = w.choice(
            [
                f"Page {page} of {pages}",
                f"共{total}条 第{page}/{pages}页",
                shown,
                f"Total {total}",
                f"{page} / {pages}",
            ]
        )
        query = w.pick("limit={} start=0&show={} page=1&size={}")
        labels = zip((10, 50, 100), w.choice([("10", "50", "100"), ("fewer", "more", "all")]), strict=True)
        sizes = "".join(f'<a href="?{query.format(count)}">{label}</a> ' for count, label in labels)
        pager = (
            w.maybe(0.3, f"<span>{info}</span> ") + self._wrapped("".join(parts), name) + w.maybe(0.3, sizes)
        )
        pager = f"<div>{pager}</div>"
        return f'<form method="post">{pager}</form>' if self.mode == "submit" else pager

    def _declared(self) -> str:
        return f'<link id="{_MARK}" rel="next" href="{self.address(self.page + 1)}">' * (
            self.page < self.pages
        )

    def _select(self) -> str:
        options = (
            f'<option value="{self.address(n)}"{" selected" * (n == self.page)}'
            + f' id="{_MARK}"' * (n == self.page + 1)
            + f">{n}</option>"
            for n in range(1, self.pages + 1)
        )
        return f"<select>{''.join(options)}</select>"

    def _wrapped(self, items: str, name: str) -> str:
        return self._style.wrapper.format(items, name=name)

    def _numbers(self, block: range | None) -> str:
        w, page, pages = self._w, self.page, self.pages
        reach, is_ranged = w.randint(1, 4), w.chance(0.1)
        shown = block or sorted({*range(page - reach, page + reach + 1), *[1, pages] * w.chance(0.5)})
        items, previous = [], 0
        for number in (number for number in shown if 1 <= number <= pages):
            label = f"{20 * number - 19}–{20 * number}" if is_ranged else str(number)
            if previous and number > previous + 1:
                items.append(self._style.disabled.format(label="…", role=""))
            if number == page:
                items.append(self._style.current.format(label=label, go=self._go(page)))
            else:
                items.append(self._link(label, number, ""))
            previous = number
        if block and previous < pages:
            items.append(self._link("...", previous + 1, ""))
        return "".join(items)

    def _arrow(self, label: str, page: int, role: str) -> str:
        if page != self.page and 1 <= page <= self.pages:
            return self._link(label, page, role)
        if self.mode == "address" and self._w.chance(0.25):
            return self._link(label, self.page, role)
        return self._w.maybe(
            0.6, self._style.disabled.format(label=label, role=f' class="{role}"' * self._has_roles)
        )

    def _link(self, label: str, page: int, role: str) -> str:
        # "Last" leads to the next page only by chance.
        is_right = page == self.page + 1 and role != "last"
        go = f' id="{_MARK}"' * is_right + self._go(page)
        go += ' rel="next"' * (self._has_rel and is_right and self.mode == "address")
        go += f' aria-label="{role} page"' * (self._has_titles and role.isalpha())
        return self._style.link.format(
            label=label, go=go, role=f' class="{role}"' * bool(self._has_roles and role)
        )

    def _go(self, page: int) -> str:
        if self.mode == "address":
            return f' href="{self.address(page)}"'
        if self.mode == "script":
            return self._script.format(page)
        if self.mode == "submit":
            return f' name="p{page}"'
        return ' href="#"' if self._style in STYLES["address"] else ""


def _listing(w: Writer, pager: str) -> str:
    wrapper, template = w.choice(LAYOUTS)(w)
    if w.chance(0.1):
        # A thread's own pages, beside its title.
        pages = w.choice(["{url}?page=N", "{url}/page/N/"])
        links = " ".join(f'<a href="{pages.replace("N", number)}">{number}</a>' for number in "123")
        template = template.replace(
            "{title}</a>", f"{{title}}</a> <span{w.name('pages pagenav')}>{links}</span>", 1
        )
    if w.chance(0.08):
        template = template.replace("{summary}", f"{{summary}} <button>{w.choice(MORE.split('|'))}</button>")
    templates = [template] * w.choice([2, 3, 5, 8, 10, 10, 15, 20])
    if w.chance(0.25):
        place = w.choice([-1, -1, w.randrange(len(templates))])
        templates[place] = template.replace("{title}", w.choice(_MISLEADING.split("|")))
    entries = wrapper.format("".join(fill(w, each, w.entry_url()) for each in templates))
    if w.chance(0.15):
        entries = re.sub(r"<a [^>]*>|</a>", "", entries)
    more = f'<p><a href="{w.section_url()}">{w.choice(MORE.split("|")[2:])}</a></p>'
    heading = f"<h1>{w.words(1, 2)}</h1>" + w.maybe(0.08, more)
    return heading + w.maybe(0.15, pager) + entries + (pager or w.maybe(0.3, more))


def _post(w: Writer, path: str) -> str:
    words = pick_words(w, with_icons=True)
    if "age" in words.next or "页" in words.next:
        words = words._replace(next="Next")
    # Posts are often numbered one after the other.
    neighbour = re.sub(r"\d+(?=\D*$)", lambda number: str(int(number[0]) + 1), path)
    onward = neighbour if neighbour != path and w.chance(0.6) else w.entry_url()
    rel = w.maybe(0.4, ' rel="next"')
    links = (
        w.maybe(0.7, f'<a href="{w.entry_url()}">{words.previous}</a>')
        + f' <a{rel} href="{onward}">{words.next}</a>'
    )
    return article(w, w.title()) + w.maybe(0.7, f"<div{w.name('post-nav pagination pager')}>{links}</div>")


def _distractor(w: Writer) -> str:
    words = pick_words(w, with_icons=True)
    control = w.choice(["<button{}>{}</button>", '<a href="#"{}>{}</a>', "<div{}>{}</div>"])
    arrows = control.format(' class="prev"', words.previous) + control.format(' class="next"', words.next)
    slides = "".join(
        f'<div><a href="{w.entry_url()}"><img src="/s.jpg">{w.title()}</a></div>' for _ in range(3)
    )
    dots = '<span class="active">1</span><span>2</span><span>3</span>'
    weeks = "".join(
        "<tr>"
        + "".join(
            f'<td><a href="/2024/05/{day}/">{day}</a></td>' if w.chance(0.3) else f"<td>{day}</td>"
            for day in range(week, week + 7)
        )
        + "</tr>"
        for week in (1, 8, 15, 22)
    )
    facets = "".join(f'<li><a href="?f={w.slug()}&page=1">{w.words(1, 2)}</a></li>' for _ in range(5))
    years = "<b>2022</b> " + " ".join(f'<a href="?year={year}">{year}</a>' for year in (2023, 2024))
    more = control.format("", w.choice(MORE.split("|")[1:]))
    return w.choice(
        [
            f'<div class="{w.pick("carousel slider swiper gallery")}">{slides}{w.maybe(0.5, dots)}{arrows}</div>',
            f'<div class="calendar"><table>{weeks}</table><a href="/2024/06/">{words.next}</a></div>',
            f"<aside{w.name('filter facets')}><ul>{facets}</ul>{more}</aside>",
            f"<div{w.name('years tabs')}>{years}</div>",
        ]
    )
