"""Pages that are little more than links, and links that only stand beside a list."""

from scrapy_autoextract import extract_list, extract_next_page
from tests.sites import frame, teasers, title

URL = "https://news.example/files/2024/"
MESSAGES = "".join(f'<li><a href="m{n:04}.html">{title(n)}</a><br>From: reader {n}</li>' for n in range(8))


def titles(page):
    return [entry["title"] for entry in extract_list(page, URL)]


def test_folder_with_one_file_and_one_folder():
    links = '<a href="?C=N">Name</a> <a href="../">../</a> <a href="/files/">Parent Directory</a> <a href="may/">may/</a>'
    page = f'<title>Index of /files/2024</title><pre>{links}\n<a href="a%20b.pdf">a b.pdf</a></pre>'

    assert [entry["url"] for entry in extract_list(page, URL)] == [URL + "may/", URL + "a%20b.pdf"]


def test_page_of_categories():
    names = ["Harbour", "Schools", "Roads", "Money"]
    rows = "".join(f'<li><a href="/category/{name.lower()}.html">{name}</a> (12)</li>' for name in names)

    assert titles(frame(f"<h1>Categories</h1><ul>{rows}</ul>")) == names


def test_other_view_is_no_entry_and_a_plain_link_above_turns_the_page():
    above = '<ul><li><a href="subjects.html">Subject Index</a></li></ul>[Back][<a href="date2.html">Next Page</a>]<hr>'
    page = f"<h1>By date</h1>{above}<ul>{MESSAGES}</ul>"

    assert titles(page) == list(map(title, range(8)))
    assert extract_next_page(page, URL + "date.html") == URL + "date2.html"


def test_replies_nested_under_a_message_are_entries():
    def message(n, replies=""):
        return f'<li><b><a href="m{n:04}.html">{title(n)}</a></b>, <i>reader{n}</i>{replies and f"<ul>{replies}</ul>"}</li>'

    threads = "".join(message(n, message(n + 1, message(n + 2))) for n in (0, 3, 6))

    assert titles(f"<h1>By thread</h1><ul>{threads}</ul>") == list(map(title, range(9)))


def test_featured_post_in_an_aside_is_an_entry():
    page = frame(f"<aside>{teasers([9])}</aside><div>{teasers([8, 7, 6, 5])}</div>")

    assert titles(page) == list(map(title, [9, 8, 7, 6, 5]))
