"""What the binary form and the JSON form have in common."""

import json
import struct

import pytest

from tests.formats.tosa.samples import (
    block,
    document,
    model,
    numbers,
    operator,
    outline,
    read_binary,
    read_json,
    tensor,
)
from tests.support import rules_broken
from tosa_verify.errors import UnreadableError
from tosa_verify.formats.io.limits import MAX_RANK, MAX_REGION_DEPTH
from tosa_verify.graph.model import Scalar
from tosa_verify.graph.types import Type, shape_type


@pytest.fixture(params=[read_binary, read_json])
def read(request):
    return request.param


@pytest.fixture
def only(read):
    return lambda op, *tensors, **fields: (
        read(document(block("main", [op], tensors, **fields))).functions[0].operators[0]
    )


def faults(graph):
    return [(fault.rule, *fault.details.values()) for fault in graph.reader_findings]


def branching(name, target, **fields):
    return block(name, [operator("COND_IF", then_graph=target, else_graph=target)], **fields)


def test_both_forms_give_one_graph():
    assert outline(read_binary(model())) == outline(read_json(model()))


@pytest.mark.parametrize(
    ("op", "written", "expected"),
    [
        ("REVERSE", {}, {"axis": 0}),
        ("ARGMAX", {"axis": -1, "nan_mode": 2}, {"axis": -1, "nan_mode": "IGNORE"}),
        ("ARGMAX", {"nan_mode": "UNKNOWN"}, {"axis": 0, "nan_mode": "UNKNOWN"}),
        ("ARGMAX", {"nan_mode": 7}, {"axis": 0, "nan_mode": "7"}),
        ("RESIZE", {"mode": "NEAREST"}, {"mode": "NEAREST_NEIGHBOR"}),
        ("CONV2D", {"pad": [], "acc_type": "INT48"}, {"pad": (), "acc_type": "i48", "local_bound": False}),
        ("TRANSPOSE", {"perms": list(range(300))}, {"perms": tuple(range(300))}),
        (
            "CUSTOM",
            {"domain_name": "é", "implementation_attrs": [104]},
            {"domain_name": "é", "implementation_attrs": "h"},
        ),
    ],
)
def test_attributes(only, op, written, expected):
    assert only(operator(op, **written)).attributes == expected


def test_clamp_bounds_have_the_type_of_the_input(only):
    clamp = operator("CLAMP", ["x"], min_val=[0, 0xC0, 0, 0, 0, 0, 0, 0], max_val=[1])
    as_f16, as_i8 = (only(clamp, tensor("x", type=type)).attributes for type in ("FP16", "INT8"))
    assert (as_f16["min_val"], as_f16["max_val"]) == (Scalar(-2.0, "f16"), b"\1")
    assert (as_i8["min_val"], as_i8["max_val"]) == ((0, "i8"), (1, "i8"))


def test_equal_attributes_and_types_are_shared(read):
    operators = [operator("REVERSE", ["a"], ["b"], axis=1), operator("REVERSE", ["b"], ["a"], axis=1)]
    first, second = read(document(block("main", operators, [tensor("a"), tensor("b")]))).functions[0].operators
    assert first.attributes is second.attributes
    assert first.operands[0].type is second.operands[0].type


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"shape": [-1, 0, -2]}, Type("f32", (None, 0, -2))),
        ({"is_unranked": True}, Type("f32", None)),
        ({"type": 99}, Type("UNKNOWN_99", (2,))),
        ({"type": "SHAPE"}, shape_type(2)),
        ({"type": "SHAPE", "shape": []}, shape_type(0)),
        ({"type": "MXINT8", "scale_type": "FP8UE8M0", "block_shape": 32}, Type("bs32_fp8ue8m0_mxint8", (2,))),
        ({"scale_type": "FP8UE8M0"}, Type("bs0_fp8ue8m0_f32", (2,))),
    ],
)
def test_types(only, fields, expected):
    assert only(operator("ABS", ["x"]), tensor("x", **fields)).operands[0].type == expected


@pytest.mark.parametrize(
    ("type", "data", "expected"),
    [
        ("BOOL", [1, 0, 1], [1, 0, 1]),
        ("INT4", [33, 13], [1, 2, -3]),
        ("INT48", [1, 0, 0, 0, 0, 0, 253, 255, 255, 255, 255, 255], [1, -3]),
        ("FP4E2M1", [66, 13], [1, 2, -3]),
        ("FP6E2M3", [8, 68, 35, 8], [1, 2, -3, 1, 1]),
        ("BF16", [128, 63, 64, 192], [1, -3]),
        ("SHAPE", list(struct.pack("<2q", 5, -1)), [5, -1]),
    ],
)
def test_constants(only, type, data, expected):
    values = only(operator("CONST", [], ["c"]), tensor("c", [len(expected)], type, data=data)).attributes["values"]
    assert (numbers(values), values.bytes_needed, values.alignment) == (expected, len(data), 8)


def test_a_constant_without_data_is_empty(only):
    assert only(operator("CONST", [], ["c"]), tensor("c")).attributes["values"].blob.size == 0


def test_block_scaled_constant_has_its_scales(only):
    scaled = tensor("c", [64], "MXINT8", data=[64] * 64, scale_type="FP8UE8M0", block_shape=32, scale_data=[127, 128])
    values = only(operator("CONST", [], ["c"]), scaled).attributes["values"]
    assert (numbers(values), numbers(values.scales)) == ([1] * 64, [1, 2])


def test_operator_from_a_newer_schema(only):
    assert only({"op": 200, "attribute_type": 200, "attribute": {}}).name == "UNKNOWN_200"


def test_names_resolve_locally_then_outwards_then_to_nothing(read):
    inner = block("inner", [operator("ADD", ["outer", "own", "ghost", "ghost"])], [tensor("own")])
    main = branching("main", "inner", tensors=[tensor("outer"), tensor("own")], inputs=["outer", "own"])
    (main,) = read(document(main, inner)).functions
    then_region, else_region = main.operators[0].regions
    outer, own, ghost, again = then_region.operators[0].operands
    assert then_region is else_region
    assert outer is main.inputs[0]
    assert own is not main.inputs[1]
    assert ghost is again
    assert ghost.type is None


def test_regions_may_be_sibling_blocks(read):
    written = document(block("main", [operator("WHILE_LOOP", body_graph="body", cond_graph="test")]))
    written["regions"][0]["blocks"] += [block("body"), block("test")]
    (main,) = read(written).functions
    assert [region.name for region in main.operators[0].regions] == ["test", "body"]


def test_blocks_that_nothing_runs_are_private_functions(read):
    graph = read(document(block("leaf"), branching("spare", "leaf"), block("main")))
    assert [(each.name, each.is_private) for each in graph.functions] == [("main", False), ("spare", True)]


@pytest.mark.parametrize(
    ("blocks", "expected"),
    [
        ([block("main", tensors=[tensor("x"), tensor("x")])], ("graph/defined-twice", "x")),
        ([block("main", tensors=[tensor("x")], shapes=[{"name": "x"}])], ("graph/defined-twice", "x")),
        ([block("main"), block("main")], ("graph/defined-twice", "main")),
        ([branching("main", "gone")], ("graph/unknown-region", "gone")),
        ([branching("main", "a"), branching("a", "b"), branching("b", "a")], ("graph/recursion", "a")),
        ([block("main"), branching("a", "a")], ("graph/recursion", "a")),
        (
            [block("main", [{**operator("ADD"), "op": "REVERSE"}])],
            ("operator/attribute-table", "ReverseAttribute", "AddAttribute"),
        ),
    ],
)
def test_faults(read, blocks, expected):
    assert faults(read(document(*blocks))) == [expected]


def test_one_empty_attribute_table_is_as_good_as_another_or_none(read):
    assert faults(read(document(block("main", [{**operator("ADD"), "op": "SUB"}, {"op": "ADD"}])))) == []


@pytest.mark.parametrize(
    ("reader", "writer"),
    [
        (operator("VARIABLE_READ", ["v"], ["x"]), operator("VARIABLE_WRITE", ["x"], ["v"])),
        (operator("IDENTITY", ["v"], ["x"]), operator("IDENTITY", ["x"], ["v"])),
        (
            {**operator("VARIABLE_READ", ["v"], ["x"]), "op": "IDENTITY"},
            {**operator("VARIABLE_WRITE", ["x"], ["v"]), "op": "IDENTITY"},
        ),
    ],
)
def test_variables_take_the_form_of_the_specification(read, reader, writer):
    variable = tensor("v", type="INT8", data=[1, 2], variable=True, variable_name="state")
    tensors = [variable, tensor("x", type="INT8")]
    main = block("main", [operator("VARIABLE", [], ["v"]), reader, writer], tensors)
    graph = read(document(main, block("repeats the variable", [], tensors)))
    (declaration,) = graph.declarations.operators
    attributes = {**declaration.attributes, "initial_value": numbers(declaration.attributes["initial_value"])}
    assert attributes == {"name": "state", "type": "i8", "var_shape": (2,), "initial_value": [1, 2]}
    assert [(str(each), each.attributes) for each in graph.functions[0].operators] == [
        ("VARIABLE_READ() -> (x: tensor<2xi8>)", {"name": "state"}),
        ("VARIABLE_WRITE(x: tensor<2xi8>) -> ()", {"name": "state"}),
    ]
    assert graph.reader_findings == []


def test_any_operator_may_use_a_variable(read):
    written = block("main", [operator("ABS", ["v"], ["v"])], [tensor("v", variable=True)], outputs=["v"])
    (main,) = read(document(written)).functions
    before, absolute, write, after = main.operators
    assert [each.name for each in (before, write, after)] == ["VARIABLE_READ", "VARIABLE_WRITE", "VARIABLE_READ"]
    assert [*absolute.operands, *absolute.results, *main.outputs] == [*before.results, *write.operands, *after.results]
    assert absolute.operands[0] is not absolute.results[0]


def test_variables_that_clash_are_each_declared(read):
    first, second = (tensor(name, variable=True, variable_name="state") for name in "ab")
    graph = read(document(block("main", tensors=[first, second]), block("other", tensors=[{**first, "shape": [3]}])))
    assert [each.attributes["var_shape"] for each in graph.declarations.operators] == [(2,), (2,), (3,)]


def executorch(*paths):
    trace = [f'  File "{path}", line {line}, in forward' for line, path in enumerate(paths, 1)]
    return json.dumps({"aten_info": {"node_name": "relu_1"}, "torch_info": {"stack_trace": trace}})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", None),
        ("loc(unknown)", None),
        ('loc(callsite("site-packages/torch/conv.py":5:0 at "net.py":61:0))', "net.py:61"),
        (executorch("train.py", "net.py", "site-packages/executorch/passes.py"), "net.py:2"),
        (executorch("site-packages/torch/container.py"), "relu_1"),
        ('{"torch_info": 3, "aten_info": []}', None),
        ("{broken", None),
        ("encoder/layer_0", "encoder/layer_0"),
    ],
)
def test_origin(read, text, expected):
    graph = read(document(block("main", [{**operator("ABS"), "location": {"text": text}}])))
    assert graph.source.origin(graph.functions[0].operators[0]).source == expected


def test_version(read):
    assert read(document(block("main"), version=(1, 7))).version == "1.7"


def nested(depth):
    return [*(branching(f"b{level}", f"b{level + 1}") for level in range(depth)), block(f"b{depth}")]


def test_deepest_nesting(read):
    assert len(list(read(document(*nested(MAX_REGION_DEPTH))).blocks())) == MAX_REGION_DEPTH + 2


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        (document(block("main"), version=(0, 80)), "TOSA 0.80"),
        ({**document(block("main")), "version": {}}, "no TOSA version"),
        (document(), "no block"),
        (document(block("main", tensors=[tensor("x", [1] * (MAX_RANK + 1))])), "rank 65"),
        (document(block("main", inputs=["x" * 70_000])), "65,536"),
        (document(*nested(MAX_REGION_DEPTH + 1)), "nested"),
        (document(*reversed(nested(MAX_REGION_DEPTH + 1))), "nested"),
    ],
)
def test_refusals(read, written, cause):
    with pytest.raises(UnreadableError, match=cause):
        read(written)


@pytest.mark.parametrize(("given", "made"), [("a", "y"), ("x", "b")], ids=["result", "input"])
def test_a_region_may_not_define_an_outer_tensor(given, made):
    choice = operator("COND_IF", "cx", "y", then_graph="branch", else_graph="branch")
    main = block("main", [choice], [tensor("c", [], "BOOL"), tensor("x"), tensor("y")], "cx", "y")
    branch = block("branch", [operator("ABS", given, made)], [tensor("a"), tensor("b")], given, made)
    assert rules_broken(json.dumps(document(main, branch)), "--profile dialect") == ["graph/defined-twice"]
