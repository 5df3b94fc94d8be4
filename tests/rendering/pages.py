"""Pages whose content arrives by script."""

import json

from tests.sites import Reply, article, frame, teasers


def shell(source, delay=0):
    """An empty page that fetches all of itself."""
    return f"""<!doctype html><html><head><title></title></head><body><div id="app"></div><script>
    setTimeout(async () => {{ document.documentElement.innerHTML = await (await fetch("{source}")).text(); }}, {delay});
    </script></body></html>"""


def shells(pages):
    return {path: shell("/data" + path) for path in pages} | {
        "/data" + path: page for path, page in pages.items()
    }


def scripted_list(markup, script, count=20):
    """`rows(n)` gives the HTML of the list's nth five entries."""
    numbers = list(range(count, 0, -1))
    pages = {
        f"/rows/{i // 5}": Reply(
            json.dumps([teasers([n]) for n in numbers[i : i + 5]]), type="application/json"
        )
        for i in range(0, count + 10, 5)
    }
    helpers = "let n = 0; const rows = async n => (await (await fetch('/rows/' + n)).json()).join('');"
    page = frame(
        f"<h1>News</h1>{markup}<script>{helpers}{script}</script>",
        head="<style>.post { height: 200px; margin: 0; overflow: hidden }</style>",
    )
    return pages | {"/news/": page} | {f"/story/{n}.html": article(n) for n in numbers}


FIRST = f'<div id="posts">{teasers(range(20, 15, -1))}</div>'
EMPTY = '<div id="posts"></div>'
LISTS = {
    "list in a full frame": scripted_list(
        EMPTY, "Promise.all([0, 1, 2, 3].map(rows)).then(all => posts.innerHTML = all.join(''));"
    ),
    "infinite scroll": scripted_list(
        FIRST + '<div id="end"></div>',
        "new IntersectionObserver(async ([seen]) => seen.isIntersecting && n < 3 && posts.insertAdjacentHTML('beforeend', await rows(++n))).observe(end);",
    ),
    "virtual list": scripted_list(
        '<div id="box" style="height: 600px; overflow: auto"><div style="height: 4000px; position: relative"><div id="posts" style="position: absolute"></div></div></div>',
        """Promise.all([0, 1, 2, 3].map(n => fetch('/rows/' + n).then(r => r.json()))).then(all => {
            box.onscroll = () => { const top = Math.floor(box.scrollTop / 200); posts.style.top = top * 200 + 'px'; posts.innerHTML = all.flat().slice(top, top + 5).join(''); };
            box.onscroll();
        });""",
    ),
    "load more": scripted_list(
        FIRST + '<button id="more">Load more</button>',
        "more.onclick = async () => { posts.insertAdjacentHTML('beforeend', await rows(++n)); if (n == 3) more.remove(); };",
    ),
    "next button": scripted_list(
        FIRST + '<div class="pagination"><button id="onward">Next</button></div>',
        "onward.onclick = async () => { posts.innerHTML = await rows(++n); onward.disabled = n == 3; };",
    ),
    "javascript pager": scripted_list(
        FIRST + '<div class="page"><a href="javascript:void turn()">下一页</a></div>',
        "async function turn() { if (n < 3) posts.innerHTML = await rows(++n); }",
    ),
    "consent overlay": scripted_list(
        EMPTY
        + '<div id="ask" style="position: fixed; inset: 0; background: white">We use cookies. <button id="yes">Accept all</button></div>',
        "yes.onclick = async () => { ask.remove(); posts.innerHTML = (await Promise.all([0, 1, 2, 3].map(rows))).join(''); };",
    ),
    "shadow root": scripted_list(
        EMPTY,
        "Promise.all([0, 1, 2, 3].map(rows)).then(all => posts.attachShadow({mode: 'open'}).innerHTML = all.join(''));",
    ),
    "frame": scripted_list('<iframe src="/story/all" width="900" height="900"></iframe>', "")
    | {"/story/all": teasers(range(20, 0, -1), links={n: f"{n}.html" for n in range(21)})},
    "routes": scripted_list(
        '<div id="app"></div>',
        """(async () => {
            const [, kind = 'page', id = 0] = location.hash.split('/');
            if (kind == 'story') return document.documentElement.innerHTML = await (await fetch(`/story/${id}.html`)).text();
            app.innerHTML = (await rows(id)).replace(/"\\/story\\/(\\d+).html"/g, '"#/story/$1"') + (id < 3 ? `<div class="pagination"><a href="#/page/${+id + 1}">Next page</a></div>` : '');
        })();""",
    ),
}
