from tests.formats.executorch.samples import program
from tests.support import verify
from tosa_verify.diagnostics.findings import violation
from tosa_verify.formats.executorch import cpu
from tosa_verify.formats.executorch.program import Call, Method
from tosa_verify.graph.types import Type

QUANTIZE = "quantized_decomposed::quantize_per_tensor"
DEQUANTIZE = "quantized_decomposed::dequantize_per_tensor"


def warnings(name):
    return [found for found in verify(program(name)).diagnostics if found.severity == "warning"]


def chain(*operators):
    """Returns the work of a method in which each operator feeds the next. None stands for a partition."""
    calls = [Call(operator, (index, index + 1)) for index, operator in enumerate(operators)]
    types = [Type("f32", (size,)) for size in range(len(calls) + 1)]
    return list(cpu.work_on_cpu(Method("forward", types, [0], [len(calls)], calls, [])))


def names(*operators):
    return [work.operator for work in chain(*operators)]


def message(*operators):
    return violation("program/on-cpu", cpu.describe(chain(*operators))).message


def test_the_warning_lists_counts_and_shapes():
    (warning,) = warnings("u55_cpu")
    assert warning.rule == "program/on-cpu"
    assert warning.message == (
        "the program leaves 5 operators on the CPU: 1 dequantize_per_tensor (1x2x16x16xf32), "
        "2 dequantize_per_channel (2x2x7x7xf32, 2xf32), 1 convolution (1x2x4x4xf32), 1 relu (1x2x4x4xf32)"
    )


def test_one_warning_covers_every_method():
    (warning,) = warnings("methods")
    assert warning.message.endswith(": 2 atan2 (2x3xf32, 4xf32)")
    assert (warning.location.member, warning.location.subject) == (None, "decode, encode")


def test_conversions_at_the_edges_are_left_out():
    assert b"dequantize_per_tensor" in program("u85")
    assert warnings("u85") == []
    assert names(QUANTIZE, None, DEQUANTIZE, "aten::relu", QUANTIZE, None, DEQUANTIZE) == ["relu"]
    assert names("cortex_m::quantize_per_tensor", None, "cortex_m::dequantize_per_tensor") == []


def test_conversions_between_operators_on_the_cpu_count():
    assert names("aten::relu", QUANTIZE, DEQUANTIZE, "aten::abs", None) == [
        *("relu", "quantize_per_tensor", "dequantize_per_tensor", "abs")
    ]


def test_a_quantised_kernel_at_an_edge_counts():
    assert names("cortex_m::quantized_add", None) == ["quantized_add"]


def test_a_view_is_no_work_and_does_not_move_an_edge():
    view = "executorch_prim::et_view"
    assert names("aten::relu", QUANTIZE, view, view, None, view, DEQUANTIZE, "aten::abs") == ["relu", "abs"]


def test_the_largest_shapes_of_an_operator_are_shown():
    assert message(*["aten::relu"] * 5).endswith(": 5 relu (5xf32, 4xf32, 3xf32, ...)")


def test_a_long_list_loses_its_shapes_and_then_its_names_but_never_its_count():
    listed = message(*(f"aten::kernel_{number}" for number in range(100))).partition(": ")[2].split(", ")
    assert listed[0] == "1 kernel_99 (100xf32)"
    assert listed[-2] == f"1 kernel_{100 - len(listed) + 1}"
    assert listed[-1] == f"and {100 - len(listed) + 1} more"
