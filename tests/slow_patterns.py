"""Finds the regular expressions of the package that some input makes very slow: `python -m tests.slow_patterns`.

The checker is recheck, from npm, which reads JavaScript's syntax. A pattern fails if its time grows exponentially,
or as the cube of the input or faster. A pattern that a function puts together as it runs is not checked.
"""

import ast
import importlib
import inspect
import json
import os
import pkgutil
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from re import _parser

import scrapy_autoextract

CHECKER = "recheck@4.5.0"
PACKAGE = Path(scrapy_autoextract.__file__).parent
# The check fails unless it finds these.
KNOWN = {(r"(?:\s|<!--.{0,2000}?-->){0,200}<rss", re.DOTALL): "exponential", (r"^\s*a?\s*b?\s*c", 0): "cubic"}
KNOWN[r"^(?:north|south|east|west|middle)\s*a?\s*b?\s*c", 0] = "cubic, after a list of words"
FUNCTIONS = {"compile", "search", "match", "fullmatch", "sub", "subn", "split", "findall", "finditer"}
SCRIPT = """
const {check} = require("recheck");
(async () => {
  for (const source of JSON.parse(require("fs").readFileSync(0, "utf8"))) {
    const {status, complexity, attack} = await check(source, "", {checker: "automaton", timeout: 120000});
    console.log(JSON.stringify({status, complexity, attack: attack?.pattern}));
  }
  process.exit(0);
})();
"""
LEAST_UNBOUNDED = 20  # a repeat of up to this many is as bad as an endless one, if it holds another
MOST_BRANCHES = 4
CATEGORIES = {"DIGIT": r"\d", "SPACE": r"\s", "WORD": r"\w"}


def package_patterns():
    """Return the place of each pattern and its flags: those compiled on import or at first use, and those written out in a call."""
    found, compile_ = {}, re._compile

    def record(pattern, flags):
        caller = sys._getframe(2)
        if (path := Path(caller.f_code.co_filename)).is_relative_to(PACKAGE) and isinstance(
            pattern, str | bytes
        ):
            found[pattern, int(flags)] = f"{path.relative_to(PACKAGE)}:{caller.f_lineno}"
        return compile_(pattern, flags)

    re._compile = record
    for module in pkgutil.walk_packages([str(PACKAGE)], f"{PACKAGE.name}."):
        if not module.name.endswith("__main__"):
            importlib.import_module(module.name)
    for module in [module for name, module in sys.modules.items() if name.startswith(PACKAGE.name)]:
        for function in filter(_is_compiled_at_first_use, list(vars(module).values())):
            function()
    re._compile = compile_
    compiled = {pattern for pattern, _ in found}
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            match node:
                case ast.Call(ast.Attribute(ast.Name("re"), name), [ast.Constant(pattern), *_]):
                    if name in FUNCTIONS and pattern not in compiled:
                        found[pattern, re.DOTALL] = f"{path.relative_to(PACKAGE)}:{node.lineno}"
    return found


def _is_compiled_at_first_use(value):
    function = getattr(value, "__wrapped__", None)
    return (
        inspect.isfunction(function)
        and not function.__code__.co_argcount
        and "Pattern" in str(function.__annotations__.get("return"))
    )


def as_javascript(nodes, flags):
    return "".join(_node(str(kind), value, flags) for kind, value in nodes)


def _node(kind, value, flags):
    match kind:
        case "LITERAL":
            return f"\\u{min(value, 0xFFFF):04x}"
        case "RANGE":
            return "-".join(_node("LITERAL", end, flags) for end in value)
        case "CATEGORY":
            written = CATEGORIES[str(value).rpartition("_")[2]]
            return written.upper() if "NOT" in str(value) else written
        case "NEGATE":
            return "^"
        case "IN":
            return f"[{as_javascript(value, flags)}]"
        case "NOT_LITERAL":
            return f"[^{_node('LITERAL', value, flags)}]"
        case "ANY":
            return "[^]" if flags & re.DOTALL else "[^\\n]"
        case "BRANCH":
            return f"(?:{'|'.join(as_javascript(each, flags) for each in value[1])})"
        case "SUBPATTERN":
            return f"(?:{as_javascript(value[3], flags | value[1])})"
        case "ATOMIC_GROUP":
            return "\\uf8ff"  # it never gives back what it took, so it counts as one character
        case "POSSESSIVE_REPEAT":
            return "\\uf8ff" + "?" * (value[0] == 0)
        case "MAX_REPEAT" | "MIN_REPEAT":
            least, most, inner = value
            written = as_javascript(inner, flags)
            count = f"{{{min(least, 2)},{min(most, 2)}}}" if most < LEAST_UNBOUNDED else "+" if least else "*"
            return f"(?:{written}){count}" + "?" * (kind == "MIN_REPEAT")
        case "AT":
            return "$" if "END" in str(value) else "^" if "BEGINNING" in str(value) else ""
        case "ASSERT" | "ASSERT_NOT" | "GROUPREF":
            return ""
    raise ValueError(f"no translation of {kind}")


def without_word_lists(nodes):
    """Reduce a long list of words to their first letters, unless an endless repeat holds it.

    Such a list adds no power to the time, but it takes the checker minutes.
    """
    shortened = []
    for kind, value in nodes:
        match str(kind):
            case "SUBPATTERN":
                value = (*value[:3], without_word_lists(value[3]))
            case "MAX_REPEAT" | "MIN_REPEAT" if value[1] < LEAST_UNBOUNDED:
                value = (*value[:2], without_word_lists(value[2]))
            case "BRANCH":
                branches = [without_word_lists(each) for each in value[1]]
                words = [
                    each for each in branches if each and str(each[0][0]) == "LITERAL" and _is_finite(each)
                ]
                if len(words) > MOST_BRANCHES:
                    letters = list(dict.fromkeys(each[0] for each in words))
                    branches = [[(_parser.IN, letters)], *(each for each in branches if each not in words)]
                value = (None, branches)
        shortened.append((kind, value))
    return shortened


def _is_finite(nodes):
    return not re.search(r"\)[*+]", as_javascript(nodes, 0))


def alternatives(pattern, flags):
    """Yield the pattern's alternatives that have more than one repeat, which are quicker to check one by one."""
    tree = _parser.parse(pattern, flags)
    for nodes in _branches(without_word_lists(tree)):
        source = as_javascript(nodes, tree.state.flags)
        if source.count(")*") + source.count(")+") > 1 or re.search(r"\)\)[*+]", source):
            # A failure at the end of the input makes the pattern try every other way.
            yield f"^{source}$"


def _branches(nodes):
    if len(nodes) == 1 and str(nodes[0][0]) == "SUBPATTERN" and not nodes[0][1][1]:
        return _branches(nodes[0][1][3])
    for place, (kind, value) in enumerate(nodes):
        if str(kind) == "BRANCH" and (len(nodes) == 1 or len(value[1]) > MOST_BRANCHES):
            return [
                each
                for branch in value[1]
                for each in _branches([*nodes[:place], *branch, *nodes[place + 1 :]])
            ]
    return [nodes]


def verdicts(sources):
    with tempfile.TemporaryDirectory() as folder:
        install = [
            "npm",
            "install",
            "--silent",
            "--ignore-scripts",
            "--omit=optional",
            "--prefix",
            folder,
            CHECKER,
        ]
        subprocess.run(install, check=True)
        command = {
            "args": ["node", "-e", SCRIPT],
            "cwd": folder,
            "env": os.environ | {"RECHECK_BACKEND": "pure"},
        }
        written = subprocess.check_output(**command, input=json.dumps(sources), text=True)
    return list(map(json.loads, written.splitlines()))


def main():
    places = KNOWN | package_patterns()
    keys = {source: key for key in places for source in alternatives(*key)}
    slow = {}
    for key, verdict in zip(keys.values(), verdicts(list(keys)), strict=True):
        growth = verdict.get("complexity") or {"summary": "the checker gave no answer"}
        if verdict["status"] != "safe" and growth.get("degree") != 2:
            slow[key] = f"{places[key]}: {growth['summary']}, as on {verdict.get('attack')}"
    if not KNOWN.keys() <= slow.keys():
        sys.exit("The checker missed a pattern that is known to be slow.")
    print(f"Checked {len(places) - len(KNOWN)} patterns.")
    sys.exit("\n".join(message for key, message in slow.items() if key not in KNOWN) or None)


if __name__ == "__main__":
    main()
