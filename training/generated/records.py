"""Layouts of a list. Each is a wrapper, and a template for one entry with fields in braces."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .registers import register, title_above

if TYPE_CHECKING:
    from collections.abc import Callable

    from .writer import Writer

Layout = tuple[str, str]
_LINK = '<a href="{url}">{title}</a>'
_PICTURE = '<img src="/img/{n}.jpg">'


def fill(writer: Writer, template: str, url: str) -> str:
    def tags(folder: str, most: int) -> str:
        count = writer.randint(1, most)
        return " ".join(
            f'<a href="/{folder}/{writer.slug()[:3]}/">{writer.words(1, 2)}</a>' for _ in range(count)
        )

    fields: dict[str, Callable[[], object]] = {
        "title": lambda: writer.titles.setdefault(url, writer.title()),
        "title_in_two": lambda: _in_two(writer, url),
        "kind": lambda: writer.choice(writer.kinds),
        "code": writer.code,
        "issuer": writer.issuer,
        "date": writer.date,
        "n": lambda: writer.randint(1, 999),
        "word": lambda: writer.words(1, 2),
        "section": writer.section_url,
        "summary": lambda: writer.prose(writer.randint(1, 3)),
        "body": lambda: body(writer, writer.randint(1, 7)),
        "tags": lambda: tags("tags", 4),
        "category": lambda: tags("categories", 1),
        "author": lambda: tags("author", 1),
        "authors": lambda: ", ".join(writer.party() for _ in range(writer.randint(1, 5))),
        "party": writer.party,
        "foreign": writer.foreign_url,
    }
    return template.format(
        url=url, **{name: make() for name, make in fields.items() if f"{{{name}}}" in template}
    )


def _in_two(writer: Writer, url: str) -> str:
    """Return a title that is written as a short name and what the thing is."""
    name, kind = writer.words(1, 2), writer.words(2, 6)
    writer.titles[url] = f"{name} {kind}"
    return f'<span class="{writer.part_names[0]}">{name}</span> <span class="{writer.part_names[1]}">{kind}</span>'


def body(writer: Writer, blocks: int) -> str:
    """Return an article's text, with links that are not entries."""

    def link() -> str:
        url = writer.entry_url() if writer.chance(0.4) else writer.foreign_url()
        return f'<a href="{url}">{writer.title()}</a>'

    parts = []
    for _ in range(blocks):
        parts.append(f"<p>{writer.prose(writer.randint(1, 4))}{writer.maybe(0.3, link())}</p>")
        if writer.chance(0.08):
            parts.append(
                "<ul>" + "".join(f"<li>{link()}</li>" for _ in range(writer.randint(2, 8))) + "</ul>"
            )
        parts.append(writer.maybe(0.12, f"<h3>{writer.words(2, 5)}</h3>"))
        parts.append(writer.maybe(0.08, f'<p><a href="/up/{writer.slug()}.jpg"><img src="/a.jpg"></a></p>'))
    return "".join(parts)


def teasers(w: Writer, text: str = "<p>{summary}</p>") -> Layout:
    level, tag = w.pick("h1 h2 h2 h2 h3 h3 h4 div"), w.pick("article article div div li section")
    name = w.name("post-title entry-title title card-title")
    title = w.choice(
        [f"<{level}{name}>{_LINK}</{level}>"] * 3
        + [f'<a href="{{url}}"><{level}{name}>{{title}}</{level}></a>']
    )
    extras = (
        w.maybe(0.4, " {author}")
        + w.maybe(0.4, " {category}")
        + w.maybe(0.2, ' <a href="{url}#comments">{n}</a>')
    )
    date = w.choice(["<time>{date}</time>", "<span>{date}</span>", '<a href="{url}">{date}</a>'])
    meta = w.maybe(0.85, f"<div{w.name('meta post-meta info')}>{date}{extras}</div>")
    head = title + meta if w.chance(0.75) else meta + title
    head = f"<header{w.name('entry-header post-header')}>{head}</header>" if w.chance(0.35) else head
    text = w.maybe(
        0.8 + 0.2 * ("body" in text), f"<div{w.name('excerpt entry-content content summary')}>{text}</div>"
    )
    foot = w.pick("div footer")
    tail = w.maybe(0.35, f'<a{w.name("more btn")} href="{{url}}">{w.words(2, 2)}</a>')
    tail += w.maybe(0.4, f"<{foot}{w.name('tags post-footer')}>{{tags}}</{foot}>")
    inner = w.maybe(0.3, f'<a href="{{url}}">{_PICTURE}</a>') + head + text + tail
    if w.chance(0.08):
        return f"<div{w.name('posts content')}>{{}}</div>", title + meta + text + w.maybe(0.5, "<hr>")
    wrapper = "ul" if tag == "li" else "div"
    return (
        f"<{wrapper}{w.name('posts post-list content recent-posts')}>{{}}</{wrapper}>",
        f"<{tag}{w.name('post item entry card post-preview recent-post-item')}>{inner}</{tag}>",
    )


def whole_posts(w: Writer) -> Layout:
    return teasers(w, "{body}")


def cards(w: Writer) -> Layout:
    level = w.pick("h2 h3 div p span")
    title = f"<{level}{w.name('title name')}>{{title}}</{level}>"
    rest = w.choice(
        [
            "<p>{summary}</p><span>{date}</span>",
            "<p>{summary}<br>{issuer} {word}</p>",
            "<div>{date}</div>",
            "<div>¥{n}.00</div>",
            "<b>${n}</b>",
            "",
        ]
    )
    picture = w.maybe(0.75, f"<div>{_PICTURE}</div>")
    cover = f'{picture}{title}{rest}<a href="{{url}}">{w.maybe(0.5, w.words(2, 2))}</a>'
    inner = cover if w.chance(0.2) else f'<a href="{{url}}">{picture}{title}{rest}</a>'
    inner = (
        f'<a href="{{url}}">{_PICTURE}</a>' if w.chance(0.05) else inner + w.maybe(0.2, "<div>{tags}</div>")
    )
    item = w.choice(
        [f"<div{w.name('card item product col')}>{inner}</div>", f"<article>{inner}</article>", inner]
    )
    if w.chance(0.2):
        item = (
            f'<div{w.name("card item")}><a href="{{url}}">{_PICTURE}</a><{level}>{_LINK}'
            f"</{level}>{rest}" + w.maybe(0.3, '<a href="/img/{n}{n}.jpg"></a>') + "</div>"
        )
    return f"<div{w.name('grid list products cards')}>{{}}</div>", item


def rows(w: Writer) -> Layout:
    date = w.choice(
        [f"<span{w.name('date time')}>{{date}}</span>"] * 4 + ["<time>{date}</time>", " {date} ", ""]
    )
    section = w.maybe(0.15, '<a href="{section}">[{word}]</a>')
    inner = w.choice(
        [
            section + _LINK + date,
            date + section + _LINK,
            f'<a href="{{url}}"><span>{{title}}</span>{date}</a>',
        ]
    ) + w.maybe(0.1, "<span>{tags}</span>")
    inner = w.maybe(0.12, "<em>{n}</em>") + inner
    name, item = w.name("list news-list archive posts"), w.maybe(0.4, w.name("item post-item archive-item"))
    return w.choice(
        [(f"<ul{name}>{{}}</ul>", f"<li{item}>{inner}</li>")] * 5
        + [
            (f"<div{name}>{{}}</div>", f"<div{item}>{inner}</div>"),
            (f"<div{name}>{{}}</div>", f"<p>{inner}</p>"),
            (f"<div{name}>{{}}</div>", f"{inner}<br>"),
            (f"<dl{name}>{{}}</dl>", f"<dt>{{date}}</dt><dd>{_LINK}</dd>"),
            (f"<dl{name}>{{}}</dl>", f"<dt>{_LINK}</dt><dd>{{summary}}</dd>"),
        ]
    )


def table(w: Writer) -> Layout:
    before = [w.maybe(0.5, "{n}"), w.maybe(0.25, '<a href="{section}">{word}</a>')]
    after = [
        w.maybe(0.35, "{author}"),
        w.maybe(0.25, '<a href="{section}">{word}</a>'),
        w.maybe(0.9, "{date}"),
    ]
    after += [w.maybe(0.4, "{n}"), w.maybe(0.2, '<a href="/last.php?post={n}">{date}</a> {author}')]
    thread_pages = w.maybe(0.2, ' <span><a href="{url}?page=2">2</a> <a href="{url}?page=3">3</a></span>')
    cells = [cell for cell in (*before, _LINK + thread_pages, *after) if cell]
    head = w.maybe(0.6, "<tr>" + "".join(f"<th>{w.words(1, 1)}</th>" for _ in cells) + "</tr>")
    row = "".join(f"<td{w.maybe(0.3, w.name('cell'))}>{cell}</td>" for cell in cells)
    return f"<table{w.name('list threads board')}>{head}{{}}</table>", f"<tr>{row}</tr>"


def jobs(w: Writer) -> Layout:
    """Each entry also links to a company or a place, whose name may be longer than the title."""
    cell = w.pick("td div span")
    level = w.pick("h2 h3 p div")
    title = f"<{level}{w.name('title job-name')}>{_LINK}</{level}>" if w.chance(0.6) else _LINK
    cells = [title, "{party}", w.maybe(0.7, "{word}"), w.maybe(0.4, "${n}"), w.maybe(0.8, "{date}")]
    if w.chance(0.2):
        cells[:2] = reversed(cells[:2])
    cells.append(w.maybe(0.25, f'<a{w.name("btn")} href="/login?to={{n}}{{n}}">{w.words(1, 2)}</a>'))
    inner = "".join(f"<{cell}{w.name('col cell')}>{each}</{cell}>" for each in cells if each)
    if cell == "td":
        return f"<table{w.name('list results')}>{{}}</table>", f"<tr>{inner}</tr>"
    return f"<div{w.name('list results')}>{{}}</div>", f"<div{w.name('item card row')}>{inner}</div>"


def linked_by_button(w: Writer) -> Layout:
    """The title is plain text, and the only link to the entry is a button or an icon."""
    level = w.pick("h2 h3 h4 h5 div strong")
    title = f"<{level}{w.name('title card-title')}>{{title}}</{level}>"
    date = w.maybe(0.6, f"<div{w.name('date meta')}>{{date}}</div>")
    text = w.maybe(0.7, "<p>{summary}" + w.maybe(0.15, ' <a href="{foreign}">{foreign}</a>') + "</p>")
    call = w.call()
    label = f'<img src="/i/go.gif" alt="{call} {{title}}">' if w.chance(0.12) else call
    button = w.choice(["{}", "<p>{}</p>"]).format(f'<a{w.name("btn more")} href="{{url}}">{label}</a>')
    inner = w.maybe(0.4, _PICTURE) + w.choice([title + date, date + title]) + text + button
    item = inner if w.chance(0.15) else f"<div{w.name('card item col')}><div>{inner}</div></div>"
    return f"<div{w.name('row grid list')}>{{}}</div>", item


def decorated(w: Writer) -> Layout:
    """The link holds a badge, a date or a call to click beside the title."""
    tag, badge = w.pick("span span div em h4 p"), w.choice(["{kind}", w.words(1, 1), "[{kind}]"])
    pieces = [w.maybe(0.6, badge), w.maybe(0.6, "{date}")]
    w.shuffle(pieces)
    before, after = (
        "".join(f"<{tag}{w.name('cate type info')}>{piece}</{tag}> " for piece in each if piece)
        for each in (pieces, [w.maybe(0.3, w.call())])
    )
    title = w.choice(["{title}", "<span>{title}</span>", "<p>{title}</p>", "<div>{title}</div>"])
    return f"<ul{w.name('list news')}>{{}}</ul>", f'<li><a href="{{url}}">{before}{title}{after}</a></li>'


def papers(w: Writer) -> Layout:
    """A reference links to the entry, and many authors' names link elsewhere."""
    link = '<a href="{url}">{code}</a>' + w.maybe(0.5, ' [<a href="/get/{n}{n}">pdf</a>]')
    title, rest = f"<div{w.name('title')}>{{title}}</div>", f"<div{w.name('authors')}>{{authors}}</div>"
    return w.choice(
        [
            ("<dl>{}</dl>", f"<dt>{link}</dt><dd>{title}{rest}</dd>"),
            ("<ol>{}</ol>", f"<li><p>{_LINK}</p>{rest}</li>"),
        ]
    )


def names(w: Writer) -> Layout:
    """An index, in which an entry is only its link."""
    return f"<div{w.name('columns index group')}><ul>{{}}</ul></div>", f"<li>{_LINK}</li>"


def goods(w: Writer) -> Layout:
    """A shop's card, with buttons whose addresses differ from one product to the next."""
    level, call = w.pick("h2 h3 h3 div"), w.words(1, 2)
    title = f'<a href="{{url}}"><{level}>{w.choice(["{title}", "{title_in_two}"])}</{level}></a>'
    address = w.pick("/quick?pid={n}{n} /cart/add?id={n}{n} /login?back={n}{n} /p/show/{n}{n}?modal=1")
    button = f'<a{w.name("btn quickview")} href="{address}">{call}{w.maybe(0.5, " {word} {word}")}</a>'
    picture = w.choice([_PICTURE, f'<a href="{{url}}">{_PICTURE}</a>'])
    parts = [picture, f"<div>{title}<div>${{n}}.00</div></div>"]
    parts.insert(w.randint(1, 2), f"<div>{button}</div>")
    return f"<div{w.name('grid products')}>{{}}</div>", f"<div{w.name('product tile')}>{''.join(parts)}</div>"


LAYOUTS = (
    *(teasers, teasers, teasers, whole_posts, cards, rows, rows, rows, table, register, register) * 2,
    *(
        jobs,
        jobs,
        linked_by_button,
        linked_by_button,
        decorated,
        decorated,
        papers,
        title_above,
        names,
        goods,
    ),
)
