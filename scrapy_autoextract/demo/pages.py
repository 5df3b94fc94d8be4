"""The demo site's HTML: stories among the menus, sidebars and share bars of a real site."""

from __future__ import annotations

from .stories import SCRIPTED_SECTIONS, STATIC_SECTIONS, Section, Story

_PAGE_SIZE = 5
_SECTIONS = STATIC_SECTIONS + SCRIPTED_SECTIONS
_TAGS = ("council", "building", "schools", "transport")
_WORDS = {
    "en": ("Harbour Town Gazette", "Most read", "Next page", "Share this story"),
    "zh": ("港湾镇日报", "热门文章", "下一页", "分享到"),
}
_STYLE = """
body { margin: 0 auto; max-width: 960px; font: 16px/1.5 sans-serif; color: #222; }
header, footer { padding: 16px 0; } nav a, .pager a, .tags a, .share a { margin-right: 14px; }
.logo { font-size: 24px; font-weight: bold; } .columns { display: flex; gap: 48px; }
main { flex: 1; } aside { width: 240px; font-size: 14px; } time { color: #666; } h2 { margin-bottom: 0; }
"""
_LOAD_MORE = """<button id="more">Load more</button><script>
more.onclick = async () => {
  stories.insertAdjacentHTML("beforeend", await (await fetch("more.txt")).text());
  more.remove();
};
</script>"""
_SHELL = """<!doctype html><html><head><meta charset="utf-8"><title>Loading</title></head><body><div id="app"></div>
<script>
fetch("page.txt").then(response => response.text()).then(text => { document.documentElement.innerHTML = text; });
</script></body></html>"""


def build_site() -> dict[str, str]:
    """Return each page by its path."""
    news = STATIC_SECTIONS[0]
    about = "<h1>About us</h1><p>This paper, its town and its news are invented, to give a crawler a site to read.</p>"
    site = {
        "/robots.txt": "User-agent: *\nDisallow: /account/\n",
        "/": _frame(news, "Home", _teasers(news.stories[:_PAGE_SIZE])),
        "/about/": _frame(news, "About us", about),
    }
    for number, tag in enumerate(_TAGS):
        site[f"/tag/{tag}/"] = _frame(
            news, tag, f"<h1>Tag: {tag}</h1>{_teasers(news.stories[number :: len(_TAGS)])}"
        )
    for section in _SECTIONS:
        pages = _list_pages(section) | {story.path: _story_page(section, story) for story in section.stories}
        if section.delivery == "shell":
            pages = dict.fromkeys(pages, _SHELL) | {path + "page.txt": page for path, page in pages.items()}
        site |= pages
    return site


def _list_pages(section: Section) -> dict[str, str]:
    chunks = [
        section.stories[start : start + _PAGE_SIZE] for start in range(0, len(section.stories), _PAGE_SIZE)
    ]
    heading = f"<h1>{section.name}</h1>"
    if section.delivery == "load_more":
        first = _frame(
            section, section.name, f'{heading}<div id="stories">{_teasers(chunks[0])}</div>{_LOAD_MORE}'
        )
        return {section.path: first, section.path + "more.txt": _teasers(chunks[1])}
    paths = [section.path, *(f"{section.path}page/{number}/" for number in range(2, len(chunks) + 1))]
    pages = {}
    for index, (path, chunk) in enumerate(zip(paths, chunks, strict=True)):
        pager = [
            f'<a href="{other}">{n}</a>' if other != path else f"<b>{n}</b> "
            for n, other in enumerate(paths, 1)
        ]
        pager += [
            f'<a href="{following}">{_WORDS[section.language][2]}</a>' for following in paths[index + 1 :][:1]
        ]
        main = f'{heading}<div>{_teasers(chunk)}</div><p class="pager">{" ".join(pager)}</p>'
        pages[path] = _frame(section, section.name, main)
    return pages


def _teasers(stories: tuple[Story, ...]) -> str:
    return "".join(
        f'<article class="teaser"><h2><a href="{story.path}">{story.title}</a></h2><time>{story.day}</time>'
        f"<p>{story.paragraphs[0]}</p></article>"
        for story in stories
    )


def _story_page(section: Section, story: Story) -> str:
    body = "".join(f"<p>{paragraph}</p>" for paragraph in story.paragraphs)
    return _frame(
        section,
        story.title,
        f'<article><h1>{story.title}</h1><p class="meta"><time>{story.day} 09:30</time></p>'
        f'<div class="text">{body}</div></article>'
        f'<div class="share">{_WORDS[section.language][3]}: <a href="/account/mail">Email</a></div>',
    )


def _frame(section: Section, title: str, main: str) -> str:
    paper, most_read, *_ = _WORDS[section.language]
    menu = "".join(f'<a href="{other.path}">{other.name}</a>' for other in _SECTIONS)
    same_language = next(other for other in STATIC_SECTIONS if other.language == section.language)
    popular = "".join(
        f'<li><a href="{story.path}">{story.title}</a></li>' for story in same_language.stories[-3:]
    )
    tags = " ".join(f'<a href="/tag/{tag}/">{tag}</a>' for tag in _TAGS)
    return f"""<!doctype html><html lang="{section.language}"><head><meta charset="utf-8">
<title>{title} | {paper}</title><style>{_STYLE}</style></head><body>
<header><a class="logo" href="/">{paper}</a><nav>{menu}<a href="/about/">About us</a></nav></header>
<div class="columns"><main>{main}</main>
<aside><h3>{most_read}</h3><ul>{popular}</ul><p class="tags">{tags}</p></aside></div>
<footer>© 2024 {paper} · <a href="/about/">About us</a> · <a href="/account/">Sign in</a></footer></body></html>"""
