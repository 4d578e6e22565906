import pytest

from tosa_verify.errors import UsageError
from tosa_verify.graph.types import Type
from tosa_verify.rulebook.language.expressions import Expression, Scope, SilencedError, Template
from tosa_verify.rulebook.language.names import Names, Origin
from tosa_verify.rulebook.language.operands import Operand

NAMES = {"two": 2, "open": None, "shape": (2, None, 4), "x": Operand("x", Type("i8", (2, None)))}


def evaluate(text):
    return Expression(text, Names(NAMES), Origin("rule.yaml", 7))(Scope(NAMES))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(two + 5) // 2 * 3 % 5 - 1", 3),
        ("1 << 62 << two", 2**64),
        ("0 <= two < 3", True),
        ("[size * two for size in shape if known(size)]", (4, 8)),
        ("shape[:1] + [7]", (2, 7)),
        ("x.rank == 2 and x.element in ['i8', 'i16']", True),
        ("'a' if two > 2 else 'b'", "b"),
        ("true and not false", True),
    ],
)
def test_known_values_evaluate_as_in_python(text, expected):
    assert evaluate(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("open + 1", None),
        ("open == open", None),
        ("not open", None),
        ("open > 0 and two > 5", False),
        ("open > 0 and two > 1", None),
        ("open > 0 or two > 1", True),
        ("open > 0 or two > 5", None),
        ("5 < two < open", False),
        ("shape == [2, 3, 4]", None),
        ("shape == [2, 3, 5]", False),
        ("shape == [2, 3]", False),
        ("4 in shape", True),
        ("3 in shape", None),
        ("all(size > 2 for size in shape)", False),
        ("all(size > 1 for size in shape)", None),
        ("any(size > 3 for size in shape)", True),
        ("[size for size in shape if size > 2]", None),
        ("1 if open else 1", None),
        ("shape[open:]", None),
        ("product(shape)", None),
        ("x.size", None),
        ("x.value == 0", None),
        ("two // 0", None),
    ],
)
def test_an_unknown_value_leaves_open_only_what_depends_on_it(text, expected):
    assert evaluate(text) is expected


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("tow + 1", "unknown name `tow`; did you mean two?"),
        ("lenn(shape)", "unknown function `lenn`; did you mean len?"),
        ("len(shape, shape)", "cannot take 2 arguments"),
        ("x.__class__", "unknown field `__class__`"),
        ("x.ask", "unknown field `ask`"),
        ("__import__('os')", "unknown function"),
        ("shape.count(2)", "only the rule language's functions"),
        ("lambda: 1", "not part of the rule language"),
        ("(y := 1)", "not part of the rule language"),
        ("f'{two}'", "not part of the rule language"),
        ("two ** two", "Pow is not one"),
        ("two +", "cannot parse"),
        ("[size for size in shape] + [size]", "unknown name `size`"),
        ("x + 1", "cannot evaluate `x + 1`"),
        ("shape * 1000000000", "expected a number"),
    ],
)
def test_anything_outside_the_language_is_refused_with_its_place(text, complaint):
    with pytest.raises(UsageError) as refusal:
        evaluate(text)
    assert str(refusal.value).startswith("rule.yaml:7: ")
    assert complaint in str(refusal.value)


def test_an_unbound_name_silences_the_expression():
    with pytest.raises(SilencedError):
        Expression("two + 1", Names(NAMES), Origin())(Scope({}))


def test_placeholders_show_lists_truths_and_unknowns():
    assert (
        Template("{shape} {two > 1} {open} {x}", Names(NAMES), Origin())(Scope(NAMES))
        == "[2, ?, 4] true ? tensor<2x?xi8>"
    )
