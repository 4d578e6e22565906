"""Both sides of every level limit on every operator. The rules' own examples cover the levels' real values."""

import json
import re

import pytest

from tests.support import selection, verify
from tosa_verify.checks.predicates import limit_rule
from tosa_verify.examples import operator_example
from tosa_verify.rulebook.specification import version_names

LIMITED = [
    pytest.param(version, rule, limit, id=f"{version} {rule.name} {limit}")
    for version in version_names()
    for rule in selection().target(version).operator_rules()
    for limit in dict.fromkeys(limit for limit, _ in rule.limits)
]


@pytest.mark.parametrize(("version", "rule", "limit"), LIMITED)
def test_an_operator_passes_at_a_limit_and_fails_one_past_it(version, rule, limit, tmp_path):
    example = operator_example(rule)

    def breaches(value):
        profile = tmp_path / f"at-{value}.yaml"
        profile.write_text(json.dumps({"format": 1, "extends": "main", "limits": {limit: value}}))
        report = verify(example.graph, f"--spec {version} {example.flags} --profile '{profile}'")
        return [d.message for d in report.diagnostics if d.rule == limit_rule(limit) and d.op == rule.name]

    greatest = max(int(re.search(r"(\d+)\D*, but", message)[1]) for message in breaches(0))
    assert breaches(greatest) == []
    assert breaches(greatest - 1)


def test_level_none_lifts_the_limits_of_8k_and_has_its_own():
    def rank(count):
        type = f"tensor<{'1x' * count}f32>"
        return f"func.func @main(%x: {type}) -> {type} {{ return %x : {type} }}"

    assert verify(rank(7)).status == "fail"
    assert verify(rank(32), "--level none").status == "pass"
    assert verify(rank(33), "--level none").status == "fail"
