"""Accuracy of what few peers offer: kept phrases, times, pagers, rows, page kinds, products and confidence."""

from __future__ import annotations

from collections import Counter, defaultdict
from decimal import Decimal
from statistics import mean
from typing import TYPE_CHECKING

import scrapy_autoextract as auto
from training.alignment import key, tokens
from training.examples import canonical
from training.fields import overlap

from .pages import unseen_pages
from .tables import print_row, start_table

if TYPE_CHECKING:
    from collections.abc import Iterator
    from pathlib import Path

    from training.corpus import Label

    Figures = Iterator[tuple[str, float, float]]
    """A name, and what one page adds to its numerator and denominator."""


def report(folder: Path, most: int | None, folds: Path | None) -> None:
    readers = {"news": _article, "chinese": _article, "mixed": _article}
    readers |= {"snippets": _phrases, "lists": _list, "notices": _notices, "products": _product}
    totals: defaultdict[str, list[float]] = defaultdict(lambda: [0.0, 0.0])
    for source, read in readers.items():
        for label, html in unseen_pages(folder, source, most, folds):
            for name, part, whole in read(source, label, auto.Page(html, label["url"])):
                totals[name][0] += part
                totals[name][1] += whole
    start_table("Further figures" if folds else "Further figures, trained on these pages", "figure", "ours")
    for name, (part, whole) in totals.items():
        print_row(name, f"{part / whole:.3f}" if whole else None)


def _article(source: str, label: Label, page: auto.Page) -> Figures:
    detail = auto.extract_detail(page)
    confidence = detail["confidence"] * (detail["status"] == "ok")
    f1 = overlap(tokens(detail["content"]), tokens(label["content"]))
    is_sure, is_good, is_bad = confidence >= 0.9, f1 >= 0.9, f1 < 0.6
    yield "sure bodies that are good", is_sure and is_good, is_sure
    yield "good bodies that are sure", is_sure and is_good, is_good
    yield "bad bodies that are flagged", is_bad and confidence < 0.5, is_bad
    if label.get("time"):
        yield "hour and minute", (detail["datetime"] or "")[11:16] == label["time"], 1
    if source == "news":
        yield "articles taken for no list", not auto.is_list(page), 1


def _phrases(source: str, label: Label, page: auto.Page) -> Figures:
    content = "".join((auto.extract_content(page) or "").split())
    kept, leaked = (
        sum("".join(phrase.split()) in content for phrase in label[name]) for name in ("with", "without")
    )
    yield "F1 of phrases to keep and to drop", 2 * kept, kept + leaked + len(label["with"])


def _list(source: str, label: Label, page: auto.Page) -> Figures:
    if label["next"] not in ("script", "unsure"):
        yield "next page, or none", canonical(auto.extract_next_page(page)) == canonical(label["next"]), 1
    if not label["links"]:
        return
    yield "lists taken for a list", auto.is_list(page), 1
    wanted = {canonical(link["url"]): key(link["title"]) for link in label["links"]}
    found = {canonical(entry["url"]): key(entry["title"]) for entry in auto.extract_list(page)}
    if label["titles"] and (both := wanted.keys() & found.keys()):
        yield "entries' titles", mean(found[url] == wanted[url] for url in both), 1


def _notices(source: str, label: Label, page: auto.Page) -> Figures:
    rows, found, wrong = label["entries"], {}, 0
    numbers = {canonical(url): n for n, row in enumerate(rows) for url in (*row["also"], row["url"])}
    for entry in auto.extract_list(page):
        number = numbers.get(canonical(entry["url"]))
        if number is not None and number not in found:
            found[number] = entry
        else:
            wrong += canonical(entry["url"]) not in map(canonical, label["optional"])
    yield "F1 of court lists' rows", 2 * len(found) / (len(found) + wrong + len(rows)), 1
    marks = defaultdict(list)
    for number, entry in found.items():
        row = rows[number]
        if row["title"]:
            # The page may put a docket number in the same phrase as the name.
            given, wanted = Counter(tokens(entry["title"] or "")), Counter(tokens(row["title"]))
            marks["titles"].append((given & wanted).total() >= max(0.9 * wanted.total(), 0.4 * given.total()))
        if row["date"]:
            marks["dates" if row["date_in_row"] else "dates above"].append(
                str(entry["datetime"])[:10] == row["date"]
            )
        values = list(map(tokens, entry["attributes"].values()))
        marks["cells"] += [
            any(overlap(value, tokens(cell)) >= 0.9 for value in values) for cell in row["cells"].values()
        ]
    yield from ((f"those rows' {name}", mean(right), 1) for name, right in marks.items() if right)


def _product(source: str, label: Label, page: auto.Page) -> Figures:
    product = dict(auto.extract_product(page) or {})
    yield "shop pages taken for a product", bool(product), 1
    if "OutOfStock" in label["availability"]:
        yield "sold-out products called so", product.get("availability") == "OutOfStock", 1
    for name, read in ("price", Decimal), ("sku", str), ("availability", str):
        value = product.get(name)
        is_right = value is not None and read(str(value)) in map(read, label[name])
        yield f"F1 of a product's {name}", 2 * is_right, (value is not None) + bool(label[name])
