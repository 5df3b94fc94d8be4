"""Rewrites a labelled list page as a short list, an empty list, or a list whose rows have other links or none."""

from __future__ import annotations

from copy import deepcopy
from dataclasses import replace
from typing import TYPE_CHECKING

from lxml.html import fragment_fromstring

from scrapy_autoextract.extraction.document.tree import Tree
from scrapy_autoextract.extraction.lists.links.anchors import without_anchor
from scrapy_autoextract.extraction.lists.links.link_table import page_link_table

from .examples import canonical
from .generated.writer import Writer
from .link_labels import label_links

if TYPE_CHECKING:
    from collections.abc import Container, Iterator
    from random import Random

    from .examples import Example

_SHORT_WEIGHT = 0.4
_EMPTY_WEIGHT = 0.7
_RELINKED_WEIGHT = 0.3


def variants(example: Example, chance: Random) -> Iterator[Example]:
    """Yield the variants of *example*, if each of its entries has an element of its own."""
    records = _records(example)
    if not records:
        return
    is_generated = example.source == "generated"
    if len(records) > 7 and not is_generated:
        kept = list(records)[: chance.randint(2, 7)]
        tree = _without(example.tree, [nodes for url, nodes in records.items() if url not in kept])
        optional = example.optional | (records.keys() - kept)
        yield replace(
            example,
            source="short",
            tree=tree,
            entries=frozenset(kept),
            optional=optional,
            weight=example.weight * _SHORT_WEIGHT,
        )
    if not is_generated and example.source != "notices" and len(records) > 2:
        writer = Writer(chance.randrange(10**6))
        rewrite = chance.choice([_with_buttons, _with_parties])
        yield replace(
            example,
            source="relinked",
            tree=rewrite(example.tree, records, writer),
            weight=example.weight * _RELINKED_WEIGHT,
            titles={},
        )
    # The links that are left, to entries that are gone, would be hard to call wrong.
    emptied = replace(example, entries=frozenset(), optional=example.optional.union(records), is_list=None)
    if chance.random() < (0.06 if is_generated else 0.8):
        tree = _without(example.tree, list(records.values()))
        yield replace(emptied, source="empty", tree=tree, weight=example.weight * _EMPTY_WEIGHT)
    if not is_generated or chance.random() < 0.3:
        rows = sorted({node for nodes in records.values() for node in nodes})
        titles = {nodes[0]: example.titles[url] for url, nodes in records.items() if url in example.titles}
        tree = _unlinked(example.tree, rows, records.keys() if chance.random() < 0.25 else None)
        yield replace(emptied, source="unlinked", tree=tree, rows={node: titles.get(node) for node in rows})


def _records(example: Example) -> dict[str, list[int]]:
    """Return the elements of each entry, in page order."""
    tree = example.tree
    table = tree.once(page_link_table)
    if table is None or not example.entries or len(list(tree.lxml_elements()[0].iter())) != tree.size:
        return {}
    labels = label_links(example, table)
    found: dict[str, list[int]] = {}
    reach, owner = 0, None
    for position in sorted(labels.in_list.nonzero()[0].tolist(), key=table.records.node.__getitem__):
        url, node = labels.urls[position], int(table.records.node[position])
        is_spread = table.records.stop[position] > tree.closing[node] + 1
        if node < reach and url == owner:
            continue
        if node < reach or is_spread or not node:
            return {}
        found.setdefault(url, []).append(node)
        reach, owner = tree.ends[node], url
    return found


def _without(tree: Tree, records: list[list[int]]) -> Tree:
    root = deepcopy(tree.lxml_elements()[0])
    elements = list(root.iter())
    for node in (node for nodes in records for node in nodes):
        parent = elements[node].getparent()
        assert parent is not None
        parent.remove(elements[node])
    return Tree(root, tree.url)


def _with_buttons(tree: Tree, records: dict[str, list[int]], writer: Writer) -> Tree:
    """Leave each entry one link, which says only "Read more" or the like."""
    bare = _unlinked(tree, [node for nodes in records.values() for node in nodes], records.keys())
    elements, call = bare.lxml_elements(), writer.call()
    wrapper = writer.choice(["<p>{}</p>", "<div>{}</div>"])
    button = wrapper.format(f"<a{writer.name('btn more link')}>{call}</a>")
    for url, nodes in records.items():
        added = fragment_fromstring(button)
        added[0].set("href", url)
        elements[nodes[-1]].append(added)
    return Tree(elements[0], tree.url)


def _with_parties(tree: Tree, records: dict[str, list[int]], writer: Writer) -> Tree:
    """Give each entry a link to a company or a person."""
    root = deepcopy(tree.lxml_elements()[0])
    elements, name = list(root.iter()), writer.name("company by info")
    for nodes in records.values():
        holder = elements[nodes[-1]]
        tag = "td" if holder.tag == "tr" else "span"
        if holder.tag != "a":
            holder.append(fragment_fromstring(f"<{tag}{name}>{writer.party()}</{tag}>"))
    return Tree(root, tree.url)


def _unlinked(tree: Tree, rows: list[int], only: Container[str] | None) -> Tree:
    """Turn the links in *rows* into plain elements: all of them, or those to the URLs in *only*."""
    root = deepcopy(tree.lxml_elements()[0])
    elements = list(root.iter())
    for row in rows:
        for node in tree.find("a", within=row):
            if only is None or canonical(tree.absolute(without_anchor(tree.attr(node, "href")))) in only:
                holds_blocks = tree.is_block[node : tree.ends[node]].any()
                elements[node].tag = "div" if holds_blocks else "span"
                for name in "href", "onclick", "data-href":
                    elements[node].attrib.pop(name, "")
    return Tree(root, tree.url)
