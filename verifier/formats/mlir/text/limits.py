"""What a new file of MLIR text cannot hold, and what an edit of one cannot change."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, cast

from ....graph import dtypes
from ....graph.constants import Constant, Packed
from ....graph.model import CALL, Graph, Operator, Scalar, Subject
from ....graph.types import Type
from ...interface import Capacity, Misfit

if TYPE_CHECKING:
    from ....graph.revision import Revision
    from .locations import MlirSource

PRINTABLE_FOREIGN = frozenset({CALL, "arith.constant", "quant.dcast", "quant.qcast", "quant.scast", "tensor.cast"})
"""The operators of other dialects of which the graph model holds everything."""
TYPE_ATTRIBUTES = ("acc_type", "type")
_LONGEST_STATEMENT = 1 << 12


class MlirLimits(Capacity):
    def of_type(self, type: Type) -> Misfit | None:
        if type.kind != "tensor" or (_is_known(type.element) and min(filter(None, type.shape or ()), default=0) >= 0):
            return None
        return Misfit("type", {"type": type})

    def of_operator(self, operator: Operator) -> Misfit | None:
        if operator.is_foreign and operator.name not in PRINTABLE_FOREIGN:
            return Misfit("foreign-operator", {"name": operator.name})
        for name, value in operator.attributes.items():
            if not is_printable(name, value):
                return Misfit("attribute", {"name": name, "value": str(value)[:80]})
            if isinstance(value, Constant) and (misfit := _of_constant(value)):
                return misfit
        return None

    def of_structure(self, graph: Graph) -> Iterator[tuple[Misfit, Subject]]:
        for operator in graph.declarations.operators:
            if operator.results:
                yield Misfit("misplaced-operator", {"name": operator.name, "is_outside": True}), operator

    def of_revision(self, revision: Revision) -> Iterator[tuple[Misfit, Subject]]:
        """Yields each operator in another dialect's custom form whose new types cannot be put in place of the old."""
        text = cast("MlirSource", revision.original.source).skeleton.text
        for operator in (operator for block in revision.graph.blocks() for operator in block.operators):
            start = operator.position
            if operator.is_foreign and operator.name not in PRINTABLE_FOREIGN and text[start - 1] != '"':
                changes = type_changes(revision.places.get(operator, operator), operator)
                statement = text[start : start + _LONGEST_STATEMENT].partition("\n")[0] if changes else ""
                if changes is None or not all(old in statement for old in changes):
                    yield Misfit("unknown-syntax", {"name": operator.name}), operator


def type_changes(original: Operator, operator: Operator) -> dict[str, str] | None:
    """Returns the new spelling of each of an operator's types that changed, or None if one changed in two ways."""
    from .spelling import type_text

    values = zip((*original.operands, *original.results), (*operator.operands, *operator.results), strict=True)
    pairs = {(old.type, new.type) for old, new in values}
    changes = {type_text(old): type_text(new) for old, new in pairs if old and new and old != new}
    return changes if len(dict(pairs)) == len(pairs) else None


def is_printable(name: str, value: object) -> bool:
    """Says whether an attribute's value is one that its reader understood, and that MLIR has a spelling for."""
    if name in TYPE_ATTRIBUTES and isinstance(value, str):
        return _is_known(value)
    return isinstance(value, Constant | Scalar | int | float | tuple | str | bytes)


def _is_known(element: str) -> bool:
    return all(not part.startswith("bs") and dtypes.width(part) for part in element.removeprefix("bs32_").split("_"))


def _of_constant(constant: Constant) -> Misfit | None:
    is_scaled = dtypes.unscaled(constant.type.element) != constant.type.element
    scales = constant.scales if isinstance(constant, Packed) else None
    if not constant.is_readable or (is_scaled and not (scales and scales.is_readable)):
        return Misfit("missing-weights", {"type": constant.type})
    # Among a type's scales, MLIR takes hexadecimal digits for a number and not for its bits.
    if scales and not all(math.isfinite(scale) for chunk in scales.chunks() for scale in chunk):
        return Misfit("constant", {"reason": "a block has the scale NaN, for which there is no spelling"})
    return None
