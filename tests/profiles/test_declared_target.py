"""A module that breaks its own tosa.target_env."""

import pytest

from tests.support import rules_broken, selection, verify
from tosa_verify.checks.declared_target import narrower_target
from tosa_verify.graph.model import DeclaredTarget

WARNING = "target/breaks-declared"


def module(type, profiles="pro_fp", extensions="", level="8k", version="1.0"):
    fields = f'specification_version = "{version}", level = "{level}", profiles = [{profiles}]'
    return f"""module attributes {{tosa.target_env = #tosa.target_env<{fields}, extensions = [{extensions}]>}} {{
      func.func @main(%x: tensor<{type}>) -> tensor<{type}> {{
        %y = tosa.abs %x : (tensor<{type}>) -> tensor<{type}>
        return %y : tensor<{type}>
      }}
    }}"""


@pytest.mark.parametrize(
    ("graph", "flags", "rules"),
    [
        (module("4xf32"), "", set()),
        (module("4xf32", profiles="pro_int"), "", {WARNING}),
        (module("4xf32", profiles="pro_int"), "--profile base", {"type/needs-profile"}),
        (module("4xbf16"), "--extension bf16", {WARNING}),
        (module("4xbf16", extensions="bf16, not_yet_invented"), "--extension bf16", set()),
        (module("4xbf16", extensions="bf16"), "", {"type/needs-extension"}),
        (module("1x1x1x1x1x1x1xf32"), "--profile pro-fp --level none", {WARNING}),
        (module("1x1x1x1x1x1x1xf32", level="none"), "--level none", set()),
        (module("4xi64", "pro_int", "int64"), "--profile base --extension int64 --spec 1.1", {WARNING}),
        (module("?xf32"), "--profile dialect", set()),
    ],
)
def test_only_what_the_declaration_alone_refuses_is_a_warning(graph, flags, rules):
    assert set(rules_broken(graph, flags)) == rules


def test_the_graph_still_passes():
    assert verify(module("4xf32", profiles="pro_int")).status == "pass"


@pytest.mark.parametrize("flags", ["--profile base", "--profile base --extension int16"])
def test_a_target_that_is_no_wider_needs_no_second_check(flags):
    declared = DeclaredTarget(("pro-int",), ("int16",), "8k")
    assert narrower_target(declared, "1.0", selection(flags).target("1.0")) is None
