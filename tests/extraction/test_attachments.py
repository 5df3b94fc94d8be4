import pytest

from scrapy_autoextract import extract_detail

TEXT = (
    "<p>The council invites offers for the repair of the pier, whose deck was damaged in the storm.</p>" * 3
)


def attachments(links):
    page = f"<title>Repair of the pier</title><article><h1>Repair of the pier</h1>{TEXT}{links}</article>"
    return [
        url.removeprefix("https://town.example")
        for url in extract_detail(page, "https://town.example/1")["attachments"]
    ]


@pytest.mark.parametrize(
    "link",
    [
        '<a href="{}">Terms.pdf</a>',
        '<a href="{}">Terms (PDF)</a>',
        '<a href="{}">Terms</a> Word, 120 kB',
        '<a href="{}" type="application/pdf">Terms</a>',
    ],
)
def test_link_with_no_extension_that_is_labelled_as_a_file(link):
    assert attachments(f"<p>{link.format('/get/12')}</p>") == ["/get/12"]


def test_download_by_its_id():
    assert attachments('<p><a href="/download?id=12">Terms</a></p>') == ["/download?id=12"]


def test_download_beside_other_files():
    links = '<li><a href="/plan.pdf">Plan</a><li><a href="/files/terms">Terms</a><li><a href="/how-to-file-a-bid">Help</a>'

    assert attachments(f"<ul>{links}</ul>") == ["/plan.pdf", "/files/terms"]


@pytest.mark.parametrize(
    "link",
    [
        '<a href="/downloads/">All downloads</a>',
        '<a href="/profile?id=3">The clerk</a>',
        '<a href="/help">How to open a PDF</a>',
    ],
)
def test_link_to_a_page_is_no_attachment(link):
    assert attachments(f"<p>{link}</p>") == []
