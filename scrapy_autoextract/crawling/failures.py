"""Names why a download failed."""

from __future__ import annotations

from dataclasses import dataclass

from scrapy.exceptions import IgnoreRequest
from scrapy.spidermiddlewares.httperror import HttpError

from ..plugin.private_network import Refused


@dataclass(frozen=True)
class Cause:
    reason: str
    """One of a fixed set of words, because it becomes part of a stat's name."""
    message: str
    lasting: bool = False
    """Another try is unlikely to help."""
    is_reported: bool = False

    @property
    def is_gone(self) -> bool:
        return self.reason in ("http_404", "http_410")

    @property
    def is_of_the_page(self) -> bool:
        """Whether this counts as one of the page's failed attempts. Failures of the run or the whole host do not."""
        return self.reason not in ("dropped", "error", "output", "retry_after", "robots_unreachable")


def http_cause(status: int) -> Cause:
    return Cause(
        f"http_{status}", f"the server answered HTTP {status}", status < 500 and status not in (408, 429)
    )


def cause_of(error: BaseException | None) -> Cause:
    if isinstance(error, HttpError):
        return http_cause(error.response.status)
    if isinstance(error, Refused):
        return Cause(error.reason, str(error), lasting=True)
    # Scrapy's exception classes differ between versions and handlers, but their text does not.
    kind, text = type(error).__name__, " ".join(str(error).split())
    if "robots.txt" in text and isinstance(error, IgnoreRequest):
        return Cause("robots", "forbidden by robots.txt", lasting=True)
    if "Cancelled" in kind or (isinstance(error, IgnoreRequest) and "MAXSIZE" in text):
        return Cause("too_large", "larger than the limit on bytes", lasting=True)
    if isinstance(error, IgnoreRequest):
        return Cause("ignored", text or "a downloader middleware ignored it", lasting=True)
    reason = "timeout" if "Timeout" in kind else "dns" if "Resolve" in kind or "DNS" in kind else "connection"
    return Cause(reason, f"cannot be downloaded ({text[:200] or kind})")
