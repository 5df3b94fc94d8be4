"""Checks a user's examples, and learns each in the way that its name and shape ask for."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..hints.checking import EXTRA_NAME
from .learning import learn
from .learning_runs import learn_in_entries, learn_list

if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from ..extractor import PageExtractor
    from .learning import Lesson

Key = tuple[str, str]
"""The table of a hint, ``extra`` or ``entry``, and the field's name in it."""


def key_of(name: str) -> Key | None:
    """Return where the rule for *name* goes, or ``None`` if it cannot be a name.

    >>> key_of("salary"), key_of("entry.salary"), key_of("a b")
    (('extra', 'salary'), ('entry', 'salary'), None)
    """
    table, dot, field = name.rpartition(".")
    is_valid = EXTRA_NAME.fullmatch(field) and (not dot or table in ("extra", "entry"))
    return (table or "extra", field) if is_valid else None


def checked_examples(examples: Mapping[Any, Any]) -> dict[Key, str | list[str]]:
    checked: dict[Key, str | list[str]] = {}
    for name, example in examples.items():
        if not (isinstance(name, str) and (key := key_of(name))):
            raise ValueError(
                f"an example is called {name!r}; expected one word, such as salary or entry.salary"
            )
        texts = list(example) if isinstance(example, (list, tuple)) else [example]
        if not all(isinstance(text, str) for text in texts):
            raise TypeError(
                f"the example of {name} is {example!r}; expected text from the page, or a list of texts"
            )
        checked[key] = example if isinstance(example, str) else texts
    return checked


def learn_field(
    key: Key, example: str | list[str], page: PageExtractor, siblings: Sequence[PageExtractor]
) -> Lesson | None:
    if key[0] == "entry":
        return learn_in_entries(page, [example] if isinstance(example, str) else example, siblings)
    trees = [sibling.tree for sibling in siblings]
    return (
        learn(page.tree, example, trees)
        if isinstance(example, str)
        else learn_list(page.tree, example, trees)
    )
