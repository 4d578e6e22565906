"""Tells how to take the floats out of a graph for a target that has none, in the words of the graph's exporter."""

from __future__ import annotations

from ..diagnostics.findings import Checked, Finding
from ..graph import dtypes
from ..graph.model import Exporter, Value
from ..rulebook import needs
from ..rulebook.target import Target

_TFLITE = (
    "give the TFLite converter a representative_dataset, Optimize.DEFAULT, TFLITE_BUILTINS_INT8 as its supported_ops, "
    "and int8 as its inference_input_type and inference_output_type"
)
_HOW_TO_QUANTISE: dict[Exporter | None, str] = {
    "executorch": "run prepare_pt2e and convert_pt2e with the Arm backend's quantizer (EthosUQuantizer, VgfQuantizer "
    "or TOSAQuantizer) before lowering",
    "torch-mlir": "torch-mlir has no quantizer, but ExecuTorch's Arm backend has one for PyTorch models",
    "tflite": _TFLITE,
    "tensorflow": _TFLITE,
}
_QUANTISED_ELEMENTS = ("i8", "i16")


def has_floats(target: Target) -> bool:
    elements = target.spec.elements
    return any(dtypes.is_float(element) and needs.is_met(elements[element], target.features) for element in elements)


def works_on_floats(finding: Finding, checked: Checked) -> bool:
    """Says whether a finding's operator reads floats or casts to them. Otherwise its float result is a typing slip."""
    if not (operator := finding.operator):
        return isinstance(finding.subject, Value) and _is_float(finding.subject)
    rule = checked.target.operator(operator.name)
    if not operator.operands or (rule and "casts" in rule.traits):
        declared = (given for given in operator.attributes.values() if isinstance(given, str))
        return any(map(_is_float, (*operator.operands, *operator.results))) or any(map(dtypes.is_float, declared))
    return any(map(_is_float, operator.operands[:2]))


def advice(checked: Checked) -> str:
    how = _HOW_TO_QUANTISE.get(checked.graph.exporter)
    if _is_partly_quantised(checked):
        what = "Quantise the part of the model that is still in floats, or run it outside this graph"
    else:
        what = "Quantise the model"
    return f"{what}: {how}." if how else f"{what}."


def _is_partly_quantised(checked: Checked) -> bool:
    """Says whether a graph has narrow integer inputs or products. Integer masks and weights alone do not count."""
    data = [value for function in checked.graph.functions for value in function.inputs]
    for block in checked.use_def.blocks:
        for operator in block.operators:
            if (rule := checked.target.operator(operator.name)) and rule.multiplications:
                data += operator.operands[:1]
    return any(value.type and value.type.element in _QUANTISED_ELEMENTS for value in data)


def _is_float(value: Value) -> bool:
    return bool(value.type and dtypes.is_float(value.type.element))
