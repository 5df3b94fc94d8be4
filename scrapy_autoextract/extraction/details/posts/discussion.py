"""A page's posts. Each step is taken once, and only if something asks for it."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ...types.findings import Candidate
from ..formats.text import texts_of_runs
from . import authors, times
from .choice import find_post_spans
from .layout import post_layout
from .parts import best_of_each
from .permalinks import permalinks
from .plain_articles import is_plain_article
from .text import hiding_elements, text_lines

if TYPE_CHECKING:
    from datetime import datetime

    from ...types.arrays import Mask
    from ...types.results import Post
    from ..body import Body
    from .layout import PostLayout
    from .spans import Spans

_SAMPLE_POSTS = 4
_OPENING_SCORE = 0.9


class Discussion:
    def __init__(self, body: Body) -> None:
        """*body* is the body models' own choice, which the post models take as evidence."""
        self.body, self.tree = body, body.tree

    @cached_property
    def _found(self) -> tuple[Spans, bool]:
        return find_post_spans(self.body, is_article=self.is_plain_article)

    @property
    def spans(self) -> Spans:
        return self._found[0]

    @property
    def is_thread(self) -> bool:
        """Whether the posts are the page's content, as against comments on it."""
        return not self.is_plain_article and self._found[1]

    @cached_property
    def is_plain_article(self) -> bool:
        return is_plain_article(self.body)

    @cached_property
    def layout(self) -> PostLayout:
        return post_layout(self.tree, self.spans)

    @cached_property
    def texts(self) -> list[range]:
        return text_lines(self.body, self.layout)

    @cached_property
    def in_post(self) -> Mask:
        """By line."""
        marked = np.zeros(len(self.tree.line_texts), np.bool_)
        for first, stop in zip(self.spans.first.tolist(), self.spans.stop.tolist(), strict=True):
            marked[first:stop] = True
        return marked

    def is_reply(self, line: int) -> bool:
        """Return whether *line* is in a comment, or in a thread's post other than the first."""
        if self.is_plain_article and line <= self.body.span[1]:
            return False
        if line >= len(self.in_post) or not self.in_post[line]:
            return False
        return not (self.is_thread and line < self.spans.stop[0])

    def is_in_header_or_reply(self, line: int) -> bool:
        """Return whether *line* is in a post, other than in the text that opens a thread."""
        return self.is_reply(line) or bool(
            self.is_thread and self.in_post[line] and line not in self.texts[0]
        )

    def holds(self, node: int) -> bool:
        """Return whether *node* is in a post."""
        return bool(((self.spans.node <= node) & (node < self.spans.node_stop)).any())

    def opening_time(self, now: datetime | None) -> Candidate | None:
        """Return when a thread's first post was written. A few more posts are enough to show their template."""
        if not self.is_thread:
            return None
        dates = times.time_candidates(self.tree, self.layout, self.texts[:_SAMPLE_POSTS], now)
        best = best_of_each("post_time", dates, times.FEATURES)[0]
        return Candidate(str(times.fullest(best, dates[0])), _OPENING_SCORE, best.node) if best else None

    def corrected_body(self) -> Body:
        """Return the body with every post of a thread, or with none of an article's comments."""
        body = self.body
        if self.is_plain_article or not len(self.spans):
            return body
        if not self.is_thread:
            return body.without(self.in_post) if (body.kept & self.in_post).any() else body
        is_text = np.zeros_like(body.kept)
        for text in self.texts:
            is_text[text.start : text.stop] = True
        is_hidden = np.zeros_like(body.kept)
        lines, starts = self.layout.lines, self.spans.node.take(self.layout.post)
        is_hidden[lines] = self.tree.once(hiding_elements).take(lines) > starts
        chance = np.where(is_text, np.maximum(body.chance, 0.8), body.chance * ~is_hidden)
        return replace(body, chance=chance, kept=is_text | (body.kept & ~is_hidden))

    def posts(self, now: datetime | None) -> list[Post]:
        if not len(self.spans):
            return []
        tree, layout, texts = self.tree, self.layout, self.texts
        names = best_of_each("post_author", authors.author_candidates(tree, layout, texts), authors.FEATURES)
        dates = times.time_candidates(tree, layout, texts, now)
        columns = zip(
            names,
            best_of_each("post_time", dates, times.FEATURES),
            dates,
            texts_of_runs(tree, texts),
            permalinks(tree, self.spans, texts),
            strict=True,
        )
        return [
            {
                "author": name.value if name else None,
                "datetime": str(times.fullest(when, candidates)) if when else None,
                "content": content,
                "url": url,
            }
            for name, when, candidates, content, url in columns
            if content
        ]
