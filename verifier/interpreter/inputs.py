"""Fits a user's arrays to a function's inputs."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ..graph.model import Block, Value, holds_floats
from ..graph.types import Quantization
from ..words import plural
from .outcomes import InputError, RunError
from .tensors import (
    Array,
    as_64_bits,
    convert,
    dtype_of,
    fits_shape,
    is_integer,
    quantized,
    storage_of,
    usable_quantization,
)

_MOST_LISTED = 32


def match_inputs(function: Block, given: Sequence[Any] | Mapping[str, Any]) -> list[Array]:
    """Returns an array of the right dtype for each input. Raises InputError, whose message lists the inputs.

    A mapping may name an input as its callers do, by its value's name with or without `%`, by its alias, or as in0,
    in1 and so on.
    Floats are rounded to a float input's type, and quantised for an input that has a scale. Any other array is
    converted if no value changes. Raw bytes and integers of the same width are taken as the bits of bf16 or fp8, and
    unsigned integers as those of a signless input that is read as unsigned.
    """
    try:
        if not isinstance(given, Sequence | Mapping):
            raise InputError("the arrays must come in a list or a mapping")
        arrays = _by_position(function, given) if isinstance(given, Mapping) else given
        if len(arrays) != len(function.inputs):
            raise InputError(f"{plural(len(arrays), 'array')} given for {plural(len(function.inputs), 'input')}")
        return [_fitted(function, index, array) for index, array in enumerate(arrays)]
    except InputError as error:
        listed = [f"{_names(function, index)[0]}: {value.type}" for index, value in enumerate(function.inputs)]
        if len(listed) > _MOST_LISTED:
            listed[_MOST_LISTED:] = [f"and {len(listed) - _MOST_LISTED} more"]
        raise InputError(f"{error}; the graph's inputs are {', '.join(listed) or 'none'}") from None


def quantization_at(kept: Sequence[Quantization | None], index: int, value: Value) -> Quantization | None:
    """Returns the quantisation of an input or an output: its type's, or else the one that its function has `kept`."""
    return (value.type and value.type.quantization) or (kept[index] if index < len(kept) else None)


def input_names(function: Block) -> set[str]:
    """Returns every name by which an input may be given."""
    return {name for index in range(len(function.inputs)) for name in _names(function, index)}


def _names(function: Block, index: int) -> list[str]:
    name = function.inputs[index].name
    public = function.input_names[index] if index < len(function.input_names) else ""
    return [public or name, name, name.removeprefix("%"), function.input_aliases.get(public, name), f"in{index}"]


def _by_position(function: Block, given: Mapping[str, Any]) -> list[Any]:
    names = [_names(function, index) for index in range(len(function.inputs))]
    positions: dict[str, int] = {}
    # A name that callers use wins over another input's value name, and that over in0, in1 and so on.
    for of_one_kind in zip(*names, strict=True):
        for index, name in enumerate(of_one_kind):
            positions.setdefault(name, index)
    keys: dict[int, str] = {}
    for key in given:
        if key not in positions:
            raise InputError(f"no input is called {key}")
        if keys.setdefault(positions[key], key) != key:
            raise InputError(f"{keys[positions[key]]} and {key} name the same input")
    for index, known_as in enumerate(names):
        if index not in keys:
            raise InputError(f"no array is given for {known_as[0]}")
    return [given[keys[index]] for index in range(len(names))]


def _fitted(function: Block, index: int, given: Any) -> Array:
    value, name = function.inputs[index], _names(function, index)[0]
    if (type := value.type) is None:
        raise RunError(f"the input {value.name} has no type")
    element = storage_of(type)
    dtype = dtype_of(element)
    try:
        array = np.asarray(given)
    except ValueError:
        raise InputError(f"what is given for {name} is not an array") from None
    if not fits_shape(array.shape, type):
        raise InputError(f"the array for {name} has the shape {list(array.shape)}")
    array = as_real(array, dtype, name)
    if array.dtype.kind == "u" and array.itemsize == dtype.itemsize and _is_read_unsigned(function, value):
        return array.view(dtype)
    with np.errstate(all="ignore"):
        quantization = usable_quantization(quantization_at(function.input_quantizations, index, value), array.shape)
        if quantization and not is_integer(array):
            return convert(quantized(array, quantization), element)
        converted = convert(array, element)
        if converted is array:
            return array
        is_kept = _are_kept(as_64_bits(array), as_64_bits(converted))
    if not is_kept.all():
        lost = array.reshape(-1)[np.argmin(is_kept)]
        raise InputError(
            f"the {array.dtype} array for {name} has the value {lost}, which {element} cannot hold exactly"
        )
    return converted


def _are_kept(a: Array, b: Array) -> Any:
    """Says which numbers a conversion has kept. A float may be rounded to another, but must stay finite."""
    if is_integer(a) and is_integer(b):
        return (a.astype(b.dtype) == b) & ((a < 0) == (b < 0))
    if not is_integer(a) and not is_integer(b):
        return (a == b) | (np.isnan(a) & np.isnan(b)) | (np.isfinite(a) & np.isfinite(b))
    # numpy would round a 64-bit integer to a float before it compares.
    whole, real = (a, b) if is_integer(a) else (b, a)
    return (whole == real) & (real < float(np.iinfo(whole.dtype).max + 1)) & (real.astype(whole.dtype) == whole)


def as_real(array: Array, dtype: np.dtype[Any], name: str) -> Array:
    """Returns the real numbers in an array that is given for a tensor of `dtype`. Raises InputError."""
    # An .npz file has no dtype for the floats that numpy lacks, and holds their bits.
    is_raw = array.dtype.kind in "iu" or array.dtype.type is np.void
    if is_raw and dtype.type.__module__ != "numpy" and array.itemsize == dtype.itemsize:
        return array.view(dtype)
    if not np.can_cast(array.dtype, np.float64):
        raise InputError(f"the array for {name} holds {array.dtype}, not real numbers")
    return array


def _is_read_unsigned(function: Block, value: Value) -> bool:
    readers = (operator for operator in function.operators if value in operator.operands[:1])
    return not holds_floats(value) and any(each.attributes.get("input_unsigned") is True for each in readers)
