"""Checks that the numbers of a constant fill its shape and fit its type."""

from __future__ import annotations

from collections.abc import Iterator

from ..diagnostics.findings import Violation, violation
from ..graph import dtypes, elements
from ..graph.constants import Constant, Listed, Packed, Sparse, Splat, blob_pieces, memoised
from ..graph.dtypes import Number
from ..graph.types import Quantization, Type
from ..rulebook.specification import Specification

# A longer list of floats is a weight, and is not read. Exporters write those as bytes, which cannot overflow.
_MAX_FLOATS_READ = 128
_HELD_BY_EVERY_FLOAT = 6.0
_OTHER_RANGES = {"bool": (0, 1), "mxint8": (-2, 127 / 64)}


def check_constant(constant: Constant, holder: Type | None, spec: Specification) -> Iterator[Violation]:
    """Yields a constant's faults. `holder` is the type of the value that the constant becomes."""
    if type(constant) is Constant and dtypes.width(constant.type.element) and constant.type.size:
        yield violation("weights/missing", {})
    if found := _size_violation(constant):
        yield found
    if isinstance(constant, Packed) and constant.scales and (found := _size_violation(constant.scales)):
        yield found
    if found := _range_violation(constant, holder and holder.quantization, spec):
        yield found


def _size_violation(constant: Constant) -> Violation | None:
    type = constant.type
    if type.is_dynamic:
        return violation("constant/dynamic-shape", {"type": type})
    if isinstance(constant, Packed):
        needed, actual = constant.bytes_needed or 0, constant.blob.size
        # Writers pad the data of an empty constant to one unit of alignment.
        padded = -(-max(needed, constant.alignment > 1) // constant.alignment) * constant.alignment
        if needed <= actual <= padded or needed < 0:
            return None
        details = {"type": type, "needed": needed, "actual": actual, "element": type.element}
        if actual < needed:
            return violation("constant/data-too-short", details)
        if constant.alignment > 1:
            return violation("constant/data-too-long", details)
        return violation("constant/count", {"type": type, "actual": f"{actual} bytes", "expected": needed})
    if isinstance(constant, Listed) and not constant.is_readable:
        actual_shape = f"the shape {list(constant.written_shape)}"
        return violation("constant/count", {"type": type, "actual": actual_shape, "expected": type.shape})
    if isinstance(constant, Sparse):
        if (index := constant.first_index_outside()) is not None:
            return violation("constant/sparse-index", {"type": type, "index": index})
        if not constant.is_readable:
            values = constant.values
            count = values.written_shape if isinstance(values, Listed) else values.type.shape
            return violation("constant/sparse-count", {"indices": len(constant.indices), "values": count})
    return None


def _range_violation(constant: Constant, quantization: Quantization | None, spec: Specification) -> Violation | None:
    element = constant.type.element
    is_text = not isinstance(constant, Packed)
    if dtypes.is_float(element):
        is_small = isinstance(constant, Splat) or (is_text and (constant.type.size or 0) <= _MAX_FLOATS_READ)
        return _float_violation(constant) if is_small and element != "f64" and constant.is_readable else None
    whole = _OTHER_RANGES.get(element) or dtypes.integer_range(element)
    if whole is None or not constant.is_readable:
        return None
    # Text may write a signless integer by its signed or its unsigned value.
    written = (whole[0], 2 * whole[1] + 1) if element.startswith("i") and element != "index" else whole
    if is_text and (found := _first_outside(constant, written)):
        return _out_of_range(constant, *found, whole, element, None)
    seen_as = quantization.storage if quantization else element
    bounds = quantization.bounds if quantization else spec.ranges.get(element)
    if not bounds or dtypes.width(seen_as) != dtypes.width(element) or _bytes_are_within(constant, bounds, seen_as):
        return None
    found = _first_outside(constant, bounds, seen_as)
    owner = "its quantised type" if quantization else element
    return found and _out_of_range(constant, *found, bounds, owner, quantization and quantization.axis)


def _float_violation(constant: Constant) -> Violation | None:
    element = constant.type.element
    for start, run in elements.written_runs(constant):
        if all(map(_HELD_BY_EVERY_FLOAT.__ge__, map(abs, run))):
            continue
        for offset, number in enumerate(run):
            if abs(number) > _HELD_BY_EVERY_FLOAT and dtypes.overflows(element, number):
                index = elements.unflatten(start + offset, constant.type.shape)
                return violation("constant/overflow", {"value": number, "index": index, "element": element})
    return None


def _first_outside(
    constant: Constant, bounds: tuple[Number, Number], seen_as: str | None = None
) -> tuple[int, Number] | None:
    """Returns the flat index and value of an extreme that is out of bounds; of the earlier one if both are."""
    extremes = elements.written_extremes(constant, seen_as)
    return min((found for found in extremes if not bounds[0] <= found[1] <= bounds[1]), default=None)


@memoised
def _bytes_are_within(constant: Constant, bounds: tuple[int, int], seen_as: str) -> bool:
    """Proves by a byte search that weights of at most 8 bits are in bounds. False means that they need decoding."""
    if not isinstance(constant, Packed) or constant.stride > 8:
        return False
    low, high = bounds
    decoded = (dtypes.decode(seen_as, bytes([byte]), constant.stride) for byte in range(256))
    harmless = bytes(byte for byte, run in enumerate(decoded) if low <= min(run) and max(run) <= high)
    return not any(piece.translate(None, harmless) for piece in blob_pieces(constant.blob, constant.bytes_needed or 0))


def _out_of_range(
    constant: Constant, flat: int, value: Number, bounds: tuple[Number, Number], owner: str, axis: int | None
) -> Violation:
    index = elements.unflatten(flat, constant.type.shape)
    channel = f" (channel {index[axis]})" if axis is not None and 0 <= axis < len(index) else ""
    details = {"value": value, "index": index, "channel": channel, "low": bounds[0], "high": bounds[1], "owner": owner}
    return violation("constant/out-of-range", details)
