import io
import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.formats.executorch.samples import FOLDER, NAMES, changed, program
from tests.support import job, rules_broken, selection, verify
from tosa_verify import pipeline, repairing
from tosa_verify.errors import NotAGraphError
from tosa_verify.formats.io.content import Content

NARROWING = """
func.func @main(%x: tensor<4xi64>) -> tensor<4xi32> {
  %y = tosa.cast %x : (tensor<4xi64>) -> tensor<4xi32>
  return %y : tensor<4xi32>
}
"""


def command(*arguments):
    return subprocess.run([sys.executable, "-m", "tosa_verify", *arguments], capture_output=True, text=True)


def test_each_partition_of_each_method_is_checked_under_its_own_target():
    report = verify(program("methods"))
    assert report.status == "pass"
    assert [(member[0], member.target) for member in report.members] == [
        ("decode/partition[0]", "TOSA 1.0, pro-fp+bf16, level 8K"),
        ("encode/partition[0]", "TOSA 1.0, pro-fp, level 8K"),
        ("encode/partition[1]", "TOSA 1.0, pro-fp, level 8K"),
    ]


def test_the_users_profile_takes_the_place_of_the_declared_one():
    report = verify(program("methods"), "--profile base")
    assert {(found.location.member, found.op) for found in report.diagnostics if found.severity == "error"} == {
        ("decode/partition[0]", "ABS"),
        ("encode/partition[0]", "TANH"),
        ("encode/partition[1]", "TANH"),
    }


def test_a_partition_fails_a_declared_target_that_it_does_not_meet():
    assert rules_broken(program("int8")) == []
    assert set(rules_broken(changed("int8", b"TOSA-1.0+INT", b"TOSA-1+FP+8k"))) == {"type/needs-profile"}


def test_an_extension_adds_to_the_declared_target():
    assert verify(program("int8"), "--extension int16").target == "TOSA 1.0, pro-int+int16, level 8K"


def test_a_partition_is_found_inline_too():
    assert b"eh00" not in program("inline")
    assert verify(program("inline")).status == "pass"
    assert [found.op for found in verify(program("inline"), "--profile base").diagnostics] == ["TANH"]


def test_a_partition_has_the_findings_of_its_tosa_file():
    data = program("int8")
    found = [verify(file, "--profile pro-fp").diagnostics for file in (data, data[data.rindex(b"TOSA") - 4 :])]
    assert found[0]
    assert [each._replace(location=each.location._replace(member=None)) for each in found[0]] == list(found[1])


@pytest.mark.parametrize(
    ("name", "profile", "words"),
    [
        ("u55_cpu", "ethos-u55", "ethos-u55-128, with 64 bytes of scratch and 80 bytes of weights"),
        ("u85", "ethos-u85", "ethos-u85-256, with 288 bytes of scratch and 272 bytes of weights"),
        ("u65_external", "ethos-u65", "ethos-u65-256, with 32 bytes of scratch and weights that are in another file"),
    ],
)
def test_a_compiled_partition_gives_its_npu_and_its_memory(name, profile, words):
    report = verify(program(name))
    note = report.diagnostics[0]
    assert (note.rule, note.severity, note.location.member) == ("program/compiled", "note", "forward/partition[0]")
    assert note.message == f"Vela compiled this partition for {words}"
    assert (report.status, report.target) == ("pass", f"TOSA 1.0, {profile}, level 8K")
    assert report.undecided == (name == "u65_external")


def test_an_npu_that_has_no_profile_is_still_reported():
    report = verify(changed("u85", b"ethos-u85-256", b"ethos-u99-256"))
    assert report.status == "pass"
    assert "ethos-u99-256" in report.diagnostics[0].message


def test_the_scratch_memory_of_an_older_release_is_its_block():
    (note,) = verify(changed("u85", b"scratch_size", b"scratch_data")).diagnostics
    assert "with 4 bytes of scratch" in note.message


@pytest.mark.parametrize(("name", "backend"), [("inline", b"TOSABackend"), ("u85", b"EthosUBackend")])
def test_the_one_backend_of_older_releases_goes_by_its_output_format(name, backend):
    old = changed(
        name, bytes([len(backend), 0, 0, 0]) + backend, b"\x0a\0\0\0" + b"ArmBackend".ljust(len(backend), b"\0")
    )
    assert verify(old).members == verify(program(name)).members


def test_another_delegate_is_named_and_undecided():
    report = verify(program("tosa_and_xnnpack"))
    assert (report.status, len(report.members)) == ("pass", 1)
    assert report.undecided_rules == (("program/unchecked-partition", 1),)
    assert ["XnnpackBackend" in found.message for found in report.diagnostics] == [True]


def test_a_vgf_may_have_the_older_magic():
    old = changed("vgf", b"VGF1", (0xF0E1D2C3).to_bytes(4, "little"))
    assert verify(old).diagnostics == verify(program("vgf")).diagnostics


def test_strict_fails_unchecked_partitions_and_work_on_the_cpu():
    paths = [
        str(FOLDER / f"{name}.pte") for name in ("vgf", "tosa_and_xnnpack", "u55_cpu", "u65_external", "u85", "int8")
    ]
    files = json.loads(command("--strict", "--format", "json", *paths).stdout)["files"]
    assert [file["status"] for file in files] == ["pass", "fail", "fail", "fail", "pass", "pass"]


@pytest.mark.parametrize(("name", "words"), [("cpu_only", "nothing"), ("xnnpack", "only to XnnpackBackend")])
def test_a_program_with_no_arm_delegate_is_not_a_graph(name, words):
    with pytest.raises(NotAGraphError, match=words):
        pipeline.check_file(job(program(name)))


def with_partition(mlir):
    """Returns a program whose one partition is this graph."""
    pieces, data = [], program("int8")
    repairing.fix_file(
        pipeline.Job("graph", mlir.encode(), selection()), pieces.extend, emit="tosa", despite_errors=True
    )
    start = data.rindex(b"TOSA") - 4
    return data[:start] + b"".join(pieces).ljust(len(data) - start, b"\0")


def test_a_fix_is_neither_offered_nor_written_in_place(tmp_path):
    data, path = with_partition(NARROWING), tmp_path / "model.pte"
    path.write_bytes(data)
    found = verify(data).diagnostics[0]
    assert (found.rule, found.fix) == ("type/i64", "none")
    assert "export it again" in found.help
    report = repairing.fix_file(pipeline.Job("model.pte", str(path), selection()), str(path), unsafe=True)
    assert (report.exit_code, "export it again" in report.diagnostics[0].message) == (2, True)
    assert path.read_bytes() == data


def test_a_diff_shows_the_operators_that_a_fix_would_change():
    report = repairing.preview_fixes(pipeline.Job("model.pte", with_partition(NARROWING), selection()), unsafe=True)
    assert (report.status, "\n-  CAST(x: tensor<4xi64>)" in report.diff) == ("fail", True)
    assert repairing.preview_fixes(pipeline.Job("model.pte", program("int8"), selection())).diff == ""


def test_a_folder_search_passes_over_programs_with_no_arm_delegate():
    run = command("--format", "json", str(FOLDER))
    found = {Path(file["path"]).stem for file in json.loads(run.stdout)["files"]}
    assert (run.returncode, set(NAMES) - found) == (0, {"cpu_only", "xnnpack"})


def test_a_programs_rule_is_explained():
    run = command("--explain", "program/on-cpu")
    assert (run.returncode, run.stderr) == (0, "")
    assert "Quantising and dequantising" in run.stdout


def test_a_window_reads_only_its_own_bytes():
    window = Content(io.BytesIO(b"0123456789")).window(2, 6).window(1, 4)
    assert (window.size, window.read(1, 99), b"".join(window.chunks())) == (4, b"456", b"3456")


def test_a_program_that_is_one_partition_is_written_out_fixed():
    chunks = []
    report = repairing.fix_file(job(with_partition(NARROWING)), chunks.extend, unsafe=True, emit="tosa")
    assert (report.status, verify(b"".join(chunks)).status, b"".join(chunks)[4:8]) == ("pass", "pass", b"TOSA")
