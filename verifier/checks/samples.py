"""Assigns the user's arrays to the public functions of a file's graphs, as inputs and as outputs to expect."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from ..errors import UnreadableError
from ..graph import dtypes
from ..graph.model import Block, Graph, ProgramEdges, Value
from ..interpreter import Array, InputError, RunError, match_inputs
from ..interpreter.comparison import OutputArray
from ..interpreter.inputs import as_real, input_names, quantization_at
from ..interpreter.tensors import dequantized, dtype_of, is_integer, storage_of, usable_quantization
from ..words import plural
from .array_files import sample_arrays
from .run_options import Arrays, Inputs

_MAX_STACKED = 10_000


class Sample(NamedTuple):
    """The arrays for one run of one function."""

    function: Block
    inputs: list[Array]
    expected: dict[int, OutputArray]
    """The outputs that the user gave, by their index."""
    label: str = ""
    """Where the arrays come from, if there are several samples."""
    is_random: bool = False
    is_of_program: bool = False
    """Whether the arrays were given for the whole program, of which the function is a partition."""


class _BlockedError(InputError):
    """The arrays fit a program, but do not reach one of its partitions."""


class Coverage(NamedTuple):
    """What one graph can be run on."""

    samples: list[Sample]
    skipped: dict[str, str]
    """The names of the public functions that have no sample, each with the reason."""


def assign_samples(graphs: Sequence[Graph], inputs: Sequence[Inputs]) -> list[Coverage]:
    """Returns the samples of each graph. Raises UnreadableError for arrays that fit no function, and UsageError."""
    coverages = [Coverage([], {}) for _ in graphs]
    functions = [function for graph in graphs for function in graph.public_functions()]
    names = {name for function in functions for name in (*input_names(function), *_output_indices(function))}
    sets = list(sample_arrays(inputs, names))
    for label, arrays in sets:
        _assign(arrays, label if len(sets) > 1 else "", graphs, coverages)
    for coverage in coverages:
        for sample in coverage.samples:
            coverage.skipped.pop(sample.function.name, None)
    return coverages


def on_sample(sample: Sample) -> str:
    """Returns the end of a message that names its sample, where there are several."""
    return f" (on {sample.label})" if sample.label else ""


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
                edges = graph.edges if prefix not in own else None
                samples = (
                    _partition_samples(function, edges, shared)
                    if edges
                    else samples_for(function, own.get(prefix, shared))
                )
            except RunError as error:
                if prefix in own:
                    raise UnreadableError(f"{the_arrays} do not fit {prefix[:-1]}: {error}") from None
                reasons.append(str(error))
                is_used = is_used or isinstance(error, _BlockedError)
                coverage.skipped.setdefault(function.name, str(error))
                continue
            for sample in samples:
                expected = sample.expected if is_first or prefix in own else {}
                coverage.samples.append(
                    sample._replace(expected=expected, label=", ".join(filter(None, (label, sample.label))))
                )
            if prefix not in own:
                is_first, is_used = False, True
    if not is_used:
        nothing = "no function is left for those that name none" if own else "the file has no public function to run"
        raise UnreadableError(f"{the_arrays} do not fit: {next(iter(reasons), nothing)}")


def _split_by_prefix(arrays: Arrays, graphs: Sequence[Graph]) -> tuple[Arrays, dict[str, dict[str, Array]]]:
    """Returns the arrays whose names have no function's prefix, and the others by their longest prefix."""
    if not isinstance(arrays, Mapping):
        return arrays, {}
    functions = {f: prefix for graph in graphs for f, prefix in array_prefixes(graph).items()}
    # A tensor's own name may start with that of its function.
    tensors = {name for function in functions for name in (*function.input_names, *function.output_names)}
    tensors |= {name for each in functions for name in (*each.input_aliases.values(), *each.output_aliases.values())}
    groups: dict[str, dict[str, Array]] = {}
    for name, array in arrays.items():
        prefix = "" if name in tensors else max(filter(str(name).startswith, functions.values()), key=len, default="")
        groups.setdefault(prefix, {})[str(name).removeprefix(prefix)] = array
    return groups.pop("", {}), groups


def _partition_samples(function: Block, edges: ProgramEdges, arrays: Arrays) -> list[Sample]:
    """Takes arrays as the program's if they fit it, and otherwise as the partition's. Raises InputError."""
    given = arrays.values() if isinstance(arrays, Mapping) else arrays
    types = [value.type for value in (*edges.program.inputs, *edges.program.outputs) if value.type]
    are_stored = any(isinstance(each, np.ndarray) and each.dtype.kind in "iu" and each.itemsize < 4 for each in given)
    if are_stored and all(dtypes.is_float(type.element) for type in types):
        return samples_for(function, arrays)
    try:
        samples = samples_for(edges.program, arrays)
    except RunError:
        # `out0` may still mean the program's output, which an inner tensor must not be compared with.
        return [
            each._replace(expected={i: x for i, x in each.expected.items() if i in edges.outputs}, is_of_program=True)
            for each in samples_for(function, arrays)
        ]
    return [_through_edges(sample, function, edges) for sample in samples]


def _through_edges(sample: Sample, function: Block, edges: ProgramEdges) -> Sample:
    def reshaped(array: Array, value: Value) -> Array:
        shape = value.type.static_shape if value.type else ()
        return array.reshape(shape) if np.prod(shape) == array.size else array

    inputs, expected = [], {}
    for source, value in zip(edges.inputs, function.inputs, strict=True):
        if not isinstance(source, int):
            giver = source or "another partition or the program's state"
            raise _BlockedError(f"its input {value.name} comes from {giver}, which a run cannot follow")
        inputs.append(reshaped(sample.inputs[source], value))
    for index, output in sample.expected.items():
        if isinstance(own := edges.outputs[index], int):
            expected[own] = as_output(reshaped(output.array, function.outputs[own]), function, own)
    return Sample(function, match_inputs(function, inputs), expected, sample.label, is_of_program=True)


def samples_for(function: Block, arrays: Arrays) -> list[Sample]:
    """Returns the one sample that the arrays are, or those stacked along their first axis. Raises InputError."""
    try:
        return [sample_for(function, arrays)]
    except InputError:
        named = arrays if isinstance(arrays, Mapping) else {f"in{index}": each for index, each in enumerate(arrays)}
        counts = {len(each) if getattr(each, "ndim", 0) else 0 for each in named.values()}
        count = counts.pop() if len(counts) == 1 else 0
        # The samples may have an axis of their own, or share that of a batch of 1.
        for rows in (range(count), (slice(row, row + 1) for row in range(count))) if 0 < count <= _MAX_STACKED else ():
            with suppress(InputError):
                samples = (sample_for(function, {name: each[row] for name, each in named.items()}) for row in rows)
                return [sample._replace(label=f"row {number}") for number, sample in enumerate(samples)]
        raise


def _output_indices(function: Block) -> dict[str, int]:
    indices = {f"out{index}": index for index in range(len(function.outputs))}
    indices |= {function.output_aliases.get(name, name): index for index, name in enumerate(function.output_names)}
    indices |= {name: index for index, name in enumerate(function.output_names)}
    value_names = (value.name.removeprefix("%") for value in function.inputs)
    for name in (*function.input_names, *function.input_aliases.values(), *value_names):
        indices.pop(name, None)
    return indices


def sample_for(function: Block, arrays: Arrays) -> Sample:
    """Sorts arrays into a function's inputs and its expected outputs. Raises InputError."""
    if not isinstance(arrays, Mapping):
        return Sample(function, match_inputs(function, arrays), {})
    indices = _output_indices(function)
    try:
        inputs = match_inputs(function, {name: arrays[name] for name in arrays if name not in indices})
    except InputError as error:
        if not any(str(name).startswith("out") and name not in indices for name in arrays):
            raise
        raise InputError(f"{error}; it has {plural(len(function.outputs), 'output')}, counted from out0") from None
    expected: dict[int, OutputArray] = {}
    for name in filter(indices.__contains__, arrays):
        index, array = indices[name], np.asarray(arrays[name])
        if index in expected:
            raise InputError(f"two arrays are given for {output_name(function, index)}")
        type = function.outputs[index].type
        array = as_real(array, dtype_of(storage_of(type)) if type else array.dtype, name)
        expected[index] = as_output(array, function, index)
    return Sample(function, inputs, expected)


def as_output(array: Array, function: Block, index: int) -> OutputArray:
    quantization = quantization_at(function.output_quantizations, index, function.outputs[index])
    return OutputArray(array, usable_quantization(quantization, array.shape))


def paired(names: Sequence[str], other_names: Sequence[str], count: int) -> Sequence[int]:
    """Returns the index of each of our tensors among `count` others: by name if all names match, else by position."""
    are_same = len(set(names)) == len(names) == count and set(names) == set(other_names)
    return list(map(list(other_names).index, names)) if are_same else range(count)


def carried_over(sample: Sample, function: Block) -> Sample:
    """Returns the same sample for the counterpart of its function, whose types may differ. Raises InputError."""
    source = sample.function
    indices = list(paired(function.input_names, source.input_names, len(source.inputs)))
    # A fix takes empty inputs away.
    if len(indices) > len(function.inputs):
        indices = [index for index in indices if sample.inputs[index].size]
    arrays = [sample.inputs[index] for index in indices]
    for index, (old, value) in enumerate(zip(indices, function.inputs, strict=False)):
        array, element = arrays[index], storage_of(value.type) if value.type else ""
        before = usable_quantization(quantization_at(source.input_quantizations, old, source.inputs[old]), array.shape)
        after = quantization_at(function.input_quantizations, index, value)
        if before and (dtypes.is_float(element) or after not in (None, before)):
            arrays[index] = dequantized(array, before)
        elif is_integer(array) and dtypes.integer_width(element) == 8 * array.itemsize:
            arrays[index] = array.view(dtype_of(element))
        elif is_integer(array) and dtypes.is_float(element):
            # These are numbers, and not the bits of a small float.
            arrays[index] = array.astype(np.float64)
    outputs = zip(
        range(len(function.outputs)),
        paired(function.output_names, source.output_names, len(source.outputs)),
        strict=False,
    )
    expected = {index: sample.expected[old] for index, old in outputs if old in sample.expected}
    return sample._replace(function=function, inputs=match_inputs(function, arrays), expected=expected)


def within_range(sample: Sample, other: Block) -> Sample:
    """Clips a random sample's floats to the range of the integers that another function takes in their place."""
    if not sample.is_random or len(other.inputs) != len(sample.inputs):
        return sample
    arrays = list(sample.inputs)
    for index, ours in enumerate(paired(other.input_names, sample.function.input_names, len(arrays))):
        scales = usable_quantization(quantization_at(other.input_quantizations, index, other.inputs[index]), ())
        if scales and not is_integer(array := arrays[ours]):
            low, high = dequantized(np.array(dtypes.integer_range(scales.storage)), scales)
            arrays[ours] = np.asarray(np.clip(array, low, high), array.dtype)
    return sample._replace(inputs=arrays)


def output_name(function: Block, index: int) -> str:
    name = function.output_names[index] if index < len(function.output_names) else ""
    return f"output {index} ({name})" if name else f"output {index}"
