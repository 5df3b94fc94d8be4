"""Which headers may go to another host, or with another request."""

from urllib.parse import urlsplit

# Any other header may be a credential.
HARMLESS_HEADERS = frozenset(
    {b"Accept", b"Accept-Encoding", b"Accept-Language", b"Proxy-Authorization", b"Referer", b"User-Agent"}
)
PER_REQUEST_HEADERS = frozenset(
    {
        b"Content-Length",
        b"Content-Type",
        b"Host",
        b"If-Modified-Since",
        b"If-None-Match",
        b"Range",
        b"Referer",
    }
)
JSON_HEADERS = {"Accept": "application/json, text/plain, */*", "X-Requested-With": "XMLHttpRequest"}


def origin_of(url: str) -> tuple[str, str]:
    parts = urlsplit(url)
    return parts.scheme, parts.netloc.rpartition("@")[2].lower()
