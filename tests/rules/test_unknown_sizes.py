"""Making one operand dynamic or unranked neither invents a contradiction nor hides one among the others.

The oracle is the check of static graphs: a graph with a hidden shape may pass only if some static shape does.
"""

import io
from contextlib import contextmanager

import pytest

from tests.support import selection
from tosa_verify import formats
from tosa_verify.checks.checker import check
from tosa_verify.examples import operator_example
from tosa_verify.formats.io.content import Content
from tosa_verify.rulebook.specification import version_names

DIALECT = selection("--profile dialect")


def distinct_operators():
    """Many operators differ only in their types."""
    found = {}
    for version in version_names():
        for rule in DIALECT.target(version).operator_rules():
            if not isinstance(rule.definition.get("example"), str):
                conditions = [each.require.text for each in rule.checks], rule.definition.get("let")
                shapes = [(argument.shape, argument.min_rank) for argument in (*rule.inputs, *rule.outputs)]
                found.setdefault(repr((conditions, shapes)), pytest.param(version, rule, id=f"{version} {rule.name}"))
    return list(found.values())


@contextmanager
def reshaped(value, shape):
    original = value.type
    value.type = original._replace(shape=shape)
    yield
    value.type = original


def resized(shape, new_sizes):
    return [(*shape[:d], new, *shape[d + 1 :]) for d, size in enumerate(shape) for new in new_sizes(size) if new >= 1]


def wrong_shapes(shape):
    return [*resized(shape, lambda size: [size * 2]), (1, *shape)]


def nearby_shapes(shape, other):
    """Yields the shapes that are one edit away, and then two, the likeliest first."""
    near = [shape, other, (1, *shape), *resized(shape, lambda size: {size * 2, 1, *other})]
    yield from near
    yield from resized(shape, lambda size: range(1, 40))
    for each in near:
        yield from resized(each, lambda size: {1, *shape, *other})


@pytest.mark.parametrize(("version", "rule"), distinct_operators())
def test_hiding_one_shape_changes_no_verdict_on_the_others(version, rule):
    [graph] = formats.read(Content(io.BytesIO(operator_example(rule).graph.encode()))).graphs
    [function] = graph.functions
    function.outputs = []
    tensors = [value for value in (*function.inputs, *function.operators[-1].results) if value.type.kind == "tensor"]

    def passes_with(value, shape):
        with reshaped(value, shape):
            findings = check(graph, DIALECT.target(version)).findings
        return all(finding.violation.rule.severity != "error" for finding in findings)

    for hidden in tensors:
        shape = hidden.type.shape
        disguises = [None, (None,) * len(shape)]
        assert all(passes_with(hidden, disguise) for disguise in disguises), hidden
        for other in [value for value in tensors if value is not hidden]:
            for wrong in wrong_shapes(other.type.shape):
                with reshaped(other, wrong):
                    if any(passes_with(hidden, disguise) for disguise in disguises):
                        assert any(passes_with(hidden, each) for each in nearby_shapes(shape, wrong)), (hidden, other)
