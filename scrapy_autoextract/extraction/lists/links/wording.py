"""Recognises the words of a link that say nothing of where it leads."""

from __future__ import annotations

import re
from functools import lru_cache

from ...models import vocabulary

_CALL_TO_ACTION = re.compile(
    rf"\W{{0,4}}(?:{vocabulary.pattern('lists.call_to_action')})\W{{0,6}}", re.IGNORECASE
)


def is_call_to_action(text: str) -> bool:
    """Return whether *text* says only to click, or what kind of file a link opens."""
    return len(text) <= 40 and _is_call_to_action(text)


@lru_cache(maxsize=1024)
def _is_call_to_action(text: str) -> bool:
    return bool(_CALL_TO_ACTION.fullmatch(text))
