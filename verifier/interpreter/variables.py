"""Holds the values of a graph's variables during one run."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..graph.constants import Constant
from ..graph.model import Graph, Operator, element_of
from ..graph.types import Type, variable_type
from .evaluation import Evaluated, blaming, stored
from .outcomes import BrokenRequirement, Limits, RunError
from .tensors import Array, fits_shape, to_array


class VariableStore:
    def __init__(self, graph: Graph, limits: Limits) -> None:
        self._limits = limits
        declarations = [op.attributes for block in graph.blocks() for op in block.operators if op.name == "VARIABLE"]
        # A variable exists from the start, wherever it is declared. The first declaration of a name counts.
        self._declarations = {each.get("name"): each for each in reversed(declarations)}
        self._arrays: dict[object, Array] = {}

    def access(self, operator: Operator, operands: Sequence[Array]) -> Evaluated:
        """Evaluates a VARIABLE_READ or a VARIABLE_WRITE."""
        name = operator.attributes.get("name")
        with blaming(operator, operands):
            if name not in self._declarations:
                raise RunError(f"the variable {name} is not declared")
            is_read = operator.name == "VARIABLE_READ"
            arrays, broken = self._read(operator, name) if is_read else self._write(operator, name, operands)
            return stored(arrays, operator.results), broken

    def _read(self, operator: Operator, name: object) -> Evaluated:
        """Returns a variable's value, or zeros if it has no initial value and was never written."""
        declaration = self._declarations[name]
        if name not in self._arrays and isinstance(initial := declaration.get("initial_value"), Constant):
            self._limits.check_size([initial.type.size or 0])
            self._arrays[name] = to_array(initial)
        if name in self._arrays:
            return [self._arrays[name]], []
        shape = variable_type(declaration).static_shape
        self._limits.check_size(shape)
        message = f"the variable {name} is read before it is written"
        return [np.zeros(shape, np.int8)], [BrokenRequirement(operator, message, "variable/never-written")]

    def _write(self, operator: Operator, name: object, operands: Sequence[Array]) -> Evaluated:
        if len(operands) != 1:
            raise RunError(f"it has {len(operands)} operands, not 1")
        array = self._arrays[name] = operands[0]
        declared, actual = variable_type(self._declarations[name]), Type(element_of(operator.operands[0]), array.shape)
        if actual.element == declared.element and fits_shape(array.shape, declared):
            return [], []
        message = f"the variable {name} is declared as {declared}, but used as {actual}"
        return [], [BrokenRequirement(operator, message, "variable/type")]
