"""Writes labelled pages in layouts that mislead: boards' notices, reviews, live blogs, further stories."""

from __future__ import annotations

import re
from datetime import timedelta
from typing import TYPE_CHECKING

from .corpus import FOLDS
from .mock_articles import Writer

if TYPE_CHECKING:
    from collections.abc import Iterator

    from .corpus import Label

_WORDS = {
    "en": {
        "title": "Title|Subject|Notice|Tárgy|Aihe|Başlık",
        "fields": "Department|Views|Category|Contact|Reference",
        "date": "Date|Posted|Registered|Kelt",
        "file": "Attachment|Files",
        "boards": "Notices|Announcements|Public notices|Press releases|Tenders",
        "dated_facts": "Released: |Release date: |Published: |First published: |Date: |Premiere: |Created: |Issued ",
        "facts": "Director: |Label: |Publisher: |Starring: |Venue: ",
        "terms": "Site visit: |Deadline: |Closing date: |Bids open: |Hearing: |Frist: |Valid until ",
        "disclaimer": "Disclaimer: ",
    },
    "zh": {
        "title": "标题|标　　题|名称|主题|信息名称",
        "fields": "发布机构|浏览量|分类|索引号|联系人",
        "date": "发布日期|日期|发布时间",
        "file": "附件",
        "boards": "通知公告|公示公告|政务动态|招标信息",
        "dated_facts": "上映日期：|发行时间：|出版日期：|活动时间：|时间：",
        "facts": "导演：|出版社：|主演：|地点：",
        "terms": "截止时间：|开标时间：|现场踏勘：|有效期至：",
        "disclaimer": "免责声明：|版权声明：|风险提示：",
    },
    "ja": {
        "title": "件名|タイトル|題名|案件",
        "fields": "担当課|閲覧数|分類|番号",
        "date": "掲載日|登録日|日付",
        "file": "添付ファイル",
        "boards": "お知らせ|新着情報|報道発表|入札情報",
        "dated_facts": "公開日：|発売日：|配信開始：|開催日：",
        "facts": "監督：|出版社：|出演：|会場：",
        "terms": "締切：|入札日：|現地説明会：|受付期限：",
        "disclaimer": "免責事項：",
    },
}


def generated_layouts(count: int) -> Iterator[tuple[Label, str]]:
    for number in range(count):
        writer = LayoutWriter(200_000 + number)
        kinds = [writer.board_notice] * 2 + [writer.review] * 2
        kinds += writer.live_blog, writer.further_stories, writer.short_post, writer.manual
        label, html = kinds[number % len(kinds)]()
        yield label | {"id": f"layout-{number}", "fold": number % len(FOLDS), "encoding": "utf-8"}, html


def generated_tenders(count: int) -> Iterator[tuple[Label, str]]:
    for number in range(count):
        label, html = LayoutWriter(300_000 + number).undated_tender()
        yield label | {"id": f"tender-{number}", "fold": number % len(FOLDS), "encoding": "utf-8"}, html


class LayoutWriter(Writer):
    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.title_text, self.site = self.headline(), self.phrase("sites")
        self.author = self.phrase("people") if self.maybe(0.4) else None

    def word(self, kind: str) -> str:
        return self.random.choice(_WORDS[self.language][kind].split("|"))

    def framed(self, column: str, body: str, *, named: str = "", head: str = "") -> tuple[Label, str]:
        side = self.box("side", self.teasers("")) * self.maybe(0.35)
        frame = self.top(self.site) + self.box("", self.box("", column) + side) + self.bottom(self.site)
        folder = self.when.strftime("%Y/%m/") * self.maybe(0.3)
        label: Label = {
            "url": f"https://site.example/{folder}p{self.random.randrange(999)}.html",
            "title": self.title_text,
            "author": self.author,
            "dates": [str(self.when.date())],
            "content": re.sub("<[^>]*>", " ", body),
        }
        head += f"<title>{named or self.title_text}{self.random.choice([' - ', ' | '])}{self.site}</title>"
        return label, f'<html lang="{self.language}"><head>{head}</head><body>{frame}</body></html>'

    def opening(self) -> str:
        return f"<h1>{self.title_text}</h1>{self.byline(self.author, True)}"

    def text(self, least: int, most: int) -> str:
        return "".join(f"<p>{self.prose()}</p>" for _ in self.some(least, most))

    def board_notice(self) -> tuple[Label, str]:
        """The board's name is the heading and often the title tag. The notice is a form of labelled values."""
        board, self.author, pick = self.word("boards"), None, self.random.choice
        body = '<p><img src="/poster.jpg"></p>' * self.maybe(0.5) + pick([self.notice(), self.text(1, 3)])
        fields = [(self.word("date"), self.when.strftime(self.format))]
        fields += [
            (self.word("fields"), pick([self.phrase("topics"), str(self.random.randrange(999))]))
            for _ in self.some(1, 3)
        ]
        self.random.shuffle(fields)
        fields += [(self.word("file"), f'<a href="/get?id=4">{self.phrase("topics")}.pdf</a>')] * self.maybe(
            0.5
        )
        is_labelled = self.maybe(0.65)
        if is_labelled:
            fields.insert(int(self.maybe(0.15)), (self.word("title"), self.title_text))
        row, whole = pick(
            [("<tr><th>{}</th><td>{}</td></tr>", "table")] * 3
            + [("<tr><td>{}</td><td>{}</td></tr>", "table"), ("<dt>{}</dt><dd>{}</dd>", "dl")]
            + [("<li><b>{}</b><div>{}</div></li>", "ul")]
        )
        rows, text = "".join(row.format(*field) for field in fields), self.box("body", body)
        heading = pick(["<h3>{}</h3>", "<h4>{}</h4>", self.box("title", "{}"), "<p><strong>{}</strong></p>"])
        heading = "" if is_labelled else heading.format(self.title_text)
        if whole == "table" and self.maybe(0.7):
            rows, text = f'{rows}<tr><td colspan="2"{self.name("body")}>{body}</td></tr>', ""
            if heading and self.maybe(0.5):
                rows, heading = f'<tr><th colspan="2">{self.title_text}</th></tr>{rows}', ""
        column = pick(["<h1>{}</h1>", "<h2>{}</h2>", "<h2>{}</h2>"]).format(board)
        column += self.box("article", f"{heading}<{whole}>{rows}</{whole}>{text}")
        column += self.steps() * self.maybe(0.7) + self.link(self.phrase("menu")) * self.maybe(0.5)
        numbered = f"{self.phrase('menu')} {self.random.randrange(999)}: {self.title_text}"
        return self.framed(column, body, named=pick([board, board, board, self.title_text, numbered]))

    def undated_tender(self) -> tuple[Label, str]:
        """Its only dates are terms amid its text."""
        if self.maybe(0.5):
            self.format = "%d %B" if self.language == "en" else "%m月%d日"
        terms = (
            f"<p>{self.word('terms')}{self.other_date(3, 90)}</p>{self.text(1, 2)}" for _ in self.some(1, 2)
        )
        body = self.box("body", self.text(1, 2) + "".join(terms))
        label, html = self.framed(self.box("article", self.title(self.title_text) + body), body)
        return {"url": "https://site.example/notice.html", "title": label["title"], "dates": []}, html

    def review(self) -> tuple[Label, str]:
        """The body gives the date of the work or event that it is about, under a label."""
        pick = self.random.choice
        other = self.other_date(*pick([(-3000, -40), (-300, -3), (3, 90)]))
        facts = [self.word("facts") + self.phrase("topics") for _ in self.some(0, 3)]
        facts.insert(self.random.randint(0, len(facts)), self.word("dated_facts") + other)
        outer, inner = pick([("<ul>{}</ul>", "<li>{}</li>"), ("{}", "<p>{}</p>"), ("<p>{}</p>", "{}<br>")])
        block = outer.format("".join(map(inner.format, facts)))
        body = self.text(0, 2) + block + self.text(1, 3) if self.maybe(0.7) else self.text(2, 4) + block
        shown = self.when.strftime(self.format)
        date = pick([self.box("info", shown), f"<p>{shown}</p>", self.byline(None, True)])
        title, self.author = self.title(self.title_text), None
        top = title + date if self.maybe(0.8) else date + title
        return self.framed(self.box("article", top + self.box("body", body)), body)

    def live_blog(self) -> tuple[Label, str]:
        pick, updates = self.random.choice, ""
        tag, level, is_headed = pick(["div", "article", "li", "section"]), pick(["h2", "h3"]), self.maybe(0.7)
        for number in self.some(3, 8):
            when = self.when + timedelta(minutes=9 - number)
            time = f'<time datetime="{when.isoformat()}">{when:%H:%M}</time>'
            heading = f"<{level}>{self.headline()}</{level}>" * is_headed
            updates += f"<{tag}>{time}{heading}{self.text(1, 2)}</{tag}>"
        summary, is_declared = self.text(0, 3), self.maybe(0.6)
        name = pick(["feed", "updates", "live-blog"] if is_declared else ["live-blog", "liveticker"])
        top, feed = self.opening() + self.box("body", summary), f'<div class="{name}">{updates}</div>'
        column = f"<article>{top}</article>{feed}" if self.maybe(0.5) else self.box("article", top + feed)
        head = '<script type="application/ld+json">{"@type": "LiveBlogPosting"}</script>' * is_declared
        return self.framed(column, summary + updates, head=head)

    def further_stories(self) -> tuple[Label, str]:
        body, name = self.text(3, 5), self.name("body")
        column = f"<article>{self.opening()}<div{name}>{body}</div></article>"
        for _ in self.some(1, 2):
            other = self.phrase("clauses")
            heading = self.random.choice([f"<h1>{other}</h1>", f"<h2>{self.link(other)}</h2>"])
            date = self.box("info", self.other_date(-9, -1))
            column += f"<article>{heading}{date}<div{name}>{self.text(3, 8)}</div></article>"
        return self.framed(column, body)

    def short_post(self) -> tuple[Label, str]:
        body = self.text(1, 2)
        links = "".join(f"<p>{self.link(self.headline())}</p>" for _ in self.some(2, 5))
        links = self.random.choice(["<h3>{}</h3>", "<p>{}</p>"]).format(self.phrase("related")) + links
        disclaimer = f"<p>{self.word('disclaimer')}{self.phrase('legal')} {self.prose(3)}</p>"
        ending = self.random.choice([links, disclaimer, disclaimer, links + disclaimer])
        return self.framed(self.box("article", self.opening() + self.box("body", body + ending)), body)

    def manual(self) -> tuple[Label, str]:
        body = self.text(1, 2)
        for _ in self.some(1, 3):
            label = f'<p class="admonition-title">{self.phrase("menu")}</p>'
            note = f'<div class="admonition">{label}{self.text(1, 1)}</div>'
            heading = f"<h2>{self.random.choice([self.phrase('menu'), self.phrase('topics')])}</h2>"
            block = self.random.choice([self.table(), self.table(), self.code(), note, heading])
            body += (self.box("", block) if self.maybe(0.4) and block != heading else block) + self.text(1, 2)
        return self.framed(self.box("article", self.opening() + self.box("body", body)), body)
