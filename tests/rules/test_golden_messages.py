"""Pins what every failing example prints. After a deliberate change, run with UPDATE_SNAPSHOTS=1 and review it."""

import os
from functools import partial
from pathlib import Path

import pytest

from tests.rules.test_examples import rules_under_test, run, target_of
from tools.follow_advice import followed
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


@pytest.fixture(scope="module")
def failing_examples(tmp_path_factory):
    """Each one's title and report, with a way to check it again under more flags."""
    folder, found = tmp_path_factory.mktemp("examples"), []

    def verify_with(example, flags, more=""):
        return run(example._replace(flags=f"{example.flags} {more}"), flags, folder)

    for case in rules_under_test():
        flags, rule = case.values
        for example in all_examples(rule, target_of(flags))[1]:
            found.append((case.id, verify_with(example, flags), partial(verify_with, example, flags)))
    return found


def test_every_failing_example_prints_what_it_did(failing_examples):
    lines = [line for title, report, _ in failing_examples for line in entry(title, report)]
    if os.environ.get("UPDATE_SNAPSHOTS"):
        GOLDEN.write_text("\n".join(lines), "utf-8")
    assert lines == GOLDEN.read_text("utf-8").split("\n")


def test_every_suggested_flag_makes_its_finding_go(failing_examples):
    outcomes = [(title, *each) for title, report, again in failing_examples for each in followed(report, again)]
    assert [(title, fault) for title, _, fault in outcomes if fault] == []
    kinds = {word for _, flags, _ in outcomes for word in flags.split()[::2]}
    assert kinds == {"--profile", "--extension", "--level", "--spec", "--input-shape"}
