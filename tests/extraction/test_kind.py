import pytest

from scrapy_autoextract import is_detail, is_list, probability_of_list

SITE = "https://blog.example"
PROSE = "<p>We walked the towpath as far as the second lock, where the keeper told us about the flood and what it took.</p>"


def posts(body, count):
    return "".join(
        f'<article><h2><a href="/2024/05/walk-number-{n}/">A walk along the canal, part {n}</a></h2><time>2024-05-1{n}</time>{body}</article>'
        for n in range(count)
    )


def test_front_page_with_whole_posts_is_a_list():
    assert is_list(f"<title>Towpath</title><main>{posts(PROSE * 6, 5)}</main>", SITE + "/")


def test_tag_page_with_one_post_is_a_list():
    assert is_list(f"<title>Canals</title><main><h1>Canals</h1>{posts('', 1)}</main>", SITE + "/tags/canals/")


def test_article_with_many_related_links_is_a_detail_page():
    related = "".join(
        f'<li><a href="/2024/04/lock-{n}/">What we saw at lock number {n}</a></li>' for n in range(30)
    )
    markup = f"<title>The second lock - Towpath</title><article><h1>The second lock</h1>{PROSE * 8}</article><div><h3>Related</h3><ul>{related}</ul></div>"

    assert is_detail(markup, SITE + "/2024/05/the-second-lock/")


@pytest.mark.parametrize("markup", ["", '<a href="/a"><img src="a.png"></a>', "<p>No links here.</p>"])
def test_page_with_no_text_or_no_links_is_no_list(markup):
    assert probability_of_list(markup, SITE + "/") == 0
