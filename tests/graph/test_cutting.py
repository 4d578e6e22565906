"""--entry and --outputs take a part of a file, in every format, and never write it over the whole."""

import json
from pathlib import Path

import numpy as np
import pytest

import tosa_verify
from tests.fixes.support import mlir
from tests.graphs import put

NET = mlir("""func.func @main(%x: <4xf32>, %y: <4xf32>) -> <4xf32> {
  %c = const dense<2.0> : <4xf32>
  %0 = tosa.add %x, %c : (<4xf32>, <4xf32>) -> <4xf32> loc("body.0"("net.py":1:0))
  %1 = tosa.abs %0 : (<4xf32>) -> <4xf32> loc("body.1"("net.py":2:0))
  %2 = tosa.sub %1, %c : (<4xf32>, <4xf32>) -> <4xf32> loc("head"("net.py":3:0))
  %3 = tosa.add %2, %y : (<4xf32>, <4xf32>) -> <4xf32> loc("head"("net.py":3:0))
  return %3 : <4xf32>
}
""")
FUNCTIONS = mlir("""func.func @encode(%x: <4xf32>) -> <4xf32> {
  %e = func.call @shared(%x) : (<4xf32>) -> <4xf32>
  return %e : <4xf32>
}
func.func @shared(%x: <4xf32>) -> <4xf32> {
  %s = tosa.abs %x : (<4xf32>) -> <4xf32>
  return %s : <4xf32>
}
func.func @broken(%x: <?xf32>) -> <?xf32> {
  %b = tosa.exp %x : (<?xf32>) -> <?xf32>
  return %b : <?xf32>
}
""")
MODULES = f"module @net {{\n{NET}}}\nmodule @more {{\n{FUNCTIONS}}}\n"
STATEFUL = mlir("""tosa.variable @state = dense<0.0> : <4xf32>
tosa.variable @other = dense<0.0> : <4xf32>
func.func @main(%x: <4xf32>) -> <4xf32> {
  %old = tosa.variable_read @state : <4xf32>
  %sum = tosa.add %x, %old : (<4xf32>, <4xf32>) -> <4xf32>
  %new = tosa.abs %x : (<4xf32>) -> <4xf32>
  tosa.variable_write @state, %new : <4xf32>
  %end = tosa.exp %sum : (<4xf32>) -> <4xf32>
  tosa.variable_write @other, %end : <4xf32>
  return %end : <4xf32>
}
""")
X = np.float32([-5, -1, 0, 3])
PROGRAM = str(Path(__file__).parents[1] / "data" / "executorch" / "methods.pte")


def operators(content):
    (block,) = json.loads(content)["regions"][0]["blocks"]
    return [each["op"] for each in block["operators"]]


@pytest.mark.parametrize("emit", ["mlir", "json", "tosa"])
@pytest.mark.parametrize("name", ["body.1", "body"])
def test_a_layer_becomes_the_output_in_every_format(emit, name):
    whole = tosa_verify.fix(NET, emit=emit).content
    part = tosa_verify.fix(whole, outputs=name).content
    assert tosa_verify.run(part, [X])[0].tolist() == [3, 1, 2, 5]


def test_tensors_become_outputs_in_the_order_given():
    outputs = tosa_verify.run(NET, [X], outputs=["%1", "0"])
    assert [each.tolist() for each in outputs] == [[3, 1, 2, 5], [-3, 1, 2, 5]]


def test_what_is_cut_off_is_neither_checked_nor_required():
    graph = NET.replace("tosa.sub", '"tfl.custom"(%1, %c) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>\n//')
    assert [tosa_verify.verify(graph, outputs=name).status for name in ("body", "head")] == ["pass", "fail"]
    assert tosa_verify.requirements(graph, outputs="body").flags
    assert operators(tosa_verify.fix(graph, outputs="body", emit="json").content) == ["CONST", "ADD", "ABS"]


def test_a_fault_of_the_part_still_counts():
    twice = NET.replace("%1 = tosa.abs %0", "%1 = tosa.abs %missing")
    assert not tosa_verify.verify(twice, outputs="%1").passed


def test_a_variable_that_the_part_reads_is_still_written():
    written = tosa_verify.fix(STATEFUL, outputs="sum", extensions="variable").content.decode()
    assert (written.count("variable_write"), "tosa.abs" in written) == (1, True)
    assert ("other" in written, "tosa.exp" in written) == (False, False)


@pytest.mark.parametrize(("graph", "entry"), [(FUNCTIONS, "@encode"), (MODULES, "encode"), (MODULES, "more/encode")])
def test_an_entry_is_written_with_what_it_calls(graph, entry):
    assert tosa_verify.fix(graph, emit="json").content is None
    assert operators(tosa_verify.fix(graph, entry=entry, emit="json").content) == ["ABS"]


def test_a_module_is_an_entry_and_outputs_find_theirs():
    assert [tosa_verify.verify(MODULES, entry=name).status for name in ("net", "more")] == ["pass", "fail"]
    assert tosa_verify.verify(MODULES, outputs="body").passed


def test_sizes_and_arrays_are_for_the_entry():
    expected = {"in0": X, "out0": np.exp(X)}
    report = tosa_verify.verify(MODULES, entry="broken", input_shape="4", inputs=expected)
    assert (report.status, report.compared_outputs) == ("pass", 1)


def test_a_partition_of_several_becomes_a_tosa_file(cli):
    assert cli(PROGRAM, "--fix-output", "p.tosa").code == 2
    assert (cli(PROGRAM, "--entry", "encode/partition[1]", "--fix-output", "p.tosa").code, cli("p.tosa").code) == (0, 0)


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"entry": "decode"}, "the file has net, more/encode, more/shared and more/broken"),
        ({"outputs": "x"}, "several functions have"),
        ({"entry": "net", "outputs": "heat"}, "did you mean head?"),
    ],
)
def test_a_wrong_name_is_refused_with_the_choices(options, said):
    report = tosa_verify.verify(MODULES, **options)
    assert (report.status, said in report.diagnostics[0].message) == ("unreadable", True)


def test_the_help_of_a_refused_conversion_names_an_entry_that_works(cli):
    path = put("a.mlir", FUNCTIONS)
    assert "as in --entry encode." in cli(path, "--fix-output", "a.json").out
    assert cli(path, "--fix-output", "a.json", "--entry", "encode").code == 0


@pytest.mark.parametrize("setting", ['entry = "net"', 'outputs = ["body"]'])
@pytest.mark.parametrize("action", [["--fix", "a.mlir"], ["--fix-output", "./a.mlir", "a.mlir"], ["--fix", "-"]])
def test_a_part_never_replaces_its_file(cli, setting, action):
    put("a.mlir", MODULES), put("tosa-verify.toml", setting)
    result = cli(*action, stdin=MODULES)
    assert (result.code, Path("a.mlir").read_text(), "func" in result.out) == (2, MODULES, False)


def test_an_entry_that_is_the_whole_file_is_fixed_in_place(cli):
    assert (cli("--entry", "main", "--fix", put("a.mlir", NET)).code, Path("a.mlir").read_text()) == (0, NET)


def test_a_diff_lists_what_goes(cli):
    lines = cli("--outputs", "%2", "--diff", put("a.mlir", NET)).out.splitlines()
    assert [line[:6] for line in lines[2:] if line[0] in "+-"] == ["-main(", "+main(", "-  ADD"]


def test_a_summary_is_of_the_part():
    summary = tosa_verify.verify(MODULES, outputs="body", summary=True).summary
    assert (dict(summary.operators).keys() - {"CONST"}, len(summary.inputs)) == ({"ADD", "ABS"}, 1)


@pytest.mark.parametrize("is_whole", [True, False])
def test_a_part_is_compared_with_the_same_part_of_another_file(is_whole):
    def reference(graph):
        return graph if is_whole else tosa_verify.fix(graph, outputs="body", emit="tosa").content

    others = NET.replace("tosa.sub", "tosa.add"), NET.replace("tosa.abs", "tosa.exp")
    reports = [tosa_verify.compare(MODULES, reference(other), entry="net", outputs="body") for other in others]
    assert [report.status for report in reports] == ["pass", "fail"]
