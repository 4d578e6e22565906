import pytest

from tests.formats.tosa.samples import read_bytes
from tests.support import selection, verify
from tosa_verify.least_target import requirements_of
from tosa_verify.results.least_targets import Part


def unary(op, type, result=None):
    type, result = f"tensor<{type}>", f"tensor<{result or type}>"
    body = f"%y = tosa.{op} %x : ({type}) -> {result}\nreturn %y : {result}"
    return f"func.func @main(%x: {type}) -> {result} {{\n{body}\n}}"


def requirements(graph, flags=""):
    return requirements_of("graph", [read_bytes(graph.encode())], selection(flags))


@pytest.mark.parametrize(
    ("graph", "flags"),
    [
        (unary("abs", "4xi32"), "--spec 1.0 --profile pro-int --level 8k"),
        (unary("logical_not", "4xi1"), "--spec 1.0 --profile pro-int --level 8k"),
        (unary("abs", "4xbf16"), "--spec 1.0 --profile pro-fp --extension bf16 --level 8k"),
        (unary("abs", "1x1x1x1x1x1x2xf32"), "--spec 1.0 --profile pro-fp --level none"),
        (unary("abs", "4xi64"), "--spec 1.1 --profile pro-int --extension int64 --level 8k"),
        (unary("abs", "?xf32"), "--spec 1.0 --profile pro-fp --extension dynamic-sizes --level 8k"),
        (
            unary("cast", "4xbf16", "4xf8E5M2"),
            "--spec 1.0 --profile pro-fp --extension bf16 --extension fp8e5m2 --level 8k",
        ),
    ],
)
def test_the_flags_are_the_least_that_pass(graph, flags):
    assert requirements(graph).flags == flags
    assert verify(graph, flags).status == "pass"


def test_each_part_names_the_operators_that_force_it():
    assert requirements(unary("exp", "4xbf16")).parts == (
        Part("spec", "1.0", ()),
        Part("profile", "PRO-FP", (("EXP", 1),)),
        Part("extension", "EXT-BF16", (("EXP", 1),)),
        Part("level", "8K", ()),
    )


def test_a_later_stamp_does_not_raise_the_version():
    graph = f'module attributes {{tosa.fbs_version = "1.1.0"}} {{ {unary("abs", "4xf32")} }}'
    assert requirements(graph).spec == "1.0"


def test_what_no_target_accepts_is_an_obstacle():
    found = requirements(unary("exp", "4xf64"))
    assert found.flags is None
    assert [(obstacle.rule, dict(obstacle.operators)) for obstacle in found.obstacles] == [
        ("type/f64", {"EXP": 1, "graph": 2})
    ]


def test_a_chosen_version_is_kept():
    assert requirements(unary("abs", "4xi64"), "--spec 1.0").flags is None
