"""One execution of one operator: what a kernel knows besides its arguments, and where it records a failed REQUIRE."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..graph import dtypes
from ..graph.model import Operator
from ..graph.types import Type
from ..rulebook.signature import OperatorRule
from .outcomes import BrokenRequirement, Limits
from .tensors import Array, as_64_bits, convert, is_integer, storage_of


class Step:
    def __init__(self, operator: Operator, rule: OperatorRule | None, limits: Limits) -> None:
        self.operator = operator
        # The specification's name, where a file may use another.
        self.name = rule.name if rule else operator.name
        self._rule = rule
        self._limits = limits
        self._broken: dict[str, BrokenRequirement] = {}

    @property
    def broken_requirements(self) -> list[BrokenRequirement]:
        return list(self._broken.values())

    @property
    def is_0_80(self) -> bool:
        return self._rule is not None and self._rule.specification.version == "0.80"

    @property
    def result_type(self) -> Type:
        type = self.operator.results[0].type
        if type is None:
            raise ValueError("its result has no type")
        return type

    @property
    def element(self) -> str:
        """The element type of the first result."""
        return storage_of(self.result_type)

    def reserve(self, shape: Sequence[int]) -> None:
        """Refuses a tensor that is too large. A kernel calls it before it makes one larger than its operands."""
        if min(shape, default=0) < 0:
            raise ValueError(f"it would make a tensor of the shape {list(shape)}")
        self._limits.check_size(shape)

    def require(self, holds: Any, check: str, message: str, **values: Any) -> bool:
        """Records the first element at which `holds` is false, and returns whether there was none.

        `check` is the requirement's name within the operator's rules. The message may use `{index}`, and each of
        `values`, which are broadcast together and taken at that index.
        """
        if np.all(holds):
            return True
        if check not in self._broken:
            holds, *columns = np.broadcast_arrays(holds, *values.values())
            index = np.unravel_index(np.argmin(holds), holds.shape)
            found = {name: str(column[index]) for name, column in zip(values, columns, strict=True)}
            text = message.format(index=[int(position) for position in index], **found)
            self._broken[check] = BrokenRequirement(self.operator, text, self._rule_id(check))
        return False

    def _rule_id(self, check: str) -> str | None:
        rule_id = f"{self.name.lower()}/{check}"
        return rule_id if self._rule and any(each.rule.id == rule_id for each in self._rule.checks) else None

    def require_range(self, values: Array, least: Any, greatest: Any, check: str, what: str) -> bool:
        """Requires integers to lie between two bounds, which may be arrays too."""
        if not values.size or (int(values.min()) >= int(np.max(least)) and int(values.max()) <= int(np.min(greatest))):
            return True
        message = what + (" at {index}" if values.ndim else "") + " is {value}, outside {least} to {greatest}"
        holds = (values >= least) & (values <= greatest)
        return self.require(holds, check, message, value=values, least=least, greatest=greatest)

    def narrow(self, values: Array, element: str, check: str, what: str) -> Array:
        """Requires 64-bit integers to fit a narrower type. Those that do not wrap around, as in hardware."""
        bounds = dtypes.integer_range(element)
        if bounds is None or self.require_range(values, *bounds, check, f"{what} in {element}"):
            return values
        return as_64_bits(convert(values, element))

    def exactly(self, function: Callable[..., Array], operands: Sequence[Array], element: str, what: str) -> Array:
        """Applies an arithmetic function. On integers it works in 64 bits, and requires the result to fit `element`."""
        if not all(map(is_integer, operands)):
            return function(*operands)
        result = np.asarray(function(*map(as_64_bits, operands)))
        if (dtypes.integer_width(element) or 0) < 64:
            return self.narrow(result, element, "overflow", what)
        # There is no wider integer, but a result that wrapped is 2**64 or more from what floats give.
        estimate = function(*(operand.astype(np.float64) for operand in operands))
        message = what + " at {index} is about {estimate}, which overflows {element}"
        self.require(np.abs(estimate - result) < 2.0**63, "overflow", message, estimate=estimate, element=element)
        return result
