"""Random graphs give the same bits before and after safe fixes, as numpy computes them."""

import json
import math
import struct
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.fixes.support import fix, graph_of, mlir
from tests.formats.tosa.samples import block, document, operator, tensor
from tosa_verify.graph import arrays, dtypes, elements

DTYPES = {"f64": "<f8", "f32": "<f4", "f16": "<f2", "i64": "<i8", "i32": "<i4", "i16": "<i2", "i8": "i1", "bool": "?"}
JSON_TYPES = {element: element.replace("f", "FP").replace("i", "INT").upper() for element in DTYPES}
SIZE = 3
# Just off the halfway points of f32, f16, bf16 and the integers, where rounding twice goes wrong.
HALFWAY = [x + step * 2.0**-40 for x in (1 + 2**-24, 1 + 2**-11, 1 + 2**-8, 0.5, 2.5, 126.5) for step in (-1, 0, 1)]
EDGES = [math.nan, math.inf, -math.inf, 0.0, -0.0, 5e-324, 1e-45, 2.0**-150, 6e-8, 65519.99, 1e300, 2.0**31, 0.1]
FLOATS = st.one_of(st.sampled_from(HALFWAY + EDGES), st.floats(), st.floats(width=32), st.floats(width=16))
INTEGERS = st.one_of(st.integers(-300, 300), st.sampled_from([2**31 - 1, -(2**31), 2**31, 2**24 + 1, -(2**63)]))
QUICK = settings(derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))


class UndefinedError(Exception):
    pass


def cast(array, element):
    dtype = np.dtype(DTYPES[element])
    if array.dtype.kind == "f" and dtype.kind == "i":
        if np.isnan(array).any():
            raise UndefinedError
        least, greatest = np.iinfo(dtype).min, np.iinfo(dtype).max
        return np.array([min(max(round(min(max(x, -1e19), 1e19)), least), greatest) for x in array.tolist()], dtype)
    return array.astype(dtype)


def run(text, inputs):
    functions = {function.name: function for function in graph_of(text).functions}

    def call(function, arguments):
        values = dict(zip(function.inputs, arguments, strict=True))
        for each in function.operators:
            operands, (result,) = [values[value] for value in each.operands], each.results
            element = result.type.element
            values[result] = {
                "CONST": lambda a=each, e=element: np.array(elements.expand(a.attributes["values"]), DTYPES[e]),
                "CAST": lambda x, e=element: cast(x, e),
                "func.call": lambda *xs, a=each: call(functions[a.attributes["callee"]], xs)[0],
                "IDENTITY": np.copy,
                "REVERSE": np.flip,
                "SELECT": np.where,
                "ADD": np.add,
                "GREATER": np.greater,
                "EQUAL": np.equal,
                "LOGICAL_NOT": np.logical_not,
            }[each.name](*operands)
            assert values[result].dtype == DTYPES[element]
        return [values[value] for value in function.outputs]

    with np.errstate(all="ignore"):
        return [(array.dtype, array.tobytes()) for array in call(functions["main"], inputs)]


@st.composite
def programs(draw):
    """Steps of (operator, operands, element, numbers). The first three values are inputs."""
    steps = [("INPUT", (), element, None) for element in ("f32", "i32", "bool")]
    for _ in range(draw(st.integers(2, 9))):
        kind = draw(st.sampled_from([*["CAST"] * 5, "CONST", "REVERSE", "CALL", "SELECT", "GREATER", "EQUAL", "ADD"]))
        first = len(steps) - 1 - draw(st.integers(0, min(len(steps) - 1, 4)))
        element = steps[first][2]
        second = draw(st.sampled_from([index for index, step in enumerate(steps) if step[2] == element]))
        if kind == "CONST" or len(steps) == 3 or element == "bool" != kind != "CAST":
            element = draw(st.sampled_from(["f64", "f64", "i64"]))
            written = draw(st.lists(FLOATS if element == "f64" else INTEGERS, min_size=SIZE, max_size=SIZE))
            steps.append(("CONST", (), element, (draw(st.sampled_from(["splat", "list", "hex", "blob"])), written)))
        elif kind == "CAST":
            choices = [*DTYPES, "f32", "f32", "i32"] if element.endswith("64") else ["f64", "f64", "i64"]
            steps.append((kind, (first,), draw(st.sampled_from(choices)), None))
        else:
            operands = {"SELECT": (2, first, second), "REVERSE": (first,), "CALL": (first,)}.get(kind, (first, second))
            steps.append((kind, operands, "bool" if kind in ("GREATER", "EQUAL") else element, None))
    used = {index for step in steps for index in step[1]}
    return steps, [index for index in range(3, len(steps)) if index not in used or draw(st.integers(0, 9)) == 0]


def as_mlir(steps, outputs):
    def types(indices):
        return ", ".join(f"<{SIZE}x{steps[index][2].replace('bool', 'i1')}>" for index in indices)

    lines, functions, blobs = [], [], []
    for index, (kind, operands, element, constant) in enumerate(steps[3:], 3):
        uses, type = ", ".join(f"%{each}" for each in operands), types([index])
        if constant:
            data = np.array(constant[1], DTYPES[element])
            items = [f"0x{bits:016X}" for bits in data.view("<u8").tolist()]
            blobs.append(f'b{index}: "0x08000000{data.tobytes().hex()}"')
            bodies = {"splat": items[0], "list": f"[{', '.join(items)}]", "hex": f'"0x{data.tobytes().hex()}"'}
            literal = f"dense<{bodies[constant[0]]}>" if constant[0] in bodies else f"dense_resource<b{index}>"
            lines.append(f"%{index} = const {literal} : {type}")
        elif kind == "CALL":
            functions.append(f"func.func private @f{index}(%a: {type}) -> {type} {{\n  return %a : {type}\n}}")
            lines.append(f"%{index} = call @f{index}({uses}) : ({type}) -> {type}")
        else:
            axis = " {axis = 0 : i32}" * (kind == "REVERSE")
            lines.append(f"%{index} = tosa.{kind.lower()} {uses}{axis} : ({types(operands)}) -> {type}")
    arguments = ", ".join(f"%{index}: {types([index])}" for index in range(3))
    lines.append(f"return {', '.join(f'%{index}' for index in outputs)} : {types(outputs)}")
    main = f"func.func @main({arguments}) -> ({types(outputs)}) {{\n  " + "\n  ".join(lines) + "\n}"
    return mlir("\n".join([main, *functions, f"{{-# dialect_resources: {{builtin: {{{', '.join(blobs)}}}}} #-}}"]))


def as_json(steps, outputs, indent):
    tensors, operators = [], []
    for index, (kind, operands, element, constant) in enumerate(steps):
        data = {"data": list(np.array(constant[1], DTYPES[element]).tobytes())} if constant else {}
        tensors.append(tensor(f"t{index}", [SIZE], JSON_TYPES[element], **data))
        if kind != "INPUT":
            operators.append(operator(kind.replace("CALL", "IDENTITY"), [f"t{i}" for i in operands], [f"t{index}"]))
    main = block("main", operators, tensors, ["t0", "t1", "t2"], [f"t{index}" for index in outputs])
    return json.dumps(document(main), indent=indent)


@settings(QUICK, max_examples=120)
@given(programs(), st.lists(FLOATS, min_size=SIZE, max_size=SIZE), st.sampled_from(["mlir", "mlir", None, 2]))
def test_safe_fixes_keep_every_bit(program, floats, form):
    text = as_mlir(*program) if form == "mlir" else as_json(*program, indent=form)
    with np.errstate(all="ignore"):
        inputs = [np.array(floats, "<f4"), np.array([2**31 - 1, -200, 2**24 + 1], "<i4"), np.array([1, 0, 1], bool)]
    fixed = fix(text)
    fix(text, unsafe=True)
    if form != "mlir":
        json.loads(fixed.text)
    try:
        expected = run(text, inputs)
    except UndefinedError:
        return
    assert run(fixed.text, inputs) == expected


@settings(QUICK, max_examples=40)
@given(
    st.lists(FLOATS.filter(lambda x: x == x), min_size=SIZE, max_size=SIZE),
    st.lists(st.sampled_from(["REVERSE", "CALL", "IDENTITY"]), max_size=3),
    st.sampled_from(["splat", "list", "hex", "blob"]),
    st.sampled_from(["f32", "f16", "i32", "i8", "bool"]),
)
def test_every_chain_from_a_constant_to_a_cast_loses_its_f64(floats, movers, form, element):
    steps = [*(("INPUT", (), each, None) for each in ("f32", "i32", "bool")), ("CONST", (), "f64", (form, floats))]
    steps += [(kind, (3 + index,), "f64", None) for index, kind in enumerate(movers)]
    steps.append(("CAST", (len(steps) - 1,), element, None))
    text, inputs = as_mlir(steps, [len(steps) - 1]), [None] * 3
    fixed = fix(text)
    assert (fixed.left, "CAST" in fixed.operators) == ([], False)
    assert run(fixed.text, inputs) == run(text, inputs)


def nearest(number, mantissa_bits, least_exponent):
    """In exact arithmetic."""
    exponent = max(abs(number).numerator.bit_length() - abs(number).denominator.bit_length(), least_exponent)
    unit = Fraction(2) ** (exponent - mantissa_bits)
    return round(number / unit) * unit


@settings(QUICK, max_examples=200)
@given(st.one_of(st.sampled_from([*HALFWAY, 1e-40]), st.floats(-1e38, 1e38), st.integers(-(2**63), 2**63 - 1)))
def test_bf16_and_f32_round_once(number):
    for element, mantissa_bits in (("bf16", 7), ("f32", 23)):
        expected = nearest(Fraction(number), mantissa_bits, -126)
        data = arrays.encode(element, arrays.convert_piece(np.array([number]), element))
        assert dtypes.decode(element, data, 8 * len(data))[0] == expected


@pytest.mark.parametrize(
    ("number", "element", "expected"),
    [
        (2**60 + 2**36 + 1, "f32", struct.pack("<f", 2.0**60 + 2.0**37)),
        (np.uint64(2**63 + 2**55 + 1), "bf16", b"\x01\x5f"),
        (5 + 2**-30, "fp4e2m1", b"\x07"),
        (3.4e38, "bf16", b"\x80\x7f"),
        (-math.inf, "bf16", b"\x80\xff"),
        (-0.0, "bf16", b"\x00\x80"),
        (448.0, "fp8e4m3", b"\x7e"),
        (1.0625 + 2**-30, "fp8e4m3", b"\x39"),
        (1e30, "i64", struct.pack("<q", 2**63 - 1)),
        (-2, "i48", b"\xfe" + b"\xff" * 5),
    ],
)
def test_casts_at_the_edges(number, element, expected):
    assert arrays.encode(element, arrays.convert_piece(np.array([number]), element)) == expected
