"""Calls each compiled kernel beside its plain form, then with arguments that do not fit each other."""

import random
from contextlib import suppress
from importlib import import_module
from typing import Any

import numpy as np

from scrapy_autoextract.extraction.models import forest

_PACKAGE = "scrapy_autoextract.extraction.kernels"
_PIECES = [
    "",
    " ",
    "\n\t",
    "\xa0",
    "\x1c",
    "a",
    "mainNav",
    "side-bar",
    "été",
    "正文",
    "İ",
    "9",
    "_",
    "\U0001f600",
    "\ud800",
]
_KINDS = np.random.default_rng(0).integers(0, 4, 0x10000).astype(np.uint8)
_KINDS[: ord(" ") + 1] = 0


def check(data: bytes) -> None:
    chance = random.Random(data)
    for name, arguments in calls(chance):
        plain, compiled = (_kernel(form, name) for form in ("plain", "compiled"))
        assert is_same(plain(*arguments), compiled(*arguments)), (name, arguments)
        # Any result will do here. The memory checker says whether the kernel stayed inside its arrays.
        with suppress(ValueError, IndexError, TypeError, OverflowError, AttributeError):
            compiled(*(_spoilt(each, chance) if chance.random() < 0.4 else each for each in arguments))
    texts, parts = _texts(chance, chance.randrange(9)), chance.sample(_PIECES[1:-1], 2)
    parts.append("".join(parts))
    plain, compiled = (_kernel(form, "strings.Index")(texts) for form in ("plain", "compiled"))
    assert all(is_same(plain.containing([part]), compiled.containing([part])) for part in parts), texts


def is_same(one: Any, other: Any) -> bool:
    if isinstance(one, np.ndarray):
        return bool(one.dtype == other.dtype and np.array_equal(one, other))
    if isinstance(one, (tuple, list)):
        return len(one) == len(other) and all(map(is_same, one, other))
    return bool(one == other)


def calls(chance: random.Random) -> list[tuple[str, tuple[Any, ...]]]:
    """Return each kernel's name, with arguments that fit it."""
    size, numbers = chance.choice([1, 2, 3, 17, 70]), np.random.default_rng(chance.getrandbits(32))
    parent, end = _tree(chance, size)
    marked, whole = numbers.random(size) < 0.3, numbers.integers(0, 5, size)
    real, table = numbers.normal(size=size), numbers.normal(size=(3, size)).astype(np.float32)
    nodes = numbers.integers(0, size, chance.randrange(6))
    stop = numbers.integers(nodes, size) + 1
    texts = _texts(chance, size)
    # Keys are either spread as hashes are, or crowded at one end of their range.
    hashes = numbers.integers(*chance.choice([(0, 2**32), (0, 99), (2**32 - 99, 2**32)]), 2 * size, np.uint32)
    keys = np.unique(hashes[:size])
    model = forest.load(chance.choice(["authors", "confidence", "post_time"]))
    features = numbers.choice(model.threshold, (len(model.names), size))
    return [
        ("arrays.mask", (size, chance.choice([nodes, nodes.tolist()]))),
        ("arrays.inside", (end, marked)),
        ("arrays.nearest", (parent, marked)),
        ("arrays.lowest_above", (parent, table, nodes)),
        ("arrays.subtree_totals", (end, chance.choice([whole, marked]))),
        ("arrays.running_total", (chance.choice([real, marked, table[0]]),)),
        ("arrays.range_totals", (real, nodes, stop)),
        ("arrays.window_totals", (real, chance.randrange(1, 9))),
        ("arrays.shifted", (real, chance.choice([-2, -1, 1, 2]))),
        ("arrays.span_totals", (numbers.integers(0, 99, (2, size + 1)).astype(np.int32), nodes, stop)),
        ("arrays.lowest_between", (numbers.integers(0, 99, (size.bit_length(), size)), nodes, stop)),
        ("arrays.group_numbers", ((whole - 2) << chance.randrange(60),)),
        ("arrays.group_totals", (whole, chance.choice([real, marked, table]))),
        ("arrays.group_highest", (whole, chance.choice([real, marked, whole]))),
        ("arrays.look_up", (keys, table[:, : len(keys)], numbers.choice(hashes, whole.sum()), whole)),
        ("arrays.numbered", (texts,)),
        ("arrays.stack", ([real, marked, whole, table[0], 2.5, True], size)),
        ("arrays.table_by_name", ([{"a": value, "b": value > 0} for value in real], ["b", "c", "a"])),
        ("forests.score", (model, np.split(features, [2]), chance.choice([None, nodes]))),
        ("strings.count_kinds", ([text for text in texts if not text.isspace()], _KINDS, 3)),
        ("strings.one_line", (texts, marked, chance.randrange(size), size)),
        ("strings.joined_runs", (texts, nodes, stop)),
        ("strings.keyed_runs", (texts, whole // 3, chance.randrange(size), size, chance.choice([1, 5, 99]))),
        ("strings.only_letters", ("".join(texts),)),
        ("strings.hash_words", (texts, _KINDS)),
        ("strings.found_in", ("".join(texts[:3]), texts, *chance.choice([(0, None, 1), (-4, -1, 3)]))),
    ]


def _kernel(form: str, name: str) -> Any:
    module, _, function = name.partition(".")
    return getattr(import_module(f"{_PACKAGE}.{form}.{module}"), function)


def _texts(chance: random.Random, count: int) -> list[str]:
    return ["".join(chance.choices(_PIECES, k=chance.randrange(5))) for _ in range(count)]


def _tree(chance: random.Random, size: int) -> tuple[Any, Any]:
    parent, end, ancestors = [0], [size] * size, [0]
    for node in range(1, size):
        while len(ancestors) > 1 and chance.random() < 0.4:
            end[ancestors.pop()] = node
        parent.append(ancestors[-1])
        ancestors.append(node)
    return np.array(parent, np.int64), np.array(end, np.int64)


def _spoilt(value: Any, chance: random.Random) -> Any:
    if isinstance(value, np.ndarray):
        shifted = value.astype(np.int64) + chance.choice([-99, -1, 1, 9999])
        return chance.choice([value[:-1], value[..., 1:], value[:0], value[::-1], value[None], shifted, None])
    if isinstance(value, list):
        return chance.choice(
            [value[1:], [*value, None], [*value, 7], [_spoilt(each, chance) for each in value]]
        )
    return chance.choice([-1, 0, 9999, None]) if isinstance(value, int) else value
