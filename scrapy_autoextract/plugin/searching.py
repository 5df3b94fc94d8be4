"""Submits the start page's search form, so that the spider gets the result as its first list page."""

from __future__ import annotations

from datetime import date
from typing import TYPE_CHECKING

from scrapy.http import HtmlResponse

from ..crawling.forms import FormError, search_request
from ..extraction.document.forms import page_forms
from ..extraction.lists.signposts import gate
from ..options.secrets import expanded
from ..rendering.job import job_of
from .component import Component
from .meta import meta_of
from .private_network import Refused

if TYPE_CHECKING:
    from scrapy import Request
    from scrapy.http import Response

    from ..crawling.sources import Source, Sources
    from .internals import Engine
    from .reader import PageReader
    from .rendering import RenderMiddleware

SEARCHED_KEY = "_autoextract_searched"


class SearchMiddleware(Component):
    def __init__(
        self, engine: Engine, sources: Sources, reader: PageReader, renderer: RenderMiddleware
    ) -> None:
        self._engine, self._sources, self._reader, self._renderer = engine, sources, reader, renderer

    async def process_response(self, request: Request, response: Response) -> Request | Response:
        source = self._searching(request)
        if not (source and isinstance(response, HtmlResponse) and response.status == 200):
            return response
        values = tuple((name, expanded(value)) for name, value in source.options.form)
        tree = self._reader.tree(response)
        try:
            try:
                spec = search_request(page_forms(tree), values, date.today())
            except FormError:
                if not (tree.find("script") and (rendered := await self._renderer.shown(request, response))):
                    raise
                spec = search_request(page_forms(self._reader.tree(rendered)), values, date.today())
        except FormError as error:
            if gate(tree) == "login" and source.options.login:
                return response  # the session has ended, which the middleware for logins sees next
            advice = "; it also asks for a login (--login)" * (gate(tree) == "login")
            raise Refused("form", f"cannot be searched: {error}{advice}") from None
        search = request.replace(
            url=spec.url, method=spec.method, body=spec.body.encode("latin-1"), dont_filter=True
        )
        # Scrapy's middleware adds the cookies again, with those that came with the form.
        search.headers.pop("Cookie", None)
        search.headers["Referer"] = response.url
        if spec.content_type:
            search.headers.update(
                {"Content-Type": spec.content_type, "Origin": response.urljoin("/").rstrip("/")}
            )
        for name in [name for name in search.meta if str(name).startswith(("redirect_", "cached_response"))]:
            del search.meta[name]
        search.meta[SEARCHED_KEY] = True
        return search

    def _searching(self, request: Request) -> Source | None:
        """Return the request's source, if the request is for the page with its form."""
        meta = meta_of(request)
        if not meta or job_of(request) or request.meta.get(SEARCHED_KEY):
            return None
        source, task = self._sources[meta.source], meta.task
        is_first_page = meta.is_start or (task and task.kind != "detail" and task.spec.address == source.url)
        return source if source.options.form and is_first_page and meta.kind != "review" else None
