"""Holds the values of a graph's variables during one run."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ..graph.constants import Constant
from ..graph.model import Operator
from ..graph.types import Type
from .outcomes import BrokenRequirement, RunError
from .step import Step
from .tensors import Array, fits_shape, to_array


class VariableStore:
    def __init__(self, record: Callable[[BrokenRequirement], None]) -> None:
        self._record = record
        self._types: dict[str, Type] = {}
        self._written: dict[str, Array] = {}

    def declare(self, step: Step, attributes: Mapping[str, Any]) -> None:
        """Declares a variable. The first declaration of a name counts."""
        name, sizes = str(attributes.get("name")), attributes.get("var_shape")
        if name in self._types:
            self._break(step.operator, "declared-twice", f"the variable {name} is declared twice")
            return
        shape = None
        if sizes is not None:
            shape = tuple(None if size < 0 else size for size in sizes)
        self._types[name] = Type(str(attributes.get("type")), shape)
        step.reserve([size or 0 for size in shape or ()])
        initial_value: Constant | None = attributes.get("initial_value")
        if initial_value:
            step.reserve([initial_value.type.size or 0])
            self._store(step.operator, name, to_array(initial_value), initial_value.type)

    def write(self, operator: Operator, array: Array) -> None:
        self._store(operator, self._name(operator), array, operator.operands[0].type)

    def read(self, operator: Operator) -> Array:
        """Returns a variable's value. A variable that was never written holds zeros."""
        name = self._name(operator)
        if name in self._written:
            array = self._written[name]
        else:
            self._break(operator, "never-written", f"the variable {name} is read before it is written")
            array = np.zeros([size or 0 for size in self._types[name].shape or ()], np.int8)
        for result in operator.results:
            self._require_type(operator, name, array, result.type)
        return array

    def _store(self, operator: Operator, name: str, array: Array, type: Type | None) -> None:
        self._require_type(operator, name, array, type)
        self._written[name] = array

    def _require_type(self, operator: Operator, name: str, array: Array, type: Type | None) -> None:
        declared = self._types[name]
        if type and (type.element != declared.element or not fits_shape(array.shape, declared)):
            actual = Type(type.element, array.shape)
            self._break(operator, "type", f"the variable {name} is declared as {declared}, but used as {actual}")

    def _name(self, operator: Operator) -> str:
        name = str(operator.attributes.get("name"))
        if name not in self._types:
            raise RunError(f"the variable {name} is not declared")
        return name

    def _break(self, operator: Operator, check: str, message: str) -> None:
        self._record(BrokenRequirement(operator, message, f"variable/{check}"))
