"""Writes small labelled pages of the kinds that corpora lack: short notices, tables, old markup, CJK text."""

from __future__ import annotations

import random
import re
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from .corpus import FOLDS
from .mock_text import CLASSES, PHRASES

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from .corpus import Label

_SEMANTIC_TAGS = {"top": "header", "menu": "nav", "article": "article", "side": "aside", "bottom": "footer"}


def generated_pages(count: int) -> Iterator[tuple[Label, str]]:
    for number in range(count):
        writer = Writer(number)
        label, html = writer.random.choices([writer.page, writer.fragment, writer.frame], [14, 4, 2])[0]()
        yield label | {"id": f"generated-{number}", "fold": number % len(FOLDS), "encoding": "utf-8"}, html


class Writer:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.language = self.random.choice(["zh", "zh", "zh", "en", "en", "ja"])
        self.style = self.random.choice(["semantic", "named", "named", "opaque", "tables"])
        self.when = datetime(2015, 1, 1) + timedelta(seconds=self.random.randrange(300_000_000))
        self.format = self.phrase("formats")

    def page(self) -> tuple[Label, str]:
        title, site, section = self.headline(), self.phrase("sites"), self.phrase("menu")
        author = self.phrase("people") if self.maybe(0.6) else None
        site = author if author and self.maybe(0.12) else site
        is_dated, is_thread = self.maybe(0.88), self.maybe(0.08)
        body, content = self.thread(author) if is_thread else self.body()
        byline = "" if is_thread else self.byline(author, is_dated)
        after = [
            self.closing() * self.maybe(0.6),
            self.tools() * self.maybe(0.5),
            self.steps() * self.maybe(0.4),
        ]
        self.random.shuffle(after)
        inner = self.maybe(0.3) and not is_thread
        article = (
            self.title(title) + byline + self.box("body", body + after[0] * inner) + "".join(after[inner:])
        )
        below = self.teasers("related") * self.maybe(0.5) + self.comments() * (
            self.maybe(0.3) and not is_thread
        )
        column = (
            self.box("article", article + below) if self.maybe(0.3) else self.box("article", article) + below
        )
        columns = [self.box("", column), self.box("side", self.teasers("") + self.blurb()) * self.maybe(0.55)]
        self.random.shuffle(columns)
        frame = self.top(site) + self.trail(section, title) + self.box("", "".join(columns))
        frame += self.bottom(site)
        mark = self.random.choice([" - ", "_", " | ", "-"])
        named = [[title, site]] * 4 + [[site]] * 2
        named += [title], [title, section, site], [site, title], [section, site]
        head = f"<title>{mark.join(self.random.choice(named))}</title>"
        head += f'<meta property="og:site_name" content="{site}">' * self.maybe(0.3)
        if self.maybe(0.3):
            head += f'<meta property="og:title" content="{mark.join(self.random.choice(named))}">'
        label: Label = {
            "url": f"https://site.example/{self.random.randrange(9999)}.html",
            "title": title,
            "author": author,
        }
        label |= {"content": content, "dates": [str(self.when.date())] * (is_dated or is_thread)}
        return label, f'<html lang="{self.language}"><head>{head}</head><body>{frame}</body></html>'

    def fragment(self) -> tuple[Label, str]:
        """Write a body with little or nothing round it, as feeds and hand-written pages have."""
        title, (html, content) = self.headline(), self.body()
        if self.maybe(0.5):
            html = "".join(f"<p>{self.prose(self.random.choice([1, 1, 2]))}</p>" for _ in self.some(1, 3))
            content = re.sub("<[^>]*>", " ", html)
        heading = self.title(title) * self.maybe(0.5)
        html = heading + (self.box("body", html) if self.maybe(0.5) else html)
        html = f"<title>{title}</title>" * self.maybe(0.4) + html + self.bottom("") * self.maybe(0.15)
        return {"url": None, "title": title if title in html else None, "content": content}, html

    def frame(self) -> tuple[Label, str]:
        """Write a page whose body is missing, so that the models learn that none may be there."""
        site, title = self.phrase("sites"), self.headline()
        middle = self.box("article", self.title(title) + self.byline(None, False)) * self.maybe(0.4)
        side = self.box("side", self.teasers("")) * self.maybe(0.3)
        html = f"<title>{site}</title>{self.top(site)}{middle}{side}{self.bottom(site) * self.maybe(0.9)}"
        return {"url": None, "content": ""}, html

    # Words

    def maybe(self, chance: float) -> bool:
        return self.random.random() < chance

    def phrase(self, kind: str) -> str:
        return self.random.choice(PHRASES[self.language][kind])

    def some(self, least: int, most: int) -> range:
        return range(self.random.randint(least, most))

    def headline(self) -> str:
        return self.phrase("topics") + self.phrase("events")

    def prose(self, most: int = 3) -> str:
        comma, stop = PHRASES[self.language]["marks"]
        sentences = (comma.join(self.phrase("clauses") for _ in self.some(1, 3)) for _ in self.some(1, most))
        return "".join(sentence[0].upper() + sentence[1:] + stop for sentence in sentences).strip()

    def other_date(self, least: int = -200, most: int = 200) -> str:
        return (self.when + timedelta(days=self.random.randint(least, most), minutes=97)).strftime(
            self.format
        )

    def link(self, text: str) -> str:
        return f'<a href="/{self.random.randrange(9999)}.html">{text}</a>'

    def name(self, role: str) -> str:
        if role in CLASSES and self.style != "opaque" and self.maybe(0.4 if self.style == "tables" else 0.8):
            return f' class="{self.random.choice(CLASSES[role].split("|"))}"'
        return f' class="x{self.random.randrange(99)}"' * self.maybe(0.6)

    def box(self, role: str, inner: str) -> str:
        if self.style == "tables" and self.maybe(0.8):
            return f"<table><tr><td{self.name(role)}>{inner}</td></tr></table>"
        tag = _SEMANTIC_TAGS.get(role, "div") if self.style == "semantic" else "div"
        return f"<{tag}{self.name(role)}>{inner}</{tag}>"

    # The article

    def title(self, text: str) -> str:
        tag = "h1" if self.style == "semantic" else self.random.choice(["h1", "h1", "h2", "h3", "", ""])
        return f"<{tag}{self.name('title')}>{text}</{tag}>" if tag else self.box("title", self.bold(text))

    def bold(self, text: str) -> str:
        return self.random.choice(["{}", "<b>{}</b>", '<span style="font-size:22px">{}</span>']).format(text)

    def byline(self, author: str | None, is_dated: bool) -> str:
        parts = [self.phrase("extras") for _ in self.some(0, 2)]
        if author:
            parts.append(self.phrase("by") + (self.link(author) if self.maybe(0.3) else author))
        if is_dated:
            parts.append(self.phrase("published") + self.when.strftime(self.format))
            parts += [self.phrase("updated") + self.other_date(1, 60)] * self.maybe(0.15)
        self.random.shuffle(parts)
        shape = self.random.choice(["<span>{}</span> ", "{} &nbsp; ", "<div>{}</div>", "{} | "])
        return self.box("info", "".join(map(shape.format, parts)))

    def body(self) -> tuple[str, str]:
        kinds = [self.paragraphs] * 5 + [
            self.notice,
            self.notice,
            self.bullets,
            self.table,
            self.code,
            self.pictures,
        ]
        html = "".join(self.random.choice(kinds)() for _ in self.some(1, self.random.choice([1, 1, 3])))
        if self.language == "zh" and self.maybe(0.2):
            html += (
                f'<p align="right">{self.phrase("sites")}</p><p align="right">{self.other_date(-5, 0)}</p>'
            )
        if self.maybe(0.12):
            html += f'<p><a href="/files/{self.random.randrange(99)}.pdf">{self.headline()}.pdf</a></p>'
        return html, re.sub("<[^>]*>", " ", html)

    def paragraphs(self) -> str:
        shapes = ["<p>{}</p>"] * 3 + [
            "{}<br><br>",
            "<div>{}</div>",
            "<section><p><span>{}</span></p></section>",
        ]
        shape, parts = self.random.choice(shapes), []
        for _ in self.some(2, 6):
            parts += [f"<h3>{self.headline()}</h3>"] * self.maybe(0.1)
            block = shape.format((self.other_date(-20, 20) + " ") * self.maybe(0.12) + self.prose())
            parts.append(f"<div><div>{block}</div></div>" if self.maybe(0.08) else block)
        return "".join(parts)

    def notice(self) -> str:
        return f"<p>{self.prose(1)} {self.link(self.phrase('topics')) * self.maybe(0.3)}</p>"

    def bullets(self) -> str:
        return "<ul>{}</ul>".format("".join(f"<li>{self.phrase('clauses')}</li>" for _ in self.some(3, 8)))

    def table(self) -> str:
        cells: list[Callable[[], object]] = [
            lambda: self.phrase("topics"),
            lambda: self.phrase("people"),
            lambda: self.random.randrange(999),
        ]
        columns = [self.random.choice([*cells, self.other_date]) for _ in self.some(2, 5)]
        rows = ("".join(f"<td>{cell()}</td>" for cell in columns) for _ in self.some(3, 10))
        return "<table>{}</table>".format("".join(f"<tr>{row}</tr>" for row in rows))

    def code(self) -> str:
        lines = "\n".join(f"step_{number} = run(config, {number})" for number in self.some(1, 9))
        return f"{self.notice()}<pre><code>{lines}</code></pre>"

    def pictures(self) -> str:
        return "".join(f'<p><img src="/{n}.jpg"></p><p>{self.phrase("clauses")}</p>' for n in self.some(1, 4))

    def thread(self, starter: str | None) -> tuple[str, str]:
        texts, posts = [self.prose(2) for _ in self.some(2, 7)], []
        for number, text in enumerate(texts):
            who = self.phrase("people") if number else starter or ""
            when = self.other_date(number, number) if number else self.when.strftime(self.format)
            head = f'<div class="user">{self.link(who)}</div><div class="time">{when} #{number + 1}</div>'
            posts.append(
                f'<div class="post">{head}<div class="message">{text}</div>{self.link(self.phrase("reply"))}</div>'
            )
        return "".join(posts), "\n".join(texts)

    # The furniture

    def top(self, site: str) -> str:
        logo = self.random.choice(["<h1>{}</h1>", "<div>{}</div>", "<div>{}</div>", '<img src="/logo.png">'])
        today = f"<div>{self.other_date(1, 400)}</div>" * self.maybe(0.2)
        item = self.random.choice(["<li>{}</li>", "{} "])
        menu = "".join(item.format(self.link(self.phrase("menu"))) for _ in self.some(3, 12))
        brand = logo.format(f'<a href="/">{site}</a>' if self.maybe(0.6) else site)
        return self.box(
            "top", today + brand + self.box("menu", f"<ul>{menu}</ul>" if "<li" in item else menu)
        )

    def trail(self, section: str, title: str) -> str:
        steps = [self.link(PHRASES[self.language]["menu"][0]), self.link(section), *[title] * self.maybe(0.2)]
        heading = self.random.choice(["<h2>{}</h2>", "<h1>{}</h1>", "<div>{}</div>"]).format(section)
        return self.box("trail", self.phrase("trail") + " &gt; ".join(steps)) * self.maybe(
            0.6
        ) + heading * self.maybe(0.2)

    def tools(self) -> str:
        return self.box("tools", " ".join(self.link(self.phrase("tools")) for _ in self.some(1, 4)))

    def closing(self) -> str:
        return self.random.choice(["<p>{}</p>", "<div>{}</div>"]).format(self.phrase("closing"))

    def steps(self) -> str:
        steps = PHRASES[self.language]["steps"]
        return self.box("", "".join(f"<p>{step}{self.link(self.headline())}</p>" for step in steps))

    def teasers(self, role: str) -> str:
        is_dated, is_signed, has_summary = self.maybe(0.5), self.maybe(0.2), self.maybe(0.25)
        items = "".join(
            f"<li>{self.link(self.headline())}{f' <span>{self.other_date()}</span>' * is_dated}"
            + f"<div>{self.phrase('by')}{self.phrase('people')}</div>" * is_signed
            + f"<p>{self.prose(1)}</p>" * has_summary
            + "</li>"
            for _ in self.some(2, 8)
        )
        return self.box(role, f"<h3>{self.phrase('related')}</h3><ul>{items}</ul>")

    def blurb(self) -> str:
        return self.box("", f"<h3>{self.phrase('menu')}</h3><p>{self.prose(2)}</p>") * self.maybe(0.3)

    def comments(self) -> str:
        items = "".join(
            f"<div><div><b>{self.phrase('people')}</b> {self.other_date(1, 9)}</div><p>{self.prose(2)}</p></div>"
            for _ in self.some(1, 5)
        )
        return self.box("comments", f"<h3>{self.phrase('comments')}</h3>{items}")

    def bottom(self, site: str) -> str:
        notices = "".join(f"<p>{site * self.maybe(0.5)} {self.phrase('legal')}</p>" for _ in self.some(1, 2))
        return self.box("bottom", notices) + self.box("", self.phrase("legal")) * self.maybe(0.15)
