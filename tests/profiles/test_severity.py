"""The severities that profiles give to rules."""

import json

import pytest

import tosa_verify
from tests.graphs import UNSUPPORTED, put
from tests.profiles.test_custom_operators import GRAPH as CUSTOM
from tests.support import verify

ELIDED = """func.func @main() -> tensor<4xi32> {
  %c = "tosa.const"() <{values = dense_resource<__elided__> : tensor<4xi32>}> : () -> tensor<4xi32>
  return %c : tensor<4xi32>
}"""
OLD = ELIDED.replace("values = dense_resource<__elided__>", "value = dense<1>")
_BLOCK = {
    "name": "main",
    "operators": [{"op": "CONST", "outputs": ["c"]}],
    "tensors": [{"name": "c", "type": "INT8", "shape": [1], "data": [*range(24)]}],
    "outputs": ["c"],
}
TOO_LONG = json.dumps({"version": {"_major": 1, "_minor": 0}, "regions": [{"name": "main", "blocks": [_BLOCK]}]})
GRAPHS = {"weights/missing": ELIDED, "target/unlisted-custom": CUSTOM, "constant/data-too-long": TOO_LONG}


def severities(report):
    return {found.rule: found.severity for found in report.diagnostics}


@pytest.mark.parametrize(
    ("rule", "flags", "severity"),
    [
        ("weights/missing", "", "error"),
        ("weights/missing", "--profile dialect", "warning"),
        ("weights/missing", "--profile ethos-u55 --profile dialect", "error"),
        ("target/unlisted-custom", "", "warning"),
        ("target/unlisted-custom", "--profile vgf", "error"),
        ("target/unlisted-custom", "--profile vgf --profile main", "error"),
        ("constant/data-too-long", "", "warning"),
        ("constant/data-too-long", "--profile ethos-u55", "error"),
        ("constant/data-too-long", "--profile ethos-u65", "error"),
        ("constant/data-too-long", "--profile ethos-u85-256", "error"),
    ],
)
def test_shipped_profiles_fail_what_their_tools_refuse(rule, flags, severity):
    report = verify(GRAPHS[rule], flags)
    assert (severities(report), report.passed) == ({rule: severity}, severity != "error")


@pytest.mark.parametrize(
    ("keys", "options", "severity"),
    [
        ("", {}, "error"),
        ("severity: {target/unlisted-custom: note}", {}, "note"),
        ("severity: {target: note}", {}, "error"),
        ("", {"severity": {"target": "note"}}, "note"),
        ("severity: {target/unlisted-custom: warning}", {"strict": True}, "error"),
    ],
)
def test_a_profile_overrides_its_base_and_the_user_overrides_both(keys, options, severity):
    profile = put("own.yaml", f"format: 1\nextends: vgf\n{keys}")
    assert severities(tosa_verify.verify(CUSTOM, profile=profile, **options)) == {"target/unlisted-custom": severity}


def test_a_profile_may_name_a_family():
    assert tosa_verify.verify(UNSUPPORTED, profile=put("own.yaml", "format: 1\nextends: main\nseverity: {type: note}"))


@pytest.mark.parametrize(
    ("entry", "words"), [("type/f46: note", "did you mean type/f64"), ("file/unreadable: note", "always an error")]
)
def test_a_wrong_rule_is_refused_with_its_line(entry, words):
    with pytest.raises(tosa_verify.UsageError, match=f"own.yaml:2.*{words}"):
        tosa_verify.verify(CUSTOM, profile=put("own.yaml", f"format: 1\nseverity: {{{entry}}}"))


def test_a_graph_without_its_weights_still_has_requirements():
    assert tosa_verify.requirements(ELIDED).flags == "--spec 1.0 --profile pro-int --level 8k"


def test_strict_fails_an_outdated_file_unless_its_version_was_asked_for():
    assert severities(tosa_verify.verify(OLD)) == {"file/outdated": "warning"}
    assert not tosa_verify.verify(OLD, strict=True)
    assert tosa_verify.verify(OLD, strict=True, spec="0.80")
