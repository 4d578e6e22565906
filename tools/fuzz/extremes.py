"""Inputs that a fuzzer is too slow to find: those past a stated limit, and small ones that stand for much work."""

from __future__ import annotations

import json
import struct
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from tosa_verify.formats.io import limits
from tosa_verify.formats.tosa.binary.encoder import to_bytes as write
from tosa_verify.rulebook import documents
from tosa_verify.rulebook.language import compiler

HUGE = "1000000x1000000"
SHARERS = 2000
SHARED_ELEMENTS = 1 << 20


class Extreme(NamedTuple):
    graph: Callable[[], str | bytes]
    expected: str
    """Some words of the report."""
    rules: str | None = None


def function(lines: Iterable[str], arguments: str = "", name: str = "main") -> str:
    return "".join([f"func.func @{name}({arguments}) {{\n", *(f"  {line}\n" for line in lines), "  return\n}\n"])


def constant(name: str, literal: str, type: str) -> str:
    return f'%{name} = "tosa.const"() <{{values = {literal} : {type}}}> : () -> {type}'


def binary(result: str, op: str, first: str, second: str, type: str) -> str:
    return f"%{result} = tosa.{op} %{first}, %{second} : ({type}, {type}) -> {type}"


def document(*blocks: dict[str, Any]) -> dict[str, Any]:
    return {"version": {"_major": 1, "_minor": 0}, "regions": [{"name": b["name"], "blocks": [b]} for b in blocks]}


def _both_forms(name: str, make: Callable[[], dict[str, Any]], expected: str) -> dict[str, Extreme]:
    return {
        f"{name}, JSON": Extreme(lambda: json.dumps(make()), expected),
        f"{name}, flatbuffer": Extreme(lambda: write(make()), expected),
    }


def _nested_blocks(depth: int) -> dict[str, Any]:
    def branch(to: int) -> dict[str, Any]:
        names = {"then_graph": str(to), "else_graph": str(to)}
        return {"op": "COND_IF", "attribute_type": "CondIfAttribute", "attribute": names}

    return document(*({"name": str(level), "operators": [branch(level + 1)]} for level in range(depth)))


def _many_json_operators(count: int) -> str:
    operators = '{"op":"ABS","inputs":["x"],"outputs":["y"]},' * count
    return json.dumps(document({"name": "main", "operators": ["HERE"]})).replace('"HERE"', operators[:-1])


def _many_flatbuffer_operators(count: int) -> bytes:
    operator = {"op": "ABS", "inputs": ["x"], "outputs": ["y"]}
    return write(document({"name": "main", "operators": [operator] * count}))


def _shared_resource(element: str, user: str, step: int = 0) -> str:
    """Each constant has `step` elements fewer than the last."""
    lines = []
    for number in range(SHARERS):
        type = f"tensor<{SHARED_ELEMENTS - number * step}x{element}>"
        lines += [
            constant(f"c{number}", "dense_resource<all>", type),
            f"%r{number} = tosa.cast %c{number} : ({type}) -> {type.replace('64>', '32>')}"
            if user == "cast"
            else binary(f"r{number}", user, f"c{number}", f"c{number}", type),
        ]
    digits = {"i32": "01000000", "f32": "0000803F", "f64": "000000000000F03F", "i64": "01" + "00" * 7, "i4": "01"}[
        element
    ]
    resources = f'{{-# dialect_resources: {{builtin: {{all: "0x08000000{digits * SHARED_ELEMENTS}"}}}} #-}}'
    return function(lines) + resources


def _shared_alias() -> str:
    ones = [1] * (SHARED_ELEMENTS // 4)
    type = f"tensor<{len(ones)}xi32>"
    uses = (f'%c{n} = "tosa.const"() <{{values = #all}}> : () -> {type}' for n in range(SHARERS))
    return f"#all = dense<{ones}> : {type}\n{function(uses)}"


def _shared_blob(step: int) -> bytes:
    """Each constant starts `step` bytes after the last."""
    size = 4 * SHARED_ELEMENTS
    tensors: list[dict[str, Any]] = [{"name": "all", "type": "INT8", "data": b"\1\0\0\0" * 2 * SHARED_ELEMENTS}]
    operators: list[dict[str, Any]] = []
    for number in range(SHARERS):
        name, result, type = f"c{number}", f"r{number}", {"type": "INT32", "shape": [SHARED_ELEMENTS]}
        tensors += [{"name": name, **type, "offset": size + number * step, "size": size}, {"name": result, **type}]
        operators += [{"op": "CONST", "outputs": [name]}, {"op": "INTDIV", "inputs": [name, name], "outputs": [result]}]
    return write(document({"name": "main", "tensors": tensors, "operators": operators}))


def _huge_operands(literal: str) -> str:
    """Every kind of rule that reads a constant, on one of 10^12 elements."""
    integers, floats, rows = f"tensor<{HUGE}xi32>", f"tensor<{HUGE}xf32>", f"tensor<{HUGE}x1xf32>"
    lines = [
        constant(name, literal.replace("N", number), type)
        for name, number, type in (("i", "1", integers), ("f", "2.0", floats))
    ]
    lines += [binary(op, op, "i", "i", integers) for op in ("add", "intdiv", "logical_left_shift")]
    lines += [
        binary("power", "pow", "f", "f", floats),
        binary("whole", "pow", "y", "f", floats),
        f"%cast = tosa.cast %i : ({integers}) -> {floats}",
        f"%flipped = tosa.reverse %cast {{axis = 0 : i32}} : ({floats}) -> {floats}",
        binary("flipped_power", "pow", "flipped", "flipped", floats),
        f"%gathered = tosa.gather %x, %i : ({rows}, {integers}) -> {rows}",
        f"%scattered = tosa.scatter %x, %i, %x : ({rows}, {integers}, {rows}) -> {rows}",
    ]
    return function(lines, f"%x: {rows}, %y: {floats}")


def _huge_casts(literal: str, kind: str) -> str:
    wide, narrow = f"tensor<{HUGE}x{kind}64>", f"tensor<{HUGE}x{kind}32>"
    casts = [f"%{name}_cast = tosa.cast %{name} : ({wide}) -> {narrow}" for name in ("c", "sum")]
    return function([constant("c", literal, wide), binary("sum", "add", "c", "c", wide), *casts])


def _folded_chain() -> str:
    type = "tensor<256x256xi32>"
    lines = [constant("c0", "dense<1>", type)]
    for n in range(SHARERS):
        lines += [f"%c{n + 1} = tosa.reverse %c{n} {{axis = 0 : i32}} : ({type}) -> {type}"]
        lines += [binary(f"r{n}", "intdiv", "x", f"c{n + 1}", type)]
    return function(lines, f"%x: {type}")


def _sums_of_splats() -> str:
    type = "tensor<256x256xi32>"
    pairs = (
        (constant(f"c{n}", f"dense<{n}>", type), binary(f"r{n}", "add", f"c{n}", f"c{n}", type)) for n in range(SHARERS)
    )
    return function(line for pair in pairs for line in pair)


def _many_inputs(count: int) -> str:
    type = "tensor<1xf64>"
    return function([], ", ".join(f"%a{n}: {type}" for n in range(count)))


def _wide_concat(count: int) -> str:
    type, names = "tensor<1xi32>", ", ".join(f"%c{n}" for n in range(count))
    joined = f"tensor<{count}xi32>"
    concat = f"%all = tosa.concat {names} {{axis = 0 : i32}} : ({', '.join([type] * count)}) -> {joined}"
    return function(
        [
            *(constant(f"c{n}", "dense<1>", type) for n in range(count)),
            concat,
            binary("r", "intdiv", "all", "all", joined),
        ]
    )


def _many_sizes() -> str:
    count, type = 10 * SHARERS, "tensor<?x2xi8>"
    shape = f"!tosa.shape<{count}>"
    lines = [
        f"%s = tosa.const_shape {{values = dense<{1 << 62}> : tensor<{count}xindex>}} : () -> {shape}",
        f"%y = tosa.reshape %x, %s : ({type}, {shape}) -> tensor<*xi8>",
    ]
    return function(lines, f"%x: {type}")


def _shared_scales() -> str:
    scales = ["0.5"] * (SHARED_ELEMENTS // 32)
    type = f"tensor<{len(scales)}x!q>"
    lines = (f"%r{n} = tosa.identity %x : ({type}) -> {type}" for n in range(SHARERS))
    return f"!q = !quant.uniform<i8:f32:0, {{{', '.join(scales)}}}>\n{function(lines, f'%x: {type}')}"


def _long_shared_name() -> bytes:
    name = "n" * limits.MAX_NAME_LENGTH
    reads = [{"op": "ABS", "inputs": [name], "outputs": ["y"]}, *[{}] * (5 * SHARERS - 1)]
    data = bytearray(write(document({"name": name, "operators": reads})))
    vector = data.index(struct.pack("<I", len(reads))) + 4
    (first,) = struct.unpack_from("<I", data, vector)
    struct.pack_into(f"<{len(reads)}I", data, vector, *range(first, first - 4 * len(reads), -4))
    return bytes(data) + bytes(1 << 19)


def _rule(expression: str, expected: str, more: str = "") -> Extreme:
    rules = f'format: 1\nop: ABS\n{more}\nchecks:\n  - {{id: mine, message: no, require: "{expression}"}}\n'
    type = "tensor<2xi32>"
    return Extreme(lambda: function([f"%y = tosa.abs %x : ({type}) -> {type}"], f"%x: {type}"), expected, rules)


def _chain(first: str, step: str, length: int) -> str:
    return f"let:\n  a0: '{first}'\n" + "".join(f"  a{n + 1}: '{step.replace('@', f'a{n}')}'\n" for n in range(length))


_LONG_NAME = "n" * (limits.MAX_NAME_LENGTH + 1)
_TOO_MANY = limits.MAX_OPERATORS + 1
_ALIASES = "example:\n  a0: &a0 [x, x]\n" + "".join(f"  a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(25))

LARGE = {
    "operators, MLIR": Extreme(
        lambda: function(f"%{n + 1} = tosa.abs %{n} : (tensor<2xf32>) -> tensor<2xf32>" for n in range(_TOO_MANY)),
        "more operators than the limit",
    ),
    "operators with no result, MLIR": Extreme(lambda: function(['"a.b"() : () -> ()'] * _TOO_MANY), "more operators"),
    "operators, JSON": Extreme(lambda: _many_json_operators(_TOO_MANY), "more operators than the limit"),
    "operators, flatbuffer": Extreme(lambda: _many_flatbuffer_operators(_TOO_MANY), "more operators than the limit"),
    "objects, JSON": Extreme(lambda: f'{{"version": {{"_major": 1}}, "a": [{"{}," * 40_000_000}{{}}]}}', "objects"),
    "text, MLIR": Extreme(lambda: "module {" + " " * limits.MAX_TEXT_BYTES, "past the limit"),
    "text, JSON": Extreme(lambda: '{"_major": "' + "a" * limits.MAX_TEXT_BYTES, "besides its arrays"),
    "20,000 failing inputs": Extreme(lambda: _many_inputs(20_000), "type/f64"),
}
"""Those that take too long to make for a test."""

SMALL = {
    "nesting, MLIR": Extreme(lambda: function(['"tosa.op"() ({'] * 100_000), "regions nest deeper"),
    **_both_forms("nesting", lambda: _nested_blocks(limits.MAX_REGION_DEPTH + 2), "nested more than"),
    "brackets, MLIR": Extreme(lambda: function(["tosa.op {a = " + "[" * 100_000]), "brackets nest deeper"),
    "brackets, JSON": Extreme(lambda: '{"_major": ' + "[" * 100_000, "nested far more deeply"),
    "rank, MLIR": Extreme(lambda: function([], f"%x: tensor<{'1x' * 100_000}i8>"), "rank is past the limit"),
    **_both_forms("rank", lambda: document({"name": "main", "tensors": [{"shape": [1] * 60_000}]}), "ranks up to"),
    "name, MLIR": Extreme(lambda: function([], name=_LONG_NAME), "longer than the limit"),
    **_both_forms("name", lambda: document({"name": _LONG_NAME}), "at most 65,536"),
    "one long name in many messages": Extreme(_long_shared_name, "graph/undefined"),
    "splat": Extreme(lambda: _huge_operands("dense<N>"), "scatter/duplicate-index"),
    "sparse": Extreme(lambda: _huge_operands("sparse<[[999999, 999999]], [N]>"), "the divisor is 0"),
    "splat of f64": Extreme(lambda: _huge_casts("dense<0.1>", "f"), "type/f64"),
    "sparse of i64": Extreme(lambda: _huge_casts("sparse<[[9, 9]], [5]>", "i"), "type/i64"),
    "sums of splats": Extreme(_sums_of_splats, "passes"),
    "folded constants": Extreme(_folded_chain, "passes"),
    "wide CONCAT": Extreme(lambda: _wide_concat(5 * SHARERS), "level/max-tensor-list-size"),
    "RESHAPE to many sizes": Extreme(_many_sizes, "level/max-log2-size"),
    "shared scales": Extreme(_shared_scales, "quant"),
    "shared alias": Extreme(_shared_alias, "passes"),
    "shared resource, INTDIV": Extreme(lambda: _shared_resource("i32", "intdiv"), "passes"),
    "shared resource, POW": Extreme(lambda: _shared_resource("f32", "pow"), "passes"),
    "shared resource, f64": Extreme(lambda: _shared_resource("f64", "add"), "type/f64"),
    "shared resource, i64": Extreme(lambda: _shared_resource("i64", "add"), "type/i64"),
    "shared resource, f64 CAST": Extreme(lambda: _shared_resource("f64", "cast"), "type/f64"),
    "shared resource, i64 CAST": Extreme(lambda: _shared_resource("i64", "cast"), "type/i64"),
    "shared resource, i4": Extreme(lambda: _shared_resource("i4", "add"), "i4"),
    "shared resource, many lengths": Extreme(lambda: _shared_resource("i32", "intdiv", step=1), "overlap"),
    "shared blob": Extreme(lambda: _shared_blob(0), "passes"),
    "overlapping blobs": Extreme(lambda: _shared_blob(4), "overlap"),
    "YAML size": _rule("true", "larger than the limit", "#" * documents.MAX_FILE_BYTES),
    "YAML depth": _rule("true", "32 levels", "example: " + "[\n" * 400_000),
    "YAML aliases": _rule("true", "aliases included", _ALIASES),
    "expression length": _rule("1 + " * compiler.MAX_LENGTH + "1", "characters"),
    "expression depth": _rule("-" * 1900 + "1", "levels"),
    "nested loops": _rule("[[1 for b in range(60000)] for a in range(60000)] == 1", "steps"),
    "long lists in a loop": _rule("[range(60000) for a in range(60000)] == 1", "steps"),
    "lists that double": _rule("a60 == a60", "steps", _chain("[1]", "[@, @]", 60)),
    "chain of names": _rule("a5000 == 1", "too deeply", _chain("1", "@ + 1", 5000)),
}
