"""TOSA 0.80 inherits from 1.0, so its merged conditions are on record, where an edit to 1.0 cannot change them unseen.

After a deliberate change, check the difference against the 0.80 specification and run with UPDATE_SNAPSHOTS=1.
Fixes, ranges of values, examples and wording are not on record.
"""

import os
from pathlib import Path

from tests.support import selection
from tosa_verify.analysis.operator_view import operator_view, used_definitions
from tosa_verify.rulebook import needs

RECORD = Path(__file__).with_name("conditions_0_80.txt")


def version_lines(spec):
    yield f"features: {', '.join(sorted({*spec.profiles, *spec.extensions}))}"
    yield from (f"level {name}: {dict(limits)}" for name, limits in spec.levels.items())
    yield from (f"element {name}: {needs.spell(need) or 'nothing'}" for name, need in spec.elements.items())
    yield from (f"range of {name}: {bounds}" for name, bounds in spec.ranges.items())


def operator_lines(view):
    yield from ("", view.op)
    for kind, arguments in (("input", view.inputs), ("attribute", view.attributes), ("output", view.outputs)):
        yield from (f"  {kind} {each.name}: {'; '.join([each.type, *each.notes])}" for each in arguments)
    yield from (f"  graph {name}" for name in view.graphs)
    yield from [f"  needs {view.needs}"] if view.needs else []
    yield from (f"  types {row.choices_in_words()}: {row.needs}" for row in view.types)
    yield from (f"  limit {name}: {', '.join(quantities)}" for name, quantities in view.limits.items())
    conditions = [text for check in view.checks for text in (*check.conditions.values(), *check.let.values())]
    conditions += [text for quantities in view.limits.values() for text in quantities]
    definitions = {each.name: each.definition for each in view.names if each.source}
    yield from (f"  let {name}: {text}" for name, text in used_definitions(definitions, conditions).items())
    for check in view.checks:
        yield f"  {check.severity} {check.id}"
        yield from (f"    let {name}: {text}" for name, text in check.let.items())
        yield from (f"    {key}: {text}" for key, text in check.conditions.items())


def test_the_conditions_of_0_80_are_those_on_record():
    target = selection("--spec 0.80").target("0.80")
    lines = list(version_lines(target.spec))
    lines += [line for rule in target.operator_rules() for line in operator_lines(operator_view(rule, target))]
    if os.environ.get("UPDATE_SNAPSHOTS"):
        RECORD.write_text("\n".join(lines) + "\n", "utf-8", newline="\n")
    assert lines == RECORD.read_text("utf-8").splitlines()
