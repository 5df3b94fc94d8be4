"""The rules of robots.txt that Scrapy's own middleware leaves out."""

from __future__ import annotations

from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from protego import Protego

from ..crawl_meta import redirected_from
from ..url_keys import site_of
from .private_network import Refused

if TYPE_CHECKING:
    from scrapy import Request
    from scrapy.http import Response

    from .backoff import Backoff


class RobotsRules:
    """Applies ``Crawl-delay`` and server errors. *agent* is our name in a robots.txt."""

    def __init__(self, agent: str, backoff: Backoff) -> None:
        self._agent, self._backoff = agent, backoff
        self._unreachable: dict[str, int] = {}

    def note(self, request: Request, response: Response) -> None:
        """Take in the final answer to one of Scrapy's own requests, which may be for a robots.txt."""
        asked = redirected_from(request) or request.url
        if not (request.meta.get("dont_obey_robotstxt") and urlsplit(asked).path == "/robots.txt"):
            return
        if response.status >= 500:
            self._unreachable[urlsplit(asked).netloc] = response.status
        elif response.status == 200:
            rules = Protego.parse(response.body.decode("utf-8-sig", "replace"))
            if delay := rules.crawl_delay(self._agent):
                self._backoff.space_out(site_of(asked), delay)

    def check(self, request: Request) -> None:
        """RFC 9309 forbids the whole site while its robots.txt answers with a server error."""
        status = self._unreachable and self._unreachable.get(urlsplit(request.url).netloc)
        if status and not request.meta.get("dont_obey_robotstxt"):
            message = f"its robots.txt answered HTTP {status}, which forbids the site for this run"
            raise Refused("robots_unreachable", message)
