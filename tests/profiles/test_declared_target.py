"""A module that breaks its own tosa.target_env."""

import re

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
        (module("4xf32", profiles="pro_int"), "--profile main", {WARNING}),
        (module("4xf32", profiles="pro_int"), "--profile base", {"type/needs-profile"}),
        (module("4xbf16"), "--extension bf16", {WARNING}),
        (module("4xbf16", extensions="bf16, not_yet_invented"), "--extension bf16", set()),
        (module("4xbf16", extensions="bf16"), "--profile main", {"type/needs-extension"}),
        (module("1x1x1x1x1x1x1xf32"), "--profile pro-fp --level none", {WARNING}),
        (module("1x1x1x1x1x1x1xf32", level="none"), "--level none", set()),
        (module("4xi64", "pro_int", "int64"), "--profile base --extension int64 --spec 1.1", {WARNING}),
        (module("?xf32"), "--profile dialect", set()),
    ],
)
def test_only_what_the_declaration_alone_refuses_is_a_warning(graph, flags, rules):
    assert set(rules_broken(graph, flags)) == rules


def test_a_named_profile_decides():
    assert verify(module("4xf32", profiles="pro_int"), "--profile main").status == "pass"


@pytest.mark.parametrize(
    ("graph", "status", "target"),
    [
        (module("4xf32", profiles="pro_int"), "fail", "TOSA 1.0, pro-int, level 8K"),
        (module("4xf32", profiles=""), "fail", "TOSA 1.0, main, level 8K"),
        (module("4xbf16", extensions="bf16, not_yet_invented"), "pass", "TOSA 1.0, pro-fp+bf16, level 8K"),
        (module("?xf32", extensions="dynamic_sizes"), "fail", "TOSA 1.0, pro-fp, level 8K"),
        (module("1x1x1x1x1x1x1xf32", level="none"), "pass", "TOSA 1.0, pro-fp, level none"),
        (module("4xi64", "pro_int", "int64", version="1.1.draft"), "pass", "TOSA 1.1, pro-int+int64, level 8K"),
    ],
)
def test_with_no_profile_the_declaration_decides(graph, status, target):
    report = verify(graph)
    assert (report.status, report.target) == (status, target)


def test_each_module_of_a_file_has_its_own_target():
    report = verify(module("4xf32") + module("4xf32", profiles="pro_int"))
    assert [member.status for member in report.members] == ["pass", "fail"]


@pytest.mark.parametrize(
    ("graph", "flags"),
    [
        (module("4xbf16"), "--extension bf16"),
        (module("1x1x1x1x1x1x1xf32"), "--level none"),
        (module("4xi64", "pro_int", "int64"), "--spec 1.1"),
    ],
)
def test_with_no_profile_no_other_option_excuses_a_breach(graph, flags):
    assert (WARNING, "error") in [(found.rule, found.severity) for found in verify(graph, flags).diagnostics]


@pytest.mark.parametrize("graph", [module("4xbf16"), module("4xf32", "pro_int"), module("1x1x1x1x1x1x1xf32")])
def test_the_flags_that_help_names_make_it_pass(graph):
    (flags,) = re.findall(r"add (--profile .*?)\.(?: |$)", verify(graph).diagnostics[0].help)
    assert verify(graph, flags).status == "pass"


@pytest.mark.parametrize("flags", ["--profile base", "--profile base --extension int16"])
def test_a_target_that_is_no_wider_needs_no_second_check(flags):
    declared = DeclaredTarget(("pro-int",), ("int16",), "8k")
    assert narrower_target(declared, "1.0", selection(flags).target("1.0")) is None
