"""The shipped files stay easy to read: templates declare what they use, and an operator takes few files."""

import statistics
from pathlib import Path

import pytest

from tests.support import selection
from tosa_verify.errors import UsageError
from tosa_verify.rulebook.documents import parse, shipped
from tosa_verify.rulebook.fix_rules import compile_fix
from tosa_verify.rulebook.language.expressions import Expression
from tosa_verify.rulebook.language.names import Names
from tosa_verify.rulebook.layers import merge
from tosa_verify.rulebook.signature import OperatorRule
from tosa_verify.rulebook.specification import specification, version_names

# For each version: the most files that the median operator takes, and that any does.
MOST_FILES = {"0.80": (3, 7), "1.0": (2, 5), "1.1": (3, 6)}


def target_of(version):
    return selection(f"--spec {version}").target(version)


def templates():
    for version in version_names():
        folders = [Path(shipped("rules", folder, "templates")) for folder in specification(version).lineage]
        yield from ((version, name) for name in sorted({path.stem for f in folders for path in f.glob("*.yaml")}))


@pytest.fixture(autouse=True)
def compiling_at_once(monkeypatch):
    """Compiles each shipped expression as it is made, where a run waits for its first use."""
    make = Expression.__init__

    def make_and_compile(expression, *given):
        make(expression, *given)
        expression.compiled()

    monkeypatch.setattr(Expression, "__init__", make_and_compile)


def compile_alone(layer, operator, version):
    """Compiles a template as if it were the whole operator, with its parameters as the only other names."""
    spec = specification(version)
    definition = merge([layer], spec)
    definition["types"] = []
    parameters = definition.table("parameters")
    names = Names(parameters)
    names.fields.update(field for parameter in parameters.values() for field in parameter.get("fields", ()))
    rule = OperatorRule(operator, definition, spec, names)
    for ids, fix in rule.declared_fixes():
        compile_fix(fix, ids, rule, target_of(version).in_every_version)


@pytest.mark.parametrize(("version", "name"), list(templates()))
def test_a_template_is_in_use_and_declares_every_name_that_it_leaves_open(version, name):
    users = [
        rule.name
        for rule in target_of(version).operator_rules()
        if any(Path(origin.path).parts[-2:] == ("templates", f"{name}.yaml") for origin in rule.definition["layers"])
    ]
    assert users, "no operator extends it"
    compile_alone(parse(f"extends: {name}".encode(), "user.yaml"), users[0], version)


def test_an_undeclared_name_would_be_noticed():
    with pytest.raises(UsageError, match="unknown name `is_window_valid`"):
        compile_alone(parse(b"{extends: window, parameters: {is_window_valid: null}}", "user.yaml"), "CONV2D", "1.0")


@pytest.mark.parametrize("version", version_names())
def test_templates_go_at_most_two_deep_and_none_inherits_in_order_to_delete(version):
    spec = specification(version)
    for name in (name for each, name in templates() if each == version):
        layers = spec.layers("templates", name)
        for parent in (parent for layer in layers for parent in layer.items_of("extends")):
            assert not any("extends" in layer for layer in spec.layers("templates", parent)), (name, parent)
        first = layers[0]
        assert "drop" not in first, name
        assert None not in [entry for key in ("inputs", "attributes", "let") for entry in first.table(key).values()]


@pytest.mark.parametrize("version", version_names())
def test_an_operator_takes_few_files_to_read(version):
    """Run with -s to see the counts."""
    files = {
        rule.name: [Path(origin.path).name for origin in rule.definition["layers"]]
        for rule in target_of(version).operator_rules()
    }
    counts = {name: len(paths) for name, paths in files.items()}
    print(f"\nTOSA {version}: median {statistics.median(counts.values())}, {counts}")
    median, most = MOST_FILES[version]
    assert statistics.median(counts.values()) <= median, counts
    assert {name: count for name, count in counts.items() if count > most} == {}
