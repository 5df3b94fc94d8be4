"""Fills the fields that were asked for, and no others."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

from ..document.headline import letters, likely_headline
from ..document.language import page_language
from ..lists.entries import find_list
from ..types.findings import Candidate, DetailFinding
from ..types.results import USABLE_STATUSES, blank_detail
from ..values.dates import machine_moment
from .attributes import find_attributes
from .body import body_in_region, find_body
from .body.json_body import json_body
from .body.recipes import with_recipe
from .fields import media, metadata
from .fields.authors import find_authors
from .fields.published import find_times
from .fields.title import find_titles
from .fields.undisputed import undisputed_authors, undisputed_title
from .formats import as_html, as_markdown, as_text, document_of, without_template
from .posts import Discussion
from .status.short_notices import is_short_notice
from .status.verdict import confidence_of, is_garbled, status_of

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from ..document.context import Context
    from ..document.tree import Tree
    from ..types.results import Detail, Status
    from .body import Body
    from .formats.document import Element

# A body that is both less sure than this and shorter than this, in characters, may be a picture's caption.
_SURE_BODY, _LONGEST_CAPTION = 0.45, 300
_JSON_CONFIDENCE = 0.75  # no model rates a body from embedded JSON, so it is neither sure nor flagged
# Headline scores. Above the first, the markup names the line; above the second, it is at least a full h1.
_PLAIN_HEADLINE, _LIKELY_HEADLINE = 1.0, 0.6
_LONGEST_HEADLINE = 150  # in characters; a longer line is a paragraph
_LONGEST_NOTICE = 600  # in characters; the kind models do not take a longer text for a list's frame
_NEARLY_ALL = 0.8  # of the entries' lines
_SCRAP_SHARE = 0.2  # of the entries' text; a list page's own introduction is longer


@dataclass(frozen=True)
class PageFinding(DetailFinding):
    is_thread: bool = False
    """The posts are the page's content, and not comments on it."""


def find_detail(
    tree: Tree, context: Context, wanted: frozenset[str], *, region: Sequence[int] | None = None
) -> PageFinding:
    """Fill the *wanted* keys. With *region*, the body is all that those nodes hold."""
    if tree.refusal:
        return PageFinding(blank_detail(tree.refusal))
    reader = Reader(tree, context, region)
    status, confidence = reader.verdict()
    if status == "list" and "content" in wanted:
        reader.prefer_entries()
    fields = {name: read(reader) for name, read in _FIELDS.items() if name in wanted}
    detail = cast("Detail", {**blank_detail(status), **fields, "confidence": confidence})
    shown = wanted if context.with_candidates else ()
    candidates = {name: read(reader) for name, read in _CANDIDATES.items() if name in shown}
    lines = [] if reader.from_json else reader.body.lines.tolist()
    return PageFinding(detail, lines, candidates, reader.discussion.is_thread)


class Reader:
    """One page's fields. Each step is taken once, and only if something asks for it."""

    def __init__(self, tree: Tree, context: Context, region: Sequence[int] | None = None) -> None:
        self.tree, self.context, self.is_hinted = tree, context, region is not None
        self.visible = find_body(tree, context.layout) if region is None else body_in_region(tree, region)
        self.discussion = Discussion(self.visible)
        if not self.is_hinted:
            self.visible = with_recipe(self.discussion.corrected_body())
        self.from_json = None if self.is_hinted else json_body(self.visible)
        if (
            not self.is_hinted
            and self.visible.sureness < _SURE_BODY
            and self.visible.length < _LONGEST_CAPTION
        ):
            self.visible = media.as_picture_post(self.visible) or self.visible

    def verdict(self) -> tuple[Status, float]:
        status, confidence = self._verdict_by_structure()
        if status in (*USABLE_STATUSES, "empty") and is_garbled(
            self.from_json.body if self.from_json else self.visible
        ):
            return "garbled", 0.0
        return status, confidence

    def _verdict_by_structure(self) -> tuple[Status, float]:
        if self.from_json:
            return "ok", _JSON_CONFIDENCE
        if self.is_hinted and self.visible.length:
            return ("partial", 0.3) if self.tree.truncated else ("ok", 1.0)
        status = status_of(self.visible, self.discussion, is_as_listed=self._is_as_listed())
        if status == "list" and self._is_short_notice():
            status = "ok"
        return status, confidence_of(self.visible, self.discussion, status)

    def _is_as_listed(self) -> bool:
        """Return whether the page's headline is the title that the list gave it, which no notice's is."""
        listed = letters((self.context.entry and self.context.entry["title"]) or "")
        line, sureness = self.tree.once(likely_headline)
        return bool(listed and sureness) and listed in letters(self.tree.line_texts[line])

    def _is_short_notice(self) -> bool:
        if not 0 < self.visible.length < _LONGEST_NOTICE or self.visible.sureness < _SURE_BODY:
            return False
        dates, published, _ = self.times
        if not (published and self.titles):
            return False
        return is_short_notice(self.visible, self.titles[0].node, dates[0].node)

    def prefer_entries(self) -> None:
        """Make a list page's entries its body, in place of a scrap from beside them or of most of them."""
        records = [found.record for found in find_list(self.tree, self.context).entries]
        entries = body_in_region(self.tree, records)
        if self.visible.length < _SCRAP_SHARE * entries.length:
            self.visible = entries
        elif (self.visible.kept & entries.kept).sum() > _NEARLY_ALL * entries.kept.sum():
            self.visible = replace(self.visible, kept=self.visible.kept | entries.kept)

    @cached_property
    def body(self) -> Body:
        body = self.from_json.body if self.from_json else self.visible
        # Where the markup does not name the headline, only the title model can keep it out of the body.
        if not (self.is_hinted or self.from_json) and self.tree.once(likely_headline)[1] <= _PLAIN_HEADLINE:
            body = self._without_title(body)
        return without_template(body, self.context.template) if self.context.template else body

    def _without_title(self, body: Body) -> Body:
        opening = body.lines[:3].tolist()
        if len(body.lines) < 2 or all(
            len(self.tree.line_texts[line]) > _LONGEST_HEADLINE for line in opening
        ):
            return body
        kept = body.kept.copy()
        kept[
            [line for line in opening if letters(self.tree.line_texts[line]) == letters(self.title or "")]
        ] = False
        return replace(body, kept=kept) if kept.any() else body

    @cached_property
    def titles(self) -> list[Candidate]:
        title = undisputed_title(self.visible, self.context)
        if title and not self.context.with_candidates:
            return [title]
        found = _led_by([title] if title else [], find_titles(self.visible, self.context))
        if self.from_json and self.from_json.title and not (found and found[0].node is not None):
            found.insert(0, Candidate(self.from_json.title, _JSON_CONFIDENCE))
        return found

    @property
    def title(self) -> str | None:
        return self.titles[0].value if self.titles else None

    @cached_property
    def headline(self) -> int:
        """The line that shows the title; failing that, where the body starts."""
        if self.titles and (node := self.titles[0].node) is not None:
            # A title in a form's field may come after the last line.
            return min(int(self.tree.line_at[node]), len(self.tree.line_texts) - 1)
        line, sureness = self.tree.once(likely_headline)
        return line if sureness > _LIKELY_HEADLINE else self.visible.span[0]

    def is_in_reply(self, node: int | None) -> bool:
        return node is not None and self.discussion.is_reply(int(self.tree.line_at[node]))

    @cached_property
    def times(self) -> tuple[list[Candidate], str | None, str | None]:
        candidates, published, modified = find_times(
            self.visible, self.headline, self.context, self.is_in_reply
        )
        if opening := self.discussion.opening_time(self.context.now):
            # The first post also shows when its author joined, and a thread's markup may give its last activity.
            node = candidates[0].node if published else None
            is_in_post = node is not None and self.discussion.holds(node)
            if not published or is_in_post or published[:10] > opening.value[:10]:
                return [opening, *candidates], opening.value, modified
        if not published and self.from_json and (moment := machine_moment(self.from_json.date or "")):
            return [Candidate(str(moment), _JSON_CONFIDENCE), *candidates], str(moment), modified
        return candidates, published, modified

    @cached_property
    def authors(self) -> tuple[list[Candidate], list[str]]:
        if not (found := undisputed_authors(self.visible, self.headline)):
            return find_authors(self.visible, self.headline, self.is_in_reply)
        names = [candidate.value for candidate in found]
        if self.context.with_candidates:
            found = _led_by(found, find_authors(self.visible, self.headline, self.is_in_reply)[0])
        return found, names

    @cached_property
    def media(self) -> dict[int, str]:
        return media.media_nodes(self.body)

    def addresses(self, kind: str) -> list[str]:
        return media.addresses(self.body.tree, self.media, kind)

    @cached_property
    def document(self) -> list[Element]:
        return document_of(self.body, self.media)


def _led_by(chosen: list[Candidate], others: list[Candidate]) -> list[Candidate]:
    values = {candidate.value for candidate in chosen}
    return chosen + [candidate for candidate in others if candidate.value not in values]


_FIELDS: dict[str, Callable[[Reader], Any]] = {
    "title": lambda page: page.title,
    "datetime": lambda page: page.times[1],
    "modified": lambda page: page.times[2],
    "content": lambda page: as_text(page.body),
    "authors": lambda page: page.authors[1],
    "tags": lambda page: metadata.tags(page.visible),
    "breadcrumbs": lambda page: metadata.breadcrumbs(page.tree, page.headline),
    "description": lambda page: metadata.description(page.tree),
    "language": lambda page: page_language(page.tree),
    "site_name": lambda page: metadata.site_name(page.tree, page.title),
    "source": lambda page: metadata.source(page.visible, page.headline),
    "canonical_url": lambda page: metadata.canonical_url(page.tree),
    "image": lambda page: metadata.declared_image(page.tree) or next(iter(page.addresses("images")), None),
    "images": lambda page: page.addresses("images"),
    "videos": lambda page: page.addresses("videos"),
    "embeds": lambda page: page.addresses("embeds"),
    "links": lambda page: media.links(page.body),
    "attachments": lambda page: media.attachments(page.body),
    "content_html": lambda page: as_html(page.document),
    "content_markdown": lambda page: as_markdown(page.document),
    "attributes": lambda page: find_attributes(page.discussion),
    "posts": lambda page: page.discussion.posts(page.context.now),
}
_CANDIDATES: dict[str, Callable[[Reader], list[Candidate]]] = {
    "title": lambda page: page.titles,
    "datetime": lambda page: page.times[0],
    "authors": lambda page: page.authors[0],
    "content": lambda page: (
        [Candidate(page.body.opening_text(120), _JSON_CONFIDENCE)]
        if page.from_json
        else page.body.candidates()
    ),
}
