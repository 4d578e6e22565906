"""Tells how to take the floats out of a graph for a target that has none, in the words of the graph's exporter."""

from __future__ import annotations

from collections.abc import Hashable, Iterator

from ..diagnostics.findings import Checked, Finding
from ..graph import dtypes
from ..graph.model import Exporter, Operator, Value, element_of, holds_floats
from ..rulebook import needs
from ..rulebook.target import Target
from ..words import first_few
from . import retyping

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
_OF_TENSORS = ("type/", "tensor/", "target/forbidden-type")


def has_floats(target: Target) -> bool:
    elements = target.spec.elements
    return any(dtypes.is_float(element) and needs.is_met(elements[element], target.features) for element in elements)


def works_on_floats(finding: Finding, checked: Checked) -> bool:
    """Says whether a finding's operator reads floats or casts to them. Otherwise its float result is a typing slip."""
    if not (operator := finding.operator):
        return isinstance(finding.subject, Value) and holds_floats(finding.subject)
    rule = checked.target.operator(operator.name)
    if not operator.operands or (rule and "casts" in rule.traits):
        declared = (given for given in operator.attributes.values() if isinstance(given, str))
        return any(map(holds_floats, (*operator.operands, *operator.results))) or any(map(dtypes.is_float, declared))
    return any(map(holds_floats, operator.operands[:2]))


def is_among_floats(finding: Finding) -> bool:
    """Says whether a finding is on floats, or on the booleans that come of comparing them."""
    subject = finding.subject
    values = [subject] if isinstance(subject, Value) else _values(subject) if isinstance(subject, Operator) else ()
    return any(holds_floats(value) or element_of(value) == "bool" for value in values)


def advice(checked: Checked) -> str:
    how = _HOW_TO_QUANTISE.get(checked.graph.exporter)
    weights = [each.operands[1] for each in checked.facts.products if checked.facts.of(each.operands[1], "is_constant")]
    if is_quantised(checked):
        what = "The model is quantised, but this part is in floats. Run it outside this graph, or export it in integers"
    elif not _dequantised(checked).isdisjoint(weights):
        what = "Only the model's weights are integers, and its activations must be too"
    else:
        what = "Quantise the model"
    refused = list(dict.fromkeys(_refused_in_integers(checked)))
    rest = f" Even in integers, the target would refuse {first_few(refused, len(refused), 8)}." if refused else ""
    return (f"{what}: {how}." if how else f"{what}.") + rest


def how_to_fuse(checked: Checked) -> str:
    """Says how to get integer layers for a model that only simulates them."""
    if (exporter := checked.graph.exporter) in ("tflite", "tensorflow"):
        return f"To get integer layers, {_TFLITE}."
    cause = "torch-mlir exports a PT2E model so. " if exporter == "torch-mlir" else ""
    return (
        f"{cause}No fix fuses the conversions into the layers. For a PyTorch model, ExecuTorch's Arm backend does: "
        "export through it, with its own quantizer (EthosUQuantizer, VgfQuantizer or TOSAQuantizer)."
    )


def is_quantised(checked: Checked) -> bool:
    """Says whether narrow integers are multiplied; or, in a graph without products, whether any are computed."""
    data = [operator.operands[0] for operator in checked.facts.products]
    data = data or [value for value in checked.use_def.values if not checked.facts.of(value, "is_constant")]
    return any(element_of(value) in dtypes.QUANTIZED_ELEMENTS for value in data)


def simulates_integers(checked: Checked) -> bool:
    """Says whether most products are of floats that have just been converted from narrow integers."""
    products, converted = checked.facts.products, _dequantised(checked)
    simulated = (holds_floats(each.operands[0]) and converted.issuperset(each.operands[:2]) for each in products)
    return 2 * sum(simulated) > len(products)


def _dequantised(checked: Checked) -> set[Value]:
    """Returns the values that narrow integers and constants alone give, with no product on the way."""
    found, products = set[Value](), set(checked.facts.products)
    for operator in checked.use_def.operators:
        data = [value in found or element_of(value) in dtypes.QUANTIZED_ELEMENTS for value in operator.operands[:2]]
        others = (value for value, is_found in zip(operator.operands, data, strict=False) if not is_found)
        if any(data) and operator not in products and all(checked.facts.of(each, "is_constant") for each in others):
            found.update(operator.results)
    return found


def _refused_in_integers(checked: Checked) -> Iterator[str]:
    """Yields the operators that the target would refuse after quantising, each with the rule that it would break."""
    seen = set[Hashable]()
    for operator in checked.use_def.operators:
        rule = checked.target.operator(operator.name)
        key = operator.name, id(operator.attributes), *(value.type for value in _values(operator))
        data = [value for value in operator.operands if not checked.facts.of(value, "is_constant")]
        if key in seen or not rule or not data or "casts" in rule.traits:
            continue
        seen.add(key)
        if rule.name in checked.target.forbidden_operators:
            yield rule.name
            continue
        violations = retyping.in_integers(operator, checked)
        # A quantizer makes a table of an elementwise function.
        if violations is None and (len(data) > 1 or any(v.type != data[0].type for v in operator.results)):
            yield f"{rule.name} (it takes no integers)"
        for broken in (each.rule for each in violations or ()):
            if checked.target.severity_of(broken) == "error" and not broken.is_built_in(_OF_TENSORS):
                yield f"{rule.name} ({broken.id}{', which --fix may mend' if broken.id in rule.fixable_rules else ''})"


def _values(operator: Operator) -> tuple[Value, ...]:
    return (*operator.operands, *operator.results)
