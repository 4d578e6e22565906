"""Shares the user's arrays out among the graphs of a file, as inputs and as outputs to expect."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..errors import UnreadableError
from ..graph.model import Block, Graph
from ..interpreter import Array, InputError, RunError, entry_function, match_inputs
from ..interpreter.npz import read_npz
from ..interpreter.tensors import dtype_of, storage_of
from ..words import plural
from .run_options import Inputs


class Sample(NamedTuple):
    inputs: list[Array]
    expected: dict[int, Array]
    """By the output's index. The user need not give them all."""


def samples_for(graphs: Sequence[Graph], inputs: Inputs) -> list[Sample | str]:
    """Returns each graph's sample, or the reason why it has none. Raises UnreadableError if no graph has one.

    Arrays named `MEMBER/NAME` are for that member, and must fit it. The rest are for every other graph that they fit.
    """
    arrays = loaded(inputs)
    own = [_own_arrays(graph, arrays) for graph in graphs]
    shared = arrays
    if isinstance(arrays, Mapping):
        taken = {f"{graph.member}/{name}" for graph, named in zip(graphs, own, strict=True) for name in named}
        shared = {name: array for name, array in arrays.items() if name not in taken}
    samples: list[Sample | str] = []
    is_shared_used = False
    for graph, named in zip(graphs, own, strict=True):
        try:
            samples.append(sample_for(entry_function(graph), named or shared))
            is_shared_used = is_shared_used or not named
        except RunError as error:
            if named:
                raise UnreadableError(f"the arrays do not fit {graph.member}: {error}") from None
            samples.append(str(error))
    if is_shared_used or (any(own) and not len(shared)):
        return samples
    reasons = (each for graph, each in zip(graphs, samples, strict=True) if isinstance(each, str) and graph.functions)
    nothing = "no graph is left for those that name no member" if any(own) else "the file holds no graph to run"
    raise UnreadableError(f"the arrays do not fit: {next(reasons, nothing)}")


def loaded(inputs: Inputs) -> Sequence[Any] | Mapping[str, Any]:
    if not isinstance(inputs, str):
        return inputs
    arrays = read_npz(inputs)
    # These are the names that numpy.savez gives to arrays that it is passed by position.
    unnamed = [f"arr_{index}" for index in range(len(arrays))]
    return [arrays[name] for name in unnamed] if set(unnamed) == arrays.keys() else arrays


def _own_arrays(graph: Graph, arrays: Sequence[Any] | Mapping[str, Any]) -> dict[str, Any]:
    if graph.member is None or not isinstance(arrays, Mapping):
        return {}
    prefix = f"{graph.member}/"
    return {name.removeprefix(prefix): arrays[name] for name in arrays if str(name).startswith(prefix)}


def sample_for(function: Block, arrays: Sequence[Any] | Mapping[str, Any]) -> Sample:
    """Raises InputError."""
    if not isinstance(arrays, Mapping):
        return Sample(match_inputs(function, arrays), {})
    indices = {f"out{index}": index for index in range(len(function.outputs))}
    indices |= {name: index for index, name in enumerate(function.output_names)}
    for name in (*function.input_names, *(value.name.removeprefix("%") for value in function.inputs)):
        indices.pop(name, None)
    try:
        inputs = match_inputs(function, {name: arrays[name] for name in arrays if name not in indices})
    except InputError as error:
        if not any(str(name).startswith("out") and name not in indices for name in arrays):
            raise
        raise InputError(f"{error}; it has {plural(len(function.outputs), 'output')}, counted from out0") from None
    expected: dict[int, Array] = {}
    for name in filter(indices.__contains__, arrays):
        if indices[name] in expected:
            raise InputError(f"two arrays are given for {output_name(function, indices[name])}")
        expected[indices[name]] = _expected(name, np.asarray(arrays[name]), function, indices[name])
    return Sample(inputs, expected)


def _expected(name: str, array: Array, function: Block, index: int) -> Array:
    type = function.outputs[index].type
    dtype = dtype_of(storage_of(type)) if type else array.dtype
    # An .npz file has no dtype for the floats that numpy lacks, and holds their bits.
    is_raw = array.dtype.kind == "u" or array.dtype.type is np.void
    if is_raw and dtype.type.__module__ != "numpy" and array.itemsize == dtype.itemsize:
        return array.view(dtype)
    if not np.can_cast(array.dtype, np.float64):
        raise InputError(f"the array for {name} holds {array.dtype}, not real numbers")
    return array


def output_name(function: Block, index: int) -> str:
    name = function.output_names[index] if index < len(function.output_names) else ""
    return f"output {index} ({name})" if name else f"output {index}"
