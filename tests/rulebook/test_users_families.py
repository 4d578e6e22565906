"""A user's stored rules keep opening, and keep their meaning, when a release adds rules of its own."""

import pytest

from tests.graphs import put
from tests.support import selection, verify
from tosa_verify.rule_tests import run_tests
from tosa_verify.rulebook.catalog import FAMILIES
from tosa_verify.rulebook.profiles import TargetOptions

ABS_OF_CONSTANT = """func.func @main() -> tensor<2xf32> {
  %c = "tosa.const"() <{values = dense<1.0> : tensor<2xf32>}> : () -> tensor<2xf32>
  %y = tosa.abs %c : (tensor<2xf32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}
"""


def rule_file(rule_id):
    name = rule_id.replace("/", "-") + ".yaml"
    check = f"{{id: {rule_id}, require: output.rank > 1, message: m, passes: {{input1: 2x3x_, output: 2x3x_}}, "
    return put(name, f"format: 1\nop: ABS\nchecks: [{check}fails: {{input1: 2x_, output: 2x_}}}}]\n")


def report_under(rule_id):
    (found,) = verify(ABS_OF_CONSTANT, f"--rules {rule_file(rule_id)}").diagnostics
    assert found.rule == rule_id
    return found._replace(rule="")


@pytest.mark.parametrize("rule_id", [*(f"{family}/x" for family in (*FAMILIES, "budget")), "type/needs-love"])
def test_a_rule_in_a_built_in_family_is_treated_as_any_other_of_the_users(rule_id):
    assert report_under(rule_id) == report_under("own/x")


@pytest.mark.parametrize("rule_id", ["program/x", "run/x", "format/x"])
def test_its_examples_are_tested(rule_id):
    (result,) = run_tests(str(rule_file(rule_id)), TargetOptions())
    assert (result.subject, result.status) == (rule_id, "pass")


@pytest.mark.parametrize("family", FAMILIES)
def test_its_fix_is_offered(family):
    fix = "{safety: safe, build: {output: {op: IDENTITY, input1: input1}}}"
    check = f"{{id: {family}/x, require: false, message: m, fix: {fix}}}"
    rules = put(f"fixed-{family}.yaml", f"format: 1\nop: ABS\nchecks: [{check}]\n")
    assert [found.fix for found in verify(ABS_OF_CONSTANT, f"--rules {rules}").diagnostics] == ["safe"]


def test_a_check_may_be_dropped_that_another_of_the_users_comes_after():
    checks = "[{id: first, require: false, message: m}, {id: second, after: first, require: false, message: m}]"
    base = put("base.yaml", f"format: 1\nop: ABS\nchecks: {checks}\n")
    drop = put("drop.yaml", "format: 1\nop: ABS\ndrop: [first]\n")
    rule = selection(f"--rules {base} --rules {drop}").target("1.0").operator("ABS")
    assert {check.rule.id: check.after for check in rule.checks}["abs/second"] == ()
