"""Writes a site's HTML, RSS and JSON."""

import json
from email.utils import format_datetime
from html import escape

from tests.simulation.messages import answer
from tests.simulation.words import AUTHORS

GUIDES = 5


def frame(site, title, main, status=200):
    words, look = site.words, site.look
    menu = f'<a href="/">{words["home"]}</a> <a href="/news/">{words["heading"]}</a>'
    guides = "".join(f'<li><a href="/guide/{n}">{guide_title(site, n)}</a></li>' for n in range(GUIDES))
    side = f"<h3>{words['guides']}</h3><ul>{guides}</ul>"
    side = {"none": "", "aside": f"<aside>{side}</aside>", "box": f'<div class="box">{side}</div>'}[
        site.plan.sidebar
    ]
    if look.theme:
        body = (
            f'<div id="top"><b>{words["site"]}</b><div class="menu">{menu}</div>{look.banner}</div>'
            f'<div class="wrap"><div class="sidebar">{side}</div><div id="main">{main}</div></div>'
            f'<div class="footer">{words["site"]} · {menu}</div>'
        )
    else:
        body = (
            f"<header><nav>{menu}</nav>{look.banner}</header><main>{main}</main>{side}"
            f"<footer>© {words['site']}</footer>"
        )
    head = f'<meta charset="utf-8"><title>{title} | {words["site"]}</title>'
    return answer(
        f'<!doctype html><html lang="{site.plan.language}"><head>{head}</head><body>{body}</body></html>',
        status,
    )


def guide_title(site, n):
    return site.words["guide"].format(site.words.places[n])


def guide(site, n):
    words, title = site.words, guide_title(site, n)
    lines = "".join(
        f"<p>{line.format(subject=words.subjects[n], place=title)}</p>" for line in words.sentences[:3]
    )
    return frame(site, title, f"<article><h1>{title}</h1>{lines}</article>")


def home(site):
    links = "".join(
        f'<p><a href="/{name}/">{site.words["heading"]} ({name})</a></p>' for name in site.sections
    )
    return frame(site, site.words["home"], f"<h1>{site.words['site']}</h1>{links}")


def not_found(site, status=404):
    return frame(site, site.words["not found"], f"<h1>{site.words['not found']}</h1>", status)


def apology(site, status=200):
    words = site.words
    return frame(site, words["sorry"], f"<h1>{words['sorry']}</h1><p>{words['apology']}</p>", status)


def labelled(site, name, value):
    return f"{_label(site, name)}{site.words['colon']}{value}"


def _label(site, name):
    return site.words[f"{name} renamed" if name == site.look.renamed else name]


def _time(shown):
    stamp = f' datetime="{shown.stamp}"' if shown.stamp else ""
    return f"<time{stamp}>{shown.date}</time>" if shown.date else ""


def _heading(shown):
    text = shown.title + shown.badge
    return f'<a href="{escape(shown.link)}">{text}</a>' if shown.link else text


def _summary(site, shown):
    return "; ".join(labelled(site, *cell) for cell in (shown.first_cells | shown.cells).items())


def article(site, shown):
    heading, body = f"<h1>{shown.title}{shown.badge}</h1>", "".join(shown.lines)
    if site.look.theme:
        main = f'<div class="story">{heading}<div class="meta">{_time(shown)}</div><div class="story-text">{body}</div></div>'
    else:
        main = f'<article>{heading}{_time(shown)}<div class="content">{body}</div></article>'
    return frame(site, shown.title, main)


def _cards(site, rows):
    tag, heading = ("div", "h3") if site.look.theme else ("article", "h2")
    cards = "".join(
        f'<{tag} class="teaser"><{heading}>{_heading(row)}</{heading}>{_time(row)}<p>{_summary(site, row)}</p></{tag}>'
        for row in rows
    )
    return f'<div class="entries">{cards}</div>'


def _bullets(site, rows):
    return f'<ul class="news-list">{"".join(f"<li>{_heading(row)} {_time(row)}</li>" for row in rows)}</ul>'


def _table(site, rows):
    def cells(row):
        rest = list(row.cells.items())
        date = {"published": row.date} if row.date else {}
        return (
            row.first_cells | {"title": _heading(row)} | date | dict(rest[::-1] if site.look.theme else rest)
        )

    head = "".join(f"<th>{_label(site, name)}</th>" for name in cells(rows[0]))
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in cells(row).values())}</tr>" for row in rows)
    return (
        f'<table class="style-{site.look.theme}"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'
    )


def _thread(site, rows):
    def post(row):
        number, kind = row.entry.number, "message" if site.look.theme else "post"
        anchor = f' id="p{number}"' if site.plan.linked else ""
        author = AUTHORS[number % len(AUTHORS)]
        counts = "".join(
            f' <span class="{name}">{labelled(site, name, row.cells[name])}</span>' for name in row.cells
        )
        return (
            f'<div class="{kind}"{anchor}><div class="{kind}-meta"><a class="author" href="/user/{author}">{author}</a> '
            f'{_time(row)}{row.badge}{counts}</div><div class="{kind}-body">{"".join(row.lines)}</div>'
            f'<div class="{kind}-actions"><a href="/user/reply">{site.words["reply"]}</a></div></div>'
        )

    return f'<div class="thread">{"".join(map(post, rows))}</div>'


def _json(site, rows, following):
    def record(row):
        values = row.first_cells | {"title": row.title, "url": row.link, "published": row.stamp} | row.cells
        if values.pop("reference", None):
            values = {"id": 5000 + row.entry.number} | values
        other_names = {"title": "headline", "quantity": "volume", "status": "progress"}
        return {
            other_names[name] if name == site.look.renamed else name: value
            for name, value in values.items()
            if value is not None
        }

    text = json.dumps({"results": [record(row) for row in rows], "next": following}, ensure_ascii=False)
    return answer(text, content_type="application/json")


def _rss(site, rows):
    def item(row):
        link = escape(site.origin + row.link)
        guid = f'<guid isPermaLink="false">notice-{row.entry.number}</guid>' if site.plan.referenced else ""
        return (
            f"<item><title>{row.title}</title><link>{link}</link>{guid}"
            f"<pubDate>{format_datetime(site.local_time(row.entry))}</pubDate>"
            f"<description>{_summary(site, row)}</description></item>"
        )

    channel = f"<title>{site.words['site']}</title><link>{site.origin}/</link>{''.join(map(item, rows))}"
    text = f'<?xml version="1.0" encoding="utf-8"?><rss version="2.0"><channel>{channel}</channel></rss>'
    return answer(text, content_type="application/rss+xml")


def listing(site, rows, following):
    if site.look.form == "json":
        return _json(site, rows, following and site.origin + following)
    if site.look.form == "rss":
        return _rss(site, rows)
    words = site.words
    write = (
        _thread
        if site.each == "post"
        else {"cards": _cards, "bullets": _bullets, "table": _table}[site.look.form]
    )
    main = write(site, rows) if rows else f"<p>{words['empty']}</p>"
    pager = (
        f'<div class="pagination"><a rel="next" href="{escape(following)}">{words["next"]}</a></div>'
        if following
        else ""
    )
    title = (
        words.title.format(subject=words.subjects[0], place=words["site"])
        if site.each == "post"
        else words["heading"]
    )
    return frame(site, title, f"<h1>{title}</h1>{main}{pager}")
