"""Writes pages on which the first body model goes wrong, so that the second learns to follow `body/patterns.py`."""

from __future__ import annotations

from datetime import timedelta
from typing import TYPE_CHECKING

from .corpus import FOLDS
from .mock_layouts import LayoutWriter

if TYPE_CHECKING:
    from collections.abc import Iterator

    from .corpus import Label

_MISLEADING_NAMES = ("meta", "info", "share-box", "widget", "infobox", "toolbar", "details", "side-note", "")


def generated_patterns(count: int) -> Iterator[tuple[Label, str]]:
    for number in range(count):
        writer = _PatternWriter(400_000 + number)
        kinds = [writer.signed_updates, writer.split_story, writer.inset, writer.inset]
        kinds += writer.further_stories, writer.bare_post
        label, html = kinds[number % len(kinds)]()
        yield label | {"id": f"pattern-{number}", "fold": number % len(FOLDS), "encoding": "utf-8"}, html


class _PatternWriter(LayoutWriter):
    def signed_updates(self) -> tuple[Label, str]:
        """Updates below a summary look like comments on it."""
        pick, updates = self.random.choice, ""
        tag, name = pick(["div", "article", "li"]), pick(["entry", "item", "post", "update", "event"])
        is_signed, is_headed = self.maybe(0.7), self.maybe(0.7)
        for number in self.some(3, 7):
            when = self.when + timedelta(minutes=9 - number)
            top = f'<time datetime="{when.isoformat()}">{when:%H:%M}</time> '
            top += self.link(self.phrase("people")) * is_signed
            heading = f"<h3>{self.headline()}</h3>" * is_headed
            updates += (
                f'<{tag} class="{name}">{self.box("info", top)}{heading}<div>{self.text(1, 2)}</div></{tag}>'
            )
        summary = self.text(*pick([(0, 0), (3, 7), (3, 7)]))
        column = f"<article><h1>{self.title_text}</h1>{self.box('body', summary)}</article>"
        column += f'<div class="{pick(["feed", "stream", "timeline", "posts"])}">{updates}</div>'
        head = '<script type="application/ld+json">{"@type": "LiveBlogPosting"}</script>'
        return self._undated(*self.framed(column, summary + updates, head=head))

    def split_story(self) -> tuple[Label, str]:
        """The text goes on after an advertisement, in a copy of its box."""
        pick, first = self.random.choice, self.text(2, 4)
        rest = f"<h2>{self.phrase('topics')}</h2>" * self.maybe(0.5) + self.text(1, 2)
        name = pick(["text", "copy", "story-part", "article-body", "x7"])
        form = f"<p>{self.phrase('closing')}</p><form><input><button>{self.phrase('tools')}</button></form>"
        between = f'<div class="ad">{self.phrase("menu")}</div>' * self.maybe(0.6)
        between += pick([f'<div class="newsletter">{form}</div>', self.teasers("related"), self.tools()])
        column = f'<div class="{name}">{first}</div>{between}<div class="{name}">{rest}</div>'
        return self.framed(f"<article>{self.opening()}{column}</article>", first + rest)

    def inset(self) -> tuple[Label, str]:
        """A small table, some code or a note stands amid the text, under a name that suggests the page's frame."""
        pick, name = self.random.choice, self.random.choice(_MISLEADING_NAMES)
        rows = "".join(
            f"<tr><td>{self.phrase(pick(['menu', 'topics']))}</td><td>{self.random.randrange(99)}</td></tr>"
            for _ in self.some(2, 5)
        )
        code = f"<pre><code>level = gauge.read({self.random.randrange(99)})</code></pre>"
        label = f'<p class="{pick(["admonition", "callout", "alert"])}-title">{self.phrase("menu")}</p>'
        block = pick(
            [f'<table class="{name}">{rows}</table>'] * 2
            + [f'<div class="{name}">{code}</div>', f'<table class="{name}"><tr><td>{code}</td></tr></table>']
            + [f'<div class="admonition">{label}{self.text(1, 1)}</div>'] * 2
        )
        body = self.text(1, 3) + block + self.text(1, 3)
        return self.framed(self.box("article", self.opening() + self.box("body", body)), body)

    def bare_post(self) -> tuple[Label, str]:
        """A post of a sentence or two is outweighed by its disclaimer."""
        if self.maybe(0.5):
            return self.short_post()
        body = self.text(1, 2)
        ending = f"<p>{self.word('disclaimer')}{self.prose(2)}</p>"
        label, html = self.framed(column := f"<h1>{self.title_text}</h1><div>{body}{ending}</div>", body)
        is_alone = self.maybe(0.5)
        return self._undated(
            label, f"<title>{self.title_text}</title><main>{column}</main>" if is_alone else html
        )

    @staticmethod
    def _undated(label: Label, html: str) -> tuple[Label, str]:
        return {name: label[name] for name in ("url", "title", "content")}, html
