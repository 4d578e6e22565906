import pytest

from tests.formats.executorch.samples import program
from tests.support import rules_broken, verify
from tosa_verify.examples import operator_example
from tosa_verify.rulebook.profiles import TargetOptions, TargetResolver


def errors(name, flags):
    return [(d.rule, d.message) for d in verify(program(name), flags).diagnostics if d.severity == "error"]


@pytest.mark.parametrize(
    ("name", "compiled_for", "profile"),
    [
        ("u55_cpu", "ethos-u55-128", "ethos-u85"),
        ("u55_cpu", "ethos-u55-128", "ethos-u65"),
        ("u65_external", "ethos-u65-256", "ethos-u55"),
        ("u85", "ethos-u85-256", "vgf"),
        ("u85", "ethos-u85-256", "ethos-u85-2048"),
        ("u55_cpu", "ethos-u55-128", "ethos-u55-32"),
        ("vgf", "vgf", "ethos-u85"),
    ],
)
def test_a_partition_for_another_device_is_an_error(name, compiled_for, profile):
    message = f"this partition was compiled for {compiled_for}, and the target is {profile}"
    assert errors(name, f"--profile {profile}") == [("program/other-device", message)]


@pytest.mark.parametrize(
    "flags", ["", "--profile base", "--profile ethos-u85", "--profile ethos-u85-256 --profile ethos-u85"]
)
def test_a_target_with_the_device_or_with_none_accepts_it(flags):
    assert errors("u85", flags) == []


@pytest.mark.parametrize(
    ("device", "accepts"), [("Ethos-U85-256", True), ("ethos-u85-512", False), ("ethos-u85-25", False)]
)
def test_a_profile_may_name_the_size_of_its_npu(device, accepts, tmp_path):
    (tmp_path / "board.yaml").write_text(f"format: 1\nextends: ethos-u85\ndevice: {device}\n")
    assert (errors("u85", f"--profile '{tmp_path / 'board.yaml'}'") == []) == accepts


def test_a_profile_keeps_the_size_that_it_extends(tmp_path):
    (tmp_path / "board.yaml").write_text("format: 1\nextends: ethos-u85-512\n")
    assert rules_broken(program("u85"), f"--profile '{tmp_path / 'board.yaml'}'").count("program/other-device") == 1


def test_a_partition_must_be_for_every_device_that_is_named():
    message = "this partition was compiled for ethos-u85-256, and the target is ethos-u55"
    assert errors("u85", "--profile ethos-u55 --profile ethos-u85") == [("program/other-device", message)]


def test_a_tosa_partition_is_for_no_device_yet():
    assert errors("int8", "--profile ethos-u85") == errors("int8", "--profile vgf") == []


@pytest.mark.parametrize(
    ("operator", "passes"), [("FFT2D", True), ("COND_IF", False), ("WHILE_LOOP", False), ("VARIABLE_READ", False)]
)
def test_vgf_takes_no_control_flow_and_no_variable(operator, passes):
    example = operator_example(TargetResolver(TargetOptions()).target("1.0").operator(operator))
    assert rules_broken(example.graph, example.flags) == []
    assert (rules_broken(example.graph, "--profile vgf") == []) == passes


@pytest.mark.parametrize("device", ["ethos-u55", "ethos-u65", "ethos-u85"])
def test_an_ethos_u_takes_variables(device):
    graph = """tosa.variable @past = dense<1> : tensor<4xi8>
      func.func @main(%x: tensor<4xi8>) -> tensor<4xi8> {
        %y = tosa.variable_read @past : tensor<4xi8>
        tosa.variable_write @past, %x : tensor<4xi8>
        return %y : tensor<4xi8>
      }"""
    assert rules_broken(graph, f"--profile {device}") == []
