"""Learns where the rows of a list lead when they have no link, by clicking a few."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ..crawling.urls import url_key
from ..extraction.document.urls import absolute_url
from ..extraction.lists.json_api.rows import matching_rows, strings_of
from ..extraction.values.url_patterns import fill_pattern, learn_pattern

if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..extraction.types.entries import Row
    from .tab import Tab, View

_SAMPLES = 3


@dataclass
class Openings:
    """What a click on a row does."""

    pattern: str | None = None
    """How to build a row's URL from its values, if all the sampled rows agree."""
    opens: bool = False
    samples: list[tuple[str, dict[str, str]]] = field(default_factory=list)

    def linked(self, view: View, documents: Sequence[Any]) -> list[Row]:
        """Return the rows of *view*, with their addresses if these can be built."""
        if not self.pattern:
            return view.rows
        values = row_values(view, documents)
        urls = (absolute_url(fill_pattern(self.pattern, one) or "", view.response.url) for one in values)
        return [{**row, "url": url} for row, url in zip(view.rows, urls, strict=True)]


def row_values(view: View, documents: Sequence[Any]) -> list[dict[str, str]]:
    """Return what each row's address may be made of: the JSON behind it, its cells, and its markup."""
    behind = next((match[2] for data in documents if (match := matching_rows(data, view.rows))), None)
    return [
        (strings_of(behind[n]) if behind else {}) | row["attributes"] | target.values
        for n, (row, target) in enumerate(zip(view.rows, view.result.targets, strict=True))
    ]


async def sample_openings(tab: Tab, view: View, documents: Sequence[Any]) -> tuple[Openings, View]:
    """Click the first, middle and last rows. Also return the list, as it is afterwards."""
    openings, rows, values = Openings(), view.rows, row_values(view, documents)
    for n in sorted({0, len(rows) // 2, len(rows) - 1}):
        if view.rows != rows:
            break
        url, shown = await tab.open_row(view, n)
        openings.opens |= bool(url or shown)
        if url and url_key(url) != url_key(view.response.url):
            openings.samples.append((url, values[n]))
        view = await tab.back_to(view)
        if len(openings.samples) == 0:
            break  # a dialog, or nothing: there is no address to learn
    if len(openings.samples) == min(_SAMPLES, len(rows)):
        openings.pattern = learn_pattern(openings.samples, view.response.url)
        built = [row["url"] for row in openings.linked(view, documents)]
        if None in built or len(set(built)) < len(built):
            openings.pattern = None
    return openings, view
