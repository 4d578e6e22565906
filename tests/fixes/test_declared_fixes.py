"""Every shipped fix keeps its promises on its examples, and --test-rules catches a user's that does not."""

import re
from pathlib import Path

import pytest

from tosa_verify.rule_tests import run_tests
from tosa_verify.rulebook.documents import shipped
from tosa_verify.rulebook.profile_files import shipped_profiles
from tosa_verify.rulebook.profiles import TargetOptions

DEVICES = [name for name, profile in shipped_profiles().items() if "rules" in profile]


@pytest.mark.parametrize("path", [pytest.param(shipped("rules"), id="rules"), *DEVICES])
def test_shipped_fixes_keep_their_promises(path):
    outcomes = run_tests(path, TargetOptions(), verdicts=False, every_example=path not in DEVICES)
    assert outcomes or path in DEVICES
    assert [f"{o.origin}: {o.message}\n{o.graph}" for o in outcomes if o.status != "pass"] == []


def rule_file(fix="null", op="ABS", examples="fails: {in_out_t: i32}", require="in_out_t != 'i32'"):
    check = f'{{id: npu/slow, require: "{require}", message: slow, {examples}, fix: {fix}}}'
    Path("rule.yaml").write_text(f"format: 1\nop: {op}\nchecks:\n  - {check}\n")
    return "rule.yaml"


def of_floats(fix, op="ABS"):
    return {"fix": fix, "op": op, "examples": "fails: {in_out_t: f16}", "require": "in_out_t != 'f16'"}


ABS = "build: {output: {op: MAXIMUM, input1: input1, input2: {op: SUB, input1: 0, input2: input1}}}"


@pytest.mark.parametrize(
    ("rule", "complaint"),
    [
        ({"examples": "fails: {in_out_t: f16}"}, "the failing example does not break it"),
        ({"examples": "passes: {in_out_t: i32}, fails: {in_out_t: i32}"}, "the passing example breaks it: slow"),
        ({"examples": "passes: {output: 5x_}, fails: {in_out_t: i32}"}, "the passing example breaks operator/shape"),
        ({"examples": "fails: {input1: [1]}"}, "does not fit the arguments"),
        ({"examples": "fails: {flags: --fix}"}, "an example's flags are"),
        ({"fix": f"{{when: false, {ABS}}}"}, "no example exercises it"),
        ({"fix": f"{{example: {{in_out_t: f32}}, {ABS}}}"}, "not made on its example: the example breaks no rule"),
        ({"fix": "{build: {output: input1}}"}, "the tolerance is 1"),
        (of_floats("{safety: safe, build: {output: {op: SUB, input1: 0, input2: input1}}}", "NEGATE"), "on extreme"),
    ],
)
def test_a_faulty_rule_or_fix_fails_with_its_line(rule, complaint, cli):
    code, out, _ = cli("--test-rules", rule_file(**rule))
    assert code == 1
    assert re.search(rf"^rule\.yaml:4: fail: .*{re.escape(complaint)}", out, re.MULTILINE), out


def test_a_fix_that_is_right_only_for_a_splat_fails(cli):
    reversed_weights = "{op: SUB, input1: input1, input2: {op: REVERSE, input1: negated, axis: 1}}"
    fix = f"{{build: {{negated: {{op: SUB, input1: 0, input2: input2}}, output: {reversed_weights}}}}}"
    code, out, _ = cli("--test-rules", rule_file(fix, "ADD", "fails: {in_out_t: i32, input2: 1x3x_ = 4}"))
    assert (code, "with random values in %input2" in out) == (1, True)


@pytest.mark.parametrize(("tolerance", "code"), [(1, 1), (2, 0)])
def test_an_unsafe_fix_is_held_to_its_tolerance(tolerance, code, cli):
    fix = f"{{tolerance: {tolerance}, build: {{output: {{op: ADD, input1: input1, input2: 2}}}}}}"
    assert cli("--test-rules", rule_file(fix, "IDENTITY")).code == code


def test_a_file_with_nothing_to_test_or_a_mistake_is_exit_2(cli):
    Path("empty.yaml").write_text("format: 1\nextends: ethos-u55\n")
    assert [cli("--test-rules", path).code for path in ("empty.yaml", "missing.yaml", rule_file(op="ABZ"))] == [2] * 3


def test_one_file_of_a_profile_is_tested_by_itself(cli):
    path = shipped("profiles", "ethos-u55", "reverse.yaml")
    code, out, _ = cli("--profile", "ethos-u55", "--test-rules", path)
    assert (code, out.count("ethos-u55/reverse-axis"), out.splitlines()[-1]) == (0, 2, "2 passed, 0 failed, 0 untested")
    code, _, error = cli("--test-rules", path)
    assert (code, "add the --profile that lists it" in error) == (2, True)
