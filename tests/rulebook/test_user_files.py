"""Users' own profiles and rule files. Those in data/format-1 stand for stored files, and must never be edited."""

from pathlib import Path

import pytest

from tests.support import rules_broken, selection, verify
from tosa_verify.errors import UsageError
from tosa_verify.examples import operator_example
from tosa_verify.rulebook import documents
from tosa_verify.rulebook.tables import Table

DEVICE = f"--profile '{Path(__file__).parents[1] / 'data' / 'format-1' / 'my-npu.yaml'}'"


def example(op, **changes):
    written = Table()
    written.update(changes)
    return operator_example(selection().target("1.0").operator(op), written).graph


def softmax(type, result=None, name="softmax"):
    return example("CUSTOM", operator_name=name, input_list=[type], output_list=[result or type])


@pytest.mark.parametrize(
    ("graph", "expected"),
    [
        (example("MAX_POOL2D", in_out_t="i16"), []),
        (example("MAX_POOL2D"), ["type/needs-profile"]),
        (example("MAX_POOL2D", in_out_t="i8", kernel=[2, 4], output="1x4x3x3x_"), ["my-npu/square-kernel"]),
        (example("SCATTER", in_out_t="i8"), ["target/forbidden-operator"]),
        (example("MATMUL", in_t="i16"), ["target/forbidden-type"]),
        (example("CLZ", input1="1x1x1x1x2x_", output="1x1x1x1x2x_"), ["level/max-rank"]),
        (example("CLZ", input1="262145x_", output="262145x_"), ["my-npu/tensor-size"]),
        (softmax("1x1024xi8"), []),
        (softmax("1x1025xi8"), ["my-npu/softmax-classes"]),
        (softmax("1x10xi32"), ["type/unsupported"]),
        (softmax("1x10xi8", "1x9xi8"), ["operator/shape"]),
        (softmax("1x10xi8", "1x9xi8", name="other"), ["target/unlisted-custom"]),
    ],
    ids=lambda value: "" if isinstance(value, str) else "+".join(value),
)
def test_a_device_profile_of_format_1(graph, expected):
    assert list(dict.fromkeys(rules_broken(graph, DEVICE))) == expected


def test_a_tightened_limit_names_the_profile_that_sets_it():
    report = verify(example("CLZ", input1="1x1x1x1x2x_", output="1x1x1x1x2x_"), DEVICE)
    assert report.diagnostics[0].message.endswith("but my-npu allows at most 4")
    assert report.target == "TOSA 1.0, my-npu, level 8K"


def test_a_new_operator_and_a_new_row_need_no_python(tmp_path):
    arguments = "inputs: {x: {type: f32, shape: S}}\noutputs: {y: {type: f32, shape: S}}"
    (tmp_path / "sqrt.yaml").write_text(f"format: 1\nop: SQRT\n{arguments}\n")
    (tmp_path / "exp.yaml").write_text("format: 1\nop: EXP\nmore_types:\n  - {in_out_t: i8, needs: PRO-INT}\n")
    for graph in (example("EXP").replace("exp", "sqrt"), example("EXP", in_out_t="i8")):
        assert verify(graph).status == "fail"
        assert verify(graph, f"--rules '{tmp_path}'").status == "pass"


CHECK = "format: 1\nop: ADD\nchecks:\n  - id: mine\n    require: input1.rank < 3\n    message: too deep\n"


@pytest.mark.parametrize(
    ("text", "line", "complaint"),
    [
        (CHECK.replace("require", "requier"), 5, "unknown key `requier`; did you mean require?"),
        (CHECK.replace("checks", "check"), 3, "unknown key `check`; did you mean checks?"),
        (CHECK.replace("input1", "inptu1"), 5, "unknown name `inptu1`; did you mean input1?"),
        (CHECK.replace("too deep", "rank {rnak}"), 6, "unknown name `rnak`"),
        (CHECK.replace("< 3", "<"), 5, "cannot parse"),
        (CHECK.replace("mine", "broadcast"), 4, "the id `broadcast` is already used"),
        (CHECK + CHECK.partition("checks:\n")[2], 7, "the id `mine` is already used"),
        (CHECK.replace("mine", "type/f64"), 4, "the id `type/f64` is taken"),
        (CHECK.replace("ADD", "ADDD"), 2, "unknown operator `ADDD`; did you mean ADD?"),
        (CHECK + "    after: later\n", 7, "no check called `later`"),
        (CHECK + "    severity: fatal\n", 7, "'fatal' is not one of"),
        (CHECK + "    unless: EXT-INT61\n", 7, "did you mean EXT-INT16?"),
        (CHECK + "    message: again\n", 7, "the key `message` is given twice"),
        (CHECK + "more_types:\n  - {in_out_t: fp32}\n", 8, "unknown type `fp32`"),
        (CHECK + "limits:\n  MAX_KERNAL: input1.rank\n", 8, "did you mean MAX_KERNEL?"),
        (CHECK + "fixes:\n  mine:\n    for: type/unsuported\n    build: {output: input1}\n", 9, "type/unsupported?"),
        (CHECK + "extends: widnow\n", 7, "did you mean window?"),
        (CHECK.replace("too deep", "[too deep"), 7, "not valid YAML"),
        (CHECK.replace("format: 1", "format: 2"), 1, "format 2 needs a newer tosa-verify"),
        (CHECK.replace("format: 1\n", ""), 1, "'format' is a required property"),
        ("", 1, "expected a mapping"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_a_mistake_in_a_rule_file_is_refused_at_load_with_its_line(text, line, complaint, tmp_path):
    path = tmp_path / "rule.yaml"
    path.write_text(text)
    with pytest.raises(UsageError) as refusal:
        selection(f"--rules '{path}'")
    assert str(refusal.value).startswith(f"{path}:{line}: ")
    assert complaint in str(refusal.value)


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("extends: mian", "unknown profile `mian`; did you mean main?"),
        ("extends: device.yaml", "leads round in a circle"),
        ("extensions: [itn16]", "did you mean int16?"),
        ("level: 4k", "unknown level `4k`"),
        ("spec: 2.0", "unknown TOSA version `2.0`"),
        ("limits: {MAX_RNAK: 4}", "did you mean MAX_RANK?"),
        ("forbid: {operators: [conv2]}", "did you mean CONV2D?"),
        ("forbid: {types: [float]}", "unknown type `float`"),
        ("rules: [missing.yaml]", "there is no file or folder"),
        ("tensor_checks: [{id: big, require: true, message: big}]", "needs a family"),
    ],
)
def test_a_mistake_in_a_profile_is_refused_at_load_with_its_line(line, complaint, tmp_path):
    path = tmp_path / "device.yaml"
    path.write_text(f"format: 1\nprofiles: [PRO-INT]\n{line}\n")
    with pytest.raises(UsageError) as refusal:
        selection(f"--profile '{path}'")
    assert str(refusal.value).startswith(f"{path}:3: ")
    assert complaint in str(refusal.value)


def test_an_edited_copy_of_a_shipped_file_is_validated(tmp_path):
    edited = tmp_path / "add.yaml"
    edited.write_text(Path(documents.shipped("rules", "1.0", "operators", "add.yaml")).read_text() + "typo: 1\n")
    with pytest.raises(UsageError, match="unknown key `typo`"):
        documents.load(str(edited), "operator")


def test_a_limit_that_a_version_lacks_is_no_mistake(tmp_path):
    (tmp_path / "short.yaml").write_text("format: 1\nextends: main\nlimits: {MAX_TENSOR_LIST_SIZE: 1}\n")
    flags = f"--profile '{tmp_path / 'short.yaml'}'"
    assert rules_broken(example("CONCAT"), flags) == ["level/max-tensor-list-size"]
    assert rules_broken(example("CONCAT"), f"{flags} --spec 0.80") == []


def profile(name, text):
    Path(name).write_text(f"format: 1\nextends: main\n{text}")
    return f"--profile '{Path(name).resolve()}'"


def test_a_users_let_changes_no_verdict_of_the_specification():
    rule = "{op: CONV2D, let: {channels: IC}, checks: [{id: npu/wide, require: channels <= 2, message: '{channels}'}]}"
    flags = profile("npu.yaml", f"rules: [{rule}]")
    assert [(d.rule, d.message) for d in verify(example("CONV2D"), flags).diagnostics] == [("npu/wide", "3")]
    assert rules_broken(example("CONV2D", bias="3x_"), flags) == ["conv2d/bias-length", "npu/wide"]


def test_a_users_let_can_build_on_the_name_that_it_hides():
    rule = "{op: CONV2D, let: {channels: 2 * channels}, checks: [{id: a/b, require: false, message: '{channels}'}]}"
    assert verify(example("CONV2D"), profile("npu.yaml", f"rules: [{rule}]")).diagnostics[0].message == "12"


def test_a_loop_variable_is_not_seen_by_the_names_that_are_used_in_the_loop():
    rule = "{op: ADD, let: {a: 1, b: a}, checks: [{id: a/b, each: 'a in [2]', require: a == b, message: '{a} {b}'}]}"
    assert verify(example("ADD"), profile("npu.yaml", f"rules: [{rule}]")).diagnostics[0].message == "2 1"


@pytest.mark.parametrize(("first", "second"), [(1, 5), (5, 1), (1, 1)])
def test_two_profiles_each_give_a_shared_file_their_own_meaning(first, second):
    Path("shared.yaml").write_text(CHECK.replace("< 3", "<= MOST"))
    flags = [
        profile(f"{i}.yaml", f"constants: {{MOST: {n}}}\nrules: [shared.yaml]") for i, n in enumerate((first, second))
    ]
    assert rules_broken(example("ADD"), " ".join(flags)) == ["add/mine"]


def test_a_profile_for_one_version_leaves_its_checks_undecided_under_another():
    rule = "{op: CONV2D, checks: [{id: a/b, require: acc_t == 'f32', unless: EXT-INT16, message: narrow}]}"
    flags = profile("npu.yaml", f"rules: [{rule}]")
    old = selection("--spec 0.80").target("0.80")
    assert verify(operator_example(old.operator("RESHAPE")).graph, flags)[1:3] == ("pass", "0.80")
    assert verify(operator_example(old.operator("CONV2D")).graph, flags).undecided_rules == (("a/b", 1),)


def test_rows_in_a_let_are_records_and_a_check_has_names_of_its_own():
    rule = """
  - op: MAX_POOL2D
    let:
      axes: {down: {extent: kernel_y, most: 2}, across: {most: 1, extent: kernel_x}}
    checks:
      - {id: a/b, each: axis in axes, let: {over: axis.extent - axis.most}, require: over < 1, message: "{axis} {over}"}
"""
    report = verify(example("MAX_POOL2D"), profile("npu.yaml", f"rules:{rule}"))
    assert report.diagnostics[0].message == "[across, 2, 1] 1"


def test_amending_a_check_with_no_name_is_a_clear_error(tmp_path):
    (tmp_path / "r.yaml").write_text("format: 1\nop: ABS\nchecks: [{amends: ''}]\n")
    with pytest.raises(UsageError, match=r"r\.yaml:3: "):
        selection(f"--rules '{tmp_path / 'r.yaml'}'")
