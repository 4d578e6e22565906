"""Graphs written as .tosa and as JSON, and what neither can hold."""

import json
import struct
import tracemalloc

import pytest

from tests.fixes.support import mlir
from tests.formats.tosa.samples import (
    block,
    document,
    model,
    numbers,
    operator,
    outline,
    read_bytes,
    tensor,
    written_as,
)
from tests.support import selection, verify
from tosa_verify import pipeline, repairing
from tosa_verify.formats.tosa.binary.encoder import encode, to_bytes
from tosa_verify.formats.tosa.from_graph import document as records


def function(body, inputs="%x: <2xf32>", outputs="%y : <2xf32>", head=""):
    results = outputs.partition(" : ")[2]
    return mlir(f"{head}\nfunc.func @forward({inputs}) -> ({results}) {{\n{body}\nreturn {outputs}\n}}")


def constant(literal, type):
    return function(f"%y = const {literal} : <{type}>", "", f"%y : <{type}>")


def main_of(source):
    return json.loads(written_as("json", source))["regions"][0]["blocks"][0]


ABS = "%y = tosa.abs %x : (<2xf32>) -> <2xf32>"


@pytest.mark.parametrize(
    ("literal", "type", "data"),
    [
        ("dense<[1, -2, 7]>", "3xi4", [0xE1, 0x07]),
        ('dense<"0x010E07">', "3xi4", [0xE1, 0x07]),
        ("dense<-1>", "3xi4", [0xFF, 0x0F]),
        ("dense<[200, -1]>", "2xi8", [200, 255]),
        ("dense<[-2]>", "1xi48", [254, 255, 255, 255, 255, 255]),
        ("dense<[true, false, true]>", "3xi1", [1, 0, 1]),
        ('dense<"0x0501">', "9xi1", [1, 0, 1, 0, 0, 0, 0, 0, 1]),
        ("dense<[1.0, -0.0, 0x7F80]>", "3xbf16", [0x80, 0x3F, 0, 0x80, 0x80, 0x7F]),
        ("dense<1.015e-01>", "1xbf16", [0xD0, 0x3D]),
        ("dense<[1.0, -0.0, 448.0]>", "3xf8E4M3FN", [0x38, 0x80, 0x7E]),
        ("dense<[0.5, -6.0, 6.0]>", "3xf4E2M1FN", [0xF1, 0x07]),
        ("dense<[7.5, 0.0, 0.125, -7.5]>", "4xf6E2M3FN", [0x1F, 0x10, 0xFC]),
        ("sparse<[[2]], [5]>", "4xi16", [0, 0, 0, 0, 5, 0, 0, 0]),
        ("dense<>", "0xf32", []),
    ],
)
def test_constants_are_packed_as_the_format_stores_them(literal, type, data):
    assert main_of(constant(literal, type))["tensors"][0]["data"] == data


def test_sub_byte_data_is_packed_across_pieces():
    values = [index % 15 - 7 for index in range(70_001)]
    graph = read_bytes(written_as("tosa", constant(f"dense<{values}>", "70001xi4")))
    assert numbers(graph.functions[0].operators[0].attributes["values"]) == values


def test_block_scaled_data_has_its_scales_and_declares_its_feature():
    scaled = {"scale_type": "FP8UE8M0", "block_shape": "BLOCK_SHAPE_32", "scale_data": [127], "data": [0x21] * 16}
    weights = tensor("w", [32], "FP4E2M1", **scaled)
    source = document(block("main", [operator("CONST", [], ["w"])], [weights], [], ["w"]), version=(1, 1))
    written = json.loads(written_as("json", json.dumps(source)))
    assert written["regions"][0]["blocks"][0]["tensors"] == [weights]
    assert (written["compatibility"]["features"], written["version"]["_minor"]) == (2, 1)


def test_attributes_are_explicit():
    clamp = "%y = tosa.clamp %x {min_val = -1.0 : f32, max_val = 6.0 : f32} : (<2xf32>) -> <2xf32>"
    low, high = ([*struct.pack("<f4x", bound)] for bound in (-1, 6))
    expected = operator("CLAMP", ["arg"], ["output_0"], min_val=low, max_val=high, nan_mode="PROPAGATE")
    assert main_of(function(clamp).replace("%x", "%arg"))["operators"] == [expected]


def test_bytes_that_are_not_text_stay():
    custom = operator("CUSTOM", operator_name="é", domain_name="d", implementation_attrs=[255, 0, 92])
    assert main_of(to_bytes(document(block("main", [custom]))))["operators"] == [custom]


def test_control_flow_variables_and_shapes_survive_both_forms():
    binary = written_as("tosa", json.dumps(model()))
    graph = read_bytes(binary)
    assert outline(graph) == outline(read_bytes(written_as("json", binary)))
    expected = [each.name for block in read_bytes(to_bytes(model())).blocks() for each in block.operators]
    assert [each.name for block in graph.blocks() for each in block.operators] == [*expected, "IDENTITY"]
    assert written_as("tosa", binary) == binary


def test_every_input_and_output_has_its_name():
    def named(type, name):
        return f'{type} {{tosa.tensor_name = "{name}"}}'

    results = ", ".join(named("<2xf32>", name) for name in ("a", "b", "copy", "y"))
    graph = mlir(f"""func.func @main(%x: {named("<2xf32>", "y")}) -> ({results}) {{
      %a = tosa.abs %x : (<2xf32>) -> <2xf32>
      %y = tosa.exp %a : (<2xf32>) -> <2xf32>
      return %y, %y, %x, %x : <2xf32>, <2xf32>, <2xf32>, <2xf32>
    }}""")
    main = main_of(graph)
    assert (main["inputs"], main["outputs"]) == (["y"], ["a", "b", "copy", "y"])
    assert [(each["op"], *each["inputs"], *each["outputs"]) for each in main["operators"]] == [
        ("ABS", "y", "a_1"),
        ("EXP", "a_1", "a"),
        ("IDENTITY", "a", "b"),
        ("IDENTITY", "y", "copy"),
    ]


def test_an_input_that_is_returned_is_copied():
    assert main_of(function("", outputs="%x : <2xf32>"))["operators"] == [operator("IDENTITY", ["x"], ["output_0"])]


HANDING_ON = """%y = "tosa.while_loop"(%x) ({
^bb0(%a: tensor<i1>):
  tosa.yield %a : tensor<i1>
}, {
^bb0(%output_0: tensor<i1>):
  tosa.yield %output_0 : tensor<i1>
}) : (tensor<i1>) -> tensor<i1>"""
BRANCHES = [block(name, [], [tensor("a")], ["a"], ["a"]) for name in ("then", "else")]
CHOICE = operator("COND_IF", ["c", "x"], ["y"], then_graph="then", else_graph="else")


@pytest.mark.parametrize(
    "source",
    [
        function(HANDING_ON, "%x: tensor<i1>", "%y : tensor<i1>"),
        to_bytes(
            document(
                block("main", [CHOICE], [tensor("c", [], "BOOL"), *map(tensor, "xy")], ["c", "x"], ["y"]), *BRANCHES
            )
        ),
    ],
    ids=["loop", "branch"],
)
def test_an_input_that_a_region_hands_on_is_copied(source):
    _, *regions = json.loads(written_as("json", source))["regions"]
    for region in regions:
        (inner,) = region["blocks"]
        assert inner["operators"] == [operator("IDENTITY", inner["inputs"], inner["outputs"])]
    assert len(regions) == 2


@pytest.mark.parametrize("location", ['"net.py":7:0', r'"d\\a \22b\22\\ü.py":7:0', '"relu_1"', '"torch/nn.py:5"'])
def test_the_origin_of_an_operator_reads_back(location):
    source = function(f"{ABS} loc({location})")
    graphs = read_bytes(source.encode()), read_bytes(written_as("tosa", source))
    before, after = (graph.source.origin(graph.functions[0].operators[0]).source for graph in graphs)
    assert before and after == before


def test_a_flatbuffers_own_location_is_kept_verbatim():
    located = {**operator("ABS", ["x"], ["y"]), "location": {"text": '{"node_name": "größe", "more": 1}'}}
    source = to_bytes(document(block("main", [located], [tensor("x"), tensor("y")], ["x"], ["y"])))
    assert main_of(source)["operators"] == [located]


def test_operators_are_put_in_order_and_accesses_to_a_variable_keep_theirs():
    operators = [
        operator("VARIABLE_WRITE", ["a"], ["v"]),
        operator("VARIABLE_READ", ["v"], ["y"]),
        operator("ABS", ["x"], ["a"]),
    ]
    tensors = [tensor("v", variable=True), *map(tensor, "xay")]
    source = to_bytes(document(block("main", operators, tensors, ["x"], ["y"])))
    assert [d.rule for d in verify(source, "--extension variable").diagnostics] == ["file/operator-order"]
    assert [each["outputs"] for each in main_of(source)["operators"]] == [["a"], ["v"], ["y"]]


def test_json_holds_f64():
    assert main_of(constant("dense<1.0>", "1xf64"))["tensors"] == [
        tensor("output_0", [1], "FP64", data=[*struct.pack("<d", 1)])
    ]


def test_data_follows_a_buffer_that_would_be_too_large():
    graph = read_bytes(written_as("tosa", json.dumps(model())))
    inside, outside = (b"".join(encode(records(graph), most_bytes=most)) for most in (1 << 20, 0))
    assert outside != inside and outside.endswith(bytes(index % 256 for index in range(400)))
    assert outline(read_bytes(outside)) == outline(read_bytes(inside))


def test_weights_are_streamed(tmp_path):
    size = 1 << 22
    source, result = tmp_path / "graph.mlir", tmp_path / "graph.tosa"
    source.write_text(constant(f'dense<"0x{"0000803F" * size}">', f"{size}xf32"))
    written_as("tosa", function(ABS))
    tracemalloc.start()
    repairing.fix_file(pipeline.Job("graph", str(source), selection()), str(result))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3.5 * size < result.stat().st_size
