"""The Jinja2 environment of the HTML that we write."""

from __future__ import annotations

import base64
import hashlib
from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup


@cache
def templates(package: str) -> Environment:
    """Return the templates that lie beside the modules of *package*. Every value is escaped."""
    environment = Environment(
        loader=PackageLoader(package, ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment


def asset(package: str, name: str) -> Markup:
    """Return a script or a style sheet of ours, which goes into a page as it is."""
    return Markup(files(package).joinpath(name).read_text(encoding="utf-8"))


def policy_hash(source: str) -> Markup:
    """Return how a Content-Security-Policy names an inline script or style sheet."""
    return Markup(f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'")
