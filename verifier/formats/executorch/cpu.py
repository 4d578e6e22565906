"""Finds and describes the work that a program leaves on the CPU."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...graph.types import Type, stored_bytes
from ...words import plural
from .program import Method

_VIEW = "executorch_prim::et_view"
# These give a tensor another shape or compute a size, and leave its elements alone.
_BOOKKEEPING = ("executorch_prim::", "aten::sym_", "aten::_local_scalar_dense")
_CONVERSIONS = ("quantize_per_", "dequantize_per_", "quantize_affine", "dequantize_affine")
_MOST_TYPES_SHOWN = 3
# A message's placeholder is cut short at 400 characters.
_LONGEST_LIST = 380


class Work(NamedTuple):
    """One call of an operator on the CPU."""

    method: str
    operator: str
    result: Type | None
    weight_bytes: int
    """Of the constants that it is the first to read."""

    @property
    def bytes(self) -> int:
        """The memory that its result needs."""
        return _size(self.result)


def work_on_cpu(method: Method) -> Iterator[Work]:
    """Yields a method's operators, except the quantising and dequantising at its edges and at those of a partition."""
    viewed: dict[int, int] = {}
    edges = [*method.inputs, *method.outputs]
    for operator, arguments, _ in method.calls:
        if operator is None:
            edges += arguments
        elif operator == _VIEW:
            viewed[arguments[-1]] = viewed.get(arguments[0], arguments[0])
    at_edge = {viewed.get(index, index) for index in edges}
    unread = set(method.constants)
    for call in method.calls:
        if call.operator is None or call.operator.startswith(_BOOKKEEPING):
            continue
        name, arguments = call.name, call.arguments
        touches_edge = any(viewed.get(index, index) in at_edge for index in (arguments[0], arguments[-1]))
        if touches_edge and name.startswith(_CONVERSIONS):
            continue
        weights = sum(_size(method.types[index]) for index in unread.intersection(arguments))
        unread.difference_update(arguments)
        yield Work(method.name, name, method.types[arguments[-1]], weights)


def describe(work: Sequence[Work]) -> dict[str, object]:
    """Returns the placeholders of `program/on-cpu`. Those that need the most bytes come first, with their results."""
    by_operator: dict[str, list[Work]] = {}
    for call in work:
        by_operator.setdefault(call.operator, []).append(call)
    groups = sorted(by_operator.values(), key=lambda calls: max(call.bytes for call in calls), reverse=True)
    largest = _fitting([_counted(calls) + _results(calls) for calls in groups])
    others = _fitting([_counted(calls) for calls in groups[len(largest) :]])
    if unlisted := sum(map(len, groups[len(largest) + len(others) :])):
        others.append(f"and {unlisted} more")
    return {
        "operators": plural(len(work), "operator"),
        "largest": ", ".join(largest),
        "others": "".join(f", {entry}" for entry in others),
    }


def _counted(calls: Sequence[Work]) -> str:
    return f"{len(calls)} {calls[0].operator}"


def _results(calls: Sequence[Work]) -> str:
    types = sorted(dict.fromkeys(call.result for call in calls if call.result), key=_size, reverse=True)
    shown = ["x".join(map(str, (*(type.shape or ()), type.element))) for type in types[:_MOST_TYPES_SHOWN]]
    if len(types) > _MOST_TYPES_SHOWN:
        shown.append("...")
    return f" ({', '.join(shown)})" if shown else ""


def _size(type: Type | None) -> int:
    return stored_bytes(type) or 0


def _fitting(entries: list[str]) -> list[str]:
    """Returns as many entries, from the first, as one placeholder has room for."""
    length = 0
    for count, entry in enumerate(entries):
        length += len(", ") + len(entry)
        if length > _LONGEST_LIST:
            return entries[:count]
    return entries
