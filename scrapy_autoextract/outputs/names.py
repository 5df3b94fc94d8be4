"""Fills in the ``%(name)s`` parameters of an output's name."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

from ..options.settings import SettingError

if TYPE_CHECKING:
    from collections.abc import Mapping

# Any other "%" stays as it is, because it may belong to an escape in a URL.
_PARAMETER = re.compile(r"%\(([^)]*)\)[-+ #0]*\d*(?:\.\d+)?[a-zA-Z]?")


def filled_name(template: str, parameters: Mapping[str, Any]) -> str:
    """Raise `SettingError` if a parameter has no value.

    >>> filled_name("my%20items/%(name)s-%(batch_id)02d.db", {"name": "news", "batch_id": 1})
    'my%20items/news-01.db'
    """

    def value(parameter: re.Match[str]) -> str:
        try:
            return parameter[0] % parameters
        except (KeyError, TypeError, ValueError):
            raise SettingError(
                f"{template}: cannot fill in {parameter[0]}; expected %(time)s, %(name)s or another "
                "attribute of the spider"
            ) from None

    return _PARAMETER.sub(value, template)
