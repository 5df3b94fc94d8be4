"""The sites that the released files were written from, and the crawls of them.

The crawls reach each site as gazette.test through a proxy, so that the files hold no port.
"""

from tests.sites import FAST, day, frame, paragraphs, title

HOME = "http://gazette.test/"
NEWS = HOME + "news/"
CRAWL = "-m", "scrapy_autoextract", "crawl", *FAST
ROWS = *CRAWL, HOME + "referenced/", HOME + "linked/", HOME + "plain/", "--each", "row"
POSTS = *CRAWL, HOME + "t/1", HOME + "t/2", "--each", "post"
TWO_LISTS = "-m", "scrapy", "runspider", "spider.py", *FAST, "-L", "WARNING", "-s", "TELNETCONSOLE_ENABLED=0"
TWO_LISTS_SPIDER = f"""
from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import CrawlSpider, Rule

import scrapy_autoextract


class Tenders(scrapy_autoextract.AutoExtractMixin, CrawlSpider):
    name = "tenders"
    start_urls = ["{HOME}"]
    rules = [Rule(LinkExtractor(allow="/(referenced|linked)/$"), callback="parse_list")]
    custom_settings = {{"ADDONS": {{"scrapy_autoextract.Addon": 500}}, "AUTOEXTRACT_EACH": "row"}}
"""
# Each list has its ids made in another way: from a reference, from a link, and from the title and the day.
LISTS = {"referenced": range(8, 0, -1), "linked": range(18, 10, -1), "plain": range(28, 20, -1)}


def _row(name, n, state):
    reference = f"<td>RC/{n:03}</td>" if name == "referenced" else ""
    heading = f'<a href="/story/{n}.html">{title(n)}</a>' if name == "linked" else title(n)
    return f"<tr>{reference}<td>{heading}</td><td>{day(n)}</td><td>{state}</td></tr>"


def tables(added=(), closed=(), deleted=()):
    """Three lists of two pages, and a home page that links to them."""
    links = "".join(f'<p><a href="/{name}/">{name}</a></p>' for name in LISTS)
    pages = {"/": frame(f"<h1>Tenders</h1>{links}")}
    for name, listed in LISTS.items():
        numbers = [n for n in (listed[0] + 1, *listed) if (n in listed or n in added) and n not in deleted]
        rows = [_row(name, n, "Closed" if n in closed else "Open") for n in numbers]
        reference = "<th>Reference</th>" if name == "referenced" else ""
        head = f"<h1>Tenders</h1><table><tr>{reference}<th>Title</th><th>Published</th><th>State</th></tr>"
        pager = f'<div class="pagination"><a rel="next" href="/{name}/2">Next page</a></div>'
        pages[f"/{name}/"] = frame(f"{head}{''.join(rows[:4])}</table>{pager}")
        pages[f"/{name}/2"] = frame(f"{head}{''.join(rows[4:])}</table>")
    return pages


def post_text(n):
    return f"Reply {n}: {paragraphs(n)[n % 3]}"


def _thread(number, posts, texts, anchored):
    def post(n):
        anchor = f' id="p{n}"' if anchored else ""
        author = f'<a class="author" href="/user/{n % 4}">{["Ash", "Birch", "Cedar", "Damson"][n % 4]}</a>'
        return (
            f'<div class="post"{anchor}><div class="post-meta">{author} <time>{day(n)} 10:00</time></div>'
            f'<div class="post-body"><p>{texts.get(n, post_text(n))}</p></div></div>'
        )

    return frame(
        f'<h1>{title(number)}</h1><div class="thread">{"".join(map(post, posts))}</div>', title(number)
    )


def threads(first=range(1, 7), second=range(11, 17), texts=None):
    """A thread whose posts have anchors, and one whose posts have none."""
    return {"/t/1": _thread(1, first, texts or {}, True), "/t/2": _thread(2, second, texts or {}, False)}
