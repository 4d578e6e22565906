"""Assigns the user's arrays to the public functions of a file's graphs, as inputs and as outputs to expect."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..errors import UnreadableError
from ..graph.model import Block, Graph
from ..interpreter import Array, InputError, RunError, match_inputs
from ..interpreter.tensors import dtype_of, storage_of
from ..words import plural
from .array_files import load_arrays
from .run_options import Arrays, Inputs


class Sample(NamedTuple):
    """The arrays for one run of one function."""

    function: str
    inputs: list[Array]
    expected: dict[int, Array]
    """The outputs that the user gave, by their index."""
    label: str = ""
    """Where the arrays come from, if there are several samples."""


class Coverage(NamedTuple):
    """What one graph can be run on."""

    samples: list[Sample]
    skipped: dict[str, str]
    """The names of the public functions that have no sample, each with the reason."""


def assign_samples(graphs: Sequence[Graph], inputs: Sequence[Inputs]) -> list[Coverage]:
    """Returns the samples of each graph. Raises UnreadableError for arrays that fit no function, and UsageError."""
    coverages = [Coverage([], {}) for _ in graphs]
    for number, given in enumerate(inputs):
        label = "" if len(inputs) == 1 else given if isinstance(given, str) else f"sample {number}"
        _assign(loaded(given), label, graphs, coverages)
    for coverage in coverages:
        for sample in coverage.samples:
            coverage.skipped.pop(sample.function, None)
    return coverages


def loaded(inputs: Inputs) -> Arrays:
    return load_arrays(inputs) if isinstance(inputs, str) else inputs


def array_prefixes(graph: Graph) -> dict[Block, str]:
    """Returns each public function, with what starts the names of the arrays that are meant for it alone."""
    member, entry = f"{graph.member}/" if graph.member else "", graph.entry()
    return {each: member if member and each is entry else f"{member}{each.name}/" for each in graph.public_functions()}


def _assign(arrays: Arrays, label: str, graphs: Sequence[Graph], coverages: Sequence[Coverage]) -> None:
    """Adds one set of arrays to the coverage of each graph.

    Arrays with a function's prefix must fit that function. The rest run every other public function that they fit,
    and their expected outputs are held against the first of those in each graph.
    """
    shared, own = _split_by_prefix(arrays, graphs)
    the_arrays, reasons, is_used = f"the arrays of {label}" if label else "the arrays", [], bool(own and not shared)
    for graph, coverage in zip(graphs, coverages, strict=True):
        is_first = True
        for function, prefix in array_prefixes(graph).items():
            try:
                sample = sample_for(function, own.get(prefix, shared))._replace(label=label)
            except RunError as error:
                if prefix in own:
                    raise UnreadableError(f"{the_arrays} do not fit {prefix[:-1]}: {error}") from None
                reasons.append(str(error))
                coverage.skipped.setdefault(function.name, str(error))
                continue
            coverage.samples.append(sample if is_first or prefix in own else sample._replace(expected={}))
            if prefix not in own:
                is_first, is_used = False, True
    if not is_used:
        nothing = "no function is left for those that name none" if own else "the file holds no graph to run"
        raise UnreadableError(f"{the_arrays} do not fit: {next(iter(reasons), nothing)}")


def _split_by_prefix(arrays: Arrays, graphs: Sequence[Graph]) -> tuple[Arrays, dict[str, dict[str, Array]]]:
    """Returns the arrays whose names have no function's prefix, and the others by their longest prefix."""
    if not isinstance(arrays, Mapping):
        return arrays, {}
    functions = {f: prefix for graph in graphs for f, prefix in array_prefixes(graph).items()}
    # A tensor's own name may start with that of its function.
    tensors = {name for function in functions for name in (*function.input_names, *function.output_names)}
    groups: dict[str, dict[str, Array]] = {}
    for name, array in arrays.items():
        prefix = "" if name in tensors else max(filter(str(name).startswith, functions.values()), key=len, default="")
        groups.setdefault(prefix, {})[str(name).removeprefix(prefix)] = array
    return groups.pop("", {}), groups


def sample_for(function: Block, arrays: Arrays) -> Sample:
    """Sorts arrays into a function's inputs and its expected outputs. Raises InputError."""
    if not isinstance(arrays, Mapping):
        return Sample(function.name, match_inputs(function, arrays), {})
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
    return Sample(function.name, inputs, expected)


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
