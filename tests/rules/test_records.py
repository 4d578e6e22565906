"""Rows with named fields, as templates take them and as `name, * in rows` loops over them."""

from pathlib import Path

import pytest

from tests.support import selection, verify
from tosa_verify.errors import UsageError
from tosa_verify.examples import operator_example

CONV2D = operator_example(selection().target("1.0").operator("CONV2D")).graph
MINE = """func.func @main(%x: tensor<9xf32>) -> tensor<5xf32> {
  %y = tosa.slide %x : (tensor<9xf32>) -> tensor<5xf32>
  return %y : tensor<5xf32>
}"""
SLIDE = "op: SLIDE\nextends: window\ninputs: {x: {shape: [I]}}\noutputs: {y: {shape: [O]}}\n"


def messages(graph, rule):
    Path("rule.yaml").write_text(f"format: 1\n{rule}\n")
    return [found.message for found in verify(graph, f"--rules '{Path('rule.yaml').resolve()}'").diagnostics]


@pytest.mark.parametrize(
    "sides",
    [
        "{length: {after: 0, before: 0, step: 2, extent: 3, out: O, size: I}}",
        """ "[('length', I, O, 3, 2, 0, 0)]" """,
    ],
)
def test_a_parameter_takes_rows_in_any_order_of_fields_or_plain_lists(sides):
    assert messages(MINE, f"{SLIDE}let: {{is_window_valid: true, sides: {sides}}}") == [
        "the output's length is 5, but a window of 3 with stride 2 over the padded length 9 gives 4"
    ]


def test_a_row_that_lacks_a_declared_field_is_refused():
    with pytest.raises(UsageError, match="each row needs the fields size, out, extent, step, before, after"):
        messages(MINE, f"{SLIDE}let: {{is_window_valid: true, sides: {{length: {{size: I}}}}}}")


@pytest.mark.parametrize(
    ("let", "message", "expected"),
    [("{}", "{side} {extent}", "height 3"), ("{sides: {up: {tall: IH}}}", "{side} {tall}", "up 9")],
)
def test_the_star_stands_for_the_fields_of_the_rows_in_the_checks_namespace(let, message, expected):
    check = f"{{id: a/b, each: 'side, * in sides', require: false, message: '{message}'}}"
    assert messages(CONV2D, f"op: CONV2D\nlet: {let}\nchecks: [{check}]") == [expected]


def test_a_star_over_anything_else_is_refused():
    with pytest.raises(UsageError, match=r"`\*` needs a `let` of rows"):
        messages(CONV2D, "op: CONV2D\nchecks: [{id: a/b, each: 'a, * in pad', require: true, message: m}]")
