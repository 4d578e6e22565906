"""Has LLVM read the MLIR that the writer and the editor produce. Exits with 1 if it refuses any.

    python -m tools.check_mlir_output FOLDER... --mlir-opt mlir-opt-22 --mlir-opt tosa-opt [--sample 300]

Each folder holds graphs and their `expected.jsonl`. Wherever a tool accepts a valid graph's own MLIR, it must accept:

- the graph written as MLIR, from each form that the folder has (only tools that know TOSA 1.x are asked);
- the MLIR after `--fix --unsafe-fixes`, and after a random revision of the kinds that fixes make.
"""

from __future__ import annotations

import argparse
import io
import os
import re
import subprocess
import sys
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from random import Random
from typing import NamedTuple

from tools.fuzz.revisions import random_revision
from tools.labelled_sets import labels_of
from tosa_verify import formats, pipeline, repairing
from tosa_verify.analysis.versions import version_of
from tosa_verify.checks.checker import check
from tosa_verify.errors import UnreadableError, UnwritableError
from tosa_verify.format_limits import FormatLimits
from tosa_verify.formats.io.content import Content
from tosa_verify.rulebook.profiles import TargetOptions, TargetResolver
from tosa_verify.writing import new_file

_BATCH = 100
_SUFFIXES = (".generic.mlir", ".llvm22.mlir", ".mlir", ".json", ".tosa")
# Only a release that knows this spelling can read a new file.
_PROBE = b"module attributes {a.b = #tosa.nan_mode<IGNORE>} {}"


class Case(NamedTuple):
    label: str
    originals: list[bytes]
    """A tool that accepts one of these must accept the result."""
    result: bytes
    is_new_file: bool


def graphs_in(folder: Path) -> dict[str, dict[Path, str | None]]:
    """Returns the forms of each graph, with their versions. Of conformance graphs, only the valid ones are taken."""
    graphs: dict[str, dict[Path, str | None]] = {}
    for label in labels_of(folder):
        name = label.path.name
        stem = next((name.removesuffix(suffix) for suffix in _SUFFIXES if name.endswith(suffix)), None)
        if stem and (label.passes or not folder.name.startswith("conformance")):
            graphs.setdefault(f"{folder}/{stem}", {}).setdefault(label.path, label.spec)
    return graphs


def cases_of(forms: dict[Path, str | None], random: Random, faults: list[str]) -> Iterator[Case]:
    texts = [path.read_bytes() for path in forms if path.suffix == ".mlir"]
    for path, version in forms.items():
        data, resolver = path.read_bytes(), TargetResolver(TargetOptions(spec=version))
        content = Content(io.BytesIO(data))
        try:
            document = formats.read(content)
        except UnreadableError:
            continue
        try:
            if path.suffix == ".mlir":
                chunks: list[bytes] = []
                if repairing.fix_file(pipeline.Job(str(path), data, resolver), chunks.extend, unsafe=True).fixes:
                    yield Case(f"{path} fixed", [data], b"".join(chunks), is_new_file=False)
                assert document.format.edit
                revisions = [random_revision(graph, random) for graph in document.graphs]
                for revision in revisions:
                    revision.spelled_version = version_of(revision.original, resolver)
                revised = document.format.edit(content, revisions, io.BytesIO()).content
                yield Case(f"{path} revised", [data], b"".join(revised.chunks()), is_new_file=False)
        except UnwritableError as error:
            faults.append(f"{path} edited: {error}")
        mlir, target = formats.named("mlir"), resolver.target(version or "1.0")
        graphs = [check(graph, target) for graph in document.graphs]
        # As bytecode, text too is held to the limits of a new file.
        limits = FormatLimits(document._replace(format=formats.named("bytecode")), mlir)
        if not (misfits := [finding for graph in graphs for finding in limits.findings(graph)]):
            yield Case(f"{path} written", texts, b"".join(new_file(mlir, graphs)), is_new_file=True)
        elif path.parent.name.startswith("conformance") and misfits[0].violation.rule.id != "format/invalid-graph":
            faults.append(f"{path} written: {misfits[0].violation.message}")


def complaints(tool: str, texts: Sequence[bytes]) -> list[str]:
    """Returns a tool's first error for each text; an empty one where it has none. One run reads them all."""
    command = [tool, "--split-input-file", "--allow-unregistered-dialect", "-o", os.devnull]
    run = subprocess.run(command, input=b"\n// -----\n".join(texts), capture_output=True, check=False)
    starts = list(accumulate((text.count(b"\n") + 2 for text in texts), initial=0))
    found = [""] * len(texts)
    for line, message in re.findall(rb"(?m)^(?:within split at )?<stdin>:(\d+).*?(error: .{0,200})", run.stderr):
        index = bisect_right(starts, int(line)) - 1
        found[index] = found[index] or message.decode(errors="replace")
    is_unplaced = re.search(rb"(?m)^(?!within split at |<stdin>)\S+: error: ", run.stderr)
    if run.returncode < 0 or is_unplaced or (run.returncode and not any(found)):
        # A crash, or an error at a line of the model's source: halve the batch until the text is found.
        if half := len(texts) // 2:
            return complaints(tool, texts[:half]) + complaints(tool, texts[half:])
        return [f"exit code {run.returncode}: {run.stderr[:200]!r}"]
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--mlir-opt", action="append", required=True, metavar="PROGRAM")
    parser.add_argument("--sample", type=int, help="how many graphs to take from each folder; default: all")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    random, faults, accepted = Random(options.seed), list[str](), Counter[str]()
    graphs = []
    for folder in options.folders:
        found = list(graphs_in(folder).values())
        graphs += random.sample(found, min(options.sample or len(found), len(found)))
    reads_new_files = {tool: not complaints(tool, [_PROBE])[0] for tool in options.mlir_opt}
    for start in range(0, len(graphs), _BATCH):
        cases = [case for forms in graphs[start : start + _BATCH] for case in cases_of(forms, random, faults)]
        for tool, is_recent in reads_new_files.items():
            asked = [case for case in cases if is_recent or not case.is_new_file]
            originals = list(dict.fromkeys(text for case in asked for text in case.originals))
            refused = dict(zip(originals, complaints(tool, originals), strict=True))
            asked = [case for case in asked if not all(refused[text] for text in case.originals)]
            for case, complaint in zip(asked, complaints(tool, [case.result for case in asked]), strict=True):
                accepted[f"{tool} {case.label.rpartition(' ')[2]}"] += not complaint
                if complaint:
                    faults.append(f"{case.label}: {tool}: {complaint}")
    print(*faults, f"{len(graphs)} graphs; {len(faults)} faults; accepted: {dict(sorted(accepted.items()))}", sep="\n")
    return 1 if faults or not accepted.total() else 0


if __name__ == "__main__":
    sys.exit(main())
