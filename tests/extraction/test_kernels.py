"""The compiled kernels give what the plain ones give."""

import json
import os
import random
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from types import FunctionType, SimpleNamespace

import pytest

from scrapy_autoextract.extraction.kernels import FORM, form
from tests.extraction.test_any_input import PAGES, any_page, everything

ROOT = Path(__file__).parents[2]
# With the switch at 1, a missing build fails these tests.
compiled = pytest.mark.skipif(
    not FORM.has_tree_walk and os.environ.get(form.SWITCH) != "1", reason=FORM.description
)


def results():
    return [everything(html) for html in (*PAGES.values(), *map(any_page, range(60)))]


def in_plain_form(*arguments):
    environment = os.environ | {form.SWITCH: "0"}
    return subprocess.check_output([sys.executable, *arguments], env=environment, cwd=ROOT, text=True)


@compiled
def test_both_forms_read_pages_alike():
    program = (
        f"import json; from tests.extraction.{Path(__file__).stem} import *; print(json.dumps(results()))"
    )

    assert FORM.description == "compiled"
    assert json.loads(in_plain_form("-c", program)) == results()


@compiled
@pytest.mark.parametrize("harness", ["kernels", "elements"])
def test_each_kernel_agrees_with_its_plain_form(harness):
    check = import_module(f"fuzz.{harness}").check

    for seed in range(150):
        check(random.Random(seed).randbytes(seed))


def test_every_kernel_is_compared():
    compared = {name for name, _ in import_module("fuzz.kernels").calls(random.Random(0))}
    kernels = {
        f"{module}.{name}"
        for module in ("arrays", "forests", "strings")
        for name, value in vars(import_module(f"{form.__package__}.plain.{module}")).items()
        if isinstance(value, FunctionType) and value.__module__.endswith(module) and name[0] != "_"
    }

    assert compared == kernels


def test_version_says_which_form_is_in_use():
    assert "plain Python" in in_plain_form("-m", "scrapy_autoextract", "--version")


@compiled
@pytest.mark.parametrize("library", ["LXML_VERSION", "LIBXML_VERSION"])
def test_newer_lxml_is_not_read_by_compiled_code(monkeypatch, library):
    newer = SimpleNamespace(**vars(form.etree))
    setattr(newer, library, (getattr(newer, library)[0], 99, 0))
    monkeypatch.setattr(form, "etree", newer)

    chosen = form.choose_form()

    assert (chosen.has_loops, chosen.has_tree_walk) == (True, False)
    assert chosen.description.startswith("partly compiled")
