"""Our extractor and its peers behind one interface. Each is imported only when it is loaded."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any

Fields = dict[str, Any]
"""Any of ``content``, ``title``, ``datetime`` and ``authors``."""


@dataclass(frozen=True)
class System:
    detail: Callable[[str, str], Fields]
    entries: Callable[[str, str], list[Any] | None] | None = None


def _ours() -> System:
    from scrapy_autoextract import extract_detail, extract_list

    return System(lambda html, url: dict(extract_detail(html, url)), extract_list)


def _our_body() -> System:
    from scrapy_autoextract import extract_content

    return System(lambda html, url: {"content": extract_content(html, url)})


def _trafilatura() -> System:
    import trafilatura

    def detail(html: str, url: str) -> Fields:
        found: Any = trafilatura.bare_extraction(html, url=url, with_metadata=True, include_comments=False)
        return _fields(found.text, found.title, found.date, [found.author])

    return System(detail)


def _resiliparse() -> System:
    from resiliparse.extract import html2text

    return System(
        lambda html, _: {"content": html2text.extract_plain_text(html, main_content=True, alt_texts=False)}
    )


def _newspaper() -> System:
    import newspaper

    def detail(html: str, url: str) -> Fields:
        article = newspaper.Article(url, fetch_images=False)
        article.download(input_html=html, ignore_read_more=True).parse()
        return _fields(article.text, article.title, article.publish_date, article.authors)

    return System(detail)


def _goose() -> System:
    import goose3

    goose = goose3.Goose({"enable_image_fetching": False})

    def detail(html: str, _: str) -> Fields:
        article = goose.extract(raw_html=html)
        return _fields(article.cleaned_text, article.title, article.publish_date, article.authors)

    return System(detail)


def _readability() -> System:
    import lxml.html
    import readability

    def detail(html: str, _: str) -> Fields:
        document = readability.Document(html)
        body = lxml.html.fromstring(document.summary())
        return {"content": " ".join(body.itertext()), "title": document.short_title()}

    return System(detail)


def _gne() -> System:
    import gne

    extractor = gne.GeneralNewsExtractor()

    def detail(html: str, _: str) -> Fields:
        found = extractor.extract(html)
        return _fields(found["content"], found["title"], found["publish_time"], [found["author"]])

    return System(detail)


def _gerapy() -> System:
    import gerapy_auto_extractor as gerapy
    import loguru

    loguru.logger.remove()
    return System(
        lambda html, _: gerapy.extract_detail(html), lambda html, url: gerapy.extract_list(html, base_url=url)
    )


def _fields(content: str | None, title: str | None, when: object, authors: list[str | None]) -> Fields:
    return {
        "content": content,
        "title": title,
        "datetime": when,
        "authors": [str(name) for name in authors if name],
    }


OURS, OUR_BODY = "ours", "ours-content"
_LOADERS = {
    OURS: ("scrapy_autoextract", _ours),
    OUR_BODY: ("scrapy_autoextract", _our_body),
    "trafilatura": ("trafilatura", _trafilatura),
    "resiliparse": ("resiliparse", _resiliparse),
    "newspaper4k": ("newspaper", _newspaper),
    "goose3": ("goose3", _goose),
    "readability-lxml": ("readability", _readability),
    "gne": ("gne", _gne),
    "gerapy": ("gerapy_auto_extractor", _gerapy),
}
NAMES = tuple(_LOADERS)


def is_installed(name: str) -> bool:
    return find_spec(_LOADERS[name][0]) is not None


def load(name: str) -> System:
    return _LOADERS[name][1]()
