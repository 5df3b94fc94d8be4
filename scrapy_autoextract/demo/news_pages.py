"""The demo site's home page and news sections."""

from __future__ import annotations

from .frame import TAGS, frame, paginated
from .stories import SCRIPTED_SECTIONS, STATIC_SECTIONS, Section, Story

_PAGE_SIZE = 5
_SHARE = {"en": "Share this story", "zh": "分享到"}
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


def news_pages() -> dict[str, str]:
    """Return each page by its path."""
    news = STATIC_SECTIONS[0]
    about = "<h1>About us</h1><p>This paper, its town and its news are invented, to give a crawler a site to read.</p>"
    site = {
        "/robots.txt": "User-agent: *\nDisallow: /account/\n",
        "/": frame("Home", teasers(news.stories[:_PAGE_SIZE])),
        "/about/": frame("About us", about),
    }
    for number, tag in enumerate(TAGS):
        site[f"/tag/{tag}/"] = frame(tag, f"<h1>Tag: {tag}</h1>{teasers(news.stories[number :: len(TAGS)])}")
    for section in STATIC_SECTIONS + SCRIPTED_SECTIONS:
        pages = _list_pages(section) | {story.path: story_page(section, story) for story in section.stories}
        if section.delivery == "shell":
            pages = dict.fromkeys(pages, _SHELL) | {path + "page.txt": page for path, page in pages.items()}
        site |= pages
    return site


def _list_pages(section: Section) -> dict[str, str]:
    starts = range(0, len(section.stories), _PAGE_SIZE)
    contents = [teasers(section.stories[start : start + _PAGE_SIZE]) for start in starts]
    if section.delivery != "load_more":
        return paginated(section.path, section.name, contents, section.language)
    main = f'<h1>{section.name}</h1><div id="stories">{contents[0]}</div>{_LOAD_MORE}'
    return {section.path: frame(section.name, main, section.language), section.path + "more.txt": contents[1]}


def teasers(stories: tuple[Story, ...]) -> str:
    return "".join(
        f'<article class="teaser"><h2><a href="{story.path}">{story.title}</a></h2><time>{story.day}</time>'
        f"<p>{story.paragraphs[0]}</p></article>"
        for story in stories
    )


def story_page(section: Section, story: Story) -> str:
    body = "".join(f"<p>{paragraph}</p>" for paragraph in story.paragraphs)
    return frame(
        story.title,
        f'<article><h1>{story.title}</h1><p class="meta"><time>{story.day} 09:30</time></p>'
        f'<div class="text">{body}</div></article>'
        f'<div class="share">{_SHARE[section.language]}: <a href="/account/mail">Email</a></div>',
        section.language,
    )
