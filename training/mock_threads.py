"""Writes threads, tickets and commented articles in many languages and markups.

The parts of post number n carry ``data-post``, ``data-who``, ``data-when`` and ``data-text`` attributes
with the value n. No feature reads them.
"""

from __future__ import annotations

from datetime import timedelta
from typing import TYPE_CHECKING

from .corpus import FOLDS
from .mock_articles import Writer
from .mock_post_text import POST_CLASSES, POST_PHRASES

if TYPE_CHECKING:
    from collections.abc import Iterator
    from datetime import datetime

    from .corpus import Label


# Layouts that the corpus lacks have a share of their own.
_KINDS = ("any",) * 13 + ("ticket", "ticket", "anonymous", "anonymous", "folded")
_NO_NAMES = ("Anonymous", "名無しさん", "風吹けば名無し", "无名氏", "ㅇㅇ", "Аноним", "Anonyme", "Guest")


def generated_discussions(count: int) -> Iterator[tuple[Label, str]]:
    for number in range(count):
        label, html = _DiscussionWriter(100_000 + number, _KINDS[number % len(_KINDS)]).discussion()
        yield label | {"id": f"discussion-{number}", "fold": number % len(FOLDS), "encoding": "utf-8"}, html


class _DiscussionWriter(Writer):
    """The template is drawn once for a page, and the values once for each post."""

    def __init__(self, seed: int, kind: str) -> None:
        super().__init__(seed)
        self.kind = kind
        pick = self.random.choice
        self.post_language = pick([self.language, pick(list(POST_PHRASES))])
        self.is_thread = self.maybe(0.45)
        self.people = [self.word("people") for _ in self.some(2, 9)]
        self.entries = pick([""] * 8 + ["teasers", "updates"])
        """Dated entries that are not posts: a front page's articles, or a live report's updates."""
        self.is_thread &= not self.entries
        if kind != "any":
            self.is_thread, self.entries = kind != "folded", ""
        self.authors: list[str] = []
        self.times: list[datetime] = []
        self.title_text = self.headline()
        self.draw_template()

    def draw_template(self) -> None:
        pick, is_opaque = self.random.choice, self.maybe(0.3)
        self.classes = {
            role: pick(["", f' class="c{role[::-1]}"']) if is_opaque else f' class="{pick(names.split("|"))}"'
            for role, names in POST_CLASSES.items()
        }
        if self.kind != "any" and self.maybe(0.5):
            self.classes = dict.fromkeys(self.classes, "")
        self.fixed = {kind: self.word(kind) for kind in POST_PHRASES[self.post_language]}
        self.fixed["label"] = self.phrase("published")
        self.buttons = list(dict.fromkeys(self.word("tools") for _ in self.some(0, 4)))
        self.shape = pick(["box"] * 6 + ["table", "row", "rows", "terms", "flat", "pair"])
        self.shape = "pair" if self.kind == "ticket" else self.shape
        self.tag = pick(["div", "div", "li", "article"])
        self.anchor = pick(["", "", "p", "post-", "c", "note_", "comment-", "#"])
        self.who_form = pick(["profile", "profile", "site", "b", "span", "cite", "h4", "plain"])
        self.when_form = pick(["span", "span", "time", "link", "link", "ago", "titled", "plain"])
        self.header = pick(
            ["line", "line", "by", "says", "blocks", "blocks", "date_first", "below", "split", "date_below"]
        )
        self.text_form = pick(["p", "p", "br", "bare", "pre" if self.shape == "pair" else "br"])
        chances = {
            "side": 0.5,
            "subject": 0.25,
            "signature": 0.35,
            "number": 0.4,
            "source": 0.12,
            "events": 0.15,
        }
        self.has = {
            part: self.maybe(chance * (1 if self.is_thread else 0.15)) for part, chance in chances.items()
        }
        self.has |= {"avatar": self.maybe(0.6), "rank": self.maybe(0.3), "side_last": self.maybe(0.25)}
        self.has |= {"nested": self.maybe(0.1 if self.is_thread else 0.5), "undated": self.maybe(0.03)}
        self.has |= {"header_button": self.maybe(0.15), "name_heading": self.maybe(0.25)}
        self.has |= {"quotes": self.maybe(0.25), "caption": self.maybe(0.6)}
        self.reference = pick(["#{}", "No.{}", "note{}", "c{} (link)", "Message {}", "r{}"])
        self.quote_form = pick(["inside", "above", "above", "linked"])
        if self.kind != "any" and self.maybe(0.6):
            self.anchor, self.buttons = "", []
            self.who_form, self.when_form = pick(["plain", "plain", "b"]), "plain"
            self.has = dict.fromkeys(self.has, False) | {"caption": self.has["caption"]}
        if self.kind == "anonymous":
            self.draw_anonymous_board()
        elif self.kind == "folded":
            self.shape, self.tag, self.header = "box", pick(["details", "div"]), pick(["by", "date_first"])
            self.has["subject"] = self.maybe(0.7)
        if self.shape == "pair":
            self.has |= {"side": False, "avatar": False}
            self.header = pick(["cells", "cells", "line"])

    def draw_anonymous_board(self) -> None:
        """Nearly every post has one name, and its header is a number, that name, a time and an id."""
        pick = self.random.choice
        self.people = [pick(_NO_NAMES)] * 6 + self.people[:1]
        self.header, self.shape = (
            pick(["numbered", "numbered", "folded"]),
            pick(["box", "box", "terms", "flat"]),
        )
        self.who_form, self.when_form = pick(["b", "span"]), pick(["span", "plain"])
        self.text_form = "br"
        self.fixed["formats"] = pick(
            ["%Y/%m/%d(%a) %H:%M:%S.31", "%m/%d/%y(%a)%H:%M:%S", "%Y-%m-%d %H:%M:%S"]
        )
        self.has = dict.fromkeys(self.has, False)
        self.buttons = self.buttons[:1]

    def word(self, kind: str) -> str:
        return self.random.choice(POST_PHRASES[self.post_language][kind])

    def discussion(self) -> tuple[Label, str]:
        site, count = self.phrase("sites"), self.random.choice([1, 1, 2, 2, 3, 3, 4, 5, 8, 14])
        heading = self.title(self.title_text)
        if self.is_thread:
            column = (
                heading + self.byline(self.people[0], True) * self.maybe(0.3) + self.tools() * self.maybe(0.3)
            )
            count = 1 if self.kind == "ticket" and self.maybe(0.15) else count
            column = (
                f"<h2>{self.phrase('menu')}</h2>" if self.kind == "ticket" and self.maybe(0.4) else column
            )
            is_ticket = self.shape == "pair" and self.maybe(0.7)
            column += self.ticket_fields() if is_ticket else ""
            if count > 1 and not is_ticket and self.maybe(0.25):
                opening = self.posts(1)
                inner = f"{opening.partition('>')[0]}>{column}{opening.partition('>')[2]}"
                column = inner if self.shape == "box" and self.maybe(0.4) else column + opening
                self.draw_template()
                column += f"<h3>{self.word(self.random.choice(['heading', 'replies']))}</h3>" * self.maybe(
                    0.6
                )
            column += self.posts(count) + self.history(count) * (is_ticket and self.maybe(0.7))
        elif self.entries:
            column = heading + self.notice() * self.maybe(0.5) + self.posts(count + 1)
            self.authors.clear()
        else:
            body = self.notice() if self.maybe(0.25) else self.body()[0]
            article = heading + self.byline(self.phrase("people"), self.maybe(0.8)) + self.box("body", body)
            article += self.article_footer() * self.maybe(0.3)
            article += self.closing() * self.maybe(0.4) + self.teasers("related") * self.maybe(0.3)
            count *= self.maybe(0.9)
            comments = f"<h3>{self.word('heading')}</h3>" * self.maybe(
                0.3 if self.kind == "folded" else 0.8
            ) + self.posts(count)
            comments = f"<div{self.classes['section']}>{comments}</div>" if self.maybe(0.8) else comments
            column = (
                self.box("article", article + comments)
                if self.maybe(0.3)
                else self.box("article", article) + comments
            )
        field = (
            f'<p class="{self.random.choice(["comment-form-author", "field"])}">{self.word("by")}<input></p>'
        )
        form = f"<h3>{self.word('tools')}</h3><p>{self.sentences(1)}</p>{field}<textarea></textarea>"
        form = f"<form{self.classes['section']}>{form}</form>"
        column += form * self.maybe(0.5) + self.teasers("related") * self.maybe(0.3)
        side = self.box("side", self.teasers("") + self.blurb()) * self.maybe(0.4)
        section = self.word("forum") if self.maybe(0.6 if self.is_thread else 0.05) else self.phrase("menu")
        frame = self.top(site) + self.trail(section, self.title_text)
        frame += self.box("", self.box("", column) + side) + self.bottom(site)
        frame = column if self.kind != "any" and self.maybe(0.3) else frame
        folders = (
            ["forum", "t", "issues", "view", "d", "bbs"] if self.is_thread else ["news", "blog", "p", "view"]
        )
        label = {
            "url": f"https://site.example/{self.random.choice(folders)}/{self.random.randrange(9999)}",
            "is_thread": self.is_thread,
            "authors": self.authors,
        }
        return (
            label,
            f'<html lang="{self.post_language}"><title>{self.title_text} - {site}</title><body>{frame}',
        )

    def ticket_fields(self) -> str:
        pairs = [(self.phrase("menu"), self.title_text)]
        options = "".join(f"<option>{self.word('ranks')}</option>" for _ in self.some(3, 9))
        is_editable = self.maybe(0.4)
        for _ in self.some(1, 5):
            pairs.append(
                (self.phrase("menu"), f"<select>{options}</select>" if is_editable else self.word("ranks"))
            )
        rows = "".join(f"<tr><th>{label}</th><td>{value}</td></tr>" for label, value in pairs)
        when = self.when.strftime(self.fixed["formats"])
        opened = f"<p>{self.phrase('published')}<b>{when}</b> {self.fixed['by']}<b>{self.people[0]}</b>.</p>"
        return f"<table>{rows}</table>" + opened * self.maybe(0.6)

    def history(self, count: int) -> str:
        """Write a ticket's log of changes, whose rows have a date and a user, and are no posts."""
        rows = "".join(f"<th>{self.phrase('menu')}</th>" for _ in range(3))
        for _ in self.some(1, count + 1):
            cells = (
                self.when.strftime(self.fixed["formats"]),
                self.random.choice(self.people),
                self.word("tools"),
            )
            rows += "</tr><tr>" + "".join(map("<td>{}</td>".format, cells))
        return f"<table><tr>{rows}</tr></table>"

    def article_footer(self) -> str:
        """Write the date, category and author in blocks of their own, which look much like a post's header."""
        parts = [self.phrase("published"), self.when.strftime(self.format), self.link(self.phrase("menu"))]
        parts += self.phrase("by"), self.link(self.phrase("people")), self.prose(1) * self.maybe(0.4)
        return self.box("info", "".join(map("<div>{}</div>".format, parts)))

    def posts(self, count: int, depth: int = 0) -> str:
        items = ""
        for _ in range(count):
            items += self.post(depth)
            if self.has["events"] and self.shape == "box" and self.maybe(0.4):
                event = f"{self.link(self.people[0])} {self.fixed['tools']} {self.when.strftime(self.fixed['formats'])}"
                items += f'<{self.tag} class="event" id="event-{len(items)}"><div>{event}</div></{self.tag}>'
        if self.shape == "pair" and self.has["caption"] and count:
            mark = f' data-post="{len(self.authors) - 1}"' * (count == 1)
            items = f'<tr{mark}><th colspan="3">{self.word("replies")}</th></tr>{items}'
        wrapper = {"row": "table", "rows": "table", "pair": "table", "terms": "dl"}.get(
            self.shape, "ol" if self.tag == "li" else "div"
        )
        return f"<{wrapper}>{items}</{wrapper}>"

    def post(self, depth: int) -> str:
        number, name = len(self.authors), self.random.choice(self.people)
        self.authors.append(name)
        self.when += timedelta(minutes=self.random.randrange(5, 4000))
        self.times.append(self.when)
        anchor = f"{self.anchor.strip('#')}{7000 + number * 3}"
        who = self.who(number, name)
        above, below = self.head(who, "" if self.has["undated"] else self.time(number, anchor), number)
        if self.entries == "teasers":
            above = f"<h2>{self.link(self.headline())}</h2>{above}"
        elif self.entries == "updates":
            above, below = (
                f"<div>{self.time(number, anchor)}</div>" + f"<h3>{self.headline()}</h3>" * self.has["rank"],
                "",
            )
        text = self.text(number, bool(depth or number) and not self.entries)
        below = self.extras() + below if self.entries != "updates" else ""
        side = (
            self.side(who)
            if self.has["side"] and not self.entries
            else '<img src="/a.png">' * self.has["avatar"]
        )
        mark = f' data-post="{number}"'
        root = (
            f' id="{anchor}"' * bool(self.anchor)
            + self.classes["entry" if self.entries else "post" if self.is_thread else "comment"]
            + mark
        )
        if self.shape == "table":
            return f"<table{root}><tr><td>{side}</td><td>{above}{text}{below}</td></tr></table>"
        if self.shape == "row":
            return f"<tr{root}><td>{side}</td><td>{above}{text}{below}</td></tr>"
        if self.shape == "rows":
            rows = f"<tr{root}><td>{above}</td></tr><tr{mark}><td>{side}</td><td>{text}</td></tr>"
            return rows + f"<tr{mark}><td>{below}</td></tr>"
        if self.shape == "pair":
            cells = above if above.startswith("<th") else f"<td>{above}</td>"
            start = root if self.has["number"] else mark
            return f'<tr{start}>{cells}</tr><tr{mark}><td colspan="3"{self.classes["text"]}>{text}</td></tr>'
        if self.shape == "terms":
            return f"<dt{root}>{above}</dt><dd{mark}>{text}</dd><dd{self.classes['tools']}{mark}>{below}</dd>"
        if self.shape == "flat":
            return f"<div{root}>{above}</div><div{mark}>{text}{below}</div><hr>"
        main = f"<div>{above}{text}{below}</div>" if side else above + text + below
        inner = main + side if self.has["side_last"] else side + main
        if self.has["nested"] and depth < 2 and self.maybe(0.35):
            inner += self.posts(self.random.choice([1, 1, 2]), depth + 1)
        return f"<{self.tag}{root}>{inner}</{self.tag}>"

    def who(self, number: int, name: str) -> str:
        mark = f'{self.classes["who"]} data-who="{number}"'
        if self.who_form == "profile":
            return f'<a href="/{"user/" * (len(self.title_text) % 2)}{name}"{mark}>{name}</a>'
        if self.who_form == "site":
            linked = f'<a href="https://home.example/">{name}</a>' if self.maybe(0.4) else name
            return f"<span{mark}>{linked}</span>"
        if self.who_form == "plain":
            return f'<i data-who="{number}"></i>{name}'
        return f"<{self.who_form}{mark}>{name}</{self.who_form}>"

    def time(self, number: int, anchor: str) -> str:
        shown, mark = (
            self.when.strftime(self.fixed["formats"]),
            f'{self.classes["when"]} data-when="{number}"',
        )
        ago = self.fixed["ago"].format(max(2, 23 - number))
        return {
            "span": f"<span{mark}>{shown}</span>",
            "time": f'<time datetime="{self.when.isoformat()}"{mark}>{shown}</time>',
            "link": f'<a href="#{anchor}"{mark}>{shown}</a>',
            "ago": f"<span{mark}>{ago}</span>",
            "titled": f'<span title="{self.when}"{mark}>{ago}</span>',
            "plain": f'<i data-when="{number}"></i>{shown}',
        }[self.when_form]

    def head(self, who: str, when: str, number: int) -> tuple[str, str]:
        """Return what stands above the text, and what stands below it."""
        fixed, box = self.fixed, f"<div{self.classes['head']}>{{}}</div>".format
        subject = f"<h4>{'Re: ' * bool(number)}{self.title_text}</h4>" * self.has["subject"]
        badges = f"<div>{self.word('ranks')}</div>" * (self.has["rank"] and self.maybe(0.6))
        badges += f"<div>{self.link(f'#{number + 1}')}</div>" * self.has["number"]
        badges += f"<span>{self.link(fixed['tools'])}</span>" * self.has["header_button"]
        if self.header == "cells":
            reference = self.reference.format(number + len(self.title_text) % 3 * 70)
            cells = self.link(reference), fixed["by"] + who, fixed["label"] + when
            return "".join(map("<th>{}</th>".format, cells)), ""
        if self.header in ("numbered", "folded"):
            name = f"<span>{number + 1:0{len(self.title_text) % 5}}</span> {who}"
            rest = f" {when} " + f"<span>ID:{self.random.getrandbits(36):x}</span>" * self.maybe(0.7)
            folded = f"<details open><summary>{name}</summary>{rest}</details>"
            return folded if self.header == "folded" else box(name + rest), ""
        above, below = {
            "line": (f"{who} {when}", ""),
            "by": (f"{fixed['by']}{who}{fixed['on']}{when}", ""),
            "date_below": (who, f"{self.link(f'#{number + 700}')} - {fixed['label']}{when}"),
            "says": (f"<div>{who}{fixed['says']}</div><div>{when}</div>", ""),
            "blocks": (f"<div>{who}</div>{badges}<div>{when}</div>", ""),
            "date_first": (f"{when} {fixed['by']}{who}", ""),
            "below": ("", f"{fixed['by']}{who} | {when}"),
            "split": (who, when),
        }[self.header]
        above = subject + box(above + badges * (self.header != "blocks"))
        return f"<summary>{above}</summary>" if self.tag == "details" else above, box(below)

    def side(self, who: str) -> str:
        joined = (self.when - timedelta(days=self.random.randrange(3, 3000))).strftime(self.fixed["formats"])
        name = who.replace("data-who", "data-copy")
        facts = (
            f"<h3>{name} {self.word('ranks')} {self.word('ranks')}</h3>"
            if self.has["name_heading"]
            else name,
            self.word("ranks"),
            f"{self.fixed['facts']}{self.random.randrange(4000)}",
            f"<dl><dt>{self.fixed['joined']}</dt><dd>{joined}</dd></dl>"
            if self.has["rank"]
            else self.fixed["joined"] + joined,
        )
        return f'<div{self.classes["side"]}><img src="/a.png">{"".join(map("<div>{}</div>".format, facts))}</div>'

    def sentences(self, most: int) -> str:
        comma, stop = POST_PHRASES[self.post_language]["marks"]
        found = (comma.join(self.word("clauses") for _ in self.some(1, 3)) for _ in self.some(1, most))
        return "".join(sentence[0].upper() + sentence[1:] + stop for sentence in found).strip()

    def text(self, number: int, may_be_short: bool) -> str:
        parts = [self.sentences(3) for _ in self.some(1, self.random.choice([1, 1, 2, 5]))]
        parts = [self.word("short")] if may_be_short and self.maybe(0.15) else parts
        parts += [self.word("short")] * self.maybe(0.1) + [self.link("https://link.example/a")] * self.maybe(
            0.05
        )
        mark = f' data-text="{number}"'
        if self.text_form == "bare":
            return "".join(f"<p{mark}>{part}</p>" for part in parts)
        html = "<br>".join(parts) if self.text_form == "br" else "".join(map("<p>{}</p>".format, parts))
        html = "<pre>{}</pre>".format("\n\n".join(parts)) if self.text_form == "pre" else html
        if number and self.header in ("numbered", "folded"):
            html = f"&gt;&gt;{number}<br>" * self.maybe(0.3) + html
        elif number and may_be_short and self.maybe(0.6 if self.has["quotes"] else 0.05):
            html = self.quotation(self.random.randrange(number)) + html
        html += "<pre>run --all\nexit 2</pre>" * self.maybe(0.05) + self.bullets() * self.maybe(0.04)
        source = f'<div class="raw hidden">{" ".join(parts)}</div>' * self.has["source"]
        return f"<div{self.classes['text']}{mark}>{html}</div>{source}"

    def quotation(self, number: int) -> str:
        name, when = self.authors[number], self.times[number].strftime(self.fixed["formats"])
        name = f'<a href="/user/{name}">{name}</a>' if self.quote_form == "linked" else name
        credit = f"{name}{self.fixed['on']}{when}{self.fixed['says'].rstrip(':：')}:"
        credit = f"<div{self.classes['quote']}>{credit}</div>"
        if self.quote_form == "inside":
            return f"<blockquote>{credit}{self.sentences(2)}</blockquote>"
        return f"{credit}<blockquote>{self.sentences(2)}</blockquote>"

    def extras(self) -> str:
        edited = (self.when + timedelta(days=1)).strftime(self.fixed["formats"])
        html = f"<div>{self.fixed['edited']}{edited}</div>" * self.maybe(0.06)
        if self.has["signature"] and self.maybe(0.5):
            html += f"<div{self.classes['signature']}>{self.sentences(1)}</div>"
        return html + f"<div{self.classes['tools']}>{' '.join(map(self.link, self.buttons))}</div>"
