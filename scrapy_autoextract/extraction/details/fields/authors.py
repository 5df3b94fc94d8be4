"""Weighs the names that markup and bylines credit."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

import numpy as np

from ...document.headline import heading_levels, letters, plain, title_tag
from ...document.language import page_language
from ...document.markup import articles, is_article, json_ld, listed, meta_tags, strings_of, types_of
from ...document.names import named
from ...models import forest, vocabulary
from ...types.findings import Candidate
from .bylines import credited, is_capitalised, names_in, signature
from .candidates import PLACE, FieldCandidate, lines_near, nearest_first, place_of, scores_of
from .site import site_likeness

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from ...document.tree import Tree
    from ..body import Body

    Credits = Iterator[tuple[list[str], int | None, dict[str, float]]]

_SOURCES = ("json_ld", "meta", "element", "link", "credit", "signature")
FEATURES = (
    *PLACE,
    *_SOURCES,
    *(f"other_{source}" for source in _SOURCES),
    *("person", "organisation", "sources", "fewer_sources", "mentions", "position", "company"),
    *("credit_at", "words", "length", "capitalised", "upper", "dotted", "site", "in_title", "holds"),
    *("held", "order", "shown", "rivals"),
    *("fewer_mentions", "further", "other_shown", "digits"),
)
_META_NAMES = (
    *("author", "article:author", "og:article:author", "dc.creator", "dcterms.creator", "citation_author"),
    *("parsely-author", "sailthru.author", "byl", "cxenseparse:author", "dable:author", "authors"),
)
_AUTHOR_NAMES = (
    "author",
    "autor",
    "auteur",
    "byline",
    "writer",
    "creator",
    "username",
    "reporter",
    "journalist",
)
_PROFILE_PATHS = ("/author", "/autor", "/auteur", "/profil", "/user", "/member", "/people", "/staff", "/by/")
_OUTLET_WORD = re.compile(vocabulary.pattern("bylines.outlet"), re.IGNORECASE)
# A name is chosen above _SURE, or close behind the best one, but never below _LEAST_CHANCE.
_SURE, _CLOSE_BEHIND, _LEAST_CHANCE = 0.45, 0.8, 0.3
_OUTLET = 0.8  # a name that shares this much with the site's name is the site's
_SURE_OUTLET = 0.7  # the site's name also stands near the headline as a logo, so it needs better odds
# In characters. A longer element is a biography, a longer line is a paragraph, and a label is a word or two.
_LONGEST_CREDIT_BOX, _LONGEST_BYLINE, _LONGEST_LABEL = 200, 160, 12


def find_authors(
    body: Body, headline: int, is_in_reply: Callable[[int | None], bool]
) -> tuple[list[Candidate], list[str]]:
    """Return the possible authors with the chosen ones first, and the names of those."""
    candidates = author_candidates(body, headline)
    chances = forest.sigmoid(scores_of("authors", candidates, FEATURES)).tolist()
    pairs = list(zip(candidates, chances, strict=True))
    # An author who also answers comments is named by the markup as well.
    pairs = [
        (candidate, chance)
        for candidate, chance in pairs
        if chance < _LEAST_CHANCE
        or {"json_ld", "meta"} & candidate.evidence.keys()
        or not is_in_reply(candidate.node)
    ]
    people = [pair for pair in pairs if not _is_outlet(pair[0])]
    best = max((chance for _, chance in people), default=0.0)
    chosen = [
        candidate
        for candidate, chance in people
        if chance >= max(min(_SURE, _CLOSE_BEHIND * best), _LEAST_CHANCE)
    ]
    chosen = (
        chosen or [candidate for candidate, chance in pairs if _is_credited_outlet(candidate, chance)][:1]
    )
    # A teaser beside the article has a byline too.
    chosen = [candidate for candidate in chosen if not _is_only_aside(candidate)] or chosen
    chosen = [candidate for candidate in chosen if not _repeats(candidate, chosen)]
    pairs.sort(key=lambda pair: -1.0 if pair[0] in chosen else -pair[1])
    found = [
        Candidate(candidate.value, chance, candidate.node) for candidate, chance in pairs[: len(chosen) + 4]
    ]
    return found, [candidate.value for candidate in chosen]


def author_candidates(body: Body, headline: int) -> list[FieldCandidate[str]]:
    tree, candidates = body.tree, dict[str, FieldCandidate[str]]()
    kana = (page_language(tree) or "").startswith("ja")
    for names, node, evidence in (*_in_markup(tree, kana), *_in_page(body, headline, kana)):
        for position, name in enumerate(names[:20]):
            first = {"position": position, "company": len(names), "order": len(candidates)}
            candidate = candidates.setdefault(letters(name), FieldCandidate(name, None, dict(first)))
            candidate.evidence |= evidence | {"mentions": candidate.evidence.get("mentions", 0) + 1}
            if _spelling(name) > _spelling(candidate.value):
                candidate.value = name
            if node is not None:
                place = place_of(body, node, headline)
                if candidate.node is None or place["from_headline"] < candidate.evidence["from_headline"]:
                    candidate.node = node
                    candidate.evidence |= place
    _compare(body, headline, candidates)
    return list(candidates.values())


def _spelling(name: str) -> tuple[bool, bool]:
    """Rank the spellings of one name: "Ana Ruiz" is better than "ANA RUIZ" or the handle "AnaRuiz"."""
    return not name.isupper(), name.isascii() and " " in name


def _is_only_aside(candidate: FieldCandidate[str]) -> bool:
    return bool(candidate.evidence.get("aside")) and not {"json_ld", "meta"} & candidate.evidence.keys()


def _is_outlet(candidate: FieldCandidate[str]) -> bool:
    """A personal site bears its writer's name, so a name that is credited as a person's is no outlet."""
    evidence = candidate.evidence
    is_credited = evidence.get("person") or evidence.get("credit")
    is_writer = is_credited and evidence["words"] > 1 and not evidence.get("organisation")
    return evidence["site"] >= _OUTLET and not (is_writer and not _OUTLET_WORD.search(candidate.value))


def _is_credited_outlet(candidate: FieldCandidate[str], chance: float) -> bool:
    """Return whether an article with no other author is credited to the site's own name.

    A meta tag alone does not count, because many sites put their name in it on every page.
    """
    evidence = candidate.evidence
    is_in_byline = evidence["shown"] and chance > _SURE_OUTLET and not _OUTLET_WORD.search(candidate.value)
    return _is_outlet(candidate) and bool(evidence.get("json_ld") == 2 or is_in_byline)


def _repeats(candidate: FieldCandidate[str], chosen: list[FieldCandidate[str]]) -> bool:
    """Return whether *candidate* is another chosen name with something added or cut off."""
    key, standing = letters(candidate.value), (candidate.evidence["sources"], -candidate.evidence["order"])
    return any(
        (key in letters(other.value) or letters(other.value) in key)
        and (other.evidence["sources"], -other.evidence["order"]) > standing
        for other in chosen
    )


def _in_markup(tree: Tree, kana: bool) -> Credits:
    by_id = {
        thing["@id"]: thing
        for thing in tree.once(json_ld)
        if isinstance(thing.get("@id"), str) and "name" in thing
    }
    for thing in tree.once(articles)[:3]:
        for author in listed(thing.get("author") or thing.get("creator"))[:20]:
            if isinstance(author, dict) and "name" not in author:
                author = by_id.get(str(author.get("@id")), author)
            types = types_of(author) if isinstance(author, dict) else set()
            evidence = {
                "person": "person" in types,
                "organisation": any("organization" in name for name in types),
            }
            names = [name for value in strings_of(author)[:10] for name in names_in(plain(value), kana=kana)]
            yield names, None, {"json_ld": 1 + is_article(thing), **evidence}
    meta = tree.once(meta_tags)
    for key in _META_NAMES:
        for value in meta.get(key, [])[:20]:
            if "://" not in value:
                # Libraries file a person as "Surname, Given".
                value = " ".join(reversed(value.split(", ", 1))) if key == "citation_author" else value
                yield names_in(plain(value), kana=kana), None, {"meta": 1 + (key == "author")}


def _in_page(body: Body, headline: int, kana: bool) -> Credits:
    tree = body.tree
    if not tree.line_texts:
        return
    is_named = named(tree, *_AUTHOR_NAMES) & (tree.measures.length < _LONGEST_CREDIT_BOX)
    is_part = tree.inside(is_named) & (tree.tagged("a") | named(tree, "name"))
    for node in nearest_first(tree, np.flatnonzero(is_named | is_part).tolist(), headline, 14):
        lines = tree.lines_in(node)
        text = tree.short_text(node) if len(lines) < 2 else tree.line_texts[lines[0]]
        yield names_in(text, kana=kana), node, {"element": 1 + is_part[node]}
    start, end = body.span
    for line in {headline + 1, headline + 2, start - 1, start, start + 1, end, end + 1} - {headline}:
        if 0 <= line < len(body.kept) and tree.once(heading_levels)[line] > 3:
            yield signature(tree.line_texts[line][:100]), int(tree.lines.node[line]), {"signature": 1}
    for line in lines_near(body, headline, 10):
        if line == headline and tree.once(heading_levels)[line] == 1:
            continue
        text, node = _with_elements_apart(tree, line), int(tree.lines.node[line])
        if (
            len(text) < _LONGEST_LABEL
            and line + 1 < len(tree.line_texts)
            and not credited(text, kana=kana)[0]
        ):
            text = f"{text} {tree.line_texts[line + 1][:60]}"  # a label on a line of its own
        names, place = credited(text if len(text) < _LONGEST_BYLINE else _bracketed_credit(text), kana=kana)
        yield names, node, {"credit": 1, "credit_at": place}
    for node in nearest_first(tree, tree.find("a"), headline + 2, 24):
        href = tree.attr(node, "href")[:300]
        if (
            "author" in tree.attr(node, "rel") or any(path in href for path in _PROFILE_PATHS)
        ) and not tree.unread[node]:
            yield names_in(tree.short_text(node, 60), kana=kana), node, {"link": 1}


def _with_elements_apart(tree: Tree, line: int) -> str:
    """Style sheets part the elements of a byline, so its text may run them together."""
    text, start, stop = tree.line_texts[line], tree.lines.start[line], tree.lines.stop[line]
    return (
        " ".join(" ".join(tree.slots[start:stop]).split())
        if stop - start > 2 and len(text) < _LONGEST_BYLINE
        else text
    )


def _bracketed_credit(paragraph: str) -> str:
    """Return the credit with which an agency opens or closes a paragraph: "（记者 王岚）"."""
    ends = paragraph[:50], paragraph[-40:]
    return next((end.partition("（")[2].partition("）")[0] for end in ends if "（" in end), "")


def _compare(body: Body, headline: int, candidates: dict[str, FieldCandidate[str]]) -> None:
    tree = body.tree
    title = letters(title_tag(tree))
    shown = " ".join(tree.line_texts[line][:200] for line in lines_near(body, headline, 10)).casefold()
    counts = {
        source: sum(source in candidate.evidence for candidate in candidates.values()) for source in _SOURCES
    }
    most = max(
        (sum(source in candidate.evidence for source in _SOURCES) for candidate in candidates.values()),
        default=0,
    )
    everyone = [candidate.evidence for candidate in candidates.values()]
    mentions = max((evidence["mentions"] for evidence in everyone), default=0)
    distances = [evidence["from_headline"] for evidence in everyone if "from_headline" in evidence]
    in_byline = {key for key, candidate in candidates.items() if candidate.value.casefold() in shown}
    for key, candidate in candidates.items():
        name, evidence = candidate.value, candidate.evidence
        sources = sum(source in evidence for source in _SOURCES)
        evidence |= {
            f"other_{source}": 0 if source in evidence else count for source, count in counts.items()
        }
        evidence.update(
            sources=sources,
            fewer_sources=most - sources,
            words=len(name.split()) if name[0] < "\u3000" else 2 * (len(key) <= 4) or 5,
            length=len(name),
            capitalised=is_capitalised(name),
            upper=name.isupper(),
            dotted="." in name,
            site=site_likeness(tree, key),
            in_title=key in title,
            holds=any(other in key != other for other in candidates),
            held=any(other != key in other for other in candidates),
            shown=key in in_byline,
            other_shown=len(in_byline - {key}),
            fewer_mentions=mentions - evidence["mentions"],
            further=evidence["from_headline"] - min(distances) if "from_headline" in evidence else -1,
            digits=any(map(str.isdigit, name)),
            rivals=len(candidates),
        )
