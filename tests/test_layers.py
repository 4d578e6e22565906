"""Imports go one way, those inside functions and under TYPE_CHECKING included."""

import ast
import graphlib
import re
from collections import Counter
from functools import cache
from pathlib import Path

ROOT = Path(__file__).parents[1]
SOURCE = ROOT / "verifier"
# Each may import those before it.
LAYERS = (
    *(
        "errors",
        "words",
        "paths",
        "gc_pause",
        "drafts",
        "sources",
        "results",
        "graph",
        "formats",
        "rulebook",
        "interpreter",
        "analysis",
    ),
    *("diagnostics", "checks", "advice", "fixes", "least_target", "comparing", "format_limits", "remedies"),
    *("advising", "writing", "pipeline", "repairing", "examples", "rule_tests"),
    *("settings", "reports", "api", "cli", "__main__"),
)
KNOW_NO_FORMAT = ("rulebook", "interpreter", "analysis", "diagnostics", "checks", "advice", "fixes", "reports")
MODULES = {
    ".".join(path.relative_to(SOURCE).with_suffix("").parts).removesuffix(".__init__"): path
    for path in SOURCE.rglob("*.py")
    if path != SOURCE / "__init__.py"
}

TREES = {path: ast.parse(path.read_text("utf-8")) for path in MODULES.values()}
# Only these, and the modules that import one at their top, may be imported inside a function.
SLOW_LIBRARIES = (
    *("numpy", "ml_dtypes", "yaml", "jsonschema", "referencing", "tomllib", "tomli"),
    *("difflib", "hashlib", "multiprocessing", "shutil", "subprocess", "tempfile", "traceback"),
)
SLOW_PARTS = (".formats.", ".advice.", ".fixes.", ".rulebook.fix_rules", ".interpreter")
# A plain check of a static graph that passes needs none of these.
SLOW_PARTS += (".analysis.figures", ".analysis.shapes", ".diagnostics.summary", ".least_target", ".remedies")
SLOW_PARTS += (".reports.comparisons", ".reports.figures", ".reports.requirements")
SLOW_PARTS += (".checks.duplicates", ".rulebook.language.inference", ".settings.selectors")


def ours_in(statement, path):
    package = path.relative_to(SOURCE).parts[:-1]
    base = [*package[: len(package) - statement.level + 1], *filter(None, [statement.module])]
    for alias in statement.names:
        yield next(filter(MODULES.__contains__, (".".join([*base, alias.name]), ".".join(base))), None)


def imports_of(path):
    for node in ast.walk(TREES[path]):
        if isinstance(node, ast.ImportFrom) and node.level:
            yield from ours_in(node, path)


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
    nodes = (node for tree in TREES.values() for node in ast.walk(tree))
    names = Counter(node.name.lstrip("_") for node in nodes if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def test_the_wheel_lists_every_package():
    listed = set(re.findall(r'^    "tosa_verify\.(.*)",$', (ROOT / "pyproject.toml").read_text("utf-8"), re.MULTILINE))
    assert listed == {module for module, path in MODULES.items() if path.name == "__init__.py"} | {"rules", "profiles"}


def imported_by(statement, path):
    """Yields the libraries that a statement imports, and our modules with a leading dot."""
    if isinstance(statement, ast.Import):
        yield from (alias.name.partition(".")[0] for alias in statement.names)
    elif isinstance(statement, ast.ImportFrom) and not statement.level:
        yield statement.module.partition(".")[0]
    elif isinstance(statement, ast.ImportFrom):
        yield from (f".{module}" for module in ours_in(statement, path) if module)


@cache
def is_slow_to_import(name):
    if name in SLOW_LIBRARIES or name.startswith(SLOW_PARTS):
        return True
    path = MODULES.get(name[1:]) if name.startswith(".") else None
    statements = TREES[path].body if path else []
    return any(is_slow_to_import(each) for statement in statements for each in imported_by(statement, path))


def test_a_function_imports_only_what_is_slow_to_import():
    needless = {
        f"{module} imports {name}"
        for module, path in MODULES.items()
        for function in ast.walk(TREES[path])
        # The entry point imports the rest once it can answer Ctrl-C.
        if isinstance(function, ast.FunctionDef) and module != "cli"
        for statement in ast.walk(function)
        for name in imported_by(statement, path)
        if not is_slow_to_import(name)
    }
    assert sorted(needless) == []
