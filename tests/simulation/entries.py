"""The truth about one article, row or post, and how it is shown in one answer."""

from dataclasses import dataclass, field
from datetime import datetime


@dataclass(eq=False)
class Entry:
    number: int
    name: str  # stays in its title, or in a post's text, through every edit
    published: datetime
    path: str  # where its page is
    link: str | None  # where the list says that it is
    sentences: list  # those that it may use
    versions: list  # of {name: text}, the oldest first. An item must show all the texts of one of them
    section: str
    rank: float  # its place in a list that is ordered by time
    deleted: str | None = None  # how its address then answers
    is_replaced: bool = False  # its address now belongs to another entry
    is_editable: bool = True

    @property
    def values(self):
        return self.versions[-1]

    def __str__(self):
        return f"entry {self.number} ({self.name})"


@dataclass
class Shown:
    """What habits may alter without changing the truth."""

    entry: Entry
    position: int  # in its list, from 1; 0 on its own page
    title: str
    link: str | None
    date: str  # as text
    stamp: str | None  # as ISO 8601
    cells: dict  # the row's columns after its title and date
    lines: list  # the HTML blocks of the body
    first_cells: dict = field(default_factory=dict)  # the columns before its title
    badge: str = ""  # HTML after the title


@dataclass
class Look:
    theme: int = 0
    form: str = "cards"
    date_style: str = "iso"
    zone: int | None = None  # hours from UTC, if the site states them
    renamed: str = ""  # a column
    banner: str = ""  # HTML in the frame
    pager_query: str = ""
