"""The facts of SPIR-V's instruction set for TOSA 1.0. tools/compare_with_spirv.py compares them with its grammar."""

from __future__ import annotations

from ..tosa.attributes import SPECIFICATION_NAMES
from ..tosa.schema import ATTRIBUTE_TABLES, ENUMS, TABLES

TOSA_SET = "TOSA.001000.1"
CUSTOM_SET = "Arm.ExperimentalMLOperations.1"
DEBUG_SET = "NonSemantic.Graph.DebugInfo.1"

OPERATORS = list(ATTRIBUTE_TABLES)[: list(ATTRIBUTE_TABLES).index("CONST")]
"""By their numbers. The set has the flatbuffer's operators in the same order, and ends before CONST."""

SHAPE_INPUTS = {"PAD": (1,), "RESHAPE": (1,), "SLICE": (1, 2), "TILE": (1,), "RESIZE": (1, 2, 3)}
"""The inputs that are shapes, which SPIR-V gives as tensors of i32."""

_ELEMENTWISE = OPERATORS[OPERATORS.index("CLAMP") : OPERATORS.index("REDUCE_ALL")]
SAME_RANK_INPUTS = dict.fromkeys(_ELEMENTWISE, 3) | {"MUL": 2, "TABLE": 1, "NEGATE": 1, "CAST": 1, "RESCALE": 1}
"""At most how many of an operator's first inputs have the rank of its output, for those that take rank 0."""

ENUMERATORS = {
    kind: {number: SPECIFICATION_NAMES.get(name, name) for number, name in ENUMS[kind].items()}
    for kind in ("NanPropagationMode", "ResizeMode", "RoundingMode")
} | {"DType": {1: "i32", 2: "f16", 3: "f32", 4: "i48"}}


def attribute_kinds(operator: str) -> dict[str, str]:
    """Returns an operator's attributes, which come before its inputs, with their kinds in the flatbuffer's schema."""
    kinds = dict(TABLES[ATTRIBUTE_TABLES[operator]])
    # The flatbuffer departs from the specification in the place of `local_bound`, and by an attribute of TOSA 1.1.
    if "local_bound" in kinds:
        kinds["local_bound"] = kinds.pop("local_bound")
    return {} if operator == "CAST" else kinds
