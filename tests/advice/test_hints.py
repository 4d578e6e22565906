"""Every hint is given on its examples, and only where the target can follow it."""

import re

import pytest

from tests.rules.test_examples import target_of
from tests.support import job
from tosa_verify import pipeline
from tosa_verify.examples import _example, _replaced
from tosa_verify.rulebook.hints import hint_definitions

TARGET = target_of("--spec 1.0")


def hint_examples(hint, target):
    """Returns the examples of a hint, which are of its first operator."""
    operator = hint.items_of("op")[0]
    examples = (_example(written, operator, "", target) for written in hint.items_of("example"))
    return [_replaced(example, "tosa.OP", f"tosa.{operator.lower()}") for example in examples]


def helps(graph, flags, monkeypatch):
    """Leaves the fixes out, since a fix speaks in place of a hint's help."""
    monkeypatch.setattr("tosa_verify.advising.offers", lambda *arguments, **options: {})
    return " ".join(found.help or "" for found in pipeline.verify(job(graph, f"--spec 1.0 {flags}")).diagnostics)


@pytest.mark.parametrize("name", hint_definitions())
def test_a_hint_is_given_on_its_examples(name, monkeypatch):
    hint = hint_definitions()[name]
    for example in hint_examples(hint, TARGET):
        given = helps(example.graph, example.flags, monkeypatch)
        for text in filter(None, (hint.get("note"), hint.get("help"))):
            pattern = ".*".join(re.escape(part.strip()) for part in re.split(r"\{[^{}]*\}", " ".join(text.split())))
            assert re.search(pattern, given, re.IGNORECASE), example.graph
        assert "?" not in given


@pytest.mark.parametrize("name", hint_definitions())
def test_a_hint_names_rules_and_operators_that_exist(name):
    hint, rules = hint_definitions()[name], TARGET.rules()
    for rule in hint.items_of("for"):
        assert rule in rules or any(f"{op.lower()}/{rule}" in rules for op in hint.items_of("op"))
    is_for_unknown = hint.items_of("for") in (["operator/unknown"], ["operator/foreign"])
    assert all(bool(TARGET.operator(op)) != is_for_unknown for op in hint.items_of("op"))
    assert all(map(TARGET.operator, hint.table("uses")))


def test_help_is_left_out_where_the_target_lacks_its_operator(monkeypatch):
    _, on_i16 = hint_examples(hint_definitions()["function-of-quantised"], TARGET)
    assert "TABLE" in helps(on_i16.graph, "--extension int16", monkeypatch)
    assert "TABLE" not in helps(on_i16.graph, "--profile pro-fp", monkeypatch)
