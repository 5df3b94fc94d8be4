"""The downloader middleware that has a page rendered when its plain response shows the need."""

from __future__ import annotations

import logging
import uuid
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from scrapy.downloadermiddlewares.redirect import RedirectMiddleware
from scrapy.exceptions import IgnoreRequest
from scrapy.http import HtmlResponse
from scrapy.http.request import NO_CALLBACK

from ..crawling.runtime import Runtime
from ..crawling.url_keys import shape_of
from ..crawling.visit import META_KEY, notes, visit_of
from ..extraction.urls import is_route
from .job import RENDERING_HEADER, NoBrowser, RenderFailed, RenderJob, unpack
from .need import Verdicts, has_gained, is_unfinished, may_be_frame, needs_browser

if TYPE_CHECKING:
    from scrapy import Request
    from scrapy.crawler import Crawler
    from scrapy.http import Response

    from ..extraction.page_result import ExtractionRequest

logger = logging.getLogger(__name__)


class RenderMiddleware:
    """Scrapy fetches every page itself, so redirects, retries and robots.txt have had their say before a render.

    The render is a second request through the downloader, for the cache, the cookies, the proxy and the delays.
    """

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._runtime = Runtime.of(crawler)
        self._verdicts = Verdicts()
        self._said_no_browser = False

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> RenderMiddleware:
        return cls(crawler)

    async def process_response(self, request: Request, response: Response) -> Request | Response:
        runtime, own = self._runtime, notes(request)
        if not own or "render" in own or own.get("role") == "feed" or not _is_renderable(response):
            return response
        mode, role = runtime.render_mode(request), runtime.role(request)
        if mode == "never":
            return response
        question = runtime.question(request, role or "detail")
        # A server never sees the route, so its answer says nothing of the page.
        if mode == "always" or is_route(request.url.partition("#")[2]):
            return await self._answer(request, response, await self._render(request, response, question))
        plain = await runtime.reader.read(response, question)
        verdict = self._verdicts[f"{role} {shape_of(response.url)}"]
        explored = own.get("visit", {}).get("lead") in ("link", "sitemap") and not plain.is_list
        needed = needs_browser(plain, None if explored else role, verdict)
        if not needed and may_be_frame(plain):
            frame = await runtime.reader.read(response, replace(question, role="detail"))
            # Later pages of a list may well be this short; one that the user named rarely is.
            is_stray = len(plain.entries) == 1 and "visit" not in own
            needed = needs_browser(frame, role, verdict) if is_stray else is_unfinished(frame)
        if not (needed and await verdict.begin()):
            return response
        gained = None
        try:
            rendered = await self._render(request, response, question)
            rendering = rendered and runtime.reader.rendering_of(rendered)
            # A list that was left early says nothing of what the browser could have gained.
            if rendered and rendering and rendering.stop in (None, "failed"):
                gained = has_gained(plain, await runtime.reader.read(rendered, question))
        finally:
            verdict.end(gained)
        if gained is False and not is_unfinished(plain):
            return response
        return await self._answer(request, response, rendered)

    async def _answer(
        self, request: Request, plain: Response, rendered: Response | None
    ) -> Request | Response:
        if rendered is None or rendered.status < 300:
            return rendered or plain
        # A script left the page. As a redirect, its target meets every guard.
        redirects = self._crawler.get_downloader_middleware(RedirectMiddleware)
        target: Any = redirects and redirects.process_response(request, rendered)
        return plain if target is None or target is rendered else target

    async def _render(
        self, request: Request, plain: Response, question: ExtractionRequest
    ) -> Response | None:
        runtime, token = self._runtime, uuid.uuid4().hex
        site, job = runtime.site(request), self._job(request, plain, question)
        limits = job.pages, job.entries, runtime.config.since, job.reaches_known is not None
        mark = "rendered" if question.role == "detail" else f"rendered {limits}"
        inner = request.replace(callback=NO_CALLBACK, errback=None, dont_filter=True, cookies={})
        inner.meta.pop("cached_response", None)
        inner.meta.update(dont_redirect=True, dont_retry=True, autothrottle_dont_adjust_delay=True)
        inner.meta[META_KEY] = {**notes(request), "render": token, "render_mark": mark}
        runtime.render_jobs[token] = job
        try:
            response = await self._crawler.engine.download_async(inner)
        except NoBrowser as error:
            if not self._said_no_browser:
                self._said_no_browser = True
                logger.warning("%s", error)
            return None
        except (RenderFailed, IgnoreRequest) as error:
            runtime.report.failed(site, request.url, "render", f"could not be rendered ({error})")
            return None
        finally:
            del runtime.render_jobs[token]
        if packed := response.headers.get(RENDERING_HEADER):
            del response.headers[RENDERING_HEADER]
            if runtime.reader.rendering_of(response) is None:
                runtime.reader.attach(response, unpack(packed))
            runtime.report.count(site, "rendered")
        response.flags.append("playwright")
        response.request = request
        return response

    def _job(self, request: Request, plain: Response, question: ExtractionRequest) -> RenderJob:
        config, visit = self._runtime.config, visit_of(request)
        pages = (
            config.max_pages - (visit.page - 1 if visit else 0)
            if config.max_pages
            else config.render_max_pages
        )
        # With state or filters, any number of entries may be passed over before the first that counts.
        filtered = config.state or config.allow or config.deny or config.until
        entries = 0 if filtered else config.max_items
        router = getattr(self._crawler.spider, "_autoextract", None)
        known = router and router.lists.earlier_walk(visit.root if visit else plain.url, plain.url)
        return RenderJob(plain, question, min(pages, config.render_max_pages), entries, known)


def _is_renderable(response: Response) -> bool:
    fetched_whole = not {"download_stopped", "playwright"}.intersection(response.flags)
    return isinstance(response, HtmlResponse) and response.status == 200 and fetched_whole
