"""The downloader middleware that has a page rendered when its plain response shows the need."""

from __future__ import annotations

import logging
from collections import defaultdict
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from scrapy.exceptions import IgnoreRequest
from scrapy.http import HtmlResponse
from scrapy.http.request import NO_CALLBACK

from ..crawling.context import members_of
from ..crawling.model import Collection, RequestSpec, collection_id
from ..crawling.paging import ends_known, grows_at_start, must_read_whole
from ..crawling.unchanged import is_unchanged
from ..crawling.urls import shape_of, url_key
from ..extraction.document.urls import is_route
from ..extraction.lists.json_api.values import parse_json
from ..rendering.headers import JSON_HEADERS
from ..rendering.job import (
    JOB_KEY,
    RENDERING_HEADER,
    Interrupted,
    NoBrowser,
    RenderFailed,
    RenderJob,
    job_of,
    unpack,
)
from ..rendering.need import Verdicts, has_gained, is_same_article, is_unfinished, needs_browser
from ..rendering.replay import Replay
from .component import Component
from .meta import meta_of, role_of, source_of, start_of, task_of
from .private_network import Refused
from .reader import REPLAYED, UNCHANGED

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from scrapy import Request
    from scrapy.http import Response

    from ..crawling.model import Task
    from ..crawling.ports import Store
    from ..crawling.report import Report
    from ..crawling.sources import Source, Sources
    from ..extraction.page_result import ExtractionRequest, PageResult
    from ..options.settings import RunOptions
    from ..rendering.job import Listed, Login
    from .internals import Engine
    from .reader import PageReader
    from .requests import Requests

logger = logging.getLogger(__name__)

# Set on the redirect to where a row leads, so that the row is not looked for there.
OPENED_KEY = "_autoextract_opened"


class RenderMiddleware(Component):
    """Renders a page after Scrapy has fetched it, so redirects, retries and robots.txt have already been applied.

    The render is a second request through the downloader, so that the cache, cookies, proxy and delays apply
    to it.
    """

    def __init__(
        self,
        config: RunOptions,
        engine: Engine,
        reader: PageReader,
        report: Report,
        sources: Sources,
        requests: Requests,
        store: Store | None,
        storages: dict[object, list[Any]],
    ) -> None:
        self.storages = storages
        """By the name of its cookie jar, the local storage of each session."""
        self._config, self._engine, self._reader = config, engine, reader
        self._report, self._sources, self._requests, self._store = report, sources, requests, store
        self._replays: defaultdict[str, Replay] = defaultdict(Replay)
        self._verdicts = Verdicts()
        self._said_no_browser = False

    async def process_response(self, request: Request, response: Response) -> Request | Response:
        try:
            return await self._process(request, response)
        except Interrupted:
            if task_of(request) or request.callback is NO_CALLBACK:
                raise
            # The store does not know a request that the user made. The scheduler keeps it for a resumed job.
            return request.replace(dont_filter=True)

    async def _process(self, request: Request, response: Response) -> Request | Response:
        meta, reader = meta_of(request), self._reader
        if not meta or job_of(request) or meta.kind == "feed" or not _is_renderable(response):
            return response
        source, role = source_of(request, self._sources), role_of(request, self._engine.spider)
        mode = _render_mode(request, source)
        if mode == "never" or (meta.task and meta.task.json_list):
            return _unopened(request, response)
        if mode == "auto" and is_unchanged(meta.fingerprint, source, response.url, response.body):
            response.flags.append(UNCHANGED)
            return response
        asked = reader.asking(request, response, role or "detail")
        task = meta.task
        if mode == "always" or (task and task.purpose == "browser") or _row_to_open(request):
            return self._answer(request, response, await self._render(request, response, asked))
        # A server never sees the route, so its answer says nothing of the page.
        if is_route(request.url.partition("#")[2]):
            return self._answer(request, response, await self._replay_or_render(request, response, asked))
        plain = await reader.read(response, asked)
        verdict = self._verdicts[f"{role} {shape_of(response.url)}"]
        explored = task and task.found_via in ("link", "sitemap") and not plain.is_list
        needed = needs_browser(
            plain, None if explored else role, verdict, opens_rows=source.options.each != "row"
        )
        # The crawl tries a page's frames first, and asks for the browser if they give nothing.
        is_named = (
            role in ("auto", "list") and (task is None or task.found_via == "user") and not plain.frames
        )
        trial = None if needed or not is_named else self._trial_name(plain, response.url)
        if not ((needed or trial) and await verdict.begin()):
            return response
        gained = None
        try:
            rendered = await self._replay_or_render(request, response, asked)
            rendering = rendered and reader.rendering_of(rendered)
            # If paging was stopped early, we cannot tell whether rendering would have added anything.
            if rendered and rendering and rendering.stop in (None, "failed"):
                gained = has_gained(plain, await reader.read(rendered, asked), rendering)
        finally:
            verdict.end(gained)
        if trial and gained is False and self._store and (plain.is_list or plain.is_plainly_article):
            self._store.enter("browser", trial, "")
        if gained is False and not is_unfinished(plain):
            return response
        return self._answer(request, response, rendered)

    def _trial_name(self, plain: PageResult, url: str) -> str | None:
        """Return what to remember a start page by, unless it needs no trial in the browser or has had one."""
        if (
            not plain.scripted
            or (plain.is_list and not plain.is_weak_list)
            or plain.detail["status"] == "blocked"
        ):
            return None
        name = shape_of(url) if plain.is_plainly_article else url_key(url)
        is_known = (
            (plain.is_list or plain.is_plainly_article)
            and self._store
            and self._store.look_up("browser", name) is not None
        )
        return None if is_known else name

    async def shown(self, request: Request, plain: Response, login: Login | None = None) -> Response | None:
        """Return a page as the browser shows it, for the sake of its forms. With *login*, fill that in first."""
        if source_of(request, self._sources).options.render == "never":
            return None
        return await self._render(request, plain, self._reader.asking(request, plain, "detail"), login)

    async def _replay_or_render(
        self, request: Request, plain: Response, asked: ExtractionRequest
    ) -> Response | None:
        task = task_of(request)
        # The user's own callback, or raw `html`, may want what only the browser's page has.
        if (
            not (task and task.kind == "detail")
            or "html" in asked.wanted
            or self._config.cache  # an offline run may meet the pages in another order, and need any of the renders
            or request.meta.get("playwright_page_methods")
        ):
            return await self._render(request, plain, asked)
        replay, fetch = self._replays[shape_of(plain.url)], partial(self._fetch_json, task)

        def built(markup: str) -> Response:
            return HtmlResponse(
                plain.url, body=markup.encode(), encoding="utf-8", request=request, flags=[REPLAYED]
            )

        if markup := await replay.page(plain.url, fetch):
            self._report.count(start_of(request), "replayed")
            return built(markup)
        shown, result = None, None

        async def agrees(markup: str) -> bool:
            return is_same_article(await self._reader.read(built(markup), asked), result)

        try:
            rendered = await self._render(request, plain, asked)
            if rendered and (rendering := self._reader.rendering_of(rendered)):
                result = await self._reader.read(rendered, asked)
                shown = (rendered, rendering) if result.detail["status"] == "ok" else None
        finally:
            await replay.rendered(plain.url, shown, fetch, agrees)
        return rendered

    async def _fetch_json(self, task: Task, url: str) -> Any:
        """Return ``None`` if the JSON cannot be fetched, in which case the page is rendered."""
        request = self._requests.beside(task, RequestSpec(url), "feed", callback=NO_CALLBACK)
        request.headers.update(JSON_HEADERS)
        request.meta.update(dont_retry=True)
        try:
            response = await self._engine.download(request)
        except Exception:
            return None
        return parse_json(response.body) if response.status == 200 else None

    def _answer(self, request: Request, plain: Response, rendered: Response | None) -> Request | Response:
        if rendered is None or rendered.status < 300:
            return rendered or _unopened(request, plain)
        # A script navigated away. Treating that as a redirect makes every check apply to its target.
        if _row_to_open(request):
            request.meta[OPENED_KEY] = True
        return self._engine.redirect(request, rendered) or plain

    async def _render(
        self, request: Request, plain: Response, asked: ExtractionRequest, login: Login | None = None
    ) -> Response | None:
        if self._engine.stopping:
            raise Interrupted  # without waiting for the host's download delay
        inner = request.replace(callback=NO_CALLBACK, errback=None, dont_filter=True, cookies={})
        inner.meta.pop("cached_response", None)
        for name in "If-None-Match", "If-Modified-Since":
            inner.headers.pop(name, None)
        inner.meta.update(dont_redirect=True, dont_retry=True, autothrottle_dont_adjust_delay=True)
        storage = self.storages.get(request.meta.get("cookiejar"))
        inner.meta[JOB_KEY] = replace(self._job(request, plain, asked), storage=storage, login=login)
        try:
            response = await self._engine.download(inner)
        except NoBrowser as error:
            if not self._said_no_browser:
                self._said_no_browser = True
                logger.warning("%s", error)
            return None
        except Interrupted:
            raise
        except (RenderFailed, IgnoreRequest) as error:
            self._report.failed(start_of(request), request.url, "render", f"could not be rendered ({error})")
            return None
        if packed := response.headers.get(RENDERING_HEADER):
            del response.headers[RENDERING_HEADER]
            if self._reader.rendering_of(response) is None:
                self._reader.attach(response, unpack(packed))
            self._report.count(start_of(request), "rendered")
        response.flags.append("playwright")
        response.request = request
        return response

    def _job(self, request: Request, plain: Response, asked: ExtractionRequest) -> RenderJob:
        source, task = source_of(request, self._sources), task_of(request)
        options, pages = source.options, self._config.render_max_pages
        if options.max_pages:
            pages = min(pages, options.max_pages - (task.number - 1 if task else 0))
        # With state or filters, any number of entries may be skipped before the first that counts towards the limit.
        entries = (
            0 if self._config.state or options.allow or options.deny or options.until else options.max_items
        )
        row, in_browser = _row_to_open(request), bool(task and task.purpose == "browser")
        known = (
            None
            if task and task.purpose != "read"
            else self._reaches_known(source, _list_name(request, plain, source))
        )
        limits = pages, entries, options.since, known is not None
        mark = (
            f"rendered {row or ''}".strip()
            if asked.role == "detail"
            else f"rendered {limits, in_browser, options.each}"
        )
        opens_rows = self._store is not None and options.each != "row"
        return RenderJob(
            plain, asked, pages, entries, source.period, mark, known, row, opens_rows, not in_browser
        )

    def _reaches_known(self, source: Source, root: str) -> Callable[[Sequence[Listed]], bool] | None:
        """Return a test for where the browser may leave the list, unless this run must read it whole."""
        store = self._store
        if store is None or source.options.each == "row" or source.options.recheck is not None:
            return None
        collection = store.collection(source.id, collection_id(root)) or Collection("", "")

        def reaches_known(entries: Sequence[Listed]) -> bool:
            owner = members_of(source.id, collection.id)
            known = [store.member(owner, source.item_key(key)) is not None for key, _ in entries]
            return ends_known(known) and grows_at_start(collection, [date for _, date in entries])

        return None if must_read_whole(collection, source, store.run) else reaches_known


def _list_name(request: Request, plain: Response, source: Source) -> str:
    meta = meta_of(request)
    if meta and meta.task:
        return meta.task.list_name or meta.task.root
    return source.url if meta and meta.is_start and not source.explores else plain.url


def _render_mode(request: Request, source: Source) -> str:
    """The request's own choice comes first, then a hint, then the setting."""
    if own := request.meta.get("autoextract", {}).get("render"):
        return str(own).strip().lower()
    hint = source.options.hints.for_page(request.url)
    return "always" if request.meta.get("playwright") else (hint and hint.render) or source.options.render


def _unopened(request: Request, plain: Response) -> Response:
    """Handle a row that could not be opened. Its list must not be mistaken for the row's own page."""
    if _row_to_open(request):
        raise Refused("render", "its row could not be opened in a browser")
    return plain


def _row_to_open(request: Request) -> str | None:
    task = task_of(request)
    return task.spec.steps[0][1] if task and task.spec.steps and not request.meta.get(OPENED_KEY) else None


def _is_renderable(response: Response) -> bool:
    fetched_whole = not {"download_stopped", "playwright"}.intersection(response.flags)
    return isinstance(response, HtmlResponse) and response.status == 200 and fetched_whole
