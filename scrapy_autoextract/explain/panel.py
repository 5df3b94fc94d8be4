"""The findings beside the page: each choice with its runner-ups, scores and selectors."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace
from html import escape
from typing import TYPE_CHECKING, Any

from ..extraction.listing.links import split_origin
from .marks import FIELD_LABELS, place_of, taken_of

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

    from ..extraction.findings import Candidate, FoundEntry
    from ..extraction.hints.applying import PageExtractor
    from ..extraction.page_result import PageResult
    from ..extraction.records import FoundValue
    from .offers import Offers

_MOST_CANDIDATES = 4
_LEAST_SCORE = 0.005
_MOST_ENTRIES = 200
_LONGEST_VALUE = 160
_CHOSEN_FIELDS = {**FIELD_LABELS, "content": "body"}
_ORIGINS = {
    "hint": "the hint",
    "JSON-LD": "the JSON-LD property",
    "microdata": "the microdata property",
    "meta tag": "the meta tag",
    "label": "the label",
    "heading": "the text under",
    "class": "the element called",
    "list row": "the list row's",
    "page": "the page's",
}


def panel(finder: PageExtractor, result: PageResult, offers: Offers) -> str:
    notes = [
        f'<p class="note">The hint {escape(hint)} matches nothing here.</p>' for hint in result.stale_hints
    ]
    if result.is_list:
        return "".join(
            [*notes, *_list_sections(finder, result, offers), _entry_table(finder.listing.entries)]
        )
    # A page that was taken for an article may be a list after all.
    lists = _list_sections(finder, result, offers) if result.detail["status"] != "ok" else ()
    return "".join([*notes, *_detail_sections(finder, result, offers), *lists])


def _list_sections(finder: PageExtractor, result: PageResult, offers: Offers) -> Iterator[str]:
    runs: dict[str, list[FoundEntry]] = defaultdict(list)
    for found in finder.listing.entries:
        runs[offers.selector_of_run(found.link)].append(found)
    rows = [_run_row(run, offers, is_taken=result.is_list) for run in runs.values()]
    others = (run for run in finder.listing.runner_ups if offers.selector_of_run(run[0].link) not in runs)
    rows += [_run_row(run, offers, is_taken=False) for run in sorted(others, key=_mean_score, reverse=True)]
    yield _section("entries", rows)
    pager = finder.pager
    rows = [
        _candidate_row("next", candidate, offers, is_taken=result.is_list and candidate.value == pager.url)
        for candidate in pager.candidates[:_MOST_CANDIDATES]
    ]
    if pager.control is not None:
        selector = offers.selectors.turner(pager.control)
        rows.insert(0, _row("next", pager.control, "a control to click", selector, None, is_taken=True))
    yield _section("next page", rows)


def _detail_sections(finder: PageExtractor, result: PageResult, offers: Offers) -> Iterator[str]:
    finding = finder.detail_finding
    for name, label in _CHOSEN_FIELDS.items():
        candidates = finding.candidates.get(name, [])[:_MOST_CANDIDATES] if finding else []
        taken = taken_of(name, candidates, result)
        rows = [
            _candidate_row(name, _placed(finder, name, candidate), offers, is_taken=candidate in taken)
            for order, candidate in enumerate(candidates)
            if order < 2 or candidate.score >= _LEAST_SCORE
        ]
        yield _section(label, rows)
    if finder.record_finding:
        rows = [_named_row(name, found, offers) for name, found in finder.record_finding.items()]
        yield _section("named fields", [f"<dl>{''.join(rows)}</dl>"])
    fields: dict[str, Any] = dict(result.detail)
    for group, nested in ("product", result.product), ("extra", result.extra):
        fields |= {f"{group}.{name}": value for name, value in (nested or {}).items()}
    shown = (
        f"<dt>{escape(name)}</dt><dd>{_brief(_as_text(value))}</dd>"
        for name, value in fields.items()
        if value
    )
    yield _section("fields", [f"<dl>{''.join(shown)}</dl>"])


def _named_row(name: str, found: FoundValue | None, offers: Offers) -> str:
    if found is None:
        return f'<dt>{escape(name)}</dt><dd class="none">no sure value</dd>'
    statement = found.statement
    origin = f"from {_ORIGINS[statement.source]} “{statement.label}”, score {found.score:.2f}"
    selector = f"<br><code>{escape(offers.selectors.only(statement.node))}</code>" if statement.node else ""
    value = _brief(_as_text(found.value))
    return f"<dt>{escape(name)}</dt><dd>{value}<br><small>{_brief(origin)}</small>{selector}</dd>"


def _as_text(value: object) -> str:
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)


def _placed(finder: PageExtractor, name: str, candidate: Candidate) -> Candidate:
    return candidate if name == "content" else replace(candidate, node=place_of(finder.tree, name, candidate))


def _entry_table(entries: Sequence[FoundEntry]) -> str:
    rows = (
        f"<li>{_brief(found.entry['title'] or 'no title')}<small>"
        f"{_brief(' · '.join(filter(None, (found.entry['datetime'], found.entry['price'], found.entry['url']))))}"
        "</small></li>"
        for found in entries[:_MOST_ENTRIES]
    )
    more = f'<p class="none">and {len(entries) - _MOST_ENTRIES} more</p>' * (len(entries) > _MOST_ENTRIES)
    return _section("fields", [f"<ol>{''.join(rows)}</ol>{more}"])


def _run_row(run: Sequence[FoundEntry], offers: Offers, *, is_taken: bool) -> str:
    first, score = run[0], _mean_score(run)
    count = len(run) if is_taken else max(len(run), offers.size_of_run(first.link))
    text = f"{count} link{'s' * (count > 1)}: {first.entry['title'] or first.entry['url']}"
    return _row("list", first.link, text, offers.selector_of_run(first.link), score, is_taken=is_taken)


def _mean_score(run: Sequence[FoundEntry]) -> float:
    return sum(found.score for found in run) / len(run)


def _candidate_row(key: str, candidate: Candidate, offers: Offers, *, is_taken: bool) -> str:
    write = offers.selectors.turner if key == "next" else offers.selectors.only
    selector = "" if candidate.node is None else write(candidate.node)
    # The end of an address is what tells one page from the next.
    text = split_origin(candidate.value)[1] if key == "next" else candidate.value
    return _row(key, candidate.node, text, selector, candidate.score, is_taken=is_taken)


def _row(key: str, node: int | None, text: str, selector: str, score: float | None, *, is_taken: bool) -> str:
    target = "disabled" if node is None else f'data-node="{node}" data-selector="{escape(selector)}"'
    return (
        f'<button class="candidate{" chosen" * is_taken}" data-key="{key}" {target}>'
        f'<span class="verdict">{"✓ taken" if is_taken else "runner-up"}</span>'
        f'<span class="value">{_brief(text)}</span>'
        f'<span class="score">{"" if score is None else f"{score:.2f}"}</span>'
        + (
            f'<code title="{escape(selector)}">{escape(selector)}</code>'
            if selector
            else "<small>from the page's metadata</small>"
        )
        + "</button>"
    )


def _section(heading: str, rows: Iterable[str]) -> str:
    content = "".join(rows) or '<p class="none">None found.</p>'
    return f"<section><h2>{heading}</h2>{content}</section>"


def _brief(text: str) -> str:
    return f"<bdi>{escape(text[:_LONGEST_VALUE])}{'…' * (len(text) > _LONGEST_VALUE)}</bdi>"
