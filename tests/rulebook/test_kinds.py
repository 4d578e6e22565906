"""Fields and quoted words that cannot be right are refused when a user's file loads."""

import json
from pathlib import Path

import pytest

from tests.support import rules_broken, selection
from tosa_verify.errors import UsageError
from tosa_verify.examples import operator_example
from tosa_verify.rulebook.language.expressions import Expression
from tosa_verify.rulebook.profiles import TargetOptions, TargetResolver
from tosa_verify.rulebook.signature import OperatorRule
from tosa_verify.rulebook.specification import version_names


def load(require, **keys):
    check = {"id": "npu/mine", "require": require, "message": "no", **keys}
    rules = [{"op": "RESCALE", "let": {"before": "input.producer"}, "checks": [check]}]
    constants = {"FUSED": ["'ADD'", "'SUBB'"]}
    Path("npu.yaml").write_text(json.dumps({"format": 1, "spec": "1.0", "constants": constants, "rules": rules}))
    return TargetResolver(TargetOptions(("npu.yaml",)))


@pytest.mark.parametrize(
    ("require", "message"),
    [
        ("output.users == ['RESCAL']", "unknown operator 'RESCAL'; did you mean RESCALE?"),
        ("'RESCAL' in output.users", "unknown operator 'RESCAL'"),
        ("count(output.users, 'rescale') == 1", "unknown operator 'rescale'; did you mean RESCALE?"),
        ("output.users[0].name != 'tosa.add'", "unknown operator 'tosa.add'"),
        ("before in FUSED", "unknown operator 'SUBB'"),
        ("all(user in ['ADD'] + ['SBU'] for user in output.users)", "unknown operator 'SBU'"),
        ("op == 'RESCAL'", "unknown operator 'RESCAL'"),
        ("in_t == 'int8'", "unknown element type 'int8'"),
        ("input.sources[0].element in ['i8', 'u8']", "unknown element type 'u8'"),
        ("before.weight.storage == 'int8'", "unknown element type 'int8'"),
        ("fits(1, 'int8')", "unknown element type 'int8'"),
        ("rounding_mode != 'DOUBLE'", "unknown rounding_mode 'DOUBLE'; did you mean DOUBLE_ROUND?"),
        ("before.mode == 'NEAREST'", "unknown resize_mode 'NEAREST'"),
        ("'int16' in features", "unknown feature 'int16'; did you mean EXT-INT16?"),
        ("output.users == 'ADD'", "'ADD' is compared with a list"),
        ("before == ['ADD']", "['ADD'] is compared with a neighbour"),
        ("input == 'i8'", "'i8' is compared with a tensor"),
        ("scale32 == 'true'", "'true' is compared with a number"),
        ("output.users.name == 'ADD'", "unknown field `name`: `output.users` is a list"),
        ("input.shape.rank == 4", "unknown field `rank`: `input.shape` is a list"),
        ("input.stride == [1, 1]", "unknown field `stride`: `input` is a tensor"),
        ("in_t.name == 'i8'", "unknown field `name`: `in_t` is a word"),
        ("before.strides == [1, 1]", "unknown field `strides`: `before` is a neighbour; did you mean stride?"),
        ("first_known([before]).__class__", "unknown field `__class__`"),
    ],
)
def test_a_mistake_is_refused_with_its_line(require, message):
    with pytest.raises(UsageError) as raised:
        load(require)
    assert str(raised.value).startswith(f"npu.yaml:1: {message}")


@pytest.mark.parametrize(
    "keys",
    [
        {"each": "user in output.users", "when": "true", "help": "{user.strides}"},
        {"let": {"after": "output.users[0]"}, "help": "{after == 'SBU'}"},
        {"fix": {"build": {"copy": {"like": "this"}, "output": "copy if copy.element == 'int8' else input"}}},
        {"fix": {"build": {"output": {"op": "RESCALE", "like": "input"}}}},
    ],
)
def test_kinds_are_followed_through_loops_names_and_steps(keys):
    with pytest.raises(UsageError, match=r"strides|SBU|int8|`like` takes"):
        load("true", **keys)


@pytest.mark.parametrize(
    "require",
    [
        "before in ['', 'tfl.custom', 'func.call', 'FULLY_CONNECTED', 'DIM']",
        "'CONV' in before or before[:6] == 'REDUCE'",
        "in_t in ['ui8', 'i4', 'f64'] and input.name == 'anything'",
        "all(op == name and in_t == element for name, element in [['RESCALE', 'i8']])",
        "[op, in_t] == ['RESCALE', 'i8'] and op == ['RESCALE', 'i8'][0]",
        "first_known([before]).stride == [1, 1] and producer_attribute(input, 'perms') == [1, 0]",
    ],
)
def test_what_can_be_true_loads(require):
    assert "npu/mine" in load(require).target("1.0").rules()


def test_the_shipped_rules_have_no_such_mistake(monkeypatch):
    made, compile = [], Expression.__init__
    monkeypatch.setattr(Expression, "__init__", lambda self, *given: (compile(self, *given), made.append(self))[0])
    for version, profile in [*((version, "dialect") for version in version_names()), ("1.0", "ethos-u55")]:
        target = TargetResolver(TargetOptions((profile,), spec=version)).target(version)
        for rule in target.described_operators():
            target.fixes(OperatorRule(rule.name, rule.definition, rule.specification, target._names()))
    own = [expression for expression in made if expression._names.vocabulary.neighbour_fields is not dict]
    assert len([expression.kind() for expression in own]) > 1000


def test_a_list_of_allowed_operators_need_not_name_the_constants():
    Path("npu.yaml").write_text("format: 1\nextends: main\nforbid: {operators_except: [PAD]}\n")
    flags = f"--profile '{Path('npu.yaml').resolve()}'"
    pad, tile = (operator_example(selection().target("1.0").operator(name)).graph for name in ("PAD", "TILE"))
    assert "tosa.const_shape" in pad
    assert '"tosa.const"' in pad
    assert (rules_broken(pad, flags), rules_broken(tile, flags)) == ([], ["target/forbidden-operator"])
