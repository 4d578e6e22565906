"""Every command that a report prints succeeds, and mends at least as many errors as the report promises."""

import json
import os
import re
import shlex
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import tosa_verify
from benchmarks.other_models import write_program
from tests.fixes.support import mlir

pytestmark = pytest.mark.skipif(os.name == "nt", reason="commands are split as a POSIX shell does")

# Each idiom takes %x, of 2x4xf32, and gives %y of the same type.
IDIOMS = {
    "valid": "%y = tosa.abs %x : (<2x4xf32>) -> <2x4xf32>",
    "safe": """%c = const dense<3> : <2x4xi64>
        %f = tosa.cast %c : (<2x4xi64>) -> <2x4xf32>
        %y = tosa.add %x, %f : (<2x4xf32>, <2x4xf32>) -> <2x4xf32>""",
    "unsafe": """%w = tosa.cast %x : (<2x4xf32>) -> <2x4xi64>
        %s = tosa.add %w, %w : (<2x4xi64>, <2x4xi64>) -> <2x4xi64>
        %k = tosa.clamp %s {min_val = 0 : i64, max_val = 6 : i64} : (<2x4xi64>) -> <2x4xi64>
        %y = tosa.cast %k : (<2x4xi64>) -> <2x4xf32>""",
    "shared by a safe and an unsafe fix": """%c = const dense<0.1> : <2x4xf64>
        %f = tosa.cast %c : (<2x4xf64>) -> <2x4xf32>
        %w = tosa.cast %x : (<2x4xf32>) -> <2x4xf64>
        %s = tosa.add %w, %c : (<2x4xf64>, <2x4xf64>) -> <2x4xf64>
        %n = tosa.cast %s : (<2x4xf64>) -> <2x4xf32>
        %y = tosa.sub %n, %f : (<2x4xf32>, <2x4xf32>) -> <2x4xf32>""",
    "invalid, and its fix copies an error": """%c = const dense<1.0> : <4xf64>
        %w = tosa.cast %x : (<2x4xf32>) -> <2x4xf64>
        %s = tosa.add %w, %c : (<2x4xf64>, <4xf64>) -> <2x4xf64>
        %y = tosa.cast %s : (<2x4xf64>) -> <2x4xf32>""",
    "invalid, with an unsafe fix": """%b = const dense<-2.0> : <2x4xf32>
        %e = const dense<2.0> : <2x4xf32>
        %p = tosa.pow %b, %e : (<2x4xf32>, <2x4xf32>) -> <2x4xf32>
        %y = tosa.add %x, %p : (<2x4xf32>, <2x4xf32>) -> <2x4xf32>""",
    "invalid, with no fix": "%y = tosa.reverse %x {axis = 5 : i32} : (<2x4xf32>) -> <2x4xf32>",
    "unsupported, with no fix": "%y = tosa.clz %x : (<2x4xf32>) -> <2x4xf32>",
    "inferred": """%o = tosa.abs %x : (<2x4xf32>) -> <?x4xf32>
        %y = tosa.abs %o : (<?x4xf32>) -> <2x4xf32>""",
    "foreign": "%y = math.erfc %x : <2x4xf32>",
    "foreign, on an inferred size": """%o = tosa.abs %x : (<2x4xf32>) -> <?x4xf32>
        %r = math.erfc %o : <?x4xf32>
        %y = tosa.abs %r : (<?x4xf32>) -> <2x4xf32>""",
}
BYTECODE = Path(__file__).parents[1] / "data" / "bytecode"


def graph_of(idioms):
    lines = []
    for number, name in enumerate(idioms):
        text = IDIOMS[name].replace("%x", f"%{number}").replace("%y", f"%{number + 1}")
        lines.append(re.sub(r"%([a-z])\b", rf"%\g<1>{number}", text))
    body = "\n".join(lines)
    return mlir(f"func.func @main(%0: <2x4xf32>) -> <2x4xf32> {{\n{body}\nreturn %{len(idioms)} : <2x4xf32>\n}}\n")


def saved_as(text, suffix):
    """Returns the graph, unfixed, in a format; or None if the format cannot hold it."""
    if suffix == "mlir":
        return text.encode()
    data = tosa_verify.fix(text, emit="json" if suffix == "json" else "tosa", select=["weights"]).content
    if data and suffix == "pte":
        Path("partition.tosa").write_bytes(data)
        write_program(Path("partition.tosa"), Path("g.pte"))
        return Path("g.pte").read_bytes()
    return data


def errors_in(cli, name, options):
    (report,) = json.loads(cli(*options, "--format", "json", name).out)["files"]
    return [each for each in report["diagnostics"] if each["severity"] == "error"]


def promises_kept(cli, name, options):
    """Runs the closing command, and then the --fix that the findings name. Returns how many promised something."""
    errors, lines, kept = errors_in(cli, name, options), cli(*options, name).out.splitlines(), 0
    if lines[-1].startswith("  tosa-verify "):
        arguments = shlex.split(lines[-1])[1:]
        stated = re.search(r"at least (\d+)|all \d+|both|the error", lines[-2])
        promised = int(stated[1] or len(errors)) if stated else 0
        output = arguments[arguments.index("--fix-output") + 1]
        assert (cli(*arguments).code < 2, os.path.exists(output)) == (True, True)
        assert not promised or len(errors_in(cli, output, options)) <= len(errors) - promised
        os.remove(output)
        kept += 1
    safe = [each["rule"] for each in errors if each["fix"] == "safe"]
    if safe and not name.endswith((".pte", ".mlirbc")):
        assert cli(*options, "--fix", name).code < 2
        rules, left = [each["rule"] for each in errors], [each["rule"] for each in errors_in(cli, name, options)]
        assert all(left.count(rule) < rules.count(rule) for rule in safe)
        kept += 1
    return kept


@pytest.mark.parametrize("suffix", ["mlir", "json", "tosa", "pte"])
def test_a_command_keeps_its_promise_on_any_mixture_of_faults(cli, suffix):
    kept, held = [], [name for name in IDIOMS if saved_as(graph_of([name]), suffix)]

    @settings(derandomize=True, max_examples=15, deadline=None, database=None, suppress_health_check=list(HealthCheck))
    @given(st.lists(st.sampled_from(held), min_size=1, max_size=4), st.sampled_from(["main", "base"]))
    def run(idioms, profile):
        Path(f"g.{suffix}").write_bytes(saved_as(graph_of(idioms), suffix))
        kept.append(promises_kept(cli, f"g.{suffix}", ["--profile", profile]))

    run()
    assert sum(kept) >= 3


@pytest.mark.parametrize(
    ("name", "options", "kept"),
    [("tm_vit", [], 1), ("tf217_unet_f32", ["--spec", "1.0"], 1), ("features.v6", [], 0), ("llvm22", [], 0)],
)
def test_a_command_keeps_its_promise_on_bytecode(cli, name, options, kept):
    assert promises_kept(cli, str(BYTECODE / f"{name}.mlirbc"), options) == kept
