"""The pictures, players, links and files that belong to a body."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ...document.headline import likely_headline
from ...document.names import asides, in_named
from ...values.images import image_url, is_icon
from ..body.outline import outline_of

if TYPE_CHECKING:
    from collections.abc import Iterable

    from ...document.tree import Tree
    from ...types.arrays import Mask
    from ..body import Body

_FILE = re.compile(
    r"\.(?:pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|csv|wps|et|ofd|hwp|zip|rar|7z|epub)(?:$|[?#&])", re.IGNORECASE
)
_DOWNLOAD = re.compile(r"(?i)(?<![a-z])down|download|attach|(?<!pro)file")
_DOWNLOAD_BY_ID = re.compile(
    r"(?i)(?:download|attachment|getfile)\w{0,12}(?:\.\w{2,6})?/?(?:\?[^#]{0,200}?(?:id|file\w{0,4})=|/\d+$)"
)
_PAGE = re.compile(r"(?i)^[^?#]*\.s?html?(?:#|$)|^#|(?:-[a-z]{1,20}){3}/?$")  # the last is a slug
_FILE_TYPE = re.compile(r"(?i)pdf|msword|ms-excel|officedocument|opendocument|csv|rtf|zip")
_FORMATS = "PDF|DOCX?|XLSX?|PPTX?|OD[TSP]|RTF|CSV|ZIP|Word|Excel"
_FORMAT = re.compile(rf"(?i)(?<![a-z])(?:{_FORMATS})(?![a-z])")
_BRACKETED = re.compile(rf"(?i)[(\[（【]\.?(?:{_FORMATS})[)\]）】]")
_SIZE = re.compile(r"(?i)\d ?[kmкм](?:i?b|o|б)(?![a-z])")
_LONGEST_FILE_NOTE = 30
_FURNITURE = re.compile(
    r"(?i)shar(?:e|ing)|social|advert|\bads?\b|sponsor|avatar|qr_?-?code|logo|related|newsletter"
)
_AD_FRAME = re.compile(r"doubleclick|syndication|tagmanager|/ads?[/?]|/plugins/(?:like|share)")
_FRAME_TAGS = ("iframe", "embed", "object")
_PLAYER_TAGS = ("video", "source")
_LINES_TO_ATTACHMENTS = 15
_LINES_TO_PICTURES = 5


def media_nodes(body: Body) -> dict[int, str]:
    """Return the address of each picture, video and frame in the body, by node, in page order."""
    tree = body.tree
    nodes = np.array(tree.find("img", *_PLAYER_TAGS, *_FRAME_TAGS), np.int64)
    if not len(nodes):
        return {}
    addresses = ((node, _address(tree, node)) for node in nodes[_is_placed(body).take(nodes)].tolist())
    found: dict[int, str] = {}
    last = None
    for node, url in addresses:
        # A lazy picture is often followed by its copy for readers without scripts.
        if url and url != last and (body.region or not _is_furniture(tree, node, body.container)):
            found[node] = last = url
    return found


def as_picture_post(body: Body) -> Body | None:
    """Return a body of the pictures or players that follow the headline, if there are any."""
    tree = body.tree
    headline, sureness = tree.once(likely_headline)
    if not sureness:
        return None
    nodes = np.array(tree.find("img", "video", *_FRAME_TAGS), np.int64)
    line = tree.line_at.take(nodes)
    is_set_apart = tree.once(asides) | tree.unread | tree.inside(tree.tagged("footer", "form"))
    near = nodes[(line > headline) & (line <= headline + _LINES_TO_PICTURES) & ~is_set_apart.take(nodes)]
    region = [
        node for node in near[:200].tolist() if _address(tree, node) and not _is_furniture(tree, node, 0)
    ]
    return replace(body, kept=np.zeros_like(body.kept), region=region) if region else None


def addresses(tree: Tree, media: dict[int, str], kind: str) -> list[str]:
    """Return the distinct ``images``, ``videos`` or ``embeds`` among *media*."""
    tags = {"images": ("img",), "videos": _PLAYER_TAGS, "embeds": _FRAME_TAGS}[kind]
    return list(dict.fromkeys(url for node, url in media.items() if tree.tags[node] in tags))


def links(body: Body) -> list[str]:
    return _targets(body.tree, _anchors(body.tree, body.kept))


def attachments(body: Body) -> list[str]:
    """Return the files that the body links to or embeds. A notice often lists them just below it."""
    tree, near = body.tree, body.kept.copy()
    if not body.region:
        near[body.span[0] : body.span[1] + _LINES_TO_ATTACHMENTS] = True
        is_footer = in_named(tree, "foot") | tree.inside(tree.tagged("footer"))
        near &= body.kept | ~(tree.once(asides) | is_footer).take(tree.lines.node)
    anchors = _anchors(tree, near)
    files = {node for node in anchors if _is_file(tree, node)}
    boxes = {_box_of(tree, node) for node in files}
    return _targets(tree, (node for node in anchors if node in files or _is_download(tree, node, boxes)))


def _anchors(tree: Tree, lines: Mask) -> list[int]:
    nodes = np.array(tree.find("a"), np.int64)
    nodes = nodes[tree.measures.length.take(nodes) > 0]
    return list(nodes[lines.take(tree.line_at.take(nodes))].tolist())


def _targets(tree: Tree, anchors: Iterable[int]) -> list[str]:
    hrefs = dict.fromkeys(tree.attr(node, "href") for node in anchors)
    return list(
        dict.fromkeys(url for href in hrefs if not href.startswith("#") and (url := tree.absolute(href)))
    )


def _is_file(tree: Tree, anchor: int) -> bool:
    href = tree.attr(anchor, "href")[:2000]
    if _FILE.search(href) or "download" in tree.attrs(anchor):
        return True
    if _FILE_TYPE.search(tree.attr(anchor, "type")[:200]):
        return True
    if _PAGE.search(href):
        return False
    # The address has no extension, so the link's label has to say what it is.
    holder = tree.parents[anchor]
    is_alone = tree.measures.link_length[holder] == tree.measures.length[anchor]
    is_caption = (
        is_alone and tree.measures.length[holder] - tree.measures.length[anchor] <= _LONGEST_FILE_NOTE
    )
    own = tree.short_text(anchor), tree.attr(anchor, "title")[:300]
    if any(map(_FILE.search, own)):
        return True
    label = " ".join([*own, tree.short_text(holder) if is_caption else ""])
    signs = _FORMAT.search(label), _SIZE.search(label), _DOWNLOAD.search(href)
    return sum(map(bool, signs)) > 1 or bool(_BRACKETED.search(label))


def _is_download(tree: Tree, anchor: int, boxes: set[int]) -> bool:
    """Return whether the address serves a file by its id, or looks like a download and stands among files."""
    href = tree.attr(anchor, "href")[:2000]
    if not _DOWNLOAD.search(href) or _PAGE.search(href):
        return False
    return bool(_DOWNLOAD_BY_ID.search(href)) or _box_of(tree, anchor) in boxes


def _box_of(tree: Tree, anchor: int) -> int:
    """Return the element that holds the link and its neighbours, such as their list."""
    node, length = anchor, tree.measures.link_length
    while node and length[node] <= length[anchor]:
        node = tree.parents[node]
    return node


def _is_placed(body: Body) -> Mask:
    """Return which nodes stand among the body's lines, not in a box of other text."""
    tree = body.tree
    in_region = tree.inside(tree.mask(body.region))
    if body.region or not len(body.lines):
        return in_region & ~tree.unread
    outline, line = tree.once(outline_of), tree.line_at
    kept, count = outline.total(body.kept), outline.stop - outline.first
    is_figure = tree.tagged("figure") | in_named(
        tree, "caption", "figure", "image", "photo", "gallery", "media"
    )
    # A caption that was left out does not take its picture with it.
    holder = tree.nearest((kept > 0) | (count > np.where(is_figure, 4, 0)))
    container = body.container
    if len(body.lines) == 1 and tree.tags[container] not in ("td", "article"):
        container = (
            int(outline.groups[0, body.lines[0]])
            if count[tree.parents[container]] > 1
            else tree.parents[container]
        )
    headline = tree.once(likely_headline)[0]
    first = headline + 1 if headline < body.span[0] else body.span[0]
    is_near = (line >= max(first, body.span[0] - 3)) & (line <= body.span[1] + 1)
    is_within = tree.inside(tree.mask([container])) & is_near & (kept.take(holder) > 0)
    is_hidden = tree.inside(tree.concealing & (kept == 0))
    return is_within & ~tree.unread & ~is_hidden


def _address(tree: Tree, node: int) -> str | None:
    tag = tree.tags[node]
    if tag == "img":
        return None if is_icon(tree, node) else image_url(tree, node)
    if tag == "source" and "video" not in (tree.tags[above] for above in _ancestors(tree, node, 0)):
        return None
    values = (tree.attr(node, name) for name in ("data-src", "data-lazy-src", "src", "data"))
    url = next(filter(None, map(tree.absolute, values)), None)
    return None if url is None or _AD_FRAME.search(url) or tree.attr(node, "width") in ("0", "1") else url


def _ancestors(tree: Tree, node: int, container: int) -> list[int]:
    found = [node]
    while len(found) < 4 and tree.parents[found[-1]] > container:
        found.append(tree.parents[found[-1]])
    return found


def _is_furniture(tree: Tree, node: int, container: int) -> bool:
    around = [above for above in _ancestors(tree, node, container) if tree.measures.length[above] < 100]
    return any(_FURNITURE.search(name[:200]) for name in tree.names(around))
