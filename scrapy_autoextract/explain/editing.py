"""The state of a served view. Each change is tried on the site's other pages before it is saved."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ..extraction.hints import HintError
from ..extraction.hints.files import parse_text
from ..extraction.hints.model import site_name
from ..extraction.hints.writing import Line, lines_of, without_line
from ..extraction.page_result import extractor_for
from ..extraction.types.results import USABLE_STATUSES
from .clicks import Edit, edit_for
from .differences import Difference, differences
from .items import like_page, macros
from .view import as_html, explain

if TYPE_CHECKING:
    from collections.abc import Callable

    from ..extraction.page_result import Role
    from .hints_file import HintsFile
    from .other_pages import Pages

_BODY_KEYS = ("drop", "content")


@dataclass(frozen=True)
class Trial:
    edit: Edit
    changes: dict[str, list[Difference]]
    """By the address of each other page that the edit changes."""

    @property
    def loses_text(self) -> bool:
        # Any other key that takes entries away was clicked to do so.
        names = ("body", "entry") if self.edit.key == "drop" else ("body",)
        return any(one.name in names and one.removed for found in self.changes.values() for one in found)


class Editor:
    """Every public method returns what the view shows next."""

    def __init__(self, pages: Pages, file: HintsFile) -> None:
        self._pages, self._file = pages, file
        self._revision = 0
        """Counts changes and questions, so that a tab cannot act on what it has not shown."""
        self._offered: list[Edit] = []

    def has_page(self, number: object) -> bool:
        return type(number) is int and 0 <= number < len(self._pages.all)

    def html(self) -> str:
        answer = self.show(0, None)
        return as_html(answer["parts"], answer["state"])

    def show(self, number: int, role: Role | None) -> dict[str, Any]:
        with self._pages.reading:
            if role:
                self._pages.read_as(number, role)
            return self._answer(number, problem=self._follow_file())

    def click(
        self, number: int, revision: int, key: str, values: list[Any], *, in_section: bool = False
    ) -> dict[str, Any]:
        """Give *key* one of *values*, which are ways to say the same of this page, the safest first."""

        def edits() -> list[Edit]:
            page, file = self._pages.all[number], self._file
            reader = extractor_for(page.tree, self._pages.request(number, file.hints), page.boxes)
            return [
                edit_for(reader, file.text, file.hints, key, value, in_section=in_section) for value in values
            ]

        self._pages.like(number, self._file.hints)
        return self._change(number, revision, lambda: self._propose(number, edits()))

    def remove(self, number: int, revision: int, order: int) -> dict[str, Any]:
        """Remove one of the lines that the view lists for the page."""

        def edits() -> list[Edit]:
            lines = self._lines(number)[order : order + 1]
            return [Edit(without_line(self._file.text, line), line.key, removed=(line,)) for line in lines]

        self._pages.like(number, self._file.hints)
        return self._change(number, revision, lambda: self._propose(number, edits()))

    def confirm(self, number: int, revision: int, order: int) -> dict[str, Any]:
        """Save one of the edits that the last question showed."""
        return self._change(number, revision, lambda: self._save(self._offered[order : order + 1]))

    def undo(self, number: int, revision: int, *, everything: bool = False) -> dict[str, Any]:
        def undone() -> dict[str, str]:
            self._file.undo(everything=everything)
            self._offered = []
            return {"notice": "Undone."}

        return self._change(number, revision, undone)

    def like_pages(self, number: int) -> str:
        """Return, as HTML, the other pages and what the clicks so far have changed on them."""
        if not self._pages.download:
            return str(macros().remark("Give the command a URL to see the result on other pages."))
        shown, first, hints = [], self._file.first_hints, self._file.hints
        for url, found in self._pages.like(number, hints).items():
            if found is None:
                shown.append(str(macros().unread_page(url)))
            else:
                result = self._pages.result(found, hints)
                shown.append(
                    like_page(url, found, result, differences(self._pages.result(found, first), result))
                )
        return "".join(shown) or str(macros().remark("None were found on this site."))

    def _change(self, number: int, revision: int, act: Callable[[], dict[str, str]]) -> dict[str, Any]:
        with self._pages.reading:
            if problem := self._follow_file():
                return self._answer(number, problem=f"{problem} Your last click was not saved.")
            if revision != self._revision:
                return self._answer(number, problem="Another tab was used, so your last click was not saved.")
            try:
                outcome = act()
            except HintError as error:
                return self._answer(number, problem=f"Not saved: {error}")
            self._revision += 1
            return self._answer(number, **outcome)

    def _propose(self, number: int, edits: list[Edit]) -> dict[str, str]:
        """Save the first edit, or ask if it could do harm or the others have another effect."""
        self._offered = []
        if not edits or edits[0].text == self._file.text:
            return {"notice": "The hints file already says so."}
        others = {page.tree.url or page.name: at for at, page in enumerate(self._pages.all) if at != number}
        trials: list[Trial] = []
        for trial in (self._tried(edit, others) for edit in edits):
            if all(trial.changes != earlier.changes for earlier in trials):
                trials.append(trial)
        results = [self._pages.result(at, self._file.hints) for at in others.values()]
        articles = sum(not one.is_list and one.detail["status"] in USABLE_STATUSES for one in results)
        first, site = trials[0], site_name(self._pages.all[number].tree.url or "")
        is_untried = first.edit.key in _BODY_KEYS and not articles
        is_shared = any(site_name(f"//{line.site}") != site for line in first.edit.removed)
        if not (first.loses_text or is_untried or len(trials) > 1 or (is_shared and first.edit.value)):
            return self._save(edits[:1])
        self._offered = [trial.edit for trial in trials]
        options = [(_written(trial.edit), trial.edit.removed, trial.changes) for trial in trials]
        return {"question": macros().question(options, len(others), is_untried)}

    def _tried(self, edit: Edit, others: dict[str, int]) -> Trial:
        result, hints = self._pages.result, parse_text(edit.text, str(self._file.path))
        found = {
            url: differences(result(at, self._file.hints), result(at, hints)) for url, at in others.items()
        }
        return Trial(edit, {url: changes for url, changes in found.items() if changes})

    def _save(self, edits: list[Edit]) -> dict[str, str]:
        if not edits:
            raise HintError("there is no such choice")
        self._file.save(edits[0].text)
        self._offered = []
        removed = "".join(f" Removed {line}." for line in edits[0].removed)
        return {"notice": f"Saved to {self._file.path}.{removed}"}

    def _follow_file(self) -> str:
        """Take in another program's changes to the file. Return what to tell the user, if there were any."""
        try:
            if not self._file.was_edited:
                return ""
            self._file.start_again()
        except HintError as error:
            return f"The hints file cannot be used: {error}."
        self._offered, self._revision = [], self._revision + 1
        return (
            f"{self._file.path} was edited, and has been read again. Earlier clicks can no longer be undone."
        )

    def _lines(self, number: int) -> list[Line]:
        return lines_of(self._file.text, self._file.hints.positions_for(self._pages.all[number].tree.url))

    def _answer(self, number: int, problem: str = "", notice: str = "", question: str = "") -> dict[str, Any]:
        page = self._pages.all[number]
        view = explain(page.tree, self._pages.request(number, self._file.hints), page.boxes, page.name)
        state = {
            "revision": self._revision,
            "saves": self._file.saves,
            "held": macros().held(self._lines(number)),
            "problem": problem,
            "notice": notice or f"Each click is saved to {self._file.path}.",
            "question": question,
        }
        return {"parts": view.parts, "state": state}


def _written(edit: Edit) -> str:
    return "" if edit.value is None else str(Line(0, "", "", edit.key, edit.value))
