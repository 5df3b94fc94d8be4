"""Says in words what is wrong with a start URL or a run, and what to do next."""

from __future__ import annotations

import re
import shlex
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from ..crawling.health import UNREADABLE
from ..crawling.report import WATCHED_FIELDS

if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from ..crawling.health import Health
    from ..crawling.report import Tally
    from ..crawling.runs import RunNote
    from .overview import Runs

_EXPLAIN = "autoextract explain {url} --serve"
_ASK = "autoextract detail {url} -v"
_LOOK = "See what the crawler gets, and correct it with a click:", _EXPLAIN
_RETRY = "The next run tries again. To try it now:", _ASK
_LOG = "Run the crawl with -v to see the cause in its log.", ""
_ACCESS = (
    "Open it in a browser. If it works there, ask the site for access, or try:",
    _ASK + " --render always",
)
_SLOWER = "Crawl the site more slowly, for example with -s DOWNLOAD_DELAY=5.", ""
_GONE = "If this is the start URL, find the list's new address. A dead link in a list needs no action.", ""

_Advice = tuple[str, tuple[str, str]]
"""A cause, with the next step and its command."""

_CAUSES: dict[str, _Advice] = {
    "http_401": ("the site asks for a login", ("Check the user name and password for this site.", "")),
    "http_403": ("the site refuses the crawler", _ACCESS),
    "http_404": ("the page does not exist", _GONE),
    "http_410": ("the page has been taken down", _GONE),
    "http_429": ("the site gets too many requests", _SLOWER),
    "http_5": ("the site's server has a fault", _RETRY),
    "retry_after": ("the site asks for long pauses", _SLOWER),
    "timeout": ("the server does not answer in time", _RETRY),
    "connection": ("the connection to the server fails", _RETRY),
    "dns": ("the host's name is not known", ("Check the address for a typing error, then try it:", _ASK)),
    "robots": ("robots.txt forbids the page", ("Ask the site for permission, or look for a feed.", "")),
    "robots_unreachable": ("the site's robots.txt cannot be read", _RETRY),
    "private_address": ("the link leads to a private address", ("If you trust it, use --private-hosts.", "")),
    "offsite": ("the page redirects to another site", ("To follow it, name that site in --domains.", "")),
    "scheme": ("the link is not a web address", ("It needs no action.", "")),
    "bad_url": ("the link is malformed", ("It needs no action.", "")),
    "too_large": ("the download is too large", ("To read it, raise DOWNLOAD_MAXSIZE with -s.", "")),
    "not_cached": ("the page is not in the cache", ("Crawl once without --offline.", "")),
    "no_list": ("no list was found on the page", _LOOK),
    "login": (
        "the page needs a login",
        ("Give a working account with --login, or a browser's --cookies.", ""),
    ),
    "form": ("the page's form must be filled in", ("Name its fields with --form FIELD=VALUE.", "")),
    "attachment": ("an attachment could not be read", ("Its entry in the item's files says why.", "")),
    "notice": ("the site shows another page in place of the article", _ACCESS),
    "teaser": ("the site shows only the start of the text, as a paywall does", _ACCESS),
    "paywalled": ("the text is behind a paywall", _ACCESS),
    "encrypted": ("the file needs a password", ("Ask the site for a copy that has none.", "")),
    "no_text": ("the file has no text that could be read", ("If it is a scan, install Tesseract.", "")),
    "blocked": ("the site shows a bot check or a login page", _ACCESS),
    "render": ("the page fails in the browser", ("Try it by itself:", _ASK + " --render always")),
    "needs_rendering": (
        "the page needs a browser",
        ("Allow rendering, and install a browser:", "playwright install chromium"),
    ),
    "not_found": ("the page says that it does not exist", _GONE),
    "empty": ("no text was found on the page", _LOOK),
    "list": ("the entry leads to a list and not to an article", _LOOK),
    "partial": ("only part of the text could be read", _LOOK),
    "garbled": ("the page's text is garbled", _LOOK),
    "broken": ("the file is damaged", _RETRY),
    "not_html": (
        "the entry is a kind of file that is not read",
        ("To leave such links out, use --deny.", ""),
    ),
    "output": ("the item cannot be written to an output", _LOG),
    "error": ("reading or processing the page raised an exception", _LOG),
    "ignored": ("a middleware ignored the request", _LOG),
    "dropped": ("the request was dropped", _LOG),
}
_STOPPED = {"shutdown": "was stopped by a signal", "output_failed": "stopped because an output failed"}
_ESCAPES = re.compile(r"(?:%[0-9A-Fa-f]{2})+")
_PUNYCODE = re.compile(r"(?<=[/.])xn--[a-z0-9-]+")


@dataclass(frozen=True)
class Finding:
    cause: str
    step: str = ""
    command: str = ""
    message: str | None = None
    """What the server or the library said."""
    urls: Sequence[str] = ()
    count: int = 0
    reason: str = ""
    """Its name in the report and the stats."""


def findings(health: Health) -> list[Finding]:
    """The gravest comes first."""
    subjects = {problem: subject for subject, problem in health.problems.items()}
    # Earlier releases stored the reasons after this warning.
    is_unreadable = any(warning.startswith(UNREADABLE) for warning in health.warnings)
    warnings = [UNREADABLE] if is_unreadable else []
    warnings += (
        warning
        for warning in health.warnings
        if not (warning.startswith(UNREADABLE) or (is_unreadable and subjects.get(warning) == "list"))
    )
    found = [_of_warning(warning, subjects.get(warning), health) for warning in warnings]
    return found + failure_findings(health.failures)


def failure_findings(failures: Mapping[str, Mapping[str, Any]]) -> list[Finding]:
    found = []
    for reason, failure in failures.items():
        other = "the server rejects the request" if reason.startswith("http_") else reason.replace("_", " ")
        cause, (step, command) = _CAUSES.get(reason) or _CAUSES.get(reason[:6]) or (other, _RETRY)
        cause += f" (HTTP {reason[5:]})" * reason.startswith("http_")
        urls, message = failure["urls"], failure.get("message")
        command = _command(command, urls[0]) if urls else ""
        found.append(Finding(cause, step, command, message, urls, failure["count"], reason))
    return found


def headline(health: Health) -> str:
    """Return the gravest finding. If failures are behind it, the commonest one is added."""
    found = findings(health)
    if found and found[0].count:
        return f"{counted(found[0].count, 'page')}: {found[0].cause}"
    cause = next((one.cause for one in found if one.count), None)
    return (
        "" if not found else f"{found[0].cause}: {cause}" if cause and not found[0].step else found[0].cause
    )


def _of_warning(warning: str, subject: str | None, health: Health) -> Finding:
    if health.failures and (warning == UNREADABLE or subject in ("list", "items", "known")):
        return Finding(warning)  # the failures say what to do
    example = health.examples.get(subject or "")
    step, command = _LOOK
    if subject == "offsite":
        step, command = "To follow them, name those sites in --domains. --each row gives the rows alone.", ""
    elif subject in ("paywall", "known"):
        step, command = _ACCESS
    elif subject in WATCHED_FIELDS:
        step = "Run this and click the value. A crawl with --hints hints.toml then fills in the known items:"
    return Finding(
        warning, step, _command(command, example or health.name), urls=[example] if example else []
    )


def _command(template: str, url: str) -> str:
    is_safe = url.startswith(("http://", "https://")) and url.isprintable()
    return template.format(url=shlex.quote(url)) if is_safe or "{url}" not in template else ""


def run_notices(runs: Runs) -> list[tuple[str, str]]:
    """Return what there is to say of the runs, each as ``running``, ``error``, ``warning`` or ``earlier``."""
    notices = []
    if runs.running and runs.progress:
        notices.append(
            (
                "running",
                f"A crawl has been running since {when(runs.running.started)}: {so_far(runs.progress)}.",
            )
        )
        notices += [("error", error) for error in runs.running.errors]
    for last in runs.past[-1:]:
        if not last.finished:
            reached = f" It had {so_far(runs.progress)}." if runs.progress and not runs.running else ""
            notices.append(("error", f"The last run, begun {when(last.started)}, {_ending(last)}.{reached}"))
        notices += [("error", error) for error in last.errors]
        notices += [("warning", warning) for warning in last.warnings]
    if earlier := [note for note in runs.past[:-1] if not note.finished]:
        latest = f"begun {when(earlier[-1].started)}, {_ending(earlier[-1])}"
        notices.append(
            ("earlier", f"{counted(len(earlier), 'earlier run')} did not finish. The latest, {latest}.")
        )
    return notices


def _ending(note: RunNote) -> str:
    if not note.ended:
        return "was killed or crashed"
    if note.close_reason == "finished":
        return "ended with an error"
    return _STOPPED.get(note.close_reason or "shutdown", f"stopped early ({note.close_reason})")


def so_far(tally: Tally) -> str:
    counts = {
        "list page": tally.totals["lists"],
        "item": tally.totals["items"],
        "failure": tally.failures.total(),
    }
    return ", ".join(counted(count, noun) for noun, count in counts.items())


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def when(moment: float | None) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(moment)) if moment else "never"


def readable_url(url: str) -> str:
    """Decode the escapes that stand for visible text.

    >>> readable_url("https://xn--bcher-kva.example/%E5%85%AC%E5%91%8A?q=%B9%AB&r=%E2%80%AE")
    'https://bücher.example/公告?q=%B9%AB&r=%E2%80%AE'
    """

    def decoded(match: re.Match[str]) -> str:
        with suppress(UnicodeError):
            text = unquote(match[0], errors="strict") if "%" in match[0] else match[0].encode().decode("idna")
            if text.isprintable():
                return text
        return match[0]

    return _ESCAPES.sub(decoded, _PUNYCODE.sub(decoded, url))
