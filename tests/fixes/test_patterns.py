"""Fixes that a user's files declare: how they are built, checked, nested and bounded."""

from pathlib import Path

import pytest

from tests.fixes.support import fix, mlir
from tests.support import selection, verify
from tosa_verify import pipeline, repairing
from tosa_verify.errors import UsageError

NEGATE = mlir("""func.func @main(%x: <2x3xf32>) -> <2x3xf32> {
  %y = tosa.abs %x : (<2x3xf32>) -> <2x3xf32> loc("model.py":7:0)
  return %y : <2x3xf32>
}""")
MAXIMUM = "{negated: {op: NEGATE, input1: input1, input1_zp: 0, output_zp: 0}, "
MAXIMUM += "output: {op: MAXIMUM, input1: input1, input2: negated}}"


def device(*rules):
    Path("npu.yaml").write_text("format: 1\nextends: main\nrules:\n" + "".join(f"  - {rule}\n" for rule in rules))
    return f"--profile '{Path('npu.yaml').resolve()}'"


def refusal(op, fix=None):
    return f"{{op: {op}, checks: [{{id: npu/no-{op.lower()}, require: false, message: slow, fix: {fix or 'null'}}}]}}"


def test_a_users_fix_is_unsafe_unless_it_says_otherwise_and_keeps_the_location():
    flags = device(refusal("ABS", f"{{build: {MAXIMUM}}}"))
    (found,) = verify(NEGATE, flags).diagnostics
    assert (found.fix, found.help) == ("unsafe", "--fix --unsafe-fixes replaces it with NEGATE and MAXIMUM")
    assert fix(NEGATE, flags).text == NEGATE
    fixed = fix(NEGATE, flags, unsafe=True)
    assert (fixed.operators, fixed.left) == (["CONST", "NEGATE", "MAXIMUM"], [])
    assert (fixed.fixes[0].added_operators, fixed.text.count('loc("model.py":7:0)')) == (1, 3)


def test_a_new_operator_that_the_target_refuses_is_fixed_in_turn_or_the_next_alternative_is_taken():
    square = (
        "{build: {s: {op: MUL, input1: input1, input2: input1, shift: 0}, output: {op: POW, input1: s, input2: '0.5'}}}"
    )
    first = refusal("ABS", f"[{{safety: safe, build: {MAXIMUM}}}, {square}]")
    assert fix(NEGATE, device(first, refusal("NEGATE")), unsafe=True).operators[-1] == "POW"


def test_a_fix_is_as_unsafe_as_any_that_it_needs():
    subtract = refusal("NEGATE", "{build: {output: {op: SUB, input1: 0, input2: input1}}}")
    flags = device(refusal("ABS", f"{{safety: safe, build: {MAXIMUM}}}"), subtract)
    assert not fix(NEGATE, flags).fixes
    fixed = fix(NEGATE, flags, unsafe=True)
    assert (fixed.operators, fixed.fixes[0].kind) == (["CONST", "SUB", "MAXIMUM"], "unsafe")


@pytest.mark.parametrize(
    ("rules", "reason"),
    [
        ([refusal("ABS", "{build: {output: {op: REDUCE_SUM, input: input1, axis: 0}}}")], "reduce_sum/output-shape"),
        ([refusal("ABS", "{build: {output: {like: this}}}")], "undo each other"),
        (
            [
                refusal("ABS", "{build: {output: {op: CEIL, input1: input1}}}"),
                refusal("CEIL", "{build: {output: {op: ABS, input1: input1}}}"),
            ],
            "the fixes for npu/no-abs and npu/no-ceil undo each other",
        ),
        ([refusal("ABS", "{when: false, otherwise: it is too hard, build: {output: input1}}")], "it is too hard"),
        ([refusal("ABS", "{build: {output: {op: ADD, input1: input1}}}")], "ADD needs its input input2"),
    ],
)
def test_a_fix_that_cannot_work_says_why_and_changes_nothing(rules, reason):
    flags = device(*rules)
    fixed = fix(NEGATE, flags, unsafe=True)
    assert (fixed.text, reason in fixed.notes[0]) == (NEGATE, True)
    assert reason in verify(NEGATE, flags).diagnostics[0].help


def test_fixes_that_need_no_finding_end_after_a_bounded_number_of_rounds():
    flags = device(
        *(
            f"{{op: {a}, fixes: {{swap: {{safety: safe, build: {{output: {{op: {b}, input1: input1}}}}}}}}}}"
            for a, b in (("ABS", "CEIL"), ("CEIL", "ABS"))
        )
    )
    report = repairing.preview_fixes(pipeline.Job("graph", NEGATE.encode(), selection(flags)))
    assert "had not ended after 40 rounds" in report.fix_notes[0]


def test_a_step_is_built_for_each_item_of_a_list():
    rows = "{op: SLICE, each: row in range(2), input1: input1, start: [row, 0], size: [1, 3]}"
    build = f"{{rows: {rows}, parts: {{op: ABS, each: row in rows, input1: row}}, "
    build += "output: {op: CONCAT, input1: parts, axis: 0}}"
    rule = refusal("ABS", f"{{safety: safe, build: {build}}}").replace("false", "'input1.shape[0] == 1'")
    names = [name for name in fix(NEGATE, device(rule)).operators if "CONST" not in name]
    assert names == ["SLICE", "SLICE", "ABS", "ABS", "CONCAT"]


@pytest.mark.parametrize(("shape", "names"), [("[2, 3]", ["CEIL"]), ("[6]", ["RESHAPE", "CEIL", "RESHAPE"])])
def test_a_step_that_is_built_if_needed_is_left_out_where_it_keeps_the_type(shape, names):
    build = f"{{a: {{op: RESHAPE, input1: input1, shape: {shape}, if_needed: true}}, b: {{op: CEIL, input1: a}}, "
    build += "output: {op: RESHAPE, input1: b, shape: [2, 3], if_needed: true}}"
    fixed = fix(NEGATE, device(refusal("ABS", f"{{safety: safe, build: {build}}}")))
    assert [name for name in fixed.operators if "CONST" not in name] == names


@pytest.mark.parametrize(
    ("fix", "complaint"),
    [
        ("{build: {output: {op: MAXIMUN, input1: input1}}}", "did you mean MAXIMUM?"),
        ("{build: {output: {op: CEIL, inptu1: input1}}}", "CEIL has no argument `inptu1`"),
        ("{build: {output: {op: CEIL, input1: later}, later: input1}}", "unknown name `later`"),
        ("{build: {result: input1}}", "must build `output`"),
        ("{safety: very, build: {output: input1}}", "'very' is not one of"),
        ("{build: {output: \"__import__('os')\"}}", "unknown function"),
        ("{safety: safe}", "needs `build`"),
    ],
)
def test_a_mistake_in_a_fix_is_refused_at_load(fix, complaint):
    with pytest.raises(UsageError, match=r"npu\.yaml:4: ") as error:
        selection(device(refusal("ABS", fix)))
    assert complaint in str(error.value)


def test_a_chain_hands_each_result_to_the_next_step_and_an_argument_may_be_an_operator():
    chain = "{op: CEIL, chain: input1, each: turn in range(2), input1: {op: FLOOR, input1: previous}}"
    fixed = fix(NEGATE, device(refusal("ABS", f"{{safety: safe, build: {{output: {chain}}}}}")))
    assert fixed.operators == ["FLOOR", "CEIL", "FLOOR", "CEIL"]


def test_a_users_operator_does_not_inherit_the_fixes_of_a_shipped_template():
    arguments = "inputs: {input1: {type: T}, input2: {type: T}}, outputs: {output: {type: T}}"
    target = selection(device(f"{{op: my.dot, extends: broadcast, {arguments}}}")).target("1.0")
    assert target.fixes(target.description("my.dot")) == []


@pytest.mark.parametrize(
    ("arguments", "body"),
    [
        (
            "%x: <2x3xf32>",
            "%e = const dense<2.0> : <2x5xf32>\n  %y = tosa.pow %x, %e : (<2x3xf32>, <2x5xf32>) -> <2x3xf32>",
        ),
        ("%x: <2x3xi8>, %z: <2x3xi16>", "%y = tosa.equal %x, %z : (<2x3xi8>, <2x3xi16>) -> <2x3xi1>"),
    ],
    ids=["POW with a bad broadcast", "EQUAL of two types"],
)
def test_no_fix_hides_another_fault_of_its_operator(arguments, body):
    result = body.rpartition("-> ")[2]
    fixed = fix(mlir(f"func.func @main({arguments}) -> {result} {{\n  {body}\n  return %y : {result}\n}}"), unsafe=True)
    assert not fixed.fixes
