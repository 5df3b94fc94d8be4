"""The simulation's only contact with the crawl: its `Web`, its clock and its outputs, in this process."""

import asyncio
import logging
from contextlib import suppress
from urllib.parse import urljoin

from scrapy_autoextract.crawling.context import Crawl
from scrapy_autoextract.crawling.model import Failure, RequestSpec
from scrapy_autoextract.crawling.ports import Download
from scrapy_autoextract.crawling.queue import Queue
from scrapy_autoextract.crawling.report import Report
from scrapy_autoextract.crawling.runs import RunLog
from scrapy_autoextract.crawling.sources import Sources
from scrapy_autoextract.crawling.visit import adopt, start_failed, visit, visit_failed
from scrapy_autoextract.extraction.details.files import file_kind
from scrapy_autoextract.extraction.page_result import Job, PageResult
from scrapy_autoextract.extraction.types.results import blank_detail
from scrapy_autoextract.options.items import shape_item
from scrapy_autoextract.options.settings import RunOptions
from scrapy_autoextract.options.start_file import Start
from scrapy_autoextract.state.sqlite import SqliteBackend
from scrapy_autoextract.state.store import StateStore
from tests.simulation.messages import Dropped

MOST_VISITS = 5000  # a run that needs more would never end
MOST_REDIRECTS = 20


class Killed(BaseException):
    pass


class OutputFailed(BaseException):
    pass


class SimulatedWeb:
    def __init__(self, world, sources, clock, kill_after):
        self.world, self.sources, self.clock, self.kill_after = world, sources, clock, kill_after

    def get(self, url, headers=None, task=None):
        asked = url
        for _ in range(MOST_REDIRECTS):
            if task and not self.sources[task.source].scope.includes(url, task.landing):
                return Failure("offsite", "it leads off the site", lasting=True)
            try:
                status, answer, body = self.world.respond("GET", url, headers or {})
            except Dropped:
                status = None
            if len(self.world.log) == self.kill_after:
                raise Killed
            if status is None:
                return Failure("connection", "cannot be downloaded")
            if status not in (301, 302, 307, 308):
                break
            url, headers = urljoin(url, answer["Location"]), None
        if status >= 300:
            return Failure.of_status(status)
        answer = {name.lower(): value for name, value in answer.items()}
        encoding = answer.get("content-type", "").partition("charset=")[2] or "utf-8"
        return Download(url, body, self.clock(), answer, encoding, asked if asked != url else None)

    async def fetch(self, task, url, headers=None, role="detail"):
        await asyncio.sleep(0)
        return self.get(url, headers, task)

    async def read(self, download, asked):
        if "html" not in download.headers.get("content-type", "html") and not file_kind(download.body):
            return PageResult(detail=blank_detail("not_html"))
        return Job(download.body, download.url, download.encoding, asked).run()

    async def wait(self, task, download, until):
        for _ in range(5):
            if not until():
                await asyncio.sleep(0)

    def judged(self, *_):
        pass


class Run:
    def __init__(self, queue, web, fail_outputs):
        self.queue, self.web, self.fail_outputs = queue, web, fail_outputs
        self.items, self.visits = [], 0

    async def start(self, source):
        download = self.web.get(source.url)
        if isinstance(download, Failure):
            start_failed(self.queue, source, source.url, download, is_start=True)
        elif page := await adopt(
            self.queue, source, RequestSpec(download.url), "auto", download, is_start=True
        ):
            self.deliver(await visit(self.queue, page, download, lambda entry: True))

    async def fetch(self, page):
        self.visits += 1
        if self.visits > MOST_VISITS:
            raise TimeoutError(f"it was still running after {MOST_VISITS} visits")
        if page.task.kind == "review":
            download = Download(page.task.url, b"", self.web.clock())
        else:
            download = self.web.get(page.task.url, page.validators, page.task)
        if isinstance(download, Failure):
            self.deliver(visit_failed(self.queue, page, download))
        else:
            self.deliver(await visit(self.queue, page, download, lambda entry: True))

    def deliver(self, outcome):
        crawl = self.queue.crawl
        if outcome.items:
            now, outcome = outcome.split()
            self.queue.commit(now)
            if self.fail_outputs:
                self.queue.commit(crawl.later(self.queue.held(outcome.page.task)))
                raise OutputFailed
        source = crawl.source(outcome.page.task)
        for found in outcome.items:
            self.items.append(shape_item(found, source.wanted, ()))
            crawl.count_item(source)
            outcome.stored_items += 1
        self.queue.commit(outcome)

    async def to_the_end(self, sources):
        running = {asyncio.ensure_future(self.start(source)) for source in sources}
        try:
            while running:
                await asyncio.sleep(0)
                for task in [task for task in running if task.done()]:
                    running.remove(task)
                    task.result()
                self.queue.crawl.store.commit()
                pages = self.queue.top_up()
                pages = pages if pages or running else self.queue.advance()
                running.update(asyncio.ensure_future(self.fetch(page)) for page in pages or ())
        finally:
            for task in running:
                task.cancel()
            await asyncio.gather(*running, return_exceptions=True)


def run(world, urls, settings, state_path, now, kill_after=None, fail_outputs=False):
    """Crawl once at the time *now*, and return the items that were stored and the report.

    *settings* are named as spider arguments are. The run is killed when it makes request number *kill_after*, and its
    report is then None. With *fail_outputs*, no item can be stored. A run that does not end raises `TimeoutError`.
    """
    settings = settings | {"state": state_path}
    options = RunOptions.read({f"AUTOEXTRACT_{name.upper()}": value for name, value in settings.items()})
    sources, report = Sources(options, map(Start, urls)), Report()
    backend = SqliteBackend(state_path, sources)
    store, web = StateStore(backend), SimulatedWeb(world, sources, now.timestamp, kill_after)
    crawl = Crawl(options, sources, web, store, now.timestamp, report)
    queue = Queue(crawl)
    this_run = Run(queue, web, fail_outputs)
    for source in sources:
        report.count(source.name, "start_urls")
    run_log = RunLog(crawl)
    run_log.begin()
    logging.disable(logging.ERROR)
    try:
        report.close_reason = "output_failed"
        with suppress(OutputFailed):
            asyncio.run(this_run.to_the_end(list(sources)))
            report.close_reason = "finished"
        if not report.finished:
            report.error("cannot write to the output")
        queue.close()
        if state_path:
            run_log.end()
    except Killed:
        return this_run.items, None
    finally:
        logging.disable(logging.NOTSET)
        backend.close()
    return this_run.items, report.to_dict()
