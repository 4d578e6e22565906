"""Upgrades every valid TOSA 0.80 example of the rules, and has the interpreter and LLVM's validator judge the result.

    python tools/check_upgrade.py TOSA_OPT [--spec 1.1] [FILE.mlir ...]

Each upgraded graph must give the outputs of its original, and pass `tosa-opt`'s strict validation both as text that
was edited in place and as a `.tosa` file. Files that are valid TOSA 0.80 are tried too. Exits 1 on any failure.
"""

from __future__ import annotations

import argparse
import itertools
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from tosa_verify import pipeline, repairing
from tosa_verify.errors import TosaVerifyError
from tosa_verify.examples import Example, all_examples, fix_example, operator_example
from tosa_verify.rule_tests.cases import Case, ExampleFailedError
from tosa_verify.rule_tests.comparison import NotComparedError, Promise, compare
from tosa_verify.rulebook.profiles import TargetOptions, TargetResolver
from tosa_verify.rulebook.signature import OperatorRule
from tosa_verify.rulebook.specification import specification
from tosa_verify.rulebook.tables import Table
from tosa_verify.rulebook.target import extension_flag

OLD = "0.80"
# What docs/upgrading.md lists as having no equivalent, by the error that is left.
NO_EQUIVALENT = re.compile(r"input_unsigned and output_unsigned are both true|RESHAPE on i(4|48) ")
# TOSA 1.0 defines POW for fewer inputs than 0.80 does, and the example of WHILE_LOOP does not end on every input.
NOT_RUN = {"POW", "WHILE_LOOP"}
# An unsigned input or output, and the operators whose meaning changed.
_MAY_BE_UNSAFE = re.compile(rb"[x<]ui|tosa\.pow|tosa\.argmax")
# An operator that is spelled alike in both versions does not show which of them its graph is in.
_MARK = '\n  %mark = "tosa.const"() <{value = dense<0> : tensor<i32>}> : () -> tensor<i32>'
# Where LLVM departs from the specification, as docs/peers.md records.
_DISPUTED = re.compile(r"'tosa.concat' op illegal: requires specification version|opcode=VARIABLE,")
_LLVM_EXTENSIONS = "int16,int4,bf16,fft,variable,controlflow,dynamic,doubleround"


@cache
def resolver(version: str) -> TargetResolver:
    """Returns the target that has all that a version offers."""
    if version == OLD:
        return TargetResolver(TargetOptions(("training",), spec=OLD))
    return TargetResolver(
        TargetOptions(extensions=tuple(map(extension_flag, specification(version).extensions)), spec=version)
    )


def examples_of(operator: OperatorRule, each_type: bool = True) -> list[str]:
    """Returns an operator's valid graphs: its own example with each row of types, its checks' and its upgrades'."""
    target = resolver(OLD).target(OLD)
    found = [operator_example(operator), *(_with_each_type(operator) if each_type else ())]
    found += [example for check in operator.checks for example in all_examples(check.rule, target)[0]]
    for upgrade in operator.definition.items_of("upgrade"):
        found += [fix_example(written, operator, target) for written in upgrade.items_of("example")]
    graphs = dict.fromkeys(example.graph.replace("\n  return", _MARK + "\n  return") for example in found)
    return [graph for graph in graphs if is_valid(graph.encode())]


def _with_each_type(operator: OperatorRule) -> Iterator[Example]:
    for row in operator.rows:
        for elements in itertools.product(*row.choices.values()):
            chosen = dict(zip(row.choices, elements, strict=True))
            changes = Table()
            changes.update({variable: chosen.get(element, element) for variable, element in chosen.items()})
            yield operator_example(operator, changes)


def is_valid(data: bytes) -> bool:
    return pipeline.verify(pipeline.Job("graph", data, resolver(OLD))).passed


def upgraded(data: bytes, version: str, emit: str | None = None) -> bytes | None:
    """Returns the upgraded file, or None for a graph that has no equivalent. Raises ExampleFailedError."""
    job, chunks = pipeline.Job("graph", data, resolver(version)), list[bytes]()
    report = repairing.fix_file(job, chunks.extend, unsafe=bool(_MAY_BE_UNSAFE.search(data)), emit=emit)
    errors = [found for found in report.diagnostics if found.severity == "error"]
    if any(NO_EQUIVALENT.match(found.message) for found in errors):
        return None
    if errors:
        raise ExampleFailedError(f"{errors[0].rule}: {errors[0].message} {' '.join(report.fix_notes)}")
    return b"".join(chunks)


def compare_outputs(before: bytes, after: bytes, version: str) -> bool:
    """Says whether the original could be run. Raises ExampleFailedError where any bit of an output differs."""
    # ARGMAX differs for NaN, which only the inputs for an exact promise hold.
    promise = Promise(is_exact=b"tosa.argmax" not in before, tolerance=0)
    try:
        compare(Case(before, resolver(OLD)).checked(), Case(after, resolver(version)).checked(), promise)
    except NotComparedError:
        return False
    return True


def validate(tosa_opt: str, data: bytes, version: str, is_text: bool) -> None:
    """Raises ExampleFailedError where LLVM's strict validator refuses a graph."""
    target = f"specification_version={version.replace('1.1', '1.1.draft')} level=8k profiles=pro_int,pro_fp"
    passes = [
        f"--tosa-attach-target={target} extensions={_LLVM_EXTENSIONS}",
        "--tosa-validate=strict-op-spec-alignment",
    ]
    with tempfile.TemporaryDirectory() as folder:
        if not is_text:
            Path(folder, "graph.tosa").write_bytes(data)
            passes.insert(0, f"--tosa-deserialize=tosa-flatbuffer-filename={folder}/graph.tosa")
        run = subprocess.run([tosa_opt, *passes], input=data if is_text else b"module {}", capture_output=True)
    if run.returncode and not _DISPUTED.search(run.stderr.decode()):
        raise ExampleFailedError(f"LLVM refuses the {'text' if is_text else '.tosa'}: {run.stderr.decode()[:300]}")


def _judge(name: str, data: bytes, tosa_opt: str, version: str) -> str:
    text = upgraded(data, version)
    if text is None:
        return "with no equivalent"
    is_compared = name not in NOT_RUN and compare_outputs(data, text, version)
    validate(tosa_opt, text, version, is_text=True)
    validate(tosa_opt, upgraded(data, version, "tosa") or b"", version, is_text=False)
    return "equal and valid" if is_compared else "valid, but not run"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tosa_opt")
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--spec", default="1.0")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="try only every Nth graph")
    arguments = parser.parse_intermixed_args()
    operators = resolver(OLD).target(OLD).operator_rules()
    graphs = [(operator.name, graph.encode()) for operator in operators for graph in examples_of(operator)]
    graphs += [(str(path), data) for path in arguments.files if is_valid(data := path.read_bytes())]
    counts: Counter[str] = Counter()
    for name, data in graphs[:: arguments.every]:
        try:
            counts[_judge(name, data, arguments.tosa_opt, arguments.spec)] += 1
        except (ExampleFailedError, TosaVerifyError) as error:
            counts["failed"] += 1
            print(f"{name}: {error}\n{data.decode()[:1000]}")
    print(", ".join(f"{count} {outcome}" for outcome, count in counts.most_common()))
    return 1 if counts["failed"] or not counts else 0


if __name__ == "__main__":
    sys.exit(main())
