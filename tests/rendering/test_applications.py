"""Lists whose rows open on a click, and pages that a JSON API fills."""

import json

import pytest

from tests.crawling.test_live_patterns import as_json, postback_site, query
from tests.sites import Reply, day, paragraphs, title

pytestmark = pytest.mark.usefixtures("chromium")

APP = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Tenders</title><body><div id="app"></div><script>
const get = url => fetch(url).then(response => response.json());
const story = e => `<h1>${e.title}</h1><p>Published: ${e.date}</p>${e.lines.map(line => `<p>${line}</p>`).join("")}`;
let rows, page = 1;
async function list() {
  const data = await (LOAD);
  rows = data.rows;
  app.innerHTML = `<h1>Open tenders</h1><table><tr><th>Reference<th>Title<th>Ward<th>Published<th></tr>${rows.map((row, i) =>
    `<tr onclick="choose(rows[${i}])"><td>${row.ref}<td>CELL<td>${row.ward}<td>${row.date}<td><button onclick="fetch('/delete')">Delete</button></tr>`).join("")}</table>
    <div class="pagination"><button onclick="page++, list()" ${page * 5 >= data.total ? "disabled" : ""}>Next</button></div>`;
}
async function route() {
  const key = location.href.match(/view\\/(\\w+)/);
  key ? app.innerHTML = `<article>${story(await get("/api/one?key=" + key[1]))}</article>` : list();
}
async function choose(row) { OPEN }
onpopstate = route;
route();
</script></body></html>"""
OPENINGS = {
    "path": 'history.pushState(0, "", "/view/" + row.key); route()',
    "fragment": 'location.hash = "/view/" + row.key',
    "new tab": 'open("/view/" + row.key)',
    "no pattern": 'location = "/view/k" + (row.key.slice(1) * 1 + 1000)',
    "dialog": 'app.insertAdjacentHTML("beforeend", `<div class="layer">${story(await get("/api/one?key=" + row.key))}</div>`)',
}


def application(opening="", count=17, cell="${row.title}", load='get("/api/list?page=" + page)'):
    def record(n):
        return {
            "key": f"k{n * 7}",
            "ref": f"T-{n:03}",
            "title": title(n),
            "ward": f"Ward {n % 3}",
            "date": day(n),
        }

    def listed(handler):
        body = handler.rfile.read(int(handler.headers.get("Content-Length", 0)))
        page = json.loads(body)["paging"]["no"] if body else int(query(handler)["page"])
        return as_json({"total": count, "rows": [record(n) for n in range(count, 0, -1)[5 * page - 5 :][:5]]})

    def one(handler):
        n = int(query(handler)["key"][1:]) % 1000 // 7
        return as_json(record(n) | {"lines": paragraphs(n)[: 2 + n % 2]})

    page = APP.replace("OPEN", opening).replace("CELL", cell).replace("LOAD", load)
    return {"/robots.txt": Reply(status=404), "/api/list": listed, "/api/one": one, "*": page}


def scripted(site, path):
    """Return the requests that the browser made, which unlike ours name no JSON in Accept."""
    return [seen for seen in site.seen if seen.path.startswith(path) and "json" not in seen.headers["accept"]]


@pytest.mark.parametrize("kind", OPENINGS)
def test_rows_that_open_on_a_click(serve, run, kind):
    count = 7 if kind in ("no pattern", "dialog") else 12
    site = serve(application(OPENINGS[kind], count))

    result = run.crawl(site.url + "/", "--strict")

    assert (result.status, result.numbers) == (0, list(range(1, count + 1)))
    (item,) = [item for item in result.items if item["title"] == title(1)]
    assert item["content"].endswith("\n".join(paragraphs(1))) and title(2) not in item["content"]
    assert item["attributes"].items() >= {"Reference": "T-001", "Ward": "Ward 1"}.items()
    assert len({item["id"] for item in result.items}) == count and "/delete" not in site.paths


LINK = '<a href="/view/${row.key}">${row.title}</a>'
POSTED = (
    'fetch("/api/list", {method: "POST", body: JSON.stringify({paging: {no: page}})}).then(r => r.json())'
)


@pytest.mark.parametrize("options", [{}, {"load": POSTED}], ids=["GET", "POST"])
def test_json_behind_the_pages_takes_over_from_the_browser(serve, run, options):
    site = serve(application(cell=LINK, **options))

    result = run.crawl(site.url + "/", "--strict")

    assert (result.status, result.numbers) == (0, list(range(1, 18)))
    assert all(
        item["content"].endswith(paragraphs(n)[1 + n % 2])
        for item in result.items
        for n in [int(item["title"].split()[-1])]
    )
    assert (len(scripted(site, "/api/list")), len(scripted(site, "/api/one"))) == (2, 3)


def test_browser_goes_on_where_the_json_cannot_be_replayed(serve, run):
    site = serve(application(cell=LINK))
    listed = site.pages["/api/list"]
    site.pages["/api/list"] = lambda h: (
        Reply(status=403) if "json" in h.headers["Accept"] and "page=3" in h.path else listed(h)
    )

    result = run.crawl(site.url + "/", "--each", "row", "--strict")

    assert (result.status, result.numbers) == (0, list(range(1, 18)))


def test_rows_that_open_nothing_are_warned_of(serve, run):
    result = run.crawl(serve(application(count=5)).url + "/")

    assert result.items == [] and "none leads to a page" in result.site["warnings"][0]


def test_browser_posts_a_form_that_we_could_not(serve, run):
    pages = postback_site(12, "token")
    grid = pages["/news/"]

    def guarded(handler):
        is_ours = handler.command == "POST" and "Origin" not in handler.headers
        return Reply(status=400) if is_ours else grid(handler)

    assert run.crawl(serve(pages | {"/news/": guarded}).url + "/news/").numbers == list(range(1, 13))
