"""The header, menu, sidebar and footer that surround every page of the demo site."""

from __future__ import annotations

from .stories import SCRIPTED_SECTIONS, STATIC_SECTIONS

TAGS = ("council", "building", "schools", "transport")
_WORDS = {
    "en": ("Harbour Town Gazette", "Most read", "Next page"),
    "zh": ("港湾镇日报", "热门文章", "下一页"),
}
_MENU = {section.path: section.name for section in STATIC_SECTIONS + SCRIPTED_SECTIONS} | {
    "/notices/": "Notices",
    "/shop/": "Shop",
    "/forum/": "Forum",
    "/docs/": "Help",
    "/about/": "About us",
}
_STYLE = """
body { margin: 0 auto; max-width: 960px; font: 16px/1.5 sans-serif; color: #222; }
header, footer { padding: 16px 0; } nav a, .pager a, .tags a, .share a { margin-right: 14px; }
.logo { font-size: 24px; font-weight: bold; } .columns { display: flex; gap: 48px; }
main { flex: 1; } aside { width: 240px; font-size: 14px; } time { color: #666; } h2 { margin-bottom: 0; }
"""


def frame(title: str, main: str, language: str = "en") -> str:
    paper, most_read, _ = _WORDS[language]
    menu = "".join(f'<a href="{path}">{name}</a>' for path, name in _MENU.items())
    same_language = next(section for section in STATIC_SECTIONS if section.language == language)
    popular = "".join(
        f'<li><a href="{story.path}">{story.title}</a></li>' for story in same_language.stories[-3:]
    )
    tags = " ".join(f'<a href="/tag/{tag}/">{tag}</a>' for tag in TAGS)
    return f"""<!doctype html><html lang="{language}"><head><meta charset="utf-8">
<title>{title} | {paper}</title><style>{_STYLE}</style></head><body>
<header><a class="logo" href="/">{paper}</a><nav>{menu}</nav></header>
<div class="columns"><main>{main}</main>
<aside><h3>{most_read}</h3><ul>{popular}</ul><p class="tags">{tags}</p></aside></div>
<footer>© 2024 {paper} · <a href="/about/">About us</a> · <a href="/account/">Sign in</a></footer></body></html>"""


def paginated(first_path: str, title: str, contents: list[str], language: str = "en") -> dict[str, str]:
    """Return a page for each of *contents*, by path, with a pager that links them."""
    paths = [first_path, *(f"{first_path}page/{number}/" for number in range(2, len(contents) + 1))]
    pages = {}
    for index, (path, content) in enumerate(zip(paths, contents, strict=True)):
        pager = [
            f'<a href="{other}">{n}</a>' if other != path else f"<b>{n}</b> "
            for n, other in enumerate(paths, 1)
        ]
        pager += [f'<a href="{following}">{_WORDS[language][2]}</a>' for following in paths[index + 1 :][:1]]
        main = f'<h1>{title}</h1><div>{content}</div><p class="pager">{" ".join(pager)}</p>'
        pages[path] = frame(title, main, language)
    return pages
