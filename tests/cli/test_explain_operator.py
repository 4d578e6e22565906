"""--explain with an operator's name, and with a general rule under another version."""

import json
import shlex
from pathlib import Path

import pytest

from tosa_verify.rulebook.documents import shipped


@pytest.fixture
def explained(cli):
    def run(*arguments):
        result = cli("--format", "json", "--explain", *arguments)
        assert result.code == 0, result
        return json.loads(result.out)["operators"]

    return run


def names(items):
    return [item["name"] for item in items]


@pytest.mark.parametrize(
    ("written", "name", "version"),
    [
        ("conv2d", "CONV2D", "1.0"),
        ("tosa.int_div", "INTDIV", "1.0"),
        ("Reduce_Prod", "REDUCE_PRODUCT", "1.0"),
        ("tosa.variable.read", "VARIABLE_READ", "1.0"),
        ("FULLY_CONNECTED", "FULLY_CONNECTED", "0.80"),
        ("ARGMIN", "ARGMIN", "1.1"),
        ("TENSOR.CAST", "tensor.cast", "1.0"),
    ],
)
def test_an_operator_is_found_by_any_of_its_names(explained, written, name, version):
    (view,) = explained(written)
    assert (view["op"], view["spec"]) == (name, version)


def test_the_view_is_that_of_the_chosen_version_in_the_specifications_order(explained):
    (new,), (old,) = explained("CONV2D"), explained("CONV2D", "--spec", "0.80")
    assert names(new["inputs"]) == ["input", "weight", "bias", "input_zp", "weight_zp"]
    assert names(new["attributes"]) == ["pad", "stride", "dilation", "acc_type", "local_bound"]
    assert names(old["inputs"]) == ["input", "weight", "bias"]
    assert names(explained("FFT2D")[0]["attributes"]) == ["inverse", "local_bound"]
    assert {row["needs"]: row["is_in_target"] for row in new["types"]}["EXT-INT4"] is False
    assert {"name": "KH", "definition": "weight.shape[1]", "source": None} in new["names"]


def test_an_operator_that_the_chosen_version_lacks_is_marked(cli):
    assert "lacks it. It is shown for --spec 1.0." in cli("--explain", "COS", "--spec", "0.80").out


def test_each_check_points_to_the_line_of_its_condition(explained):
    for check in explained("RESCALE", "--spec", "0.80")[0]["checks"]:
        path, line = check["source"].split(":")
        assert "require:" in Path(shipped(*path.split("/"))).read_text("utf-8").splitlines()[int(line) - 1]


@pytest.mark.parametrize(
    ("name", "checks"),
    [("DEPTHWISE_CONV2D", ["output-size", "output-channels"]), ("ADD", ["output-shape"]), ("RESCALE", [])],
)
def test_only_equations_about_an_output_are_listed(explained, name, checks):
    assert [each["check"].partition("/")[2] for each in explained(name)[0]["equations"]] == checks


def test_the_text_has_conditions_fixes_and_names(cli):
    text = cli("--explain", "pow").out
    for part in ("require: base >= 0", "let broadcast_shape: [", "pow/base-may-be-negative (unsafe)", "first_ranked  "):
        assert part in text


def test_users_rules_constants_and_signatures_are_shown(cli, explained):
    Path("npu.yaml").write_text(
        "format: 1\nextends: main\nconstants: {MOST: 4}\nlimits: {MAX_STRIDE: 3}\nforbid: {operators: CONV2D}\n"
    )
    Path("rule.yaml").write_text(
        'format: 1\nop: CONV2D\nlet: {area: KH * KW}\nchecks:\n  - {id: a/b, require: area <= MOST, message: "\\e"}\n'
    )
    flags = ("--profile", "npu.yaml", "--rules", "rule.yaml")
    text = cli("--explain", "CONV2D", *flags).out
    for part in ("The target forbids it.", "MAX_STRIDE = 3", "a/b (error) at rule.yaml:5"):
        assert part in text
    assert "\x1b" not in text
    defined = {each["name"]: each["definition"] for each in explained("CONV2D", *flags)[0]["names"]}
    assert (defined["area"], defined["MOST"]) == ("KH * KW", "4")

    Path("gelu.yaml").write_text("format: 1\nop: CUSTOM\nmatches: {operator_name: gelu}\ninputs: {x: {shape: S}}\n")
    assert [each["matches"] for each in explained("CUSTOM", "--rules", "gelu.yaml")] == [{}, {"operator_name": "gelu"}]


def test_a_mistyped_operator_gets_a_suggestion(cli):
    result = cli("--explain", "conv2")
    assert (result.code, "unknown rule or operator `conv2`; did you mean CONV2D?" in result.err) == (2, True)


@pytest.mark.parametrize(
    ("rule", "version"),
    [("variable/undeclared", "0.80"), ("operator/length", "0.80"), ("operator/rank", "1.1"), ("type/i64", "1.1")],
)
def test_a_general_rules_examples_do_as_they_say_under_any_version(cli, rule, version):
    (entry,) = json.loads(cli("--explain", rule, "--spec", version, "--format", "json").out)["rules"]
    for title, code in (("fails", 1), ("passes", 0)):
        example = entry["examples"][title]
        result = cli("-", *shlex.split(example["flags"]), stdin=example["graph"])
        assert (result.code, f"[{rule}]" in result.out) == (code, code == 1)
