"""Measures the public functions on every set, each page with weights that have not seen its site."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from decimal import Decimal
from statistics import mean
from typing import TYPE_CHECKING

import scrapy_autoextract as auto

from .alignment import key, tokens
from .examples import canonical
from .fields import labelled_days, overlap
from .held_out import unseen_pages

if TYPE_CHECKING:
    from collections.abc import Iterator
    from pathlib import Path

    from .corpus import Label

    Figures = Iterator[tuple[str, float, float]]
    """A name, and what one page adds to its numerator and denominator."""


def measure(corpus: Path, folds: Path | None, most: int | None = None) -> dict[str, float]:
    """Return each figure by name. With no *folds*, the package's weights are measured on pages that they have seen."""
    readers = dict.fromkeys(("news", "chinese", "mixed", "bylines"), _article)
    readers |= {"snippets": _phrases, "threads": _thread, "products": _product}
    readers |= {"lists": _list, "boards": _list, "notices": _notices}
    totals: defaultdict[str, list[float]] = defaultdict(lambda: [0.0, 0.0])
    for source, read in readers.items():
        for label, html in unseen_pages(corpus, source, most, folds):
            for name, part, whole in read(source, label, auto.Page(html, label["url"])):
                total = totals[name if ":" in name else f"{source}: {name}"]
                total[0] += part
                total[1] += whole
    return {name: round(part / whole, 3) for name, (part, whole) in sorted(totals.items()) if whole}


def _article(source: str, label: Label, page: auto.Page) -> Figures:
    detail = auto.extract_detail(page)
    if label.get("title"):
        yield "title", key(detail["title"] or "") == key(label["title"]), 1
    if days := labelled_days(label):
        yield "date", (detail["datetime"] or "")[:10] in days, 1
    if label.get("time"):
        yield "hour and minute", (detail["datetime"] or "")[11:16] == label["time"], 1
    if label.get("author"):
        yield "authors", overlap(tokens(" ".join(detail["authors"])), tokens(label["author"])), 1
    if source == "news":
        yield "taken for no list", not auto.is_list(page), 1
    if source != "bylines":
        confidence = detail["confidence"] * (detail["status"] == "ok")
        f1 = overlap(tokens(detail["content"] or ""), tokens(label["content"]))
        is_sure, is_good, is_bad = confidence >= 0.9, f1 >= 0.9, f1 < 0.6
        yield "body", f1, 1
        yield "confidence: sure bodies that are good", is_sure and is_good, is_sure
        yield "confidence: good bodies that are sure", is_sure and is_good, is_good
        yield "confidence: bad bodies that are flagged", is_bad and confidence < 0.5, is_bad


def _thread(source: str, label: Label, page: auto.Page) -> Figures:
    left = [(tokens(post["content"]), post) for post in auto.extract_posts(page)]
    given, marks = len(left), defaultdict(list)
    for wanted in label["posts"]:
        text = tokens(wanted["text"])
        scores = [overlap(words, text) for words, _ in left]
        if max(scores, default=0) < 0.7:
            continue
        _, post = left.pop(scores.index(max(scores)))
        if wanted["author"]:
            marks["author"].append(overlap(tokens(post["author"] or ""), tokens(wanted["author"])) >= 0.8)
        if wanted["date_text"]:
            marks["date"].append(_fits(post["datetime"], wanted["date_text"]))
    yield "posts", 2 * (given - len(left)) / (given + len(label["posts"])), 1
    yield from ((name, mean(right), 1) for name, right in marks.items())


def _fits(found: str | None, shown: str) -> bool:
    """A label is the date as it is shown, so only a year and a day that it spells out can be compared."""
    if not found:
        return False
    numbers = set(map(int, re.findall(r"\d+", shown)))
    return (
        not any(1900 < number < 2100 for number in numbers) or {int(found[:4]), int(found[8:10])} <= numbers
    )


def _phrases(source: str, label: Label, page: auto.Page) -> Figures:
    content = "".join((auto.extract_content(page) or "").split())
    kept, leaked = (
        sum("".join(phrase.split()) in content for phrase in label[name]) for name in ("with", "without")
    )
    yield "phrases", 2 * kept, kept + leaked + len(label["with"])


def _list(source: str, label: Label, page: auto.Page) -> Figures:
    if label["next"] not in ("script", "unsure"):
        yield "next page", canonical(auto.extract_next_page(page)) == canonical(label["next"]), 1
    if not label["links"]:
        return
    yield "taken for a list", auto.is_list(page), 1
    wanted = {canonical(link["url"]): link for link in label["links"]}
    found = {canonical(entry["url"]): entry for entry in auto.extract_list(page)}
    counted = found.keys() - (set(map(canonical, label["optional"])) - wanted.keys())
    f1 = overlap(list(counted), list(wanted))
    yield "entries", f1, 1
    yield "clean pages", f1 >= 0.95, 1
    pairs = [(found[url], wanted[url]) for url in wanted.keys() & found.keys()]
    if label["titles"] and pairs:
        yield "title", mean(key(entry["title"] or "") == key(link["title"]) for entry, link in pairs), 1
    if days := [str(entry["datetime"])[:10] == link["date"] for entry, link in pairs if "date" in link]:
        yield "date", mean(days), 1


def _notices(source: str, label: Label, page: auto.Page) -> Figures:
    rows, found, wrong = label["entries"], {}, 0
    numbers = {canonical(url): n for n, row in enumerate(rows) for url in (*row["also"], row["url"])}
    for entry in auto.extract_list(page):
        number = numbers.get(canonical(entry["url"]))
        if number is not None and number not in found:
            found[number] = entry
        else:
            wrong += canonical(entry["url"]) not in map(canonical, label["optional"])
    yield "rows", 2 * len(found) / (len(found) + wrong + len(rows)), 1
    marks = defaultdict(list)
    for number, entry in found.items():
        row = rows[number]
        if row["title"]:
            # The page may put a docket number in the same phrase as the name.
            given, wanted = Counter(tokens(entry["title"] or "")), Counter(tokens(row["title"]))
            marks["title"].append((given & wanted).total() >= max(0.9 * wanted.total(), 0.4 * given.total()))
        if row["date"]:
            marks["date" if row["date_in_row"] else "date above"].append(
                str(entry["datetime"])[:10] == row["date"]
            )
        values = list(map(tokens, entry["attributes"].values()))
        marks["cells"] += [
            any(overlap(value, tokens(cell)) >= 0.9 for value in values) for cell in row["cells"].values()
        ]
    yield from ((name, mean(right), 1) for name, right in marks.items() if right)


def _product(source: str, label: Label, page: auto.Page) -> Figures:
    product = dict(auto.extract_product(page) or {})
    yield "found", bool(product), 1
    if "OutOfStock" in label["availability"]:
        yield "sold out", product.get("availability") == "OutOfStock", 1
    for name, read in ("price", Decimal), ("sku", str), ("availability", str):
        value = product.get(name)
        is_right = value is not None and read(str(value)) in map(read, label[name])
        yield name, 2 * is_right, (value is not None) + bool(label[name])
