"""Reads MLIR text from a string, and turns graphs into plain data that can be compared."""

import io

import pytest

from tosa_verify.errors import UnreadableError
from tosa_verify.formats.io.content import Content
from tosa_verify.formats.mlir.text import FORMAT
from tosa_verify.graph.constants import Constant

T = "tensor<2xf32>"


def content_of(text):
    return Content(io.BytesIO(text if isinstance(text, bytes) else text.encode()))


def read_all(text):
    return FORMAT.read(content_of(text))


def read(text):
    return read_all(text)[0]


def function(body, arguments=f"%x: {T}"):
    return f"func.func @main({arguments}) {{\n{body}\n  return\n}}\n"


def operators(body, arguments=f"%x: {T}"):
    return read(function(body, arguments)).functions[0].operators


def with_attribute(written):
    return function(f'"tosa.op"() {{a = {written}}} : () -> ()')


def attribute(written, trailer=""):
    return read(with_attribute(written) + trailer).functions[0].operators[0].attributes["a"]


def numbers(constant):
    return [number for chunk in constant.chunks() for number in chunk]


def refusal(text):
    with pytest.raises(UnreadableError) as caught:
        read(text)
    return caught.value


def faults(text):
    return [(fault.rule, dict(fault.details)) for fault in read(text).reader_findings]


def outline(graph):
    """All that a graph says, but for names and positions."""
    ids = {}

    def values(listed):
        return [(ids.setdefault(value, len(ids)), value.type) for value in listed]

    def plain(value):
        return (value.type, repr(numbers(value))) if isinstance(value, Constant) else str(value)

    def operator_outline(operator):
        attributes = {name: plain(value) for name, value in operator.attributes.items()}
        return operator.name, values(operator.operands), values(operator.results), attributes, len(operator.regions)

    blocks = [
        (block.name, values(block.inputs), list(map(operator_outline, block.operators)), values(block.outputs))
        for block in graph.blocks()
    ]
    return graph.version, blocks, [(fault.rule, str(fault.details)) for fault in graph.reader_findings]


GENERIC = """\
#start = loc("/src/model.py":7:0)
"builtin.module"() ({
  "tosa.variable"() <{sym_name = "a/b", type = f32, var_shape = dense<2> : tensor<1xindex>}> : () -> ()
  "func.func"() <{function_type = (tensor<2xf32>, tensor<i1>) -> tensor<2xf32>, sym_name = "main"}> ({
  ^bb0(%x: tensor<2xf32> loc(#start), %c: tensor<i1>):
    %0 = "tosa.const"() <{values = dense<[1.5, -2.0]> : tensor<2xf32>}> : () -> tensor<2xf32> loc(#start)
    %1 = "tosa.maximum"(%x, %0) <{nan_mode = #tosa.nan_mode<IGNORE>}> : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
    %2 = "tosa.transpose"(%1) <{perms = array<i32: 0>}> : (tensor<2xf32>) -> tensor<2xf32> loc(#start)
    %3 = "tosa.variable_read"() <{name = "a/b"}> : () -> tensor<2xf32>
    %4:2 = "tosa.while_loop"(%2, %c) ({
    ^bb0(%p: tensor<2xf32>, %q: tensor<i1>):
      "tosa.yield"(%q) : (tensor<i1>) -> ()
    }, {
    ^bb0(%p: tensor<2xf32>, %q: tensor<i1>):
      "tosa.yield"(%p, %q) : (tensor<2xf32>, tensor<i1>) -> ()
    }) : (tensor<2xf32>, tensor<i1>) -> (tensor<2xf32>, tensor<i1>)
    %5 = "tosa.cond_if"(%4#1, %3) ({
    ^bb0(%p: tensor<2xf32>):
      "tosa.yield"(%p) : (tensor<2xf32>) -> ()
    }, {
    ^bb0(%p: tensor<2xf32>):
      %6 = "func.call"(%p) <{callee = @other}> : (tensor<2xf32>) -> tensor<2xf32>
      "tosa.yield"(%6) : (tensor<2xf32>) -> ()
    }) : (tensor<i1>, tensor<2xf32>) -> tensor<2xf32>
    "tosa.variable_write"(%4#0) <{name = "a/b"}> : (tensor<2xf32>) -> ()
    "func.return"(%5) : (tensor<2xf32>) -> ()
  }) : () -> ()
  "func.func"() <{function_type = (tensor<2xf32>) -> tensor<2xf32>, sym_name = "other", sym_visibility = "private"}> ({
  }) : () -> ()
}) {tosa.fbs_version = "1.0.2d"} : () -> ()
"""

LLVM_22 = """\
!pair = tensor<2xf32>
module attributes {tosa.fbs_version = "1.0.2d"} {
  tosa.variable @"a/b" : tensor<2xf32>
  func.func @main(%x: tensor<2xf32> {a.b = ["x"]} loc(#start), %c: tensor<i1>) -> (!pair {a.c}) attributes {a.d} {
    %0 = "tosa.const"() <{values = dense_resource<w> : tensor<2xf32>}> : () -> tensor<2xf32> loc(#start)
    %1 = tosa.maximum %x, %0 {nan_mode = IGNORE} : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
    %2 = tosa.transpose %1 {perms = array<i32: 0>} : (tensor<2xf32>) -> !pair // a comment: (with) -> {-# and "
    %3 = tosa.variable_read @"a/b" : tensor<2xf32>
    %4:2 = tosa.while_loop (%p = %2, %q = %c) : (tensor<2xf32>, tensor<i1>) -> (tensor<2xf32>, tensor<i1>) {
      tosa.yield %q : tensor<i1>
    } do {
    ^bb0(%p: tensor<2xf32>, %q: tensor<i1>):
      tosa.yield %p, %q : tensor<2xf32>, tensor<i1>
    }
    %5 = tosa.cond_if %4#1 (%p = %3) : tensor<i1> (tensor<2xf32>) -> tensor<2xf32> {
    ^bb0(%p: tensor<2xf32>):
      tosa.yield %p : tensor<2xf32>
    } else {
    ^bb0(%p: tensor<2xf32>):
      %6 = func.call @other(%p) : (tensor<2xf32>) -> tensor<2xf32>
      tosa.yield %6 : tensor<2xf32>
    }
    tosa.variable_write @"a/b", %4#0 : tensor<2xf32>
    return %5 : tensor<2xf32>
  }
  func.func private @other(tensor<2xf32>) -> tensor<2xf32>
}
#start = loc("/src/model.py":7:0)
{-#
  dialect_resources: {
    builtin: {
      w: "0x040000000000C03F000000C0"
    }
  }
#-}
"""

LLVM_24 = (
    LLVM_22.replace("{nan_mode = IGNORE}", "nan_mode<IGNORE>")
    .replace("{perms = array<i32: 0>}", "perms([0])")
    .replace('"tosa.const"() <{values = dense_resource<w>', 'tosa.const  values(dense<"0x0000C03F000000C0">')
    .replace("tensor<2xf32>}> :", "tensor<2xf32>) :")
)
