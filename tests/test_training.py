"""Runs the training on a small generated corpus, and checks that the shipped weights fit the code."""

import gzip
import json
import sys
import zipfile
from hashlib import sha256
from pathlib import Path

import pytest
from lxml.html import tostring

from scrapy_autoextract.extraction.lists.links import features
from scrapy_autoextract.extraction.models import forest
from training import boosting, mock_articles, mock_shops, mock_threads
from training.__main__ import main
from training.gather import LABELS, gather
from training.generated import generated_pages
from training.generated.pagers import generated_pagers
from training.manifest import digest_of
from training.probing import TOLERANCE, feature_sums, forest_names

MANIFEST = json.loads((forest.WEIGHTS / "manifest.json").read_text(encoding="utf-8"))
RETRAIN = "run python -m training CORPUS"


def changed_models():
    sums = feature_sums()
    return [
        name
        for name in forest_names(forest.WEIGHTS)
        if abs(sums[name] - MANIFEST["models"][name]["feature_sum"]) > TOLERANCE
    ]


def test_weights_are_those_of_the_manifest():
    shipped = {path.stem: digest_of(path) for path in forest.WEIGHTS.glob("*.npz")}

    assert shipped == {name: model["sha256"] for name, model in MANIFEST["models"].items()}, RETRAIN


def test_features_are_those_that_the_weights_were_trained_on():
    assert changed_models() == [], RETRAIN


def test_feature_that_keeps_its_name_and_changes_its_meaning_is_noticed(monkeypatch):
    monkeypatch.setattr(features, "_SHORTEST_TITLE", 2)

    assert "list_links" in changed_models()


def write_set(folder, pages):
    (folder / "pages").mkdir(parents=True)
    labels = []
    for number, (label, html) in enumerate(pages):
        (folder / "pages" / f"{number}.html.gz").write_bytes(gzip.compress(html.encode()))
        url = label.get("url") or "https://site.example/"
        labels.append(label | {"id": str(number), "url": url, "fold": number % 5, "encoding": "utf-8"})
    (folder / "labels.jsonl").write_text("\n".join(map(json.dumps, labels)))


def markup(example):
    return tostring(example.tree.lxml_elements()[0], encoding="unicode")


@pytest.fixture
def corpus(tmp_path):
    folder = tmp_path / "corpus"
    examples = [each for each in generated_pages(50) if each.entries and each.tree.url]
    links = [
        [{"url": url, "title": each.titles.get(url, "")} for url in sorted(each.entries)] for each in examples
    ]
    shared = {"optional": [], "titles": True}
    lists = [
        (shared | {"url": each.tree.url, "links": own, "next": "unsure"}, markup(each))
        for each, own in zip(examples, links, strict=True)
    ]
    pagers = [
        (shared | {"url": each.tree.url, "links": [], "next": each.url}, markup(each))
        for each in generated_pagers(10)
    ]
    row = {"also": [], "date": None, "cells": {}}
    articles = [
        (label | {"type": "article", "url": f"https://{label['id']}.example/story"}, html)
        for label, html in mock_articles.generated_pages(100)
        if label["content"]
    ]
    write_set(folder / "lists", lists[:12] + pagers)
    write_set(folder / "boards", lists[12:20])
    write_set(
        folder / "notices",
        [(label | {"entries": [row | each for each in label["links"]]}, html) for label, html in lists[20:]],
    )
    for number, name in enumerate(("news", "chinese", "mixed", "bylines")):
        write_set(folder / name, articles[15 * number :][:15])
    write_set(
        folder / "snippets",
        [(label | {"with": [label["content"][:20]], "without": []}, html) for label, html in articles[:5]],
    )
    write_set(
        folder / "threads", [page for page in mock_threads.generated_discussions(12) if page[0].get("posts")]
    )
    shops = [(label, html) for label, html in mock_shops.generated_shops(40) if label["type"] == "product"]
    stock = [(label | {"availability": [label["availability"] or "InStock"]}, html) for label, html in shops]
    write_set(folder / "products", stock)
    site = folder / "sites" / "one"
    site.mkdir(parents=True)
    post = articles[0][0] | {"path": "/post/", "dates": []}
    (site / "site.json").write_text(
        json.dumps({"origins": ["https://one.example"], "list_pages": ["/"], "posts": [post]})
    )
    with zipfile.ZipFile(site / "www.zip", "w") as www:
        www.writestr("index.html", f'<a href="/post/">{post["title"]}</a>')
        www.writestr("post/index.html", articles[0][1])
    return folder


def test_one_command_writes_every_model_and_the_manifest(corpus, tmp_path, monkeypatch):
    for module in [module for name, module in sys.modules.items() if name.startswith("training.")]:
        for name, value in vars(module).items():
            if name.startswith(("_GENERATED", "_LAYOUTS")) and isinstance(value, int):
                monkeypatch.setattr(module, name, 40)
    train = boosting.lightgbm.train
    quick = {"min_data_in_leaf": 1, "min_data_in_bin": 1, "learning_rate": 0.5, "lambda_l2": 0}
    monkeypatch.setattr(boosting.lightgbm, "train", lambda options, data, _: train(options | quick, data, 8))

    main([str(corpus), "--out", str(tmp_path / "new")])

    manifest = json.loads((tmp_path / "new" / "manifest.json").read_text(encoding="utf-8"))
    assert manifest["models"].keys() == MANIFEST["models"].keys()
    assert manifest["figures"]["lists: entries"] > 0.5
    assert manifest["figures"]["news: body"] > 0.5


def test_pages_are_found_by_their_digest_whatever_their_names(tmp_path):
    pages = [b"<p>one\n", b"<p>two\n", b"<p>three\n"]
    labels = [{"id": f"p{n}", "sha256": sha256(page).hexdigest()} for n, page in enumerate(pages)]
    (tmp_path / "lists.jsonl").write_text("\n".join(map(json.dumps, labels)))
    clone = tmp_path / "clone"
    clone.mkdir()
    (clone / "a.html").write_bytes(b"<p>one\r\n")
    (clone / "b.html.gz").write_bytes(gzip.compress(pages[1]))

    missing = gather(tmp_path / "corpus", [clone], tmp_path)

    assert missing == labels[2:]
    found = sorted((tmp_path / "corpus/lists/pages").iterdir())
    assert [gzip.decompress(path.read_bytes()) for path in found] == pages[:2]


@pytest.mark.parametrize("name", ["lists", "boards"])
def test_each_published_label_names_its_page_and_source(name):
    labels = list(map(json.loads, Path(LABELS, f"{name}.jsonl").read_bytes().splitlines()))

    assert labels
    assert all(
        len(label["sha256"]) == 64 and label["source"]["repo"] and label["source"]["commit"]
        for label in labels
    )
