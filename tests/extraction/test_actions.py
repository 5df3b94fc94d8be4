"""A link that does something is known before it is requested."""

import pytest

from scrapy_autoextract.extraction.document.page import parse
from scrapy_autoextract.extraction.lists.actions import acting_links


def acts(link, has_session, rest=""):
    tree = parse(f"<p>{link}</p>{rest}", "https://club.example/board/")
    return bool(acting_links(tree, tree.find("a")[:1], has_session=has_session))


@pytest.mark.parametrize(
    ("link", "without_session", "with_session"),
    [
        ('<a href="/accounts/logout/">Bye</a>', True, True),
        ('<a href="/w?title=Special:UserLogout">x</a>', True, True),
        ('<a href="/t/7/delete">×</a>', True, True),
        ('<a href="/t/7" data-method="delete">×</a>', True, True),
        ('<a href="/t?n=7" onclick="return confirm(\'Sure?\')">×</a>', True, True),
        ('<a href="/x?7">删除</a>', False, True),
        ('<a href="/u/1">ログアウト</a>', True, True),
        ('<a href="/x?7"><img src="bin.png" alt="Supprimer"></a>', False, True),
        ('<a href="/t/7/watch">★</a>', False, True),
        ('<a href="/watch?v=7">How the lifeboat crew trains in winter</a>', False, False),
        ('<a href="/2024/05/vote">Council votes on the harbour plan</a>', False, False),
        ('<a href="/how-to-delete-a-file/">How to delete a file</a>', False, False),
        ('<a href="/sql/delete">DELETE</a>', False, True),
    ],
)
def test_link_acts(link, without_session, with_session):
    assert (acts(link, False), acts(link, True)) == (without_session, with_session)


def test_page_that_offers_to_log_out_shows_a_session():
    assert acts('<a href="/x?7">Delete</a>', False, '<a href="/bye">Sign out</a>')
