import pytest

from tests.formats.executorch.samples import changed, program
from tests.graphs import put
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
    ],
)
def test_a_partition_for_another_device_is_an_error(name, compiled_for, profile):
    message = f"this partition was compiled for {compiled_for}, and the target is {profile}"
    assert errors(name, f"--profile {profile}") == [("program/other-device", message)]


def test_a_vgf_partition_is_for_no_npu():
    message = "this partition was compiled for vgf, and the target is ethos-u85"
    assert ("program/other-device", message) in errors("vgf", "--profile ethos-u85")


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


@pytest.mark.parametrize("device", ["ethos-u85", "vgf"])
def test_no_device_loads_a_program_of_plain_tosa(device):
    message = f"the program delegates to TOSABackend, which no runtime can load, and the target is {device}"
    assert errors("int8", f"--profile {device}") == [("program/other-device", message)]


def test_a_program_of_plain_tosa_passes_its_own_target_though_that_names_a_device():
    report = verify(changed("methods", b"TOSA-1.0+FP+bf16", b"TOSA-1.0+INT+u55"))
    assert "ethos-u55" in report.target
    assert "program/other-device" not in [found.rule for found in report.diagnostics]


def test_its_partition_is_still_written_out_for_a_device(cli):
    assert cli("--profile", "ethos-u55", "--fix-output", "out.tosa", put("a.pte", program("int8"))).code == 0
    assert cli("--profile", "ethos-u55", "out.tosa").code == 0


@pytest.mark.parametrize(("name", "words"), [("cpu_only", "nothing"), ("xnnpack", "only to XnnpackBackend")])
@pytest.mark.parametrize("arguments", [["a.pte"], ["."], ["--force-exclude", "--quiet", "a.pte"], ["--fix", "."]])
def test_a_program_with_no_arm_partition_fails_for_a_device(cli, name, words, arguments):
    put("a.pte", program(name))
    result = cli("--profile", "ethos-u55", *arguments)
    assert result.code == 1
    assert f"error[program/not-delegated]: the program delegates {words}, so none of it runs on ethos-u55" in result.out


def test_the_device_of_a_file_s_override_counts(cli):
    put("tosa-verify.toml", '[[overrides]]\npaths = ["npu"]\nprofile = "ethos-u55"')
    for path in ("npu/a.pte", "phone/a.pte"):
        put(path, program("cpu_only"))
    assert cli(".").out.endswith("2 files: 1 failed, 1 skipped (no TOSA to check)\n")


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
