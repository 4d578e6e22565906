"""Pins what every failing example prints. After a deliberate change, run with UPDATE_SNAPSHOTS=1 and review it."""

import os
from pathlib import Path

from tests.rules.test_examples import rules_under_test, run, target_of
from tosa_verify.examples import all_examples

GOLDEN = Path(__file__).with_name("golden_messages.txt")


def entry(title, report):
    yield f"# {title}: {report.status}"
    for found in report.diagnostics:
        yield f"{found.severity}[{found.rule}] at {found.location.graph_path} ({found.fix} fix): {found.message}"
        yield from [f"  help: {found.help}"] if found.help else ()
    for cause in report.causes:
        if cause.count > 1 or cause.notes:
            yield f"  cause of {cause.count}: {'; '.join(filter(None, [cause.lead.message, *cause.notes]))}"
    yield ""


def test_every_failing_example_prints_what_it_did(tmp_path):
    lines = []
    for case in rules_under_test():
        flags, rule = case.values
        for failing in all_examples(rule, target_of(flags))[1]:
            lines += entry(case.id, run(failing, flags, tmp_path))
    if os.environ.get("UPDATE_SNAPSHOTS"):
        GOLDEN.write_text("\n".join(lines), "utf-8")
    assert lines == GOLDEN.read_text("utf-8").split("\n")
