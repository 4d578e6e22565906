"""Compiles a fix as YAML declares it: when it applies, how safe it is, and the operators that it builds."""

from collections.abc import Callable, Iterator
from functools import partial
from operator import itemgetter
from typing import Literal, NamedTuple

from ..graph.dtypes import width
from ..words import nearest
from .definitions import compile_value, kind_of, literal, with_local_definitions
from .language.expressions import Expression, Loop, Template
from .language.kinds import NEIGHBOUR, TENSOR, Kind
from .language.names import Evaluate, Names
from .signature import Attribute, OperatorRule
from .specification import specifications
from .tables import Table

Safety = Literal["safe", "unsafe"]
ALL_OUTPUTS = "outputs"
"""The name of a step that gives every output of the operator that is replaced."""
_STEP_KEYS = ("op", "like", "each", "fold", "chain", "if_needed")
PREVIOUS = "previous"
"""In a chain, the name of the result so far."""
RESULT_KEYS = ("output_type", "output_shape")
"""The keys by which a step states its result's type or shape, where its inputs do not decide them."""


class BuildStep(NamedTuple):
    """One operator to build, or one for each item of a loop."""

    operator: str
    like: Literal["this"] | Expression | None
    """The operator whose arguments the step copies where it names none: the one with the fix, or a neighbour."""
    arguments: "dict[str, BuildStep | Evaluate]"
    each: Loop | None
    fold: Evaluate | None
    """Tensors to combine two at a time, as the operator's first two inputs."""
    chain: Evaluate | None
    """The tensor to start from, where each operator of the loop works on the result of the one before."""
    if_needed: bool
    """Whether the step is skipped if its first input already has the result's type, as in a SLICE of everything."""


class FixRule(NamedTuple):
    rules: tuple[str, ...]
    """The ids of the rules whose findings it removes. With none, it applies wherever `when` holds."""
    safety: Safety
    when: Expression | None
    steps: dict[str, BuildStep | Evaluate]
    """The steps of `build`, by `step_key`. A step is evaluated when a later one first uses it."""
    message: Template | None
    help: Template | None
    otherwise: Template | None
    """Why there is no fix where `when` does not hold."""
    definition: Table


def step_key(name: str) -> str:
    return f"{name}#step"


Signatures = Callable[[str], Iterator[OperatorRule]]
"""Gives an operator's rule in each version that has it, the target's first."""


def compile_fix(definition: Table, rules: tuple[str, ...], rule: OperatorRule, signatures: Signatures) -> FixRule:
    if "build" not in definition:
        raise definition.error(None, "a fix needs `build`")
    # A limit that only another version has is unknown, so that one fix can serve them all.
    others = {limit for spec in specifications() for limit in spec.limit_names}
    names = rule.names.with_locals(dict.fromkeys(others.difference(rule.names), lambda scope: None))
    names = with_local_definitions(definition.table("let"), names, is_in_loop=False)
    when = Expression(definition["when"], names, definition.where("when")) if "when" in definition else None
    message, help, otherwise = (
        Template(definition[key], names, definition.where(key)) if key in definition else None
        for key in ("message", "help", "otherwise")
    )
    build, steps = definition.table("build"), dict[str, BuildStep | Evaluate]()
    for name, source in build.items():
        is_operator = isinstance(source, Table)
        step = _step(source, names, rule, signatures) if is_operator else compile_value(build, name, names)
        steps[step_key(name)] = step
        names = names.with_locals({name: itemgetter(step_key(name))}, partial(_kind_of_step, step))
    for output in rule.outputs:
        if output.name not in build and ALL_OUTPUTS not in build:
            raise definition.error("build", f"the fix must build `{output.name}`, the output of {rule.name}")
    return FixRule(rules, definition.get("safety", "unsafe"), when, steps, message, help, otherwise, definition)


def _kind_of_step(step: BuildStep | Evaluate) -> Kind:
    if not isinstance(step, BuildStep):
        return kind_of(step)
    return Kind() if step.each and not step.chain else TENSOR


def _step(step: Table, names: Names, replaced: OperatorRule, signatures: Signatures) -> BuildStep:
    name = step.get("op", replaced.name)
    if next(signatures(name), None) is None:
        raise step.error("op", f"unknown operator `{name}`{nearest(name, replaced.specification.operator_names())}")
    like = step.get("like")
    if like not in (None, "this"):
        like = Expression(like, names, step.where("like"))
        if "op" not in step or like.kind() not in (NEIGHBOUR, Kind()):
            raise step.error("like", "`like` takes `this`, or a neighbour such as `input.producer` beside an `op`")
    each = Loop(step["each"], names, step.where("each")) if "each" in step else None
    fold = compile_value(step, "fold", names) if "fold" in step else None
    chain = compile_value(step, "chain", names) if "chain" in step else None
    names = names.with_variables(each.names, each.variable_kind) if each else names
    names = names.with_variables([PREVIOUS], TENSOR) if chain else names
    arguments: dict[str, BuildStep | Evaluate] = {}
    for key, source in step.items():
        if key in _STEP_KEYS:
            continue
        # An argument that only another version has is left out, so that one fix can serve them all.
        declared = (each for rule in signatures(name) for each in rule.arguments if each not in rule.outputs)
        argument = None if key in RESULT_KEYS else next((each for each in declared if each.name == key), None)
        if argument is None and key not in (*RESULT_KEYS, *next(signatures(name)).graphs):
            known = [each.name for each in next(signatures(name)).arguments]
            raise step.error(key, f"{name} has no argument `{key}`{nearest(key, known)}")
        words = (argument.enumerators if isinstance(argument, Attribute) else None) or ()
        is_word = isinstance(source, str) and (source in words or bool(width(source) and source not in names))
        if isinstance(source, Table):
            arguments[key] = _step(source, names, replaced, signatures)
        else:
            arguments[key] = literal(source) if is_word else compile_value(step, key, names)
    return BuildStep(name, like, arguments, each, fold, chain, "if_needed" in step)
