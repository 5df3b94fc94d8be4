"""Sends one short message after a run in which something is new, changed or broken."""

from __future__ import annotations

import logging
from importlib.util import find_spec
from typing import TYPE_CHECKING

from ..crawling.health import problems_of
from ..options.settings import SettingError

if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from ..crawling.report import Report, Tally

_MOST_LINES = 12
_LONGEST_LINE = 200


class Notifier:
    def __init__(self, urls: Sequence[str], report: Report) -> None:
        if urls and not find_spec("apprise"):
            raise SettingError("AUTOEXTRACT_NOTIFY needs Apprise; install scrapy-autospider[notify]")
        self._urls, self._report = urls, report

    def send(self) -> None:
        report = self._report
        errors = report.errors + ([] if report.finished or report.errors else ["the crawl did not finish"])
        news = self._urls and message(report.whole_run, errors)
        if not news:
            return
        import apprise  # slow to import

        logging.getLogger("apprise").disabled = True  # its messages may hold the URL, and so a token
        for number, url in enumerate(self._urls, 1):
            service = apprise.Apprise()
            if not service.add(url):
                report.warn_of_run(f"notification URL {number} is not one that Apprise knows")
            elif not service.notify(title=news[0], body=news[1], body_format=apprise.NotifyFormat.TEXT):
                report.warn_of_run(
                    f"the notification to URL {number} ({url.partition(':')[0]}) could not be sent"
                )


def message(tallies: Mapping[str, Tally], errors: Sequence[str]) -> tuple[str, str] | None:
    """Return the title and the body, or ``None`` if nothing is new, changed or broken."""
    counts = {start: _counts(tally) for start, tally in tallies.items()}
    broken = {start: problems for start, tally in tallies.items() if (problems := problems_of(tally))}
    totals = {kind: sum(one[kind] for one in counts.values()) for kind in ("new", "edited", "removed")}
    lines = [*errors, *(f"{start}: {problems[0]}" for start, problems in broken.items())]
    lines += (f"{start}: {_listed(one)}" for start, one in counts.items() if any(one.values()))
    if not lines:
        return None
    changed = (change for tally in tallies.values() for change in tally.changes if change["change"] != "new")
    lines += (f"{change['change']}: {change['title'] or change['url']}" for change in changed)
    shown = [_inert(line) for line in lines[:_MOST_LINES]]
    shown += [f"and {len(lines) - _MOST_LINES} more"] * (len(lines) > _MOST_LINES)
    return f"autoextract: {_listed(totals | {'broken': len(broken) + len(errors)})}", "\n".join(shown)


def _counts(tally: Tally) -> dict[str, int]:
    counts = {kind: tally.totals[f"change/{kind}"] for kind in ("new", "edited", "removed")}
    return counts if any(counts.values()) else counts | {"new": tally.totals["items"]}


def _listed(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count} {name}" for name, count in counts.items() if count)


def _inert(line: str) -> str:
    """Escape ``@everyone``, ``<!channel>`` and ``[text](url)``, which chat services read as commands and links."""
    return " ".join(line.split())[:_LONGEST_LINE].translate(str.maketrans("@<>[]", "＠‹›()"))
