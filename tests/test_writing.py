"""A fix is offered only if it can be written, and nothing that a reader passed over is lost."""

import json
from pathlib import Path

import tosa_verify
from tests.fixes.support import mlir
from tests.formats.tosa.samples import block, document, operator, tensor
from tosa_verify.formats.tosa.binary.encoder import to_bytes

WIDE = block("main", [operator("ABS", ["x"], ["y"])], [tensor(name, type="INT64") for name in "xy"], ["x"], ["y"])


def test_json_with_a_key_of_its_own_is_fixed_in_place_but_not_converted():
    text = json.dumps({**document(WIDE), "note": "mine"})
    assert json.loads(tosa_verify.fix(text, unsafe=True).content)["note"] == "mine"
    refused = tosa_verify.fix(text, unsafe=True, emit="tosa")
    assert (refused.content, "would be lost" in refused.report.diagnostics[0].message) == (None, True)


def test_a_tosa_file_is_fixed_in_place_and_its_diff_shows_operators(cli):
    Path("m.tosa").write_bytes(to_bytes(document(WIDE)))
    assert "+  ABS(x: tensor<2xi32>) -> (y: tensor<2xi32>)" in cli("--diff", "--unsafe-fixes", "m.tosa").out
    assert [cli(*flags, "m.tosa").code for flags in ([], ["--fix", "--unsafe-fixes"], [])] == [1, 0, 0]


def test_no_fix_is_offered_for_a_tosa_file_that_cannot_be_written_again():
    short = {**WIDE, "operators": [*WIDE["operators"], operator("CONST", [], ["c"])]}
    short["tensors"] = [*WIDE["tensors"], tensor("c", [64], data=[1])]
    report = tosa_verify.verify(to_bytes(document(short)))
    assert {found.fix for found in report.diagnostics} == {"none"}
    result = tosa_verify.fix(to_bytes(document(short)), unsafe=True)
    assert (result.content, result.report.fixes) == (to_bytes(document(short)), ())


def test_writing_a_tosa_file_puts_its_operators_in_order():
    operators = [operator("EXP", ["y"], ["z"]), operator("ABS", ["x"], ["y"])]
    data = to_bytes(document(block("main", operators, [tensor(name) for name in "xyz"], ["x"], ["z"])))
    assert not tosa_verify.verify(data, strict=True)
    assert tosa_verify.verify(tosa_verify.fix(data, emit="tosa").content, strict=True)


def test_bytecode_has_a_diff_though_it_is_only_read(cli):
    data = (Path(__file__).parent / "data" / "bytecode" / "tm_vit.mlirbc").read_bytes()
    Path("m.mlirbc").write_bytes(data)
    code, out, _ = cli("--diff", "--unsafe-fixes", "m.mlirbc")
    assert (code, {line[0] for line in out.splitlines() if "f64" in line}) == (1, {"-"})
    assert (cli("--fix", "--unsafe-fixes", "m.mlirbc").code, Path("m.mlirbc").read_bytes()) == (2, data)


def test_a_constant_is_followed_into_a_call_whatever_is_written():
    text = mlir("""func.func private @divide(%a: <2xi32>, %b: <2xi32>) -> <2xi32> {
  %q = tosa.intdiv %a, %b : (<2xi32>, <2xi32>) -> <2xi32>
  return %q : <2xi32>
}
func.func @main(%x: <2xi32>) -> <2xi32> {
  %zero = const dense<0> : <2xi32>
  %y = func.call @divide(%x, %zero) : (<2xi32>, <2xi32>) -> <2xi32>
  return %y : <2xi32>
}
""")
    for report in (tosa_verify.verify(text), tosa_verify.fix(text, emit="tosa").report):
        (found,) = report.diagnostics
        assert (found.rule, found.location.graph_path) == ("intdiv/division-by-zero", "divide/op[0]")


def test_a_refusal_says_why_the_fix_that_would_allow_it_was_blocked():
    text = mlir("""func.func @main(%x: <2xui8>) -> <2xui8> {
  %y = tosa.clz %x : (<2xui8>) -> <2xui8>
  return %y : <2xui8>
}
""")
    report = tosa_verify.fix(text, unsafe=True, emit="json").report
    assert (report.withheld, "format/type" in {found.rule for found in report.diagnostics}) == ("format", True)
    assert report.fix_notes == ("no fix at line 2: only the type tells CLZ that its input1 is unsigned",)


def test_blocks_of_one_name_become_functions_of_two():
    written = document(block("main", [], [tensor("x")], ["x"], ["x"]), block("other", [], [tensor("x")], ["x"], ["x"]))
    written["regions"][1]["blocks"][0]["name"] = "main"
    assert tosa_verify.fix(to_bytes(written), emit="mlir")
