"""Decides whether the compiled kernels can be used."""

from __future__ import annotations

import os
from dataclasses import dataclass
from importlib import import_module

from lxml import etree

SWITCH = "AUTOEXTRACT_COMPILED"


@dataclass(frozen=True)
class Form:
    has_loops: bool
    has_tree_walk: bool
    description: str


def can_walk(built: tuple[int, ...], running: tuple[int, ...]) -> bool:
    """Return whether code that was built for one version of a library may read the structures of another.

    A later feature release may lay them out differently, and a wrong read would crash the process.

    >>> can_walk((6, 2, 1), (6, 2, 9)), can_walk((6, 2, 1), (6, 0, 2)), can_walk((6, 2, 1), (6, 3, 0))
    (True, True, False)
    """
    return built[0] == running[0] and built[1] >= running[1]


def choose_form() -> Form:
    if os.environ.get(SWITCH) == "0":
        return Form(False, False, f"plain Python, because {SWITCH} is 0")
    try:
        for name in "arrays", "forests", "markup", "strings":
            import_module(f".compiled.{name}", __package__)
        built = import_module(".compiled.built_with", __package__)
    except ModuleNotFoundError:
        return Form(False, False, "plain Python, because it was installed without compiling")
    except (ImportError, ValueError) as error:  # numpy raises either when its binary interface has changed
        return Form(False, False, f"plain Python, because the compiled code does not load: {error}")
    if can_walk(built.LXML, etree.LXML_VERSION) and can_walk(built.LIBXML, etree.LIBXML_VERSION):
        return Form(True, True, "compiled")
    return Form(True, False, f"partly compiled, because it was not built for lxml {etree.__version__}")


FORM = choose_form()
