"""Runs a graph given as text, or one operator given its arrays."""

import numpy as np

from tests.support import selection
from tosa_verify import formats, pipeline
from tosa_verify.graph.model import Operator, Value
from tosa_verify.graph.types import Type, shape_type
from tosa_verify.interpreter import dtype_of, evaluate, run_graph
from tosa_verify.rulebook.binding import BoundOperator

ELEMENTS = {
    dtype_of(element): element
    for element in ("bool", "i8", "ui8", "i16", "ui16", "i32", "i64", "f16", "bf16", "f32", "f64", "fp8e4m3", "fp8e5m2")
}


def target(version="1.0"):
    return selection(f"--spec {version} --profile dialect").target(version)


def read(text):
    with pipeline.open_content(text.encode()) as content:
        return formats.read(content).graphs[0]


def run(text, *inputs, version="1.0", **options):
    return run_graph(read(text), target(version), list(inputs), **options)


def array(element, numbers):
    return np.array(numbers, dtype_of(element))


def bind(name, operand_types, result_types, version="1.0", **attributes):
    operands = [Value(f"%in{index}", type) for index, type in enumerate(operand_types)]
    results = [Value(f"%out{index}", type) for index, type in enumerate(result_types)]
    return BoundOperator(target(version).operator(name), Operator(name, operands, results, attributes), target(version))


def evaluated(name, *operands, to=None, results=1, version="1.0", **attributes):
    """An operand is an array, or a list for a shape. The results are unranked, and of the first operand's type."""
    arrays = [np.array(each, np.int64) if isinstance(each, list) else each for each in operands]
    types = [
        shape_type(len(each)) if isinstance(each, list) else Type(ELEMENTS[each.dtype], each.shape) for each in operands
    ]
    bound = bind(name, types, [Type(to or types[0].element, None)] * results, version, **attributes)
    for each in arrays:
        each.flags.writeable = False
    return evaluate(bound, arrays)


def result(*arguments, **options):
    """The one result of an operator that breaks no requirement."""
    (output,), broken = evaluated(*arguments, **options)
    assert broken == []
    return output


def broken(*arguments, **options):
    """The result as a list, and the rule and message of the one requirement that it breaks."""
    (output,), (requirement,) = evaluated(*arguments, **options)
    return output.tolist(), requirement.rule, requirement.message


def integers(seed, element, *shape):
    limits = np.iinfo(dtype_of(element))
    return np.random.default_rng(seed).integers(limits.min, limits.max, shape, dtype_of(element), endpoint=True)
