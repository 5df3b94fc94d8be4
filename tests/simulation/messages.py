"""Requests and responses, with no transport."""

from typing import NamedTuple

HTML = "text/html; charset=utf-8"


class Dropped(ConnectionError):
    """The server closed the connection without an answer."""


class Request(NamedTuple):
    host: str
    path: str
    query: dict
    headers: dict  # with names in lower case

    @property
    def page(self):
        return int(self.query.get("page", 1))


class Response(NamedTuple):
    status: int
    headers: dict
    body: bytes


def answer(text, status=200, content_type=HTML):
    return Response(status, {"Content-Type": content_type}, text.encode())


def redirect(location, status=302):
    return Response(status, {"Location": location}, b"")
