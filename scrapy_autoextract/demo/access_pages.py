"""The demo site's archive, its search and its members' area."""

from __future__ import annotations

import secrets
from datetime import date
from typing import TYPE_CHECKING

from .frame import frame
from .news_pages import story_page, teasers
from .stories import STATIC_SECTIONS, Story

if TYPE_CHECKING:
    from collections.abc import Mapping

ACCOUNT = {"user": "reader", "password": "harbour-light"}
LOGIN, SEARCH, MEMBERS = "/login/", "/search/", "/members/"

_NEWS = STATIC_SECTIONS[0]
_SEASONS = {"Autumn": 10, "Summer": 7, "Spring": 4}
_SUBJECTS = ("the lifeboat crew", "the herring fair", "the harbour choir", "the rowing club")


def archive_pages() -> dict[str, str]:
    """Return years, their issues and the issues' articles, by path."""
    years = {f"/archive/{year}/": year for year in (2023, 2022, 2021)}
    pages = {"/archive/": _index("Archive", {path: f"Volume {year}" for path, year in years.items()})}
    for path, year in years.items():
        issues = {f"{path}{season.lower()}/": season for season in _SEASONS}
        pages[path] = _index(
            f"Volume {year}", {url: f"{season} issue {year}" for url, season in issues.items()}
        )
        for url, season in issues.items():
            pages |= _section(url, f"{season} issue {year}", "A season with", date(year, _SEASONS[season], 1))
    return pages


def member_pages() -> dict[str, str]:
    pages = _section(MEMBERS, "For members", "Minutes of", date(2024, 3, 1))
    return {path: page.replace('"/account/">Sign in', '"/logout/">Log out') for path, page in pages.items()}


class Forms:
    """Answers the two forms. Each carries a token, which must come back with it."""

    def __init__(self) -> None:
        self.session, self._token = secrets.token_hex(8), secrets.token_hex(8)

    def login_page(self, message: str = "") -> str:
        fields = '<label>Name <input name="user"></label> '
        fields += '<label>Password <input type="password" name="password"></label>'
        return frame("Sign in", f"<h1>Sign in</h1><p>{message}</p>{self._form(LOGIN, fields, 'Sign in')}")

    def accepts(self, sent: Mapping[str, str]) -> bool:
        return sent == {"token": self._token, **ACCOUNT}

    def search_page(self, sent: Mapping[str, str]) -> str:
        fields = '<label>Keyword <input name="q"></label> <label>Published from <input type="date" name="from"></label>'
        found = tuple(
            story
            for story in _NEWS.stories
            if sent.get("q", "").lower() in story.title.lower() and str(story.day) >= sent.get("from", "")
        )
        results = f"<div>{teasers(found)}</div>" * (sent.get("token") == self._token)
        return frame("Search", f"<h1>Search the news</h1>{self._form(SEARCH, fields, 'Search')}{results}")

    def _form(self, action: str, fields: str, button: str) -> str:
        token = f'<input type="hidden" name="token" value="{self._token}">'
        return f'<form method="post" action="{action}">{token}{fields} <button>{button}</button></form>'


def _index(title: str, links: Mapping[str, str]) -> str:
    rows = "".join(f'<li><a href="{path}">{text}</a></li>' for path, text in links.items())
    return frame(title, f"<h1>{title}</h1><ul>{rows}</ul>")


def _section(path: str, name: str, heading: str, month: date) -> dict[str, str]:
    stories = tuple(
        Story(
            f"{path}{subject.removeprefix('the ').replace(' ', '-')}/",
            f"{heading} {subject}, {month:%B %Y}",
            month.replace(day=20 - 5 * number),
            (
                f"In {month:%B %Y}, {subject} met at the boathouse to look back on a busy season and to plan the next.",
                f"{12 + number + month.month} members of {subject} came, and will meet again in {month.year + 1}.",
            ),
        )
        for number, subject in enumerate(_SUBJECTS)
    )
    listing = frame(name, f"<h1>{name}</h1><div>{teasers(stories)}</div>")
    return {path: listing} | {story.path: story_page(_NEWS, story) for story in stories}
