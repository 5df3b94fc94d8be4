"""Puts a list or an article among menus, side boxes and footers."""

from __future__ import annotations

from typing import TYPE_CHECKING

from scrapy_autoextract.extraction.document.page import parse

from ..examples import NO_FOLD, Example, canonical
from ..mock_threads import generated_discussions
from .records import LAYOUTS, body, cards, fill, names, rows, table, teasers
from .writer import Writer

if TYPE_CHECKING:
    from collections.abc import Iterator

_CAPTIONS = {
    "en": "Recent Popular Related Trending",
    "zh": "最新文章 热门排行 相关阅读",
    "ja": "人気記事 最近の投稿",
    "ru": "Популярное Недавнее",
    "ko": "인기글",
}
_EMPTY_NOTICES = (
    "No results|No posts yet.|Nothing found|暂无数据|記事がありません|Ничего не найдено|게시물이 없습니다"
)
_LIST_PATHS = (
    "/ /page/2/ /blog/ /news/index_2.html /tags/{}/ /categories/{}/ /{}/ /{}/{}/ /archives/"
    " /2021/05/ /list.php?c=3&page=4 /3/ /{}/index.html /{}.html"
)


def generated_pages(count: int) -> Iterator[Example]:
    for seed in range(count):
        writer, is_list = Writer(seed), seed % 3 > 0
        headline = writer.words(1, 2) if is_list else writer.title()
        main, urls = _listing(writer, headline) if is_list else (article(writer, headline), [])
        path = writer.pick(_LIST_PATHS).replace("{}", writer.slug()) if is_list else writer.entry_url()
        url = None if writer.chance(0.08) else "https://site.example/" + path.lstrip("./")
        markup = whole_page(writer, headline, main, is_list)
        if not is_list and writer.chance(0.08):
            text = "".join(f"<p>{writer.prose(1)}</p>" for _ in range(writer.randint(2, 12)))
            link = f'<a href="{writer.entry_url()}">{writer.words(1, 2)}</a>'
            markup = f"<article><h1>{headline}</h1>{text}</article>{link}"
        elif not is_list and writer.chance(0.05):
            markup = (
                f"<p>{writer.maybe(0.5, writer.prose(1))}"
                f'<a href="{writer.section_url()}">{writer.words(1, 2)}</a></p>'
            )
        tree = parse(markup, url)
        titles = {
            canonical(tree.absolute(each.replace("&amp;", "&"))): writer.titles.get(each) for each in urls
        }
        entries = frozenset(titles) if is_list or seed % 2 else None
        known = {url: title for url, title in titles.items() if title}
        yield Example("generated", NO_FOLD, tree, is_list, entries, weight=0.2, titles=known)


def generated_empty_pages(count: int) -> Iterator[Example]:
    """Yield list pages that hold no entry, most of which say so."""
    for seed in range(count):
        w = Writer(2_000_000 + seed)
        headline, (wrapper, _) = w.words(1, 2), w.choice(LAYOUTS)(w)
        notice = w.maybe(0.7, f"<p>{w.choice([*_EMPTY_NOTICES.split('|'), w.words(2, 6)])}</p>")
        main = w.maybe(0.8, f"<h1>{headline}</h1>") + w.maybe(0.6, wrapper.format("")) + notice
        url = "https://site.example" + w.pick(_LIST_PATHS).replace("{}", w.slug())
        yield Example(
            "empty", NO_FOLD, parse(whole_page(w, headline, main, True), url), None, frozenset(), weight=0.2
        )


def generated_threads(count: int) -> Iterator[Example]:
    """Yield threads, whose posts repeat like a list's rows but are the page's own content."""
    for label, html in generated_discussions(count // 2):
        yield Example("generated", NO_FOLD, parse(html, label["url"]), False, weight=0.2)
    for seed in range(count // 2):
        w = Writer(3_000_000 + seed)
        name = w.choice(["{author}", "{author}", "{word}"]) + w.maybe(0.4, f"<br>{w.words(1, 1)}: {{n}}")
        cell = w.pick("div div td")
        parts = (("author user", name), ("date meta", "{date}"), ("post-text content message", "{summary}"))
        post = "".join(f"<{cell}{w.name(classes)}>{text}</{cell}>" for classes, text in parts)
        post += w.maybe(0.5, f'<a href="#">{w.words(1, 1)}</a>')
        post = (
            f"<tr>{post}</tr>" if cell == "td" else f"<div{w.name('post message comment reply')}>{post}</div>"
        )
        posts = "".join(fill(w, post, "") for _ in range(w.choice([2, 3, 3, 5, 8, 15])))
        headline = w.title()
        main = (
            f"<h1>{headline}</h1>"
            + (f"<table>{posts}</table>" if cell == "td" else posts)
            + w.maybe(0.2, _pager(w))
        )
        url = "https://site.example/" + w.entry_url().lstrip("./")
        yield Example(
            "generated", NO_FOLD, parse(whole_page(w, headline, main, False), url), False, weight=0.2
        )


def _listing(w: Writer, headline: str) -> tuple[str, list[str]]:
    if w.chance(0.05):
        return _front_page(w, headline)
    if w.chance(0.04):
        return _threaded(w, headline)
    layout = w.choice(LAYOUTS)
    wrapper, template = layout(w)
    sizes = [w.choice([1, 1, 1, 2, 3, 4, 5, 6, 8, 10, 10, 10, 12, 15, 20])]
    is_split = layout in (rows, cards) and w.chance(0.3)
    if is_split:
        sizes = [w.randint(1, 14) for _ in range(w.randint(1, 6))]
    if layout is names:
        is_split, sizes = True, [w.randint(3, 30) for _ in range(w.randint(2, 12))]
    urls, blocks, level = [], [], w.pick("h2 h3 div")
    block = w.choice(["{}", f"<section{w.name('year group')}>{{}}</section>"])
    if w.chance(0.12) and sizes[0] > 3:
        urls.append(w.entry_url())
        lead = '<a href="{url}"><img src="/l.jpg"></a><h2><a href="{url}">{title}</a></h2><p>{summary}</p>'
        blocks.append(f"<div{w.name('hero lead featured top')}>{fill(w, lead, urls[0])}</div>")
    elif layout is rows and w.chance(0.25):
        # The first few of one list, in a richer form than the rest.
        top_wrapper, top = w.choice([cards, teasers])(w)
        urls += [w.entry_url() for _ in range(w.randint(2, 4))]
        blocks.append(top_wrapper.format("".join(fill(w, top, url) for url in urls)))
        is_split, sizes = False, [w.randint(3, 9) for _ in range(w.randint(1, 3))]
    if layout is teasers and not urls and sizes[0] > 3 and w.chance(0.1):
        urls.append(w.entry_url())
        blocks.append(f"<aside{w.name('featured pinned')}>{fill(w, template, urls[0])}</aside>")
    is_clippings = layout is not table and w.chance(0.05)
    for year, size in enumerate(sizes):
        blocks.append(w.maybe(0.2 * bool(blocks), _advert(w)))
        fresh = [w.foreign_url() if is_clippings else w.entry_url() for _ in range(size)]
        urls += fresh
        caption = f"<{level}>{chr(65 + year) if layout is names else 2025 - year}</{level}>" * is_split
        blocks.append(
            block.format(caption + wrapper.format("".join(fill(w, template, url) for url in fresh)))
        )
    return _framed(w, headline, "".join(blocks), len(urls)), urls


def _front_page(w: Writer, headline: str) -> tuple[str, list[str]]:
    """Return sections that each have a layout of their own, and whose stories are all entries."""
    urls, sections = [], []
    for size in [1] * w.chance(0.7) + [w.randint(2, 8) for _ in range(w.randint(3, 6))]:
        wrapper, template = w.choice([cards, cards, teasers, rows])(w)
        fresh = [w.entry_url() for _ in range(size)]
        caption = w.maybe(0.6, f"<h2>{w.words(1, 2)}</h2>")
        sections.append(
            f"<section>{caption}{wrapper.format(''.join(fill(w, template, url) for url in fresh))}</section>"
        )
        urls += fresh
    return w.maybe(0.6, f"<h1>{headline}</h1>") + "".join(sections), urls


def _threaded(w: Writer, headline: str) -> tuple[str, list[str]]:
    """Return messages whose replies are nested below them, and are entries too."""
    link = w.choice(["{}", "<strong>{}</strong>", "<b>{}</b>"]).format('<a href="{url}">{title}</a>')
    template = link + w.choice(
        [", <em>{word}</em>", " <i>{word}</i>", " {word} {date}", " <span>{date}</span>", ""]
    )
    outer, inner = w.choice([("ul", "li"), ("ul", "li"), ("ol", "li"), ("div", "div")])
    urls: list[str] = []

    def level(count: int, depth: int) -> str:
        items = []
        for _ in range(count):
            urls.append(w.entry_url())
            own = fill(w, template, urls[-1])
            replies = level(w.choice([1, 1, 2, 3]), depth + 1) if w.chance(0.7 - depth / 6) else ""
            items.append(f"<{inner}>{own}{replies}</{inner}>")
        return f"<{outer}>{''.join(items)}</{outer}>"

    messages = level(w.randint(2, 9), 0)
    return _framed(w, headline, messages, len(urls)), urls


def _other_views(w: Writer) -> str:
    """Return links to the same list in another order, which have little markup to set them apart."""
    address = w.pick("{}.html {}.html ?sort={} ../{}/ index_{}.htm")
    links = (
        f'<a href="{address.format(w.slug())}">{w.words(1, 2)}</a>' for _ in range(w.choice([1, 1, 2, 3]))
    )
    item, wrapper = w.choice([("<li>{}</li>", "<ul>{}</ul>"), ("[{}] ", "<p>{}</p>")])
    return wrapper.format("".join(map(item.format, links))) + w.maybe(0.4, _pager(w)) + w.maybe(0.5, "<hr>")


def _framed(w: Writer, headline: str, entries: str, count: int) -> str:
    """Return the entries with the title above them and what follows them."""
    level = w.pick("h1 h1 h2 div")
    head = w.maybe(0.65, f"<{level}>{headline}</{level}>") + w.maybe(0.12, f"<p>{w.prose(2)}</p>")
    main = (
        head
        + w.maybe(0.12, _other_views(w))
        + w.maybe(0.1, _menu(w, "tabs filter cats"))
        + w.maybe(0.05, _archive(w))
        + entries
    )
    main += w.maybe(0.08, _archive(w))
    main += w.maybe(0.08, f"<div><h2>{w.title()}</h2>{body(w, 4)}</div>")
    if w.chance(0.15):
        main = f"<article{w.name('post page archive')}>{main}</article>"
    return main + w.maybe(0.6, _pager(w)) + w.maybe(0.1 * (count > 3), _box(w))


def article(w: Writer, headline: str) -> str:
    level, tag = w.pick("h1 h1 h1 h1 h2 div"), w.pick("article div")
    meta = fill(w, "<span>{date}</span> " + w.maybe(0.4, "{author} ") + w.maybe(0.4, "{category}"), "")
    text = (
        f"<div{w.name('entry-content content article-body')}>{body(w, w.choice([1, 1, 2, 3, 6, 14]))}</div>"
    )
    if w.chance(0.2):
        text = w.maybe(0.75, text) + _data_table(w) + w.maybe(0.4, f"<p>{w.prose(1)}</p>")
    tags = w.maybe(0.4, f"<div{w.name('tags')}>{fill(w, '{tags}', '')}</div>")
    turns = "".join(
        f'<div{w.name(name)}><a href="{w.entry_url()}">{w.title()}</a></div>' for name in ("prev", "next")
    )
    post = (
        f"<{tag}{w.name('post article')}><{level}{w.name('title')}>{headline}</{level}><div>{meta}"
        f"</div>{text}{tags}</{tag}>"
    )
    return post + w.maybe(0.6, f"<div{w.name('post-nav pagination')}>{turns}</div>") + w.maybe(0.45, _box(w))


def _data_table(w: Writer) -> str:
    """Return a table that is part of an article: figures, names, or labels with their values."""
    cells = w.choice(
        [
            ["{word}:", w.pick("{code} {title} {date}")],
            w.choices(["{n}", "{word}", "{word}", "{issuer}", "{code}"], k=w.randint(2, 6)),
        ]
    )
    head = w.maybe(
        0.7 * (len(cells) > 2), "<tr>" + "".join(f"<th>{w.words(1, 1)}</th>" for _ in cells) + "</tr>"
    )
    row = "<tr>" + "".join(f"<td>{cell}</td>" for cell in cells) + "</tr>"
    return f"<table>{head}{''.join(fill(w, row, w.slug()) for _ in range(w.choice([3, 5, 8, 30])))}</table>"


def _advert(w: Writer) -> str:
    content = w.choice(['<img src="/b.gif">', w.title()])
    return f'<div{w.name("ad banner promo")}><a href="{w.foreign_url()}">{content}</a></div>'


def _pager(w: Writer) -> str:
    pattern = w.pick("/page/{}/ ?page={} index_{}.html")
    labels = [*map(str, range(2, w.choice([2, 4, 8]))), w.words(1, 2)]
    links = " ".join(f'<a href="{pattern.format(page)}">{label}</a>' for page, label in enumerate(labels, 2))
    tag = w.pick("div nav")
    return f"<{tag}{w.name('pagination pager pages')}><span>1</span> {links}</{tag}>"


def _menu(w: Writer, classes: str, longest: int = 2) -> str:
    item = w.choice(["<li>{}</li>", "<li>{}</li>", "{} "])
    links = (
        f'<a href="{w.section_url()}">{w.words(1 + longest // 3, longest)}</a>'
        for _ in range(w.randint(3, 12))
    )
    tag = "ul" if "li" in item else "div"
    return f"<{tag}{w.name(classes)}>{''.join(map(item.format, links))}</{tag}>"


def _box(w: Writer) -> str:
    """Return a box of links to posts that is not the page's list."""
    plain = ("<ul>{}</ul>", '<li><a href="{url}">{title}</a></li>')
    wrapper, template = w.choice([plain, plain, plain, rows(w), cards(w)])
    items = "".join(fill(w, template, w.entry_url()) for _ in range(w.randint(3, 10)))
    level = w.pick("h2 h3 h3 h4 div")
    caption = w.pick(_CAPTIONS[w.language]) if w.chance(0.7) else w.words(1, 2)
    return (
        f"<div{w.name('widget related hot recent box')}><{level}>{caption}"
        f"</{level}>{wrapper.format(items)}</div>"
    )


def _archive(w: Writer) -> str:
    """Return links to the lists of other months or years."""
    address = w.pick(
        "/{y}/{m:02}/ /news/{y}/{m:02}/index.html ?m={y}{m:02} list_{y}_{m}.html /archive/{y}-{m:02}"
    )
    label = w.choice(["{y}-{m:02}", "{y}年{m}月", "March {y}", "{y}/{m:02} ({m})"])
    days = [(2021, month) for month in range(12, w.randint(0, 9), -1)]
    if w.chance(0.3):
        days, label = [(year, 1) for year in range(2024, w.randint(1990, 2020), -1)], "{y}"
    links = "".join(f'<li><a href="{address}">{label}</a></li>'.format(y=y, m=m) for y, m in days)
    return f"<div><ul{w.name('archive list')}>{links}</ul></div>"


def _side(w: Writer) -> str:
    boxes = [
        w.maybe(0.55, _box(w)),
        w.maybe(0.7, f"<div><h3>{w.words(1, 2)}</h3>{_menu(w, 'categories menu tagcloud list')}</div>"),
        w.maybe(0.25, f"<div><h3>{w.words(1, 2)}</h3>{_menu(w, 'links list', 7)}</div>"),
        w.maybe(0.3, _archive(w)),
        w.maybe(0.3, f"<p>{w.prose(1)}</p>"),
    ]
    w.shuffle(boxes)
    tag = w.pick("aside div div")
    return f"<{tag}{w.name('sidebar side left right')}>{''.join(boxes)}</{tag}>"


def whole_page(w: Writer, headline: str, main: str, is_list: bool) -> str:
    site, is_modern = w.words(1, 3), w.chance(0.55)
    top, centre, bottom = ("header", w.pick("main div"), "footer") if is_modern else ("div",) * 3
    logo = w.pick("h1 div div")
    if w.chance(0.1):
        return main
    if w.chance(0.12):
        menu = _menu(w, "nav menu", w.choice([2, 4]))
        menu = w.choice([f"<nav>{menu}</nav>", f"<div>{menu}</div>"])
        title = headline + w.maybe(0.5, f" - {site}")
        return f"<title>{title}</title>{menu}<div>{main}</div><{bottom}>{site}</{bottom}>"
    header = (
        f'<{top}{w.name("header top")}><{logo}><a href="/">{site}</a></{logo}>{_menu(w, "nav menu")}</{top}>'
    )
    crumbs = w.maybe(
        0.3,
        (
            f'<div{w.name("breadcrumb position")}><a href="/">{site}</a> &gt; '
            f'<a href="{w.section_url()}">{w.words(1, 2)}</a></div>'
        ),
    )
    columns = [
        f"<{centre}{w.name('main content container right')}>{crumbs}{main}</{centre}>",
        w.maybe(0.6, _side(w)),
    ]
    if w.chance(0.35):
        columns.reverse()
    middle = f"<div{w.name('wrap container layout sidebar-right')}>{''.join(columns)}</div>"
    if not is_modern and w.chance(0.2):
        middle = "<table><tr>" + "".join(f"<td>{column}</td>" for column in columns) + "</tr></table>"
    footer = (
        f"<{bottom}{w.name('footer bottom')}>{w.maybe(0.5, _menu(w, 'links', 4))}<p>© 2024 {site} "
        f"<a href='https://{w.slug()}.example/'>{w.words(1, 4)}</a></p></{bottom}>"
    )
    og_type = "article" if w.chance(0.15 if is_list else 0.85) else "website"
    title = f"{headline} - {site}" if w.chance(0.6 if is_list else 0.9) else site
    head = f"<title>{title}</title>" + w.maybe(0.4, f'<meta property="og:type" content="{og_type}">')
    return f"<html><head>{head}</head><body>{header}{middle}{footer}</body></html>"
