"""How a kernel is declared and called.

A kernel takes the step, and then inputs and attributes by the names that the operator's rule gives them. A parameter's
annotation says in what form it arrives, which hides whether a version makes it an attribute or an input:

    Array      as it is stored
    Numbers    an array that numpy can compute in: the small floats are widened to float32
    Ints       a flat tuple of Python integers
    Number     one Python number

A parameter has a default where some version lacks it. The kernel returns an array, or a list of one for each result, in
any dtype; the caller converts it to the result's type. A kernel never changes its arguments, and raises ValueError for
an operator that has no meaning.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import numpy as np

from ..step import Step
from ..tensors import Array, as_numbers

Numbers = Array
Ints = tuple[int, ...]
Number = Any
_Function = TypeVar("_Function", bound=Callable[..., Any])

_FORMS: dict[str, Callable[[Any], Any]] = {
    "Numbers": as_numbers,
    "Ints": lambda given: tuple(map(int, np.ravel(given))),
    "Number": lambda given: as_numbers(given).item() if isinstance(given, np.ndarray) else given,
}


class Kernel:
    def __init__(self, function: Callable[..., Any], broadcasts: bool = False) -> None:
        self._function = function
        self._broadcasts = broadcasts
        self.parameters = list(inspect.signature(function).parameters.values())[1:]

    def call(self, step: Step, arguments: Mapping[str, Any]) -> list[Any]:
        given = {}
        for parameter in self.parameters:
            name = parameter.name
            if name in arguments:
                form = _FORMS.get(parameter.annotation)
                given[name] = form(arguments[name]) if form else arguments[name]
            elif parameter.default is parameter.empty:
                raise ValueError(f"it has no {name}")
        if self._broadcasts:
            step.reserve(np.broadcast_shapes(*(each.shape for each in given.values() if isinstance(each, np.ndarray))))
        results = self._function(step, **given)
        return results if isinstance(results, list) else [results]


KERNELS: dict[str, Kernel] = {}
FOREIGN_KERNELS: dict[str, Callable[..., Any]] = {}
"""The kernels of other dialects. Each takes the step and the operands by position, and returns one finished array."""


def kernel(*names: str, broadcasts: bool = False) -> Callable[[_Function], _Function]:
    """Registers a function for these operators. With `broadcasts`, the size of its result is checked beforehand."""

    def register(function: _Function) -> _Function:
        KERNELS.update(dict.fromkeys(names, Kernel(function, broadcasts)))
        return function

    return register
