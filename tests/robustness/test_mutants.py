"""Quick, seeded runs of the fuzzers in tools/fuzz, and the kinds of fault that longer runs have found."""

import json
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.formats.tosa.samples import block, document, operator, tensor
from tests.support import rules_broken, verify
from tools.fuzz import fuzzers
from tools.fuzz.extremes import binary, constant, function
from tosa_verify.errors import UsageError

ABS = function(["%y = tosa.abs %x : (tensor<2xi32>) -> tensor<2xi32>"], "%x: tensor<2xi32>")


@pytest.mark.parametrize(
    ("name", "examples"),
    [("mlir", 150), ("json", 100), ("flatbuffer", 100), ("bytecode", 30), ("pte", 60), ("vgf", 30), ("rules", 60)],
)
def test_a_mutant_ends_in_a_verdict_or_a_clear_error(name, examples, tmp_path):
    fuzzer = fuzzers.fuzzer(name, tmp_path)
    changed = []

    @settings(derandomize=True, max_examples=examples, deadline=None, database=None)
    @given(st.integers(0, 1 << 64).map(Random))
    def run(random):
        seed = random.choice(fuzzer.seeds)
        mutant = fuzzer.mutate(random, seed)
        changed.append(mutant.content != seed.content)
        fuzzer.run(mutant)

    run()
    assert sum(changed) > examples / 2


def with_rules(folder, text):
    (folder / "rules.yaml").write_text(f"format: 1\n{text}\n")
    return f"--rules '{folder / 'rules.yaml'}'"


def test_a_float_where_a_rule_expects_an_integer_is_the_graphs_error():
    shape = document(block("main", [operator("CONST_SHAPE", [], ["s"])], [tensor("s", [1], data=[0, 0, 128, 63])]))
    assert "type/operand" in rules_broken(json.dumps(shape))


def test_infinity_folded_into_an_integer_type_is_the_graphs_error():
    lines = [
        constant("c", "dense<0x7F800000>", "tensor<2xf32>"),
        "%r = tosa.reverse %c {axis = 0 : i32} : (tensor<2xf32>) -> tensor<2xi32>",
        binary("q", "intdiv", "r", "r", "tensor<2xi32>"),
    ]
    assert rules_broken(function(lines)) == ["type/mismatch"]


@pytest.mark.parametrize("element", ["ui64", "i128", "!tosa.block_scaled<BLOCK_SHAPE_32:i8:i8>"])
def test_no_fix_is_sought_for_a_constant_beyond_64_bits(element):
    type = f"tensor<32x{element}>"
    lines = [
        constant("c", f"dense<{2**64 - 1}>", type),
        f"%wide = tosa.cast %c : ({type}) -> tensor<32xi64>",
        "%y = tosa.cast %wide : (tensor<32xi64>) -> tensor<32xf16>",
    ]
    assert "type/i64" in rules_broken(function(lines))


WITHOUT_VALUES = function(
    [
        constant("c", "misspelt<a>", "tensor<2xf64>"),
        "%y = tosa.cast %c : (tensor<2xf64>) -> tensor<2xf32>",
    ]
)


def test_no_fix_is_sought_for_a_constant_without_values():
    found = verify(WITHOUT_VALUES, "--profile base").diagnostics
    assert {(each.rule, each.fix) for each in found} == {("attribute/invalid", "none"), ("type/f64", "none")}


def test_no_fix_is_sought_for_an_operator_with_an_empty_list_of_inputs():
    graph = """func.func @main() -> tensor<2xf64> {
      %y = "tosa.concat"() <{axis = 0 : i32}> : () -> tensor<2xf64>
      return %y : tensor<2xf64>
    }"""
    found = verify(graph).diagnostics
    assert {(each.rule, each.fix) for each in found} == {("concat/has-inputs", "none"), ("type/f64", "none")}


def test_no_fix_is_sought_for_a_value_that_is_defined_twice():
    twice = [operator("CONST", [], ["c"]), operator("CONST", [], ["c"]), operator("ABS", ["c"], ["y"])]
    tensors = [tensor("c", [1], "INT64", data=[0] * 8), tensor("y", [1], "INT64")]
    report = verify(json.dumps(document(block("main", twice, tensors, outputs=["y"]))))
    assert {(found.rule, found.fix) for found in report.diagnostics} == {
        ("graph/defined-twice", "none"),
        ("type/i64", "none"),
    }


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("inputs: {input1: {shape: [op]}}", "`op` cannot name a size: it is already built in"),
        ("inputs: {input1: {shape: [input1]}}", "`input1` cannot name a size: it is already a tensor"),
        ("attributes: {mode: {kind: nan_mode, default: [{}]}}", "is not of type 'integer'"),
        ("types: [{in_out_t: []}]", "at least one type"),
        ("limits: {MAX_RANK: input1.shape}", r"gives \[2\], which is not a number"),
        ("checks: [{id: mine, message: no, require: input1 + 1}]", "cannot evaluate"),
    ],
)
def test_a_mistaken_rule_is_refused_with_its_place(text, complaint, tmp_path):
    with pytest.raises(UsageError, match=rf"rules.yaml:\d+: .*{complaint}"):
        verify(ABS, with_rules(tmp_path, f"op: ABS\n{text}"))


def test_a_null_in_a_check_is_a_key_left_out(tmp_path):
    check = "{id: mine, message: no, when: null, each: null, require: false}"
    assert rules_broken(ABS, with_rules(tmp_path, f"op: ABS\nchecks: [{check}]")) == ["abs/mine"]


def test_an_operator_whose_regions_are_skipped_never_passes():
    graph = function(["scf.if %x {", "  %y = tosa.nonsense", "}"], "%x: tensor<i1>")
    assert verify(graph, "--profile dialect").status == "fail"
