"""Wires each partition to its method's inputs and outputs, so that a run can take the program's own arrays."""

from __future__ import annotations

import copy

from ...graph.model import Block, Graph, ProgramEdges, Value
from ...graph.types import Quantization
from .program import Call, Method

_COPIES = ("executorch_prim::et_view", "dim_order_ops::_to_dim_order_copy", "dim_order_ops::_clone_dim_order")
_CONVERSIONS = ("quantize_per_tensor", "dequantize_per_tensor")
# A damaged program's copies may form a cycle.
_MAX_STEPS = 16


class MethodFlow:
    """The flow of tensors through one method."""

    def __init__(self, method: Method) -> None:
        self._method = method
        self._makers = {call.arguments[-1]: call for call in method.calls if call.operator}
        self._runs = {call.delegate: call.arguments for call in method.calls if not call.operator}
        self._inputs = {value: index for index, value in enumerate(method.inputs)}
        self._interface = Block(method.name)
        values = [Value(f"in{n}", method.types[value]) for n, value in enumerate((*method.inputs, *method.outputs))]
        self._interface.inputs, self._interface.outputs = values[: len(method.inputs)], values[len(method.inputs) :]
        self._outputs = list(map(self._source, method.outputs))

    def connect(self, graph: Graph, number: int) -> None:
        """Gives the graph of a partition its edges, and the scales that the program applies at them."""
        entry, arguments = graph.entry(), self._runs.get(number, ())
        if entry is None or len(arguments) != len(entry.inputs) + len(entry.outputs):
            return
        sources = list(map(self._source, arguments[: len(entry.inputs)]))
        inputs: list[int | str | None] = [self._inputs.get(value, self._maker(value)) for value, _ in sources]
        made = {value: index for index, value in enumerate(arguments[len(entry.inputs) :])}
        outputs: list[int | str | None] = [made.get(value, self._maker(value)) for value, _ in self._outputs]
        shapes = zip((*entry.inputs, *entry.outputs), map(self._method.types.__getitem__, arguments), strict=True)
        if any(not (a.type and b and (a.type.shape == b.shape or a.type.size == b.size == 1)) for a, b in shapes):
            inputs = ["a change of layout"] * len(inputs)
        # Equal partitions share their blocks, and may differ in their scales.
        scaled, scales = copy.copy(entry), dict(self._outputs)
        scaled.input_quantizations = [quantization for _, quantization in sources]
        scaled.output_quantizations = [scales.get(value) for value in arguments[len(entry.inputs) :]]
        graph.functions = [scaled if function is entry else function for function in graph.functions]
        graph.edges = ProgramEdges(self._interface, inputs, outputs)

    def _source(self, value: int) -> tuple[int, Quantization | None]:
        """Follows a tensor back through copies and one conversion, and returns its source with that conversion."""
        quantization = None
        for _ in range(_MAX_STEPS):
            call = self._makers.get(value)
            conversion = call and not quantization and self._quantization(call)
            if not call or not (conversion or self._keeps_numbers(call)):
                break
            value, quantization = call.arguments[0], conversion or quantization
        return value, quantization

    def _keeps_numbers(self, call: Call) -> bool:
        """Says whether a call is a view or a copy, or the cast that the exporter puts around an i64 input or output."""
        types = (self._method.types[call.arguments[end]] for end in (0, -1))
        elements = {type.element if type else None for type in types}
        return call.operator in _COPIES and (len(elements) == 1 or elements == {"i32", "i64"})

    def _quantization(self, call: Call) -> Quantization | None:
        """Reads the scale, the zero point and the bounds that follow the operand of a conversion."""
        name, types = call.name, self._method.types
        stored = types[call.arguments[-1 if name == _CONVERSIONS[0] else 0]]
        numbers = [self._method.numbers[index] for index in call.arguments[1:5] if index in self._method.numbers]
        if name not in _CONVERSIONS or not stored or list(map(type, numbers)) != [float, int, int, int]:
            return None
        scale, zero_point, least, greatest = numbers
        return Quantization(stored.element, (int(least), int(greatest)), "f32", (scale,), (int(zero_point),), None)

    def _maker(self, value: int) -> str | None:
        call = self._makers.get(value)
        return f"{call.name} on the CPU" if call else None
