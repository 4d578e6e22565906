"""Compares the interpreter with Arm's reference model, on the valid graphs of conformance sets.

    python -m tools.compare_with_reference --tosa-tools BIN [--sample N] [--seed N] SET...

A set is a folder or archive with an expected.jsonl. Each graph runs twice. Tame inputs keep every REQUIRE, and the
outputs must agree. Wild inputs cover each type's whole range, with NaN and infinity: where the model calls the result
unpredictable the interpreter must record a broken requirement, and where neither objects the outputs must agree.
Graphs with block-scaled operators or types are counted and left out. The exit code is 1 on any other difference.
"""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import ml_dtypes
import numpy as np

from tools.labelled_sets import labels_of, sampled
from tools.samples import sample_inputs
from tosa_verify import formats
from tosa_verify.analysis.versions import version_of
from tosa_verify.graph import dtypes
from tosa_verify.graph.model import Block, Graph, Value
from tosa_verify.interpreter import Array, Run, RunError, run_graph
from tosa_verify.interpreter.tensors import convert, is_integer
from tosa_verify.pipeline import open_content
from tosa_verify.rulebook.profiles import TargetOptions, TargetResolver
from tosa_verify.rulebook.target import Target

# How far a float may be from the model's, in units in the last place. Other operators must give the same number.
_ULPS = dict.fromkeys(("COS", "ERF", "EXP", "LOG", "POW", "RECIPROCAL", "RSQRT", "SIGMOID", "SIN", "TANH"), 3)
_ULPS["REDUCE_PRODUCT"] = 8
# The specification measures a smaller result of TANH in the last place of this.
_LEAST_TANH = 0.5
# The order of a sum is free, so these are measured in the last place of the largest output.
_SUMS = ("CONV", "MATMUL", "AVG_POOL", "REDUCE_SUM", "FFT", "RESIZE")
_ULPS_OF_A_SUM = 8
# The model reads .npy files with descriptors of its own for these.
_DESCRIPTORS = {"bf16": "<V2", "fp8e4m3": "<V1", "fp8e5m2": "|u1"}
_SECONDS = 60


@contextmanager
def opened(path: Path, version: str | None = None) -> Iterator[tuple[Graph, Target]]:
    """Gives a file's graph, with a target of the version that it is written in."""
    resolver = TargetResolver(TargetOptions())
    with open_content(str(path)) as content:
        (graph,) = formats.read(content).graphs
        yield graph, resolver.target(version or version_of(graph, resolver))


class Difference(Exception):
    """The two disagree, or one of them could not run a graph."""


def write_array(path: Path, array: Array, element: str) -> None:
    if array.dtype.kind == "i" and array.itemsize < 4:
        array = array.astype(np.int32)
    header = {"descr": _DESCRIPTORS.get(element, array.dtype.str), "fortran_order": False, "shape": array.shape}
    with path.open("wb") as file:
        np.lib.format.write_array_header_1_0(file, header)
        file.write(array.tobytes())


def read_array(path: Path, like: Array) -> Array:
    """Reads past the header, whose descriptor numpy may not know."""
    content = path.read_bytes()
    data = content[content.index(b"\n", 10) + 1 :]
    if len(data) != like.nbytes and is_integer(like) and like.size:
        return np.frombuffer(data, f"i{len(data) // like.size}").astype(like.dtype).reshape(like.shape)
    return np.frombuffer(data, like.dtype).reshape(like.shape)


def run_model(binary: Path, path: Path, function: Block, inputs: list[Array], like: list[Array]) -> list[Array] | None:
    """Returns the reference model's outputs, or None where it calls them unpredictable."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "graph.tosa").symlink_to(path.resolve())
        description = {
            "tosa_file": "graph.tosa",
            "ifm_name": [value.name for value in function.inputs],
            "ifm_file": [f"in{index}.npy" for index in range(len(inputs))],
            "ofm_name": [value.name for value in function.outputs],
            "ofm_file": [f"out{index}.npy" for index in range(len(like))],
        }
        (folder / "desc.json").write_text(json.dumps(description))
        for index, (value, array) in enumerate(zip(function.inputs, inputs, strict=True)):
            write_array(folder / f"in{index}.npy", array, _element(value))
        # With no PATH the model cannot start gdb on a fatal error.
        result = subprocess.run(
            [binary, "--test_desc", "desc.json"],
            cwd=folder,
            env={"PATH": "/nonexistent"},
            capture_output=True,
            timeout=_SECONDS,
        )
        said = " ".join((result.stdout + result.stderr).decode(errors="replace").split())
        if "UNPREDICTABLE" in said.upper() or "REQUIRE" in said:
            return None
        if result.returncode:
            raise Difference(f"the model fails: {said[:200]}")
        return [read_array(folder / f"out{index}.npy", array) for index, array in enumerate(like)]


def _element(value: Value) -> str:
    return value.type.element if value.type else ""


def _roles(function: Block, target: Target) -> dict[Value, tuple[str, str, Any]]:
    """Gives each value the operator that reads it, its name there, and that operator's first operand's type."""
    return {
        value: (operator.name, argument.name, operator.operands[0].type)
        for operator in function.operators
        if (rule := target.operator(operator.name))
        for argument, value in zip(rule.inputs, operator.operands, strict=False)
    }


def _wild(generator: np.random.Generator, value: Value, sample: Array) -> Array:
    element = _element(value)
    if dtypes.is_float(element):
        special = generator.choice([np.nan, np.inf, -np.inf, 0.0, -0.0, 0.5, 1.5, -2.5, 70000.0, -3e9], sample.shape)
        return convert(np.where(generator.random(sample.shape) < 0.1, special, sample.astype(float) * 4), element)
    least, greatest = dtypes.integer_range(element) or (0, 1)
    return convert(np.asarray(generator.integers(least, greatest, sample.shape, endpoint=True)), element)


def _tame(generator: np.random.Generator, array: Array, operator: str, name: str, first: Any) -> Array:
    """Replaces the numbers of an input that a REQUIRE restricts."""
    if name == "indices" and operator == "SCATTER":
        return np.array([generator.permutation(first.shape[1])[: array.shape[1]] for _ in array])
    if name == "indices":
        return generator.integers(0, first.shape[1], array.shape)
    if name == "input2" and operator.endswith("SHIFT"):
        return generator.integers(0, 8 * array.itemsize, array.shape)
    if (operator, name) == ("INTDIV", "input2"):
        return np.where(array == 0, 7, array)
    if (operator, name) in (("POW", "input1"), ("RESCALE", "multiplier")):
        return np.asarray(np.abs(array))
    if name == "shift":
        return generator.integers(8, 32, array.shape) * (operator == "RESCALE" or first.element == "i32")
    return array


def input_sets(graph: Graph, target: Target, seed: int) -> Iterator[tuple[str, list[Array], Run]]:
    """Yields tame inputs and then wild ones, each with the interpreter's run."""
    function, generator = graph.public_functions()[0], np.random.default_rng(seed)
    roles, samples = _roles(function, target), sample_inputs(function, seed)
    has_loop = any(operator.name == "WHILE_LOOP" for operator in function.operators)
    tame, wild = [], []
    for value, sample in zip(function.inputs, samples, strict=True):
        operator, name, first = roles.get(value, ("", "", None))
        if name.endswith("_zp") and sample.dtype != np.int8:
            # An ERROR_IF allows no other zero point.
            sample = unruly = np.zeros_like(sample)
        elif has_loop and is_integer(sample):
            sample = unruly = sample // 8
        else:
            unruly = _wild(generator, value, sample)
            if is_integer(sample) and name not in ("input2", "bias"):
                sample = unruly
        wild.append(unruly)
        tame.append(np.asarray(_tame(generator, sample, operator, name, first)).astype(sample.dtype))
    # Integers shrink until nothing overflows.
    for _ in range(64):
        run = run_graph(graph, target, tame)
        if not run.broken_requirements:
            break
        for index, value in enumerate(function.inputs):
            if tame[index].dtype.kind == "i" and roles.get(value, ("", ""))[1] not in ("shift", "input2"):
                tame[index] = np.asarray(tame[index] // 2 + (tame[index] < 0), tame[index].dtype)
    else:
        raise Difference(f"no inputs keep the requirement: {run.broken_requirements[0].message}")
    yield "tame", tame, run
    yield "wild", wild, run_graph(graph, target, wild)


def compare(ours: Array, theirs: Array, graph: Graph) -> None:
    operators = [operator for block in graph.blocks() for operator in block.operators]
    if is_integer(ours):
        is_inexact = any(operator.attributes.get("rounding_mode") == "INEXACT_ROUND" for operator in operators)
        # The specification lets INEXACT_ROUND be four roundings of float32 and one of an integer from the exact result.
        agree = np.abs(ours.astype(float) - theirs) <= 1 + np.abs(ours * 2.0**-22) if is_inexact else ours == theirs
    else:
        limits = ml_dtypes.finfo(ours.dtype)  # type: ignore[no-untyped-call]
        a, b = ours.astype(float), theirs.astype(float)
        least = _LEAST_TANH if any(operator.name == "TANH" for operator in operators) else 0
        allowed = max(_ULPS.get(operator.name, 0) for operator in operators) * np.maximum(np.abs(b), least)
        if any(word in operator.name for operator in operators for word in _SUMS):
            allowed = _ULPS_OF_A_SUM * np.abs(b[np.isfinite(b)]).max(initial=0)
        # An implementation may flush a subnormal result to zero.
        is_flushed = (b == 0) & (np.abs(a) < float(limits.smallest_normal))
        is_close = np.isfinite(a - b) & (np.abs(a - b) <= allowed * float(limits.eps))
        agree = (a == b) | (np.isnan(a) & np.isnan(b)) | is_close | is_flushed
    if not agree.all():
        index = np.unravel_index(np.argmin(agree), agree.shape)
        where = [int(position) for position in index]
        raise Difference(f"{np.sum(~agree)} of {agree.size} differ; at {where}, {ours[index]} against {theirs[index]}")


def _is_block_scaled(graph: Graph) -> bool:
    return any(
        "BLOCK_SCALED" in operator.name or _element(value).startswith(("bs", "mxint"))
        for block in graph.blocks()
        for operator in block.operators
        for value in (*operator.operands, *operator.results)
    )


def outcomes(binary: Path, path: Path, version: str | None, seed: int) -> Iterator[str]:
    with opened(path, version) as (graph, target):
        if _is_block_scaled(graph):
            yield "left out as block-scaled"
            return
        for kind, inputs, run in input_sets(graph, target, seed):
            try:
                outputs = run_model(binary, path, graph.public_functions()[0], inputs, run.outputs)
                if outputs is None and not run.broken_requirements:
                    raise Difference("the model calls the result unpredictable, and no requirement is recorded")
                if outputs is None:
                    yield f"{kind}: both find a broken requirement"
                elif run.broken_requirements:
                    yield f"{kind}: only the interpreter finds one, in {run.broken_requirements[0].operator.name}"
                else:
                    for ours, theirs in zip(run.outputs, outputs, strict=True):
                        compare(ours, theirs, graph)
                    yield f"{kind}: outputs agree"
            except Difference as difference:
                raise Difference(f"{kind}: {difference}") from None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument("--tosa-tools", type=Path, required=True, help="the folder that holds tosa_reference_model")
    parser.add_argument("--sample", type=int, help="only this many graphs of each set")
    parser.add_argument("--only", default="", help="only the graphs whose file names start with this")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    binary, counts = options.tosa_tools.resolve() / "tosa_reference_model", Counter[str]()
    for source in options.sets:
        valid = (label for label in labels_of(source) if label.form == "tosa" and label.why == "valid")
        graphs = [(label.path, label.spec) for label in valid if label.path.name.startswith(options.only)]
        with np.errstate(all="ignore"):
            for path, version in sampled(graphs, options.sample, options.seed):
                counts["graphs"] += 1
                try:
                    counts.update(outcomes(binary, path, version, options.seed))
                except (Difference, RunError) as error:
                    counts["differences"] += 1
                    print(f"{version} {path.name}: {error}", flush=True)
    for outcome, count in sorted(counts.items()):
        print(f"{count:5} {outcome}")
    return 1 if counts["differences"] or not counts["graphs"] else 0


if __name__ == "__main__":
    sys.exit(main())
