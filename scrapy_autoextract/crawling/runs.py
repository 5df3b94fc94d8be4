"""Notes in the state when each run began and how it ended, and how far the current one has come."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING

from .health import RUNS_KEPT, URLS_KEPT, judge_run
from .report import Tally, added_up

if TYPE_CHECKING:
    from .context import Crawl
    from .report import Report

_MESSAGES_KEPT = 20
# Progress is written once a second, and less often in a crawl of so many start URLs that writing it takes long.
_STARTS_PER_SECOND = 100


@dataclass
class RunNote:
    """It is stored in crawl state, so a new field needs a default."""

    number: int
    started: int
    ended: int | None = None
    """A run that has none is either still going on or was killed."""
    close_reason: str | None = None
    errors: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @property
    def finished(self) -> bool:
        return self.close_reason == "finished" and not self.errors

    def add_messages(self, report: Report) -> None:
        self.errors = list(dict.fromkeys([*self.errors, *report.errors]))[:_MESSAGES_KEPT]
        self.warnings = list(dict.fromkeys([*self.warnings, *report.warnings]))[:_MESSAGES_KEPT]


class RunLog:
    """With several workers, each has its own, and the one that ends last judges the run."""

    def __init__(self, crawl: Crawl) -> None:
        self._crawl, self._store, self._report = crawl, crawl.store, crawl.report
        self._shared_at = 0.0

    def begin(self) -> None:
        notes = self._store.run_notes()
        if self._store.run not in notes or notes[self._store.run]["ended"]:  # a job folder resumes its run
            self._put(RunNote(self._store.run, int(self._crawl.clock())))
        for number in sorted(notes)[:-RUNS_KEPT]:
            self._store.put_run_note(number, None)
        self._store.commit()

    def share_progress(self) -> None:
        interval = max(1, len(self._report.starts) / _STARTS_PER_SECOND)
        if self._crawl.clock() - self._shared_at >= interval:
            self._share()

    def end(self, *, is_resumed: bool = False) -> None:
        """A resumed job has seen only part of its run."""
        store, report = self._store, self._report
        self._share()
        self.note_messages()
        report.whole_run, report.healths = defaultdict(Tally), {}
        if not store.leave():
            return
        report.whole_run = added_up(store.tallies())
        judge_run(self._crawl, is_whole_run=report.finished and not is_resumed)
        note = self._note()
        note.ended, note.close_reason = int(self._crawl.clock()), report.close_reason
        self._put(note)
        store.clear_tallies()
        store.commit()

    def note_messages(self) -> None:
        note = self._note()
        before = asdict(note)
        note.add_messages(self._report)
        if asdict(note) != before:  # another worker may be ending the note
            self._put(note)

    def _share(self) -> None:
        self._shared_at = self._crawl.clock()
        self._store.share_tallies(
            {start: tally.stored(URLS_KEPT) for start, tally in self._report.starts.items()}
        )

    def _note(self) -> RunNote:
        stored = self._store.run_notes().get(self._store.run)
        return RunNote(**stored) if stored else RunNote(self._store.run, int(self._crawl.clock()))

    def _put(self, note: RunNote) -> None:
        self._store.put_run_note(note.number, asdict(note))
