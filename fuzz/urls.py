"""Resolving and comparing addresses."""

from urllib.parse import urlsplit

from scrapy_autoextract.extraction.document.urls import absolute_url
from scrapy_autoextract.extraction.hints.model import site_name
from scrapy_autoextract.extraction.lists.links.addresses import describe_addresses
from scrapy_autoextract.extraction.lists.links.anchors import address_in_script
from scrapy_autoextract.extraction.lists.pager.page_numbers import Address, names_a_page, step_between

from .texts import texts

_WORDS = """http:// https:// HTTP: // ../ ./ a.example www. :8000 :99999 [::1] user@ ?page= &start= /page/ index_ .html
#/ #! %2 %ff javascript: open(' ') 2 10 /""".split()  # noqa: SIM905


def check(data: bytes) -> None:
    href, other = texts(data, _WORDS, 2)
    base = absolute_url(other, "https://news.example/world/")
    if base and (url := absolute_url(href, base)):
        parts = urlsplit(url)
        assert parts.scheme in ("http", "https") and parts.hostname and (parts.port or 0) < 65536, url
        assert absolute_url(url, base) == url, url
    absolute_url(href, other)
    address_in_script(href)
    site_name(href)
    names_a_page(Address.of(href))
    step_between(Address.of(other), Address.of(href))
    assert len(describe_addresses([href, other], other).shape) == 2
