"""Runs every rule's passing and failing example, under every version and device profile that has the rule."""

import json
import tempfile
from pathlib import Path

import pytest

from tests.support import selection, verify
from tosa_verify.examples import all_examples, operator_example
from tosa_verify.rulebook.profile_files import shipped_profiles
from tosa_verify.rulebook.specification import version_names, versions_file

DEFAULT = versions_file()["default"]
# Their examples are binary programs and arrays of inputs, which tests/formats/executorch and tests/interpreter hold.
# An example names its version, and then no note says that it is outdated.
NEED_MORE_THAN_TEXT = ("program/", "run/", "file/outdated", "format/too-many-operators")
# Its example would spell out two matrices of 4 KiB. See tests/fixes/test_waste.py.
NEED_MORE_THAN_TEXT += ("weights/transposed-duplicate",)


def target_of(flags):
    chosen = selection(flags)
    return chosen.target(chosen.version)


def rules_under_test():
    general = target_of(f"--spec {DEFAULT}").rules()
    for version in version_names():
        for rule in target_of(f"--spec {version}").rules().values():
            if rule.id.startswith(NEED_MORE_THAN_TEXT):
                continue
            if version == DEFAULT or rule.operator or rule.id not in general:
                yield pytest.param(f"--spec {version}", rule, id=f"{version} {rule.id}")
    for name, profile in shipped_profiles().items():
        version = profile.get("spec") or selection(f"--profile {name}").fallback_version()
        flags, standard = f"--spec {version} --profile {name}", target_of(f"--spec {version}").rules()
        for rule in target_of(flags).rules().values():
            if rule.id not in standard:
                yield pytest.param(flags, rule, id=f"{name} {rule.id}")


def run(example, flags, folder):
    flags = f"{flags} {example.flags}"
    if example.profile:
        # A path of its own, since targets are cached by their flags.
        path = Path(tempfile.mkdtemp(dir=folder), "example.yaml")
        path.write_text(json.dumps({"format": 1, "extends": "main", **example.profile}))
        flags += f" --profile '{path}'"
    return verify(example.graph, flags)


@pytest.mark.parametrize(("flags", "rule"), list(rules_under_test()))
def test_rule_has_a_text_a_clause_and_examples_that_pass_and_fail(flags, rule, tmp_path):
    assert rule.definition["summary"]
    assert rule.clause
    passing, failing = all_examples(rule, target_of(flags))
    assert passing and failing

    for example in passing:
        passed = run(example, flags, tmp_path)
        minded = [d for d in passed.diagnostics if d.severity != "note" or d.rule == rule.id]
        assert [(d.rule, d.message) for d in minded] == [], example.graph
        assert rule.id not in dict(passed.undecided_rules) or not example.is_static, example.graph

    for example in failing:
        failed = run(example, flags, tmp_path)
        found = [diagnostic for diagnostic in failed.diagnostics if diagnostic.rule == rule.id]
        assert found, (example.graph, [(d.rule, d.message) for d in failed.diagnostics])
        assert found[0].severity == rule.severity
        assert (failed.status == "pass") == (rule.severity != "error")
        if example.is_static:
            assert "?" not in found[0].message.removesuffix("?") + (found[0].help or ""), "a placeholder had no value"


@pytest.mark.parametrize(
    ("version", "operator"),
    [
        pytest.param(version, operator, id=f"{version} {operator.name}")
        for version in version_names()
        for operator in target_of(f"--spec {version}").operator_rules()
    ],
)
def test_operator_example_passes_with_every_check_decided(version, operator, tmp_path):
    assert operator.definition["summary"]
    example = operator_example(operator)
    report = run(example, f"--spec {version}", tmp_path)
    assert [(d.rule, d.message) for d in report.diagnostics] == [], example.graph
    assert report.undecided_rules == ()
