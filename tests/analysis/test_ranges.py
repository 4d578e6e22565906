"""Each operator's `range` holds whatever the interpreter computes, on awkward inputs too."""

import itertools
import math

import numpy as np
import pytest

from tests.fixes.support import graph_of, mlir
from tests.support import selection
from tools.samples import sample_inputs
from tosa_verify.analysis.facts import Facts
from tosa_verify.analysis.ranges import type_range
from tosa_verify.checks.checker import check
from tosa_verify.examples import operator_example
from tosa_verify.graph import dtypes
from tosa_verify.graph.use_def import UseDef
from tosa_verify.interpreter import run_graph
from tosa_verify.rulebook.specification import version_names
from tosa_verify.rulebook.tables import Table

ELEMENTS = {"bool", "i8", "i16", "i32", "i64", "f16", "bf16", "f32", "fp8e4m3", "fp8e5m2"}
SIZES = [0.0, 1e-45, 1e-39, 3.1e-8, 6e-8, 1e-5, 0.002, 0.3, 0.5, 1, 1.5, 15.1, 127.5, 460, 6e4, 2.0**31, 3e38, math.inf]
TRIALS = 8


def awkward(random, value, like):
    """Returns an array drawn from a few edge cases, since ranges are tightest when they are narrow, and its range."""
    if dtypes.is_float(value.type.element):
        pool = [sign * size for size in SIZES for sign in (1, -1)]
    else:
        least, greatest = type_range(value.type)
        pool = [each for each in (least, least + 1, -7, -1, 0, 1, 2, 100, greatest) if least <= each <= greatest]
    with np.errstate(all="ignore"):
        chosen = np.array([pool[index] for index in random.integers(len(pool), size=random.integers(1, 4))])
        chosen = chosen.astype(like.dtype)
        numbers = [each for each in chosen.tolist() if each == each] or [0]
    if dtypes.is_float(value.type.element) and random.random() < 0.3:
        chosen = np.append(chosen, np.array(np.nan, like.dtype))
    return chosen[random.integers(len(chosen), size=like.shape)], (min(numbers), max(numbers))


def compared_outputs(text, target, seed, trials=TRIALS):
    """Asserts that each run stays within the ranges, and returns how many had a predictable result."""
    graph, random, compared = graph_of(text), np.random.default_rng(seed), 0
    (function,) = graph.functions
    samples = sample_inputs(function, seed)
    for trial in range(trials):
        drawn = [awkward(random, value, like) for value, like in zip(function.inputs, samples, strict=True)]
        # Indices and shifts are seldom valid unless they are ordinary.
        drawn = drawn if trial else [(each, (each.min().item(), each.max().item())) for each in samples]
        result = run_graph(graph, target, [array for array, _ in drawn])
        if not result.broken_requirements:
            facts = Facts(UseDef(graph), target, {v: ends for v, (_, ends) in zip(function.inputs, drawn, strict=True)})
            for value, array in zip(function.outputs, result.outputs, strict=True):
                low, high = facts.of(value, "range")
                outside = [each for each in np.ravel(array).tolist() if each < low or each > high]
                assert not outside, (text, [ends for _, ends in drawn], low, high)
                compared += 1
    return compared


def operators_with_ranges():
    """Yields each operator once for every version that gives it another formula."""
    seen = set()
    for version in version_names():
        target = selection("--profile dialect").target(version)
        for rule in target.operator_rules():
            key = rule.name, rule.definition.get("range"), str(rule.definition.get("let"))
            if rule.range and not rule.graphs and key not in seen:
                seen.add(key)
                yield pytest.param(target, rule, id=f"{version} {rule.name}")


def examples_of(rule):
    choices = []
    for row in rule.rows:
        for elements in itertools.product(*row.choices.values()):
            chosen = dict(zip(row.choices, elements, strict=True))
            choices.append({variable: chosen.get(element, element) for variable, element in chosen.items()})
    modes = ["PROPAGATE", "IGNORE"] if "nan_mode" in rule.attribute_spellings else [None]
    for types, mode in itertools.product(choices or [{}], modes):
        if ELEMENTS.issuperset(types.values()):
            changes = Table()
            changes.update({**types, **({"nan_mode": mode} if mode else {})})
            yield operator_example(rule, changes).graph


@pytest.mark.parametrize(("target", "rule"), list(operators_with_ranges()))
def test_every_range_holds_what_the_interpreter_computes(target, rule):
    valid = (text for text in dict.fromkeys(examples_of(rule)) if check(graph_of(text), target).is_valid)
    assert sum(compared_outputs(text, target, seed) for seed, text in enumerate(valid))


@pytest.mark.parametrize(
    "step",
    [
        "tosa.cast %n : (<8xf32>) -> <8xi1>",
        "tosa.cast %c : (<8xf32>) -> <8xf16>",
        "tosa.reciprocal %c : (<8xf32>) -> <8xf32>",
    ],
)
def test_a_range_allows_for_nan_and_subnormals_from_the_operator_before(step):
    result = step.rpartition("-> ")[2]
    text = mlir(f"""func.func @main(%x: <8xf32>) -> {result} {{
  %shift = const dense<0> : <1xi8>
  %zero = const dense<0.0> : <1xf32>
  %n = tosa.mul %x, %zero, %shift : (<8xf32>, <1xf32>, <1xi8>) -> <8xf32>
  %c = tosa.clamp %x {{min_val = 1.0e-40 : f32, max_val = 3.1e-08 : f32}} : (<8xf32>) -> <8xf32>
  %y = {step}
  return %y : {result}
}}""")
    assert compared_outputs(text, selection().target("1.1"), 0, trials=30)
