"""The extractor reads the simulated pages, so that a fault in a scenario is the crawl's."""

import json

import feedparser
import pytest

from scrapy_autoextract import extract_detail, extract_next_page, extract_posts, extract_rows
from tests.simulation.drawing import scenario_of
from tests.simulation.world import World


def texts_of_list(site, body, url):
    if site.look.form == "json":
        return [" ".join(map(str, row.values())) for row in json.loads(body)["results"]]
    if site.look.form == "rss":
        return [f"{row.title} {row.summary}" for row in feedparser.parse(body).entries]
    if site.each == "post":
        return [post["content"] for post in extract_posts(body, url, now=site.now)]
    rows = extract_rows(body, url, now=site.now)
    return [f"{row['title']} {row['summary']} {' '.join(row['attributes'].values())}" for row in rows]


def misread(site):
    """Yield what the extractor does not find on the pages that the site serves on a good day."""
    paged = site.paged()
    for number, entries in enumerate(paged if site.listed() else [], 1):
        url, body = f"{site.origin}/news/?page={number}", site.list_page("news", number).body
        texts = texts_of_list(site, body, url)
        if len(texts) != len(entries):
            yield f"{url} has {len(entries)} entries, and {len(texts)} were read"
            continue
        if site.plan.is_html and bool(extract_next_page(body, url)) != (number < len(paged)):
            yield f"the pager of {url}"
        for entry, text in zip(entries, texts, strict=True):
            wanted = [entry.name] if site.each == "page" else entry.values.values()
            yield from (f"{value!r} on {url}" for value in wanted if value not in text)
    for entry in site.listed()[:3] if site.each == "page" else []:
        detail = extract_detail(
            site.serve(site.request_for(entry.path)).body, site.origin + entry.path, now=site.now
        )
        text = f"{detail['title']} {detail['content']}" if detail["status"] == "ok" else ""
        yield from (f"{value!r} on {entry.path}" for value in entry.values.values() if value not in text)


@pytest.mark.parametrize("seed", range(60))
def test_extractor_reads_the_first_and_last_day(seed):
    world = World(scenario_of(seed))
    for run in range(world.scenario.runs):
        world.begin(run)
        if run in (0, world.scenario.runs - 1):
            assert [fault for site in world.sites for fault in misread(site)] == [], world.scenario
