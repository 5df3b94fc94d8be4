"""Logs in with the user's own account, and again when the session ends."""

from __future__ import annotations

import asyncio
import re
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, cast
from urllib.parse import urljoin, urlsplit

from scrapy import Request
from scrapy.http import HtmlResponse
from scrapy.http.request import NO_CALLBACK
from twisted.web.client import ResponseNeverReceived

from ..crawling.forms import login_request
from ..crawling.model import RequestSpec
from ..crawling.scope import host_of, registered_domain
from ..crawling.urls import digest, site_of, url_key
from ..extraction.document.forms import has_password_field, page_forms
from ..extraction.lists.actions import login_links, shows_logout
from ..options.secrets import expanded
from ..rendering.cookies import for_jar
from ..rendering.job import Login, job_of
from .component import Component
from .meta import CrawlMeta, meta_of
from .private_network import Refused
from .searching import SEARCHED_KEY

if TYPE_CHECKING:
    from scrapy.http import Response

    from ..crawling.report import Report
    from ..crawling.sources import Source, Sources
    from ..extraction.document.forms import Form
    from ..options.settings import RunOptions
    from .internals import Engine
    from .reader import PageReader
    from .rendering import RenderMiddleware

JAR_PREFIX = "autoextract "
_OWN_KEY = "_autoextract_logging_in"
_SENT_KEY = "_autoextract_sent"
_REPEATS_KEY = "_autoextract_repeats"
_PASSWORD = re.compile(rb"(?i)type\s?=\s?[\"']?password")
_MOST_REDIRECTS, _MOST_REPEATS, _MOST_FRUITLESS = 10, 8, 3
# Rendering is the login's own choice, and no cache may keep or answer its requests.
_OWN_META = {_OWN_KEY: True, "dont_cache": True, "autoextract": {"render": "never"}}


@dataclass
class _Session:
    """One account or one file of cookies on one site. It has a cookie jar of its own."""

    jar: str
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    logins: int = 0
    refusal: str | None = None
    login_pages: set[str] = field(default_factory=set)
    """The paths that have shown the login form, or received it."""
    fruitless: int = 0
    """How many logins in a row no page has followed."""


class LoginMiddleware(Component):
    """Every request of a source passes here, so parts, files and renders have the session too."""

    def __init__(
        self,
        engine: Engine,
        sources: Sources,
        reader: PageReader,
        report: Report,
        renderer: RenderMiddleware,
        options: RunOptions,
    ) -> None:
        self._engine, self._sources, self._reader, self._report = engine, sources, reader, report
        self._renderer, self._is_offline = renderer, options.offline
        self._is_recording = bool(options.cache)
        self._sessions: dict[tuple[object, ...], _Session] = {}

    async def process_request(self, request: Request) -> None:
        meta = meta_of(request)
        source = meta and self._sources[meta.source]
        if not (source and source.has_session) or _OWN_KEY in request.meta or job_of(request):
            return
        session = self._session(source, request)
        if source.options.login and not self._is_offline:
            async with session.lock:
                if not (session.logins or session.refusal):
                    await self._log_in(source, session, request)
            if session.refusal:
                raise Refused("login", session.refusal)
        # A redirect keeps this, so that the request that began it can be repeated.
        if _SENT_KEY not in request.meta:
            content_type = request.headers.get("Content-Type")
            request.meta[_SENT_KEY] = request.url, request.method, request.body, content_type, session.logins

    async def process_response(self, request: Request, response: Response) -> Request | Response:
        meta = meta_of(request)
        if not meta or _SENT_KEY not in request.meta or job_of(request):
            return response
        source = self._sources[meta.source]
        session, repeats = self._session(source, request), request.meta.get(_REPEATS_KEY, 0)
        url, method, body, content_type, logins = request.meta[_SENT_KEY]
        if not source.options.login or self._is_offline or not self._may_have_ended(session, url, response):
            session.fruitless = 0 if response.status < 400 else session.fruitless
            return response
        async with session.lock:
            is_first_to_notice = logins == session.logins and not session.refusal
            # The page may be closed to this account, while the session lives on.
            if is_first_to_notice and not (
                session.fruitless < _MOST_FRUITLESS and await self._log_in(source, session, request)
            ):
                return response
        if repeats >= _MOST_REPEATS:
            return response
        again = request.replace(
            url=url, method=method, body=body, dont_filter=True, priority=request.priority + 100
        )
        again.headers.pop("Content-Type", None)
        again.headers.update({"Content-Type": content_type} if content_type else {})
        # If the first request was for a search form, that needs a fresh token now.
        for name in [
            name for name in again.meta if str(name).startswith(("redirect_", _SENT_KEY, SEARCHED_KEY))
        ]:
            del again.meta[name]
        again.meta.update({_REPEATS_KEY: repeats + 1, "dont_cache": not self._is_recording})
        return again

    def _session(self, source: Source, request: Request) -> _Session:
        options = source.options
        key = source.site, options.login, options.cookies, options.header
        if is_new := key not in self._sessions:
            # The name is written to job folders and chooses cache entries, so it is stable and holds no secret.
            name = JAR_PREFIX + digest(source.site, (options.login or "").partition(":")[0])[:8]
            name += f" {source.id}" * (name in self._renderer.storages)
            self._sessions[key] = _Session(request.meta.get("cookiejar", name))
        session = self._sessions[key]
        request.meta["cookiejar"] = session.jar
        if is_new:
            self._renderer.storages[session.jar] = list(options.cookies.origins if options.cookies else ())
            cookies = [*(options.cookies.cookies if options.cookies else ()), *_header_cookies(source)]
            self._engine.add_cookies(request, map(for_jar, cookies))
        return session

    def _may_have_ended(self, session: _Session, asked: str, response: Response) -> bool:
        if response.status in (401, 403):
            return True
        is_at_login = url_key(response.url) != url_key(asked) and _path(response.url) in session.login_pages
        return is_at_login or self._wants_login(response)

    def _wants_login(self, response: Response) -> bool:
        if not (isinstance(response, HtmlResponse) and _PASSWORD.search(response.body)):
            return False
        tree = self._reader.tree(response)
        return has_password_field(tree) and not shows_logout(tree)

    # Logging in

    async def _log_in(self, source: Source, session: _Session, like: Request) -> bool:
        """Return whether a login was needed. If it fails, it is not tried again in this run."""
        try:
            page = await self._login_page(source, session, like)
            if page is None:
                session.logins = session.logins or 1
                return False
            session.login_pages.update([_path(page.url)] * (url_key(page.url) != url_key(source.url)))
            await self._submit(source, session, like, page)
        except Refused as error:
            if error.reason == "interrupted":
                raise
            session.refusal = str(error) if error.reason == "login" else f"the login failed: {error}"
        except Exception as error:
            session.refusal = f"the login failed ({type(error).__name__})"
        session.logins, session.fruitless = session.logins + 1, session.fruitless + 1
        self._report.count(source.name, "logins", session.refusal is None)
        return True

    async def _login_page(self, source: Source, session: _Session, like: Request) -> Response | None:
        """Return the page with the login form, or ``None`` if the site takes us for logged in."""
        page = await self._get(source, like, RequestSpec(source.url))
        if self._wants_login(page):
            return page
        tree = self._reader.tree(page)
        if page.status < 400 and (shows_logout(tree) or (session.logins and not login_links(tree))):
            return None
        pages = [page]
        for url in [url for url in login_links(tree) if may_see_password(url, source.url)][:2]:
            pages.append(await self._get(source, like, RequestSpec(url)))
            if self._wants_login(pages[-1]):
                return pages[-1]
        for page in reversed(pages):
            if self._reader.tree(page).find("script") and (rendered := await self._render(page, None)):
                if rendered.status >= 300:
                    page = await self._get(source, like, RequestSpec(_location(rendered)))
                    rendered = page if self._wants_login(page) else await self._render(page, None) or page
                if self._wants_login(rendered):
                    return page
        if pages[0].status >= 500:
            raise Refused("login", f"the login page could not be had (HTTP {pages[0].status})")
        if session.logins:
            return None
        raise Refused(
            "login", "no login form was found; give the cookies of a logged-in browser with --cookies"
        )

    async def _submit(self, source: Source, session: _Session, like: Request, page: Response) -> None:
        user, _, password = expanded(cast("str", source.options.login)).partition(":")
        form = next((form for form in page_forms(self._reader.tree(page)) if form.is_login), None)
        _check_form(form, page, source)
        if spec := form and login_request(form, user, password):
            answer: Response | None = await self._get(source, like, spec, referer=page.url)
        else:
            login = Login(user, password, lambda url: may_see_password(url, source.url))
            answer = await self._render(page, login)
            if answer is None or login.problem:
                raise Refused(
                    "login", login.problem or "the login form needs a browser, which could not fill it in"
                )
            if answer.status >= 300:
                answer = await self._get(source, like, RequestSpec(_location(answer)))
        assert answer is not None
        forms = page_forms(self._reader.tree(answer))
        if any(one.asks_for_code for one in forms):
            raise Refused(
                "login",
                "the login asks for a second factor; give the cookies of a logged-in browser with --cookies",
            )
        if answer.status in (401, 403) or self._wants_login(answer):
            # Some sites show the form again, although they have let us in.
            check = await self._get(source, like, RequestSpec(source.url)) if spec else answer
            if check.status >= 400 or self._wants_login(check) or login_links(self._reader.tree(check)):
                advice = "it was tried once, so that the account is not locked"
                raise Refused("login", f"the login as {user} was refused; check the password ({advice})")

    async def _get(
        self, source: Source, like: Request, spec: RequestSpec, referer: str | None = None
    ) -> Response:
        """Redirects are followed here, because a 307 would take the password to wherever it leads."""
        for _ in range(_MOST_REDIRECTS):
            origin = referer and urljoin(referer, "/").rstrip("/")
            headers = {
                "Content-Type": spec.content_type,
                "Referer": referer,
                "Origin": origin if spec.body else None,
            }
            inherited: dict[str, Any] = {
                name: like.meta[name]
                for name in ("cookiejar", "proxy", "playwright_context")
                if name in like.meta
            }
            request = Request(
                spec.url,
                NO_CALLBACK,
                spec.method,
                {name: value for name, value in headers.items() if value},
                spec.body.encode("latin-1"),
                meta={
                    **inherited,
                    **_OWN_META,
                    "dont_redirect": True,
                    "dont_retry": bool(spec.body),
                    "dont_obey_robotstxt": True,
                },
                dont_filter=True,
            )
            CrawlMeta(source.id, source.name, source.url, made_for=request.url).attach(request)
            response = await self._download(request)
            response.request = request
            if not (300 < response.status < 400 and response.headers.get("Location")):
                return response
            url = _location(response)
            spec = (
                replace(spec, url=url)
                if response.status in (307, 308) and may_see_password(url, source.url)
                else RequestSpec(url)
            )
        raise Refused("login", "the login page redirects without end")

    async def _download(self, request: Request) -> Response:
        """A server may close a kept connection just as the form is sent. Like a browser, send it once more then."""
        try:
            return await self._engine.download(request.copy())
        except Exception as error:
            if not isinstance(error.__cause__ or error, ResponseNeverReceived):
                raise
        return await self._engine.download(request)

    async def _render(self, page: Response, login: Login | None) -> Response | None:
        return await self._renderer.shown(cast("Request", page.request), page, login)


def may_see_password(url: str, start: str) -> bool:
    """Return whether *url* is on the start URL's site, and as safe as it is."""
    parts, home = urlsplit(url), urlsplit(start)
    is_sibling = not (parts.port or home.port) and registered_domain(host_of(url)) == registered_domain(
        host_of(start)
    )
    return (site_of(url) == site_of(start) or is_sibling) and parts.scheme in ("https", home.scheme)


def _check_form(form: Form | None, page: Response, source: Source) -> None:
    for url in page.url, form.url if form and form.url else page.url:
        if not may_see_password(url, source.url):
            where = urljoin(url, "/")
            raise Refused(
                "login",
                f"the login is at {where}, and the password goes only to the start URL's site; use --cookies",
            )
    if form and form.has_robot_check:
        raise Refused(
            "login", "the login has a robot check; give the cookies of a logged-in browser with --cookies"
        )


def _header_cookies(source: Source) -> list[dict[str, Any]]:
    values = (expanded(value) for name, value in source.options.header if name.lower() == "cookie")
    pairs = (pair.strip().partition("=") for value in values for pair in value.split(";") if pair.strip())
    return [
        {"name": name, "value": value, "domain": host_of(source.url), "path": "/"} for name, _, value in pairs
    ]


def _location(response: Response) -> str:
    return urljoin(response.url, (response.headers.get("Location") or b"").decode("latin-1"))


def _path(url: str) -> str:
    return url_key(url).partition("?")[0]
