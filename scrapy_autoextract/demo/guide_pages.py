"""The demo site's notices, shop, forum and help pages, which the manual's guides crawl. Each is returned by path."""

from __future__ import annotations

from datetime import date, timedelta

from .frame import frame, paginated

_WORKS = (
    "Resurfacing of Quay Street",
    "New lighting for the ferry steps",
    "Repair of the north sea wall",
    "Cleaning of the market hall",
    "Tree planting on Mill Lane",
    "Dredging of the inner harbour",
    "Painting of the swing bridge",
    "Supply of school meals",
)
_WARDS = ("Harbour", "Mill Pond", "Old Town")
_GOODS = {
    "Harbour wall map": "24.00",
    "Tide table for the year": "4.50",
    "Lighthouse mug": "9.00",
    "Ferry model kit": "32.00",
    "Canvas market bag": "12.50",
    "Book of coastal walks": "15.00",
}
_TOPICS = ("night ferry", "swing bridge", "winter market", "coast path", "harbour car park")
_POSTS = (
    ("tern_42", "Does anyone know when the {} opens again? The sign on the gate gives no date at all."),
    ("old_pilot", "I asked at the town hall about the {}, and they expect it to open before the holidays."),
    ("quayside", "Thank you both. I walked past the {} this morning, and the work looks nearly finished."),
)
_HELP = {
    "": ("Gazette help", "These pages explain how to read the Gazette's archive from your own programs."),
    "feeds/": ("Following a feed", "Each section has a feed, which lists its twenty newest stories."),
    "api/search/": ("Searching the archive", "A search returns the stories that contain all of your words."),
    "api/limits/": ("Request limits", "A program may send sixty requests a minute, and must then wait."),
}


def notice_pages() -> dict[str, str]:
    pages, rows = {}, []
    for index, work in enumerate(_WORKS):
        number, day = 108 - index, date(2024, 3, 25) - timedelta(days=4 * index)
        path = f"/notices/{number}/"
        rows.append(
            f'<tr><td>HT/{number}</td><td><a href="{path}">{work}</a></td><td>{_WARDS[index % 3]}</td>'
            f"<td>{day}</td><td>£{(index + 3) * 1750:,}</td></tr>"
        )
        pages[path] = frame(
            work,
            f"<article><h1>{work}</h1><p>Published: {day}</p>"
            f"<p>The town council invites tenders for this contract: {work}. Bids must state a fixed price.</p>"
            f"<dl><dt>Closing date</dt><dd>{day + timedelta(days=30):%d %B %Y}</dd>"
            f"<dt>Contact</dt><dd>Works office, room {index + 1}</dd></dl></article>",
        )
    header = "<tr><th>Reference</th><th>Title</th><th>Ward</th><th>Published</th><th>Value</th></tr>"
    tables = [f"<table>{header}{''.join(part)}</table>" for part in (rows[:5], rows[5:])]
    return pages | paginated("/notices/", "Public notices", tables)


def shop_pages() -> dict[str, str]:
    pages, cards = {}, ""
    for number, (name, price) in enumerate(_GOODS.items(), 1):
        path = f"/shop/{_slug(name)}/"
        cards += f'<li class="product"><h2><a href="{path}">{name}</a></h2><p class="price">£{price}</p></li>'
        pages[path] = frame(
            name,
            f'<div class="product" itemscope itemtype="https://schema.org/Product"><h1 itemprop="name">{name}</h1>'
            '<div itemprop="offers" itemscope itemtype="https://schema.org/Offer">'
            f'<p class="price">£<span itemprop="price">{price}</span></p>'
            '<meta itemprop="priceCurrency" content="GBP"><p>In stock</p><button>Add to basket</button></div>'
            f'<p itemprop="description">The {name.lower()} is made in the town, and is sent within three days.</p>'
            f'<p>Item number: <span itemprop="sku">HT-{number:03}</span></p></div>',
        )
    return pages | {"/shop/": frame("Shop", f'<h1>Shop</h1><ul class="products">{cards}</ul>')}


def forum_pages() -> dict[str, str]:
    pages, rows = {}, ""
    for index, topic in enumerate(_TOPICS):
        title, day = f"When does the {topic} open again?", date(2024, 3, 27) - timedelta(days=2 * index)
        path = f"/forum/topic/{50 - index}-{_slug(topic)}/"
        rows += f'<tr class="topic"><td><a href="{path}">{title}</a></td><td>2</td><td>{day}</td></tr>'
        posts = "".join(
            f'<div class="post" id="post-{n}"><div class="meta"><a class="username" href="/account/{user}">{user}</a> '
            f'<time>{day} 1{n}:15</time></div><div class="message"><p>{text.format(topic)}</p></div></div>'
            for n, (user, text) in enumerate(_POSTS, 1)
        )
        pages[path] = frame(title, f'<h1>{title}</h1><div class="thread">{posts}</div>')
    header = "<tr><th>Topic</th><th>Replies</th><th>Last post</th></tr>"
    return pages | {"/forum/": frame("Forum", f"<h1>Forum</h1><table>{header}{rows}</table>")}


def docs_pages() -> dict[str, str]:
    menu = "".join(f'<a href="/docs/{path}">{title}</a>' for path, (title, _) in _HELP.items())
    return {
        f"/docs/{path}": frame(
            title,
            f"<nav>{menu}</nav><article><h1>{title}</h1><p>{text}</p><h2>Example</h2>"
            f"<p>To try <em>{title.lower()}</em>, run this command in a terminal.</p>"
            f"<pre><code>curl https://gazette.example/{path}</code></pre></article>",
        )
        for path, (title, text) in _HELP.items()
    }


def _slug(name: str) -> str:
    return name.lower().replace(" ", "-")
