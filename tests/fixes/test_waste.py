"""Transposes that cancel, and large constants that are stored twice."""

import random
from pathlib import Path

import numpy as np
import pytest

from tests.fixes.support import fix, graph_of, mlir
from tests.fixes.test_patterns import device
from tests.support import job, rules_broken, selection, verify
from tosa_verify import pipeline, repairing
from tosa_verify.diagnostics.policy import Policy
from tosa_verify.rule_tests.cases import Case
from tosa_verify.rule_tests.comparison import Promise, compare

NOTE = "operator/transposes-cancel"
THERE, BACK = (1, 2, 0), (2, 0, 1)


class Function:
    """Writes a function of f32 tensors, and works out their shapes."""

    def __init__(self):
        self.shapes, self.inputs, self.lines = {}, [], []

    def type(self, value):
        return f"tensor<{''.join(f'{size}x' for size in self.shapes[value])}f32>"

    def value(self, shape):
        self.shapes[name := f"%v{len(self.shapes)}"] = tuple(shape)
        return name

    def input(self, *shape):
        self.inputs.append(self.value(shape))
        return self.inputs[-1]

    def add(self, op, operands, shape, attributes=""):
        result, types = self.value(shape), ", ".join(map(self.type, operands))
        self.lines.append(
            f'{result} = "tosa.{op}"({", ".join(operands)}) {attributes} : ({types}) -> {self.type(result)}'
        )
        return result

    def constant(self, array, spelling="hex"):
        array = np.asarray(array, "<f4")
        literal = f'"0x{array.tobytes().hex()}"' if spelling == "hex" else array.tolist()
        type = self.type(self.value(array.shape))
        return self.add("const", [], array.shape, f"<{{values = dense<{literal}> : {type}}}>")

    def transpose(self, value, order):
        perms = f"<{{perms = array<i32: {str(order)[1:-1]}>}}>"
        return self.add("transpose", [value], [self.shapes[value][d] for d in order], perms)

    def elementwise(self, op, *operands):
        sizes = zip(*map(self.shapes.get, operands), strict=True)
        return self.add(op, operands, [next((size for size in each if size != 1), 1) for each in sizes])

    def text(self, *outputs):
        inputs, types = ", ".join(f"{x}: {self.type(x)}" for x in self.inputs), ", ".join(map(self.type, outputs))
        body = "\n  ".join([*self.lines, f"return {', '.join(outputs)} : {types}"])
        return f"func.func @main({inputs}) -> ({types}) {{\n  {body}\n}}\n"


def written(graph, flags="", emit=None):
    """Fixes a graph, and holds that every bit of its outputs stays."""
    chunks, resolver = [], selection(flags)
    report = repairing.fix_file(job(graph, flags), chunks.extend, emit=emit)
    data = b"".join(chunks)
    compare(Case(graph.encode(), resolver).checked(), Case(data, resolver).checked(), Promise(True), is_brief=True)
    return [operator.name for block in graph_of(data).blocks() for operator in block.operators], report


def residual_block(batch=2):
    f = Function()
    x, y = (f.transpose(f.input(batch, 3, 4), THERE) for _ in range(2))
    scaled = f.elementwise("sub", x, f.constant(np.arange(4).reshape(1, 4, 1)))
    shifted = f.elementwise("add", scaled, f.input(3, 1, 1))
    first = f.elementwise("tanh", f.elementwise("add", shifted, y))
    return f.text(f.transpose(first, BACK), f.transpose(f.elementwise("maximum", first, x), BACK))


@pytest.mark.parametrize("emit", [None, "tosa", "json"])
def test_transposes_cancel_across_a_residual_block(emit):
    operators, report = written(residual_block(), emit=emit)
    assert [name for name in operators if "CONST" not in name] == ["SUB", "RESHAPE", "ADD", "ADD", "TANH", "MAXIMUM"]
    assert ([each.kind for each in report.fixes], report.diagnostics) == (["safe"], ())


def test_the_note_offers_its_fix_and_fails_no_strict_run():
    report = pipeline.verify(job(residual_block())._replace(policy=Policy(strict=True)))
    assert (report.status, [(each.rule, each.fix) for each in report.diagnostics]) == ("pass", [(NOTE, "safe")])


def test_a_dynamic_size_does_not_keep_them():
    assert "TRANSPOSE" not in fix(residual_block("?"), "--profile dialect").operators


def test_they_stay_where_as_much_would_have_to_be_transposed_instead():
    f = Function()
    total = f.elementwise("add", f.transpose(f.input(2, 3, 4), THERE), f.input(3, 4, 2))
    back = f.transpose(total, BACK)
    assert (rules_broken(f.text(back)), rules_broken(f.text(back, total))) == ([NOTE], [])


SQUARES = mlir("""func.func @main(%x: <2x2xi8>) -> <2x2xi8> {
  %m = const dense<[1024, 2048]> : <2xi32>
  %s = const dense<11> : <2xi8>
  %z = const dense<0> : <1xi8>
  %0 = tosa.transpose %x {perms = array<i32: 1, 0>} : (<2x2xi8>) -> <2x2xi8>
  %1 = tosa.rescale %0, %m, %s, %z, %z {scale32 = true, rounding_mode = SINGLE_ROUND, per_channel = true,
    input_unsigned = false, output_unsigned = false} : (<2x2xi8>, <2xi32>, <2xi8>, <1xi8>, <1xi8>) -> <2x2xi8>
  %2 = tosa.transpose %1 {perms = array<i32: 1, 0>} : (<2x2xi8>) -> <2x2xi8>
  return %2 : <2x2xi8>
}""")


def test_they_stay_around_an_operator_that_has_an_axis_or_is_opaque():
    per_tensor = (
        SQUARES.replace("[1024, 2048]", "1024").replace("<2xi", "<1xi").replace("channel = true", "channel = false")
    )
    assert "TRANSPOSE" not in written(per_tensor)[0]
    assert rules_broken(SQUARES) == []
    assert NOTE not in rules_broken(per_tensor.replace("{scale32", "{axis = 1 : i32, scale32"))


def test_the_permutations_of_tosa_0_80_are_inputs():
    old = mlir("""func.func @main(%x: <2x3xf32>) -> <2x3xf32> {
  %p = "tosa.const"() <{value = dense<[1, 0]> : <2xi32>}> : () -> <2xi32>
  %0 = tosa.transpose %x, %p : (<2x3xf32>, <2xi32>) -> <3x2xf32>
  %1 = tosa.exp %0 : (<3x2xf32>) -> <3x2xf32>
  %2 = tosa.transpose %1, %p : (<3x2xf32>, <2xi32>) -> <2x3xf32>
  return %2 : <2x3xf32>
}""")
    assert written(old, "--spec 0.80")[0] == ["EXP"]


@pytest.mark.parametrize("seed", range(40))
def test_random_graphs_of_cubes_keep_every_bit(seed):
    """In a cube, a wrong order of dimensions breaks no rule, and only the numbers show it."""
    choose, f = random.Random(seed).choice, Function()
    values = [f.input(2, 2, 2), f.input(2, 1, 2), f.constant([[[1.5, -2.0]]])]
    for _ in range(16):
        recent = choose(values[-3:])
        if choose([True, False]):
            values.append(f.transpose(recent, choose([THERE, BACK, THERE, BACK, (1, 0, 2)])))
        else:
            values.append(f.elementwise(choose(["sub", "maximum"]), recent, choose(values)))
    _, report = written(f.text(values[-1], choose(values[3:])))
    assert (report.diagnostics, report.fix_notes) == ((), ())


WEIGHTS = np.random.default_rng(0).integers(-99, 99, (1, 32, 48)) / 4


def two_constants(second, spelling="hex", first=WEIGHTS):
    f = Function()
    constants = f.constant(first), f.constant(second, spelling)
    return f.text(*(f.elementwise("add", f.input(*f.shapes[each]), each) for each in constants))


@pytest.mark.parametrize("spelling", ["hex", "list"])
@pytest.mark.parametrize(
    ("second", "added"),
    [
        (WEIGHTS, []),
        (WEIGHTS.reshape(48, 32), ["RESHAPE"]),
        (WEIGHTS.transpose(0, 2, 1), ["TRANSPOSE"]),
        (WEIGHTS[0].T, ["RESHAPE", "TRANSPOSE"]),
    ],
)
def test_a_write_stores_a_large_constant_once(second, added, spelling):
    graph = two_constants(second, spelling)
    assert verify(graph).diagnostics == ()
    operators, report = written(graph, emit="tosa")
    assert [name for name in operators if name != "CONST_SHAPE"] == ["CONST", *added, "ADD", "ADD"]
    assert report.fixes[0].message.endswith("saves 6,144 bytes")


def test_a_summary_and_a_budget_look_for_them_too():
    graph = two_constants(WEIGHTS[0].T)
    for report in (pipeline.verify(job(graph)._replace(summary=True)), verify(graph, "--budget macs=1")):
        assert [(each.rule, each.fix) for each in report.diagnostics] == [("weights/transposed-duplicate", "safe")]
    assert written(graph, "--budget weights=7000")[1].status == "pass"


def with_one_changed(array, number):
    changed = np.array(array)
    changed.flat[5] = number
    return changed


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (WEIGHTS, with_one_changed(WEIGHTS, 1000)),
        (WEIGHTS, with_one_changed(WEIGHTS.transpose(0, 2, 1), 1000)),
        (with_one_changed(WEIGHTS, 0.0), with_one_changed(WEIGHTS, -0.0)),
        (WEIGHTS[:, :21], WEIGHTS[:, :21]),
    ],
    ids=["one element", "transposed", "sign of zero", "small"],
)
def test_constants_that_differ_or_are_small_both_stay(first, second):
    assert written(two_constants(second, first=first))[1].fixes == ()


def test_a_device_gets_no_transposed_constant():
    Path("npu.yaml").write_text("format: 1\nextends: main\ndevice: npu\n")
    flags = f"--profile '{Path('npu.yaml').resolve()}'"
    assert [len(written(two_constants(each), flags)[1].fixes) for each in (WEIGHTS, WEIGHTS[0].T)] == [1, 0]


def test_a_constant_is_not_shared_where_another_fix_would_copy_it_again():
    again = "{safety: safe, build: {output: {like: this, input2: {op: CONST, values: input2}}}}"
    flags = device(
        f"{{op: ADD, checks: [{{id: npu/c, require: input2.producer == 'CONST', message: m, fix: {again}}}]}}"
    )
    _, report = written(two_constants(WEIGHTS[0].T), flags)
    assert (report.fixes, report.status) == ((), "pass")
    assert "would break npu/c" in report.fix_notes[0]


def test_removing_waste_is_not_offered_as_the_fix_of_an_error():
    function = Function()
    there = function.transpose(function.input(2, 3, 4), THERE)
    graph = function.text(function.transpose(function.elementwise("abs", there), BACK))
    report = verify(graph, "--profile base")
    assert {(each.severity, each.fix) for each in report.diagnostics} == {("error", "none"), ("note", "safe")}
    assert report.remedy is None
