"""A reshape's -1 becomes the size that it stands for."""

from __future__ import annotations

from collections.abc import Iterator

from ...graph import elements
from ...graph.model import Operator, Value
from ...rulebook.language.reshapes import PLACEHOLDER, placeholders_as_dynamic, resolve
from ...rulebook.signature import SHAPE
from ..context import FixContext, arguments_for
from ..plans import Blocked, Plan, Proposal


def write_out_placeholders(context: FixContext) -> Iterator[Proposal]:
    shapes: dict[tuple[Value, tuple[int, ...]], Operator] = {}
    for operator in context.failing("reshape/placeholder"):
        rule = context.rule(operator)
        arguments = arguments_for(rule.inputs, len(operator.operands)) if rule else []
        slot = next((index for index, argument in enumerate(arguments) if argument.element == SHAPE), None)
        spellings = [name for a in (rule.attributes if rule else ()) if a.kind == "sizes" for name in a.spellings]
        if slot is None:
            spelling = next(name for name in spellings if name in operator.attributes)
            given: object = operator.attributes[spelling]
        else:
            constant = context.literal(operator.operands[slot])
            given = constant and elements.expand(constant)
        sizes = _resolved(operator, given) if isinstance(given, tuple) else None
        if sizes is None or not isinstance(given, tuple):
            reason = "the size that -1 stands for is dynamic" if given else "the sizes are not a constant"
            yield Blocked(operator, reason, [operator.position])
            continue
        size = sizes[given.index(PLACEHOLDER)]
        plan = Plan(operator, f"wrote out the -1 of a reshape as {size}", f"writes it out as {size}")
        if slot is None:
            plan.rewritten[operator] = Operator(
                operator.name, operator.operands, (), {**operator.attributes, spelling: sizes}
            )
        else:
            # Other reshapes may read the same shape, and mean another size by its -1.
            old = operator.operands[slot]
            producer = context.use_def.producers[old]
            if (old, sizes) not in shapes:
                constant, new = elements.from_numbers("index", sizes), Value(old.name, old.type, old.position)
                shapes[old, sizes] = context.constant_operator(constant, new, producer)
            (new,) = shapes[old, sizes].results
            plan.inserted[shapes[old, sizes]], plan.stands_for[new], plan.redirected[operator, slot] = (
                producer,
                old,
                new,
            )
            plan.retired.append(producer)
        yield plan


def _resolved(operator: Operator, given: tuple[int, ...]) -> tuple[int, ...] | None:
    source, result = operator.operands[0].type, operator.results[0].type
    sizes = placeholders_as_dynamic(given)
    if source and source.shape is not None:
        sizes = resolve(sizes, source.shape)
    if result and result.shape is not None and len(result.shape) == len(sizes):
        sizes = tuple(declared if size is None else size for size, declared in zip(sizes, result.shape, strict=True))
    return None if None in sizes else tuple(size for size in sizes if size is not None)
