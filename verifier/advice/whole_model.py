"""Advises on errors that have no fix, from what the graph as a whole shows of how the model was made."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property

from ..diagnostics.findings import Checked, Finding, Offer
from . import floats
from .tail import tail_flags

_XLA = "Lower it with stablehlo-opt --stablehlo-legalize-to-tosa"
_HOW_TO_LOWER = {
    "torch": 'Export it with output_type="tosa", or run torch-mlir-opt --torch-backend-to-tosa-backend-pipeline',
    "tfl": "Lower it with tosa-converter-for-tflite. If that wrote this file, it has no lowering for these operators",
    "tf": "Convert it to a .tflite, and lower that with tosa-converter-for-tflite",
    "onnx": "Lower it with onnx-mlir-opt --convert-onnx-to-tosa",
    "stablehlo": _XLA,
    "mhlo": _XLA.replace("Lower it", "Convert it to StableHLO, and lower that"),
    "linalg": "TOSA comes before linalg, so have the exporter stop at TOSA",
}
_VELA = "For an Ethos-U, Vela also takes the .tflite itself, and leaves to the CPU what the NPU cannot run."
_OF_THE_FILE = ("file/", "format/", "graph/")


class ModelAdvice:
    """What there is to say of one graph beyond its single findings. `stuck` are its errors that have no fix."""

    def __init__(self, checked: Checked, stuck: Sequence[Finding]) -> None:
        self._checked, self._stuck = checked, stuck

    def root_cause(self, finding: Finding, offer: Offer) -> Offer | None:
        """Returns the offer for an error that only follows from how the model was exported."""
        if finding.violation.rule.is_built_in(_OF_THE_FILE):
            return None
        is_of_floats = offer.kind == "none" and floats.is_among_floats(finding)
        return self._never_lowered or (self._quantised_in_floats if is_of_floats else None)

    def ways_round(self, finding: Finding) -> Iterator[str]:
        """Yields a sentence on each way to deploy the rest of a model, without mending an error."""
        checked, operator = self._checked, finding.operator
        if not checked.is_valid or not operator:
            return
        if self._tail_flags:
            yield f"Only the end of the graph is refused: to leave that out, add {self._tail_flags}."
        if self._is_for_vela or (operator.name.startswith("tfl.") and not checked.target.devices):
            yield _VELA

    @cached_property
    def _is_for_vela(self) -> bool:
        checked = self._checked
        is_ethos_u = any(device.startswith("ethos-u") for device in checked.target.devices)
        return is_ethos_u and checked.graph.exporter == "tflite" and floats.is_quantised(checked)

    @cached_property
    def _tail_flags(self) -> str | None:
        operators = [finding.operator for finding in self._stuck]
        # A constant goes with its users.
        refused = {each for each in operators if each and each.operands}
        has_bad_input = any(not each.operator and not each.outputs_of for each in self._stuck)
        return tail_flags(self._checked, refused) if refused and not has_bad_input else None

    @cached_property
    def _never_lowered(self) -> Offer | None:
        if not all(operator.is_foreign for operator in self._checked.use_def.operators):
            return None
        dialects = Counter(each.operator.name.partition(".")[0] for each in self._stuck if each.operator)
        for dialect, _ in dialects.most_common():
            if dialect in _HOW_TO_LOWER:
                help = f"The file has no TOSA operator. {_HOW_TO_LOWER[dialect]}."
                return Offer(help=help, root_cause=f"the model is in the {dialect} dialect, and not in TOSA")
        return None

    @cached_property
    def _quantised_in_floats(self) -> Offer | None:
        if floats.has_floats(self._checked.target) or not floats.simulates_integers(self._checked):
            return None
        message = "the model is quantised, but its layers compute in floats between conversions"
        return Offer(help=floats.how_to_fuse(self._checked), root_cause=message)
