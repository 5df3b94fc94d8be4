"""Sends one message after a run in which something is new, changed or broken."""

from __future__ import annotations

import logging
import time
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from itertools import count
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from ..crawling.health import healths_of
from ..options.settings import SettingError
from .advice import headline

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Mapping, Sequence

    from ..crawling.health import Health
    from ..crawling.report import Report, Tally

_LONGEST_LINE = 300
_LONGEST_MESSAGE = 20_000  # also where the service would take more


@dataclass(frozen=True)
class _Section:
    heading: str
    entries: Sequence[str] = ()
    total: int = 0


@dataclass(frozen=True)
class Message:
    title: str
    sections: Sequence[_Section]

    def body(self, fits: Callable[[str], bool]) -> str:
        """Return the longest body that *fits*. The headings come first, and then the sites take turns."""
        shown: list[int] = []
        while len(shown) < len(self.sections) and fits(self._text([*shown, 0])):
            shown.append(0)
        for turn in count() if len(shown) == len(self.sections) else ():
            before = sum(shown)
            for place, section in enumerate(self.sections):
                if shown[place] == turn < len(section.entries):
                    shown[place] += 1
                    shown[place] -= not fits(self._text(shown))
            if sum(shown) == before:
                break
        return self._text(shown)

    def _text(self, shown: Sequence[int]) -> str:
        """*shown* has the number of entries for each of the first sections."""
        lines = []
        for section, most in zip(self.sections, shown, strict=False):
            lines += [section.heading, *section.entries[:most]]
            lines += [f"- and {section.total - most} more"] * (0 < most < section.total)
        if left_out := len(self.sections) - len(shown):
            lines.append(f"and {left_out} more" if shown else "See the report.")
        return "\n".join(lines)


class Notifier:
    def __init__(self, urls: Sequence[str], report: Report) -> None:
        if urls and not find_spec("apprise"):
            raise SettingError("AUTOEXTRACT_NOTIFY needs Apprise; install scrapy-autospider[notify]")
        self._urls, self._report = urls, report

    def send(self) -> None:
        if not self._urls:
            return
        report = self._report
        errors = report.errors + ([] if report.finished or report.errors else ["the crawl did not finish"])
        news = message(report.whole_run, healths_of(report, int(time.time())), errors)
        if news is None:
            return
        for number, url in enumerate(self._urls, 1):
            with _without_logging():
                fault = _send(url, news)
            if fault:
                report.warn_of_run(fault.format(number=number, scheme=url.partition(":")[0][:20]))


def message(
    tallies: Mapping[str, Tally], healths: Mapping[str, Health], errors: Sequence[str]
) -> Message | None:
    """Return ``None`` if nothing is new, changed or broken."""
    broken = {start: headline(health) for start, health in healths.items() if health.condition == "broken"}
    counts = {start: _counts(tally) for start, tally in tallies.items()}
    sections = [_Section(_inert(error)) for error in errors]
    sections += (_Section(f"{_link(start)} is broken: {_inert(cause)}") for start, cause in broken.items())
    sections += (
        _Section(f"{_link(start)} ({_listed(one)})", [_entry(*news) for news in tallies[start].news], total)
        for start, one in counts.items()
        if (total := sum(one.values()))
    )
    totals = {kind: sum(one[kind] for one in counts.values()) for kind in ("new", "edited", "removed")}
    summary = filter(None, ["the run failed" * bool(errors), _listed(totals | {"broken": len(broken)})])
    return Message(f"autoextract: {', '.join(summary)}", sections) if sections else None


def _send(url: str, news: Message) -> str | None:
    """Return the template of a warning if the message did not go out."""
    import apprise  # slow to import

    services = apprise.Apprise()
    if not services.add(url):
        return "notification URL {number} is not one that Apprise knows"
    # Apprise's conversion to Markdown would put backslashes in the links. Our text holds no markup that acts.
    given = "markdown" if all(_formats(service) == ["markdown"] for service in services) else "text"
    body = news.body(lambda text: all(_fits(service, news.title, text, given) for service in services))
    if not services.notify(title=news.title, body=body, body_format=given):
        return "the notification to URL {number} ({scheme}) could not be sent"
    return None


def _formats(service: Any) -> list[str]:
    return [service.notify_format] if isinstance(service.notify_format, str) else list(service.notify_format)


def _fits(service: Any, title: str, body: str, given: str) -> bool:
    """Apprise sends a longer message as it is. Some services count the title, and markup makes a text longer."""
    from apprise import conversion

    convert: Any = conversion.convert_between
    text, formats = f"# {title}\r\n{body}", _formats(service)
    size = len(text) if given in formats else max(len(convert(given, one, text)) for one in formats)
    has_room = body.count("\n") + 1 + (not service.title_maxlen) <= (service.body_max_line_count or size)
    return has_room and size <= min(service.body_maxlen or _LONGEST_MESSAGE, _LONGEST_MESSAGE)


@contextmanager
def _without_logging() -> Iterator[None]:
    """Apprise and the libraries under it log URLs, and a service's URL holds its token."""
    before = logging.root.manager.disable
    logging.disable(logging.CRITICAL)
    try:
        yield
    finally:
        logging.disable(before)


def _counts(tally: Tally) -> dict[str, int]:
    counts = tally.change_counts
    return counts if any(counts.values()) else counts | {"new": tally.totals["items"]}


def _listed(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{number} {name}" for name, number in counts.items() if number)


def _entry(change: str | None, title: str | None, url: str | None) -> str:
    kind = f"{change}:" if change in ("edited", "removed") else ""
    return " ".join(filter(None, ["-", kind, _inert(title or ""), _link(url or "")]))


def _link(url: str) -> str:
    """A link is never shortened. What a chat service would read as a command is percent-encoded."""
    scheme, slashes, rest = url.partition("://")
    host, slash, path = rest.partition("/")
    return quote(scheme + slashes + host, safe=":/[]%?=&") + slash + quote(path, safe="%/:?#&=+,;~!$'*")


def _inert(line: str) -> str:
    """Escape ``@everyone``, ``<!channel>`` and ``[text](url)``, which chat services read as commands and links."""
    line = " ".join(line.split())
    return (line[:_LONGEST_LINE] + "…" * (len(line) > _LONGEST_LINE)).translate(
        str.maketrans("@<>[]", "＠‹›()")
    )
