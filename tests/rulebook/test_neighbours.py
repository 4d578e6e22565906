"""Conditions on the operators around one, and fixes across two of them."""

from pathlib import Path

import pytest

from tests.fixes.support import fix, mlir
from tests.fixes.test_patterns import device
from tests.support import verify

HEAD = "func.func @main(%x: <4xi8>, %y: <4xi8>) -> <4xi8> {\n"


def clamp(result, source, low, high, more=""):
    return (
        f"  {result} = tosa.clamp {source} {{min_val = {low} : i8, max_val = {high} : i8{more}}} : (<4xi8>) -> <4xi8>\n"
    )


def graph(*lines, result="%1"):
    return mlir(f"{HEAD}{''.join(lines)}  return {result} : <4xi8>\n}}\n")


def rule(require, message="no", fix="null", op="CLAMP"):
    return device(f'{{op: {op}, checks: [{{id: npu/mine, require: "{require}", message: "{message}", fix: {fix}}}]}}')


TWO_CLAMPS = graph(clamp("%0", "%x", -5, 9), clamp("%1", "%0", 0, 20))


def test_a_neighbour_is_its_name_and_has_its_arguments():
    message = (
        "{input.producer}/{input.producer.min_val}/{output.users}/{output.users[0].name}/{output.users[0].in_out_t}"
    )
    found = verify(TWO_CLAMPS, rule("false", message)).diagnostics
    assert [each.message for each in found] == ["/?/[CLAMP]/CLAMP/i8", "CLAMP/-5/[]//?"]


@pytest.mark.parametrize(
    "require",
    [
        "input.producer != 'CLAMP' or input.producer.min_val != 1",
        "all(user != 'CLAMP' or user.min_val != 1 for user in output.users)",
    ],
)
def test_equal_operators_with_different_neighbours_are_decided_apart(require):
    lows = [0, 2, 0, 1, 0, 3, 0]
    chain = graph(*(clamp(f"%v{i}", f"%v{i - 1}" if i else "%x", low, 9) for i, low in enumerate(lows)), result="%v6")
    (found,) = verify(chain, rule(require)).diagnostics
    assert found.location.line == (6 if "producer" in require else 4)


def test_a_field_that_this_neighbour_lacks_leaves_the_check_undecided():
    report = verify(TWO_CLAMPS, rule("input.producer.stride == [1, 1]"))
    assert (report.diagnostics, dict(report.undecided_rules)) == ((), {"npu/mine": 2})


ON_USER = (
    "input.producer != 'CLAMP'",
    "{safety: safe, build: {output: {op: CLAMP, like: input.producer, min_val: min_val}}}",
)
ON_PRODUCER = (
    "'CLAMP' not in output.users",
    "{safety: safe, replaces_user: true, build: {output: {like: this, min_val: 'output.users[0].min_val'}}}",
)


@pytest.mark.parametrize(("require", "merge"), [ON_USER, ON_PRODUCER])
def test_a_fix_replaces_two_operators(require, merge):
    fixed = fix(TWO_CLAMPS, rule(require, fix=merge))
    assert (fixed.operators, fixed.left) == (["CLAMP"], [])
    assert "min_val = 0 : i8, max_val = 9 : i8" in fixed.text


@pytest.mark.parametrize(("require", "merge"), [ON_USER, ON_PRODUCER])
def test_overlapping_pairs_are_merged_in_turn(require, merge):
    chain = graph(*(clamp(f"%v{i}", f"%v{i - 1}" if i else "%x", i, 9) for i in range(5)), result="%v4")
    fixed = fix(chain, rule(require, fix=merge))
    assert fixed.operators == ["CLAMP"]
    assert "min_val = 4 : i8" in fixed.text


@pytest.mark.parametrize(("require", "merge"), [ON_USER, ON_PRODUCER])
@pytest.mark.parametrize("opaque", [0, 1])
def test_no_fix_drops_an_operator_with_an_unknown_attribute(require, merge, opaque):
    more = [", saturate = 1 : i32" if index == opaque else "" for index in (0, 1)]
    fixed = fix(graph(clamp("%0", "%x", -5, 9, more[0]), clamp("%1", "%0", 0, 20, more[1])), rule(require, fix=merge))
    assert not fixed.fixes
    assert "saturate" in fixed.notes[0]


def test_a_user_is_not_replaced_where_another_reads_the_result():
    shared = graph(clamp("%0", "%x", -5, 9), clamp("%1", "%0", 0, 20), result="%0")
    assert not fix(shared, rule(ON_PRODUCER[0], fix=ON_PRODUCER[1])).fixes


def test_a_fix_cannot_read_a_later_tensor():
    later = "{safety: safe, build: {output: {op: REVERSE, input1: 'output.users[0].output', axis: 0}}}"
    fixed = fix(TWO_CLAMPS, rule(ON_PRODUCER[0], fix=later))
    assert not fixed.fixes
    assert "replaces_user" in fixed.notes[0]


def test_two_operators_become_a_custom_one():
    custom = "op: CUSTOM, input_list: [input], operator_name: \"'clamps'\", domain_name: \"'npu'\""
    fuse = f"{{replaces_user: true, build: {{output: {{{custom}, output_type: i8, output_shape: output.shape}}}}}}"
    flags = rule(ON_PRODUCER[0], fix=fuse)
    Path("npu.yaml").write_text(Path("npu.yaml").read_text() + "custom_operators: [clamps]\n")
    assert fix(TWO_CLAMPS, flags, unsafe=True).operators == ["CUSTOM"]


def test_a_fix_that_its_producer_forbids_does_not_hold_back_the_others():
    reverse = "{safety: safe, build: {output: {op: REVERSE, input1: input, axis: 0}}}"
    keeps_user = "{op: IDENTITY, checks: [{id: npu/next, require: \"output.users == ['CLAMP']\", message: m}]}"
    flags = device(keeps_user, f"{{op: CLAMP, checks: [{{id: npu/mine, require: false, message: m, fix: {reverse}}}]}}")
    chain = graph("  %i = tosa.identity %x : (<4xi8>) -> <4xi8>\n", clamp("%0", "%i", 0, 9), clamp("%1", "%0", 0, 9))
    assert fix(chain, flags).operators == ["IDENTITY", "CLAMP", "REVERSE"]
