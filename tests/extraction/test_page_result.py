from scrapy_autoextract.extraction.document.page import parse
from scrapy_autoextract.extraction.page_result import ExtractionRequest, read
from tests.sites import day, frame, paragraphs, story


def test_comments_do_not_make_a_short_article_a_list_of_rows():
    comments = "".join(
        f'<li class="comment"><b class="author">{name}</b> <time>{day(n)}</time><p>{paragraphs(n)[2]}</p></li>'
        for n, name in enumerate(("Ann", "Bob", "Cy"), 2)
    )
    html = frame(f'{story(1)}<section id="comments"><h2>3 comments</h2><ol>{comments}</ol></section>')

    result = read(parse(html, "https://news.example/a/1"), ExtractionRequest("auto", frozenset({"posts"})))

    assert not result.is_list
    assert result.detail["status"] == "ok"
    assert len(result.detail["posts"]) == 3
