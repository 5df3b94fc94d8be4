"""Crawls a `Site` in this process, without Scrapy. It serves the tests of the crawl's decisions, which need no more."""

from contextlib import closing
from datetime import datetime, timedelta
from http.client import HTTPConnection
from urllib.parse import urlsplit

from scrapy_autoextract.cli import build_parser
from scrapy_autoextract.cli.arguments import settings_of
from tests.simulation import driver
from tests.sites import Result


class Loopback:
    """Stands where the simulation has its world."""

    def __init__(self):
        self.log = []

    def respond(self, method, url, headers):
        self.log.append(url)
        parts = urlsplit(url)
        with closing(HTTPConnection(parts.netloc)) as connection:
            connection.request(
                method, parts._replace(scheme="", netloc="", fragment="").geturl(), headers=headers
            )
            response = connection.getresponse()
            return response.status, dict(response.getheaders()), response.read()


class QuickRunner:
    def __init__(self, folder):
        self.folder = folder

    def crawl(self, *arguments, days_later=0):
        """Take the command's flags. The result has items and a report, but no exit status or log."""
        options = build_parser().parse_args(["crawl", *map(str, arguments)])
        settings = {name.removeprefix("AUTOEXTRACT_"): value for name, value in settings_of(options).items()}
        state = settings.pop("STATE", None)
        now = datetime.now() + timedelta(days_later)
        items, report = driver.run(Loopback(), options.start, settings, state and self.folder / state, now)
        return Result(None, "", "", items, report)
