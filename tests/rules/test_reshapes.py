"""The reshape rules against numpy, and the grouping against a search of every way to group."""

import itertools
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import rules_broken, verify
from tosa_verify.rulebook.language.functions.reshapes import counts_can_match, grouping, resolve

seeded = settings(derandomize=True, max_examples=300, deadline=None)
static_shapes = st.lists(st.sampled_from([1, 2, 3, 4, 6]), max_size=4).map(tuple)
dynamic_shapes = st.lists(st.sampled_from([None, 1, 2, 3, 4, 6]), max_size=4).map(tuple)


def reshape(source, sizes, result):
    def tensor(shape):
        return "tensor<" + "".join(f"{'?' if size is None else size}x" for size in shape) + "f32>"

    literal = f"dense<{list(sizes) if sizes else ''}> : tensor<{len(sizes)}xindex>"
    return f"""func.func @main(%x: {tensor(source)}) -> {tensor(result)} {{
      %s = tosa.const_shape {{values = {literal}}} : () -> !tosa.shape<{len(sizes)}>
      %y = tosa.reshape %x, %s : ({tensor(source)}, !tosa.shape<{len(sizes)}>) -> {tensor(result)}
      return %y : {tensor(result)}
    }}"""


@st.composite
def reshapes(draw):
    """Half of them rearrange the source's own factors, since few random shapes have equal counts."""
    source = draw(static_shapes)
    sizes = list(draw(st.permutations(source) | static_shapes))
    if len(sizes) > 1 and draw(st.booleans()):
        sizes[:2] = [sizes[0] * sizes[1]]
    for index in draw(st.sets(st.integers(0, 5), max_size=2)):
        sizes[index : index + 1] = [draw(st.sampled_from([-1, -1, 0]))] if index < len(sizes) else []
    return source, tuple(sizes)


@seeded
@given(reshapes())
def test_static_reshapes_agree_with_numpy(case):
    source, sizes = case
    try:
        result = np.empty(source).reshape(sizes).shape
    except ValueError:
        unknown = tuple(size if size > 0 else None for size in sizes)
        assert verify(reshape(source, sizes, unknown), "--profile dialect").status == "fail"
        return
    report = verify(reshape(source, sizes, result), "--profile dialect")
    assert (report.diagnostics, report.undecided) == ((), 0)
    deployed = verify(reshape(source, sizes, result)).diagnostics
    if -1 in sizes:
        assert [diagnostic.rule for diagnostic in deployed] == ["reshape/placeholder"]
        assert deployed[0].message.endswith(f"it stands for {result[sizes.index(-1)]}")
    else:
        assert deployed == ()


def every_grouping(short, long):
    """A group must give its size for any values of the dynamic sizes, which two different values show."""
    for cuts in itertools.combinations(range(1, len(long)), len(short) - 1):
        groups = tuple(tuple(range(start, stop)) for start, stop in zip((0, *cuts), (*cuts, len(long)), strict=True))
        counts = [{math.prod(long[d] or value for d in group) for value in (101, 103)} for group in groups]
        if all(len(count) == 2 if size is None else count == {size} for size, count in zip(short, counts, strict=True)):
            yield groups


@st.composite
def collapses(draw):
    long = draw(dynamic_shapes.filter(bool))
    cuts = sorted(draw(st.sets(st.integers(1, len(long)))) | {0, len(long)})
    groups = [long[start:stop] for start, stop in itertools.pairwise(cuts)]
    return long, tuple(None if None in group else math.prod(group) for group in groups)


@seeded
@given(collapses() | st.tuples(dynamic_shapes.filter(bool), dynamic_shapes.filter(bool)))
def test_grouping_agrees_with_brute_force(shapes):
    first, second = shapes
    short, long = sorted((resolve(first, second), resolve(second, first)), key=len)
    found = list(every_grouping(short, long))
    assert grouping(first, second) == (found[0] if found else None)


@seeded
@given(dynamic_shapes, dynamic_shapes)
def test_counts_can_match_exactly_where_some_dynamic_sizes_make_them(first, second):
    def counts(shape):
        static = math.prod(size or 1 for size in shape)
        return {static * factor for factor in range(1, 6**4 + 1)} if None in shape else {static}

    assert counts_can_match(first, second) == bool(counts(first) & counts(second))


@pytest.mark.parametrize(
    ("source", "sizes", "result", "expected"),
    [
        ((None, 4, 6), (-1, 24), (None, 24), []),
        ((None, 24), (-1, 4, 6), (None, 4, 6), []),
        ((None, 4, 6), (-1, 25), (None, 25), ["reshape/no-grouping"]),
        ((None, 4, 6), (5, 5), (5, 5), ["reshape/element-count"]),
        ((None, 4, 6), (-1, 5), (5, 5), ["reshape/element-count"]),
        ((2, 6), (0, -1), (2, 6), ["reshape/size-positive"]),
        ((2, 6), (0, 6), (2, 6), ["reshape/size-positive"]),
        ((2, 6), (-2, -6), (2, 6), ["reshape/size-positive"]),
    ],
)
def test_dynamic_and_odd_sizes(source, sizes, result, expected):
    assert rules_broken(reshape(source, sizes, result), "--profile dialect") == expected


def test_counts_that_are_equal_only_modulo_two_to_the_64_differ():
    source, result = (2**32, 2**32, 4), (2**32, 2**32, 8)
    broken = rules_broken(reshape(source, result, result), "--profile dialect")
    assert {"reshape/element-count", "tensor/too-many-elements"} <= set(broken)
