"""The same graph, valid or not, gets the same diagnostics in every serialization."""

import pytest

from tests.formats.respell import every_spelling
from tests.support import selection, verify
from tosa_verify.examples import examples

TARGET = selection("--spec 1.0").target("1.0")
# What a flatbuffer cannot hold: a second type for a constant, regions in place, or a size past 32 bits.
TEXT_ONLY = {"CONST", "CONST_SHAPE", "COND_IF", "WHILE_LOOP", "VARIABLE"}
# Nor has it the attributes that show which converter wrote a graph.
NEED_EXPORTER = {"resize/nearest-shift"}


def one_operator_examples():
    for rule in TARGET.rules().values():
        if rule.operator and rule.operator not in TEXT_ONLY and rule.id not in NEED_EXPORTER:
            for kind, example in zip(("passes", "fails"), examples(rule, TARGET), strict=True):
                yield pytest.param(example, id=f"{rule.id} {kind}")


def essence(report):
    described = [(d.rule, d.severity, d.op, d.message, d.location.graph_path, d.cause) for d in report.diagnostics]
    return report.status, report.undecided_rules, described


@pytest.mark.parametrize("example", list(one_operator_examples()))
def test_every_serialization_gets_the_same_diagnostics(example):
    expected = essence(verify(example.graph, example.flags))
    for form, graph in every_spelling(example.graph).items():
        assert graph != example.graph
        assert essence(verify(graph, example.flags)) == expected, form
