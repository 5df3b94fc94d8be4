import numpy as np

from scrapy_autoextract.extraction.details.finder import find_detail
from scrapy_autoextract.extraction.document.context import Context
from scrapy_autoextract.extraction.document.layout import Layout
from scrapy_autoextract.extraction.document.page import parse
from scrapy_autoextract.extraction.types.results import DETAIL_FIELDS

STORY = (
    "The island ferry will run twice an hour from May, the harbour board said, after a winter of long queues."
)
SIGN_OFF = "Our reporters live on the island, and they have covered its harbour for more than twenty years."


def found(html, **context):
    return find_detail(parse(html, "https://gazette.example/1"), Context(**context), frozenset(DETAIL_FIELDS))


def entry(title=None, datetime=None):
    return {"title": title, "url": "", "datetime": datetime, "summary": None, "image": None, "price": None}


def test_entry_fills_what_the_page_lacks():
    detail = found(f"<p>{STORY * 2}</p>", entry=entry("More ferries", "2020-07-05")).detail

    assert (detail["title"], detail["datetime"]) == ("More ferries", "2020-07-05")


def test_entry_chooses_between_headings():
    html = f"<title>Gazette</title><h2>Island transport news</h2><h2>More ferries from May</h2><p>{STORY}</p>"

    for title in "Island transport news", "More ferries from May":
        assert found(html, entry=entry(title)).detail["title"] == title


def test_page_keeps_its_full_title_and_finer_time():
    html = f"<h1>More ferries from May</h1><p>Published 2020-07-05 18:54</p><p>{STORY}</p>"
    detail = found(html, entry=entry("More ferries fr…", "2020-07-05")).detail

    assert (detail["title"], detail["datetime"]) == ("More ferries from May", "2020-07-05 18:54:00")


def test_template_lines_leave_every_format():
    html = f"<h1>More ferries</h1><div><p>{STORY}</p><p>{SIGN_OFF}</p></div>"
    detail = found(html, template=frozenset({SIGN_OFF})).detail

    assert SIGN_OFF in found(html).detail["content"]
    assert (detail["content"], detail["content_markdown"], detail["content_html"]) == (
        STORY,
        STORY,
        f"<p>{STORY}</p>",
    )


def test_template_never_takes_the_whole_body_or_part_of_a_program():
    html = f"<h1>More ferries</h1><div><p>{STORY}</p><pre>run {{\n  go\n}}</pre><p>{SIGN_OFF}</p></div>"

    assert found(html, template=frozenset({"}"})).detail["content"] == found(html).detail["content"]
    assert found(f"<p>{STORY}</p>", template=frozenset({STORY})).detail["content"] == STORY


def test_layout_prefers_the_central_column_to_a_wordier_sidebar():
    html = f"<body><div><p>{STORY}</p></div><div class='content'>{f'<p>{SIGN_OFF}</p>' * 4}</div></body>"
    tree = parse(html, None)
    columns = [(0, 1200)] * 2 + [(100, 750)] * 2 + [(880, 250)] * 5
    boxes = [
        (tag, left, 0, width, 50, 16, False) for tag, (left, width) in zip(tree.tags, columns, strict=True)
    ]

    assert SIGN_OFF in found(html).detail["content"]
    assert found(html, layout=Layout.align(tree, boxes)).detail["content"] == STORY


def test_layout_takes_the_largest_heading_as_the_title():
    html = f"<h2>Island transport news</h2><h2>More ferries from May</h2><p>{STORY}</p>"
    tree = parse(html, None)

    for large in tree.find("h2"):
        boxes = [
            (tag, 0, 0, 800, 50, 32 if node == large else 16, False) for node, tag in enumerate(tree.tags)
        ]
        assert found(html, layout=Layout.align(tree, boxes)).detail["title"] == tree.text(large)


def test_region_is_the_whole_body_less_what_is_unread():
    tree = parse(
        f'<p>{STORY}</p><aside><a href="/a">Tides</a><p>Gone<img src="/b.jpg"></p></aside>',
        "https://g.example/",
    )
    view = tree.without(tree.find("p")[1:])
    detail = find_detail(view, Context(), frozenset(DETAIL_FIELDS), region=tree.find("aside")).detail

    assert (detail["content"], detail["links"], detail["images"]) == ("Tides", ["https://g.example/a"], [])


def test_finding_names_its_lines_and_nodes():
    html = f"<h1>More ferries</h1><div><p>{STORY}</p><p>{SIGN_OFF}</p></div><footer><p>© Gazette</p><p>Jobs</p></footer>"
    tree, finding = parse(html, None), found(html)

    assert finding.body == [1, 2]
    assert finding.candidates["title"][0].node == tree.find("h1")[0]
    assert [candidate.node for candidate in finding.candidates["content"]] == tree.find("div", "footer")


def test_entry_that_gives_the_date_of_a_reviewed_work_loses_to_the_byline():
    html = f"<h1>The Salt Road</h1><p>17 November 2019</p><p>{STORY}</p><p>Released: 4 March 2019</p><p>{STORY}</p>"

    assert found(html, entry=entry("The Salt Road", "2019-03-04")).detail["datetime"] == "2019-11-17"


def test_title_on_which_list_and_markup_agree_loses_its_number_but_not_its_end(monkeypatch):
    def strongly_for_the_h1(name, candidates, features):
        return np.array([4.0 * bool(each.evidence.get("whole")) for each in candidates])

    monkeypatch.setattr("scrapy_autoextract.extraction.details.fields.title.scores_of", strongly_for_the_h1)

    def title(listed, heading):
        head = f'<title>Harbour works</title><meta property="og:title" content="{listed}">'
        return found(f"{head}<h1>{heading}</h1><p>{STORY}</p>", entry=entry(listed)).detail["title"]

    whole = "The island ferry will run twice an hour from May"
    assert title(whole, f'{whole} <span class="index">#13</span>') == whole
    assert title(whole[:30] + "…", whole) == whole
