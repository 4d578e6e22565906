"""Has Arm's tools judge the .tosa and JSON files that tosa-verify writes.

    python -m tools.check_tosa_output TOSA_TOOLS_BIN SET... [--sample 40] [--seed 0]

A set is a folder of conformance graphs with an expected.jsonl. Each valid graph is written as .tosa from each of its
forms. flatc must read the result and find the original's constants in it, tosa-opt must accept it wherever it accepts
the original, and the reference model must give the original's outputs for seeded inputs. The graph is also written as
JSON, and has a fix made in its JSON in place; flatc compiles both, and they are judged in the same way.
"""

from __future__ import annotations

import argparse
import json
import math
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import ml_dtypes
import numpy as np
from numpy.typing import NDArray

from tools.labelled_sets import labels_of, resolver_for, sampled
from tosa_verify import pipeline, repairing
from tosa_verify.errors import TosaVerifyError
from tosa_verify.formats.tosa.schema import ELEMENTS
from tosa_verify.formats.tosa.tensors import stride_of
from tosa_verify.graph import dtypes
from tosa_verify.rulebook.profiles import TargetResolver

Document = dict[str, Any]

# How the reference model takes each type in a .npy file. It takes narrower floats as packed bytes.
_NUMPY_TYPES: dict[str, Any] = {
    "BOOL": np.bool_,
    "INT4": np.int8,
    "INT8": np.int8,
    "INT16": np.int16,
    "INT32": np.int32,
    "INT48": np.int64,
    "INT64": np.int64,
    "FP8E5M2": np.uint8,
    "MXINT8": np.uint8,
    "FP16": np.float16,
    "FP32": np.float32,
    "BF16": ml_dtypes.bfloat16,
    "FP8E4M3": ml_dtypes.float8_e4m3fn,
    "FP8UE8M0": ml_dtypes.float8_e8m0fnu,
}


class FailedError(Exception):
    """A tool refuses a file, or gives another result than for the original."""


class Verdict(NamedTuple):
    """What Arm's tools make of one .tosa file."""

    interface: list[list[str]]
    constants: list[bytes]
    is_accepted: bool
    outputs: list[bytes] | None
    """None where the reference model does not run it."""


class Tools:
    def __init__(self, programs: Path, scratch: Path, seed: int) -> None:
        self._programs, self._scratch, self._seed = programs.resolve(), scratch, seed
        self._schema = self._programs / "tosa.fbs"
        (scratch / "empty.mlir").write_text("module {}")

    def _succeeds(self, program: str, *arguments: object) -> bool:
        command = [str(self._programs / program), *map(str, arguments)]
        # With no PATH the reference model cannot start gdb on a fatal error.
        environment = {"PATH": "", "LLVM_DISABLE_SYMBOLIZATION": "1"}
        return not subprocess.run(command, cwd=self._scratch, env=environment, capture_output=True).returncode

    def compile(self, text: bytes) -> bytes:
        (self._scratch / "text.json").write_bytes(text)
        if not self._succeeds("flatc", "--binary", self._schema, "text.json"):
            raise FailedError("flatc cannot read the JSON")
        return (self._scratch / "text.tosa").read_bytes()

    def judge(self, data: bytes) -> Verdict:
        (self._scratch / "graph.tosa").write_bytes(data)
        if not self._succeeds("flatc", "--json", "--strict-json", self._schema, "--", "graph.tosa"):
            raise FailedError("flatc cannot read the .tosa")
        document = json.loads((self._scratch / "graph.json").read_bytes())
        is_accepted = self._succeeds("tosa-opt", "empty.mlir", "--tosa-deserialize=tosa-flatbuffer-filename=graph.tosa")
        main = _main_block(document)
        return Verdict([main["inputs"], main["outputs"]], sorted(_constants(document)), is_accepted, self._run(main))

    def _run(self, main: Document) -> list[bytes] | None:
        generator, tensors = np.random.default_rng(self._seed), {tensor["name"]: tensor for tensor in main["tensors"]}
        inputs = [f"in{index}.npy" for index in range(len(main["inputs"]))]
        outputs = [f"out{index}.npy" for index in range(len(main["outputs"]))]
        for name, file in zip(main["inputs"], inputs, strict=True):
            tensor, path = tensors[name], self._scratch / file
            shape = tensor.get("shape", [])
            np.save(path, _random_array(tensor["type"], shape, generator))
            if "scale_type" in tensor:
                scales = _random_array(tensor["scale_type"], [*shape[:-1], shape[-1] // 32], generator)
                np.save(path.with_stem(f"{path.stem}_scale"), scales)
        description = {"ifm_name": main["inputs"], "ifm_file": inputs, "ofm_name": main["outputs"], "ofm_file": outputs}
        (self._scratch / "desc.json").write_text(json.dumps({"tosa_file": "graph.tosa", **description}))
        for stale in self._scratch.glob("out*"):
            stale.unlink()
        has_run = self._succeeds("tosa_reference_model", "--test_desc", "desc.json")
        written = sorted(self._scratch.glob("out*"))
        return [path.read_bytes() for path in written] if has_run and written else None


def _random_array(type: str, shape: list[int], generator: np.random.Generator) -> NDArray[Any]:
    if type not in _NUMPY_TYPES:
        return generator.integers(0, 256, -(-math.prod(shape) * stride_of(ELEMENTS[type]) // 8), np.uint8)
    # Small positive numbers are legal as divisors, shifts, loop counts and most indices.
    numbers = generator.uniform(1, 3, shape)
    return np.array(numbers > 2 if type == "BOOL" else numbers).astype(_NUMPY_TYPES[type])


def _main_block(document: Document) -> Document:
    block: Document = next(region for region in document["regions"] if region["name"] == "main")["blocks"][0]
    return block


def _constants(document: Document) -> Iterator[bytes]:
    """Gives the data of each constant operator, without its padding."""
    for block in (block for region in document["regions"] for block in region["blocks"]):
        names = {op["outputs"][0] for op in block["operators"] if op["op"] in ("CONST", "CONST_SHAPE")}
        for item in (*block["tensors"], *block.get("shapes", ())):
            if item["name"] in names:
                element = ELEMENTS[item.get("type", "SHAPE")]
                if dtypes.is_float(element) and np.isnan(_numbers(item, element)).any():
                    # Text does not keep the payload of every NaN.
                    yield repr(_numbers(item, element)).encode()
                else:
                    yield bytes(item.get("data", ())).rstrip(b"\0") + bytes(item.get("scale_data", ())).rstrip(b"\0")


def _numbers(tensor: Document, element: str) -> list[float]:
    numbers = dtypes.decode(element, bytes(tensor["data"]), dtypes.width(element) or 8)
    return list(numbers[: math.prod(tensor.get("shape", []))])


def _written(data: bytes, resolver: TargetResolver, emit: str) -> bytes:
    pieces: list[bytes] = []
    repairing.fix_file(pipeline.Job("graph", data, resolver), pieces.extend, emit=emit, despite_errors=True)
    return b"".join(pieces)


def _edited(text: bytes, resolver: TargetResolver) -> bytes:
    """Gives a graph an output that is cast from f64, and returns its JSON as --fix leaves it."""
    document = json.loads(text)
    main = _main_block(document)
    main["tensors"] += [{"name": "wide", "type": "FP64", "data": [0] * 8}, {"name": "narrow", "type": "FP32"}]
    for name, inputs, output in (("Const", [], "wide"), ("Cast", ["wide"], "narrow")):
        table = {"attribute_type": f"{name}Attribute", "attribute": {}}
        main["operators"].append({"op": name.upper(), **table, "inputs": inputs, "outputs": [output]})
    main["outputs"].append("narrow")
    return _written(json.dumps(document, indent=2).encode(), resolver, "json")


def _compare(original: Verdict, found: Verdict) -> None:
    if found.interface != original.interface:
        raise FailedError(f"its inputs and outputs are {found.interface}, not {original.interface}")
    if found.constants != original.constants:
        raise FailedError("its constants differ")
    if original.is_accepted and not found.is_accepted:
        raise FailedError("tosa-opt refuses it")
    if original.outputs is not None and found.outputs != original.outputs:
        raise FailedError("the reference model gives other outputs")


def _without_added_output(verdict: Verdict) -> Verdict:
    inputs, outputs = verdict.interface
    if outputs[-1] != "narrow":
        raise FailedError("the output that was fixed has lost its name")
    results = verdict.outputs and verdict.outputs[:-1]
    return Verdict([inputs, outputs[:-1]], verdict.constants[1:], verdict.is_accepted, results)


def check(stem: Path, forms: list[Path], arguments: list[str], tools: Tools, counts: Counter[str]) -> Iterator[str]:
    """Checks one graph, and gives a line for each failure."""
    resolver = resolver_for(arguments)
    binary = stem.with_name(f"{stem.name}.tosa").read_bytes()
    original = tools.judge(binary)
    counts.update(graphs=1, accepted=original.is_accepted, run=original.outputs is not None)
    judged: set[bytes] = set()
    for label in (*(path.name for path in forms), "as JSON", "as edited JSON"):
        try:
            if label == "as edited JSON":
                data = tools.compile(_edited(_written(binary, resolver, "json"), resolver))
            elif label == "as JSON":
                data = tools.compile(_written(binary, resolver, "json"))
            else:
                source = stem.with_name(label).read_bytes()
                # A .tosa that needs no fix is only copied, so it goes by way of JSON.
                data = _written(_written(source, resolver, "json") if source == binary else source, resolver, "tosa")
            counts["written"] += 1
            if data not in judged:
                verdict = tools.judge(data)
                _compare(original, _without_added_output(verdict) if label == "as edited JSON" else verdict)
                judged.add(data)
        except (FailedError, TosaVerifyError) as error:
            yield f"{stem.name}: {label.removeprefix(stem.name)}: {error}"


def valid_graphs(folder: Path) -> Iterator[tuple[Path, list[Path], list[str]]]:
    """Gives each valid graph's path without a suffix, its forms, and the options that allow the most."""
    cases: dict[Path, dict[Path, list[str]]] = {}
    for label in labels_of(folder):
        if label.passes:
            cases.setdefault(label.path.with_name(label.path.name.split(".")[0]), {}).setdefault(label.path, label.args)
    for stem, forms in cases.items():
        yield stem, list(forms), next(iter(forms.values()))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("programs", type=Path, help="the folder tosa_tools/bin of the package tosa-tools")
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument("--sample", type=int, help="check only this many graphs")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    graphs = sampled((graph for folder in options.sets for graph in valid_graphs(folder)), options.sample, options.seed)
    counts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        tools = Tools(options.programs, Path(scratch), options.seed)
        for stem, forms, arguments in graphs:
            for failure in check(stem, forms, arguments, tools, counts):
                counts["failures"] += 1
                print(failure, flush=True)
    print(
        f"{counts['graphs']} graphs, of which tosa-opt accepts {counts['accepted']} and the reference model runs "
        f"{counts['run']}; {counts['written']} files written; {counts['failures']} failures"
    )
    return 1 if counts["failures"] or not counts["run"] else 0


if __name__ == "__main__":
    sys.exit(main())
