"""Imports go one way, those inside functions and under TYPE_CHECKING included."""

import ast
import graphlib
import re
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[1]
SOURCE = ROOT / "verifier"
# Each may import those before it.
LAYERS = (
    *("errors", "words", "paths", "gc_pause", "results", "graph", "formats", "rulebook", "interpreter", "analysis"),
    *(
        "diagnostics",
        "checks",
        "advice",
        "fixes",
        "least_target",
        "format_limits",
        "writing",
        "pipeline",
        "examples",
        "rule_tests",
    ),
    *("settings", "reports", "api", "cli", "__main__"),
)
KNOW_NO_FORMAT = ("rulebook", "interpreter", "analysis", "diagnostics", "checks", "advice", "fixes", "reports")
MODULES = {
    ".".join(path.relative_to(SOURCE).with_suffix("").parts).removesuffix(".__init__"): path
    for path in SOURCE.rglob("*.py")
    if path != SOURCE / "__init__.py"
}


def imports_of(path):
    package = path.relative_to(SOURCE).parts[:-1]
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.level:
            base = [*package[: len(package) - node.level + 1], *filter(None, [node.module])]
            for alias in node.names:
                yield next(filter(MODULES.__contains__, (".".join([*base, alias.name]), ".".join(base))), None)


IMPORTS = {module: set(filter(None, imports_of(path))) for module, path in MODULES.items()}


def layer(module):
    return module.partition(".")[0]


def crossings():
    return [(module, imported) for module, found in IMPORTS.items() for imported in found]


def test_no_module_imports_itself_through_others():
    assert len(list(graphlib.TopologicalSorter(IMPORTS).static_order())) == len(MODULES)


def test_a_package_imports_only_those_below_it():
    assert [(a, b) for a, b in crossings() if LAYERS.index(layer(a)) < LAYERS.index(layer(b))] == []


def test_only_the_edges_know_of_formats():
    assert [(a, b) for a, b in crossings() if layer(a) in KNOW_NO_FORMAT and layer(b) == "formats"] == []


def test_reports_see_only_results():
    allowed = ("errors", "words", "paths", "results", "reports")
    assert [(a, b) for a, b in crossings() if layer(a) == "reports" and layer(b) not in allowed] == []


def test_no_two_classes_share_a_name():
    nodes = (node for path in MODULES.values() for node in ast.walk(ast.parse(path.read_text("utf-8"))))
    names = Counter(node.name.lstrip("_") for node in nodes if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def test_the_wheel_lists_every_package():
    listed = set(re.findall(r'^    "tosa_verify\.(.*)",$', (ROOT / "pyproject.toml").read_text("utf-8"), re.MULTILINE))
    assert listed == {module for module, path in MODULES.items() if path.name == "__init__.py"} | {"rules", "profiles"}
