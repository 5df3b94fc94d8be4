"""The sites of a scenario, at a simulated time."""

from datetime import UTC, datetime, timedelta
from urllib.parse import parse_qsl, urlsplit

from tests.simulation.messages import Dropped, Request
from tests.simulation.site import Site

FIRST_DAY = datetime(2025, 2, 3, 12, tzinfo=UTC)
MOST_REQUESTS = 1000  # to one site in one run; a run that needs more would never end


class World:
    def __init__(self, scenario):
        self.scenario, self.now = scenario, FIRST_DAY
        self.sites = [
            Site(plan, scenario, f"site{n}.test", self.now) for n, plan in enumerate(scenario.sites)
        ]
        self.log = []  # this run's (URL, status)

    @property
    def start_urls(self):
        return [url for site in self.sites for url in site.start_urls]

    def begin(self, run):
        """Move to the day of a run, and let happen what happens before it."""
        self.now = FIRST_DAY + timedelta(days=run * self.scenario.gap)
        self.log = []
        for site in self.sites:
            site.begin(run, self.now)

    def site_of(self, url):
        """Each of a site's hosts has the site's name as a label."""
        labels = (urlsplit(url).hostname or "").replace("-", ".").split(".")
        return next((site for n, site in enumerate(self.sites) if f"site{n}" in labels), None)

    def respond(self, method, url, headers):
        """Return the status, headers and body, or raise `Dropped`. Redirects are the caller's to follow."""
        site, parts = self.site_of(url), urlsplit(url)
        self.log.append((url, None))
        if not site or site.requests > MOST_REQUESTS:
            raise Dropped(url)
        headers = {name.lower(): value for name, value in headers.items()}
        response = site.respond(
            Request(parts.hostname, parts.path or "/", dict(parse_qsl(parts.query)), headers)
        )
        self.log[-1] = url, response.status
        return response._replace(body=b"") if method == "HEAD" else response
