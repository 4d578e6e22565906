"""Edits in each format's own spelling, the diff, and saving."""

import errno
import json
import os
import re
import struct
import subprocess
import sys
import tracemalloc

import pytest

from tests.fixes.support import constant_cast, fix, mlir
from tests.formats.tosa.samples import block, document, operator, tensor
from tests.support import selection, verify
from tosa_verify import pipeline, repairing
from tosa_verify.errors import TosaVerifyError

CHAIN = constant_cast("dense<0.1>", "2xf64", "2xf32")


@pytest.mark.parametrize(("mark", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_untouched_text_stays(mark, newline):
    before = """// größe: f64
!wide = tensor<2xf64>
#tenth = dense<0.1> : !wide
func.func @main(%x: tensor<2xf32> {a.b = 1} loc("x")) -> tensor<2xf32> {
	%c = tosa.const   values(#tenth) {my.tag} : () -> !wide loc("c")  // the constant
	%y = tosa.cast %c : (!wide) -> tensor<2xf32> loc("y") // the cast
	%gone = tosa.cast %c : (!wide) -> tensor<2xf32>
	%z = "tosa.add"( %gone,%y ) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
	return %z : tensor<2xf32>
}"""
    after = (
        before.replace(
            "(#tenth) {my.tag} : () -> !wide", "(dense<1.000000e-01> : tensor<2xf32>) {my.tag} : () -> tensor<2xf32>"
        )
        .replace('%y = tosa.cast %c : (!wide) -> tensor<2xf32> loc("y")', "")
        .replace("\t%gone = tosa.cast %c : (!wide) -> tensor<2xf32>\n", "")
        .replace("%gone,%y", "%c,%c")
    )
    assert fix(mark + before.replace("\n", newline)).text == mark + after.replace("\n", newline)


def test_a_use_in_an_unknown_syntax_follows_the_fix():
    loop = "  scf.for %i = %y to %y step %y {\n    my.use %i, %y\n  }\n"
    assert loop.replace("%y", "%c") in fix(CHAIN.replace("  return", loop + "  return")).text


def test_a_generic_function_has_its_type_changed():
    graph = mlir(""""func.func"() <{function_type = (<2xi64>) -> <2xi64>, sym_name = "main"}> ({
^bb0(%x: <2xi64>):
  "func.return"(%x) : (<2xi64>) -> ()
}) : () -> ()""")
    assert fix(graph, unsafe=True).text == graph.replace("i64", "i32")


def json_chain(wide):
    operators = [operator("CONST", [], ["c"]), operator("ADD", ["x", "y" if wide else "c"], ["sum"])]
    data = struct.pack("<2d" if wide else "<2f", 0.1, 0.2)
    tensors = [tensor("x"), tensor("c", type="FP64" if wide else "FP32", data=list(data)), tensor("sum")]
    if wide:
        operators.insert(1, operator("CAST", ["c"], ["y"]))
        tensors.append(tensor("y"))
    return document(block("main", operators, tensors, ["x"], ["sum"]))


@pytest.mark.parametrize(
    "save",
    [
        lambda graph: json.dumps(graph).encode(),
        lambda graph: json.dumps(graph, separators=",:", sort_keys=True).encode(),
        lambda graph: json.dumps(graph, indent=2).replace("\n", "\r\n").encode("utf-8-sig"),
        lambda graph: re.sub(r'"(\w+)":', r"\1:", "// a comment\n" + json.dumps(graph, indent="\t")).encode(),
    ],
)
def test_json_is_edited_as_it_was_saved(save):
    assert fix(save(json_chain(wide=True))).data == save(json_chain(wide=False))


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be", "utf-32"])
def test_json_in_a_wide_encoding_is_written_back_as_utf_8(encoding):
    wide, narrow = (json.dumps(json_chain(wide=wide)).replace("sum", "größe") for wide in (True, False))
    assert fix(wide.encode(encoding)).data == narrow.encode()


def test_a_json_output_keeps_its_name():
    graph = json_chain(wide=True)
    graph["regions"][0]["blocks"][0]["outputs"] = ["y", "sum"]
    main = json.loads(fix(json.dumps(graph)).text)["regions"][0]["blocks"][0]
    assert main["outputs"] == ["y", "sum"]
    assert main["operators"] == [operator("CONST", [], ["y"]), operator("ADD", ["x", "y"], ["sum"])]


def test_json_gains_operators_and_tensors_and_has_its_attributes_narrowed():
    def bounds(code):
        low, high = (list(struct.pack(code, bound).ljust(8, b"\0")) for bound in (-1, 6))
        return {"min_val": low, "max_val": high, "nan_mode": "IGNORE"}

    operators = [
        operator("CONST", [], ["three"]),
        operator("CONST_SHAPE", [], ["size"]),
        operator("CLAMP", ["x"], ["low"], **bounds("<d")),
        operator("POW", ["low", "three"], ["cube"]),
        operator("RESHAPE", ["cube", "size"], ["out"]),
    ]
    tensors = [tensor(name, type="FP64") for name in ("x", "low", "cube", "out")]
    tensors.append(tensor("three", [1], "FP64", data=list(struct.pack("<d", 3))))
    shapes = [{"name": "size", "rank": 1, "data": [255] * 8}]
    fixed = fix(json.dumps(document(block("main", operators, tensors, ["x"], ["out"], shapes=shapes))), unsafe=True)
    main = json.loads(fixed.text)["regions"][0]["blocks"][0]
    assert main["operators"][1:5] == [
        operator("CLAMP", ["x"], ["low"], **bounds("<f")),
        operator("CONST", [], ["fixed_i8"]),
        operator("MUL", ["low", "low", "fixed_i8"], ["fixed_f32"]),
        operator("MUL", ["fixed_f32", "low", "fixed_i8"], ["cube"]),
    ]
    assert tensor("fixed_i8", [1], "INT8", data=[0]) in main["tensors"]
    assert (main["shapes"], fixed.left) == ([{"name": "size", "rank": 1, "data": [2] + [0] * 7}], [])


def test_an_output_that_stays_wide_does_not_stop_a_json_fix():
    tensors = [tensor("c", type="INT64", data=[0] * 16), tensor("y", type="FP64")]
    main = block("main", [operator("CONST", [], ["c"]), operator("CAST", ["c"], ["y"])], tensors, [], ["y"])
    assert set(fix(json.dumps(document(main))).left) == {"type/f64"}


@pytest.mark.parametrize(("half", "offered"), [((1 << 30) - 1, "safe"), (1 << 30, "none")])
def test_a_size_that_json_cannot_hold_is_not_offered(half, offered):
    tensors = [tensor("x", (half,), "INT8"), tensor("y", (-1,), "INT8")]
    graph = document(block("main", [operator("CONCAT", ["x", "x"], ["y"], axis=0)], tensors, ["x"], ["y"]))
    found = verify(json.dumps(graph), "--level none").diagnostics
    assert {each.fix for each in found} == {offered}
    assert any("past the 32 bits" in each.help for each in found) == (offered == "none")


def test_a_json_variable_is_still_written():
    graph = json_chain(wide=True)
    main = graph["regions"][0]["blocks"][0]
    main["tensors"][-1]["variable"] = True
    main = json.loads(fix(json.dumps(graph), "--extension variable").text)["regions"][0]["blocks"][0]
    write = {**operator("VARIABLE_WRITE", ["c"], ["y"]), "op": "IDENTITY"}
    assert main["operators"][1:] == [write, operator("ADD", ["x", "y"], ["sum"])]


def test_the_diff_is_unified():
    assert fix(CHAIN).diff == mlir("""--- graph
+++ graph
@@ -1,5 +1,4 @@
 func.func @main() -> <2xf32> {
-  %c = const dense<0.1> : <2xf64>
-  %y = tosa.cast %c : (<2xf64>) -> <2xf32>
-  return %y : <2xf32>
+  %c = const dense<1.000000e-01> : <2xf32>
+  return %c : <2xf32>
 }
""")


def test_the_diff_clips_weights():
    size = 5000
    text = constant_cast(f'dense<"0x{"0123456789ABCD3F" * size}">', f"{size}xf64", f"{size}xf32")
    tensors = [tensor("c", [size], "FP64", data=[1] * 8 * size), tensor("y", [size])]
    main = block("main", [operator("CONST", [], ["c"]), operator("CAST", ["c"], ["y"])], tensors, [], ["y"])
    for graph, shown in ((text, f"() -> tensor<{size}xf32>"), (json.dumps(document(main), indent=1), '"FP32"')):
        diff = fix(graph).diff
        assert len(diff) < 2000
        assert any(line.startswith("+") and shown in line for line in diff.splitlines())


def save(path):
    repairing.fix_file(pipeline.Job("graph", str(path), selection()), str(path))


def test_saving_keeps_the_mode_and_follows_a_link(tmp_path):
    real, link = tmp_path / "real.mlir", tmp_path / "link.mlir"
    real.write_text(CHAIN)
    real.chmod(0o640)
    link.symlink_to(real)
    save(link)
    assert (real.read_text(), real.stat().st_mode & 0o777, link.is_symlink()) == (fix(CHAIN).text, 0o640, True)
    assert sorted(tmp_path.iterdir()) == [link, real]


@pytest.mark.parametrize(
    ("failure", "raised", "words"),
    [(OSError(errno.ENOSPC, "No space left"), TosaVerifyError, "No space left"), (KeyboardInterrupt(), None, None)],
)
def test_a_failed_save_leaves_the_original_and_nothing_else(tmp_path, monkeypatch, failure, raised, words):
    def fail(descriptor):
        raise failure

    path = tmp_path / "graph.mlir"
    path.write_text(CHAIN)
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(raised or KeyboardInterrupt, match=words):
        save(path)
    assert (path.read_text(), list(tmp_path.iterdir())) == (CHAIN, [path])


def test_weights_are_streamed(tmp_path):
    size = 1 << 22
    weights = f'  %w = const dense<"0x{"0000803F" * size}"> : <{size}xf32>\n  return'
    path = tmp_path / "graph.mlir"
    path.write_text(CHAIN.replace("  return", mlir(weights)))
    fix(CHAIN)
    tracemalloc.start()
    save(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 * size
    assert verify(path.read_bytes()).status == "pass"


def test_a_malformed_chain_is_left_alone():
    graph = CHAIN.replace("tosa.cast %c : (tensor<2xf64>)", "tosa.cast %c : (tensor<3xf64>)")
    report = repairing.preview_fixes(pipeline.Job("graph", graph.encode(), selection()), unsafe=True)
    assert (report.fixes, report.diff) == ((), "")


def test_findings_with_no_fix_do_not_start_the_planner():
    graph = mlir(
        "func.func @main(%x: <2xf32>) -> <3xf32> {\n%y = tosa.abs %x : (<2xf32>) -> <3xf32>\nreturn %y : <3xf32>}"
    )
    program = f"import sys, tests.support as s; print(s.verify({graph!r}).status, 'numpy' in sys.modules)"
    root = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
    assert subprocess.check_output([sys.executable, "-c", program], cwd=root, text=True).split() == ["fail", "False"]
