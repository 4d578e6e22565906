"""Has outside tools turn the MLIR text of labelled sets into bytecode, which must give the same graph and findings.

Usage: python -m tools.check_bytecode --writer mlir-opt-22 --writer PATH/tosa-opt [--sample N] SET...

A set is a folder or a .tar.xz with an expected.jsonl. A writer may include options. Text that it refuses is counted.
"""

from __future__ import annotations

import argparse
import io
import re
import shlex
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tools.labelled_sets import labels_of, resolver_for, sampled
from tosa_verify import formats, pipeline
from tosa_verify.errors import UnreadableError
from tosa_verify.formats.io.content import Content
from tosa_verify.graph import dtypes
from tosa_verify.graph.constants import Constant, Sparse
from tosa_verify.graph.model import Graph, Scalar

# A writer stores these attributes where the text leaves them out.
_DEFAULTS = {"nan_mode": "PROPAGATE", "local_bound": False, "input_unsigned": False, "output_unsigned": False}
_VALUE_NAME = re.compile(r"%[\w$.#-]*\w|result \d+")
_WEIGHTS_COMPARED = 1 << 12


class Case(NamedTuple):
    name: str
    text: bytes
    labels: list[list[str]]
    """The options under which the set checks it."""


def cases(path: Path) -> Iterator[Case]:
    flags = defaultdict(list)
    for label in labels_of(path):
        if label.path.suffix == ".mlir":
            flags[label.path].append(label.args)
    return (Case(file.name, file.read_bytes(), flags[file]) for file in sorted(flags))


def findings(content: bytes, label: list[str]) -> list[object]:
    """Lists what a report says, less the names of values, which bytecode does not keep."""
    report = pipeline.verify(pipeline.Job("-", content, resolver_for(label)))
    found = [
        (each.rule, each.severity, each.op, each.location.graph_path, _VALUE_NAME.sub("%", each.message))
        for each in report.diagnostics
    ]
    return [report.status, report.target, report.undecided_rules, *sorted(found, key=str)]


def _number(element: str, number: dtypes.Number) -> str:
    """Text may spell an i8 as 200 or as -56, and gives a power of two in fp8ue8m0 only six digits."""
    if isinstance(number, int) and dtypes.integer_width(element):
        number = dtypes.from_bits(element, number)
    return f"{number:.5g}" if element == "fp8ue8m0" else repr(number)


def _comparable(value: object) -> object:
    if not isinstance(value, Constant):
        return str(value.value if isinstance(value, Scalar) else value)
    first = next(iter(value.chunks()), ())[:_WEIGHTS_COMPARED]
    numbers = [_number(value.type.element, number) for number in first]
    if len(set(numbers)) == 1:
        del numbers[1:]
    return value.type, value.is_readable, numbers, list(value.indices) if isinstance(value, Sparse) else None


def outline(graph: Graph, foreign_attributes: bool) -> Iterator[object]:
    """Describes a graph, with each value as the order in which it is first met."""
    numbers: dict[object, int] = {}
    yield graph.member, graph.version, graph.declared_target
    for block in graph.blocks():
        yield block.name, block.is_private, block.input_names, block.output_names
        lists = [block.inputs]
        for operator in block.operators:
            lists += [list(operator.operands), list(operator.results)]
            stated = {name: value for name, value in operator.attributes.items() if _DEFAULTS.get(name) != value}
            is_known = foreign_attributes or not operator.is_foreign or operator.name in ("func.call", "arith.constant")
            yield operator.name, is_known and {name: _comparable(value) for name, value in stated.items()}
        for values in [*lists, block.outputs]:
            yield [(numbers.setdefault(value, len(numbers)), value.type) for value in values]


def outlines(content: bytes, foreign_attributes: bool = False) -> list[object]:
    """Another dialect's attributes cannot be read from its properties in bytecode, nor from its syntax in text."""
    try:
        graphs = formats.read(Content(io.BytesIO(content))).graphs
        return [line for graph in graphs for line in outline(graph, foreign_attributes)]
    except UnreadableError as error:
        return [f"unreadable: {error}"]


def difference(case: Case, bytecode: bytes) -> str | None:
    pairs = [(outlines(case.text), outlines(bytecode))]
    pairs += [(findings(case.text, label), findings(bytecode, label)) for label in case.labels]
    for from_text, from_bytecode in pairs:
        for first, second in zip([*from_text, "the end"], [*from_bytecode, "the end"], strict=False):
            if first != second:
                return f"the text gives {str(first)[:300]}, and the bytecode {str(second)[:300]}"
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument("--writer", action="append", required=True)
    parser.add_argument("--match", default="", help="take only the files whose names match this pattern")
    parser.add_argument("--sample", type=int, help="take only this many files of each set")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    failed = False
    for path in arguments.sets:
        chosen = [case for case in cases(path) if re.search(arguments.match, case.name)]
        chosen = sampled(chosen, arguments.sample, arguments.seed)
        for writer in arguments.writer:
            command = [*shlex.split(writer), "--allow-unregistered-dialect", "--emit-bytecode"]
            counts: Counter[str] = Counter()
            for case in chosen:
                written = subprocess.run(command, input=case.text, capture_output=True, check=False)
                if written.returncode:
                    counts["refused"] += 1
                elif reason := difference(case, written.stdout):
                    counts["different"] += 1
                    print(f"{case.name}: {reason}")
                else:
                    counts["same"] += 1
            print(
                f"{path.name} through {Path(command[0]).name}: {counts['same']} the same, "
                f"{counts['different']} different, {counts['refused']} refused by the writer",
                flush=True,
            )
            failed |= bool(counts["different"]) or not counts["same"]
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
